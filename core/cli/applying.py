"""`prepwork apply`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..errors import PrepworkError
from .terminal import Cluster, Set, option, pairs, progress_bar, warn


def apply(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT...", help="Files, folders or patterns; - is standard input.")
    ] = None,
    recipe: Annotated[Path | None, option("Wrangle text, a step a line.", "FILE")] = None,
    others: Annotated[list[str] | None, option("A dataset that steps name. Repeatable.", "NAME=PATH", "--with")] = None,
    output: Annotated[
        str | None, option("A .csv, .tsv, .xlsx, .parquet or .jsonl file.", "OUT", "--output", "-o")
    ] = None,
    variables: Set = None,
    cluster: Cluster = None,
    # Each of these is the read option of its name.
    separator: Annotated[str | None, option("Or tab, space or fixed. Else detected.", "CHAR")] = None,
    encoding: Annotated[str | None, option("Such as cp1252. Else detected.", "NAME")] = None,
    quotes: Annotated[str, option("Inside a quoted cell: double, backslash, or none.", "HOW")] = "double",
    widths: Annotated[str | None, option("Of fixed-width columns.", "N,N,...")] = None,
    header_row: Annotated[int | None, typer.Option(min=0, metavar="N", help="0 for none. Else detected.")] = None,
    header_rows: Annotated[int | None, option("How many rows the header has.", "N")] = None,
    range: Annotated[str | None, option("The cells to read, such as B3:F40 or B3:F.", "RANGE")] = None,
    keep_title: Annotated[bool, option("Make a column of what is above the header.", None, "--keep-title")] = False,
    keep_blank_rows: Annotated[bool, option("Keep them as rows.", None, "--keep-blank-rows")] = False,
    sheet: Annotated[list[str] | None, option("Several, or one with a *, are stacked.", "NAME")] = None,
    skip_sheets: Annotated[list[str] | None, option("Stack all sheets but this.", "NAME", "--skip-sheet")] = None,
    fill_merged: Annotated[bool | None, option("Repeat a merged cell's value in all of its cells.")] = None,
    member: Annotated[str | None, option("The file or files to read in a zip archive.", "NAME")] = None,
    records: Annotated[str | None, option("Where the list is in JSON, such as data.items.", "PATH")] = None,
    flatten: Annotated[bool, option("Make columns of the objects inside JSON records.")] = True,
    decimal: Annotated[str | None, option("The decimal mark, where values leave it open.", ".|,")] = None,
    first: Annotated[str | None, option("In dates, where values leave it open.", "day|month")] = None,
    connection: Annotated[str | None, option("To a database or a store.", "NAME")] = None,
    table: Annotated[str | None, option("To read, in place of INPUT.", "NAME")] = None,
    query: Annotated[str | None, option("To read, in place of INPUT.", "SQL")] = None,
    out_connection: Annotated[str | None, option("For the output, if not the same.", "NAME")] = None,
    out_table: Annotated[str | None, option("To write, in place of OUT.", "NAME")] = None,
    mode: Annotated[str, option("For the table: create (the default), replace, append or upsert.", "MODE")] = "create",
    keys: Annotated[list[str] | None, option("Of an upsert. Repeatable.", "COLUMN", "--key")] = None,
) -> None:
    """Run a recipe on files or a table, with no catalog. Writes CSV to standard output unless told otherwise."""
    from ..workspace.standalone import Output, ReadOptions, apply

    named, values = pairs(others, "--with"), pairs(variables, "--set")
    if not (inputs or table or query):
        raise typer.BadParameter("name a file, or give --table or --query.", param_hint="INPUT")
    given = {name: value for name, value in context.params.items() if name in ReadOptions.model_fields}
    given |= {"sheet": sheet if sheet and sheet[1:] else sheet and sheet[0], "widths": widths and widths.split(",")}
    options = ReadOptions.model_validate({name: value for name, value in given.items() if value not in (None, (), [])})
    wanted = {
        "path": output,
        "table": out_table,
        "mode": mode,
        "keys": keys,
        "connection": out_connection or connection,
    }
    is_saved = output or out_table or keys or mode != "create"
    target = Output.model_validate({k: v for k, v in wanted.items() if v}) if is_saved else sys.stdout.buffer
    with progress_bar(shown=bool(is_saved) or not sys.stdout.isatty()) as progress, _spooled(inputs or []) as files:
        steps = _read_recipe(recipe) if recipe else ""
        result = apply(
            files, steps, target, others=named, options=options, variables=values, cluster=cluster, progress=progress
        )
    warn(result.warnings)


@contextmanager
def _spooled(inputs: list[str]) -> Iterator[list[str]]:
    """With standard input in a file, where `-` names it."""
    if "-" not in inputs:
        yield inputs
        return
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "stdin")).open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield [str(path) if name == "-" else name for name in inputs]


def _read_recipe(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PrepworkError(f"The recipe {path} is not UTF-8 text. Save it as UTF-8.") from None
