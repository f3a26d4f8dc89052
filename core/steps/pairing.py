"""Finding the rows of two tables that match."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

import polars as pl

from ..errors import PrepworkError
from ..table import CARRIED, ORIGIN, Column, Numbers, Table
from ..table.coding import Coded
from ..table.groups import is_large
from ..table.sites import fetch, height, total
from ..table.tally import thinned
from .joining import Keyed
from .keys import Keys

LEFT, RIGHT = "left", "right"  # each side's row numbers
SCORE = "score"
MOST_PAIRS = 200_000_000
MOST_GROWTH = 10  # of both sides together, where that is more

_ROWS_TRIED = 3000
_BYTES_PER_CELL = 30


class Pairing:
    """Two tables with their row numbers and keys."""

    def __init__(self, table: Table, step: Keyed) -> None:
        self.table, self.other = table.adopt(table.context.others.whole(step.with_))
        keys = Keys(self.table, self.other, step)
        self.keys, self._ranges, self._near = keys.equal, keys.ranges, keys.near
        self.sides, self.notes, self._is_fuzzy = keys.sides, keys.notes, bool(step.fuzzy)
        self._ours = self.table.carrying({ours.meta.output_name(): ours for ours, _ in self.sides})
        right = self.other.frame.with_columns(theirs for _, theirs in self.sides)
        self.right = right.with_row_index(RIGHT).drop(*ORIGIN)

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
        table, stored = table.store([Numbers(pl.col(SCORE), digits=3)] * self._is_fuzzy)
        return table, [replace(column, name="match_score") for column in stored]

    def result(self, frame: pl.LazyFrame) -> Table:
        """From a frame of whole rows on the left."""
        return self._noted(self.table.among(frame))

    def _noted(self, table: Table) -> Table:
        for note in self.notes:
            table = table.note(note)
        return table
