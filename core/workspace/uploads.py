"""Uploads: received where they can be previewed, kept once they are imported, and removed with their last dataset."""

import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from uuid import uuid4

from sqlmodel import Session

from ..catalog.tables import Dataset
from ..errors import PrepworkError
from ..jobs.home import Home
from ..jobs.lineages import all_sources
from ..storage.atomic import replacing
from ..storage.names import file_name
from ..storage.source import Source
from ..wording import file_size
from .parts import Parts

LARGEST_UPLOAD = 20 * 10**9

_UNSAVED_SECONDS = 24 * 3600


@contextmanager
def receiving(home: Home, name: str) -> Iterator[tuple[IO[bytes], Path]]:
    """A file to write to, and its path. If that does not end well, nothing is left."""
    for folder in home.incoming.glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - _UNSAVED_SECONDS:
                shutil.rmtree(folder)
    path = home.incoming / uuid4().hex / file_name(name)
    home.incoming.parent.mkdir(mode=0o700, exist_ok=True)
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


def point(home: Home, dataset: Dataset, source: Source) -> None:
    """A new version of an upload keeps the old one's location, which formulas may name."""
    uploaded, files = {Path(file).name: home.root / file for file in dataset.files if home.is_upload(file)}, []
    for place in source.places:
        if (path := Path(place)).is_relative_to(home.incoming):
            kept = uploaded.pop(path.name, None) or home.uploads / uuid4().hex[:12] / path.name
            kept.parent.mkdir(parents=True, exist_ok=True)
            with replacing(kept) as draft:
                shutil.copyfile(path, draft)  # the upload may be imported again, for another of its sheets
            path = kept
        files.append(path.relative_to(home.root).as_posix() if path.is_relative_to(home.uploads) else place)
    dataset.files, dataset.uploaded = files, bool(files) and all(map(home.is_upload, files))


def release(parts: Parts, session: Session, sources: Sequence[Source]) -> None:
    """Remove the workspace's copies of what these read, where no dataset points at it any more."""
    in_use = {place for source in all_sources(session, parts.home) for place in source.places}
    for source in sources:
        for location in {*source.places, *(file.location for file in source.present)} - in_use:
            parts.staging.purge(location)
        for place in set(source.places) - in_use:
            if Path(place).parent.parent == parts.home.uploads:  # the user's own file is wherever it came from
                shutil.rmtree(Path(place).parent, ignore_errors=True)
