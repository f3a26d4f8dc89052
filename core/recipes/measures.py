"""The values of a Group by or a Pivot as a form has them: a function and a column, or else a formula."""

from collections.abc import Sequence

from ..errors import PrepworkError
from ..formulas.nodes import Call, ColumnName
from ..formulas.parser import parse_formula
from ..formulas.spelling import quote_column
from ..steps.clauses import aggregate_name

FORMULA = "formula"
MEASURES = {
    "SUM": "Sum of",
    "COUNT": "Count of rows",
    "AVERAGE": "Average of",
    "MEDIAN": "Median of",
    "MIN": "Lowest of",
    "MAX": "Highest of",
    "COUNTA": "Count of filled",
    "COUNTDISTINCT": "Count of distinct",
    FORMULA: "A formula",
}


def as_measure(formula: str) -> tuple[str, str | None]:
    try:
        node = parse_formula(formula)
    except PrepworkError:
        return FORMULA, None
    match node:
        case Call(name="COUNT", arguments=()):
            return "COUNT", None
        case Call(name=name, arguments=(ColumnName(name=column),)) if name in MEASURES and name != "COUNT":
            return name, column
    return FORMULA, None


def measure_formula(function: str, column: str | None) -> str | None:
    return "COUNT()" if function == "COUNT" else column and f"{function}({quote_column(column)})"


def with_default_names(named: Sequence[tuple[str, str]]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """A step gives its names in order, so one that is left empty before another must be spelled out."""
    last = max((place + 1 for place, (_, name) in enumerate(named) if name), default=0)
    names = (name or _default_name(formula) for formula, name in named[:last])
    return tuple(formula for formula, _ in named), tuple(names)


def _default_name(formula: str) -> str:
    try:
        return aggregate_name(formula)
    except PrepworkError:  # it is still being typed, and the step will say so
        return "value"
