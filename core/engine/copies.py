"""Tables in the cache: chunks of rows as Arrow files, their dictionaries, and an index that is written last."""

import errno
import json
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import polars as pl

from .cache import DiskCache
from .encoding import Dictionaries, Encoder, code_of, decoded


class Copied(NamedTuple):
    about: Any  # as it was given
    chunks: list[pl.LazyFrame]
    dictionaries: Dictionaries  # of the columns that have codes in every chunk


class Copy:
    """One table after another. Each chunk is encoded and written while the next is made."""

    def __init__(self, cache: DiskCache, name: str, writer: ThreadPoolExecutor) -> None:
        self._cache, self._ending, self._writer = cache, Path(name).suffix, writer
        self.prefix = f"{Path(name).stem}-{uuid4().hex[:8]}"  # two processes may copy the same file
        self.index: list[tuple[Any, list[str], str | None]] = []
        self._chunks: list[str] = []
        self._encoder = Encoder()
        self._pending: Future[None] | None = None

    def keep(self, chunk: pl.DataFrame) -> None:
        self._wait()
        self._pending = self._writer.submit(lambda: self._chunks.append(self._written(self._encoder.encoded(chunk))))

    def end(self, about: Any) -> None:
        self._wait()
        lists = [own.to_struct(name).implode() for name, own in self._encoder.dictionaries().items()]
        self.index.append((about, self._chunks, self._written(pl.DataFrame(lists)) if lists else None))
        self._chunks, self._encoder = [], Encoder()

    def tables(self) -> list[Copied]:
        return [_opened(self._cache, *table) for table in self.index]

    def _wait(self) -> None:
        if self._pending:
            self._pending.result()

    def _written(self, frame: pl.DataFrame) -> str:
        name = f"{self.prefix}-{len(self.index)}-{len(self._chunks)}.arrow{self._ending}"
        with self._cache.adding(name) as draft:
            frame.write_ipc(draft, compression="uncompressed")
        return name


@contextmanager
def copying(cache: DiskCache, name: str) -> Iterator[Copy]:
    """It can be found by its name only if all goes well."""
    with ThreadPoolExecutor(1) as writer:
        copy = Copy(cache, name, writer)
        try:
            yield copy
        except BaseException:
            writer.shutdown()
            cache.purge(copy.prefix)
            raise
    if found(cache, name):  # another process was quicker, and may be reading its own
        cache.purge(copy.prefix)
        copy.index = json.loads((cache.folder / name).read_bytes())
        return
    with cache.adding(name) as draft:
        draft.write_text(json.dumps(copy.index), encoding="utf-8")


def found(cache: DiskCache, name: str) -> list[Copied]:
    with suppress(OSError, ValueError, pl.exceptions.PolarsError):  # a damaged copy is made again
        if index := cache.find(name):
            return [_opened(cache, *table) for table in json.loads(index.read_bytes())]
    return []


def _opened(cache: DiskCache, about: Any, chunks: list[str], lists: str | None) -> Copied:
    def path(name: str) -> Path:
        if not (intact := cache.find(name)):
            raise FileNotFoundError(errno.ENOENT, "This file of the cache was deleted or changed. Try again", name)
        return intact

    dictionaries = {own.name: own[0].struct.unnest() for own in pl.read_ipc(path(lists).read_bytes())} if lists else {}
    frames, everywhere = [], dict(dictionaries)
    for schema, paths in groupby(map(path, chunks), pl.read_ipc_schema):
        coded = {name: values for name, values in dictionaries.items() if code_of(name) in schema}
        frames.append(decoded(pl.scan_ipc(list(paths), glob=False), coded))
        everywhere = {name: values for name, values in everywhere.items() if name in coded}
    return Copied(about, frames, everywhere)
