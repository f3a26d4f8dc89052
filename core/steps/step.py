"""What every step declares. Its Wrangle text, its form, the search box and the reference are derived from that."""

import inspect
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Literal, get_type_hints

import polars as pl
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ..formulas import FUNCTIONS
from ..formulas.nodes import Call, ColumnName, Node, Special
from ..formulas.parser import parse_formula
from ..formulas.registry import Function
from ..table import Column, Context, Table
from .parameters import Parameter, Verbatim, describe
from .selectors import Selector, selected

STEPS: dict[str, type["Step"]] = {}


@dataclass(frozen=True)
class RowByRow:
    """Each row's result depends on that row alone."""


@dataclass(frozen=True)
class ByKey:
    """Each row's result depends on the rows that share its values in these columns."""

    columns: tuple[Selector, ...]
    as_written: bool = False  # their text counts, so their types need not be known


@dataclass(frozen=True)
class WholeTable:
    """Each row's result may depend on any other row."""


Locality = RowByRow | ByKey | WholeTable


def advanced(default: Any, title: str, help: str | None = None) -> Any:
    """A field that the form keeps under "More options"."""
    return Field(default=default, title=title, description=help, json_schema_extra={"advanced": True})


class Step(BaseModel):
    """A subclass that names a verb is a step. Its docstring is its help, and ends in an example."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        alias_generator=lambda field: to_camel(field.rstrip("_")),
        validate_by_name=True,
    )

    verb: ClassVar[str]
    title: ClassVar[str]
    aliases: ClassVar[tuple[str, ...]] = ()  # other verbs for it
    known_as: ClassVar[tuple[str, ...]] = ()  # what people may search for
    also_found_as: ClassVar[dict[tuple[str, ...], dict[str, Any]]] = {}  # names under which its form starts otherwise
    row_effect: ClassVar[Literal["keeps", "removes", "any"]] = (
        "keeps"  # for the accounts, which count only where needed
    )
    wizard: ClassVar[str | None] = None  # the page that takes the place of its form
    form_defaults: ClassVar[dict[str, Any]] = {}  # where a form should start elsewhere than Wrangle does
    labels: ClassVar[dict[str, str]] = {}  # for choices in its form; one with an empty label is left out
    not_in_form: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        if "verb" in vars(cls):
            STEPS[cls.verb] = cls

    @abstractmethod
    def summary(self) -> str:
        """One line of plain English."""

    @abstractmethod
    def apply(self, table: Table) -> Table: ...

    def locality(self) -> Locality:
        if all(function.reach == "row" for function in self.functions()):
            return RowByRow()
        group = getattr(self, "group", ())
        is_random = any(function.reads_clock and function.reach != "row" for function in self.functions())
        return ByKey(group) if group and not is_random else WholeTable()  # a random number goes by the row's place

    def reads(self, table: Table) -> list[str]:
        """The columns whose cells it works on, not counting those that only group or order."""
        in_formulas = [node.name for node in self._nodes() if isinstance(node, ColumnName) and node.name in table.names]
        named = [value for value in self._values("column", "part") if not isinstance(value, Verbatim)]
        return selected(table, named + in_formulas)

    def mentions(self) -> tuple[set[str], set[str]]:
        """The names of the columns that it asks for, and the names that it gives."""
        asked = {node.name for node in self._nodes() if isinstance(node, ColumnName)}
        asked |= {name for name in (*self._values("column", "part"), *getattr(self, "group", ())) if type(name) is str}
        asked |= {key.column for key in self._values("order") if key.column}
        pairs = list(self._values("pair"))
        return asked | {old for old, _ in pairs}, {*self._values("name"), *(new for _, new in pairs)}

    @staticmethod
    def writes(before: Table, after: Table) -> list[str]:
        """The columns that it added or rewrote: the table gives each of them a new id."""
        old = {column.id for column in before.columns}
        return [column.name for column in after.columns if column.id not in old]

    @property
    def changes_rows(self) -> bool:
        return self.row_effect != "keeps" or self.grouping() is not None

    def grouping(self) -> tuple[Selector, ...] | None:
        """If it makes one row of each group, the columns that tell the groups apart."""
        return None

    def went_into(self, table: Table, column: str) -> pl.Expr:
        """Which of a group's rows go into its cell in this column."""
        return pl.lit(True)

    def made_from(self, column: Column, written: Sequence[str], tables: Sequence[Table]) -> list[tuple[int, str]]:
        """For a column that it wrote, those of `tables` that gave it its values. The first table is its input."""
        read = [name for name in self.reads(tables[0]) if name not in written]
        return [(0, name) for name in [column.name] * (column.name in tables[0].names) + read]

    def decided_by(self, table: Table) -> list[str]:
        """The columns that settle whether a row stays."""
        return [name for name in table.names if name in self.mentions()[0]]

    def datasets(self) -> list[str]:
        """The names of the other datasets that it reads."""
        return list(self._values("dataset"))

    def from_context(self, context: Context) -> object:
        """What it reads from the run's context, for a sample's key. There, the clock ticks once a minute."""
        clock = any(function.reads_clock for function in self.functions()) and f"{context.now:%Y-%m-%d %H:%M}"
        return clock, [context.variables.get(node.name) for node in self._nodes() if isinstance(node, Special)]

    def functions(self) -> list[Function]:
        return [FUNCTIONS[node.name] for node in self._nodes() if isinstance(node, Call) and node.name in FUNCTIONS]

    def _nodes(self) -> Iterator[Node]:
        return (
            node for formula in self._values("formula", "value", "measure") for node in parse_formula(formula).walk()
        )

    def _values(self, *widgets: str) -> Iterator[Any]:
        for parameter in self.parameters():
            value = getattr(self, parameter.field)
            if parameter.syntax.widget in widgets and parameter.name != "group" and value is not None:
                yield from value if parameter.many else [value]

    @classmethod
    def help(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").partition("Example:")[0].split())

    @classmethod
    def example(cls) -> str:
        return (cls.__doc__ or "").partition("Example:")[2].strip()

    @classmethod
    def parameters(cls) -> tuple[Parameter, ...]:
        return _parameters(cls)


@cache
def _parameters(step: type[Step]) -> tuple[Parameter, ...]:
    hints = get_type_hints(step, include_extras=True)
    parameters = [
        Parameter(
            name,
            to_camel(name.rstrip("_")),
            field.title or name,
            field.description,
            *describe(hints[name]),
            required=field.is_required(),
            default=None if field.is_required() else field.default,
            advanced=bool(field.json_schema_extra),
        )
        for name, field in step.model_fields.items()
    ]
    return tuple(sorted(parameters, key=lambda parameter: (parameter.advanced, parameter.name != "col")))
