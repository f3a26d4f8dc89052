"""Where one cell's value came from."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ..errors import PrepworkError
from ..insight.flagged import MOST_ROWS
from ..insight.view import View
from ..table import FILE, ORIGIN, ROW, SHEET, Table
from ..table.whence import with_origin
from .lineage import Lineage, Stored
from .traced import Stage, TracedRun

Texts = dict[str, str | None]

_MOST_CANDIDATES = 10_000


@dataclass(frozen=True)
class Row:
    """Enough to find a row again in another run."""

    origin: tuple[str | None, str | None, int | None]
    cells: Texts
    twins_before: int = 0

    @classmethod
    def at(cls, table: Table, position: int) -> "Row":
        found = _texts(table, table.frame.slice(position, 1)).collect() if position >= 0 else pl.DataFrame()
        if not found.height:
            raise PrepworkError(f"There is no row {position + 1:,}.")
        origin, cells = found.row(0)[:3], dict(zip(table.names, found.row(0)[3:], strict=True))
        earlier, twins = table.frame.head(position).filter(equal_to(dict(zip(ORIGIN, origin, strict=True)))), 0
        if earlier.select(pl.len()).collect().item():
            twins = earlier.filter(_holding(table, cells)).select(pl.len()).collect().item()
        return cls(origin, cells, twins)


@dataclass(frozen=True)
class Start:
    """A row of a source or of a batch."""

    dataset: str
    file: str | None
    sheet: str | None
    row: int | None
    columns: list[str]  # those that the value comes from
    cells: Texts
    batch: Stored | None = None
    position: int = 0  # in the batch

    @property
    def place(self) -> str:
        file = (self.file or "").rpartition("/")[2]
        return ", ".join(
            filter(None, [file, self.sheet and f"sheet {self.sheet}", f"row {self.row:,}" if self.row else ""])
        )


@dataclass(frozen=True)
class Edit:
    dataset: str
    step: int
    summary: str
    column: str
    inputs: Texts  # its own old value is among them
    value: str | None


@dataclass(frozen=True)
class Members:
    """The rows that went into a group's value."""

    dataset: str
    step: int
    count: int
    view: View
    lineage: Lineage  # which gives those rows


Event = Start | Edit | Members


@dataclass
class Trace:
    column: str
    value: str | None
    events: list[Event] = field(default_factory=list)  # earliest first
    notes: list[str] = field(default_factory=list)


def equal_to(values: Mapping[str, Any]) -> pl.Expr:
    return pl.all_horizontal(True, *(_equals(pl.col(name), value) for name, value in values.items()))


def _equals(expr: pl.Expr, value: Any) -> pl.Expr:
    return expr.is_null() if value is None else expr == pl.lit(value)


def _holding(table: Table, cells: Texts) -> pl.Expr:
    return pl.all_horizontal(True, *(_equals(table.text(name), text) for name, text in cells.items()))


def _texts(table: Table, frame: pl.LazyFrame, *more: str) -> pl.LazyFrame:
    return frame.select(*ORIGIN, *(column.cells.text().alias(column.id) for column in table.columns), *more)


def trace(run: TracedRun, row: Row, column: str) -> Trace:
    run.table.column(column)
    wanted = {name for stage, names in _upstream(run.end, [column]) for name in _carried(stage, names)}
    known = set(run.table.frame.collect_schema())
    found = _locate(run, row, sorted(wanted & known))
    value = found[run.table.column(column).id]
    result = Trace(column, value, list(_events(run.end, [column], found))[::-1])
    if value != row.cells.get(column):
        was = row.cells.get(column)
        result.notes.append(f"On all of the data this cell is {value or 'missing'}, and not {was or 'missing'}.")
    return result


def _locate(run: TracedRun, row: Row, carried: list[str]) -> dict[str, Any]:
    """By its origin. A group has none, and goes by its keys; or, if those are gone, by all of its cells."""
    table = run.table
    cells = {name: text for name, text in row.cells.items() if name in table.names}
    frame = table.frame.filter(equal_to(dict(zip(ORIGIN, row.origin, strict=True))))
    if row.origin[2] is None:
        keys = _group_keys(run.end, table)
        frame = frame.filter(_holding(table, cells if keys is None else {name: cells[name] for name in keys}))
    candidates = _texts(table, frame, *carried).head(_MOST_CANDIDATES).collect().to_dicts()
    if not candidates:
        raise PrepworkError("This row is not in the result on all of the data, where steps also see the other rows.")

    def likeness(candidate: dict[str, Any]) -> int:
        return sum(candidate[table.column(name).id] == text for name, text in cells.items())

    best = max(map(likeness, candidates))
    return [candidate for candidate in candidates if likeness(candidate) == best][: row.twins_before + 1][-1]


def _group_keys(stage: Stage, table: Table) -> list[str] | None:
    names = {column.id: column.name for column in table.columns}
    while stage.groups is None and stage.entry:
        stage = stage.inputs[0]
    ids = [stage.before.column(name).id for name in stage.groups or ()]
    return [names[id] for id in ids] if stage.groups is not None and names.keys() >= set(ids) else None


