"""Each source file is parsed in full once, and kept in the cache as Arrow."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any
from uuid import uuid4

import polars as pl

from ..errors import PrepworkError
from ..insight.drift import Signs, signs
from ..recipes.recipe import Types, types_from_json, types_to_json
from ..storage import writers
from ..storage.places import File
from ..storage.readers.reading import Reading
from ..storage.source import Source
from ..table import Context
from ..table.spilling import spill_into
from .cache import FLEETING, DiskCache, digest, key_of
from .encoding import Encoder, code_of, decoded
from .loading import Loaded, Piece, stack

BUDGET = 20 * 10**9

Watch = Callable[[File, int], None]  # is told which file is being read, and how many rows it has given so far


@dataclass(frozen=True)
class Survey:
    """What only a full read can tell. A database is not read for it, so its rows are not counted."""

    rows: int | None
    types: Types
    signs: Signs | None = None


def source_key(source: Source) -> str:
    return key_of([(f.location, dict(f.parts), source.identity(f)) for f in source.files], source.options.given())


class Staging:
    def __init__(self, folder: Path) -> None:
        self._cache = DiskCache(folder, BUDGET)

    def limit_memory(self) -> None:
        spill_into(self._cache.folder.with_name("spill"))

    def load(self, source: Source, context: Context, watch: Watch = lambda *_: None) -> Loaded:
        """All rows."""
        pieces = [p for file in source.files for p in self._found(source, file) or self._stage(source, file, watch)]
        loaded, survey = stack(pieces, source.options, context), self.surveyed(source)
        for name, cells in loaded.table.untyped().items():
            if survey and name in survey.types:
                cells.known.recall(survey.types[name])
        return loaded

    def first_rows(self, source: Source, rows: int, context: Context) -> Loaded:
        """Waits for a whole file only if it is of a kind that cannot be read in part."""
        pieces, complete, wanted = [], True, rows
        for file in source.files:
            for piece in self._found(source, file) or self._start(source, file, max(wanted, 1)):
                pieces.append(Piece(file, piece.reading, [piece.frame.head(wanted)]))
                complete = complete and piece.reading.complete and piece.reading.rows <= wanted
                wanted = max(wanted - piece.reading.rows, 0)
        return replace(stack(pieces, source.options, context), complete=complete)

    def survey(self, source: Source) -> Survey:
        if made := self.surveyed(source):
            return made
        self.limit_memory()
        name, loaded = _name(source, "survey"), self.load(source, Context())
        inferred = {name: cells.known.inference for name, cells in loaded.table.untyped().items()}
        types, found = {n: each.type for n, each in inferred.items() if each.settled}, signs(loaded.table, loaded.rows)
        with self._cache.adding(name) as draft:
            draft.write_text(json.dumps([types_to_json(types), found.model_dump()]), encoding="utf-8")
        return Survey(loaded.rows, types, found)

    def surveyed(self, source: Source) -> Survey | None:
        """The survey, if it has been made."""
        name = _name(source, "survey")
        with suppress(OSError, ValueError):
            if path := self._cache.find(name):
                types, found = json.loads(path.read_bytes())
                return Survey(found["rows"], types_from_json(types), Signs.model_validate(found))
        return None

    def content(self, source: Source) -> str:
        """A hash of the names and cells, which saving the same table again does not change."""
        name = _name(source, "content")
        if not self._cache.find(name):
            content = writers.content_hash(self.load(source, Context()).table)
            with self._cache.adding(name) as draft:
                draft.write_text(content, encoding="ascii")
        return (self._cache.folder / name).read_text(encoding="ascii")

    def holds(self, source: Source) -> bool:
        return all(self._found(source, file) for file in source.files)

    def purge(self, location: str) -> None:
        self._cache.purge(digest(location))

    def _found(self, source: Source, file: File) -> list[Piece]:
        name = _staged_name(source, file)
        with suppress(OSError, ValueError, pl.exceptions.PolarsError):  # a damaged copy is made again
            if about := self._cache.find(name):
                return [_piece(self._cache, file, *table) for table in json.loads(about.read_bytes())]
        return []

    def _stage(self, source: Source, file: File, watch: Watch) -> list[Piece]:
        rows = 0
        with self._writing(source, file) as copy:

            def keep(chunk: pl.DataFrame) -> None:
                nonlocal rows
                copy.keep(chunk)
                watch(file, rows := rows + chunk.height)

            watch(file, 0)
            for reading in source.read(file, keep):
                copy.end(reading)
        return [_piece(self._cache, file, *table) for table in copy.tables]

    def _start(self, source: Source, file: File, most: int) -> list[Piece]:
        """If its start turns out to be all of a file, that is staged."""
        chunks: list[pl.DataFrame] = []
        before, tables = source.identity(file), []
        for reading in source.read(file, chunks.append, most):
            tables.append((reading, chunks.copy()))
            chunks.clear()
        if all(reading.complete for reading, _ in tables) and source.identity(file) == before:
            with suppress(OSError), self._writing(source, file) as copy:  # a full disk must not stop a preview
                for reading, own in tables:
                    for chunk in own:
                        copy.keep(chunk)
                    copy.end(reading)
        return [Piece(file, reading, [chunk.lazy() for chunk in own]) for reading, own in tables]

    @contextmanager
    def _writing(self, source: Source, file: File) -> Iterator["_Copy"]:
        name = _staged_name(source, file)
        copy = _Copy(self._cache, name)
        try:
            with copy.writer:
                yield copy
            copy.wait()
            if _staged_name(source, file) != name:
                raise PrepworkError(f"{file.location} changed while it was being read. Try again when it is saved.")
        except BaseException:
            self._cache.purge(copy.prefix)
            raise
        with self._cache.adding(name) as draft:
            draft.write_text(json.dumps(copy.tables), encoding="utf-8")


class _Copy:
    """One file's chunks, each encoded and written while the next is parsed."""

    def __init__(self, cache: DiskCache, name: str) -> None:
        self._cache, self._ending = cache, Path(name).suffix
        self.prefix = f"{Path(name).stem}-{uuid4().hex[:8]}"  # two processes may stage the same file
        self.tables: list[tuple[dict[str, Any], list[str], str | None]] = []  # as `_piece` takes them
        self.writer = ThreadPoolExecutor(1)
        self._chunks: list[str] = []
        self._encoder = Encoder()
        self._pending: Future[None] | None = None

    def keep(self, chunk: pl.DataFrame) -> None:
        self.wait()
        self._pending = self.writer.submit(lambda: self._chunks.append(self._written(self._encoder.encoded(chunk))))

    def end(self, reading: Reading) -> None:
        self.wait()
        lists = [own.to_struct(name).implode() for name, own in self._encoder.dictionaries().items()]
        chunks, dictionaries = self._chunks, self._written(pl.DataFrame(lists)) if lists else None
        self.tables.append((reading.model_dump(mode="json"), chunks, dictionaries))
        self._chunks, self._encoder = [], Encoder()

    def wait(self) -> None:
        if self._pending:
            self._pending.result()

    def _written(self, frame: pl.DataFrame) -> str:
        name = f"{self.prefix}-{len(self.tables)}-{len(self._chunks)}.arrow{self._ending}"
        with self._cache.adding(name) as draft:
            frame.write_ipc(draft, compression="uncompressed")
        return name


def _piece(cache: DiskCache, file: File, reading: dict[str, Any], chunks: list[str], lists: str | None) -> Piece:
    def path(name: str) -> Path:
        return cache.find(name) or cache.folder / name

    dictionaries = {own.name: own[0].struct.unnest() for own in pl.read_ipc(path(lists).read_bytes())} if lists else {}
    frames, everywhere = [], dict(dictionaries)
    for schema, paths in groupby(map(path, chunks), pl.read_ipc_schema):
        coded = {name: values for name, values in dictionaries.items() if code_of(name) in schema}
        frames.append(decoded(pl.scan_ipc(list(paths), glob=False), coded))
        everywhere = {name: values for name, values in everywhere.items() if name in coded}
    return Piece(file, Reading.model_validate(reading), frames, everywhere)


def _name(source: Source, ending: str) -> str:
    return f"{digest(source.files[0].location)}-{source_key(source)}.{ending}"


def _staged_name(source: Source, file: File) -> str:
    options = source.options.given() | {"decimal": None, "first": None}  # which change no cell
    ending = FLEETING if source.options.is_database else ".staged"
    return f"{digest(file.location)}-{key_of(source.identity(file), sorted(options.items()))}{ending}"
