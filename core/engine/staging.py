"""Each source file is parsed in full once, and kept in the cache as Arrow."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from ..errors import PrepworkError
from ..matching import respelled
from ..recipes.recipe import Types, types_from_json, types_to_json
from ..storage import readers, writers
from ..storage.source import Head, Reading, ReadOptions, Source, field, identity
from ..table import FILE, ROW, SHEET, Context, Table
from ..wording import listed
from .cache import DiskCache, digest, key_of

BUDGET = 20 * 10**9


@dataclass(frozen=True)
class Loaded:
    """A source's files, stacked."""

    table: Table
    readings: Sequence[Reading]
    notes: list[str]
    complete: bool = True  # else it is their first rows, and `rows` is an estimate

    @property
    def rows(self) -> int:
        return sum(reading.rows for reading in self.readings)

    def as_known(self, types: Types) -> Table:
        """With the types that a recipe froze, and with its names where the file now has them in another letter case."""
        same = respelled(self.table.names, types)
        return self.table.with_columns(replace(c, name=same.get(c.name, c.name)) for c in self.table.columns).assume(
            types
        )


@dataclass(frozen=True)
class Survey:
    """What only a full read can tell."""

    rows: int
    types: Types


def source_key(source: Source) -> str:
    return key_of([identity(path) for path in source.files], source.options.model_dump())


class Staging:
    def __init__(self, folder: Path) -> None:
        self._cache = DiskCache(folder, BUDGET)

    def load(self, source: Source, context: Context, reading: Callable[[Path], None] = lambda _: None) -> Loaded:
        """All rows. `reading` is told of each file before it is opened."""
        parts = []
        for path in source.files:
            reading(path)
            parts.append(self._staged(path, source.options))
        loaded, survey = _stack(source, parts, context), self.surveyed(source)
        for name, cells in loaded.table.untyped().items():
            if survey and name in survey.types:
                cells.known.recall(survey.types[name])
        return loaded

    def first_rows(self, source: Source, rows: int, context: Context) -> Loaded:
        """Waits for a whole file only if it is of a kind that cannot be read in part."""
        parts, complete, wanted = [], True, rows
        for path in source.files:
            head = self._head(path, source.options, max(wanted, 1))
            parts.append((head.reading, head.frame.head(wanted).lazy()))
            complete = complete and head.complete and head.frame.height <= wanted
            wanted = max(wanted - head.frame.height, 0)
        loaded = _stack(source, parts, context)
        return Loaded(loaded.table, loaded.readings, loaded.notes, complete)

    def survey(self, source: Source) -> Survey:
        if found := self.surveyed(source):
            return found
        name, loaded = self._name(source, "survey"), self.load(source, Context())
        inferred = {name: cells.known.inference for name, cells in loaded.table.untyped().items()}
        survey = Survey(loaded.rows, {name: found.type for name, found in inferred.items() if found.settled})
        with self._cache.adding(name) as draft:
            draft.write_text(json.dumps([survey.rows, types_to_json(survey.types)]), encoding="utf-8")
        return survey

    def surveyed(self, source: Source) -> Survey | None:
        """The survey, if it has been made."""
        name = self._name(source, "survey")
        with suppress(OSError, ValueError):
            if path := self._cache.find(name):
                rows, types = json.loads(path.read_bytes())
                return Survey(rows, types_from_json(types))
        return None

    def content(self, source: Source) -> str:
        """A hash of the names and cells, which saving the same table again does not change."""
        name = self._name(source, "content")
        if not self._cache.find(name):
            content = writers.content_hash(self.load(source, Context()).table)
            with self._cache.adding(name) as draft:
                draft.write_text(content, encoding="ascii")
        return (self._cache.folder / name).read_text(encoding="ascii")

    def purge(self, path: Path) -> None:
        self._cache.purge(digest(path))

    def _name(self, source: Source, ending: str) -> str:
        return f"{digest(source.files[0])}-{source_key(source)}.{ending}"

    def _head(self, path: Path, options: ReadOptions, rows: int) -> Head:
        identity(path)
        if head := readers.read_head(path, options, rows):
            return head
        reading, frame = self._staged(path, options)
        return Head(reading, frame.head(rows).collect(), complete=reading.rows <= rows)

    def _staged(self, path: Path, options: ReadOptions) -> tuple[Reading, pl.LazyFrame]:
        before, name = identity(path), self._name(Source((path,), options), "")
        with suppress(OSError, ValueError, pl.exceptions.PolarsError):  # a damaged copy is made again
            if (rows := self._cache.find(name + "arrow")) and (about := self._cache.find(name + "json")):
                pl.read_ipc_schema(rows)
                return Reading.model_validate_json(about.read_bytes()), pl.scan_ipc(rows, glob=False)
        with self._cache.adding(name + "arrow") as draft:
            reading = readers.stage(path, options, draft)
            if identity(path) != before:
                raise PrepworkError(f"{path} changed while it was being read. Try again when it is saved.")
        with self._cache.adding(name + "json") as draft:
            draft.write_text(reading.model_dump_json(), encoding="utf-8")
        return reading, pl.scan_ipc(self._cache.folder / (name + "arrow"), glob=False)


def _stack(source: Source, parts: Sequence[tuple[Reading, pl.LazyFrame]], context: Context) -> Loaded:
    stored: dict[str, str] = {}
    own_names = []
    for reading, _ in parts:
        same = respelled(reading.names, stored)
        own_names.append([same.get(name, name) for name in reading.names])
        for name in own_names[-1]:
            stored.setdefault(name, field(len(stored)))
    names = list(stored)
    frames, notes = [], []
    for path, (reading, frame), called in zip(source.files, parts, own_names, strict=True):
        own = {name: pl.col(field(position)) for position, name in enumerate(called)}
        origin = {FILE: pl.lit(path.as_posix()), SHEET: pl.lit(reading.found.sheet, pl.String)}
        cells = (own.get(name, pl.lit(None, pl.String)).alias(stored[name]) for name in names)
        frames.append(frame.select(pl.col(ROW).cast(pl.Int64), *cells, **origin))
        notes += [f"{path.name}: {note}" for note in reading.notes]
        if lacking := [f'"{name}"' for name in names if name not in own]:
            notes.append(f"{path.name}: it lacks {listed(lacking)}, which other files have; those cells are missing.")
    return Loaded(Table.of_text(pl.concat(frames), stored, context), [reading for reading, _ in parts], notes)
