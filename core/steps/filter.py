from typing import ClassVar, Literal

from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..formulas import Pattern
from ..formulas.spelling import quote, quote_column
from ..table import DataType, Table
from ..wording import listed
from .delete import Delete
from .keep import Keep
from .parameters import Column, Columns, Formula, Value
from .selectors import selected
from .shorthand import Shorthand
from .step import Step, advanced

_SIGNS = {"greater_than": ">", "greater_than_equal": ">=", "less_than": "<", "less_than_equal": "<="}


class Filter(Shorthand):
    """Keep or delete the rows that pass one test, with no formula to write.

    Example: filter col: region oneOf: 'north', 'south' action: Keep
    """

    verb = "filter"
    title = "Filter rows"
    row_effect = "removes"
    known_as: ClassVar = ("contains", "between", "one of", "remove missing", "remove mismatched")
    form_defaults: ClassVar = {"action": "Keep"}
    labels: ClassVar = {"Drop": ""}

    action: Literal["Keep", "Delete", "Drop"] = Field(title="Keep or delete them")
    col: Column | None = Field(default=None, title="Rows where this column")
    one_of: tuple[Value, ...] = Field(default=(), title="Is one of")
    contains: Pattern | None = Field(default=None, title="Contains")
    greater_than_equal: Value | None = Field(default=None, title="Is at least")
    less_than_equal: Value | None = Field(default=None, title="Is at most")
    exactly: Value | None = advanced(None, "Is exactly")
    greater_than: Value | None = advanced(None, "Is more than")
    less_than: Value | None = advanced(None, "Is less than")
    starts_with: Pattern | None = advanced(None, "Starts with")
    ends_with: Pattern | None = advanced(None, "Ends with")
    mismatched: DataType | None = advanced(None, "Is mismatched for the type")
    missing: Columns = advanced((), "Or rows where any of these is missing")
    row: Formula | None = advanced(None, "Or rows where a formula is true")

    def summary(self) -> str:
        tests = [f"{self.col} {words}" for words, _ in self._tests()]
        where = self.row or (f"{listed(self.missing, last='or')} is missing" if self.missing else listed(tests))
        return f"{'Keep' if self.action == 'Keep' else 'Delete'} rows where {where}"

    def _tests(self) -> list[tuple[str, str]]:
        """Of the column, each in English and as a formula."""
        column, choices = quote_column(self.col or ""), [*self.one_of, *filter(None, [self.exactly])]
        tests = [(f"is {listed(choices, last='or')}", f"IN({column}, [{', '.join(choices)}])")] * bool(choices)
        patterns = {"MATCHES": "contains", "STARTSWITH": "starts_with", "ENDSWITH": "ends_with"}
        for function, field in patterns.items():
            if pattern := getattr(self, field):
                tests.append((f"{field.replace('_', ' ')} {pattern}", f"{function}({column}, {pattern})"))
        for field, sign in _SIGNS.items():
            if bound := getattr(self, field):
                tests.append((f"{sign} {bound}", f"{field.replace('_', '').upper()}({column}, {bound})"))
        if self.mismatched:
            type = ", ".join(map(quote, self.mismatched.words))
            tests.append((f"is not {self.mismatched}", f"ISMISMATCHED({column}, [{type}])"))
        return tests

    def in_full(self) -> Step:
        tests = [formula for _, formula in self._tests()]
        if bool(self.row) + bool(self.missing) + bool(tests) > 1:
            raise PrepworkError("choose one: tests of a column, missing columns, or a formula.")
        if not (self.row or self.missing or (self.col and tests)):
            raise IncompleteError("choose a column, and a test for it.")
        missing = f"ISMISSING([{', '.join(quote_column(str(name)) for name in self.missing)}])"
        return (Keep if self.action == "Keep" else Delete)(row=self.row or " && ".join(tests) or missing)

    def apply(self, table: Table) -> Table:
        return Shorthand.apply(self.model_copy(update={"missing": tuple(selected(table, self.missing))}), table)
