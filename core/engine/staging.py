"""Each source file is parsed in full once, and kept in the cache as Arrow."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from ..errors import PrepworkError
from ..insight.drift import Signs, signs
from ..recipes.recipe import Types, types_from_json, types_to_json
from ..storage import writers
from ..storage.places import File
from ..storage.readers.reading import CHUNK_ROWS, Reading
from ..storage.source import Source
from ..table import Context
from ..table.spilling import spill_into
from .cache import FLEETING, DiskCache, digest, key_of
from .copies import Copied, Copy, copying, found
from .encoding import Dictionaries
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
        gather = partial(self._gathered, source, _name(source, "gathered"))
        pieces = [p for file in source.files for p in self._found(source, file) or self._stage(source, file, watch)]
        loaded, survey = stack(pieces, source.options, context, gather), self.surveyed(source)
        for name, cells in loaded.table.untyped().items():
            if survey and name in survey.types:
                cells.known.recall(survey.types[name])
        return loaded

    def first_rows(self, source: Source, rows: int, context: Context) -> Loaded:
        """Waits for a whole file only if it is of a kind that cannot be read in part."""
        pieces, complete, wanted = [], True, rows
        for file in source.files:
            for piece in self._found(source, file) or self._start(source, file, max(wanted, 1)):
                is_needed = wanted or piece.reading.native  # for its rows, or for their types
                pieces.append(Piece(file, piece.reading, [piece.frame.head(wanted)] if is_needed else []))
                complete = complete and piece.reading.complete and piece.reading.rows <= wanted
                wanted = max(wanted - piece.reading.rows, 0)
        return replace(stack(pieces, source.options, context, _in_memory), complete=complete)

    def survey(self, source: Source) -> Survey:
        if made := self.surveyed(source):
            return made
        self.limit_memory()
        name, loaded = _name(source, "survey"), self.load(source, Context())
        inferred = {name: cells.known.inference for name, cells in loaded.table.untyped().items()}
        types, known = {n: each.type for n, each in inferred.items() if each.settled}, signs(loaded.table, loaded.rows)
        with self._cache.adding(name) as draft:
            draft.write_text(json.dumps([types_to_json(types), known.model_dump()]), encoding="utf-8")
        return Survey(loaded.rows, types, known)

    def surveyed(self, source: Source) -> Survey | None:
        """The survey, if it has been made."""
        name = _name(source, "survey")
        with suppress(OSError, ValueError):
            if path := self._cache.find(name):
                types, known = json.loads(path.read_bytes())
                return Survey(known["rows"], types_from_json(types), Signs.model_validate(known))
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
        return _pieces(file, found(self._cache, _staged_name(source, file)))

    def _stage(self, source: Source, file: File, watch: Watch) -> list[Piece]:
        rows = 0
        with self._writing(source, file) as copy:

            def keep(chunk: pl.DataFrame) -> None:
                nonlocal rows
                copy.keep(chunk)
                watch(file, rows := rows + chunk.height)

            watch(file, 0)
            for reading in source.read(file, keep):
                copy.end(reading.model_dump(mode="json"))
        return _pieces(file, copy.tables())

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
                    copy.end(reading.model_dump(mode="json"))
        return [Piece(file, reading, [chunk.lazy() for chunk in own]) for reading, own in tables]

    @contextmanager
    def _writing(self, source: Source, file: File) -> Iterator[Copy]:
        name = _staged_name(source, file)
        with copying(self._cache, name) as copy:
            yield copy
            if _staged_name(source, file) != name:
                raise _changed(file.location)

    def _gathered(self, source: Source, name: str, frames: Iterator[pl.LazyFrame]) -> tuple[pl.LazyFrame, Dictionaries]:
        """Many files as one, which is kept too."""
        if not (tables := found(self._cache, name)):
            with copying(self._cache, name) as copy:
                for chunk in _chunks(frames):
                    copy.keep(chunk)
                copy.end(None)
                if _name(source, "gathered") != name:
                    raise _changed(f"A file of {source.places[0]}")
            tables = copy.tables()
        return pl.concat(tables[0].chunks, how="diagonal_relaxed"), tables[0].dictionaries


def _changed(what: str) -> PrepworkError:
    return PrepworkError(f"{what} changed while it was being read. Try again when it is saved.")


def _pieces(file: File, tables: list[Copied]) -> list[Piece]:
    return [Piece(file, Reading.model_validate(about), chunks, dictionaries) for about, chunks, dictionaries in tables]


def _chunks(frames: Iterator[pl.LazyFrame]) -> Iterator[pl.DataFrame]:
    """Of a good size, however small or large the frames are. There is one even if they have no rows."""
    waiting, rows = [], 0
    for frame in frames:
        waiting.append(frame.collect_schema().to_frame())
        for batch in frame.collect_batches():
            waiting.append(batch)
            if (rows := rows + batch.height) >= CHUNK_ROWS:
                yield pl.concat(waiting, how="vertical_relaxed", rechunk=True)
                waiting, rows = [], 0
    if waiting:
        yield pl.concat(waiting, how="vertical_relaxed", rechunk=True)


def _in_memory(frames: Iterator[pl.LazyFrame]) -> tuple[pl.LazyFrame, Dictionaries]:
    return pl.concat([frame.collect() for frame in frames], how="vertical_relaxed", rechunk=True).lazy(), {}


def _name(source: Source, ending: str) -> str:
    return f"{digest(source.files[0].location)}-{source_key(source)}.{ending}"


def _staged_name(source: Source, file: File) -> str:
    options = source.options.given() | {"decimal": None, "first": None}  # which change no cell
    ending = FLEETING if source.options.is_database else ".staged"
    return f"{digest(file.location)}-{key_of(source.identity(file), sorted(options.items()))}{ending}"
