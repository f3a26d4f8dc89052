"""The rows that the Transformer shows, and what is known about them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from ..insight.view import View
from ..storage.options import ReadOptions
from ..storage.readers.reading import Reading
from ..table import Context, DataType, Table
from ..table.coding import Coding
from ..table.description import Description, restore
from ..wording import counted
from .staging import Survey
from .stepping import doubt_about

SAMPLE_ROWS = 10_000


@dataclass(frozen=True)
class Facts:
    """What a sample knows besides its rows."""

    source_rows: int  # an estimate, unless `complete`
    sampled: int  # how many of them it was made from
    complete: bool  # it was made from every row of the source
    notes: list[str]  # from reading the source
    reading: dict[str, Any] | None  # of its first file
    warnings: list[list[str]]  # for each step so far
    across_rows: bool = False  # a step looked at other rows, and saw only the sample's
    drawn: str = ""  # how it was, if not from the source's first rows


@dataclass(frozen=True)
class Sample:
    key: str
    frame: pl.DataFrame
    columns: Description
    facts: Facts

    def table(self, context: Context | None = None) -> Table:
        return restore(Coding(self.frame.lazy()), self.columns, context or Context())

    @cached_property
    def view(self) -> View:
        return View(self.table().visible(), is_whole=self.facts.complete)

    @cached_property
    def doubts(self) -> dict[str, str]:
        untyped = self.view.table.untyped().items()
        return {name: doubt for name, cells in untyped if (doubt := doubt_about(name, cells))}

    @property
    def names(self) -> list[str]:
        """Of all columns, hidden ones too."""
        return [column["name"] for column in self.columns["columns"]]

    def caption(self, survey: Survey | None = None) -> str:
        """What these rows are, in one line."""
        facts = self.facts
        size = f"{counted(self.frame.height, 'row')}, {counted(len(self.view.table.columns), 'column')}"
        if hidden := len(self.names) - len(self.view.table.columns):
            size += f" and {hidden:,} hidden"
        if facts.complete:
            return f"{size} · All of the data"
        total = f" of about {float(f'{facts.source_rows:.2g}'):,.0f}"
        if survey or (self.reading and self.reading.format == "database"):
            total = f" of {survey.rows:,}" if survey and survey.rows else ""
        first = (
            f"the first {facts.sampled:,}{total} rows" if facts.sampled < facts.source_rows else "a job gives more rows"
        )
        parts = [size, f"Sample: {facts.drawn or first}"]
        parts += ["Totals, ranks and order cover the sample only"] * facts.across_rows
        return " · ".join(parts + ["Types are provisional until the whole source is read"] * (not survey))

    @property
    def is_thin(self) -> bool:
        """Whether steps have left so few of its rows that one drawn here would show more."""
        return not self.facts.complete and self.frame.height * 10 < min(self.facts.sampled, SAMPLE_ROWS)

    @property
    def reading(self) -> Reading | None:
        return Reading.model_validate(self.facts.reading) if self.facts.reading else None

    @property
    def found(self) -> ReadOptions:
        """The read options that were used."""
        return self.reading.found if self.reading else ReadOptions()

    @cached_property
    def choices(self) -> dict[str, tuple[tuple[str, DataType], ...]]:
        """For each column in doubt, the types that would settle it."""
        return {name: self.view.table.untyped()[name].known.inference.choices for name in self.doubts}
