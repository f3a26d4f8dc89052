"""`prepwork backup`, `prepwork restore` and `prepwork hand-over`."""

from pathlib import Path
from typing import Annotated

import typer

from ..wording import counted, file_size
from .terminal import open_workspace, warn

Archive = Annotated[Path, typer.Argument(metavar="FILE.zip")]


def backup(file: Archive) -> None:
    """Save the workspace as one file, also while the app runs."""
    warn(open_workspace().backup(file))
    print(f"Saved {file}, {file_size(file.stat().st_size)}.")


def restore(file: Archive) -> None:
    """Make the workspace what it was in a backup. What it holds now is backed up first."""
    earlier = (workspace := open_workspace()).restore(file)
    print(f"Restored {workspace.path}." + f" What it held is in {earlier}." * bool(earlier))


def hand_over(old: str, new: str) -> None:
    """Make the member NEW the owner of all that OLD owns."""
    print(
        f"Handed over {counted(open_workspace().sharing.hand_over(old, new), 'flow or dataset', 'flows and datasets')}."
    )
