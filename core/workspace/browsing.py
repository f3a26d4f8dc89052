"""Picking files that are already on this machine."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import PrepworkError
from ..storage.readers import EXTENSIONS

__all__ = ["EXTENSIONS", "Folder", "browse", "typed_path"]


@dataclass(frozen=True)
class Folder:
    path: Path
    folders: list[Path]
    files: list[Path]


def typed_path(text: str) -> Path:
    """A path as people paste it: Windows copies it in quotes."""
    return Path(os.path.abspath(os.path.expanduser(text.strip().strip("\"'") or "~")))  # noqa: PTH100, PTH111


def browse(path: Path) -> Folder:
    """The folders and the data files in a folder, hidden ones aside."""
    folders, files = [], []
    try:
        for entry in sorted(path.iterdir(), key=lambda entry: entry.name.casefold()):
            with suppress(OSError):
                if entry.name.startswith((".", "~$")):
                    continue
                if entry.is_dir():
                    folders.append(entry)
                elif entry.suffix.lower().lstrip(".") in EXTENSIONS:
                    files.append(entry)
    except OSError as error:
        raise PrepworkError(f"Cannot open {path}: {error.strerror}.") from error
    return Folder(path, folders, files)
