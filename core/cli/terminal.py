"""What the subcommands share: kinds of option, warnings and the progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from ..workspace.workspace import Workspace


def open_workspace(user: str | None = None) -> "Workspace":
    from ..workspace.workspace import Workspace

    return Workspace(user=user)


def option(help: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def pairs(given: list[str] | None, flag: str) -> dict[str, str]:
    found = {name: value for name, _, value in (pair.partition("=") for pair in given or ())}
    if not all([*found, *found.values()]) or len(found) < len(given or ()):
        raise typer.BadParameter(
            f"write NAME={'PATH' if flag == '--with' else 'VALUE'}, with each name once.", param_hint=flag
        )
    return found


Set = Annotated[list[str] | None, option("A variable's value. Repeatable.", "NAME=VALUE", "--set")]
Cluster = Annotated[str | None, option("A Dask scheduler to run it on, such as tcp://host:8786.", "ADDRESS")]


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)


@contextmanager
def progress_bar(shown: bool = True) -> Iterator[Callable[[float, str], None]]:
    if not (shown and sys.stderr.isatty()):
        yield lambda _share, _doing: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda share, doing: bar.update(task, completed=share, description=doing)
