"""Spells a line-up of terms as a person would."""

import re
from collections.abc import Sequence

from ...formulas.spelling import quote
from .joining import Candidate
from .terms import Operation, Term
from .texts import CASES


def written(candidate: Candidate) -> str:
    """With one change of letter case around the whole, if that does the work of several."""
    for case in CASES:
        bare = [_without(case, term) for term in candidate.terms]
        if sum(a is not b for a, b in zip(bare, candidate.terms, strict=True)) > (not any(term.date for term in bare)):
            joined = tuple(map("".join, zip(*(term.values for term in bare), strict=True)))
            if case.on(joined) == candidate.values:
                return case.around(_merged(bare))
    return _merged(candidate.terms)


def _without(case: Operation, term: Term) -> Term:
    return term.made[1] if term.made and term.made[0] is case else term


def _merged(terms: Sequence[Term]) -> str:
    items, start = [], 0
    while start < len(terms):
        formula, start = _date_from(terms, start) or (terms[start].formula, start + 1)
        items.append(formula)
    if len(items) == 1:
        return items[0]
    alternates = len(items) == len(terms) and len(items) % 2 and len(set(items[1::2])) == 1
    if alternates and len(items) > 3 and not terms[1].columns:
        return f"MERGE([{', '.join(items[::2])}], {items[1]})"
    return f"MERGE([{', '.join(items)}])"


def _date_from(terms: Sequence[Term], start: int) -> tuple[str, int] | None:
    """Fields of one date and the text between them as one format, and the place after the last."""
    if not (first := terms[start].date):
        return None
    letters, found = "", None
    for end, term in enumerate(terms[start:], start + 1):
        if term.date and term.date[0] == first[0] and not letters.endswith(term.date[1][0]):
            letters += term.date[1]
            found = f"DATEFORMAT({first[0]}, {quote(letters)})", end
        elif not term.columns and "'" not in term.values[0]:
            letters += re.sub("[A-Za-z]+", r"'\g<0>'", term.values[0])
        else:
            break
    return found