def _sources(stage: Stage, name: str) -> list[tuple[int, str]]:
    """The columns of its inputs that one of its own is, or is made from."""
    if not stage.entry:
        return [(place, name) for place, each in enumerate(stage.inputs) if name in each.after.names]
    column = stage.after.column(name)
    if same := [old.name for old in stage.before.columns if old.id == column.id]:
        return [(0, same[0])]
    tables = [stage.before, *(other.after.visible() for other in stage.inputs[1:])]
    return stage.step.made_from(column, stage.step.writes(stage.before, stage.after), tables)


def _upstream(end: Stage, names: list[str]) -> Iterator[tuple[Stage, list[str]]]:
    pending = [(end, names)]
    while pending:
        stage, names = pending.pop()
        yield stage, names
        if stage.groups is None:
            sources = [source for name in names for source in _sources(stage, name)]
            pending += [
                (each, list({n for at, n in sources if at == place})) for place, each in enumerate(stage.inputs)
            ]


def _carried(stage: Stage, names: list[str]) -> list[str]:
    wanted = [stage.name("seen"), *stage.identity, *(stage.name(part) for part in ORIGIN)]
    if stage.entry and names:
        read = [old for name in names for place, old in _sources(stage, name) if not place]
        written = stage.step.writes(stage.before, stage.after)
        shown = written if stage.step.changes_rows else names
        wanted += [*(stage.name("out", name) for name in shown), *(stage.name("in", name) for name in read)]
        wanted += [stage.name("in", name) for name in stage.step.decided_by(stage.before) if stage.inputs[1:]]
    return wanted


def _events(end: Stage, names: list[str], row: dict[str, Any]) -> Iterator[Event]:
    """Latest first. A row's own source is shown even where the value is from another."""
    pending = [(end, names, True)]
    while pending:
        stage, names, is_own = pending.pop()
        if (stage.entry or stage.is_start) and not row.get(stage.name("seen")):
            continue
        if stage.is_start:
            yield _start(stage, names, row)
            continue
        sources: list[tuple[int, str]] = []
        for name in names:
            own = _likeliest(stage, name, row)
            sources += own
            if stage.entry and (edit := _edit(stage, name, own, row)):
                yield edit
        if stage.groups is not None:
            yield _members(stage, names, row)
            continue
        for place, each in enumerate(stage.inputs):
            wanted = list(dict.fromkeys(name for at, name in sources if at == place))
            if wanted or (is_own and not place):
                pending.append((each, wanted, is_own and not place))


def _likeliest(stage: Stage, name: str, row: dict[str, Any]) -> list[tuple[int, str]]:
    """Where columns became rows, this row holds only the one that it names, or else those with its value."""
    sources = _sources(stage, name)
    if not (stage.entry and stage.step.changes_rows) or stage.inputs[1:] or len(sources) < 2:
        return sources
    written = {row.get(stage.name("out", each)) for each in stage.step.writes(stage.before, stage.after)}
    alike = [s for s in sources if row.get(stage.name("in", s[1])) == row.get(stage.name("out", name))]
    return [source for source in alike or sources if source[1] in written] or alike or sources


def _edit(stage: Stage, name: str, sources: list[tuple[int, str]], row: dict[str, Any]) -> Edit | None:
    if stage.name("out", name) not in row:
        return None
    read = [old for place, old in sources if not place]
    read = read or (stage.step.decided_by(stage.before) if stage.inputs[1:] else [])
    inputs = {old: row[stage.name("in", old)] for old in read if stage.name("in", old) in row}
    value, is_passed_on = row[stage.name("out", name)], name in inputs or (stage.inputs[1:] and (0, name) in sources)
    if is_passed_on and (inputs.get(name) == value or stage.inputs[1:]):
        return None
    return Edit(stage.lineage.name, stage.index + 1, stage.step.summary(), name, inputs, value)


def _start(stage: Stage, names: list[str], row: dict[str, Any]) -> Start:
    origin = {part: row[stage.name(part)] for part in ORIGIN}
    position, table = row.get(stage.name("place"), 0), stage.before
    frame = table.frame.slice(position, 1) if stage.batch else table.frame.filter(equal_to(origin)).head(1)
    cells = dict(zip(table.names, _texts(table, frame).collect().row(0)[3:], strict=True))
    return Start(stage.lineage.name, origin[FILE], origin[SHEET], origin[ROW], names, cells, stage.batch, position)


def _members(stage: Stage, names: list[str], row: dict[str, Any]) -> Members:
    before = stage.before
    keys = zip(before.keys(stage.groups or ()), stage.identity, strict=True)
    in_group = pl.all_horizontal(True, *(_equals(key, row[name]) for key, name in keys))
    in_cell = pl.any_horizontal(not names, *(stage.step.went_into(before, name) for name in names))
    table = with_origin(before.filter(in_group & in_cell).visible())
    count, first = pl.collect_all(
        [table.frame.select(pl.len()), table.frame.select(*ORIGIN, *(c.id for c in table.columns)).head(MOST_ROWS)]
    )
    view = View(table.detached(first.lazy()))
    return Members(stage.lineage.name, stage.index + 1, count.item(), view, stage.lineage.upto(stage.index))
