"""Choosing a sample's rows from all of the data."""

import polars as pl

from ..formulas import Scope
from ..table import Table
from .lineage import Sampling

_PLACE, _TURN = "drawn place", "drawn turn"


def draw(table: Table, sampling: Sampling, most: int) -> tuple[Table, int]:
    """Up to so many rows, in their order, and the number that they were chosen from."""
    turns = _turns(table, sampling).drop_nulls().collect()
    chosen = turns.bottom_k(most, by=[_TURN, pl.col(_PLACE).hash(sampling.seed)])[_PLACE]
    rows = table.frame.with_row_index(_PLACE).filter(pl.col(_PLACE).is_in(chosen.implode()))
    return table.with_rows(rows), turns.height


def _turns(table: Table, sampling: Sampling) -> pl.LazyFrame:
    """Each row's turn to be chosen, if it may be. Among those of one turn, chance decides."""
    place, frame = pl.col(_PLACE), table.frame
    match sampling.kind:
        case "first":
            turn = place
        case "random":
            turn = place * 0
        case "stratified":
            turn = place.hash(sampling.seed).rank("ordinal").over(table.keys([sampling.column]))
        case "matching":
            scope = Scope(table)
            turn, frame = pl.when(scope.condition(sampling.condition)).then(place * 0), scope.table.frame
        case "problems":  # each column's, in turn, so that a common one does not crowd out a rare one
            shown = [column.cells for column in table.visible().columns]
            problems = [*(cells.mismatched() for cells in shown), *(cells.expr.is_null() for cells in shown)]
            turn = pl.min_horizontal(pl.when(problem).then(problem.cum_sum()) for problem in problems)
    return frame.with_row_index(_PLACE).select(place, turn.alias(_TURN))
