"""Gives a formula its meaning on one table: checks each node's type, and computes it into the table's frame."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, reduce
from typing import Any, TypeVar, cast, get_args, get_origin

import polars as pl

from ..errors import PrepworkError, placed
from ..matching import did_you_mean
from ..table import FILE, ROW, Booleans, Cells, DataType, Kind, Missing, Moments, Numbers, Table, Texts, json_text
from ..table.blending import spelled_like
from ..table.coding import Coded, Coding
from ..table.groups import Groups, is_large
from ..table.types import ARRAY, OBJECT
from ..variables import BUILT_IN
from ..wording import counted
from .constants import constant, is_constant
from .nodes import Array, Call, ColumnName, Constant, Node, Qualified, Special, items
from .ordering import Ordering, SortKey
from .parser import parse_formula
from .registry import Boolean, Entries, Function, Items, Real, Text, Whole, find_function

SomeCells = TypeVar("SomeCells", bound=Cells)

_TRUTHS: dict[str, str | bool] = {"true": True, "false": False}


class Scope:
    """Each result is stored as it is made, so that no expression is repeated. `table` is the table that holds them."""

    def __init__(self, table: Table, group: Sequence[str] = (), order: Sequence[SortKey] = ()) -> None:
        self.table = table
        self.groups = Groups(table, table.keys(group))
        self.group = self.groups.keys
        self.order, self.ordering = order, Ordering.of(table, order)
        self.current: str | None = None  # the column that `$col` means
        self.formula = ""  # the text that the nodes being bound point into
        self._counted_rows = pl.lit(True)
        self._kept: list[tuple[str, pl.Expr]] = []
        self._read: dict[tuple[int, Kind], tuple[Cells, Cells]] = {}

    def cells(self, formula: str) -> Cells:
        self.formula = formula
        return self.bind(parse_formula(formula))

    def condition(self, formula: str) -> pl.Expr:
        """A missing condition counts as not true."""
        self.formula = formula
        return cast(pl.Expr, self.argument(parse_formula(formula), Boolean)).fill_null(False)

    def for_each(self, names: Sequence[str], compute: Callable[[str], Cells]) -> dict[str, Cells]:
        """With `$col` as each column in turn. Their results are stored side by side: stored one after another, the
        plan would grow with the square of their number."""
        _ = self.position
        start, results = self.table, {}
        layers: defaultdict[int, dict[str, pl.Expr]] = defaultdict(dict)
        is_layered = len(names) > 1 and not (self.group and is_large(start))
        for name in names:
            self.table = self.table.coded_as(start.coding) if is_layered else self.table
            self.current, self._kept, self._read = name, [], {}
            results[name] = compute(name)
            for depth, (id, expr) in enumerate(self._kept):
                layers[depth][id] = expr
        if is_layered:
            self.table = self.table.coded_as(reduce(Coding.computing, layers.values(), start.coding))
        return results

    # What functions use

    def keep(self, cells: SomeCells) -> SomeCells:
        self.table, (stored,) = self.table.store([cells])
        self._kept.append((stored.id, cells.expr))
        return cast(SomeCells, stored.cells)

    def by_groups(self, expr: pl.Expr) -> pl.Expr:
        """For what looks only at the rows of the same group."""
        self.table, result = self.groups.within(self.table, expr)
        return result

    def windowed(self, expr: pl.Expr) -> pl.Expr:
        """Within each group, and in the order."""
        if self.position is None and not self.group:
            return expr
        return self.by_groups(expr.over(self.group or None, order_by=self.position))

    def moved(self, cells: Cells, move: Callable[[pl.Expr], pl.Expr]) -> Cells:
        """Cells from other rows of the window, chosen by no more than their being filled. So their codes will do."""
        if not (coded := self.table.coding.of(cells.expr)):
            return self.keep(cells.at(self.windowed(move(cells.expr))))
        places = self.windowed(move(coded.filled_places())).fill_null(len(coded.values))
        result = Coded(f"moved {self.table.ids_used}", coded.values.extend_constant(None, 1))
        self.table = self.table.carrying({result.code: places})
        self._kept.append((result.code, places))
        kept = self.keep(cells.at(result.gathered()))
        self.table = self.table.coded_as(self.table.coding.adding({kept.expr.meta.output_name(): result}))
        return kept

    def read(self, cells: Cells, kind: Kind, *, report: bool = True) -> Cells:
        """The cells as numbers, dates or truth values, reporting those that cannot be read so."""
        if (id(cells), kind) not in self._read:
            values = cells.read(kind)
            self._read[id(cells), kind] = cells, values if values is cells else self.keep(values)
        values = replace(self._read[id(cells), kind][1], label=cells.label)
        if report and not cells.all_read_as(kind):
            self._report_unread(cells, values.expr, kind)
        return values

    def _report_unread(self, cells: Cells, values: pl.Expr, kind: Kind) -> None:
        self.warn(
            cells.expr.is_not_null() & values.is_null(),
            lambda rows: f"{cells.label} is not {kind.noun} in {counted(rows, 'row')}, and counts as missing there.",
            f"{cells.label} is mismatched".replace('"', ""),
        )

    def warn(self, rows: pl.Expr, message: Callable[[int], str], figure: str = "") -> None:
        self.table = self.table.warn(rows & self._counted_rows, message, figure)

    def origin(self, part: str) -> pl.Expr:
        self.warn(
            pl.col(ROW).is_null(),
            lambda rows: (
                f"{counted(rows, 'row comes', 'rows come')} from no single source row, as after an aggregate, "
                "so the source's file and row are missing there."
            ),
        )
        return pl.col(part)

    @contextmanager
    def only_where(self, rows: pl.Expr) -> Iterator[None]:
        """Report nothing about rows whose result is not used."""
        before, self._counted_rows = self._counted_rows, self._counted_rows & rows
        try:
            yield
        finally:
            self._counted_rows = before

    @cached_property
    def position(self) -> pl.Expr | None:
        """Each row's place in the order, if that is not the table's."""
        if not self.ordering.keys:
            return None
        positions = self.ordering.positions()  # of a large table, each part finds its own
        return positions if self.group and is_large(self.table) else self.keep(Numbers(positions)).expr

    # Nodes

    def bind(self, node: Node) -> Cells:
        with placed(self.formula, node.start, node.end):
            match node := self.resolved(node):
                case ColumnName(name=name):
                    return self.column(name)
                case Special(name="col") if self.current is not None:
                    return self.column(self.current)
                case Call():
                    cells = self.call(node)
                case _:
                    cells = self.leaf(node)
        return replace(cells, label=self.source(node))

    def resolved(self, node: Node) -> Node:
        """A variable stands for its value written out: a number if it is plainly one, and else text."""
        if not isinstance(node, Special) or (value := self.table.context.variables.get(node.name)) is None:
            return node
        is_number = re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", value)
        return Constant(node.start, node.end, Decimal(value) if is_number else _TRUTHS.get(value, value))

    def source(self, node: Node) -> str:
        text = self.formula[node.start : node.end]
        return text if len(text) <= 60 else text[:59] + "…"

    def column(self, name: str) -> Cells:
        return replace(self.table.cells(name), label=f'"{name}"')

    def leaf(self, node: Node) -> Cells:
        match node:
            case Constant(value=str(text)):
                return Texts.of(text) if text else Missing()
            case Constant(value=bool(truth)):
                return Booleans(pl.lit(truth))
            case Constant(value=Decimal() as number):
                return Numbers.of(number)
            case Array(items=elements):
                return self.keep(Texts(json_text.array_of(map(self._element, elements)), ARRAY))
            case Special(name="sourcerownumber"):
                return Numbers(self.origin(ROW), digits=10)
            case Special(name="filepath"):
                return self.keep(Texts(self.origin(FILE), DataType(Kind.TEXT)))
            case Qualified(dataset=dataset, column=column):
                raise PrepworkError(f"a column name with a dot goes in braces: {{{dataset}.{column}}}.")
            case Special(name="col"):
                raise PrepworkError("$col has a meaning only in a set step.")
            case Special(name=name):
                hint = did_you_mean(f"${name}", (f"${known}" for known in (*BUILT_IN, *self.table.context.variables)))
                raise PrepworkError(f"no ${name}.{hint or ' Give the flow a variable of that name.'}")
        raise PrepworkError("a pattern cannot stand here.")

    def _element(self, node: Node) -> pl.Expr:
        """A number or a truth value that is written out keeps its type."""
        cells = self.bind(node)
        return (
            cells.text() if isinstance(node, Constant) and not isinstance(node.value, str) else json_text.as_json(cells)
        )

    def call(self, node: Call) -> Cells:
        with placed(self.formula, node.start, node.start + len(node.name)):
            function = find_function(node.name)
        result, inputs = self.invoke(function, node)
        if isinstance(result, Missing):
            return result
        if function.reach == "window" and not result.expr.meta.is_column():
            result = result.at(self.windowed(result.expr))
        elif function.reach == "aggregate" and self.group:
            result = result.at(self.by_groups(result.expr.over(self.group)))
        if isinstance(result, Texts) and not result.evidence:
            result = replace(result, made_from=self._first_column(node))
        result = self.keep(result)
        if function.reach == "aggregate":
            inputs = [given.count().over(self.group) > 0 if self.group else given.count() > 0 for given in inputs]
        else:
            inputs = [given.is_not_null() for given in inputs]
        return self.report_failures(function, node, result, inputs)

    def _first_column(self, node: Node) -> Cells | None:
        for inner in node.walk():
            is_current = isinstance(inner, Special) and inner.name == "col"
            name = self.current if is_current else inner.name if isinstance(inner, ColumnName) else None
            if name is not None and name in self.table.names:
                return self.table.cells(name)
        return None

    def report_failures(self, function: Function, node: Call, result: Cells, given: list[pl.Expr]) -> Cells:
        overflow = isinstance(result, Numbers) and result.guarded
        reason = "it passes 38 digits" if overflow else function.fails
        if reason and given:
            source = self.source(node)
            self.warn(
                result.expr.is_null() & pl.all_horizontal(given),
                lambda rows: f"{source} is missing in {counted(rows, 'row')}, because {reason}.",
            )
        return replace(result, guarded=False) if isinstance(result, Numbers) else result

    def invoke(self, function: Function, node: Call) -> tuple[Cells, list[pl.Expr]]:
        """The function's result, and those of its arguments that have a value for each row."""
        function.check_count(len(node.arguments))
        values = [
            self.argument(argument, parameter.annotation, whole_column=function.reach != "row")
            for argument, parameter in zip(node.arguments, function.parameters, strict=False)
        ]
        result = function.body(*[self] * ("scope" in function.signature.parameters), *values)
        inputs = [value.expr if isinstance(value, Cells) else value for value in values]
        return function.as_cells(result), [e for e in inputs if isinstance(e, pl.Expr)]

    def argument(self, node: Node, wanted: Any, *, whole_column: bool = False) -> Any:
        """The node as the annotation asks."""
        if type(None) in get_args(wanted):
            wanted = get_args(wanted)[0]
        node = self.resolved(node)
        with placed(self.formula, node.start, node.end):
            if get_origin(wanted) is list:
                return [self.argument(item, get_args(wanted)[0]) for item in items(node)]
            if wanted is Node:
                return node
            if is_constant(wanted):
                return constant(node, wanted)
            cells = self.bind(node)
            if whole_column and isinstance(node, Constant):
                cells = self.keep(cells)  # else SUM(1) would be 1
            return self.convert(cells, wanted)

    def convert(self, cells: Cells, wanted: Any) -> Any:
        if wanted == Text:
            return cells.text()
        if wanted == Boolean:
            return self.read(cells, Kind.BOOLEAN).expr
        if wanted is Moments:
            if cells.constant and self.formula:
                named = (node.name for node in parse_formula(self.formula).walk() if isinstance(node, ColumnName))
                peers = (self.table.cells(name) for name in named if name in self.table.names)
                cells = spelled_like(cells, [peer for peer in peers if peer.type.kind is Kind.DATETIME])
            return self.read(cells, Kind.DATETIME)
        if wanted is Cells:
            return cells
        if wanted in (Items, Entries):
            type = ARRAY if wanted == Items else OBJECT
            valid = self.keep(Texts(pl.when(type.fits(cells.text())).then(cells.text()), type)).expr
            self._report_unread(cells, valid, type.kind)
            return valid
        numbers = cast(Numbers, self.read(cells, Kind.NUMBER))
        if wanted != Whole:
            return numbers.real() if wanted == Real else numbers
        if numbers.scale != 0:
            self._report_unread(numbers, numbers.whole(), Kind.INTEGER)
        return numbers.whole()
