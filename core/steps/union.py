from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from ..errors import PrepworkError
from ..formulas.nodes import Node, items, word
from ..formulas.spelling import quote, quote_column
from ..matching import free_name
from ..table import Column, Table
from ..table.stacking import Alignment, stack
from ..table.types import spelled_differently
from ..wording import listed
from .joining import column_of
from .parameters import Dataset, Syntax
from .step import Step


def _read_match(node: Node, _: str) -> tuple[str, ...]:
    words = tuple(word(item) or "" for item in items(node))
    if len(words) != 3 or not all(words):
        raise PrepworkError("three names are needed here: [dataset, its column, 'the column of the result'].")
    return words


def _write_match(match: tuple[str, str, str]) -> str:
    return f"[{quote_column(match[0])},{quote_column(match[1])},{quote(match[2])}]"


Match = Annotated[tuple[str, str, str], Syntax("wizard", _read_match, _write_match)]


class Union(Step):
    """Append the rows of other datasets. No value is lost where types differ.

    Example: union with: archive
    """

    verb = "union"
    title = "Union"
    row_effect = "any"
    known_as: ClassVar = (
        "append",
        "stack",
        "concatenate datasets",
        "combine rows",
    )
    wizard = "union"

    with_: tuple[Dataset, ...] = Field(title="Datasets", min_length=1)
    by: Literal["name", "position"] = Field(default="name", title="Align columns by")
    match: tuple[Match, ...] = Field(default=(), title="Exceptions, each as [dataset, column, 'result column']")
    keep: Literal["all", "shared"] = Field(default="all", title="Columns to keep")

    def summary(self) -> str:
        return f"Union with {listed(self.with_)}, by {self.by}" + ", keeping shared columns" * (self.keep == "shared")

    def alignment(self, tables: Sequence[Table]) -> Alignment:
        """Of all columns, shared or not. The first table is the current one."""
        aligned: dict[str, list[str | None]] = {name: [name, *[None] * len(self.with_)] for name in tables[0].names}
        for place, (dataset, other) in enumerate(zip(self.with_, tables[1:], strict=True), start=1):
            chosen = {column_of(other, dataset, own).name: to for named, own, to in self.match if named == dataset}
            if len(set(chosen.values())) < len(chosen):
                raise PrepworkError(f'two columns of "{dataset}" are matched to the same column.')
            by_position = dict(
                zip(other.names, [name for name in aligned if name not in _hidden(tables[0])], strict=False)
            )
            for own in other.names:
                usual = own if self.by == "name" else by_position.get(own)
                if own not in chosen and (usual is None or usual in chosen.values()):
                    usual = free_name(own, {*aligned, *chosen.values()})
                aligned.setdefault(chosen.get(own) or usual or own, [None] * len(tables))[place] = own
        return aligned

    def made_from(self, column: Column, written: Sequence[str], tables: Sequence[Table]) -> list[tuple[int, str]]:
        return [(place, name) for place, name in enumerate(self.alignment(tables)[column.name]) if name]

    def apply(self, table: Table) -> Table:
        tables = [table, *map(table.context.others.sample, self.with_)]
        aligned = self.alignment(tables)
        if self.keep == "shared":
            aligned = {name: sources for name, sources in aligned.items() if None not in sources}
            if not aligned:
                raise PrepworkError("the datasets share no column.")
        result = stack(tables, aligned)
        for name, conflict in type_conflicts(tables, aligned).items():
            result = result.note(f'"{name}" mixes {conflict}. Every cell keeps its text and its meaning.')
        for name in sorted(name for name in _hidden(table) if any(aligned.get(name, [])[1:])):
            result = result.note(f'"{name}" is hidden, so what the other datasets have in it is hidden too.')
        return result


def _hidden(table: Table) -> set[str]:
    return {column.name for column in table.columns if column.hidden}


def type_conflicts(tables: Sequence[Table], aligned: Alignment) -> dict[str, str]:
    conflicts = {}
    for name, sources in aligned.items():
        met = [table.cells(source) for table, source in zip(tables, sources, strict=True) if source is not None]
        types = dict.fromkeys(cells.type for cells in met if not cells.is_empty)
        kinds = dict.fromkeys(type.kind.family.label for type in types)
        if len(kinds) > 1 or spelled_differently(types):
            conflicts[name] = listed(kinds if len(kinds) > 1 else types)
    return conflicts
