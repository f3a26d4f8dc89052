"""What Join and Lookup share: naming a column of either side, and finding the rows that match."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import polars as pl

from ..errors import MissingColumnError, PrepworkError
from ..formulas.nodes import Call, ColumnName, Node, Qualified
from ..formulas.spelling import quote_column
from ..table import ORIGIN, Cells, Column, Kind, Table, Texts
from ..table.blending import comparable_values, shared_kind
from ..table.texts import Evidence
from .parameters import Syntax

CURRENT = "current_dataset"
LEFT, RIGHT = "left", "right"  # each side's row numbers

SIGNS = {"EQUAL": "==", "LESSTHAN": "<", "LESSTHANEQUAL": "<=", "GREATERTHAN": ">", "GREATERTHANEQUAL": ">="}
_COMPARE = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_MIRRORED = str.maketrans("<>", "><")
_ROWS_TRIED = 3000
MOST_RANGE_PAIRS = 200_000_000


@dataclass(frozen=True)
class Of:
    """A column of one side, and the name that it is to have."""

    dataset: str
    column: str
    name: str | None = None
    every: bool = False  # `dataset.*`: all of its columns, next month's too

    def __str__(self) -> str:
        named = f"{quote_column(self.name)} = " if self.name else ""
        return f"{named}{quote_column(self.dataset)}.{'*' if self.every else quote_column(self.column)}"


@dataclass(frozen=True)
class Condition:
    left: str  # a column of the current dataset
    sign: str
    right: Of

    def __str__(self) -> str:
        return f"{Of(CURRENT, self.left)} {self.sign} {self.right}"


def _read_of(node: Node, _: str) -> Of:
    if not isinstance(node, Qualified):
        example = node.name if isinstance(node, ColumnName) else "id"
        raise PrepworkError(f"say whose column this is, as in {Of(CURRENT, example)}.")
    return Of(
        CURRENT if node.dataset.lower() == CURRENT else node.dataset, node.column or "*", node.name, node.column is None
    )


def _read_conditions(node: Node, source: str) -> tuple[Condition, ...]:
    if isinstance(node, Call) and node.name == "AND":
        return tuple(condition for side in node.arguments for condition in _read_conditions(side, source))
    if isinstance(node, Call) and node.name in SIGNS and len(node.arguments) == 2:
        a, b = (_read_of(side, source) for side in node.arguments)
        if (a.dataset == CURRENT) != (b.dataset == CURRENT):
            sign = SIGNS[node.name]
            return (
                Condition(a.column, sign, b)
                if a.dataset == CURRENT
                else Condition(b.column, sign.translate(_MIRRORED), a),
            )
    raise PrepworkError("compare a column of each side with ==, <, <=, > or >=, and put && between comparisons.")


Side = Annotated[Of, Syntax("wizard", _read_of, str)]
Conditions = Annotated[tuple[Condition, ...], Syntax("wizard", _read_conditions, lambda c: " && ".join(map(str, c)))]


def column_of(other: Table, dataset: str, name: str) -> Column:
    try:
        return other.column(name)
    except MissingColumnError as error:
        raise MissingColumnError(name, error.hint, dataset) from None


def _height(frame: pl.LazyFrame) -> int:
    return int(frame.select(pl.len()).collect().item())


def check_side(side: Of, dataset: str) -> None:
    if side.dataset != dataset:
        raise PrepworkError(f"{side} should be a column of {quote_column(dataset)}.")


class Pairing:
    """Two tables with their row numbers and keys. Keys compare as `==` does, except that missing ones match nothing."""

    def __init__(
        self, table: Table, dataset: str, conditions: Sequence[Condition], *, ignore_case: bool, ignore_spaces: bool
    ) -> None:
        self.table, self.other = table.adopt(table.context.others.whole(dataset))
        self._ignore_case, self._ignore_spaces = ignore_case, ignore_spaces
        self.keys: list[str] = []  # named alike on both sides
        self._ranges: list[pl.Expr] = []
        self.notes: list[str] = []
        left, right = [], []
        for number, condition in enumerate(conditions):
            check_side(condition.right, dataset)
            a, b = self.table.column(condition.left), column_of(self.other, dataset, condition.right.column)
            ours, theirs = self._compared(a, b, ordered=condition.sign != "==")
            names = (f"key{number}",) * 2 if condition.sign == "==" else (f"ours{number}", f"theirs{number}")
            left.append(ours.alias(names[0]))
            right.append(theirs.alias(names[1]))
            if condition.sign == "==":
                self.keys.append(names[0])
            else:
                self._ranges.append(_COMPARE[condition.sign](*map(pl.col, names)))
        self.left = self.table.frame.with_columns(left).with_row_index(LEFT)
        self.right = self.other.frame.with_columns(right).with_row_index(RIGHT).drop(*ORIGIN)

    def keep_within(self, most_rows: int) -> bool:
        """For a sample: only the first rows on the left, if the result would pass `most_rows`, and only the rows on the
        right that they match. Returns whether any on the left were left out."""
        rows = _height(self.left)
        if self.keys and not self._ranges:
            counts = self._matching(self.right).group_by(self.keys).len("pairs")
            counted = self.left.select(self.keys).join(counts, on=self.keys, how="left", maintain_order="left")
            so_far = pl.col("pairs").fill_null(0).cast(pl.Int64).cum_sum()
            fitting = counted.select((so_far <= most_rows).sum()).collect().item()
        else:
            fitting = int(rows * most_rows / max(self.estimated_pairs(), 1))
        self.left = self.left.head(fitting + 1)
        if not self.keys and not self._ranges:
            self.right = self.right.head(most_rows + 1)
        else:
            self.keep_matching()
        return bool(fitting + 1 < rows)

    def keep_matching(self) -> None:
        """A sample needs few of the rows on the right, and each of a step's counts would read all of them again."""
        numbers = (self.pairs() if self._ranges else self._matching(self.right)).select(RIGHT).collect()[RIGHT]
        self.right = self.right.filter(pl.col(RIGHT).is_in(numbers.implode())).collect().lazy()

    def _matching(self, right: pl.LazyFrame) -> pl.LazyFrame:
        return right.join(self.left, on=self.keys, how="semi")

    def estimated_pairs(self) -> int:
        """From a spread of each side's rows, since finding all pairs of a wide range could exhaust the memory."""
        ours, theirs = _height(self.left), _height(self.right)
        if not self.keys and not self._ranges:
            return ours * theirs
        a, b = ours // _ROWS_TRIED + 1, theirs // _ROWS_TRIED + 1
        return a * b * _height(self._pairs(self.left.gather_every(a), self.right.gather_every(b)))

    def pairs(self) -> pl.LazyFrame:
        """The row numbers of every match. With a range, Polars sorts both sides and builds no cross product."""
        return self._pairs(self.left, self.right)

    def _pairs(self, left: pl.LazyFrame, right: pl.LazyFrame) -> pl.LazyFrame:
        left = left.select(LEFT, *self.keys, r"^ours\d+$")
        right = right.select(RIGHT, *(pl.col(key).alias(f"{key} too") for key in self.keys), r"^theirs\d+$")
        equal = [pl.col(key) == pl.col(f"{key} too") for key in self.keys]
        return left.join_where(right, *equal, *self._ranges).select(LEFT, RIGHT)

    def check_size(self) -> None:
        """Before all pairs of a range are sought."""
        if self._ranges and (pairs := self.estimated_pairs()) > MOST_RANGE_PAIRS:
            raise PrepworkError(
                f"these conditions match about {float(f'{pairs:.1g}'):,.0f} pairs of rows, and the limit for a range "
                f"is {MOST_RANGE_PAIRS:,}. Add a key that must be equal, or the range's other end."
            )

    def left_joined(self) -> pl.LazyFrame:
        """Every row on the left, with each of its matches in their order. RIGHT is missing where it has none."""
        if self._ranges:
            matches = self.pairs().join(self.right.drop(self.keys), on=RIGHT).sort(RIGHT)
            return self.left.join(matches, on=LEFT, how="left", maintain_order="left_right")
        if not self.keys:
            return self.left.join(self.right, how="cross", maintain_order="left_right")
        return self.left.join(self.right, on=self.keys, how="left", maintain_order="left_right")

    def unmatched(self, side: str) -> pl.LazyFrame:
        own, other = (self.left, self.right) if side == LEFT else (self.right, self.left)
        if self._ranges:
            return own.join(self.pairs(), on=side, how="anti", maintain_order="left")
        return own.join(other, on=self.keys, how="anti", maintain_order="left")

    def matches_per_row(self) -> pl.LazyFrame:
        """For each row on the left that has any, its number of `matches`, without building the joined rows."""
        if self._ranges:
            return self.pairs().group_by(LEFT).len("matches")
        return self.left.join(self.right.group_by(self.keys).len("matches"), on=self.keys).select(LEFT, "matches")

    def result(self, frame: pl.LazyFrame) -> Table:
        table = replace(self.table, frame=frame, numbered=False)
        for note in self.notes:
            table = table.note(note)
        return table

    def _compared(self, a: Column, b: Column, *, ordered: bool) -> list[pl.Expr]:
        kind, types = shared_kind(a.cells, b.cells), (a.cells.type.kind.family, b.cells.type.kind.family)
        if types[0] is not types[1] and not (a.cells.is_empty or b.cells.is_empty):
            differ = f'"{a.name}" is {types[0].noun} and the other side\'s "{b.name}" is {types[1].noun}'
            if ordered and not kind:
                raise PrepworkError(f"{differ}: no order fits both.")
            how = (
                "compared as numbers, so 007 matches 7"
                if kind is Kind.NUMBER
                else f"both read as {kind.noun}"
                if kind
                else ""
            )
            self.notes.append(f"{differ}. They are {how or 'compared as text, and will hardly ever match'}.")
        texts = [self._evened(column.cells.text()) for column in (a, b)]
        if kind is None:
            return texts
        sides = [self._trimmed(a.cells, self.table), self._trimmed(b.cells, self.other)]
        values = comparable_values(sides, kind)
        if ordered or all(side.all_read_as(kind) for side in sides):
            return [cells.expr for cells in values]
        # A mismatched key has no value, and matches the same text.
        return [pl.coalesce("=" + cells.text(), "?" + text) for cells, text in zip(values, texts, strict=True)]

    def _evened(self, text: pl.Expr) -> pl.Expr:
        text = text.str.replace_all(r"\s+", "").replace("", None) if self._ignore_spaces else text
        return text.str.to_lowercase() if self._ignore_case else text

    def _trimmed(self, cells: Cells, table: Table) -> Cells:
        if not (self._ignore_spaces and isinstance(cells, Texts)):
            return cells
        trimmed = cells.expr.str.strip_chars()
        return Texts(trimmed, cells.type, evidence=Evidence(table.frame, trimmed))
