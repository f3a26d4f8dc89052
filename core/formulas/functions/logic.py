"""Comparisons, conditions, missing values and types."""

import operator
from collections.abc import Callable
from typing import Any

import polars as pl

from ...errors import PrepworkError
from ...table import ROW, Booleans, Cells, DataType, Kind, Missing, Moments, Numbers, Texts, blend, either
from ...table.arithmetic import comparable
from ...table.blending import shared_kind, spelled_like
from ...table.types import TEXT, read_boolean
from ..nodes import Node
from ..registry import Boolean, Text, function
from ..scope import Scope


def _values(scope: Scope, a: Cells, b: Cells, kind: Kind, *, report: bool) -> tuple[pl.Expr, pl.Expr]:
    match scope.read(a, kind, report=report), scope.read(b, kind, report=report):
        case Numbers() as left, Numbers() as right:
            return comparable(left, right)
        case Moments() as left, Moments() as right:
            return left.datetime(), right.datetime()
        case left, right:
            return left.expr, right.expr


@function("1.0 == 1", "true")
def equal(scope: Scope, a: Cells, b: Cells) -> Boolean:
    """`a == b`. Compares values where both sides have one, else text. Two missing cells are equal."""
    if isinstance(a, Missing) or isinstance(b, Missing):
        return a.expr.is_null() & b.expr.is_null()
    a, b = spelled_like(a, [b]), spelled_like(b, [a])
    same_text = a.text().eq_missing(b.text())
    kind = shared_kind(a, b)
    if kind is None:
        return same_text
    left, right = _values(scope, a, b, kind, report=False)
    if a.all_read_as(kind) and b.all_read_as(kind):
        return left.eq_missing(right)
    return (left == right).fill_null(same_text)


@function("'a' != NULL()", "true")
def notequal(scope: Scope, a: Cells, b: Cells) -> Boolean:
    """`a != b`. Always the opposite of `==`, so it is true where just one side is missing."""
    return ~equal(scope, a, b)


def _ordering(name: str, sign: str, compare: Callable[[Any, Any], pl.Expr], gives: str) -> None:
    def ordered(scope: Scope, a: Cells, b: Cells) -> Boolean:
        a, b = spelled_like(a, [b]), spelled_like(b, [a])
        if isinstance(a, Booleans) and b.type.kind.family is Kind.NUMBER:
            raise PrepworkError("comparisons cannot be chained. Write 1 < x && x < 3.")
        if kind := shared_kind(a, b):
            return compare(*_values(scope, a, b, kind, report=True))
        if a.type.kind.family is not b.type.kind.family:
            raise PrepworkError(f"{a.label} is {a.type.kind.noun} and {b.label} is {b.type.kind.noun}: no order fits.")
        return compare(a.text(), b.text())

    ordered.__doc__ = f"`a {sign} b`. Missing if either side is. Text is ordered by code point."
    function(f"9 {sign} 10", gives, names=name)(ordered)


_ordering("LESSTHAN", "<", operator.lt, "true")
_ordering("LESSTHANEQUAL", "<=", operator.le, "true")
_ordering("GREATERTHAN", ">", operator.gt, "false")
_ordering("GREATERTHANEQUAL", ">=", operator.ge, "false")


@function("false && NULL()", "false")
def and_(a: Boolean, b: Boolean) -> Boolean:
    """`a && b`. True if both are."""
    return a & b


@function("true || NULL()", "true")
def or_(a: Boolean, b: Boolean) -> Boolean:
    """`a || b`. True if either is."""
    return a | b


@function("!(1 > 2)", "true")
def not_(a: Boolean) -> Boolean:
    """`!a`. The opposite."""
    return ~a


@function("IN('red', ['red', 'blue'])", "true")
def in_(scope: Scope, value: Cells, choices: list[Cells]) -> Boolean:
    """Whether the value equals one of the choices."""
    return pl.any_horizontal(False, *[equal(scope, value, choice) for choice in choices])


def _first_true(scope: Scope, cases: list[tuple[Node, Node]], default: Node | None) -> Cells:
    conditions, results, undecided = [], [], pl.lit(True)
    for condition, result in cases:
        with scope.only_where(undecided):
            conditions.append(scope.argument(condition, Boolean).fill_null(False))
        with scope.only_where(undecided & conditions[-1]):
            results.append(scope.bind(result))
        undecided = ~pl.any_horizontal(conditions)
    with scope.only_where(undecided):
        results.append(scope.bind(default) if default else Missing())

    def choose(exprs: list[pl.Expr]) -> pl.Expr:
        chain: Any = pl
        for condition, expr in zip(conditions, exprs, strict=False):
            chain = chain.when(condition).then(expr)
        return chain.otherwise(exprs[-1])  # type: ignore[no-any-return]

    return blend(results, choose)


