"""`prepwork job`: looking into a job of the catalog, and deciding on a held one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import PrepworkError
from .running import show_ended
from .terminal import open_workspace, option, progress_bar, warn

if TYPE_CHECKING:
    from ..insight.view import View

job = typer.Typer(help="Report on a job, trace its rows, and accept or reject a held one.", no_args_is_help=True)

Id = Annotated[int, typer.Argument(metavar="JOB")]
_ROWS_SHOWN = 20


def _print_rows(view: "View", most: int | None = None) -> None:
    print(view.to_frame().head(most or view.rows).write_csv(), end="")


@job.command()
def report(id: Id, html: Annotated[bool, option("As one HTML file, and not as JSON.", None, "--html")] = False) -> None:
    """Print its sources, row accounts, rules and drift."""
    if not (found := open_workspace().proofs.report(id)):
        raise PrepworkError(f"Job {id} computed no rows, and has no report.")
    typer.echo((found.to_html() if html else found.to_json()).encode())


@job.command()
def rows(
    id: Id, step: int, figure: Annotated[str, typer.Argument(help="Such as removed, added or unmatched.")]
) -> None:
    """Print the first 1,000 rows behind a figure of a step's account, as CSV."""
    _print_rows(open_workspace().proofs.rows_behind(id, step, figure))


@job.command()
def trace(id: Id, row: Annotated[int, typer.Argument(min=1, help="The result's first row is 1.")], column: str) -> None:
    """Show where a value of its result came from."""
    from ..workspace.proofs import Members
    from ..workspace.telling import event_in_words, shown

    found = open_workspace().proofs.trace(id, row - 1, column)
    print(f"{column} = {shown(found.value)}")
    for event in found.events:
        print(*event_in_words(event), sep="\n  ")
        if isinstance(event, Members):
            _print_rows(event.view, _ROWS_SHOWN)
    warn(found.notes)


@job.command()
def find(
    id: Id,
    value: Annotated[str, typer.Argument(help="In any cell of a source row.")] = "",
    row: Annotated[int | None, option("A source row's number, in place of a value.", "N")] = None,
    file: Annotated[str, option("Only in source files with this in their path.", "TEXT")] = "",
) -> None:
    """Show what became of a source row."""
    from ..workspace.telling import turn_in_words, verdict

    if not value and row is None:
        raise typer.BadParameter("give a value, or --row.", param_hint="VALUE")
    fates, total = open_workspace().proofs.find(id, value, row=row, file=file)
    if not total:
        raise PrepworkError("No source of this job has such a row.")
    for fate in fates:
        print(f"{fate.start.place}: {verdict(fate)}")
        for heading, happened in map(turn_in_words, fate.turns):
            print(f"  {heading}\n    {happened}")
    warn([f"These are the first {len(fates)} of {total:,} such rows."] * (total > len(fates)))


@job.command()
def accept(
    id: Id, out: Annotated[Path | None, option("Also save its result here, as run does.", "DIR")] = None
) -> None:
    """Publish a held job's rows."""
    workspace = open_workspace()
    with progress_bar() as progress:
        ended = workspace.jobs.wait([workspace.reviews.accept(id)], progress)
    show_ended(workspace, ended, out)


@job.command()
def reject(id: Id) -> None:
    """Discard a held job's rows."""
    open_workspace().reviews.reject(id)


@job.command()
def keep(results: int, days: int) -> None:
    """Keep each dataset's newest RESULTS results, and all of the last DAYS days. Older ones are deleted."""
    open_workspace().reviews.keep(results, days)
