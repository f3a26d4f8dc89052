"""A source's tables, stacked by column name into one."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import polars as pl

from ..insight.drift import Gaps
from ..matching import distinct_names, near_names, respelled
from ..recipes.recipe import Types
from ..storage.options import ReadOptions
from ..storage.places import File
from ..storage.readers.reading import Native, Reading, field
from ..table import FILE, ROW, SHEET, Booleans, Cells, Context, DataType, Kind, Moments, Numbers, Table, Texts
from ..table.blending import blend
from ..table.coding import Coded, Coding
from ..table.inference import Habits
from ..table.sites import site
from ..table.types import NUMBER
from ..wording import listed
from .encoding import FEWEST_ROWS, Dictionaries, Encoder, code_of, decoded, merged
from .totals import Totals

IN_ARCHIVE = "!/"

_FEW_PIECES = 20  # Polars takes ever longer to plan a query on more, so those are gathered into one

Gather = Callable[[Iterator[pl.LazyFrame]], tuple[pl.LazyFrame, Dictionaries]]

_NULL = pl.lit(None, pl.String)


@dataclass(frozen=True)
class Piece:
    """One table of one file."""

    file: File
    reading: Reading
    chunks: Sequence[pl.LazyFrame]
    dictionaries: Dictionaries = dataclasses.field(
        default_factory=dict
    )  # of the columns that have codes in every chunk

    @property
    def frame(self) -> pl.LazyFrame:
        """Earlier chunks may lack columns that a later one brought."""
        schema = {ROW: pl.Int64} | {field(position): pl.String for position in range(len(self.reading.names))}
        nothing = [] if self.reading.native and self.chunks else [pl.LazyFrame(schema=schema)]
        return pl.concat([*nothing, *self.chunks], how="diagonal_relaxed")

    @property
    def location(self) -> str:
        return self.file.location + (IN_ARCHIVE + member if (member := self.reading.found.member) else "")

    @property
    def decimal(self) -> str | None:
        """Where the comma is the decimal mark, spreadsheets put semicolons between cells."""
        found = self.reading.found
        return found.decimal or ("," if found.separator == ";" else None)

    def encoded(self) -> "Piece":
        """If it was too small for that to be worth it alone."""
        if self.dictionaries or self.reading.rows >= FEWEST_ROWS:
            return self
        chunk = (encoder := Encoder(fewest_rows=0)).encoded(self.frame.collect())
        dictionaries = encoder.dictionaries()
        return replace(self, chunks=[decoded(chunk.lazy(), dictionaries)], dictionaries=dictionaries)

    def label(self, options: ReadOptions) -> str:
        return self.location.rpartition("/")[2] + f" ({self.reading.found.sheet})" * options.stacks_sheets

    def added(self, options: ReadOptions) -> dict[str, str | None]:
        """Columns that say where it is from."""
        wanted = {"sheet": options.stacks_sheets, "title": options.keep_title}
        known = {"sheet": str(self.reading.found.sheet or "") or None, "title": self.reading.title or None}
        return {**self.file.parts, **{name: text for name, text in known.items() if wanted[name]}}

    def cells(self, position: int) -> Cells:
        if native := self.reading.native.get(position):
            return _native_cells(pl.col(field(position)), native)
        words = self.reading.declared.get(position)
        return Texts(pl.col(field(position)), DataType.named(words) if words else None)


def _native_cells(column: pl.Expr, native: Native) -> Cells:
    match native:
        case "whole":
            return Numbers(column.cast(pl.Int64))
        case "real":
            # As its shortest text, 0.1 adds up exactly, however a source stored it.
            return Texts(Numbers(column.cast(pl.Float64), scale=None).text(), NUMBER, floating=True)
        case "boolean":
            return Booleans(column.cast(pl.Boolean))
    return Moments(column.cast({"date": pl.Date, "time": pl.Time}.get(native, pl.Datetime("us"))), native)


@dataclass(frozen=True)
class Loaded:
    table: Table
    readings: Sequence[Reading]
    notes: list[str]
    habits: Habits
    parts: list[tuple[str, int]]  # each file or sheet, with its rows
    gaps: Gaps
    totals: Totals
    complete: bool = True  # else it is the first rows

    @property
    def rows(self) -> int:
        """An estimate, if it is not complete."""
        return sum(max(reading.estimate or 0, reading.rows) for reading in self.readings)

    def as_known(self, types: Types, names: Collection[str] = ()) -> Table:
        """With the types that a recipe froze, and with its names where the file now has them in another letter case."""
        same = respelled(self.table.names, names or types)
        table = self.table.with_columns(replace(c, name=same.get(c.name, c.name)) for c in self.table.columns)
        return table.assume({name: type for name, type in types.items() if self.habits.allow(type)})


def stack(pieces: Sequence[Piece], options: ReadOptions, context: Context, gather: Gather) -> Loaded:
    if len(pieces) <= _FEW_PIECES and 0 < sum(not piece.dictionaries for piece in pieces) <= sum(
        bool(piece.dictionaries) for piece in pieces
    ):
        pieces = [piece.encoded() for piece in pieces]
    columns: dict[str, dict[int, Cells]] = {}  # each piece's cells, by its place
    for place, piece in enumerate(pieces):
        same = respelled(piece.reading.names, columns)
        for position, name in enumerate(piece.reading.names):
            columns.setdefault(same.get(name, name), {})[place] = piece.cells(position)
    notes = list(_notes(pieces, columns, options))
    filled = {place: piece.label(options) for place, piece in enumerate(pieces) if piece.reading.rows}
    lacking = {
        name: [filled[p] for p in filled if p not in own] for name, own in columns.items() if len(own) < len(pieces)
    }
    gaps = Gaps(lacking=lacking, last=next(reversed(filled.values()), ""))
    totals = Totals.among(notes, [(piece.location, piece.reading) for piece in pieces])
    added = [piece.added(options) for piece in pieces]
    wanted = list(dict.fromkeys(name for own in added for name in own))
    for name, free in zip(wanted, distinct_names([*columns, *wanted], "{}_{}", 2)[len(columns) :], strict=True):
        columns[free] = {place: Texts(pl.lit(own.get(name), pl.String)) for place, own in enumerate(added)}
    marks = {mark: place for place, piece in enumerate(pieces) if (mark := piece.decimal)}
    habits = Habits(options.decimal, options.first, "," in marks)
    alike = {name: _alike(given) for name, given in columns.items()}
    frame, dictionaries = _rows(pieces, list(alike.values()), gather)
    firsts = (next(iter(given.values())).at(pl.col(field(i))) for i, given in enumerate(alike.values()))
    cells = (replace(first, habits=habits) if isinstance(first, Texts) else first for first in firsts)
    rows = sum(piece.reading.rows for piece in pieces)
    # A file that lacks the column has it missing.
    counted = {code_of(n): own["times"].scatter(0, rows - own["times"][1:].sum()) for n, own in dictionaries.items()}
    coding = Coding(frame, counted=counted).adding({n: Coded(code_of(n), d["value"]) for n, d in dictionaries.items()})
    table = Table(coding.frame, context=context, coded=coding)
    table = table.rebuild(dict(zip(alike, cells, strict=True)))
    if len(marks) > 1 and not options.decimal:
        with_commas = [piece for piece in pieces if piece.decimal == ","]
        is_sure = all(piece.reading.found.decimal for piece in with_commas)  # semicolons alone are only a sign
        table, apart = _read_apart(table, with_commas) if is_sure else (table, [])
        a, b = (pieces[place].label(options) for place in list(marks.values())[:2])
        how = f"Each is read in its own way in {listed(apart)}" if apart else "Check their numbers and dates"
        notes.append(f"{a} and {b} seem to use other decimal marks. {how}.")
    parts = [(piece.label(options), piece.reading.rows) for piece in pieces]
    return Loaded(table, [piece.reading for piece in pieces], notes, habits, parts, gaps, totals)


def _read_apart(table: Table, with_commas: Sequence[Piece]) -> tuple[Table, list[str]]:
    """Files from two countries spell numbers and dates in two ways. Returns the columns in which they do."""
    has_commas, blended = pl.col(FILE).is_in([piece.location for piece in with_commas]), {}
    for name, cells in table.untyped().items():
        habits = cells.known.habits
        ours = Texts(pl.when(has_commas).then(cells.expr), habits=replace(habits, decimal=","))
        theirs = Texts(pl.when(~has_commas).then(cells.expr), habits=replace(habits, decimal="."))
        _, stored = Table(table.frame).store([ours, theirs])
        halves = [column.cells.at(half.expr) for column, half in zip(stored, (ours, theirs), strict=True)]
        a, b = (half.type for half in halves)
        if a != b and a.kind.family is b.kind.family is not Kind.TEXT:
            blended[name] = blend(halves, pl.coalesce)
    return table.overwrite(blended) if blended else table, list(blended)


def _rows(
    pieces: Sequence[Piece], columns: list[dict[int, Cells]], gather: Gather
) -> tuple[pl.LazyFrame, Dictionaries]:
    is_few = len(pieces) <= _FEW_PIECES and site().is_here
    coded = {field(i): found for i, given in enumerate(columns) if is_few and (found := _coded(pieces, given))}

    def aligned(place: int, piece: Piece) -> pl.LazyFrame:
        cells = {field(i): own[place].expr if place in own else _none_like(own) for i, own in enumerate(columns)}
        codes = {code_of(name): own[place] for name, (_, own) in coded.items()}
        origin = {FILE: pl.lit(piece.location), SHEET: pl.lit(piece.reading.found.sheet, pl.String)}
        return piece.frame.select(ROW, **cells, **origin, **codes)

    frames = (aligned(place, piece) for place, piece in enumerate(pieces) if is_few or piece.chunks or not place)
    if not is_few:
        return gather(frames)
    return pl.concat(frames, how="vertical_relaxed"), {name: own for name, (own, _) in coded.items()}


def _coded(pieces: Sequence[Piece], given: dict[int, Cells]) -> tuple[pl.DataFrame, list[pl.Expr]] | None:
    """A column's distinct values, and each piece's codes for them; if all that have the column have it as codes."""
    stored = {place: cells.expr.meta.output_name() for place, cells in given.items() if cells.expr.meta.is_column()}
    if not all(stored.get(place) in pieces[place].dictionaries for place in given):
        return None
    if len(pieces) == 1:
        return pieces[0].dictionaries[stored[0]], [pl.col(code_of(stored[0]))]
    values, places = merged([pieces[place].dictionaries[name] for place, name in stored.items()])
    codes = {place: Coded(code_of(stored[place]), own).gathered() for place, own in zip(stored, places, strict=True)}
    return values, [codes.get(place, pl.lit(0, places[0].dtype)) for place in range(len(pieces))]


def _none_like(given: dict[int, Cells]) -> pl.Expr:
    return _NULL if isinstance(next(iter(given.values())), Texts) else pl.lit(None)


def _alike(given: dict[int, Cells]) -> dict[int, Cells]:
    """Where files store a column in different ways, its text is what they share."""
    if len({(type(c), getattr(c, "floating", 0), getattr(c, "grain", ""), _declared(c)) for c in given.values()}) == 1:
        return given
    types = set(map(_declared, given.values()))
    shared = types.pop() if len(types) == 1 else None
    return {place: Texts(cells.text(), shared) for place, cells in given.items()}


def _declared(cells: Cells) -> DataType | None:
    return cells.declared if isinstance(cells, Texts) else cells.type


def _notes(pieces: Sequence[Piece], columns: dict[str, dict[int, Cells]], options: ReadOptions) -> Iterator[str]:
    """What holds for several files is said once."""
    about: dict[str, list[str]] = defaultdict(list)
    gappy = {name: given for name, given in columns.items() if len(given) < len(pieces)}
    for place, piece in enumerate(pieces):
        notes = [*piece.file.notes, *piece.reading.notes]
        if lacking := [name for name, given in gappy.items() if place not in given]:
            others = "sheets" if options.stacks_sheets else "files"
            names = listed(f'"{name}"' for name in lacking)
            near = near_names(lacking[:20], [name for name, given in gappy.items() if place in given][:20])
            hint = "".join(f' Its "{own}" may be the same: see Merge mistyped columns.' for own in [*near.values()][:1])
            notes.append(f"it lacks {names}, which other {others} have; those cells are missing.{hint}")
        for note in notes:
            about[note].append(piece.label(options))
    return (f"{listed(dict.fromkeys(labels), most=3)}: {note}" for note, labels in about.items())