@function("IF(1200 >= 1000, 'large', 'small')", "large")
def if_(scope: Scope, condition: Node, then: Node, otherwise: Node | None = None) -> Cells:
    """`condition ? then : otherwise`. A missing condition counts as not true."""
    return _first_true(scope, [(condition, then)], otherwise)


@function("CASE([70 >= 90, 'A', 70 >= 60, 'B', 'C'])", "B")
def case(scope: Scope, conditions_and_results: list[Node]) -> Cells:
    """The result after the first true condition, or the last item if it stands alone."""
    nodes = conditions_and_results
    if len(nodes) < 2:
        raise PrepworkError("CASE needs a list of at least one condition and its result.")
    return _first_true(scope, list(zip(nodes[::2], nodes[1::2], strict=False)), nodes[-1] if len(nodes) % 2 else None)


@function("NULL()", None)
def null() -> Cells:
    """A missing value."""
    return Missing()


@function("COALESCE([NULL(), 'b', 'c'])", "b")
def coalesce(values: list[Cells]) -> Cells:
    """The first value that is not missing."""
    return blend(values or [Missing()], pl.coalesce)


@function("IFMISSING(NULL(), 0)", "0", names="IFMISSING IFNULL")
def ifmissing(value: Cells, otherwise: Cells) -> Cells:
    """The value, or `otherwise` where it is missing."""
    return coalesce([value, otherwise])


@function("ISMISSING(['a', ''])", "true", names="ISMISSING ISNULL")
def ismissing(values: list[Cells]) -> Boolean:
    """Whether any of the values is missing. A cell of spaces is not."""
    return pl.any_horizontal(False, *[value.expr.is_null() for value in values])


@function("ISVALID('2.5', 'Integer')", "false", names="ISVALID VALID")
def isvalid(value: Cells, type: DataType) -> Boolean:
    """Whether the text is valid for the type. With no format given, a column's own format counts."""
    if not type.format and type.kind.family is value.type.kind.family:
        if not isinstance(value, Texts) and type.kind is not Kind.INTEGER:
            return value.value().is_not_null()
        type = DataType(type.kind, value.type.format)
    return type.fits(value.text())


@function("ISMISMATCHED('n/a', 'Float')", "true")
def ismismatched(value: Cells, type: DataType) -> Boolean:
    """Whether there is text that is not valid for the type."""
    return value.expr.is_not_null() & ~isvalid(value, type)


@function("IFVALID('4', 'Integer', 'ok')", "ok")
def ifvalid(value: Cells, type: DataType, instead: Cells) -> Cells:
    """`instead` where the value is valid for the type, else the value."""
    return either(isvalid(value, type), instead, value)


@function("IFMISMATCHED('many', 'Integer', 0)", "0")
def ifmismatched(value: Cells, type: DataType, instead: Cells) -> Cells:
    """`instead` where the value is mismatched for the type, else the value."""
    return either(ismismatched(value, type), instead, value)


def _parsed(scope: Scope, cells: Cells, kind: Kind) -> Cells:
    """A column of numbers keeps its own format."""
    type = DataType(kind, cells.type.format if cells.type.kind.family is Kind.NUMBER else None)
    return scope.keep(Texts(cells.text().str.strip_chars(), type)).read(Kind.NUMBER)


@function("PARSEINT(' 7 ')", "7", fails="it is not a whole number")
def parseint(scope: Scope, text: Cells) -> Cells:
    """The trimmed text as a whole number."""
    return _parsed(scope, text, Kind.INTEGER)


@function("PARSEFLOAT('-1e2')", "-100", fails="it is not a number")
def parsefloat(scope: Scope, text: Cells) -> Cells:
    """The trimmed text as a number."""
    return _parsed(scope, text, Kind.NUMBER)


@function("PARSEBOOL('Yes')", "true", fails="it is not true or false")
def parsebool(text: Text) -> Boolean:
    """The trimmed text as true or false."""
    return read_boolean(text.str.strip_chars())


@function("PARSESTRING(1.50)", "1.5")
def parsestring(text: Text) -> Cells:
    """The value as text, whatever it looks like."""
    return Texts(text, TEXT)


@function("SOURCEROWNUMBER()", ["2", "3", "4", "5"])
def sourcerownumber(scope: Scope) -> Cells:
    """`$sourcerownumber`: the row's number in its source file, where the header counts."""
    return Numbers(scope.origin(ROW), digits=10)
