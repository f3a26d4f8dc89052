"""Files that appear whole or not at all."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if all goes well."""
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        yield draft
        if durable:
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(path, draft)  # so that a private file stays private
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def clear_drafts(folder: Path) -> None:
    """Those that a process left when it was killed, long enough ago that no other is still writing them."""
    for draft in folder.glob("." + "[0-9a-f]" * 32 + ".part"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - 3600:
                draft.unlink()
