"""Bringing together the rows that a step needs together. The step itself is the same as on one machine."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from ...formulas import Ordering
from ...logs import log
from ...recipes.recipe import Entry
from ...steps import Step
from ...steps.joining import Keyed
from ...steps.pairing import Pairing
from ...steps.selectors import selected
from ...steps.sort import Sort
from ...steps.step import ByKey, RowByRow, WholeTable
from ...table import Finding, Others, Table
from ..machine import gathers, joins_by_key
from ..stepping import apply_entry
from .parts import Plan, Spread
from .shuffling import PLACE, THEIR_PLACE, back_in_order, by_key, by_range

_PARTS_TO_BROADCAST = 4  # another dataset of up to this many parts' size goes to every worker

Applied = tuple[Table, Sequence[Finding]]


class _Given(Others):
    def __init__(self, spread: Spread, tables: Mapping[str, Table], *, is_by_key: bool = False) -> None:
        self._spread, self._tables, self._is_by_key = spread, tables, is_by_key

    def whole(self, name: str) -> Table:
        """Or as much of it as each part can match."""
        table = self._tables[name]
        return table if self._is_by_key else table.beside(self._spread.gathered(table.frame))

    def sample(self, name: str) -> Table:
        return self._tables[name]


def apply_spread(spread: Spread, table: Table, entry: Entry) -> Applied:
    others = {name: table.context.others.whole(name) for name in entry.step.datasets()}
    given = _with_others(table, _Given(spread, others))
    if isinstance(entry.step, Keyed) and not gathers(entry.step):
        after, findings = _joined(spread, given, entry, entry.step, others[entry.step.with_])
    else:
        after, findings = _applied(spread, given, entry)
    return replace(after, context=table.context), findings


def _with_others(table: Table, others: Others) -> Table:
    return replace(table, context=replace(table.context, others=others))


def _applied(spread: Spread, table: Table, entry: Entry) -> Applied:
    step, locality = entry.step, entry.step.locality()
    shuffles = isinstance(locality, ByKey) or isinstance(step, Sort)
    if isinstance(locality, RowByRow) or (shuffles and Plan(table.frame).parts == 1):
        return apply_entry(table, entry)
    if isinstance(step, Sort):
        return apply_entry(table.beside(by_range(spread, table.frame, Ordering.of(table, step.order))), entry)
    if isinstance(locality, ByKey):
        return _by_key(spread, table, entry, locality)
    with spread.in_one_part():
        after, findings = apply_entry(_moved(table, step, spread.gathered), entry)
    return after.beside(spread.kept(after.frame)), findings


def _by_key(spread: Spread, table: Table, entry: Entry, locality: ByKey) -> Applied:
    names, parts = selected(table, locality.columns), Plan(table.frame).parts
    keys = [table.cells(name).expr for name in names] if locality.as_written else table.keys(names)
    together = _moved(table, entry.step, lambda frame: by_key(spread, frame, keys, parts))
    after, findings = apply_entry(together, entry)
    if entry.step.grouping() is not None:  # its groups are in order of first appearance
        firsts = together.frame.group_by([key.alias(str(n)) for n, key in enumerate(keys)]).agg(pl.min(PLACE))
        after = after.beside(pl.concat([after.frame, firsts.select(PLACE).sort(PLACE)], how="horizontal"))

    def in_order(rows: Table) -> Table:
        return rows.beside(back_in_order(spread, rows.frame, parts))

    def with_rows_in_order(finding: Finding) -> Finding:
        rows = finding.rows
        return replace(finding, rows=rows and (lambda: in_order(rows())))

    return in_order(after), list(map(with_rows_in_order, findings))


def _moved(table: Table, step: Step, move: Callable[[pl.LazyFrame], pl.LazyFrame]) -> Table:
    """A step that makes a row of each group drops most columns, so those stay behind."""
    if (groups := step.grouping()) is None:
        return table.beside(move(table.frame))
    needed, schema = {*step.reads(table), *selected(table, groups)}, table.frame.collect_schema()
    unread = {column.id: pl.lit(None, schema[column.id]) for column in table.columns if column.name not in needed}
    return table.beside(move(table.frame.drop(unread)).with_columns(**unread))


def _joined(spread: Spread, table: Table, entry: Entry, step: Keyed, other: Table) -> Applied:
    """A small dataset is broadcast. With a large one, both sides are shuffled by their keys."""
    other = other.beside(spread.kept(other.frame))
    is_large = sum(spread.sizes(other.frame)) > _PARTS_TO_BROADCAST * spread.workers.part_bytes
    if not joins_by_key(step) or not (is_large or isinstance(step.locality(), WholeTable)):
        if is_large:
            log.warning(
                '"%s" is large, and goes to every worker whole, since it is not matched by equal keys.', step.with_
            )
        return apply_entry(_with_others(table, _Given(spread, {step.with_: other})), entry)
    pairing = Pairing(_with_others(table, _Given(spread, {step.with_: other}, is_by_key=True)), step)
    ours, theirs = zip(*pairing.sides, strict=True)
    parts, their_parts = Plan(table.frame).parts, Plan(other.frame).parts
    together = max(parts, their_parts)
    table = pairing.table.beside(by_key(spread, pairing.table.frame, ours, together))
    other = pairing.other.beside(by_key(spread, pairing.other.frame, theirs, together, THEIR_PLACE))
    after, findings = apply_entry(_with_others(table, _Given(spread, {step.with_: other}, is_by_key=True)), entry)
    their_parts *= isinstance(step.locality(), WholeTable)
    return after.beside(back_in_order(spread, after.frame, parts, their_parts)), findings
