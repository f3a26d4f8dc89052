"""The conditions of a join or a lookup, as a key on each side that can be compared with the other's."""

import operator
from collections.abc import Callable

import polars as pl

from ..errors import PrepworkError
from ..similarity import similar_pairs
from ..table import Cells, Column, Kind, Table, Texts
from ..table.blending import comparable_values, shared_kind
from ..table.sites import fetch
from ..table.texts import Evidence
from .joining import CONTAINS, CURRENT, Condition, Keyed, Of, check_side, column_of

_COMPARE = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Keys:
    """They compare as `==` does, except that missing ones match nothing."""

    def __init__(self, table: Table, other: Table, step: Keyed) -> None:
        if unknown := set(step.open_ends) - {side for condition in step.conditions for side in condition.ends}:
            raise PrepworkError(f"{unknown.pop()} is no end of a range here, so it cannot be open.")
        if step.fuzzy and [condition.sign for condition in step.conditions[:1]] != ["=="]:
            raise PrepworkError("a fuzzy match needs a first condition with ==.")
        self._table, self._other, self._step = table, other, step
        self.equal: list[str] = []  # named alike on both sides
        self.ranges: list[pl.Expr] = []  # each compares an `ours` column with the `theirs` of the same number
        self.near: Callable[[pl.LazyFrame], pl.LazyFrame] | None = None  # from our `near` to each of theirs it matches
        self.notes: list[str] = []
        self.sides = [self._keyed(number, condition) for number, condition in enumerate(step.conditions)]

    def _keyed(self, number: int, condition: Condition) -> tuple[pl.Expr, pl.Expr]:
        check_side(condition.right, self._step.with_)
        a, b = self._table.column(condition.left), column_of(self._other, self._step.with_, condition.right.column)
        if condition.sign == CONTAINS or (self._step.fuzzy and not number):
            ours, theirs = (self._evened(column.cells.text()).alias("near") for column in (a, b))
            self._find_near(ours, theirs, contained=condition.sign == CONTAINS)
            return ours, theirs
        ours, theirs = self._compared(a, b, ordered=condition.sign != "==")
        if condition.sign == "==":
            self.equal.append(f"key{number}")
            return ours.alias(self.equal[-1]), theirs.alias(self.equal[-1])
        # A mismatched bound is not an open one.
        if Of(CURRENT, condition.left) in self._step.open_ends:
            ours = (
                pl.when(a.cells.expr.is_null())
                .then(_limitless(self._table.frame, ours, upper=">" in condition.sign))
                .otherwise(ours)
            )
        if condition.right in self._step.open_ends:
            theirs = (
                pl.when(b.cells.expr.is_null())
                .then(_limitless(self._other.frame, theirs, upper="<" in condition.sign))
                .otherwise(theirs)
            )
        self.ranges.append(_COMPARE[condition.sign](pl.col(f"ours{number}"), pl.col(f"theirs{number}")))
        return ours.alias(f"ours{number}"), theirs.alias(f"theirs{number}")

    def _find_near(self, ours: pl.Expr, theirs: pl.Expr, *, contained: bool) -> None:
        def distinct(table: Table, text: pl.Expr) -> pl.Series:
            return fetch(table.frame.select(text).drop_nulls().unique(), pl.LazyFrame.unique)["near"].sort()

        if self.near:
            raise PrepworkError("only one condition can be fuzzy, or look for a contained text.")
        terms = distinct(self._other, theirs)
        if contained:
            found = pl.col("near").str.extract_many(pl.lit(terms).implode(), overlapping=True).list.unique()
            self.near = lambda left: left.with_columns(found).explode("near", empty_as_null=True)
        else:
            alike = similar_pairs(distinct(self._table, ours), terms, self._step.fuzzy or 0).lazy()
            self.near = lambda left: left.join(alike, left_on="near", right_on="ours").with_columns(near="theirs")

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
        sides = [self._trimmed(a.cells, self._table), self._trimmed(b.cells, self._other)]
        values = comparable_values(sides, kind)
        if ordered or all(side.all_read_as(kind) for side in sides):
            return [cells.expr for cells in values]
        # A mismatched key has no value, and matches the same text.
        return [pl.coalesce("=" + cells.text(), "?" + text) for cells, text in zip(values, texts, strict=True)]

    def _evened(self, text: pl.Expr) -> pl.Expr:
        text = text.str.replace_all(r"\s+", "").replace("", None) if self._step.ignore_spaces else text
        return text.str.to_lowercase() if self._step.ignore_case else text

    def _trimmed(self, cells: Cells, table: Table) -> Cells:
        if not (self._step.ignore_spaces and isinstance(cells, Texts)):
            return cells
        trimmed = cells.expr.str.strip_chars()
        return Texts(trimmed, cells.type, evidence=Evidence(table.coding, trimmed))


def _limitless(frame: pl.LazyFrame, bound: pl.Expr, *, upper: bool) -> pl.Expr:
    """With a value beyond all others where it is missing."""
    dtype = frame.select(bound).collect_schema().dtypes()[0]
    if isinstance(dtype, pl.Decimal):
        most = pl.lit(f"{'-' * (not upper)}{'9' * (37 - dtype.scale)}").cast(dtype)
    elif dtype.is_float():
        most = pl.lit(float("inf" if upper else "-inf"))
    elif dtype == pl.String:
        most = pl.lit(chr(0x10FFFF) * upper)
    elif dtype.is_integer() or dtype in (pl.Date, pl.Datetime):
        most = pl.lit((2**30 if dtype == pl.Date else 2**63 - 1) * (1 if upper else -1)).cast(dtype)
    else:
        raise PrepworkError("only numbers, dates and text can have an open end.")
    return bound.fill_null(most)
