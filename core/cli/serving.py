"""`prepwork serve` and `prepwork worker`."""

import runpy
import signal
import sys
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from .terminal import open_workspace, option


def serve(
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default 8501, or the next free one.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the app in a browser.")] = True,
    address: Annotated[str, option("To listen on. Any but loopback needs sign-in.")] = "",
) -> None:
    """Start the app and its worker."""
    script = Path(__file__).resolve().parents[2] / "app.py"
    options = [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * (not browser)
    sys.argv = ["streamlit", "run", str(script), *options, *[f"--server.address={address}"] * bool(address)]
    runpy.run_module("streamlit", run_name="__main__")


def worker() -> None:
    """Take jobs from the workspace's queue, beside the app's own worker, until it is stopped."""
    from ..logs import log, start_log

    workspace, stopped = open_workspace(), Event()
    start_log()
    signal.signal(signal.SIGTERM, lambda *_: stopped.set())
    with suppress(KeyboardInterrupt), workspace.jobs.worker():
        log.info("Taking jobs from %s.", workspace.path)
        while not stopped.wait(1):  # without a limit, Windows would not let Ctrl-C through
            pass
