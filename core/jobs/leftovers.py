"""Removing the files that no record names: those of a process that was killed, and those that are no longer needed.

Each is called within a write, as is whatever puts such a file in place. So a file that has no record now never will.
"""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sqlmodel import Session, col, select

from ..catalog.rights import ALL_AND_TRASH, seeing
from ..catalog.tables import ACTIVE, Batch, Dataset, Job, JobRead, Status, Task
from ..storage.atomic import clear_drafts
from .home import Home


def clear_leftovers(session: Session, home: Home) -> None:
    has_result = (col(Job.status) == Status.DONE) & (col(Job.task) == Task.RUN) & ~col(Job.pruned)
    with seeing(session, ALL_AND_TRASH):
        kept = session.exec(select(Job.id).where(has_result | col(Job.status).in_([*ACTIVE, Status.HELD])))
        _remove_all_but(home.jobs.glob("[0-9]*"), map(str, kept))
    clear_uploads(session, home)
    for folder in home.all_batches.glob("[0-9]*"):
        clear_batches(session, home, int(folder.name)) if folder.name.isdecimal() else None
    for folder in (home.root, home.uploads, *home.jobs.glob("*")):
        clear_drafts(folder)


def clear_uploads(session: Session, home: Home) -> None:
    with seeing(session, ALL_AND_TRASH):
        files = (file for own in session.exec(select(Dataset.files)) for file in own)
        _remove_all_but(home.uploads.glob("[!.]*"), (Path(file).parent.name for file in files if home.is_upload(file)))


def clear_batches(session: Session, home: Home, dataset_id: int) -> None:
    """Not while a job reads the dataset, which must find it wholly as it was."""
    readers = select(Job.id).join(JobRead).where(Job.status == Status.RUNNING, JobRead.dataset_id == dataset_id)
    with seeing(session, ALL_AND_TRASH):
        if not session.get(Dataset, dataset_id):
            shutil.rmtree(home.batches(dataset_id), ignore_errors=True)
        elif not session.exec(readers).first():
            kept = session.exec(select(Batch.file).where(Batch.dataset_id == dataset_id))
            _remove_all_but(home.batches(dataset_id).glob("*"), kept)


def _remove_all_but(paths: Iterable[Path], names: Iterable[str]) -> None:
    kept = set(names)
    for path in [path for path in paths if path.name not in kept]:
        with suppress(OSError):  # Windows keeps a file that is being read
            shutil.rmtree(path) if path.is_dir() else path.unlink()
