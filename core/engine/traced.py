"""A plan in which every row carries its own past: where it came from, and its cells before and after each step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from ..recipes.recipe import Entry
from ..steps import Step
from ..steps.selectors import selected
from ..table import CARRY, ORIGIN, Finding, Table
from .lineage import Batches, Lineage, Stored
from .runs import Run
from .stepping import apply_entry


@dataclass(eq=False)
class Stage:
    """A source, a batch, or a step. A dataset that is read twice has its stages twice."""

    id: int
    lineage: Lineage
    before: Table
    after: Table
    entry: Entry | None = None
    index: int = 0
    batch: Stored | None = None
    inputs: list["Stage"] = field(default_factory=list)  # a step's own first, then those of the datasets that it names

    def name(self, *what: object) -> str:
        """Of a column that it has added to the frame. Polars computes only those that are asked for in the end."""
        return " ".join([f"{CARRY}{self.id}", *map(str, what)])

    @property
    def step(self) -> Step:
        assert self.entry
        return self.entry.step

    @property
    def groups(self) -> list[str] | None:
        groups = self.entry.step.grouping() if self.entry else None
        return None if groups is None else selected(self.before, groups)

    @property
    def is_start(self) -> bool:
        return not self.entry and not self.inputs

    @property
    def identity(self) -> list[str]:
        """The carried columns that tell the rows of a start, or of a grouping, apart."""
        if self.groups is not None:
            return [self.name("key", place) for place in range(len(self.before.keys(self.groups)))]
        return [self.name("place")] if self.batch else [self.name(part) for part in ORIGIN]

    def paths(self) -> Iterator[list["Stage"]]:
        """From each start to here."""
        pending = [[self]]
        while pending:
            path = pending.pop()
            pending += [[stage, *path] for stage in reversed(path[0].inputs)]
            if path[0].is_start:
                yield path


class TracedRun(Run):
    def __post_init__(self) -> None:
        self._ends: list[Stage] = []  # the last stage of each dataset that is being planned, or has just been
        self._made = 0
        super().__post_init__()
        self.end = self._ends[0]

    def plan(self, lineage: Lineage) -> Table:
        self._planned.pop(lineage, None)
        return super().plan(lineage)

    def _stage(self, lineage: Lineage, table: Table) -> Stage:
        self._made += 1
        return Stage(self._made, lineage, table, table)

    def _batch(self, batch: Stored) -> Table:
        return self._start(replace(self._stage(self._reading, super()._batch(batch)), batch=batch))

    def _start(self, stage: Stage) -> Table:
        own = {stage.name(part): pl.col(part) for part in ORIGIN} | {stage.name("seen"): pl.lit(True)}
        place = {stage.name("place"): pl.int_range(pl.len())} if stage.batch else {}
        stage.after = stage.before.carrying(own | place)
        self._ends.append(stage)
        return stage.after

    def _input(self, lineage: Lineage) -> Table:
        self._reading, known = lineage, len(self._ends)
        table = super()._input(lineage)
        if isinstance(lineage.input, Batches):
            stage = replace(self._stage(lineage, table), inputs=self._ends[known:])
            self._ends[known:] = [stage]
        elif not isinstance(lineage.input, Lineage):
            table = self._start(self._stage(lineage, table))
        return table

    def _step(self, lineage: Lineage, index: int, entry: Entry, table: Table) -> tuple[Table, Sequence[Finding]]:
        stage, own, step = (
            replace(self._stage(lineage, table), entry=entry, index=index),
            len(self._ends) - 1,
            entry.step,
        )
        cells = {stage.name("in", name): table.text(name) for name in table.names}
        after, findings = apply_entry(table.carrying(cells), entry)
        carried = {stage.name("out", name): after.text(name) for name in step.writes(table, after)}
        carried |= dict(zip(stage.identity, table.keys(stage.groups), strict=True)) if stage.groups else {}
        stage.after, stage.inputs = after.carrying(carried | {stage.name("seen"): pl.lit(True)}), self._ends[own:]
        self._ends[own:] = [stage]
        return stage.after, findings
