"""Arrays and objects, which are JSON text. Elements keep their JSON type, and are matched by their text."""

import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from itertools import chain, product, zip_longest
from math import prod
from statistics import multimode
from typing import Any, Literal

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, Kind, Numbers, Texts, arithmetic
from ...table.json_text import as_cell, loads
from ...table.number_formats import PLAIN
from ...table.types import NUMBER
from ...wording import counted
from ..distinct import per_distinct
from ..nodes import Array, Constant, Node, items
from ..registry import Entries, Items, Text, Whole, function
from ..scope import Scope

LONGEST_ARRAY = 1_000_000

_TOO_LONG = f"it would have over {LONGEST_ARRAY:,} elements"
_IS_NUMBER = re.compile(PLAIN).match
_ONLY_NUMBERS = rf'^\s*\[(?:\s*(?:"?{PLAIN[1:-1]}"?|null|"")\s*,?)*\s*\]\s*$'


def _on(compute: Callable[..., Any], json: pl.Expr, *more: pl.Expr, dtype: pl.DataType | None = None) -> pl.Expr:
    """`compute` gets the parsed value. What it returns becomes a cell."""

    def parsed(text: str, *rest: object) -> Any:
        value = loads(text)
        result = None if value is None else compute(value, *rest)
        return result if dtype else as_cell(result)

    return per_distinct(parsed, json, *more, dtype=dtype)


def _on_all(scope: Scope, arrays: Node, compute: Callable[[list[list[Any]]], list[Any] | None]) -> pl.Expr:
    """A missing array counts as empty."""
    nodes = items(arrays)
    if all(isinstance(node, Constant) and not str(node.value).startswith("[") for node in nodes):
        nodes = (arrays,)  # one array, written out
    given = (scope.argument(node, Items).fill_null("[]") for node in nodes)
    return per_distinct(lambda *texts: as_cell(compute([loads(text) or [] for text in texts])), *given)


@function("""PARSEARRAY(' [1, "a"] ')""", '[1,"a"]', fails="it is not an array")
def parsearray(text: Text) -> Items:
    """The text as an array."""
    return _on(lambda value: value if isinstance(value, list) else None, text.str.strip_chars())


@function("""PARSEOBJECT('{"a": 1.50}')""", '{"a":1.50}', fails="it is not an object")
def parseobject(text: Text) -> Entries:
    """The text as an object."""
    return _on(lambda value: value if isinstance(value, dict) else None, text.str.strip_chars())


@function("ARRAYLEN(['a', 'b'])", "2")
def arraylen(scope: Scope, array: Cells) -> Whole:
    """The number of elements; 0 for a missing cell."""
    return pl.when(array.expr.is_null()).then(0).otherwise(_on(len, scope.convert(array, Items), dtype=pl.Int64()))


@function("ARRAYELEMENTAT(['a', 'b'], 1)", "b")
def arrayelementat(array: Items, index: Whole) -> Text:
    """The element at a position from 0; missing if there is none."""
    return _on(lambda values, at: values[at] if 0 <= at < len(values) else None, array, index)


def _places(values: list[Any], wanted: str) -> list[int]:
    return [place for place, value in enumerate(values) if as_cell(value) == wanted]


@function("ARRAYINDEXOF(['a', 'b', 'a'], 'a')", "0")
def arrayindexof(array: Items, value: Text) -> Whole:
    """The first position of the value; missing if it is absent."""
    return _on(lambda *given: min(_places(*given), default=None), array, value, dtype=pl.Int64())


@function("ARRAYRIGHTINDEXOF(['a', 'b', 'a'], 'a')", "2")
def arrayrightindexof(array: Items, value: Text) -> Whole:
    """The last position of the value, counted from the left."""
    return _on(lambda *given: max(_places(*given), default=None), array, value, dtype=pl.Int64())


@function("ARRAYSLICE([1, 2, 3, 4], 1, -1)", "[2,3]")
def arrayslice(array: Items, start: Whole, end: Whole | None = None) -> Items:
    """The elements from `start` up to `end`. Negative positions count from the end."""
    return _on(lambda values, first, last=None: values[first:last], array, start, *([] if end is None else [end]))


