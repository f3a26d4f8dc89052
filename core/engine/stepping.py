"""Applying one step, as samples and full runs both do."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import polars as pl

from ..errors import PrepworkError, StepError
from ..recipes.recipe import Entry
from ..table import ORIGIN, Context, Finding, Table, Texts
from ..table.stacking import by_name, stack
from .lineage import Batches, Lineage


@contextmanager
def blaming(index: int, entry: Entry) -> Iterator[None]:
    try:
        yield
    except PrepworkError as error:
        raise StepError(index, entry.step.verb, error) from error


def apply_entry(table: Table, entry: Entry) -> tuple[Table, Sequence[Finding]]:
    """The table after the step, and what the step may have to report."""
    after = entry.step.apply(table).assume(entry.types)
    return replace(after, findings=()), after.findings


def collect_with(frame: pl.LazyFrame, findings: Sequence[Finding]) -> tuple[pl.DataFrame, list[str]]:
    """The result and its warnings, in one pass where Polars can share the work."""
    result, *counts = pl.collect_all([frame, *(finding.count for finding in findings)])
    return result, messages(findings, counts)


def messages(findings: Sequence[Finding], counts: Sequence[pl.DataFrame]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(Finding.said, findings, counts))))


def doubt_about(name: str, cells: Texts) -> str | None:
    doubt = cells.known.doubt()
    return doubt and f'"{name}" {doubt}. It stays text until you set its type and format.'


def stacked(batches: Batches, tables: Sequence[Table], context: Context) -> Table:
    if len(tables) == 1:
        return replace(tables[0], context=context)
    if tables:
        return replace(stack(tables, by_name(tables)), context=context)
    if not batches.columns:
        raise PrepworkError("This dataset has no data yet: its Branch Out has not finished a run.")
    stored = {name: f"f{position}" for position, name in enumerate(batches.columns)}
    frame = pl.LazyFrame(schema=ORIGIN | dict.fromkeys(stored.values(), pl.String))
    return Table.of_text(frame, stored, context).assume(batches.columns)


def context_for(lineage: Lineage, user: str) -> Context:
    context = Context(user=user, variables=lineage.variables)
    return replace(context, imported=lineage.imported(default=context.now))
