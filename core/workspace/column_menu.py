"""The menu in each column's header: steps that are added at once, and forms that open with the column filled in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..formulas import SortKey
from ..formulas.spelling import quote_column
from ..steps import STEPS, Step


@dataclass(frozen=True)
class Item:
    label: str
    icon: str
    verb: str = ""  # none for what is no step
    values: Callable[[Sequence[str]], dict[str, Any]] | None = field(default=None, repr=False)

    @property
    def opens_form(self) -> bool:
        return self.label.endswith("…")

    def start(self, names: Sequence[str]) -> tuple[type[Step], dict[str, Any]]:
        step = STEPS[self.verb]
        if self.values:
            return step, self.values(names)
        takes_many = next(parameter.many for parameter in step.parameters() if parameter.name == "col")
        return step, {"col": tuple(names) if takes_many else names[0]}


def _sort(descending: bool) -> Callable[[Sequence[str]], dict[str, Any]]:
    return lambda names: {"order": tuple(SortKey(name, descending) for name in names)}


MENU = (
    {
        "details": Item("Details", "bar_chart"),
        "rename": Item("Rename", "edit"),
        "retype": Item("Change type…", "tune"),
    },
    {
        "ascending": Item("Sort ascending", "arrow_upward", "sort", _sort(False)),
        "descending": Item("Sort descending", "arrow_downward", "sort", _sort(True)),
        "filter": Item("Filter rows…", "filter_alt", "filter"),
        "group": Item(
            "Group by…", "functions", "aggregate", lambda names: {"group": tuple(names), "value": ("COUNT()",)}
        ),
    },
    {
        "replace": Item("Replace…", "find_replace", "replace"),
        "format": Item("Format text…", "match_case", "textformat"),
        "standardize": Item("Standardize…", "spellcheck", "standardize"),
        "set": Item("Edit with formula…", "function", "set", lambda names: {"col": tuple(names), "value": "$col"}),
    },
    {
        "example": Item("New column by example", "auto_fix_high"),
        "split": Item("Split…", "call_split", "split"),
        "duplicate": Item(
            "Duplicate", "content_copy", "derive", lambda n: {"value": quote_column(n[0]), "as_": f"{n[0]} copy"}
        ),
    },
    {
        "hide": Item("Hide", "visibility_off", "hide"),
        "drop": Item("Delete", "delete", "drop"),
    },
)
ITEMS = {key: item for group in MENU for key, item in group.items()}
