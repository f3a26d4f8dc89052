"""Cells passed along from several places into one column, as IF, COALESCE and stacking do.

Each keeps its text and its value, even where `03/04/2026` meets `04/03/2026` from a month-first column.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import cast

import polars as pl

from .arithmetic import aligned
from .cells import Booleans, Cells, Missing, Moments, Numbers
from .texts import Texts
from .types import DataType, Kind


@dataclass(frozen=True, eq=False)
class Blended(Cells):
    """Each cell is a struct of its text and the value that the text had where it came from."""

    values: Cells

    @property
    def type(self) -> DataType:
        return self.values.type

    def text(self) -> pl.Expr:
        return self.expr.struct.field("text")

    def _read(self, kind: Kind) -> Cells:
        return self if kind is Kind.TEXT else self.values.at(self.expr.struct.field("value"))

    def all_read_as(self, kind: Kind) -> bool:
        return kind is Kind.TEXT


def blend(sources: Sequence[Cells], choose: Callable[[list[pl.Expr]], pl.Expr]) -> Cells:
    """`choose` gets the sources' expressions, all of one type, and picks among them."""
    parts = in_one_type(sources)
    return parts[0].at(choose([part.expr for part in parts]))


def in_one_type(sources: Sequence[Cells]) -> Sequence[Cells]:
    """The same cells, stored alike."""
    sources = [spelled_like(cells, sources) for cells in sources]
    filled = [cells for cells in sources if not isinstance(cells, Missing)]
    if not filled:
        return sources
    if len(filled) == 1:
        return [cells if cells is filled[0] else filled[0].at(pl.when(False).then(filled[0].expr)) for cells in sources]
    for computed in (Numbers, Booleans, Moments):
        if all(isinstance(cells, computed) for cells in filled) and len({_grain(cells) for cells in filled}) == 1:
            return comparable_values(sources, filled[0].type.kind)
    types = {cells.type for cells in filled}
    if len(types) == 1 and not any(isinstance(cells, Blended) for cells in filled):
        fixed = all(isinstance(cells, Texts) and cells.fixed for cells in filled)
        declared = filled[0].type if fixed or filled[0].type.kind is not Kind.TEXT else None
        return [Texts(cells.text(), declared, fixed) for cells in sources]
    kinds = {type.kind.family for type in types} - {Kind.TEXT}
    spelled = any(cells.type.format or isinstance(cells, Blended) for cells in filled)
    if len(kinds) != 1 or not spelled:
        return [Texts(cells.text()) for cells in sources]
    # A computed 1.125 must not be taken for a thousand by whoever reads a column of decimal commas.
    kind = kinds.pop()
    commas = kind is Kind.NUMBER and any(type.point == "," for type in types)
    texts = [
        c.text().str.replace(".", ",", literal=True) if commas and isinstance(c, Numbers) else c.text() for c in sources
    ]
    return [
        Blended(pl.when(text.is_not_null()).then(pl.struct(text=text, value=values.expr)), values)
        for text, values in zip(texts, comparable_values(sources, kind), strict=True)
    ]


def spelled_like(cells: Cells, peers: Sequence[Cells]) -> Cells:
    """Text in a formula is read in the format of the column that it meets, if it fits that."""
    if isinstance(cells, Texts) and cells.constant:
        for type in (peer.type for peer in peers):
            if type.format and pl.select(type.fits(cells.expr)).item():
                return cells.typed(type, fixed=False)
    return cells


def _grain(cells: Cells) -> str | None:
    return cells.grain if isinstance(cells, Moments) else None


def comparable_values(sources: Sequence[Cells], kind: Kind) -> Sequence[Cells]:
    values = [cells.read(kind) for cells in sources]
    if kind is Kind.NUMBER:
        return aligned(cast(list[Numbers], values))
    if len({_grain(cells) for cells in values}) > 1:
        return [Moments(cast(Moments, cells).datetime()) for cells in values]
    return values


def either(condition: pl.Expr, then: Cells, otherwise: Cells) -> Cells:
    return blend([then, otherwise], lambda exprs: pl.when(condition).then(exprs[0]).otherwise(exprs[1]))


def shared_kind(a: Cells, b: Cells) -> Kind | None:
    """What two sides are compared as, if not as text."""
    kinds = [cells.type.kind.family for cells in (a, b) if cells.type.kind.family is not Kind.TEXT]
    kinds.sort(key=lambda kind: kind is not Kind.BOOLEAN)  # so that a column of 1 and 0 can equal true
    return next((kind for kind in kinds if a.reads_as(kind) and b.reads_as(kind)), None)
