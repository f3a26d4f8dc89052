"""Files as sources: uploading, previewing, importing, and reading them in full."""

import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from uuid import uuid4

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.tables import Dataset, DatasetKind, Job, Status, Task, now
from ..engine.lineage import Lineage
from ..engine.samples import Sample
from ..engine.staging import Survey, source_key
from ..errors import PrepworkError
from ..jobs.lineages import ancestry, batches_of, source_of
from ..storage.atomic import replacing
from ..storage.names import file_name
from ..storage.source import ReadOptions, Source
from . import standalone
from .branches import Branches
from .parts import Parts, checked_folder, checked_name
from .standalone import PathLike

_READ_AT_ONCE_BYTES = 3 * 10**6
_UNSAVED_UPLOAD_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Location:
    path: Path
    size: int | None  # None if the file has gone missing
    modified: float | None
    is_batch: bool

    @classmethod
    def of(cls, path: Path, *, is_batch: bool = False) -> "Location":
        status = path.stat() if path.is_file() else None
        return cls(path, status.st_size if status else None, status.st_mtime if status else None, is_batch)

    @property
    def shown(self) -> str:
        """With forward slashes on Windows too, as `$filepath` has it. Batches share their folder."""
        return (self.path.parent if self.is_batch else self.path).as_posix()


