"""Where a table's rows are. On a cluster they are in parts, and a query runs once on each.

So code that needs an answer while it plans asks through `fetch`, and puts the parts' answers together.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

import polars as pl

Merge = Callable[[pl.LazyFrame], pl.LazyFrame]


class Site:
    """This process."""

    is_here = True

    def fetch(self, frames: Sequence[pl.LazyFrame], merge: Merge | None = None) -> list[pl.DataFrame]:
        """Each one's parts, one below another. `merge` cuts those down before they travel."""
        return pl.collect_all(map(merge, frames) if merge else frames)

    def kept(self, frame: pl.LazyFrame) -> pl.LazyFrame:
        """Computed once, and left where it is."""
        return frame.collect().lazy()

    def stacked(self, frames: Sequence[pl.LazyFrame]) -> pl.LazyFrame:
        return pl.concat(frames, how="diagonal")

    def opened(self, scan: pl.LazyFrame) -> pl.LazyFrame:
        """The rows of a stored file."""
        return scan

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _site.set(self)
        try:
            yield
        finally:
            _site.reset(token)


_HERE = Site()
_site: ContextVar[Site] = ContextVar("site")


def site() -> Site:
    return _site.get(_HERE)


def fetch(frame: pl.LazyFrame, merge: Merge | None = None) -> pl.DataFrame:
    return site().fetch([frame], merge)[0]


def sums(counts: pl.DataFrame) -> list[int]:
    """Of each column. In Python, where a sum of counts cannot wrap."""
    return [sum(filter(None, column)) for column in counts]


def total(count: pl.LazyFrame) -> int:
    return sums(fetch(count))[0]


def height(frame: pl.LazyFrame) -> int:
    return total(frame.select(pl.len()))
