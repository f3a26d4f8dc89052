"""Rows in parts, which the workers hold. A query is planned here on a stand-in, and runs there once on each part."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any
from uuid import uuid4

import polars as pl
from distributed import Future
from polars.lazyframe.resolver import LazyFrameResolver

from ...table.sites import Merge, Site
from .workers import Workers

_BYTES_PER_CELL = 10

Given = dict[str, pl.DataFrame]

# Polars pickles each stand-in along with a plan. That is how they are found here, and how they get their rows there.
_found: ContextVar["dict[str, Parts]"] = ContextVar("found")
_given: ContextVar[Given] = ContextVar("given")


class Parts(LazyFrameResolver):
    def __init__(self, futures: Sequence[Future], schema: pl.Schema) -> None:
        self.futures, self._schema, self._key = futures, schema, uuid4().hex

    def schema(self) -> pl.Schema:
        return self._schema

    def resolve_lazyframe(self, **_: Any) -> pl.LazyFrame:
        raise RuntimeError("these rows are on the cluster, and must be asked for with fetch")

    def __reduce__(self) -> tuple[Any, ...]:
        _found.get()[self._key] = self
        return _Part, (self._key,)


class _Part(LazyFrameResolver):
    def __init__(self, key: str) -> None:
        self._rows = _given.get()[key]

    def schema(self) -> pl.Schema:
        return self._rows.schema

    def resolve_lazyframe(self, **_: Any) -> pl.LazyFrame:
        return self._rows.lazy()


class Plan:
    """A query, ready to travel. Rows that are all in one part go to each part of the others."""

    def __init__(self, frame: pl.LazyFrame) -> None:
        token = _found.set({})
        try:
            self.pickled, self.reads = pickle.dumps(frame), _found.get()
        finally:
            _found.reset(token)
        self.parts = max((len(parts.futures) for parts in self.reads.values()), default=1)
        assert all(len(parts.futures) in (1, self.parts) for parts in self.reads.values())

    def start(self, workers: Workers, then: Callable[..., Any], *each: Any, **same: Any) -> list[Future]:
        """Calls `then` on the workers with each part's query, and with one value from each list."""
        given = [{key: p.futures[n % len(p.futures)] for key, p in self.reads.items()} for n in range(self.parts)]
        return workers.each(_query, given, *each, pickled=self.pickled, then=then, **same)


def _query(given: Given, *own: Any, pickled: bytes, then: Callable[..., Any], **same: Any) -> Any:
    token = _given.set(given)
    try:
        frame = pickle.loads(pickled)
    finally:
        _given.reset(token)
    return then(frame, *own, **same)


def _merged(parts: list[pl.DataFrame], merge: Merge | None = None) -> pl.DataFrame:
    whole = pl.concat(parts, how="vertical_relaxed")
    return merge(whole.lazy()).collect() if merge else whole


def _sliced(start: int, end: int, scan: pl.LazyFrame) -> pl.DataFrame:
    return scan[start:end].collect()


class Spread(Site):
    is_here = False

    def __init__(self, workers: Workers) -> None:
        self.workers, self._is_whole = workers, False

    def start(self, frame: pl.LazyFrame) -> list[Future]:
        """The rows of each part."""
        return Plan(frame).start(self.workers, pl.LazyFrame.collect)

    def fetch(self, frames: Sequence[pl.LazyFrame], merge: Merge | None = None) -> list[pl.DataFrame]:
        plans = list(map(Plan, frames))
        asked = [plan.start(self.workers, pl.LazyFrame.collect) for plan in plans if plan.reads]
        asked = [[self.workers.one(_merged, parts, merge=merge)] for parts in asked] if merge else asked
        answers = (_merged(self.workers.results(parts)) for parts in asked)
        ask_here = super().fetch
        return [
            next(answers) if plan.reads else ask_here([own], merge)[0] for own, plan in zip(frames, plans, strict=True)
        ]

    def kept(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        return Parts(self.start(frame), frame.collect_schema()).lazy()

    def stacked(self, frames: Sequence[pl.LazyFrame]) -> pl.LazyFrame:
        if self._is_whole:
            return super().stacked(frames)
        nothing = pl.concat([frame.collect_schema().to_frame() for frame in frames], how="diagonal_relaxed")
        alike = (pl.concat([nothing.lazy(), frame], how="diagonal_relaxed") for frame in frames)
        return Parts([part for frame in alike for part in self.start(frame)], nothing.schema).lazy()

    def opened(self, scan: pl.LazyFrame) -> pl.LazyFrame:
        schema, rows = scan.collect_schema(), scan.select(pl.len()).collect().item()
        edges = [*range(0, rows or 1, self.workers.part_bytes // (_BYTES_PER_CELL * len(schema)) + 1), rows]
        return Parts(self.workers.each(_sliced, *zip(*pairwise(edges), strict=True), scan=scan), schema).lazy()

    def gathered(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        """In one part."""
        return Parts([self.workers.one(_merged, self.start(frame))], frame.collect_schema()).lazy()

    def sizes(self, frame: pl.LazyFrame) -> list[int]:
        """Of each part, in bytes."""
        return self.workers.results(self.workers.each(pl.DataFrame.estimated_size, self.start(frame)))

    def without_small_parts(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        """Each part costs a task in every query."""
        groups: list[list[Future]] = []
        room = 0
        for part, size in zip(self.start(frame), self.sizes(frame), strict=True):
            if size > room or not groups:
                groups.append([])
                room = self.workers.part_bytes
            groups[-1].append(part)
            room -= size
        return Parts(self.workers.each(_merged, groups), frame.collect_schema()).lazy()

    @contextmanager
    def in_one_part(self) -> Iterator[None]:
        """For a step that needs all rows together, also those that it stacks itself."""
        self._is_whole = True
        try:
            yield
        finally:
            self._is_whole = False
