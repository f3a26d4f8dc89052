"""Numbers in the outputs that are those of columns, rounded, scaled, combined or formatted."""

import operator
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, permutations

from ...formulas import Pattern
from ...formulas.spelling import quote, quote_column
from ...table import Kind
from .sample import Sample
from .terms import Term

_MOST_COMBINED = 12  # columns
_MOST_FORMULAS = 24
_NUMBER = re.compile(r"(?P<before>[$€£¥₹]?)(?P<digits>\d{1,18}(?:(?:[.,']| (?=\d{3}\b))\d{1,18}){0,6})(?P<after> ?%)?")
_WITHIN = Pattern(r"-?\d+(?:[.,]\d+)*", "regex")
_SCALES = {"": 1, " * 100": 100, " / 100": 0.01, " * 1000": 1000, " / 1000": 0.001, " / 1000000": 1e-6}
_OPERATORS = {"*": operator.mul, "+": operator.add, "-": operator.sub, "/": operator.truediv}


@dataclass(frozen=True)
class _Written:
    """One reading of a number in text. Sizes only suggest formulas, which the engine then computes."""

    size: float
    places: int
    group: str
    point: str
    before: str
    after: str


@dataclass(frozen=True)
class _Source:
    formula: str
    cost: float
    size: float  # in the first example
    columns: frozenset[str]


def numbers(sample: Sample) -> Iterator[Term]:
    wanted = [written for found in islice(_NUMBER.finditer(sample.outputs[0]), 4) for written in _readings(found)]
    offers: dict[str, tuple[float, frozenset[str]]] = {}
    for source in _sources(sample) if wanted else ():
        for written in wanted:
            for formula, cost in _ways(source, written):
                offers.setdefault(formula, (source.cost + cost, source.columns))
    cheapest = sorted(offers, key=lambda formula: offers[formula][0])[:_MOST_FORMULAS]
    typed = {_simplified(sample, formula, offers[formula][1]): offers[formula] for formula in cheapest}
    for formula, values in sample.computed(typed).items():
        yield Term(formula, typed[formula][0], values, typed[formula][1])


def _simplified(sample: Sample, formula: str, columns: frozenset[str]) -> str:
    """A column of numbers needs no NUMVALUE. Its type is asked this late because finding one takes a while."""
    for name in columns:
        column = quote_column(name)
        if formula != f"NUMVALUE({column})" and sample.table.cells(name).type.kind.family is Kind.NUMBER:
            mismatched = sample.computed([f"ISMISSING({column}) || !ISMISSING(ABS({column}))"]).values()
            if not any("false" in values for values in mismatched):
                formula = formula.replace(f"NUMVALUE({column})", column)
    return formula


def _readings(found: re.Match[str]) -> Iterator[_Written]:
    for point in ".,":
        whole, _, fraction = found["digits"].partition(point)
        group = re.sub(r"\d", "", whole)[:1]
        is_grouped_well = not group or re.fullmatch(rf"\d{{1,3}}(?:{re.escape(group)}\d{{3}})+", whole)
        if is_grouped_well and re.fullmatch(r"\d{0,12}", fraction) and (point == "." or fraction or group == "."):
            size = float(f"{whole.replace(group, '')}.{fraction}")
            yield _Written(size, len(fraction), group, point, found["before"], found["after"] or "")


def _sources(sample: Sample) -> Iterator[_Source]:
    plain = []
    for name, (cell, *_) in sorted(sample.given.items(), key=lambda item: sample.table.names.index(item[0])):
        column, found = quote_column(name), _NUMBER.search(cell)
        if not found:
            continue
        is_alone = not re.search(r"[^\s$€£¥₹+-]", cell.replace(found[0], "", 1))
        text = column if is_alone else f"NTHMATCH({column}, {_WITHIN})"
        for written in _readings(found):
            is_usual = written.point == "." and written.group in ",  "
            marks = "" if is_usual else f", {quote(written.group.strip() or '.')}, {quote(written.point)}"
            size = written.size * (0.01 if written.after and is_alone else 1) * (-1 if "-" in cell[:2] else 1)
            source = _Source(
                f"NUMVALUE({text}{marks})", 0.1 * bool(marks) + 1.2 * (not is_alone), size, frozenset([name])
            )
            plain += [source] * is_alone
            yield source
    for (first, a), (second, b) in permutations(enumerate(plain[:_MOST_COMBINED]), 2):
        for sign, combine in _OPERATORS.items():
            if a.columns != b.columns and (first < second or sign in "-/"):
                with suppress(ZeroDivisionError):
                    yield _Source(
                        f"{a.formula} {sign} {b.formula}", 1.6, combine(a.size, b.size), a.columns | b.columns
                    )


def _ways(source: _Source, written: _Written) -> Iterator[tuple[str, float]]:
    """Formulas that may turn the source into the written number, with their costs."""
    is_sum = len(source.columns) > 1
    zeros = len(str(int(written.size))) - len(str(int(written.size)).rstrip("0"))
    for place in range(1, min(zeros, 6) + 1) if written.size and not is_sum and not written.places else ():
        if 0 < abs(source.size - written.size) <= 10**place / 2:
            rounded = f"ROUND({source.formula}, -{place})"
            yield from _formats(rounded, written, "") if written.group else [(rounded, 1.3)]
    for scale, factor in _SCALES.items():
        size, unit = abs(source.size * factor), 10.0**-written.places
        # Many a number is near a small one by chance.
        chance = (1.2 if written.size < 10 * unit else 0.3) * bool(scale or is_sum)
        if (
            abs(size - written.size) >= unit * 0.999
            or (scale and not written.size)
            or (is_sum and factor not in (1, 100))
        ):
            continue
        number = f"({source.formula}){scale}" if is_sum and scale else source.formula + scale
        cost = chance + 0.7 * bool(scale)
        if written.after and factor == 100:
            yield from ((formula, extra + 0.5) for formula, extra in _formats(source.formula, written, written.after))
            continue
        yield from ((formula, cost + extra + 1) for formula, extra in _formats(number, written, ""))
        if not written.group and written.point == ".":
            places = f", {written.places}" * bool(written.places)
            if abs(size - written.size) < unit * 1e-6:
                yield number, cost + 0.8
                if source.size < 0:
                    yield f"ABS({number})", cost + 1
            yield f"ROUND({number}{places})", cost + (1.05 if places else 0.9)
            yield f"TRUNC({number}{places})", cost + 1.5
            if not places and size < written.size:
                yield f"CEILING({number})", cost + 1.6


def _formats(number: str, written: _Written, after: str) -> Iterator[tuple[str, float]]:
    fraction = "." + "0" * written.places if written.places else ""
    group = written.group or ("," if written.point == "." else ".")
    marks = "" if (group, written.point) == (",", ".") else f", {quote(group)}, {quote(written.point)}"
    # A number under a thousand does not show whether larger ones are grouped. Money mostly is.
    wholes = {"#,##0": 0.0} if written.group else {"0": 0.05, "#,##0": 0.0 if written.before else 0.2}
    for whole, cost in wholes.items():
        yield f"NUMFORMAT({number}, {quote(written.before + whole + fraction + after)}{marks})", cost
