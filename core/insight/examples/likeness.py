"""Judges formulas by the rows without an example: a good one finds a like value there, in like surroundings."""

import math
import re
from dataclasses import replace
from functools import cache, lru_cache

from .parts import Part
from .sample import Sample
from .terms import Term

_MOST_TERMS = 12
_WEIGHT = 1.3
_MISSING = 3.5
_UNLIKE_FORM = (1.3, 0.4, 0.15)  # for each outline that `_form` gives
_UNLIKE_SURROUNDINGS = (1.3, 0.7, 0.4, 1.0)  # for each thing that `_surroundings` gives
_NOT_IN_CELL = 2.2
_EDGE = "\0"


def ranked_terms(part: Part, sample: Sample) -> list[Term]:
    """The part's best formulas, with costs that include how they do on the other rows."""
    usual_forms = [set(outlines) for outlines in zip(*map(_form, part.values), strict=True)]

    @cache
    def usual_surroundings(name: str) -> list[set[str]]:
        found = [_surroundings(*pair) for pair in zip(sample.column(name).values, part.values, strict=False) if pair[1]]
        return [set(side) for side in zip(*(places[0] for places in found), strict=True)] if all(found) else []

    @cache
    def oddness(value: str, name: str, cell: str) -> float:
        if not value:
            return _MISSING * all(part.values)
        cost = _unlike(_form(value), usual_forms, _UNLIKE_FORM)
        if cell and (usual := usual_surroundings(name)):
            costs = (_unlike(place, usual, _UNLIKE_SURROUNDINGS) for place in _surroundings(cell, value))
            cost += min(costs, default=_NOT_IN_CELL)
        return cost

    def judged(term: Term) -> Term:
        name, is_cut = min(term.columns), term.is_cut
        rows = zip(term.values, sample.column(name).values, sample.filled(term.columns), strict=True)
        odd = tuple(oddness(value, name, cell * is_cut) * is_filled for value, cell, is_filled in rows)
        # The root mean square, so that a few bad rows are not lost among many good ones.
        return replace(term, cost=term.cost + _WEIGHT * math.hypot(*odd) / math.sqrt(len(odd)), oddness=odd)

    return sorted(map(judged, part.terms()), key=lambda term: term.cost)[:_MOST_TERMS]


def _unlike(own: tuple[str, ...], usual: list[set[str]], costs: tuple[float, ...]) -> float:
    return sum(cost for one, known, cost in zip(own, usual, costs, strict=True) if one not in known)


@lru_cache(maxsize=10_000)
def _form(text: str) -> tuple[str, str, str]:
    """Its outline: by kinds of character, then with words and letter case, then with the lengths of numbers."""
    sizes = "".join(["9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text[:80]])
    sizes = re.sub("(?<=a)a+|(?<=A)A+", "", sizes)
    cases = re.sub("9+", "9", sizes)
    return re.sub("[Aa]+(?:[ '’-][Aa]+)*", "a", cases), cases, sizes


def _surroundings(cell: str, value: str) -> list[tuple[str, ...]]:
    """For the first few places where the cell has the value: the mark before it, that after it, the word before
    it, and the sides on which it breaks a word."""
    cell, value = _EDGE + cell.lower().strip() + _EDGE, value.lower()
    places: list[tuple[str, ...]] = []
    start = 0
    while len(places) < 4 and (start := cell.find(value, start + 1)) > 0:
        end = start + len(value)
        before, word = re.findall(r"([\W_]{0,2})[\W_]*([^\W\d_]*)", cell[max(start - 20, 0) : start][::-1])[0]
        after = re.findall(r"[\W_]{0,2}", cell[end : end + 2])[0]
        places.append((_nearest(before), _nearest(after), word, "<" * (not before) + ">" * (not after)))
    return sorted(places, key=lambda place: len(place[3]))  # whole words first


def _nearest(marks: str) -> str:
    """A space counts only if there is nothing else."""
    return (marks.strip() or marks)[:1]
