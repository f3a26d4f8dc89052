"""The `prepwork` command. Each subcommand imports only what it needs, so that a small run starts quickly."""

import gc
import os
import runpy
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .errors import PrepworkError, explain
from .wording import counted

if TYPE_CHECKING:
    from .workspace.connecting import Connecting

app = typer.Typer(
    help="Self-service data preparation. With no command, starts the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
connections = typer.Typer()
app.add_typer(connections, name="connections")


@app.command()
def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
) -> None:
    """Start the app and its worker, for this machine only."""
    script = Path(__file__).resolve().parents[1] / "app.py"
    options = [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * (not browser)
    sys.argv = ["streamlit", "run", str(script), *options]
    runpy.run_module("streamlit", run_name="__main__")


def _option(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def _pairs(given: list[str] | None, option: str) -> dict[str, str]:
    pairs = {name: value for name, _, value in (pair.partition("=") for pair in given or ())}
    if not all([*pairs, *pairs.values()]) or len(pairs) < len(given or ()):
        raise typer.BadParameter(
            f"write NAME={'PATH' if option == '--with' else 'VALUE'}, with each name once.", param_hint=option
        )
    return pairs


Set = Annotated[list[str] | None, _option("A variable's value. Repeatable.", "NAME=VALUE", "--set")]


@app.command()
def apply(
    context: typer.Context,
    inputs: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT...", help="Files, folders or patterns; - is standard input.")
    ] = None,
    recipe: Annotated[Path | None, _option("Wrangle text, a step a line.", "FILE")] = None,
    others: Annotated[
        list[str] | None, _option("A dataset that steps name. Repeatable.", "NAME=PATH", "--with")
    ] = None,
    output: Annotated[
        str | None, _option("A .csv, .tsv, .xlsx, .parquet or .jsonl file.", "OUT", "--output", "-o")
    ] = None,
    variables: Set = None,
    # Each of these is the read option of its name.
    separator: Annotated[str | None, _option("Or tab, space or fixed. Else detected.", "CHAR")] = None,
    encoding: Annotated[str | None, _option("Such as cp1252. Else detected.", "NAME")] = None,
    quotes: Annotated[str, _option("Inside a quoted cell: double, backslash, or none.", "HOW")] = "double",
    widths: Annotated[str | None, _option("Of fixed-width columns.", "N,N,...")] = None,
    header_row: Annotated[int | None, typer.Option(min=0, metavar="N", help="0 for none. Else detected.")] = None,
    header_rows: Annotated[int | None, _option("How many rows the header has.", "N")] = None,
    range: Annotated[str | None, _option("The cells to read, such as B3:F40 or B3:F.", "RANGE")] = None,
    keep_title: Annotated[bool, _option("Make a column of what is above the header.", None, "--keep-title")] = False,
    keep_blank_rows: Annotated[bool, _option("Keep them as rows.", None, "--keep-blank-rows")] = False,
    sheet: Annotated[list[str] | None, _option("Several, or one with a *, are stacked.", "NAME")] = None,
    skip_sheets: Annotated[list[str] | None, _option("Stack all sheets but this.", "NAME", "--skip-sheet")] = None,
    fill_merged: Annotated[bool | None, _option("Repeat a merged cell's value in all of its cells.")] = None,
    member: Annotated[str | None, _option("The file or files to read in a zip archive.", "NAME")] = None,
    records: Annotated[str | None, _option("Where the list is in JSON, such as data.items.", "PATH")] = None,
    flatten: Annotated[bool, _option("Make columns of the objects inside JSON records.")] = True,
    decimal: Annotated[str | None, _option("The decimal mark, where values leave it open.", ".|,")] = None,
    first: Annotated[str | None, _option("In dates, where values leave it open.", "day|month")] = None,
    connection: Annotated[str | None, _option("To a database or a store.", "NAME")] = None,
    table: Annotated[str | None, _option("To read, in place of INPUT.", "NAME")] = None,
    query: Annotated[str | None, _option("To read, in place of INPUT.", "SQL")] = None,
    out_connection: Annotated[str | None, _option("For the output, if not the same.", "NAME")] = None,
    out_table: Annotated[str | None, _option("To write, in place of OUT.", "NAME")] = None,
    mode: Annotated[str, _option("For the table: create (the default), replace, append or upsert.", "MODE")] = "create",
    keys: Annotated[list[str] | None, _option("Of an upsert. Repeatable.", "COLUMN", "--key")] = None,
) -> None:
    """Run a recipe on files or a table, with no catalog. Writes CSV to standard output unless told otherwise."""
    from .workspace.standalone import Output, ReadOptions, apply

    named, values = _pairs(others, "--with"), _pairs(variables, "--set")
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
    with _progress_bar(shown=bool(is_saved) or not sys.stdout.isatty()) as progress, _spooled(inputs or []) as files:
        steps = _read_recipe(recipe) if recipe else ""
        result = apply(files, steps, target, others=named, options=options, variables=values, progress=progress)
    _warn(result.warnings)


@app.command()
def run(
    target: Annotated[str, typer.Argument(metavar="FLOW[/DATASET] | FILE.flow.toml")],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where a flow file's sources are.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the results.")] = None,
    variables: Set = None,
) -> None:
    """Run a flow or one of its datasets from the catalog, or a flow file."""
    if target.lower().endswith(".toml"):
        from .workspace.flow_runs import run_flow_file

        with _progress_bar() as progress:
            reports = run_flow_file(target, data, out or ".", variables=_pairs(variables, "--set"), progress=progress)
        for path, report in reports.items():
            _warn(report.warnings)
            print(f"{path}: {counted(report.rows_in, 'row')} in, {report.rows_out:,} out")
        return
    if data:
        raise typer.BadParameter("it applies only to a flow file.", param_hint="--data")
    from .workspace.workspace import Workspace

    workspace = Workspace()
    with _progress_bar() as progress:
        jobs = workspace.jobs.wait(workspace.jobs.submit_named(target, _pairs(variables, "--set")), progress)
    for job in jobs:
        _warn(job.warnings)
        name = workspace.datasets.get(job.dataset_id).name
        if not job.has_result:
            print(f"{name}: job {job.id}. {job.message}")
            continue
        saved = f", saved as {workspace.jobs.export_into(job.id, out)}" if out else ""
        print(f"{name}: job {job.id}, {counted(job.rows_in or 0, 'row')} in, {job.rows_out:,} out{saved}")
        for output in job.written:
            print(f"{name}: wrote {output}")


@connections.callback(invoke_without_command=True)
def list_connections(context: typer.Context) -> None:
    """List, add, test or remove connections to databases and stores."""
    for connection in [] if context.invoked_subcommand else _connecting().all():
        print(f"{connection.name}: {connection.kind}, {connection.address}")


@connections.command()
def add(
    context: typer.Context,
    name: str,
    kind: Annotated[str, typer.Argument(help="postgresql, mysql, sqlite or s3.")],
    host: str = "",
    port: int | None = None,
    database: Annotated[str, _option("For SQLite, its file.")] = "",
    user: Annotated[str, _option("For S3, the access key's id.")] = "",
    tls: Annotated[bool, _option("Insist on TLS, with a trusted certificate.")] = False,
    endpoint: Annotated[str, _option("Of S3, if not Amazon's.", "URL")] = "",
    region: str = "",
) -> None:
    """Add a connection."""
    from .workspace.connecting import Connection

    file = {"database": str(Path(database).resolve())} if kind == "sqlite" and database else {}
    _connecting().save(connection := Connection.model_validate(context.params | file))
    print("Saved." + f" Its password is read from {connection.password_variable}." * bool(user))


@connections.command()
def test(name: str) -> None:
    """Try to connect."""
    print(_connecting().test(name))


@connections.command()
def remove(name: str) -> None:
    """Forget a connection."""
    _connecting().delete(name)


def _connecting() -> "Connecting":
    from .workspace.connecting import Connecting

    return Connecting.of_workspace()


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


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


@contextmanager
def _progress_bar(shown: bool = True) -> Iterator[Callable[[float, str], None]]:
    if not (shown and sys.stderr.isatty()):
        yield lambda _share, _doing: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, doing: bar.update(task, completed=share, description=doing)


def main() -> None:
    """Exit status: 0 done, 1 failed, 2 wrong usage."""
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments.insert(0, "serve")
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    try:
        app(arguments, prog_name="prepwork")
    except Exception as error:
        if os.environ.get("PREPWORK_DEBUG"):
            raise
        sys.exit(f"Error: {explain(error)}")
    finally:
        gc.freeze()  # the last collection would take longer than a small run
