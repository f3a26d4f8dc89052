"""Rows to other parts, by Dask's shuffle. Each has a PLACE, by which it finds its way back."""

from collections.abc import Sequence
from itertools import count
from operator import itemgetter

import polars as pl
from dask.bag import from_delayed
from dask.bag.core import groupby_tasks

from ...formulas import Ordering
from ...table import CARRY
from ...table.sites import fetch, height
from ...table.tally import thinned
from .parts import Parts, Plan, Spread

PLACE, THEIR_PLACE = f"{CARRY}place in the table", f"{CARRY}place in the other table"

_TO = "part to go to"
_ROWS_IN_A_PART = 2**32
_KEYS_SEEN_PER_PART = 200

Parcels = list[tuple[int, pl.DataFrame]]


def by_key(
    spread: Spread, frame: pl.LazyFrame, keys: Sequence[pl.Expr], parts: int, place: str = PLACE
) -> pl.LazyFrame:
    """Rows with the same keys come together, in the order that they had."""
    key = pl.struct(*(key.alias(str(n)) for n, key in enumerate(keys)), none=0)
    return _shuffled(spread, frame.with_columns((key.hash() % parts).alias(_TO)), parts, place, is_placed=False)


def back_in_order(spread: Spread, frame: pl.LazyFrame, parts: int, their_parts: int = 0) -> pl.LazyFrame:
    """Rows that only the other table of a join has come last."""
    if their_parts:
        frame = frame.with_columns(pl.coalesce(PLACE, pl.col(THEIR_PLACE) + parts * _ROWS_IN_A_PART))
    frame = frame.drop(THEIR_PLACE, strict=False).with_columns((pl.col(PLACE) // _ROWS_IN_A_PART).alias(_TO))
    return _shuffled(spread, frame, parts + their_parts, PLACE, is_placed=True).drop(PLACE)


def by_range(spread: Spread, frame: pl.LazyFrame, ordering: Ordering) -> pl.LazyFrame:
    """No row of one part sorts after a row of the next, and rows that tie are together in the order that they had."""
    named = {f"key{n}": key for n, key in enumerate(ordering.keys)}
    by_name, parts = Ordering(list(map(pl.col, named)), ordering.descending), Plan(frame).parts
    frame = spread.kept(frame.with_columns(**named))
    keys, is_edge = frame.select(list(named)), pl.int_range(pl.len()).mul(parts).floordiv(pl.len()).diff() > 0
    seen = thinned(keys, height(keys) // (parts * _KEYS_SEEN_PER_PART) + 1)
    edges = fetch(seen, lambda some: by_name.sort(some).filter(is_edge))
    among_edges = by_name.sort(pl.concat([edges.lazy(), keys.with_row_index()], how="diagonal"))
    passed = among_edges.select("index", pl.col("index").is_null().cum_sum().alias(_TO)).drop_nulls().sort("index")
    addressed = pl.concat([frame.drop(named), passed.select(_TO)], how="horizontal")
    return _shuffled(spread, addressed, parts, PLACE, is_placed=False).drop(PLACE)


def _shuffled(spread: Spread, frame: pl.LazyFrame, parts: int, place: str, *, is_placed: bool) -> pl.LazyFrame:
    workers, schema = spread.workers, pl.Schema({**frame.drop(_TO).collect_schema(), place: pl.Int64()})
    sent = Plan(frame).start(workers, _parcels, count(), place=None if is_placed else place)
    sent += [workers.one(list, ()) for _ in range(len(sent), parts)]  # it makes as many parts as it is given
    shuffled = groupby_tasks(from_delayed(sent), itemgetter(0), hash=int).to_delayed(optimize_graph=False)
    arrived = workers.client.compute(shuffled[:parts])
    return Parts(workers.each(_unpacked, arrived, schema=schema, place=place), schema).lazy()


def _parcels(frame: pl.LazyFrame, part: int, place: str | None) -> Parcels:
    if place:
        frame = frame.with_columns((pl.int_range(pl.len(), dtype=pl.Int64) + part * _ROWS_IN_A_PART).alias(place))
    return [(to, rows) for (to,), rows in frame.collect().partition_by(_TO, as_dict=True, include_key=False).items()]


def _unpacked(arrived: list[tuple[int, Parcels]], schema: pl.Schema, place: str) -> pl.DataFrame:
    frames = [rows for _, parcels in arrived for _, rows in parcels]
    return pl.concat([schema.to_frame(), *frames]).sort(place, maintain_order=True)
