"""Candidate formulas. A cost says how far-fetched one is: taking a word of a column costs about 1."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile

Values = tuple[str, ...]  # one for each row, where empty is missing
HOLE = "\0"  # quoting never leaves one in a formula


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """For how many items they all agree."""
    return len(list(takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False))))


@dataclass(frozen=True, eq=False)
class Operation:
    """A function of one text. The search tries thousands, which would take the engine seconds, so each has a twin."""

    template: str  # with HOLE for its argument
    cost: float
    twin: Callable[[str], str]

    def on(self, values: Values) -> Values:
        return tuple([value and self.twin(value) for value in values])

    def around(self, formula: str) -> str:
        return self.template.replace(HOLE, formula)

    def then(self, outer: "Operation", cost: float) -> "Operation":
        return Operation(outer.around(self.template), cost, lambda text: outer.twin(self.twin(text)))


@dataclass(frozen=True, eq=False)
class Term:
    formula: str
    cost: float
    values: Values  # on the sample's rows
    columns: frozenset[str] = frozenset()  # none for a constant
    made: "tuple[Operation, Term] | None" = None
    date: tuple[str, str] | None = None  # if it is a field of a date: that date's formula, and the format letters
    oddness: tuple[float, ...] = ()  # of each value, once it has been judged

    @property
    def is_cut(self) -> bool:
        """Whether it starts from a column's text, and not from a date or a number."""
        return self.made[1].is_cut if self.made else not self.cost

    def then(self, operation: Operation) -> "Term":
        formula, values = operation.around(self.formula), operation.on(self.values)
        cost = self.cost + operation.cost + len(self.values[0]) / 1e5  # on a tie, cut first and tidy afterwards
        cost += 0.8 * (operation.template.count(HOLE) > 1 and bool(self.made))  # it would spell this formula twice
        return Term(formula, cost, values, self.columns, (operation, self))
