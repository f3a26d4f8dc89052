"""A run that accounts for its rows: what each step was given, removed, added and handed on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl
from pydantic import BaseModel

from ..errors import PrepworkError
from ..formulas import Scope
from ..formulas.nodes import Call, ColumnName
from ..formulas.parser import parse_formula
from ..formulas.spelling import quote_column
from ..insight.drift import Gaps
from ..insight.flagged import MOST_ROWS
from ..insight.view import View
from ..recipes.recipe import Entry
from ..steps import Step
from ..steps.aggregate import Aggregate
from ..steps.join import Join
from ..steps.selectors import selected
from ..steps.total import Total
from ..storage.source import Source
from ..table import CARRIED, CARRY, Cells, Finding, Kind, Table
from ..table.sites import site, sums
from ..table.whence import with_origin
from .lineage import Batches, Lineage
from .loading import Loaded
from .runs import Run
from .stepping import messages

IN, REMOVED, ADDED, OUT = "in", "removed", "added", "out"
_OWN = f"{CARRY}place"

Rows = Callable[[], Table]


class StepAccount(BaseModel):
    number: int
    summary: str
    is_grouping: bool  # so the rows that it removes were merged into others
    figures: dict[str, int]  # in, removed, added and out, then whatever else is not zero
    totals: dict[str, str | None]  # control totals after it


class Account(BaseModel):
    dataset: str
    inputs: list[tuple[str, int]]  # each file, sheet, batch or dataset, with its rows
    steps: list[StepAccount]

    @property
    def rows_out(self) -> int:
        return self.steps[-1].figures[OUT] if self.steps else sum(rows for _, rows in self.inputs)


@dataclass(frozen=True)
class _Total:
    parts: pl.LazyFrame  # the sum of each part of the table
    like: Cells

    def text(self, found: dict[int, pl.DataFrame]) -> str | None:
        whole = pl.when(pl.first().count() > 0).then(pl.first().sum())
        return found[id(self.parts)].select(self.like.at(whole).text()).item()  # type: ignore[no-any-return]


@dataclass
class _Audit:
    """One step's figures: where each is counted, and how to get at its rows."""

    number: int
    step: Step
    counts: dict[str, pl.LazyFrame] = field(default_factory=dict)
    rows: dict[str, Rows] = field(default_factory=dict)
    followed: list[str] = field(default_factory=list)
    totals: dict[str, _Total] = field(default_factory=dict)

    def count(self, table: Table, tests: dict[str, pl.Expr]) -> None:
        self.counts |= {name: table.coding.count(test) for name, test in tests.items()}
        self.rows |= {name: partial(table.filter, test) for name, test in tests.items()}


class AccountedRun(Run):
    """Its figures are counted along with the result, in the same pass."""

    def __post_init__(self) -> None:
        self.sources: dict[Lineage, tuple[Table, int]] = {}  # what each recipe read from a source or from batches
        self.gaps: dict[Lineage, Gaps] = {}
        self.accounts: list[Account] = []  # once it has been written; this dataset's is the last
        self._inputs: dict[Lineage, list[tuple[str, int]]] = {}
        self._audits: dict[Lineage, list[_Audit]] = {}
        super().__post_init__()

    def rows_behind(self, account: int, step: int, figure: str) -> View:
        """The first of the rows that one figure counts. Steps go by their number."""
        audits = self._audits[list(self._planned)[account]]
        if not (rows := next((audit.rows.get(figure) for audit in audits if audit.number == step), None)):
            raise PrepworkError(f'Step {step} has no figure "{figure}".')
        table = with_origin(rows())
        return View(table.with_rows(table.frame.head(MOST_ROWS)))

    def _load(self, source: Source) -> Loaded:
        self._loaded = super()._load(source)
        return self._loaded

    def _input(self, lineage: Lineage) -> Table:
        table, self._audits[lineage] = super()._input(lineage), []
        if isinstance(lineage.input, Source):
            self._inputs[lineage], self.gaps[lineage] = self._loaded.parts, self._loaded.gaps
        elif isinstance(lineage.input, Batches) and len(stored := lineage.input.stored) == len(lineage.input.parts):
            self._inputs[lineage] = [(f"Batch {place}", part.rows) for place, part in enumerate(stored, start=1)]
        if lineage in self._inputs:
            self.sources[lineage] = table, sum(rows for _, rows in self._inputs[lineage])
        return table

    def _step(self, lineage: Lineage, index: int, entry: Entry, table: Table) -> tuple[Table, Sequence[Finding]]:
        step, audit, audits = entry.step, _Audit(index + 1, entry.step), self._audits[lineage]
        is_linked = step.changes_rows and step.grouping() is None
        given = table.beside(table.frame.with_row_index(_OWN)) if is_linked else table
        if not step.changes_rows:
            given = _with_gaps_noted(table, step)
        after, findings = super()._step(lineage, index, entry, given)
        if is_linked:
            _count_linked(audit, given, after)
        elif (groups := step.grouping()) is not None:
            _count_grouped(audit, table, after, selected(table, groups))
        else:
            audit.count(after, _became_missing(step, table, after))
        _count_findings(audit, findings)
        after = after.beside(after.frame.drop(CARRIED))
        audit.rows = {IN: lambda: table, OUT: lambda: after} | audit.rows
        _follow_totals(audit, audits[-1].followed if audits else [], table, after)
        audits.append(audit)
        return after, findings

    def _collect(self, sinks: Sequence[pl.LazyFrame], findings: Sequence[Finding]) -> list[str]:
        audits = [audit for own in self._audits.values() for audit in own]
        probes = [finding.count for finding in findings]
        probes += [
            frame for audit in audits for frame in (*audit.counts.values(), *(t.parts for t in audit.totals.values()))
        ]
        distinct = {id(frame): frame for frame in probes}
        found = dict(zip(distinct, site().fetch([*sinks, *distinct.values()])[len(sinks) :], strict=True))
        done: dict[Lineage, Account] = {}
        for lineage in self._planned:
            upstream = lineage.input.parts if isinstance(lineage.input, Batches) else [lineage.input]
            read = [(part.name, done[part].rows_out) for part in upstream if isinstance(part, Lineage)]
            done[lineage] = account = Account(dataset=lineage.name, inputs=self._inputs.get(lineage, read), steps=[])
            for audit in self._audits[lineage]:
                account.steps.append(_settled(audit, account, found))
        self.accounts = list(done.values())
        return messages(findings, [found[id(finding.count)] for finding in findings])


