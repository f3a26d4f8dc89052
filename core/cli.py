"""The `prepwork` command. Each subcommand imports only what it needs, so that a small run starts quickly."""

import gc
import os
import runpy
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from .errors import PrepworkError, explain
from .wording import counted

app = typer.Typer(
    help="Self-service data preparation. With no command, starts the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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


@app.command()
def apply(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Files, stacked by column name.")],
    recipe: Annotated[Path | None, typer.Option(metavar="FILE", help="Wrangle text, a step a line.")] = None,
    others: Annotated[
        list[str] | None, typer.Option("--with", metavar="NAME=PATH", help="A dataset that steps name. Repeatable.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="A .csv, .tsv, .xlsx or .parquet file.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="By default the first with data.")] = None,
    separator: Annotated[str | None, typer.Option(metavar="CHAR", help="Or the word tab. Else detected.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="Such as cp1252. Else detected.")] = None,
    header_row: Annotated[int | None, typer.Option(min=0, metavar="N", help="0 for none. Else detected.")] = None,
) -> None:
    """Run a recipe on files, with no catalog. Writes CSV to standard output unless OUT is given."""
    from .workspace import standalone

    named = {name: path for name, _, path in (pair.partition("=") for pair in others or ())}
    if not all([*named, *named.values()]) or len(named) < len(others or ()):
        raise typer.BadParameter("write NAME=PATH, with each name once.", param_hint="--with")
    options = standalone.ReadOptions(sheet=sheet, separator=separator, encoding=encoding, header_row=header_row)
    with _progress_bar(shown=output is not None or not sys.stdout.isatty()) as progress:
        steps = _read_recipe(recipe) if recipe else ""
        result = standalone.apply(
            inputs, steps, output or sys.stdout.buffer, others=named, options=options, progress=progress
        )
    _warn(result.warnings)


@app.command()
def run(
    target: Annotated[str, typer.Argument(metavar="FLOW[/DATASET] | FILE.flow.toml")],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where a flow file's sources are.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the results.")] = None,
) -> None:
    """Run a flow or one of its datasets from the catalog, or a flow file."""
    if target.lower().endswith(".toml"):
        from .workspace.flow_runs import run_flow_file

        with _progress_bar() as progress:
            reports = run_flow_file(target, data, out or ".", progress=progress)
        for path, report in reports.items():
            _warn(report.warnings)
            print(f"{path}: {counted(report.rows_in, 'row')} in, {report.rows_out:,} out")
        return
    if data:
        raise typer.BadParameter("it applies only to a flow file.", param_hint="--data")
    from .workspace.workspace import Workspace

    workspace = Workspace()
    with _progress_bar() as progress:
        jobs = workspace.jobs.wait(workspace.jobs.submit_named(target), progress)
    for job in jobs:
        _warn(job.warnings)
        name = workspace.datasets.get(job.dataset_id).name
        if not job.has_result:
            print(f"{name}: job {job.id}. {job.message}")
            continue
        saved = f", saved as {workspace.jobs.export_into(job.id, out)}" if out else ""
        print(f"{name}: job {job.id}, {counted(job.rows_in or 0, 'row')} in, {job.rows_out:,} out{saved}")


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
