"""Uploads: received where they can be previewed, and kept once they are imported."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from ..catalog.tables import Dataset
from ..errors import PrepworkError
from ..jobs.lineages import uploads_of
from ..storage.atomic import drafted, make_durable, put
from ..storage.names import file_name
from ..storage.source import Source
from ..wording import file_size
from .parts import Parts

LARGEST_UPLOAD = 20 * 10**9

_UNSAVED_SECONDS = 24 * 3600


@contextmanager
def receiving(parts: Parts, name: str) -> Iterator[tuple[IO[bytes], Path]]:
    """A file to write to, and its path. If that does not end well, nothing is left."""
    for folder in parts.home.incoming.glob("*/*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _UNSAVED_SECONDS:
                shutil.rmtree(folder)
    path = parts.incoming / uuid4().hex / file_name(name)
    parts.home.incoming.parent.mkdir(mode=0o700, exist_ok=True)
    path.parent.mkdir(parents=True)
    try:
        with path.open("wb") as file:
            yield file, path
    except BaseException:
        shutil.rmtree(path.parent, ignore_errors=True)
        raise


def check_size(name: str, size: int) -> None:
    if size > LARGEST_UPLOAD:
        raise PrepworkError(
            f"{name} is over {file_size(LARGEST_UPLOAD)}, the limit for an upload. Read it where it is."
        )


@contextmanager
def pointing(parts: Parts, source: Source) -> Iterator[Callable[[Dataset], None]]:
    """Gives what points a dataset at the source, within a write. Uploads are copied first, so that no writer waits."""
    home, drafts = parts.home, dict[Path, Path]()

    def point(dataset: Dataset) -> None:
        """A new version of an upload keeps the old one's location, which formulas may name."""
        uploaded, files = {path.name: path for path in uploads_of(home, dataset)}, []
        for place in source.places:
            if (path := Path(place)) in drafts:
                path = uploaded.pop(path.name, home.uploads / uuid4().hex[:12] / path.name)
                path.parent.mkdir(exist_ok=True)
                put(drafts[Path(place)], path)
            files.append(path.relative_to(home.root).as_posix() if path.is_relative_to(home.uploads) else place)
        dataset.files, dataset.uploaded = files, bool(files) and all(map(home.is_upload, files))

    with ExitStack() as unused:
        for path in (path for path in map(Path, source.places) if path.is_relative_to(parts.incoming)):
            home.uploads.mkdir(exist_ok=True)
            drafts[path] = unused.enter_context(drafted(home.uploads))
            shutil.copyfile(path, drafts[path])  # the upload may be imported again, for another of its sheets
            make_durable(drafts[path])
        yield point
