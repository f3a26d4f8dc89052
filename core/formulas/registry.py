"""Functions are declared once, as annotated Python: the annotations give the type check and the help."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

import polars as pl

from ..errors import PrepworkError
from ..matching import did_you_mean
from ..table import Booleans, Cells, Numbers, Texts
from ..table.types import ARRAY, OBJECT
from ..wording import counted

# Arguments and results that are plain expressions. Others are annotated as Cells, Numbers, Moments, Pattern,
# DataType, a list of one of these, or int, Decimal, str, bool or a Literal for what must be written out in the formula.
Text = Annotated[pl.Expr, "text"]
Boolean = Annotated[pl.Expr, "boolean"]
Whole = Annotated[pl.Expr, "whole"]
Real = Annotated[pl.Expr, "real"]
Items = Annotated[pl.Expr, "array"]  # as JSON text
Entries = Annotated[pl.Expr, "object"]

Reach = Literal["row", "aggregate", "window", "frame"]  # a frame function sees to groups and order itself
Body = TypeVar("Body", bound=Callable[..., Cells | pl.Expr])


@dataclass(frozen=True)
class Function:
    name: str
    body: Callable[..., Any]
    example: tuple[str, str | list[str | None] | None]  # a formula and what it gives
    reach: Reach
    fails: str | None  # why a row may get no result although it has all of its arguments
    reads_clock: bool

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.body)

    @cached_property
    def parameters(self) -> list[inspect.Parameter]:
        """Those that a formula gives. `scope` is supplied."""
        return [parameter for parameter in self.signature.parameters.values() if parameter.name != "scope"]

    @property
    def usage(self) -> str:
        shown = (p.name + ("" if p.default is inspect.Parameter.empty else "?") for p in self.parameters)
        return f"{self.name}({', '.join(shown)})"

    @property
    def gives(self) -> str:
        """What its example does."""
        values = self.example[1]
        return ", ".join(value or "missing" for value in (values if isinstance(values, list) else [values]))

    @property
    def help(self) -> str:
        return " ".join((inspect.getdoc(self.body) or "").split())

    def check_count(self, given: int) -> None:
        fewest = sum(parameter.default is inspect.Parameter.empty for parameter in self.parameters)
        if not fewest <= given <= len(self.parameters):
            got = counted(given, "value")
            raise PrepworkError(f"{self.name} is written {self.usage}; it got {got}. For example: {self.example[0]}")

    def as_cells(self, result: Cells | pl.Expr) -> Cells:
        """What its body returned, in the type that it declares."""
        declared = self.signature.return_annotation
        if isinstance(result, Cells):
            return result
        if declared == Text:
            return Texts.written(result)
        if declared in (Items, Entries):
            return Texts(result, ARRAY if declared == Items else OBJECT)
        if declared == Boolean:
            return Booleans(result)
        return Numbers(result.cast(pl.Int64)) if declared == Whole else Numbers.floats(result)


FUNCTIONS: dict[str, Function] = {}
# What people search for, or know from spreadsheets and SQL.
KNOWN_AS = {
    "AVERAGE": ("avg", "mean"),
    "DATEDIF": ("days", "datediff", "days between", "days since", "date difference", "age"),
    "DATEADD": ("edate", "add days", "add months"),
    "ENDOF": ("end of month", "month end", "last day of month"),
    "STARTOF": ("start of month", "first day of month", "week start"),
    "IFMISSING": ("nvl", "iferror", "default value"),
    "ISMISSING": ("isblank", "isempty"),
    "LEFT": ("first characters",),
    "RIGHT": ("last characters",),
    "SUBSTRING": ("mid", "substr"),
    "LEN": ("length",),
    "MATCHES": ("contains", "like"),
    "MERGE": ("concat", "concatenate"),
    "PAD": ("leading zeros", "lpad"),
    "SUBSTITUTE": ("replace",),
    "WEEKDAYNAME": ("day of week", "day name"),
}


def function(
    formula: str,
    gives: str | list[str | None] | None,
    *,
    names: str = "",
    reach: Reach = "row",
    fails: str | None = None,
    reads_clock: bool = False,
) -> Callable[[Body], Body]:
    """Declare a function with an example, which runs as a test. `names` are its names if not the Python one."""

    def register(body: Body) -> Body:
        for name in names.split() or [body.__name__.rstrip("_").upper()]:
            FUNCTIONS[name] = Function(name, body, (formula, gives), reach, fails, reads_clock)
        return body

    return register


def find_function(name: str) -> Function:
    if name not in FUNCTIONS:
        meant = next((own for own, others in KNOWN_AS.items() if name.lower() in others), name)
        raise PrepworkError(f"no function {name}.{did_you_mean(meant, FUNCTIONS)}")
    return FUNCTIONS[name]
