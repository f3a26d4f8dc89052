"""Finding the rows of two tables that match."""

import operator
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Literal

import polars as pl

from ..errors import PrepworkError
from ..similarity import similar_pairs
from ..table import CARRIED, ORIGIN, Cells, Column, Kind, Numbers, Table, Texts
from ..table.blending import comparable_values, shared_kind
from ..table.coding import Coded
from ..table.groups import is_large
from ..table.sites import fetch, height, total
from ..table.tally import thinned
from ..table.texts import Evidence
from .joining import CONTAINS, CURRENT, Condition, Keyed, Of, check_side, column_of

LEFT, RIGHT = "left", "right"  # each side's row numbers
SCORE = "score"
MOST_PAIRS = 200_000_000
MOST_GROWTH = 10  # of both sides together, where that is more

_COMPARE = {"==": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ROWS_TRIED = 3000
_BYTES_PER_CELL = 30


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


class Pairing:
    """Two tables with their row numbers and keys. Keys compare as `==` does, except that missing ones match nothing."""

    def __init__(self, table: Table, step: Keyed) -> None:
        self.table, self.other = table.adopt(table.context.others.whole(step.with_))
        self._step = step
        self.keys: list[str] = []  # named alike on both sides
        self._ranges: list[pl.Expr] = []
        self._near: Callable[[pl.LazyFrame], pl.LazyFrame] | None = None  # from our `near` to each of theirs it matches
        self.notes: list[str] = []
        if unknown := set(step.open_ends) - {side for condition in step.conditions for side in condition.ends}:
            raise PrepworkError(f"{unknown.pop()} is no end of a range here, so it cannot be open.")
        if step.fuzzy and [condition.sign for condition in step.conditions[:1]] != ["=="]:
            raise PrepworkError("a fuzzy match needs a first condition with ==.")
        self.sides = sides = [self._keyed(number, condition) for number, condition in enumerate(step.conditions)]
        self._ours = self.table.carrying({ours.meta.output_name(): ours for ours, _ in sides})
        self.right = self.other.frame.with_columns(theirs for _, theirs in sides).with_row_index(RIGHT).drop(*ORIGIN)

    @cached_property
    def left(self) -> pl.LazyFrame:
        return self._ours.frame.with_row_index(LEFT)

    @property
    def by_pairs(self) -> bool:
        """Whether matches must be sought as pairs, and not by equal keys alone."""
        return bool(self._ranges or self._near)

    @property
    def _is_large(self) -> bool:
        """Asked to keep the order, Polars holds the right side in memory."""
        return is_large(self.other, _BYTES_PER_CELL * (len(self.other.columns) + 2))

    def _keyed(self, number: int, condition: Condition) -> tuple[pl.Expr, pl.Expr]:
        check_side(condition.right, self._step.with_)
        a, b = self.table.column(condition.left), column_of(self.other, self._step.with_, condition.right.column)
        if condition.sign == CONTAINS or (self._step.fuzzy and not number):
            ours, theirs = (self._evened(column.cells.text()).alias("near") for column in (a, b))
            self._find_near(ours, theirs, contained=condition.sign == CONTAINS)
            return ours, theirs
        ours, theirs = self._compared(a, b, ordered=condition.sign != "==")
        if condition.sign == "==":
            self.keys.append(f"key{number}")
            return ours.alias(self.keys[-1]), theirs.alias(self.keys[-1])
        # A mismatched bound is not an open one.
        if Of(CURRENT, condition.left) in self._step.open_ends:
            ours = (
                pl.when(a.cells.expr.is_null())
                .then(_limitless(self.table.frame, ours, upper=">" in condition.sign))
                .otherwise(ours)
            )
        if condition.right in self._step.open_ends:
            theirs = (
                pl.when(b.cells.expr.is_null())
                .then(_limitless(self.other.frame, theirs, upper="<" in condition.sign))
                .otherwise(theirs)
            )
        self._ranges.append(_COMPARE[condition.sign](pl.col(f"ours{number}"), pl.col(f"theirs{number}")))
        return ours.alias(f"ours{number}"), theirs.alias(f"theirs{number}")

    def _find_near(self, ours: pl.Expr, theirs: pl.Expr, *, contained: bool) -> None:
        def distinct(table: Table, text: pl.Expr) -> pl.Series:
            return fetch(table.frame.select(text).drop_nulls().unique(), pl.LazyFrame.unique)["near"].sort()

        if self._near:
            raise PrepworkError("only one condition can be fuzzy, or look for a contained text.")
        terms = distinct(self.other, theirs)
        if contained:
            found = pl.col("near").str.extract_many(pl.lit(terms).implode(), overlapping=True).list.unique()
            self._near = lambda left: left.with_columns(found).explode("near", empty_as_null=True)
        else:
            alike = similar_pairs(distinct(self.table, ours), terms, self._step.fuzzy or 0).lazy()
            self._near = lambda left: left.join(alike, left_on="near", right_on="ours").with_columns(near="theirs")

    def keep_within(self, most_rows: int) -> bool:
        """For a sample: only the first rows on the left, if the result would pass `most_rows`, and only the rows on the
        right that they match. Returns whether any on the left were left out."""
        rows = height(self.left)
        if self.keys and not self.by_pairs:
            counts = self._matching(self.right).group_by(self.keys).len("pairs")
            counted = self.left.select(self.keys).join(counts, on=self.keys, how="left", maintain_order="left")
            so_far = pl.col("pairs").fill_null(0).cast(pl.Int64).cum_sum()
            fitting = counted.select((so_far <= most_rows).sum()).collect().item()
        else:
            fitting = int(rows * most_rows / max(self.estimated_pairs(), 1))
        self._ours = self._ours.among(self._ours.frame.head(fitting + 1))
        del self.left
        if not self.keys and not self.by_pairs:
            self.right = self.right.head(most_rows + 1)
        else:
            self.keep_matching()
        return bool(fitting + 1 < rows)

    def keep_matching(self) -> None:
        """A sample needs few of the rows on the right, and each of a step's counts would read all of them again."""
        numbers = (self.pairs() if self.by_pairs else self._matching(self.right)).select(RIGHT).collect()[RIGHT]
        self.right = self.right.filter(pl.col(RIGHT).is_in(numbers.implode())).collect().lazy()

    def _matching(self, right: pl.LazyFrame) -> pl.LazyFrame:
        return right.join(self.left, on=self.keys, how="semi")

    def estimated_pairs(self) -> int:
        """From a spread of each side's rows, since finding all pairs of a wide range could exhaust the memory."""
        ours, theirs = height(self.left), height(self.right)
        if not self.keys and not self.by_pairs:
            return ours * theirs
        a, b = ours // _ROWS_TRIED + 1, theirs // _ROWS_TRIED + 1
        return a * b * height(self._pairs(thinned(self.left, a), thinned(self.right, b)))

    def pairs(self) -> pl.LazyFrame:
        """The row numbers of every match. With a range, Polars sorts both sides and builds no cross product."""
        return self._pairs(self.left, self.right)

    def _pairs(self, left: pl.LazyFrame, right: pl.LazyFrame) -> pl.LazyFrame:
        left, keys = left.select(LEFT, *self.keys, r"^(ours\d+|near)$"), [*self.keys, *["near"] * bool(self._near)]
        right = right.select(RIGHT, *(pl.col(key).alias(f"{key} too") for key in keys), r"^theirs\d+$")
        equal = [pl.col(key) == pl.col(f"{key} too") for key in keys]
        left = self._near(left) if self._near else left
        return left.join_where(right, *equal, *self._ranges).select(LEFT, RIGHT, f"^{SCORE}$")

    def check_size(self) -> None:
        """Before all pairs are sought."""
        sizes = self.table.source_rows, self.other.source_rows
        most = max(MOST_PAIRS, MOST_GROWTH * sum(sizes))
        if self._ranges:
            pairs, hint = self.estimated_pairs(), "Add a key that must be equal, or the range's other end."
        elif self.by_pairs or sizes[0] * sizes[1] <= most:
            return
        else:
            pairs, hint = self._pairs_at_most(most), "Add a key, or remove the duplicates of one side first."
        if pairs > most:
            raise PrepworkError(
                f"these conditions match about {float(f'{pairs:.1g}'):,.0f} pairs of rows, and the limit is {most:,}. "
                + hint
            )

    def _pairs_at_most(self, most: int) -> int:
        """Exact only where it matters."""
        if not self.keys:
            return self.estimated_pairs()
        commonest = fetch(self.right.select(self.keys).drop_nulls().group_by(self.keys).len().select(pl.max("len")))
        if (pairs := (commonest.max().item() or 0) * self.table.source_rows) <= most:
            return pairs
        return total(self.matches_per_row().select(pl.col("matches").cast(pl.Int64).sum()))

    def left_joined(self) -> Table:
        """Every row on the left, with each of its matches in their order. RIGHT is missing where it has none."""
        found = self._by_distinct_key([column.id for column in self.other.columns])
        if found and not (found["times"].values > 1).any():
            return self._gathering(found)
        return self.result(self._left_joined())

    def _left_joined(self) -> pl.LazyFrame:
        if self.by_pairs:
            matches = self.pairs().join(self.right.drop(*self.keys, "near", strict=False), on=RIGHT).sort(RIGHT)
            return self.left.join(matches, on=LEFT, how="left", maintain_order="left_right")
        if not self.keys:
            return self.left.join(self.right, how="cross", maintain_order="left_right")
        if self._is_large:
            return self.left.join(self.right, on=self.keys, how="left").sort(LEFT, RIGHT)
        return self.left.join(self.right, on=self.keys, how="left", maintain_order="left_right")

    def unmatched(self, side: str) -> pl.LazyFrame:
        own, other = (self.left, self.right) if side == LEFT else (self.right, self.left)
        if self.by_pairs:
            return own.join(self.pairs(), on=side, how="anti", maintain_order="left")
        return own.join(other, on=self.keys, how="anti", maintain_order="left")

    def matches_per_row(self) -> pl.LazyFrame:
        """For each row on the left that has any, its number of `matches`, without building the joined rows."""
        if self.by_pairs:
            return self.pairs().group_by(LEFT).len("matches")
        return self.left.join(self.right.group_by(self.keys).len("matches"), on=self.keys).select(LEFT, "matches")

    def best_matches(self, taken: list[str]) -> Table:
        """Every row on the left with those columns of its first best match, and how many `times` it matches so well."""
        if coded := self._by_distinct_key(taken):
            return self._gathering(coded)
        if not self.by_pairs:
            matched = self._with_firsts(self.left, self.right, taken, "none" if self._is_large else "left")
            return self.result(matched.sort(LEFT) if self._is_large else matched)
        best = self.pairs().filter(pl.col(SCORE) == pl.col(SCORE).max().over(LEFT))
        firsts = best.group_by(LEFT).agg(pl.col(RIGHT, SCORE).min(), times=pl.len())
        found = firsts.join(self.right.select(RIGHT, CARRIED, *taken), on=RIGHT)
        return self.result(self.left.join(found, on=LEFT, how="left", maintain_order="left"))

    def _with_firsts(
        self, left: pl.LazyFrame, right: pl.LazyFrame, taken: list[str], order: Literal["left", "none"]
    ) -> pl.LazyFrame:
        firsts = right.group_by(self.keys).agg(pl.col(RIGHT, *taken).first(), CARRIED.first(), times=pl.len())
        return left.join(firsts, on=self.keys, how="left", maintain_order=order)

    def _by_distinct_key(self, taken: list[str]) -> dict[str, Coded] | None:
        """Each value's first match, if the left has its key as a code."""
        key = self._ours.coding.columns.get(self.keys[0]) if len(self.keys) == 1 and not self.by_pairs else None
        if not key:
            return None
        keys = pl.LazyFrame({self.keys[0]: key.values})
        right = self.right.join(keys, on=self.keys, how="semi", maintain_order="left")
        found = self._with_firsts(keys, right, taken, "left").drop(self.keys).collect()
        return {values.name: Coded(key.code, values) for values in found}

    def _gathering(self, found: dict[str, Coded]) -> Table:
        return self._noted(self.table.coded_as(self._ours.beside(self.left).coding.adding(found)))

    def scored(self, table: Table) -> tuple[Table, list[Column]]:
        """The column of a fuzzy match's scores, not yet among the table's."""
        table, stored = table.store([Numbers(pl.col(SCORE), digits=3)] * bool(self._step.fuzzy))
        return table, [replace(column, name="match_score") for column in stored]

    def result(self, frame: pl.LazyFrame) -> Table:
        """From a frame of whole rows on the left."""
        return self._noted(self.table.among(frame))

    def _noted(self, table: Table) -> Table:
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
        text = text.str.replace_all(r"\s+", "").replace("", None) if self._step.ignore_spaces else text
        return text.str.to_lowercase() if self._step.ignore_case else text

    def _trimmed(self, cells: Cells, table: Table) -> Cells:
        if not (self._step.ignore_spaces and isinstance(cells, Texts)):
            return cells
        trimmed = cells.expr.str.strip_chars()
        return Texts(trimmed, cells.type, evidence=Evidence(table.coding, trimmed))
