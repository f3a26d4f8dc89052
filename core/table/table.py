"""The table: rows, named columns, each row's origin, and what steps have found on the way."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import polars as pl

from ..errors import MissingColumnError, PrepworkError
from ..matching import did_you_mean, free_name
from ..wording import listed
from .cells import Cells, Missing
from .coding import Coding
from .context import Context
from .inference import Habits
from .origin import CARRIED, CARRY, ORIGIN
from .sites import sums
from .texts import Evidence, Texts
from .types import DataType

MOST_COLUMNS = 20_000

FindingKind = Literal["warning", "stop", "reject"]


@dataclass(frozen=True)
class Finding:
    """A warning that depends on a count of rows, which is computed along with the result."""

    count: pl.LazyFrame
    message: Callable[[int], str]
    rows: "Callable[[], Table] | None" = None  # those that it counts
    kind: FindingKind = "warning"
    figure: str = ""  # its name in a job's accounts, if it belongs there
    is_due: Callable[[int], bool] = bool

    def said(self, counted: pl.DataFrame) -> str | None:
        """Given what its `count` came to."""
        return self.message(count) if self.is_due(count := sums(counted)[0]) else None


@dataclass(frozen=True)
class Column:
    name: str
    id: str  # its name in the frame, so that no user's name is ever read as a pattern; new with every write
    cells: Cells
    hidden: bool = False  # steps can read it, but it is not shown or handed on


def renamed(columns: Iterable[Column], names: Iterable[str]) -> list[Column]:
    return [replace(column, name=name) for column, name in zip(columns, names, strict=True)]


@dataclass(frozen=True)
class Table:
    frame: pl.LazyFrame
    columns: tuple[Column, ...] = ()
    context: Context = field(default_factory=Context)
    findings: tuple[Finding, ...] = ()
    ids_used: int = 0
    source_rows: int = 0  # in a run on all of the data, as a measure of the memory that a step may need
    coded: Coding | None = None  # it counts only as long as it is this very frame's

    @classmethod
    def of_text(cls, frame: pl.LazyFrame, columns: Mapping[str, str], context: Context) -> "Table":
        """From a frame with origin columns, and text columns that `columns` maps the users' names to."""
        table = cls(frame, context=context)
        return table.rebuild({name: Texts(pl.col(stored)) for name, stored in columns.items()})

    # Reading

    @cached_property
    def coding(self) -> Coding:
        return self.coded if self.coded and self.coded.frame is self.frame else Coding(self.frame)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            hint = did_you_mean(name, self.names) or f" The columns are {listed(self.names, most=12)}."
            raise MissingColumnError(name, hint)
        return self._by_name[name]

    def cells(self, name: str) -> Cells:
        return self.column(name).cells

    def text(self, name: str) -> pl.Expr:
        """The cells as written, mismatched or not."""
        return self.cells(name).text()

    def value(self, name: str) -> pl.Expr:
        """The valid cells in the column's type; the rest missing."""
        return self.cells(name).value()

    def keys(self, names: Iterable[str]) -> list[pl.Expr]:
        """What tells the groups of these columns apart."""
        return [key for name in names for key in self.cells(name).keys()]  # noqa: SIM118

    def visible(self) -> "Table":
        shown = [column for column in self.columns if not column.hidden]
        return self if len(shown) == len(self.columns) else self.with_columns(shown)

    def named(self, cells: Iterable[pl.Expr]) -> pl.LazyFrame:
        """One expression for each column, under the user's names."""
        frame = self.frame.select(
            self.coding.quick(expr).alias(c.id) for expr, c in zip(cells, self.columns, strict=True)
        )
        return frame.rename({column.id: column.name for column in self.columns})

    def texts(self) -> pl.LazyFrame:
        return self.named(column.cells.text() for column in self.columns)

    # Writing

    def coded_as(self, coding: Coding) -> "Table":
        return replace(self, frame=coding.frame, coded=coding)

    def beside(self, frame: pl.LazyFrame) -> "Table":
        """The same rows and cells, in a frame that has other columns beside them."""
        return self.coded_as(replace(self.coding, frame=frame))

    def among(self, frame: pl.LazyFrame) -> "Table":
        """Some, all or copies of its rows, whole, in a frame that may have other columns beside them."""
        coding = Coding(frame, self.coding.columns)
        # Gathered anew, so that only their codes go through a sort or a join.
        own = {column.id: coding.columns[column.id] for column in self.columns if column.id in coding.columns}
        return self.coded_as(coding.adding(own) if own else coding)

    def carrying(self, columns: Mapping[str, pl.Expr]) -> "Table":
        return self.coded_as(self.coding.computing(columns))

    def store(self, new: Sequence[Cells]) -> tuple["Table", list[Column]]:
        """Compute cells into the frame, not yet as columns of the table."""
        ids = [f"c{self.ids_used + offset}" for offset in range(len(new))]
        coding = self.coding.computing({id: cells.expr for cells, id in zip(new, ids, strict=True)})
        stored = []
        for cells, id in zip(new, ids, strict=True):
            kept: Cells = Texts(pl.col(id)) if isinstance(cells, Missing) else cells.at(pl.col(id))
            if isinstance(kept, Texts) and not kept.evidence:
                evidence = Evidence(coding, kept.expr, kept.made_from, self._habits_for(kept))
                kept = replace(kept, made_from=None, evidence=evidence)
            stored.append(Column("", id, kept))
        return replace(self.coded_as(coding), ids_used=self.ids_used + len(new)), stored

    @cached_property
    def has_decimal_commas(self) -> bool:
        return any(isinstance(column.cells, Texts) and column.cells.has_decimal_commas for column in self.columns)

    def _habits_for(self, cells: Texts) -> Habits:
        """Text that a step makes may hold the table's numbers as they were written, where `1.200` is no decimal."""
        habits = cells.habits or (cells.made_from.known.habits if isinstance(cells.made_from, Texts) else Habits())
        return replace(habits, commas_elsewhere=True) if self.has_decimal_commas else habits

    def adopt(self, other: "Table") -> tuple["Table", "Table"]:
        """This table and another, with no column id in common, now or after steps on this one."""
        ids = {column.id: f"c{self.ids_used + offset}" for offset, column in enumerate(other.columns)}
        frame = other.frame.select(*ORIGIN, CARRIED, *(pl.col(old).alias(new) for old, new in ids.items()))
        columns = tuple(Column(c.name, ids[c.id], c.cells.at(pl.col(ids[c.id]))) for c in other.columns)
        return replace(self, ids_used=self.ids_used + len(ids)), Table(
            frame, columns, self.context, source_rows=other.source_rows
        )

    def scratch(self, expr: pl.Expr) -> tuple["Table", pl.Expr]:
        """Compute something once that several new columns are made from."""
        id = f"c{self.ids_used}"
        return replace(self.carrying({id: expr}), ids_used=self.ids_used + 1), pl.col(id)

    def exploded(self, *lists: pl.Expr) -> tuple["Table", list[pl.Expr]]:
        """A row for each element of the lists, and those elements. An empty or a missing list keeps its row."""
        ids = [f"c{self.ids_used + offset}" for offset in range(len(lists))]
        frame = self.frame.with_columns(expr.alias(id) for expr, id in zip(lists, ids, strict=True))
        frame = frame.explode(ids, empty_as_null=True, keep_nulls=True)
        return replace(self, frame=frame, ids_used=self.ids_used + len(ids)), list(map(pl.col, ids))

    def with_columns(self, columns: Iterable[Column]) -> "Table":
        """Exactly these columns, in this order."""
        columns = tuple(columns)
        if all(column.hidden for column in columns):
            raise PrepworkError("this would leave no columns.")
        if len(columns) > MOST_COLUMNS:
            raise PrepworkError(f"this would make {len(columns):,} columns, and the limit is {MOST_COLUMNS:,}.")
        ids = [column.id for column in columns]
        coding = self.coding.only([*ids, *(name for name in self.coding.columns if name.startswith(CARRY))])
        frame = self.frame.select(*ORIGIN, CARRIED, *coding.codes, *ids)
        return replace(self.coded_as(replace(coding, frame=frame)), columns=columns)

    def rebuild(self, new: Mapping[str, Cells]) -> "Table":
        """These columns in place of all others."""
        table, stored = self.store(list(new.values()))
        return table.with_columns(renamed(stored, new))

    def freed(self, wanted: Sequence[str], giving_up: Iterable[str]) -> tuple["Table", list[str]]:
        """A name in use gets the smallest number that frees it, and a warning: later steps would read the other."""
        table, taken, names = self, set(self.names) - set(giving_up), []
        for name in wanted:
            names.append(free_name(name, taken))
            taken.add(names[-1])
            if names[-1] != name:
                table = table.note(f'there is already a column "{name}", so this one is called "{names[-1]}".')
        return table, names

    def insert(self, new: Sequence[tuple[str, Cells]], after: Iterable[str] = (), instead_of: str = "") -> "Table":
        """Add columns after the rightmost of `after`, or last."""
        table, stored = self.store([cells for _, cells in new])
        table, names = table.freed([name for name, _ in new], giving_up=[instead_of])
        anchors = {instead_of, *after}
        place = max((i + 1 for i, name in enumerate(self.names) if name in anchors), default=len(self.columns))
        kept = [column for column in self.columns[:place] if column.name != instead_of]
        return table.with_columns([*kept, *renamed(stored, names), *self.columns[place:]])

    def overwrite(self, new: Mapping[str, Cells], *, keeping_types: bool = True) -> "Table":
        """Replace columns in place. Text keeps a type that a person set; otherwise it is inferred again."""
        written = []
        for name, cells in new.items():
            old = self.cells(name)
            is_fixed = keeping_types and isinstance(old, Texts) and old.fixed
            if is_fixed and isinstance(cells, Texts) and not _has_format(cells):
                cells = cells.typed(old.type, fixed=True)
            written.append(cells)
        table, stored = self.store(written)
        by_name = {n: replace(self.column(n), id=c.id, cells=c.cells) for n, c in zip(new, stored, strict=True)}
        return table.with_columns(by_name.get(column.name, column) for column in self.columns)

    def retype(self, types: Mapping[str, DataType], *, fixed: bool) -> "Table":
        """Change how columns are read. Their text stays."""
        as_text = {
            name: Texts(cells.text())
            for name, type in types.items()
            if not isinstance(cells := self.cells(name), Texts) and cells.type.kind is not type.kind
        }
        table = self.overwrite(as_text) if as_text else self
        columns = tuple(
            replace(column, cells=column.cells.typed(types[column.name], fixed=fixed))
            if column.name in types and isinstance(column.cells, Texts)
            else column
            for column in table.columns
        )
        return replace(table, columns=columns)

    def untyped(self) -> dict[str, Texts]:
        """The columns whose type is still left to inference."""
        return {c.name: c.cells for c in self.columns if isinstance(c.cells, Texts) and not c.cells.declared}

    def assume(self, types: Mapping[str, DataType]) -> "Table":
        """Take types that were inferred earlier, in place of inferring them again."""
        return self.retype({name: types[name] for name in self.untyped() if name in types}, fixed=False)

    def with_rows(self, frame: pl.LazyFrame) -> "Table":
        """The same columns over other rows: some or all of this table's, in any order."""
        return self.among(frame).with_columns(self.columns)

    def detached(self, frame: pl.LazyFrame) -> "Table":
        """Likewise, from a frame that has no more than their origins and their cells."""
        return replace(self, frame=frame).with_columns(self.columns)

    def filter(self, rows: pl.Expr) -> "Table":
        return self.with_rows(self.frame.filter(self.coding.quick(rows)))

    def reporting(self, finding: Finding) -> "Table":
        return replace(self, findings=(*self.findings, finding))

    def note(self, message: str) -> "Table":
        return self.reporting(Finding(pl.LazyFrame({"always": [1]}), lambda _: message))

    def warn(self, rows: pl.Expr, message: Callable[[int], str], figure: str = "") -> "Table":
        """Report how many rows the condition holds for, if any."""
        shown = (lambda: self.filter(rows)) if self.columns else None
        return self.reporting(Finding(self.coding.count(rows), message, shown, figure=figure))


def _has_format(cells: Texts) -> bool:
    return bool(cells.declared and cells.declared.format)
