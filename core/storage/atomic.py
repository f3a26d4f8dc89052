"""Files that appear whole or not at all."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A path for a file or a folder, which is removed unless it has been given a name."""
    draft = folder / f".{uuid4().hex}.part"
    try:
        yield draft
    finally:
        _remove(draft)


def _remove(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True) if draft.is_dir() else draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if all goes well."""
    with drafted(path.parent) as draft:
        yield draft
        if durable:
            make_durable(draft)
        with suppress(OSError):
            shutil.copymode(path, draft)  # so that a private file stays private
        put(draft, path) if durable else draft.replace(path)


def make_durable(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def put(file: Path, path: Path) -> None:
    """Give a file its name, so that it has it after a power cut too."""
    file.replace(path)
    with suppress(OSError):  # Windows opens no folder, and has no need to
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def clear_drafts(folder: Path) -> None:
    """Those that a process left when it was killed, long enough ago that no other is still writing them."""
    for draft in folder.glob("." + "[0-9a-f]" * 32 + ".part"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - 3600 * (24 if draft.is_dir() else 1):
                _remove(draft)
