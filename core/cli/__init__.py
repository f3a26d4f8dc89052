"""The `prepwork` command. Each subcommand imports only what it needs, so that a small run starts quickly."""

import gc
import os
import runpy
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import explain
from .applying import apply
from .connections import connections
from .diffing import diff
from .jobs import job
from .running import run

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
    script = Path(__file__).resolve().parents[2] / "app.py"
    options = [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * (not browser)
    sys.argv = ["streamlit", "run", str(script), *options]
    runpy.run_module("streamlit", run_name="__main__")


app.command()(apply)
app.command()(run)
app.command()(diff)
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
