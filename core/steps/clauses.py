"""Parameters that several steps share."""

from typing import ClassVar

from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..formulas import Pattern, Scope
from ..formulas.matcher import Matcher
from ..formulas.nodes import Call, ColumnName
from ..formulas.parser import parse_formula
from ..matching import free_name
from ..table import Table
from ..wording import listed
from .parameters import Columns, Order
from .selectors import selected
from .step import Step, advanced


def next_column_name(table: Table) -> str:
    return free_name("column", {*table.names, "column"})


def names_for(given: tuple[str, ...], defaults: list[str]) -> list[str]:
    """The names given in `as:`, then the default ones."""
    if len(given) > len(defaults):
        raise PrepworkError(f"{len(given)} names are given, but the step makes only {len(defaults)}.")
    return [*given, *defaults[len(given) :]]


def aggregate_name(formula: str) -> str:
    """`sum_qty`, after the first function and the first column."""
    nodes = list(parse_formula(formula).walk())
    function = next((node.name.lower() for node in nodes if isinstance(node, Call)), "value")
    column = next((node.name for node in nodes if isinstance(node, ColumnName)), None)
    return f"{function}_{column}" if column else "row_count" if function == "count" else function


def within(group: Columns, order: Order) -> str:
    """For the summary of a step whose formulas may look at other rows."""
    return (f" within {listed(group)}" if group else "") + (f", ordered by {listed(order)}" if order else "")


def scope_of(table: Table, group: Columns, order: Order) -> Scope:
    return Scope(table, selected(table, group), order)


class Matching(Step):
    """A step with match clauses."""

    on: Pattern | None = Field(default=None, title="Find")
    ignore_case: bool = advanced(False, "Ignore case")
    after: Pattern | None = advanced(None, "Only after")
    before: Pattern | None = advanced(None, "Only before")
    from_: Pattern | None = advanced(None, "Only from", "As “after”, but its own text is included.")
    to: Pattern | None = advanced(None, "Only up to", "As “before”, but its own text is included.")
    at: tuple[int, ...] = advanced((), "Only between positions", "Two numbers. The first character is 0.")
    start: Pattern | None = advanced(None, "As after, or with includeStart as from")
    end: Pattern | None = advanced(None, "As before, or with includeEnd as to")
    include_start: bool = advanced(False, "Include the start")
    include_end: bool = advanced(False, "Include the end")

    not_in_form: ClassVar = ("start", "end", "include_start", "include_end")

    def matcher(self, quote: str = "") -> Matcher:
        openers = [bound for bound in (self.after, self.from_, self.start) if bound]
        closers = [bound for bound in (self.before, self.to, self.end) if bound]
        if len(openers) > 1 or len(closers) > 1:
            raise PrepworkError("give one start (after or from) and one end (before or to) at most.")
        if self.at and (len(self.at) != 2 or not 0 <= self.at[0] <= self.at[1]):
            raise PrepworkError("at: takes two positions, the lower one first.")
        if not (self.on or openers or closers or self.at):
            raise IncompleteError("say what to find.")
        if self.on and not self.on.source:
            raise PrepworkError("there is nothing to find in empty text. To fill missing cells, use IFMISSING in set.")
        return Matcher(
            self.on,
            next(iter(openers), None),
            next(iter(closers), None),
            bool(self.from_) or (self.include_start and bool(self.start)),
            bool(self.to) or (self.include_end and bool(self.end)),
            self.at,
            self.ignore_case,
            quote,
        )

    def sought(self) -> str:
        """The match clauses in English."""
        bounds = {
            "after": self.after,
            "from": self.from_ or self.start,
            "before": self.before,
            "to": self.to or self.end,
        }
        words = [str(self.on or "the text"), *(f"{name} {bound}" for name, bound in bounds.items() if bound)]
        return " ".join(words) + (f" at {'–'.join(map(str, self.at))}" if self.at else "")
