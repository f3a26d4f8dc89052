"""The `prepwork` command. Each subcommand imports only what it needs, so that a small run starts quickly."""

import gc
import os
import sys

import typer

from ..errors import explain
from .applying import apply
from .connections import connections
from .diffing import diff
from .jobs import job
from .keeping import backup, hand_over, restore
from .running import run
from .serving import serve, worker

app = typer.Typer(
    help="Self-service data preparation. With no command, starts the app.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


app.command()(serve)
app.command()(apply)
app.command()(run)
app.command()(diff)
app.command()(worker)
app.command()(backup)
app.command()(restore)
app.command()(hand_over)
app.add_typer(job, name="job")
app.add_typer(connections, name="connections")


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
        from ..workspace.standalone import clear_spills

        print(f"Error: {explain(error)}", file=sys.stderr, flush=True)
        clear_spills()
        os._exit(1)  # a failed query's threads may still be in Python, which would abort a normal exit
    finally:
        gc.freeze()  # the last collection would take longer than a small run
