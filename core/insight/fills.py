"""Why a FILL changed nothing, and what would."""

from dataclasses import dataclass
from typing import Any, Literal

from ..errors import PrepworkError
from ..formulas import Scope
from ..formulas.nodes import Call, ColumnName
from ..formulas.parser import parse_formula
from ..formulas.spelling import quote_column
from ..steps import Step
from ..steps.clauses import scope_of
from ..table import Table
from ..table.sites import height
from ..wording import counted, listed

Direction = Literal["down", "up", "both"]

_REACH: dict[Direction, str] = {"down": "", "up": ", 0, -1", "both": ", -1, -1"}


@dataclass(frozen=True)
class Advice:
    why: str
    cure: str | None = None
    step: Step | None = None


def fill_formula(column: str, direction: Direction) -> str:
    return f"FILL({quote_column(column)}{_REACH[direction]})"


def as_fill(formula: str) -> tuple[str, Direction] | None:
    """The column and the direction, if the formula is a plain fill and nothing more."""
    try:
        node = parse_formula(formula)
    except PrepworkError:
        return None
    match node:
        case Call(name="FILL", arguments=(ColumnName(name=column), *reach)):
            written = "".join(f", {formula[part.start : part.end]}" for part in reach)
            directions = {text: direction for direction, text in _REACH.items()}
            directions |= {", -1": "down", ", -1, 0": "down"}
            return (column, directions[written]) if written in directions else None
    return None


def fill_advice(step: Step, table: Table) -> Advice | None:
    """For a step with `value`, `group` and `order`, whose first idle fill is looked at."""
    value, group, order = (getattr(step, field, None) for field in ("value", "group", "order"))
    if order is None or group is None:
        return None
    formulas = value if isinstance(value, tuple) else (value,)
    for column, direction in filter(None, (as_fill(formula or "") for formula in formulas)):
        missing = _missing(Scope(table), quote_column(column))
        if not missing or _missing(scope_of(table, group, order), fill_formula(column, direction)) < missing:
            continue
        if missing == height(table.frame):
            return Advice(f'The fill changes no row, because "{column}" has no value anywhere.')
        tries: list[tuple[Direction, Any]] = [(way, kept) for kept in (group, ()) for way in _REACH]
        left = {
            attempt: _missing(scope_of(table, attempt[1], order), fill_formula(column, attempt[0])) for attempt in tries
        }
        way, kept = min(tries, key=left.__getitem__)
        causes = []
        if group and left["both", group] == missing:
            causes.append(f"the rows that have a value are in other groups of {listed(group)} than those that lack one")
        if direction != "both" and left[direction, kept] == missing:
            causes.append(f"in this order the values come {'after' if direction == 'down' else 'before'} the gaps")
        mended = [fill_formula(found[0], way) if (found := as_fill(f or "")) else f for f in formulas]
        cured = step.model_copy(
            update={"value": tuple(mended) if isinstance(value, tuple) else mended[0], "group": kept}
        )
        grouping = " without grouping" if kept != group else ""
        cure = f"Fill {'both ways' if way == 'both' else way}{grouping}: {counted(missing - left[way, kept], 'row')}"
        return Advice(f'The fill of "{column}" changes no row, because {", and ".join(causes)}.', cure, cured)
    return None


def _missing(scope: Scope, formula: str) -> int:
    cells = scope.cells(formula)
    return int(scope.table.frame.select(cells.expr.null_count()).collect().item())
