"""A recipe over all of the data."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO

import polars as pl

from ..errors import PrepworkError, StepError
from ..recipes.recipe import SOURCE, Types
from ..storage import writers
from ..storage.atomic import replacing
from ..storage.source import Source
from ..table import Context, Finding, Table, Texts
from ..wording import counted, file_size
from .lineage import Lineage
from .staging import Staging
from .stepping import apply_entry, blaming, collect_with, doubt_about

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
    context: Context = field(default_factory=Context)

    def __post_init__(self) -> None:
        self._rows_in = 0
        self._sources: list[Path] = []
        self._notes: list[str] = []
        self._findings: list[Finding] = []
        self._untyped: list[_Untyped] = []
        self.table = self._plan(self.lineage)

    def write(self, target: Path | IO[bytes]) -> Report:
        """To a file in the format that its name says, or as CSV to a stream."""
        if not isinstance(target, Path):
            return self._sink(lambda table: writers.csv_sink(table, target, "csv"))
        format = writers.format_of(target)
        check_output(target, self._sources)
        with replacing(target, durable=False) as draft:
            if format in ("csv", "tsv"):
                return self._sink(lambda table: writers.csv_sink(table, draft, format))
            with self.stored() as (table, report):
                notes = writers.write(table, draft, format, lambda rows: self._written(rows, report.rows_out))
            return replace(report, warnings=report.warnings + notes)

    def store(self, path: Path) -> Report:
        """To a file that `writers.read_table` reads."""
        return self._sink(lambda table: writers.table_sink(table, path))

    @contextmanager
    def stored(self) -> Iterator[tuple[Table, Report]]:
        """The result as a table that is cheap to read again."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            report = self.store(Path(folder, "result.parquet"))
            yield writers.read_table(Path(folder, "result.parquet")), report

    def inferred(self) -> dict[int, dict[str, Types]]:
        """The types that this run had to infer, by dataset and then by the entry that wrote the column."""
        found: dict[int, dict[str, Types]] = defaultdict(dict)
        for column in self._untyped:
            if column.cells.known.asked and column.cells.known.inference.settled:
                by_entry = found[column.dataset]
                by_entry[column.entry] = {**by_entry.get(column.entry, {}), column.name: column.cells.type}
        return found

    def _plan(self, lineage: Lineage) -> Table:
        if isinstance(lineage.input, Source):
            table = self._load(lineage.input).assume(lineage.recipe.types)
            self._untyped += [_Untyped(lineage.id, SOURCE, *column) for column in table.untyped().items()]
        else:
            table = self._plan(lineage.input)
        where = "" if lineage is self.lineage else f'In "{lineage.name}": '
        for index, entry in enumerate(lineage.recipe.entries):
            if not entry.enabled:
                continue
            self.progress(0.4 + 0.1 * index / len(lineage.recipe.entries), f"Preparing step {index + 1}")
            try:
                with blaming(index, entry):
                    after, findings = apply_entry(table, entry)
            except StepError as error:
                raise PrepworkError(f"{where}{error}") if where else error from error
            self._findings += [_placed(finding, f"{where}Step {index + 1} ({entry.step.verb})") for finding in findings]
            written = set(entry.step.writes(table, after))
            self._untyped += [_Untyped(lineage.id, entry.id, *c) for c in after.untyped().items() if c[0] in written]
            table = after
        return table

    def _load(self, source: Source) -> Table:
        def reading(path: Path) -> None:
            size = f" ({file_size(path.stat().st_size)})" if path.is_file() else ""
            self.progress(0.02 + 0.38 * source.files.index(path) / len(source.files), f"Reading {path.name}{size}")

        loaded = self.staging.load(source, self.context, reading)
        self._rows_in += loaded.rows
        self._sources += source.files
        self._notes += loaded.notes
        return loaded.table

    def _sink(self, sink: Callable[[Table], pl.LazyFrame]) -> Report:
        rows_out = 0

        def count(batch: pl.DataFrame) -> pl.DataFrame:
            nonlocal rows_out
            rows_out += batch.height
            self._written(rows_out, self._rows_in)
            return batch

        self.progress(0.5, f"Applying the recipe to {counted(self._rows_in, 'row')}")
        counting = self.table.frame.map_batches(
            count, streamable=True, projection_pushdown=True, validate_output_schema=False
        )
        _, warnings = collect_with(sink(replace(self.table, frame=counting)), self._findings)
        return Report(self._rows_in, rows_out, list(dict.fromkeys([*self._notes, *self._doubts(), *warnings])))

    def _written(self, rows: int, of: int) -> None:
        self.progress(0.5 + 0.4 * min(rows / max(of, 1), 1), f"{counted(rows, 'row')} written")

    def _doubts(self) -> Iterator[str]:
        """About columns whose type a step needed, and those of the source that reach the result untyped."""
        in_result = {id(cells.known) for cells in self.table.untyped().values()}
        for column in self._untyped:
            matters = column.cells.known.asked or (column.entry == SOURCE and id(column.cells.known) in in_result)
            if matters and (doubt := doubt_about(column.name, column.cells)):
                yield doubt


def _placed(finding: Finding, place: str) -> Finding:
    return Finding(finding.count, lambda count: f"{place}: {finding.message(count)}")


def check_output(target: Path, sources: list[Path]) -> None:
    if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
        raise PrepworkError(f"Cannot write {target}: it is a source, and sources are never changed.")
    if not target.parent.is_dir():
        raise PrepworkError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if target.is_dir():
        raise PrepworkError(f"Cannot write {target}: it is a folder.")
