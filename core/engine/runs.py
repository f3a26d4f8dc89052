"""A recipe over all of the data."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import IO

import polars as pl

from ..errors import PrepworkError, StepError
from ..insight.flagged import flagged
from ..insight.view import View
from ..recipes.recipe import SOURCE, Entry, Types
from ..storage import outputs, writers
from ..storage.connections import Connections
from ..storage.outputs import Output
from ..storage.places import File
from ..storage.source import Source
from ..table import Finding, Others, Table, Texts
from ..table.sites import site, total
from ..table.stacking import by_name, stack
from ..wording import counted
from .lineage import Batches, Lineage, Stored
from .loading import Loaded
from .staging import Staging
from .stepping import apply_entry, blaming, context_for, doubt_about, messages, stacked
from .totals import Totals

Progress = Callable[[float, str], None]


def silent(_share: float, _doing: str) -> None:
    """A progress callback for those who want none."""


@dataclass(frozen=True)
class Report:
    rows_in: int
    rows_out: int
    warnings: list[str]


@dataclass(frozen=True)
class _Untyped:
    dataset: int
    entry: str
    name: str
    cells: Texts


@dataclass
class Run:
    """Making one reads the sources and checks every step. The rows are computed when they are written."""

    lineage: Lineage
    staging: Staging
    progress: Progress = silent
    user: str = ""
    with_hidden: bool = False  # whether the result keeps its hidden columns
    now: datetime | None = None  # for repeating an earlier run

    def __post_init__(self) -> None:
        self.context = context_for(self.lineage, self.user)
        self.context = replace(self.context, now=self.now or self.context.now)
        self.staging.limit_memory()
        self._rows_in = 0
        self._planned: dict[Lineage, Table] = {}
        self.notes: list[str] = []  # on how its sources were read
        self.counts_totals = False  # whether a source's row of totals has gone into the result
        self._totals = Totals()
        self._totals_left: list[pl.LazyFrame] = []
        self._findings: list[Finding] = []
        self._untyped: list[_Untyped] = []
        try:
            self.table = self.plan(self.lineage)
        except StepError as error:
            if error.lost and self.notes:  # how the source was read may well be the cause
                raise PrepworkError("\n".join([str(error), *self.notes[:3]])) from error
            raise

    def stream(self, target: IO[bytes]) -> Report:
        """As exact CSV."""
        return self._sink(lambda table: writers.csv_sink(table, target, "csv"))

    def write(self, output: Output, connections: Connections) -> Report:
        """The caller has checked that the output is no source."""
        if output.is_csv:
            with outputs.drafting(output.path, output.connection_in(connections)) as draft:
                report = self._sink(lambda table: writers.csv_sink(table, draft, output.format))
            outputs.publish_rejects(self.rejects(), [output], connections, self._writer)
            return report
        with self.stored() as (table, report):
            return self.publish(table, report, output, connections)

    def publish(self, stored: Table, report: Report, output: Output, connections: Connections) -> Report:
        outputs.publish_rejects(self.rejects(), [output], connections, self._writer)
        notes = outputs.publish(
            stored, [output], connections, self._writer, lambda _, rows: self._written(rows, report.rows_out)
        )
        return replace(report, warnings=report.warnings + notes)

    @property
    def _writer(self) -> outputs.Writer:
        return outputs.writing

    def rejects(self) -> Table | None:
        """The rows that rules set aside, each with the reason; None if no rule does so."""
        tables = [finding.rows() for finding in self._findings if finding.kind == "reject" and finding.rows]
        return stack(tables, by_name(tables)) if tables else None

    def store(self, path: Path, values: Path | None = None) -> Report:
        """To the files that `writers.read_table` reads."""
        return self._sink(lambda table: writers.table_sink(table, path, values))

    @contextmanager
    def stored(self) -> Iterator[tuple[Table, Report]]:
        """The result as a table that is cheap to read again."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            paths = Path(folder, "rows.parquet"), Path(folder, "values.arrow")
            report = self.store(*paths)
            yield writers.read_table(*paths), report

    def flagged(self, warning: str) -> View:
        return flagged(self._findings, warning)

    def inferred(self) -> dict[int, dict[str, Types]]:
        """The types that this run had to infer, by dataset and then by the entry that wrote the column."""
        found: dict[int, dict[str, Types]] = defaultdict(dict)
        for column in self._untyped:
            if column.cells.known.asked and column.cells.known.inference.settled:
                by_entry = found[column.dataset]
                by_entry[column.entry] = {**by_entry.get(column.entry, {}), column.name: column.cells.type}
        return found

    def plan(self, lineage: Lineage) -> Table:
        """A dataset that is reached in several ways is planned, counted and reported once."""
        if lineage not in self._planned:
            try:
                self._planned[lineage] = self._plan(lineage)
            except StepError as error:
                if lineage is self.lineage:
                    raise
                raise PrepworkError(f'In "{lineage.name}": {error}') from error
        return self._planned[lineage]

    def _plan(self, lineage: Lineage) -> Table:
        context = replace(self.context, others=_Planned(self, lineage), variables=lineage.variables)
        table = replace(self._input(lineage), context=context)
        entries = lineage.recipe.entries
        for index, entry, place in lineage.placed_steps(is_main=lineage is self.lineage):
            self.progress(0.4 + 0.1 * index / max(len(entries), 1), f"Preparing step {index + 1}")
            if self._totals.origins and entry.step.grouping() is not None:  # after which rows have no origin
                self._totals_left.append(self._totals.count_in(table))
            with blaming(index, entry):
                table, findings = self._step(lineage, index, entry, table)
            self._findings += [_placed(finding, place) for finding in findings]
            known = {id(column.cells.known) for column in self._untyped}
            new = (column for column in table.untyped().items() if id(column[1].known) not in known)
            self._untyped += [_Untyped(lineage.id, entry.id, *column) for column in new if index < len(entries)]
        return replace(table if self.with_hidden and lineage is self.lineage else table.visible(), findings=())

    def _step(self, lineage: Lineage, index: int, entry: Entry, table: Table) -> tuple[Table, Sequence[Finding]]:
        return apply_entry(table, entry)

    def _input(self, lineage: Lineage) -> Table:
        match lineage.input:
            case Lineage() as upstream:
                return self.plan(upstream)
            case Batches(parts=parts) as batches:
                self._rows_in += sum(part.rows for part in batches.stored)
                tables = [self._batch(part) if isinstance(part, Stored) else self.plan(part) for part in parts]
                return stacked(batches, tables, self.context)
            case source:
                loaded = self._load(source)
                table = loaded.as_known(lineage.recipe.types, lineage.recipe.source_names())
                table = replace(table, source_rows=loaded.rows)
                self._untyped += [_Untyped(lineage.id, SOURCE, *column) for column in table.untyped().items()]
                return table

    def _batch(self, batch: Stored) -> Table:
        return replace(writers.read_table(batch.path), source_rows=batch.rows)

    def _load(self, source: Source) -> Loaded:
        loaded = self._read(source)
        self._rows_in += loaded.rows
        self._totals += loaded.totals
        self.notes += [note for note in loaded.notes if note not in loaded.totals.notes]
        return loaded

    def _read(self, source: Source) -> Loaded:
        places = {file.location: place for place, file in enumerate(source.files)}

        def reading(file: File, rows: int) -> None:
            so_far = f": {counted(rows, 'row')}" if rows else ""
            self.progress(0.02 + 0.38 * places[file.location] / len(source.files), f"Reading {file.name}{so_far}")

        return self.staging.load(source, self.context, reading)

    def _sink(self, sink: Callable[[Table], pl.LazyFrame]) -> Report:
        rows_out = 0

        def count(batch: pl.DataFrame) -> pl.DataFrame:
            nonlocal rows_out
            rows_out += batch.height
            self._written(rows_out, self._rows_in)
            return batch

        self._begin()
        counting = self.table.frame.map_batches(
            count, streamable=True, projection_pushdown=True, validate_output_schema=False
        )
        warnings = self._warnings(sink(self.table.beside(counting)))
        return Report(self._rows_in, rows_out, warnings)

    def _begin(self) -> None:
        if stops := [finding for finding in self._findings if finding.kind == "stop"]:
            self.progress(0.5, "Checking the rules")
            if broken := messages(stops, site().fetch([finding.count for finding in stops])):
                raise PrepworkError("\n".join(broken))
        self.progress(0.5, f"Applying the recipe to {counted(self._rows_in, 'row')}")

    def _warnings(self, *sinks: pl.LazyFrame) -> list[str]:
        """They are counted in one pass with these."""
        found = self._collect(sinks, [finding for finding in self._findings if finding.kind != "stop"])
        self.counts_totals = bool(self._totals.origins) and any(
            map(total, [*self._totals_left, self._totals.count_in(self.table)])
        )
        totals = self._totals.notes if self.counts_totals else ()
        return list(dict.fromkeys([*totals, *self.notes, *self._doubts(), *found]))

    def _collect(self, sinks: Sequence[pl.LazyFrame], findings: Sequence[Finding]) -> list[str]:
        return messages(findings, site().fetch([*sinks, *(finding.count for finding in findings)])[len(sinks) :])

    def _written(self, rows: int, of: int) -> None:
        self.progress(0.5 + 0.4 * min(rows / max(of, 1), 1), f"{counted(rows, 'row')} written")

    def _doubts(self) -> Iterator[str]:
        """About columns whose type a step needed, and those of the source that reach the result untyped."""
        in_result = {id(cells.known) for cells in self.table.untyped().values()}
        for column in self._untyped:
            matters = column.cells.known.asked or (column.entry == SOURCE and id(column.cells.known) in in_result)
            if matters and (doubt := doubt_about(column.name, column.cells)):
                yield doubt


class _Planned(Others):
    def __init__(self, run: Run, lineage: Lineage) -> None:
        self._run, self._lineage = run, lineage

    def whole(self, name: str) -> Table:
        return self._run.plan(self._lineage.other(name))


def _placed(finding: Finding, place: str) -> Finding:
    return replace(finding, message=lambda count: f"{place}: {finding.message(count)}")
