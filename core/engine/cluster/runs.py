"""A run whose rows are on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any

from ...logs import log
from ...recipes.recipe import Entry
from ...storage import outputs
from ...storage.connections import Connections
from ...storage.outputs import Output
from ...storage.source import Source
from ...table import Context, Finding, Table
from ...table.coding import Coding
from ...table.description import describe, restore
from ...wording import counted
from ..accounts import AccountedRun
from ..lineage import Lineage
from ..loading import Loaded
from ..machine import Machine, Result, gathering_steps
from ..runs import Report, Run
from . import writing
from .parts import Parts, Spread
from .reading import load
from .stepping import apply_spread


@dataclass
class _SpreadRun(Run):
    spread: Spread = field(kw_only=True)

    def __post_init__(self) -> None:
        for notice in gathering_steps(self.lineage):
            log.warning(notice)
        super().__post_init__()

    def stream(self, target: IO[bytes]) -> Report:
        table, report = self._computed()
        writing.stream(self.spread, table, target)
        return report

    def write(self, output: Output, connections: Connections) -> Report:
        if output.is_csv:  # which needs no types
            return self.publish(*self._computed(), output, connections)
        return super().write(output, connections)

    def store(self, path: Path, values: Path | None = None) -> Report:
        table, report = self._computed()
        writing.store_table(self.spread, table, path)
        return report

    @contextmanager
    def stored(self) -> Iterator[tuple[Table, Report]]:
        table, report = self._computed()
        yield restore(Coding(table.frame), describe(table), Context()), report

    @property
    def _writer(self) -> outputs.Writer:
        return partial(writing.writing, self.spread)

    def _read(self, source: Source) -> Loaded:
        return load(self.spread, source, self.context, partial(self._parts_done, 0.02, "Reading"))

    def _step(self, lineage: Lineage, index: int, entry: Entry, table: Table) -> tuple[Table, Sequence[Finding]]:
        return apply_spread(self.spread, table, entry)

    def _computed(self) -> tuple[Table, Report]:
        self._begin()
        workers, parts = self.spread.workers, self.spread.start(self.table.frame)
        rows = workers.results(workers.each(len, parts), partial(self._parts_done, 0.5, "Applying the recipe"))
        table = self.table.beside(Parts(parts, self.table.frame.collect_schema()).lazy())
        return table, Report(self._rows_in, sum(rows), self._warnings())

    def _parts_done(self, since: float, doing: str, done: int, parts: int) -> None:
        self.progress(since + 0.38 * done / parts, f"{doing} on the cluster: {done:,} of {counted(parts, 'part')}")


@dataclass
class _AccountedSpreadRun(AccountedRun, _SpreadRun):
    pass


class Cluster(Machine):
    def __init__(self, spread: Spread) -> None:
        self._spread = spread
        self.run = partial(_SpreadRun, spread=spread)
        self.accounted_run = partial(_AccountedSpreadRun, spread=spread)
        self.writer = partial(writing.writing, spread)

    def store(self, table: Table, path: Path) -> None:
        writing.store_table(self._spread, table, path)

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        workers = self._spread.workers
        return workers.results([workers.one(function, *arguments)])[0]  # type: ignore[no-any-return]
