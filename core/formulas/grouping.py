"""Formulas that give one value for each group of rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import polars as pl

from ..errors import PrepworkError, placed
from ..table import Cells, Column, Kind, Table, Texts, without_origin
from ..table.inference import Habits
from ..wording import counted
from .nodes import Call, Node
from .parser import parse_formula
from .registry import FUNCTIONS, Function
from .scope import Scope


def _aggregates(node: Node) -> list[Call]:
    """The outermost aggregate calls."""
    if isinstance(node, Call) and node.name in FUNCTIONS and FUNCTIONS[node.name].reach == "aggregate":
        return [node]
    return [call for child in node.children for call in _aggregates(child)]


def _has_spellings(table: Table, name: str) -> bool:
    """Whether one value may be written in several ways."""
    cells = table.cells(name)
    if not isinstance(cells, Texts) or cells.type.kind.family is Kind.TEXT:
        return False
    texts, values = table.coding.of(cells.text()), table.coding.of(cells.value())
    if not (texts and values):
        return True
    valid = values.values.is_not_null()
    return texts.values.filter(valid).n_unique() > values.values.filter(valid).n_unique()


def _merged_spellings(name: str, groups: int) -> str:
    return (
        f'in {counted(groups, "group")}, "{name}" has one value written in several ways, as with 1.1 and 1.10. '
        "If those differ, set its type to Text."
    )


class GroupScope(Scope):
    """A scope over the groups, in order of first appearance, in which the formulas' aggregates are already computed."""

    def __init__(self, table: Table, group: Sequence[str], formulas: Sequence[str]) -> None:
        rows = Scope(table, group)
        self._ungrouped = table
        self._computed: dict[tuple[str, Call], tuple[Function, Cells, list[pl.Expr]]] = {}
        exprs = [table.coding.first(pl.col(id := table.column(name).id)).alias(id) for name in group]
        for formula in formulas:
            rows.formula = formula
            for call in _aggregates(parse_formula(formula)):
                with placed(formula, call.start, call.end):
                    if any(_aggregates(argument) for argument in call.arguments):
                        raise PrepworkError(
                            "one aggregate cannot hold another. Compute the inner one in a step before."
                        )
                    result, inputs = rows.invoke(FUNCTIONS[call.name], call)
                value, given = f"value{len(exprs)}", f"given{len(exprs)}"
                exprs += [result.expr.alias(value), (inputs[0].count() > 0 if inputs else pl.lit(True)).alias(given)]
                self._computed[formula, call] = FUNCTIONS[call.name], result.at(pl.col(value)), [pl.col(given)]
        spelled = [name for name in group if _has_spellings(table, name)]
        exprs += [(table.text(name).n_unique() > 1).alias(f"merged{i}") for i, name in enumerate(spelled)]
        frame = rows.groups.aggregated(rows.table, exprs) if group else rows.table.frame.select(*exprs, rows=pl.len())
        frame = without_origin(frame)
        self.group_columns: list[Column] = [table.column(name) for name in group]
        super().__init__(replace(rows.table, frame=frame, columns=tuple(self.group_columns)))
        for position, name in enumerate(spelled):
            self.warn(pl.col(f"merged{position}"), partial(_merged_spellings, name))

    def column(self, name: str) -> Cells:
        self._ungrouped.column(name)
        if name not in self.table.names:
            raise PrepworkError(f'"{name}" has many values in a group. Use an aggregate such as SUM, or group by it.')
        return super().column(name)

    def call(self, node: Call) -> Cells:
        if (self.formula, node) not in self._computed:
            return super().call(node)
        function, result, given = self._computed[self.formula, node]
        if isinstance(result, Texts) and self._ungrouped.has_decimal_commas:
            result = replace(result, habits=Habits(commas_elsewhere=True))
        return self.report_failures(function, node, self.keep(result), given)
