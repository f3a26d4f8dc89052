"""Which columns two datasets might be joined on, and how well a choice matches."""

from dataclasses import dataclass

import polars as pl

from ..matching import near_names
from ..steps.pairing import LEFT, RIGHT, Pairing
from ..table import Table
from ..table.sites import height

_EXAMPLES = 5
_COLUMNS_TRIED = 60
_VALUES_TRIED = 5000


@dataclass(frozen=True)
class SideCounts:
    rows: int
    unmatched: int
    examples: list[list[str | None]]  # keys of unmatched rows

    @property
    def matched(self) -> int:
        return self.rows - self.unmatched


@dataclass(frozen=True)
class Matches:
    left: SideCounts
    right: SideCounts
    pairs: int
    repeated: int  # rows on the left with more than one match
    most: int  # matches of any one of them
    notes: list[str]  # on keys of different types


def count_matches(pairing: Pairing, left_keys: list[str], right_keys: list[str]) -> Matches:
    if not left_keys:  # a cross join
        ours, theirs = (SideCounts(height(table.frame), 0, []) for table in (pairing.table, pairing.other))
        return Matches(ours, theirs, ours.rows * theirs.rows, 0, theirs.rows, [])
    times = pl.col("matches").cast(pl.Int64)
    totals = pairing.matches_per_row().select(
        pairs=times.sum(), repeated=(times > 1).sum(), most=times.max().fill_null(0)
    )
    left, right = _side(pairing, LEFT, pairing.table, left_keys), _side(pairing, RIGHT, pairing.other, right_keys)
    pairs, repeated, most = totals.collect().row(0)
    return Matches(left, right, pairs, repeated, most, pairing.notes)


def _side(pairing: Pairing, side: str, table: Table, keys: list[str]) -> SideCounts:
    unmatched = pairing.unmatched(side).select(table.text(key).alias(str(i)) for i, key in enumerate(keys)).collect()
    examples = unmatched.head(10_000).unique(maintain_order=True).head(_EXAMPLES)
    return SideCounts(height(table.frame), unmatched.height, [list(row) for row in examples.rows()])


def suggest_keys(left: Table, right: Table, most: int = 3) -> list[tuple[str, str]]:
    """Best first, from samples: by names that are alike, values that overlap, and how well those tell rows apart."""
    alike = near_names(left.names, right.names)
    ours, theirs = _values(left, list(alike)), _values(right, list(alike.values()))
    scores = {}
    for a, (values, spread) in ours.items():
        for b, (others, other_spread) in theirs.items():
            overlap = len(values & others) / max(min(len(values), len(others)), 1)
            telling = max(spread, other_spread)
            if alike.get(a) == b:
                scores[a, b] = 0.5 + telling * (0.5 + overlap)
            elif overlap > 0.5 and not {"0", "1"} >= min(values, others, key=len):  # a flag is among any ids
                scores[a, b] = overlap * telling * (0.6 if all(value.isdecimal() for value in values) else 1)
    return [pair for pair in sorted(scores, key=lambda pair: -scores[pair])[:most] if scores[pair] > 0.3]


def _values(table: Table, first: list[str]) -> dict[str, tuple[set[str], float]]:
    """Each column's distinct values, and their number as a share of its rows."""
    names = list(dict.fromkeys([*first, *table.names]))[:_COLUMNS_TRIED]
    texts = (table.text(name).str.strip_chars().str.to_lowercase().alias(str(i)) for i, name in enumerate(names))
    frame = table.frame.head(_VALUES_TRIED).select(texts).collect()
    distinct = [set(column.drop_nulls().unique()) for column in frame]
    return {name: (values, len(values) / max(frame.height, 1)) for name, values in zip(names, distinct, strict=True)}