def _distinct(values: list[Any]) -> dict[str | None, Any]:
    found: dict[str | None, Any] = {}
    for value in values:
        found.setdefault(value if value == "" else as_cell(value), value)
    return found


@function("ARRAYCONCAT([[1, 2], [2]])", "[1,2,2]")
def arrayconcat(scope: Scope, arrays: Node) -> Items:
    """All elements of the arrays."""
    return _on_all(scope, arrays, lambda lists: [*chain(*lists)])


@function("ARRAYUNIQUE([[1, 2], [2, 3]])", "[1,2,3]")
def arrayunique(scope: Scope, arrays: Node) -> Items:
    """The distinct elements of the arrays, in order of first appearance."""
    return _on_all(scope, arrays, lambda lists: [*_distinct([*chain(*lists)]).values()])


@function("ARRAYINTERSECT([[1, 2], [2, 3]])", "[2]")
def arrayintersect(scope: Scope, arrays: Node) -> Items:
    """The distinct elements that are in every array."""

    def shared(lists: list[list[Any]]) -> list[Any]:
        first, *others = map(_distinct, lists)
        return [value for text, value in first.items() if all(text in other for other in others)]

    return _on_all(scope, arrays, shared)


@function("ARRAYZIP([[1, 2], ['a']])", '[[1,"a"],[2,null]]')
def arrayzip(scope: Scope, arrays: Node) -> Items:
    """The elements paired by position."""
    return _on_all(scope, arrays, lambda lists: list(map(list, zip_longest(*lists))))


@function("ARRAYCROSS([[1, 2], ['a']])", '[[1,"a"],[2,"a"]]')
def arraycross(scope: Scope, arrays: Node) -> Items:
    """Every pairing of their elements, the first array's varying slowest."""

    def crossed(lists: list[list[Any]]) -> list[Any]:
        if prod(map(len, lists)) > LONGEST_ARRAY:
            raise PrepworkError(f"ARRAYCROSS cannot be computed, because {_TOO_LONG}.")
        return list(map(list, product(*lists)))

    return _on_all(scope, arrays, crossed)


@function("ARRAYSORT([10, 9], descending)", "[10,9]")
def arraysort(array: Items, order: Literal["ascending", "descending"] = "ascending") -> Items:
    """By number if every element is one, else by text. `null` comes last."""

    def in_order(values: list[Any]) -> list[Any]:
        filled = [(as_cell(value) or "", value) for value in values if value is not None]
        as_key = Decimal if all(_IS_NUMBER(text) for text, _ in filled) else str
        filled.sort(key=lambda pair: as_key(pair[0]), reverse=order == "descending")
        return [value for _, value in filled] + [None] * (len(values) - len(filled))

    return _on(in_order, array)


@function("ARRAYMERGEELEMENTS(['a', 1], '-')", "a-1")
def arraymergeelements(array: Items, separator: str = "") -> Text:
    """The elements joined as text."""
    return _on(lambda values: separator.join([as_cell(value) or "" for value in values]), array)


@function("ARRAYSTOMAP(['a'], [1, 2], 'more')", '{"a":1,"more":[2]}')
def arraystomap(keys: Items, values: Items, rest: str | None = None) -> Entries:
    """An object. Keys without a value get `null`, and surplus values go under the key `rest`, if that is given."""

    def paired(names: list[Any], text: str) -> dict[str, Any]:
        given = loads(text) or []
        surplus = {rest: given[len(names) :]} if rest and given[len(names) :] else {}
        return {as_cell(name) or "": value for name, value in zip_longest(names, given[: len(names)])} | surplus

    return _on(paired, keys, values)


@function("RANGE(1, 7, 2)", "[1,3,5]", fails=f"its step is 0, or {_TOO_LONG}")
def range_(start: Whole, stop: Whole, step: Whole | None = None) -> Items:
    """The whole numbers from `start` up to, but not including, `stop`."""

    def numbers(first: int, last: int, by: int = 1) -> str | None:
        fits = by and (last - first) / by <= LONGEST_ARRAY
        return f"[{','.join(map(str, range(first, last, by)))}]" if fits else None

    return per_distinct(numbers, start, stop, *([] if step is None else [step]))


@function("""KEYS('{"a": 1, "b": 2}')""", '["a","b"]')
def keys(object: Entries) -> Items:
    """The keys at the object's top."""
    return _on(list, object)


