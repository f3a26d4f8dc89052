"""Completion of columns and functions, for every box on the page whose key starts with `formula-`."""

from collections.abc import Iterable

from core.formulas import FUNCTIONS
from core.formulas.spelling import quote_column
from core.table import Table
from core.variables import BUILT_IN

from .shell import component

_completion = component("completion")
_FUNCTIONS = {name: [FUNCTIONS[name].usage, FUNCTIONS[name].help] for name in sorted(FUNCTIONS)}


def completion(table: Table, variables: Iterable[str]) -> None:
    columns = [[column.name, quote_column(column.name), column.cells.type.kind.label] for column in table.columns]
    known = [f"${name}" for name in (*variables, *BUILT_IN)]
    _completion(key="completion", data={"columns": columns, "variables": known, "functions": _FUNCTIONS})
