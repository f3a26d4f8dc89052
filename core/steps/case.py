from typing import ClassVar

from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..formulas.spelling import quote_column
from ..wording import counted
from .derive import Derive
from .parameters import Branch, Column, Formula, Name, Value, ValueBranch
from .shorthand import Shorthand
from .step import Step, advanced


class Case(Shorthand):
    """Add a column that takes the result of the first condition that is true.

    Example: case cases: [quantity > 2,'large'], [quantity > 1,'medium'] default: 'small' as: 'size'
    """

    verb = "case"
    title = "Conditions"
    known_as: ClassVar = ("if then else", "conditional column", "switch", "categorise", "bucket", "bands")

    cases: tuple[Branch, ...] = Field(default=(), title="If", description="A formula, such as amount > 100.")
    default: Value | None = Field(default=None, title="Otherwise")
    as_: Name | None = Field(default=None, title="New column's name")
    col: Column | None = advanced(None, "Or go by the value of")
    col_cases: tuple[ValueBranch, ...] = advanced((), "If it is")
    if_: Formula | None = advanced(None, "Or a single condition")
    then: Value | None = advanced(None, "Then")
    else_: Value | None = advanced(None, "Else")

    def summary(self) -> str:
        name, otherwise = self.as_ or "a column", self.default or self.else_
        branches = self._branches()
        shown = "; ".join(f"{result} if {condition}" for condition, result in branches[:2])
        more = f"; {counted(len(branches) - 2, 'more case')}" * (len(branches) > 2)
        return f"Create {name}: {shown}{more}" + (f"; else {otherwise}" if otherwise else "")

    def _branches(self) -> list[tuple[str, str]]:
        by_value = [(f"{quote_column(self.col or '')} == ({value})", result) for value, result in self.col_cases]
        return [*([(self.if_, self.then)] if self.if_ and self.then else []), *self.cases, *by_value]

    def in_full(self) -> Step:
        if not self._branches() or bool(self.col_cases) != bool(self.col) or bool(self.if_) != bool(self.then):
            raise IncompleteError("give a condition, and its result.")
        if self.default and self.else_:
            raise PrepworkError("give default or else, not both.")
        parts = [*(part for branch in self._branches() for part in branch), *filter(None, [self.default, self.else_])]
        return Derive(value=f"CASE([{', '.join(parts)}])", as_=self.as_)
