"""What became of a source row."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import polars as pl

from ..steps.joining import Keyed
from ..steps.selectors import selected
from ..steps.step import ByKey
from ..table import CARRY, FILE, ROW, SHEET, Table
from .stepping import apply_entry
from .traced import Stage, TracedRun
from .tracing import Start, Texts, equal_to

_COPY = f"{CARRY}copy"
MOST_FOUND = 5


@dataclass(frozen=True)
class Turn:
    """A step that removed copies of the row, made more of them, or merged them into groups."""

    dataset: str
    step: int
    summary: str
    removed: int = 0
    added: int = 0
    groups: int = 0
    values: Texts = field(default_factory=dict)  # those that decided it
    instead: int | None = None  # the source row that was kept in its place


@dataclass(frozen=True)
class Fate:
    start: Start
    turns: list[Turn]
    in_result: int  # rows that are it, or are made from it


def fates(run: TracedRun, value: str = "", row: int | None = None, file: str = "") -> tuple[list[Fate], int]:
    """Of the first source rows with this value in any cell, or of this number; and how many there are in all."""
    paths = list(run.end.paths())
    for test in _tests(value.strip()) if row is None else [lambda _: pl.col(ROW) == row]:
        wanted = [
            (path, test(path[0].after) & pl.col(FILE).fill_null("").str.contains(file, literal=True)) for path in paths
        ]
        counts = pl.collect_all(path[0].after.frame.select(rows.sum()) for path, rows in wanted)
        if total := sum(count.item() for count in counts):
            found = ((path, start) for path, rows in wanted for start in _first_rows(path[0], rows))
            return [_fate(*each) for each, _ in zip(found, range(MOST_FOUND), strict=False)], total
    return [], 0


def _tests(value: str) -> Iterator[Any]:
    """The whole cell first; then a code in the words, as in "order 10442"; then a part of a cell."""
    texts = [rf"^\s*{pl.escape_regex(text)}\s*$" for text in dict.fromkeys([value, *re.findall(r"\S*\d\S*", value)])]
    for pattern in [*texts, pl.escape_regex(value)] if value else []:
        yield lambda table, p=pattern: pl.any_horizontal(
            table.coding.quick(table.text(n).str.contains(f"(?i){p}")) for n in table.names
        )


def _first_rows(stage: Stage, rows: pl.Expr) -> list[dict[str, Any]]:
    texts = (column.cells.text().alias(column.id) for column in stage.after.columns)
    return (
        stage.after.frame.with_columns(is_sought=rows)  # Polars is slow to plan a filter on many columns
        .filter("is_sought")
        .select(FILE, SHEET, ROW, *stage.identity, *texts)
        .head(MOST_FOUND)
        .collect()
        .to_dicts()
    )


def _fate(path: Sequence[Stage], found: dict[str, Any]) -> Fate:
    first = path[0]
    cells = {column.name: found[column.id] for column in first.after.columns}
    start = Start(first.lineage.name, found[FILE], found[SHEET], found[ROW], [], cells)
    is_it, copies, turns = pl.col(first.name("seen")) & equal_to({n: found[n] for n in first.identity}), 1, []
    for previous, stage in pairwise(path):
        if not (stage.entry and copies):
            continue
        if stage.groups is not None:
            is_it, copies = _groups(stage, is_it)
            turn = _turn(stage, groups=copies)
        elif previous is not stage.inputs[0]:
            turn, copies = _as_other(stage, previous, is_it, copies)
        elif stage.step.changes_rows:
            turn = _as_own(stage, is_it, copies)
            copies += turn.added - turn.removed
        else:
            continue
        turns += [turn] * bool(turn.removed or turn.added or turn.groups)
    return Fate(start, turns, copies)


def _turn(stage: Stage, **what: Any) -> Turn:
    return Turn(stage.lineage.name, stage.index + 1, stage.step.summary(), **what)


def _values(table: Table, frame: pl.LazyFrame, names: Sequence[str]) -> Texts:
    found = frame.head(1).select(table.text(name).alias(str(n)) for n, name in enumerate(names)).collect()
    return dict(zip(names, found.row(0), strict=True)) if found.height else {}


def _groups(stage: Stage, is_it: pl.Expr) -> tuple[pl.Expr, int]:
    keys = (key.alias(name) for key, name in zip(stage.before.keys(stage.groups or ()), stage.identity, strict=True))
    found = stage.before.frame.filter(is_it).select(keys).unique().collect().to_dicts() or [{}]
    return pl.col(stage.name("seen")) & pl.any_horizontal(map(equal_to, found)), len(found)


def _as_own(stage: Stage, is_it: pl.Expr, copies: int) -> Turn:
    assert stage.entry
    before = stage.before.beside(stage.before.frame.with_row_index(_COPY))
    left = apply_entry(before, stage.entry)[0].frame.filter(is_it).select(_COPY).collect()[_COPY]
    if (removed := copies - left.n_unique()) == 0:
        return _turn(stage, added=len(left) - copies)
    gone, locality = before.frame.filter(is_it, ~pl.col(_COPY).is_in(left.implode())), stage.step.locality()
    values, instead = _values(before, gone, stage.step.decided_by(before)), None
    if isinstance(locality, ByKey) and not stage.step.functions():
        keys = [key.alias(f"key{n}") for n, key in enumerate(before.keys(selected(before, locality.columns)))]
        theirs = stage.after.frame.select(ROW, *keys)
        kept = theirs.join(gone.head(1).select(keys), on=theirs.collect_schema().names()[1:], nulls_equal=True)
        instead = next(iter(kept.head(1).collect()[ROW]), None)
    return _turn(stage, removed=removed, added=len(left) - left.n_unique(), values=values, instead=instead)


def _as_other(stage: Stage, other: Stage, is_it: pl.Expr, copies: int) -> tuple[Turn, int]:
    """A row of the dataset that a step names."""
    left = stage.after.frame.select(is_it.sum()).collect().item()
    keys = [condition.right.column for condition in stage.step.conditions] if isinstance(stage.step, Keyed) else []
    values = {} if left else _values(other.after, other.after.frame.filter(is_it), keys)
    return _turn(stage, removed=max(copies - left, 0), added=max(left - copies, 0), values=values), left
