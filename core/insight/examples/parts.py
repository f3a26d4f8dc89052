"""What can be made of the columns that the outputs hold.

Formulas that give the same on the examples are one part, so the search goes on from each result only once. They are
told apart later, on the other rows, and only for the parts that turn out to be needed.
"""

import heapq
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from .dates import date_fields
from .numbers import numbers
from .sample import Sample
from .terms import Operation, Term, Values
from .texts import CASES, TRIM, Operations

_EFFORT = 60_000  # operations tried, with more counted for long text and many examples
_MOST_EXTENDED = 160
_DEAREST_EXTENDED = 3.3
_DEEPEST = 4  # operations, one inside another
_SLACK = 2.2  # how much dearer than a part's cheapest formula another may be
_MOST_TRIED = 40  # formulas for a part


@dataclass(eq=False)
class Part:
    values: Values  # on the examples
    cost: float  # of its cheapest formula
    sources: list[Term] = field(default_factory=list)
    ways: list[tuple[Operation, "Part"]] = field(default_factory=list)
    _terms: dict[int, list[Term]] = field(default_factory=dict)

    def terms(self, depth: int = _DEEPEST) -> list[Term]:
        """Its cheapest formulas that differ on some row."""
        if depth not in self._terms:
            limit, is_outermost = self.cost + _SLACK - 0.4 * (_DEEPEST - depth), depth == _DEEPEST
            most = _MOST_TRIED if is_outermost else _MOST_TRIED // 4
            ways = heapq.nsmallest(most * bool(depth), self.ways, key=lambda way: way[0].cost + way[1].cost)
            offers = [
                (operation, inner)
                for operation, part in ways
                if operation.cost + part.cost <= limit
                for inner in part.terms(depth - 1)
                if operation.cost + inner.cost <= limit and (not inner.date or (is_outermost and operation in CASES))
            ]
            cheapest = heapq.nsmallest(most, offers, key=lambda offer: offer[0].cost + offer[1].cost)
            distinct: dict[tuple[object, ...], Term] = {}
            for term in sorted([*self.sources, *(inner.then(op) for op, inner in cheapest)], key=lambda t: t.cost):
                distinct.setdefault((term.values, term.date), term)
            self._terms[depth] = list(distinct.values())
        return self._terms[depth]


def find_parts(sample: Sample) -> list[Part]:
    """Those whose value is in the output, in every example."""
    search = _Search(sample.outputs)
    for term in [*date_fields(sample), *numbers(sample)]:
        search.start(term)
    search.extend([*sample.columns, *_alternatives(sample), *_hosts(sample)])
    return search.finish()


def _alternatives(sample: Sample) -> Iterator[Term]:
    """One column where another is missing."""
    for first in sample.columns[:3]:
        for second in sample.columns[:3] if not all(first.values) else ():
            values = tuple(a or b for a, b in zip(first.values, second.values, strict=True))
            if values != first.values:
                formula = f"COALESCE([{first.formula}, {second.formula}])"
                yield Term(formula, 0.9, values, first.columns | second.columns)


def _hosts(sample: Sample) -> Iterator[Term]:
    for column in sample.columns[:2]:
        if re.match(r"\w+://|www\.", column.values[0]):
            for formula, values in sample.computed(f"{name}({column.formula})" for name in ("HOST", "DOMAIN")).items():
                yield Term(formula, 0.9, values, column.columns)


class _Search:
    def __init__(self, outputs: Values) -> None:
        self._outputs, self._lowered = outputs, tuple(output.lower() for output in outputs)
        self._operations = Operations(outputs)
        self._parts: dict[Values, Part] = {}
        self._effort = 0

    def start(self, term: Term) -> Part:
        part = self._part(term.values[: len(self._outputs)], term.cost)
        part.sources.append(term)
        return part

    def extend(self, columns: list[Term]) -> None:
        """The cheapest first, and the likelier columns sooner."""
        turn, done = count(), set[Part]()
        waiting = [(0.1 * rank, next(turn), self.start(column)) for rank, column in enumerate(columns)]
        for column, (_, _, part) in zip(columns, waiting, strict=True):
            self._apply(self._operations.edits(column.values), part)
            self._apply(self._operations.fields(part.values), part, only_wanted=True)
        while waiting and len(done) < _MOST_EXTENDED and self._effort < _EFFORT:
            priority, _, part = heapq.heappop(waiting)
            if part in done:
                continue
            done.add(part)
            self._apply(self._operations.slices(part.values), part, only_wanted=True)
            for made in self._apply(
                [*self._operations.cuts(part.values), *self._operations.rewrites(part.values)], part
            ):
                if made.cost <= _DEAREST_EXTENDED and made not in done:
                    heapq.heappush(
                        waiting, (max(priority, made.cost + self._remoteness(made.values)), next(turn), made)
                    )

    def finish(self) -> list[Part]:
        """Trimming and letter case are tried even where the examples do not need them, since other rows may."""
        for operations in ([TRIM], self._operations.paddings, CASES):
            for part in [part for part in self._parts.values() if self._is_wanted(tuple(map(str.strip, part.values)))]:
                self._apply(operations, part, only_wanted=True)
        return [
            part
            for part in self._parts.values()
            if all(map(str.__contains__, self._outputs, part.values)) and re.search(r"[^\W_]", "".join(part.values))
        ]

    def _part(self, values: Values, cost: float) -> Part:
        part = self._parts.get(values) or self._parts.setdefault(values, Part(values, cost))
        part.cost = min(part.cost, cost)
        return part

    def _apply(self, operations: Iterable[Operation], part: Part, *, only_wanted: bool = False) -> list[Part]:
        made: dict[Part, None] = {}
        effort = sum(1 + len(value) // 40 for value in part.values)
        for operation in operations:
            self._effort += effort
            values = operation.on(part.values)
            if any(values) and (not only_wanted or self._is_wanted(values)):
                result = self._part(values, part.cost + operation.cost)
                if (operation, part) not in result.ways[-40:]:
                    result.ways.append((operation, part))
                made[result] = None
        return list(made)

    def _is_wanted(self, values: Values) -> bool:
        return all(map(str.__contains__, self._lowered, map(str.lower, values)))

    def _remoteness(self, values: Values) -> float:
        """Text that shares nothing with the outputs is extended last."""

        def of(value: str, output: str) -> float:
            if value in output or any(value[start : start + 3] in output for start in range(len(value) - 2)):
                return 0
            return 0.5 if value[0] in output or value[-2:] in output else 2

        return max(map(of, map(str.lower, values), self._lowered))