class Sources:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def receive(self, name: str, content: IO[bytes]) -> Path:
        """Keep an upload where it can be previewed. Importing it moves it into the workspace for good."""
        incoming = self._parts.home.incoming
        for folder in incoming.glob("*"):
            with suppress(OSError):
                if folder.stat().st_mtime < time.time() - _UNSAVED_UPLOAD_SECONDS:
                    shutil.rmtree(folder)
        path = incoming / uuid4().hex / file_name(name)
        incoming.parent.mkdir(mode=0o700, exist_ok=True)
        path.parent.mkdir(parents=True)
        with path.open("wb") as file:
            shutil.copyfileobj(content, file)
        return path

    def preview(self, files: PathLike | Sequence[PathLike], options: ReadOptions | None = None) -> Sample:
        """The first rows, as importing would read them."""
        return self._parts.samples.after(Lineage(standalone.source_of(files, options)), save=False)[0]

    @staticmethod
    def suggested_name(files: Sequence[Path]) -> str:
        return f"{files[0].stem} and {len(files) - 1} more" if files[1:] else files[0].name

    def add(
        self,
        files: PathLike | Sequence[PathLike],
        options: ReadOptions | None = None,
        *,
        name: str = "",
        folder: str = "",
    ) -> Dataset:
        """Make an imported dataset, which only points at its files. Several are stacked by column name."""
        source = standalone.source_of(files, options)
        sample = self.preview(source.files, options)
        dataset = Dataset(
            kind=DatasetKind.IMPORTED,
            name=checked_name(name or self.suggested_name(source.files), "dataset"),
            folder=checked_folder(folder),
            # The sheet is kept by name, so that a new first sheet cannot take its place.
            options=source.options.model_copy(update={"sheet": sample.found.sheet}).model_dump(exclude_none=True),
            created_by=self._parts.user,
        )
        with self._parts.catalog.writing() as session:
            self._point(added(session, dataset), source)
        self.survey(dataset.id)
        return dataset

    def relocate(
        self, dataset_id: int, files: PathLike | Sequence[PathLike], options: ReadOptions | None = None
    ) -> list[Job]:
        """Point an imported dataset at other files, or read them in another way. Queues its Branch Outs."""
        with self._parts.catalog.reading() as session:
            old = fetch(session, Dataset, dataset_id)
        if old.kind != DatasetKind.IMPORTED:
            raise PrepworkError(f'"{old.name}" is not an imported dataset, so it has no files of its own.')
        source = standalone.source_of(files, options or ReadOptions.model_validate(old.options))
        self.preview(source.files, source.options)
        with self._parts.catalog.writing() as session:
            dataset = fetch(session, Dataset, dataset_id)
            dataset.options = source.options.model_dump(exclude_none=True)
            self._point(dataset, source)
            if (dataset.files, dataset.options) != (old.files, old.options):
                dataset.updated_at = now()
        with self._parts.catalog.writing() as session:
            release(self._parts, session, old.files)
        return Branches(self._parts).refresh(dataset_id)

    def add_files(self, dataset_id: int, files: Sequence[PathLike]) -> list[Job]:
        """Stack more files below an imported dataset's. An upload with the name of one is its new version."""
        paths = [location.path for location in self.locations(dataset_id)]
        for path in standalone.source_of(files, None).files:
            is_upload = path.is_relative_to(self._parts.home.incoming)
            same = [old for old in paths if old == path or (is_upload and old.name == path.name)]
            if len(same) > 1:
                raise PrepworkError(f"Several of its files are called {path.name}: which should this replace?")
            paths = [path if old in same else old for old in paths] if same else [*paths, path]
        return self.relocate(dataset_id, paths)

    def locations(self, dataset_id: int) -> list[Location]:
        """Where a dataset's rows come from in the end."""
        with self._parts.catalog.reading() as session:
            *_, root = ancestry(session, dataset_id)
            batches = [self._parts.home.batches(root.id) / batch.file for batch in batches_of(session, root.id)]
        files = source_of(self._parts.home, root).files
        return [Location.of(path) for path in files] + [Location.of(path, is_batch=True) for path in batches]

    def survey(self, dataset_id: int) -> Survey | None:
        """The source's row count and types, if it has been read in full. If not, the worker is asked to read it."""
        with self._parts.catalog.reading() as session:
            *_, imported = ancestry(session, dataset_id)
            if imported.kind == DatasetKind.GENERATED:
                return Survey(sum(batch.rows for batch in batches_of(session, imported.id) if not batch.suspended), {})
        source, staging = source_of(self._parts.home, imported), self._parts.staging
        if found := staging.surveyed(source):
            return found
        if sum(path.stat().st_size for path in source.files) < _READ_AT_ONCE_BYTES:
            return staging.survey(source)
        orders = {"source": source_key(source)}
        with self._parts.catalog.writing() as session:
            reads = select(Job).where(Job.dataset_id == imported.id, Job.task == Task.READ).order_by(col(Job.id).desc())
            last = session.exec(reads).first()
            if not last or last.orders != orders or last.status == Status.DONE:  # a failed read is not tried for ever
                session.add(Job(dataset_id=imported.id, task=Task.READ, orders=orders, created_by=self._parts.user))
        return None

    def _point(self, dataset: Dataset, source: Source) -> None:
        home, files = self._parts.home, []
        # A new version keeps the old one's Location, which formulas may name.
        uploaded = {Path(file).name: home.root / file for file in dataset.files if not Path(file).is_absolute()}
        for path in source.files:
            if path.is_relative_to(home.incoming):
                kept = uploaded.pop(path.name, None) or home.uploads / uuid4().hex[:12] / path.name
                kept.parent.mkdir(parents=True, exist_ok=True)
                with replacing(kept) as draft:
                    shutil.copyfile(path, draft)  # the upload may be imported again, for another of its sheets
                path = kept
            files.append(path.relative_to(home.root).as_posix() if path.is_relative_to(home.uploads) else str(path))
        dataset.files, dataset.uploaded = files, not any(Path(file).is_absolute() for file in files)


def release(parts: Parts, session: Session, files: Sequence[str]) -> None:
    """Remove the workspace's copies of these files, where no dataset points at them any more."""
    in_use = {file for files in session.exec(select(Dataset.files)) for file in files}
    for file in set(files) - in_use:
        path = parts.home.root / file
        parts.staging.purge(path)
        if not Path(file).is_absolute():  # an upload: the user's own file is wherever it was uploaded from
            shutil.rmtree(path.parent, ignore_errors=True)
