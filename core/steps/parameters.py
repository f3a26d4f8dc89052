"""The kinds of parameter that steps have. Each says how it is written in Wrangle, and asked for in a form."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator

from ..errors import PrepworkError
from ..formulas import Pattern, SortKey
from ..formulas.constants import constant
from ..formulas.nodes import Array, Call, ColumnName, ColumnRange, Constant, Node, Special, Wildcard, word
from ..formulas.parser import parse_formula
from ..formulas.spelling import quote, quote_column
from ..table import DataType
from .selectors import Between, Like, Selector

Widget = Literal[
    "column",
    "order",
    "formula",
    "measure",
    "name",
    "text",
    "whole",
    "flag",
    "choice",
    "pattern",
    "type",
    "pair",
    "value",
    "branch",
    "value branch",
    "replacement",
    "part",
    "dataset",
    "wizard",
]


@dataclass(frozen=True)
class Syntax:
    """`read` and `write` handle one value; `read` is also given the value's own text."""

    widget: Widget
    read: Callable[[Node, str], Any]
    write: Callable[[Any], str]


@dataclass(frozen=True)
class Verbatim:
    """Text among column names."""

    text: str

    def __str__(self) -> str:
        return quote(self.text)


def _read_name(node: Node, _: str) -> str:
    name = word(node)
    if name is None:
        raise PrepworkError("a name is needed here.")
    return name


def _read_text(node: Node, source: str) -> str:
    return source if isinstance(node, Constant) and isinstance(node.value, Decimal) else str(constant(node, str))


def _read_selector(node: Node, source: str) -> Selector:
    if isinstance(node, ColumnRange):
        return Between(node.first, node.last)
    return Like(node.like) if isinstance(node, Wildcard) else _read_name(node, source)


def _write_selector(selector: Selector | Verbatim) -> str:
    if isinstance(selector, Between):
        return f"{quote_column(selector.first)}~{quote_column(selector.last)}"
    if isinstance(selector, Verbatim):
        return quote(selector.text)
    return selector.like if isinstance(selector, Like) else quote_column(selector)


def _read_part(node: Node, source: str) -> Selector | Verbatim:
    return Verbatim(_read_text(node, source)) if isinstance(node, Constant) else _read_selector(node, source)


def _read_sort_key(node: Node, source: str) -> SortKey:
    match node:
        case Call(name="NEGATE", arguments=(inner,)):
            return SortKey(_read_sort_key(inner, source).column, descending=True)
        case Special(name="sourcerownumber") | Call(name="SOURCEROWNUMBER"):
            return SortKey(None)
        case ColumnName(name=name):
            return SortKey(name)
        case Constant(value=str(name)):
            return SortKey(name.removeprefix("-"), descending=name.startswith("-"))
    raise PrepworkError("a column is needed here, with - before it to sort descending.")


def _write_sort_key(key: SortKey) -> str:
    return "-" * key.descending + ("$sourcerownumber" if key.column is None else quote_column(key.column))


def _read_pair(node: Node, source: str) -> tuple[str, str]:
    old, new = _two(node, "[old, 'new']")
    return _read_name(old, source), _read_name(new, source)


def _two(node: Node, example: str) -> tuple[Node, ...]:
    if not isinstance(node, Array) or len(node.items) != 2:
        raise PrepworkError(f"a pair is needed here: {example}.")
    return node.items


def _texts_of(nodes: Sequence[Node], whole: Node, source: str) -> list[str]:
    return [source[node.start - whole.start : node.end - whole.start] for node in nodes]


def _read_branch(node: Node, source: str) -> tuple[str, ...]:
    return tuple(_texts_of(_two(node, "[condition, result]"), node, source))


def _read_replacement(node: Node, source: str) -> tuple[str, ...]:
    nodes = _two(node, "['old', 'new']")
    return tuple(map(_read_text, nodes, _texts_of(nodes, node, source)))


def _write_type(type: DataType) -> str:
    return ",".join(map(quote, type.words))


def _readable(formula: str) -> str:
    """Checked now, so that no recipe holds a formula that cannot be read."""
    parse_formula(formula.strip())
    return formula.strip()


def _named(name: str) -> str:
    if not name:
        raise PrepworkError("a column's name cannot be empty.")
    return name


Column = Annotated[str, Syntax("column", _read_name, quote_column)]
Columns = tuple[Annotated[Selector, Syntax("column", _read_selector, _write_selector)], ...]
Parts = tuple[Annotated[Selector | Verbatim, Syntax("part", _read_part, _write_selector)], ...]
Order = tuple[Annotated[SortKey, Syntax("order", _read_sort_key, _write_sort_key)], ...]
Formula = Annotated[str, AfterValidator(_readable), Syntax("formula", lambda _, source: source, str)]
Measure = Annotated[str, AfterValidator(_readable), Syntax("measure", lambda _, source: source, str)]
# A formula too, but in a form a word that is none stands for itself.
Value = Annotated[str, AfterValidator(_readable), Syntax("value", lambda _, source: source, str)]
Branch = Annotated[tuple[Formula, Value], Syntax("branch", _read_branch, "[{0[0]},{0[1]}]".format)]
ValueBranch = Annotated[tuple[Value, Value], Syntax("value branch", _read_branch, "[{0[0]},{0[1]}]".format)]
Replacement = Annotated[
    tuple[str, str], Syntax("replacement", _read_replacement, lambda p: f"[{quote(p[0])},{quote(p[1])}]")
]
Dataset = Annotated[str, Syntax("dataset", _read_name, quote_column)]
Name = Annotated[str, AfterValidator(_named), Syntax("name", _read_name, quote)]
Pair = Annotated[tuple[str, Name], Syntax("pair", _read_pair, lambda p: f"[{quote_column(p[0])},{quote(p[1])}]")]

_PLAIN: dict[Any, Syntax] = {
    str: Syntax("text", _read_text, quote),
    int: Syntax("whole", lambda node, _: constant(node, int), str),
    bool: Syntax("flag", lambda node, _: constant(node, bool), lambda flag: str(flag).lower()),
    Pattern: Syntax("pattern", lambda node, _: constant(node, Pattern), str),
    DataType: Syntax("type", lambda node, _: constant(node, DataType), _write_type),
}


@dataclass(frozen=True)
class Parameter:
    """One field of a step."""

    field: str
    name: str  # in Wrangle
    title: str
    help: str | None
    syntax: Syntax
    many: bool
    choices: Sequence[str]
    required: bool
    default: Any
    advanced: bool


def describe(annotation: Any) -> tuple[Syntax, bool, Sequence[str]]:
    """An annotation's syntax, whether it holds many values, and its choices."""
    origin, inner = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        syntax = next((marker for marker in inner if isinstance(marker, Syntax)), None)
        return (syntax, False, ()) if syntax else describe(inner[0])
    if origin is Literal:
        return Syntax("choice", lambda node, _: constant(node, annotation), str), False, inner
    if origin is tuple:
        syntax, _, choices = describe(inner[0])
        return syntax, True, choices
    return describe(inner[0]) if type(None) in inner else (_PLAIN[annotation], False, ())
