from datetime import UTC, datetime
from pathlib import Path
from typing import ClassVar, Literal

import polars as pl
from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..formulas import Scope
from ..table import FILE, ORIGIN, ROW, SHEET, Cells, Context, Moments, Numbers, Table, Texts
from ..table.sites import fetch
from ..table.types import TEXT
from ..wording import listed
from .parameters import Dataset
from .step import Step

Item = Literal[
    "source_system",
    "source_path",
    "source_file",
    "source_sheet",
    "source_row",
    "source_created",
    "date_imported",
    "date_wrangled",
    "wrangled_by",
]

_SYSTEMS = {
    "Database": "^db://",
    "JSON": r"(?i)\.(nd)?jsonl?(\.\w+)?$",
    "Parquet": r"(?i)\.parquet(\.\w+)?$",
    "Delimited text": "",
}


class Metadata(Step):
    """Add columns that say where each row came from, when, and who ran the recipe; or those of a one-row dataset.

    Example: metadata add: source_file, source_row, date_wrangled
    """

    verb = "metadata"
    title = "Add metadata"
    known_as: ClassVar = ("insert metadata", "file name", "source row", "provenance", "audit columns")

    add: tuple[Item, ...] = Field(default=(), title="Columns to add")
    with_: Dataset | None = Field(default=None, title="Every column of this one-row dataset")

    def summary(self) -> str:
        return "Add " + listed([*self.add, *([f"the columns of {self.with_}"] if self.with_ else [])], most=10)

    def from_context(self, context: Context) -> object:
        return f"{context.now:%Y-%m-%d}", context.user, sorted(context.imported.items())

    def apply(self, table: Table) -> Table:
        if not (self.add or self.with_):
            raise IncompleteError("choose what to add.")
        scope = Scope(table)
        new: list[tuple[str, Cells]] = [(item, _cells(item, scope)) for item in dict.fromkeys(self.add)]
        table = scope.table
        if self.with_:
            table, other = table.adopt(table.context.others.whole(self.with_))
            row = fetch(other.frame.drop(*ORIGIN).head(2))
            if row.height != 1:
                raise PrepworkError(f'"{self.with_}" must have one row, and it has {"more" if row.height else "none"}.')
            new += [(column.name, column.cells.at(pl.lit(row[column.id]).first())) for column in other.columns]
        return table.insert(new)


def _cells(item: Item, scope: Scope) -> Cells:
    context = scope.table.context
    match item:
        case "date_wrangled":
            return Moments(pl.lit(context.now.date()), "date")
        case "wrangled_by":
            return Texts(pl.lit(context.user or None, pl.String), TEXT)
        case "source_row":
            return Numbers(scope.origin(ROW), digits=10)
        case "source_created" | "date_imported":
            when = {p: _created(p) if item == "source_created" else at for p, at in context.imported.items()}
            dates = {path: moment and moment.date() for path, moment in when.items()}
            files = scope.origin(FILE).str.replace("!/.*", "")  # the archive, of a file inside one
            return Moments(files.replace_strict(dates, default=None, return_dtype=pl.Date), "date")
    file, sheet = scope.origin(FILE), pl.col(SHEET)
    systems = (pl.when(file.str.contains(sign)).then(pl.lit(name)) for name, sign in _SYSTEMS.items())
    system = pl.coalesce(pl.when(sheet.is_not_null()).then(pl.lit("Excel")), *systems)
    texts = {
        "source_system": system,
        "source_path": file,
        "source_file": file.str.extract("[^/]*$", 0),
        "source_sheet": sheet,
    }
    return Texts(texts[item], TEXT)


def _created(path: str) -> datetime | None:
    """The earlier of a file's times: a copy is made after its content was, and Linux does not tell the birth."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return datetime.fromtimestamp(min(getattr(status, "st_birthtime", status.st_mtime), status.st_mtime), UTC)
