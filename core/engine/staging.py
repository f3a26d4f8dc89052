"""Each source file is parsed in full once, and kept in the cache as Arrow."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from uuid import uuid4

import polars as pl

from ..errors import PrepworkError
from ..recipes.recipe import Types, types_from_json, types_to_json
from ..storage import writers
from ..storage.places import File
from ..storage.readers.reading import Reading
from ..storage.source import Source
from ..table import Context
from .cache import FLEETING, DiskCache, digest, key_of
from .loading import Loaded, Piece, stack

BUDGET = 20 * 10**9

Watch = Callable[[File, int], None]  # is told which file is being read, and how many rows it has given so far


@dataclass(frozen=True)
class Survey:
    """What only a full read can tell. A database is not read for it, so its rows are not counted."""

    rows: int | None
    types: Types


def source_key(source: Source) -> str:
    return key_of([(f.location, dict(f.parts), source.identity(f)) for f in source.files], source.options.given())


class Staging:
    def __init__(self, folder: Path) -> None:
        self._cache = DiskCache(folder, BUDGET)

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
                pieces.append(replace(piece, chunks=[piece.frame.head(wanted)]))
                complete = complete and piece.reading.complete and piece.reading.rows <= wanted
                wanted = max(wanted - piece.reading.rows, 0)
        return replace(stack(pieces, source.options, context), complete=complete)

    def survey(self, source: Source) -> Survey:
        if found := self.surveyed(source):
            return found
        name, loaded = _name(source, "survey"), self.load(source, Context())
        inferred = {name: cells.known.inference for name, cells in loaded.table.untyped().items()}
        survey = Survey(loaded.rows, {name: found.type for name, found in inferred.items() if found.settled})
        with self._cache.adding(name) as draft:
            draft.write_text(json.dumps([survey.rows, types_to_json(survey.types)]), encoding="utf-8")
        return survey

    def surveyed(self, source: Source) -> Survey | None:
        """The survey, if it has been made."""
        name = _name(source, "survey")
        with suppress(OSError, ValueError):
            if path := self._cache.find(name):
                rows, types = json.loads(path.read_bytes())
                return Survey(rows, types_from_json(types))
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
                pieces = []
                for reading, chunks in json.loads(about.read_bytes()):
                    paths = [self._cache.find(chunk) or self._cache.folder / chunk for chunk in chunks]
                    frames = [pl.scan_ipc(path, glob=False) for path in paths if pl.read_ipc_schema(path)]
                    pieces.append(Piece(file, Reading.model_validate(reading), frames))
                return pieces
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
        return copy.pieces(file)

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
            draft.write_text(json.dumps([(r.model_dump(mode="json"), c) for r, c in copy.tables]), encoding="utf-8")


class _Copy:
    """One file's chunks, each written while the next is parsed."""

    def __init__(self, cache: DiskCache, name: str) -> None:
        self._cache, self._ending = cache, Path(name).suffix
        self.prefix = f"{Path(name).stem}-{uuid4().hex[:8]}"  # two processes may stage the same file
        self.tables: list[tuple[Reading, list[str]]] = []
        self.writer = ThreadPoolExecutor(1)
        self._chunks: list[str] = []
        self._pending: Future[None] | None = None

    def keep(self, chunk: pl.DataFrame) -> None:
        self.wait()
        self._chunks.append(f"{self.prefix}-{len(self.tables)}-{len(self._chunks)}.arrow{self._ending}")
        self._pending = self.writer.submit(self._write, chunk, self._chunks[-1])

    def end(self, reading: Reading) -> None:
        self.tables.append((reading, self._chunks))
        self._chunks = []

    def wait(self) -> None:
        if self._pending:
            self._pending.result()

    def pieces(self, file: File) -> list[Piece]:
        folder = self._cache.folder
        return [Piece(file, r, [pl.scan_ipc(folder / name, glob=False) for name in own]) for r, own in self.tables]

    def _write(self, chunk: pl.DataFrame, name: str) -> None:
        with self._cache.adding(name) as draft:
            chunk.write_ipc(draft, compression="uncompressed")


def _name(source: Source, ending: str) -> str:
    return f"{digest(source.files[0].location)}-{source_key(source)}.{ending}"


def _staged_name(source: Source, file: File) -> str:
    options = source.options.given() | {"decimal": None, "first": None}  # which change no cell
    ending = FLEETING if source.options.is_database else ".staged"
    return f"{digest(file.location)}-{key_of(source.identity(file), sorted(options.items()))}{ending}"
