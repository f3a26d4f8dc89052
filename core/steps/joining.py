"""What Join and Lookup share in their text: a column of either side, conditions, and how keys are compared."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from ..errors import MissingColumnError, PrepworkError
from ..formulas.nodes import Call, ColumnName, Node, Qualified
from ..formulas.spelling import quote_column
from ..table import Column, Table
from .parameters import Dataset, Syntax
from .step import Step, advanced

CURRENT = "current_dataset"
CONTAINS = "contains"

SIGNS = {
    "EQUAL": "==",
    "LESSTHAN": "<",
    "LESSTHANEQUAL": "<=",
    "GREATERTHAN": ">",
    "GREATERTHANEQUAL": ">=",
    "MATCHES": CONTAINS,
}
_MIRRORED = str.maketrans("<>", "><")


@dataclass(frozen=True)
class Of:
    """A column of one side, and the name that it is to have."""

    dataset: str
    column: str
    name: str | None = None
    every: bool = False  # `dataset.*`: all of its columns, next month's too

    def __str__(self) -> str:
        named = f"{quote_column(self.name)} = " if self.name else ""
        return f"{named}{quote_column(self.dataset)}.{'*' if self.every else quote_column(self.column)}"


@dataclass(frozen=True)
class Condition:
    left: str  # a column of the current dataset
    sign: str
    right: Of

    @property
    def ends(self) -> tuple[Of, ...]:
        """Its two columns, if it sets a range."""
        return () if self.sign in ("==", CONTAINS) else (Of(CURRENT, self.left), self.right)

    def __str__(self) -> str:
        left = Of(CURRENT, self.left)
        return f"MATCHES({left}, {self.right})" if self.sign == CONTAINS else f"{left} {self.sign} {self.right}"


def _read_of(node: Node, _: str) -> Of:
    if not isinstance(node, Qualified):
        example = node.name if isinstance(node, ColumnName) else "id"
        raise PrepworkError(f"say whose column this is, as in {Of(CURRENT, example)}.")
    return Of(
        CURRENT if node.dataset.lower() == CURRENT else node.dataset, node.column or "*", node.name, node.column is None
    )


def _read_conditions(node: Node, source: str) -> tuple[Condition, ...]:
    if isinstance(node, Call) and node.name == "AND":
        return tuple(condition for side in node.arguments for condition in _read_conditions(side, source))
    if isinstance(node, Call) and node.name in SIGNS and len(node.arguments) == 2:
        a, b = (_read_of(side, source) for side in node.arguments)
        if (a.dataset == CURRENT) != (b.dataset == CURRENT) and (a.dataset == CURRENT or node.name != "MATCHES"):
            sign = SIGNS[node.name]
            return (
                Condition(a.column, sign, b)
                if a.dataset == CURRENT
                else Condition(b.column, sign.translate(_MIRRORED), a),
            )
    raise PrepworkError(
        "compare a column of each side with ==, <, <=, >, >= or MATCHES(current_dataset.text, other.term), "
        "and put && between comparisons."
    )


Side = Annotated[Of, Syntax("wizard", _read_of, str)]
Conditions = Annotated[tuple[Condition, ...], Syntax("wizard", _read_conditions, lambda c: " && ".join(map(str, c)))]


def column_of(other: Table, dataset: str, name: str) -> Column:
    try:
        return other.column(name)
    except MissingColumnError as error:
        raise MissingColumnError(name, error.hint, dataset) from None


def check_side(side: Of, dataset: str) -> None:
    if side.dataset != dataset:
        raise PrepworkError(f"{side} should be a column of {quote_column(dataset)}.")


class Keyed(Step):
    """A step that matches its rows with another dataset's."""

    with_: Dataset = Field(title="Dataset")
    ignore_case: bool = advanced(False, "Ignore case in keys")
    ignore_spaces: bool = advanced(False, "Ignore spaces in keys")
    fuzzy: int | None = Field(
        default=None,
        ge=50,
        le=99,
        title="Let the first key be alike to at least this score of 100, which is added as a column",
        json_schema_extra={"advanced": True},
    )

    @property
    @abstractmethod
    def conditions(self) -> tuple[Condition, ...]: ...

    @property
    def open_ends(self) -> tuple[Of, ...]:
        """The bounds of a range that set no limit where they are missing."""
        return ()

    def decided_by(self, table: Table) -> list[str]:
        return list(dict.fromkeys(condition.left for condition in self.conditions))

    def made_from(self, column: Column, written: Sequence[str], tables: Sequence[Table]) -> list[tuple[int, str]]:
        """A column that got a default is no longer the other side's own, and is known by its name."""
        theirs = tables[0].adopt(tables[1])[1].columns
        named = sorted((other.name for other in theirs if column.name.startswith(other.name)), key=len)
        return [(1, name) for name in [other.name for other in theirs if other.id == column.id] or named[-1:]]