@function("""FILTEROBJECT('{"a": 1, "b": 2}', ['b'])""", '{"b":2}')
def filterobject(object: Entries, keys: list[Text]) -> Entries:
    """The object with only these keys."""
    wanted = (key.fill_null("") for key in keys)
    return _on(lambda entries, *kept: {k: v for k, v in entries.items() if k in kept}, object, *wanted)


def _over_elements(name: str, what: str, gives: str, compute: Callable[[list[Decimal]], Decimal]) -> None:
    def of_numbers(*texts: str) -> str | None:
        with localcontext(prec=60):
            numbers = [Decimal(text) for text in texts if _IS_NUMBER(text)]
            return f"{compute(numbers):f}" if numbers else None

    def aggregate(scope: Scope, array: Node) -> Cells:
        if isinstance(array, Array) and array.items:  # so that each column is read in its own format
            numbers: list[Numbers] = [scope.argument(item, Numbers) for item in array.items]
            if name in _ACROSS:
                return _ACROSS[name](numbers)
            text = per_distinct(of_numbers, *(each.text().fill_null("") for each in numbers))
        else:
            cells = scope.bind(array)
            json = scope.convert(cells, Items)
            if scope.table.has_decimal_commas or (isinstance(cells, Texts) and cells.has_decimal_commas):
                json = json.str.replace_all(r'"(-?[1-9][0-9]{0,2}\.[0-9]{3})"', '"$1?"')  # a thousand, or a decimal
            scope.warn(
                ~json.str.contains(_ONLY_NUMBERS),
                lambda rows: (
                    f"in {counted(rows, 'row')}, {cells.label} has elements "
                    "that are not plain numbers, which are skipped."
                ),
            )
            text = _on(lambda values: of_numbers(*(as_cell(v) or "" for v in values)), json)
        if name in ("LISTAVERAGE", "LISTVAR", "LISTSTDEV"):
            return Numbers.floats(text.cast(pl.Float64))
        return scope.keep(Texts(text, NUMBER)).read(Kind.NUMBER)

    aggregate.__doc__ = f"The {what} of an array's numbers, or of several columns: `{name}([q1, q2])`."
    function(f"{name}([1, 3, 3, 5.0])", gives, names=name)(aggregate)


def _mean(numbers: list[Decimal]) -> Decimal:
    return sum(numbers, Decimal()) / len(numbers)


def _variance(numbers: list[Decimal]) -> Decimal:
    mean = _mean(numbers)
    return _mean([(number - mean) ** 2 for number in numbers])


def _total(numbers: list[Numbers]) -> Numbers:
    numbers = arithmetic.aligned(numbers, spare_digits=len(str(len(numbers))))
    return numbers[0].at(pl.when(_filled(numbers) > 0).then(pl.sum_horizontal(each.expr for each in numbers)))


def _filled(numbers: list[Numbers]) -> pl.Expr:
    return pl.sum_horizontal(each.expr.is_not_null() for each in numbers)


def _pick(choose: Callable[..., pl.Expr]) -> Callable[[list[Numbers]], Numbers]:
    return lambda numbers: (same := arithmetic.aligned(numbers))[0].at(choose(each.expr for each in same))


# Across columns, the everyday ones need no Python.
_ACROSS: dict[str, Callable[[list[Numbers]], Numbers]] = {
    "LISTSUM": _total,
    "LISTAVERAGE": lambda numbers: arithmetic.divide(_total(numbers), Numbers(_filled(numbers))),
    "LISTMIN": _pick(pl.min_horizontal),
    "LISTMAX": _pick(pl.max_horizontal),
}

_over_elements("LISTSUM", "exact total", "12", lambda numbers: sum(numbers, Decimal()))
_over_elements("LISTAVERAGE", "mean", "3", _mean)
_over_elements("LISTMIN", "lowest", "1", min)
_over_elements("LISTMAX", "highest", "5", max)
_over_elements("LISTMODE", "most frequent (on a tie, the lowest)", "3", lambda numbers: min(multimode(numbers)))
_over_elements("LISTVAR", "population variance", "2", _variance)
_over_elements("LISTSTDEV", "population standard deviation", "1.4142135623730951", lambda n: _variance(n).sqrt())