def _settled(audit: _Audit, account: Account, found: dict[int, pl.DataFrame]) -> StepAccount:
    counts = {name: sums(found[id(frame)])[0] for name, frame in audit.counts.items()}
    given = account.rows_out
    out, added = counts.pop(OUT, given), counts.pop(ADDED, 0)
    added = max(added, out - given)
    figures = {IN: given, REMOVED: given + added - out, ADDED: added, OUT: out}
    earlier = account.steps[-1].totals if account.steps else {}
    totals = {
        name: audit.totals[name].text(found) if name in audit.totals else earlier[name] for name in audit.followed
    }
    figures |= {name: count for name, count in counts.items() if count}
    is_grouping = audit.step.grouping() is not None
    return StepAccount(
        number=audit.number, summary=audit.step.summary(), is_grouping=is_grouping, figures=figures, totals=totals
    )


def _count_linked(audit: _Audit, before: Table, after: Table) -> None:
    """Each row after the step knows which row it was before, if any."""
    own = pl.col(_OWN)
    is_further = (own == own.shift()).fill_null(False)  # the copies of a row stay together
    audit.counts[OUT], tests = after.frame.select(pl.len()), {}
    if audit.step.row_effect == "any":
        tests[ADDED] = own.is_null() | is_further
    if isinstance(audit.step, Join):
        tests["only in the other dataset"] = own.is_null()
    audit.count(after, tests)
    removed = before.frame.join(after.frame.select(own), on=_OWN, how="anti", maintain_order="left")
    audit.rows[REMOVED] = lambda: before.with_rows(removed)


def _count_grouped(audit: _Audit, before: Table, after: Table, groups: list[str]) -> None:
    audit.counts[OUT] = after.frame.select(pl.len())
    keys = [key.alias(str(place)) for place, key in enumerate(before.keys(groups))]
    is_first = pl.struct(keys).is_first_distinct() if keys else pl.int_range(pl.len()) == 0
    audit.rows |= {REMOVED: lambda: before.filter(~is_first), ADDED: lambda: after}


def _with_gaps_noted(table: Table, step: Step) -> Table:
    return table.carrying({f"{CARRY}had {name}": table.cells(name).expr.is_not_null() for name in step.reads(table)})


def _became_missing(step: Step, before: Table, after: Table) -> dict[str, pl.Expr]:
    """A cell that had a value; or a new one, all of whose inputs have."""
    read, tests = step.reads(before), {}
    for name in step.writes(before, after) if read else ():
        inputs = [name] if name in read else [] if name in before.names else read
        if inputs:
            had = pl.all_horizontal(pl.col(f"{CARRY}had {each}") for each in inputs)
            tests[f"{name} {'became' if name in read else 'is left'} missing"] = had & after.cells(name).expr.is_null()
    return tests


def _count_findings(audit: _Audit, findings: Sequence[Finding]) -> None:
    """What a step counts for its warnings needs no second count."""
    for finding in findings:
        if finding.figure and finding.rows:
            audit.counts[finding.figure] = finding.count
            audit.rows[finding.figure] = finding.rows


def _follow_totals(audit: _Audit, followed: list[str], before: Table, after: Table) -> None:
    """Through renames, rewrites and sums by group. A total is worked out again only where it may have changed."""
    step, by_id = audit.step, {column.id: column.name for column in after.columns}
    now = {name: by_id.get(before.column(name).id) or _sum_of(step, name, after) or name for name in followed}
    started = selected(after, step.col) if isinstance(step, Total) else []
    names = dict.fromkeys([*now.values(), *started])
    audit.followed = [name for name in names if name in after.names and after.cells(name).reads_as(Kind.NUMBER)]
    for name in audit.followed:
        if step.changes_rows or name not in followed or before.column(name).id != after.column(name).id:
            scope = Scope(after)
            total = scope.cells(f"SUM({quote_column(name)})")
            audit.totals[name] = _Total(scope.table.frame.select(total.expr.first()), total)


def _sum_of(step: Step, name: str, after: Table) -> str | None:
    for formula, column in (
        zip(step.value, after.names[-len(step.value) :], strict=True) if isinstance(step, Aggregate) else ()
    ):
        match parse_formula(formula):
            case Call(name="SUM", arguments=(ColumnName(name=summed),)) if summed == name:
                return column
    return None
