"""Sources: previewing them, importing them, and reading them in full."""

import shutil
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.rights import require
from ..catalog.tables import Dataset, DatasetKind, Job, Role, Status, Task, now
from ..engine.lineage import Lineage
from ..engine.sample import Sample
from ..engine.staging import Survey, source_key
from ..errors import PrepworkError, SourceMissingError
from ..jobs.leftovers import clear_uploads
from ..jobs.lineages import ancestry, batches_of, source_of, uploads_of, variables_of
from ..jobs.purging import unstage
from ..storage.options import ReadOptions
from ..storage.patterns import has_wildcards
from ..storage.places import File
from ..storage.source import DATABASE, PathLike, Source
from . import standalone, uploads
from .branches import Branches
from .browsing import Folder, browse, name_of
from .parts import Parts, checked_folder, checked_name
from .standalone import Files

_READ_AT_ONCE_BYTES = 3 * 10**6


@dataclass(frozen=True)
class Location:
    location: str
    size: int | None  # None if the file has gone missing, and for a database
    modified: float | None
    is_batch: bool = False

    @classmethod
    def of(cls, file: File, *, is_batch: bool = False) -> "Location":
        try:
            return cls(file.location, file.status().size, file.status().modified, is_batch)
        except SourceMissingError:
            return cls(file.location, None, None, is_batch)

    @property
    def path(self) -> Path:
        return Path(self.location)

    @property
    def is_missing(self) -> bool:
        return self.size is None and not self.location.startswith(DATABASE)

    @property
    def shown(self) -> str:
        """As `$filepath` has it. Batches share their folder."""
        return self.path.parent.as_posix() if self.is_batch else self.location


class Sources:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def receiving(self, name: str) -> AbstractContextManager[tuple[IO[bytes], Path]]:
        """Keep an upload where it can be previewed. Importing it moves it into the workspace for good."""
        return uploads.receiving(self._parts, name)

    def receive(self, name: str, content: IO[bytes] | str) -> Path:
        """The same for a whole file, or pasted text."""
        with self.receiving(name) as (file, path):
            file.write(content.encode()) if isinstance(content, str) else shutil.copyfileobj(content, file)
        return path

    def received(self, token: str) -> Path | None:
        """An upload, by the name of its folder."""
        return next((self._parts.incoming / token).glob("*"), None) if token.isalnum() else None

    def preview(self, files: Files = (), options: ReadOptions | None = None, *, of: int | None = None) -> Sample:
        """The first rows, as importing would read them. They may be among the uploads `of` a dataset."""
        source = replace(self._source(files, options, of), as_of=f"{now():%F %R}")
        return self._parts.samples.after(Lineage(source), save=False)[0]

    @property
    def folders(self) -> list[str] | None:
        """The only ones whose files can be read, if there is such a list."""
        folders = self._parts.fence.folders
        return None if folders is None else [folder.as_posix() for folder in folders]

    def browse(self, place: str) -> Folder:
        return browse(place, self._parts.home.fence)

    @staticmethod
    def suggested_name(files: Sequence[PathLike], options: ReadOptions | None = None) -> str:
        if not files:
            return ((options and options.table) or "query").rpartition(".")[2].strip('"')
        name = name_of(Path(files[0]).as_posix())
        if files[1:]:
            return f"{Path(name).stem} and {len(files) - 1} more"
        is_pattern = has_wildcards(name) and not Path(files[0]).exists()
        return (name.partition("{")[0].partition("*")[0].strip(" _-.($") or "files") if is_pattern else name

    def add(
        self, files: Files = (), options: ReadOptions | None = None, *, name: str = "", folder: str = ""
    ) -> Dataset:
        """Make an imported dataset, which only points at its source. Several files are stacked by column name."""
        source = self._source(files, options)
        options, found = source.options, self.preview(source.places, source.options).found
        # These are kept by name, so that a new first sheet or a longer list cannot take their place.
        kept = {"records": options.records or found.records} | ({} if options.stacks_sheets else {"sheet": found.sheet})
        dataset = Dataset(
            kind=DatasetKind.IMPORTED,
            name=checked_name(name or self.suggested_name(source.places, options), "dataset"),
            folder=checked_folder(folder),
            options=(options.but(**kept) if len(source.files) == 1 else options).given(),
            owner=self._parts.user,
            created_by=self._parts.user,
        )
        with uploads.pointing(self._parts, source) as point, self._parts.catalog.writing() as session:
            point(added(session, dataset))
        self.survey(dataset.id)
        return dataset

    def relocate(self, dataset_id: int, files: Files = (), options: ReadOptions | None = None) -> list[Job]:
        """Point an imported dataset at another source, or read it in another way. Queues its Branch Outs."""
        old = self._imported(dataset_id)
        source = self._source(files, options or old.options, dataset_id)
        self.preview(source.places, source.options, of=dataset_id)
        with uploads.pointing(self._parts, source) as point, self._parts.catalog.writing() as session:
            require(session, Role.EDITOR, dataset := fetch(session, Dataset, dataset_id))
            before, dataset.options = (dataset.files, dataset.options), source.options.given()
            point(dataset)
            if (dataset.files, dataset.options) != before or source.is_remote:
                dataset.updated_at = now()
        with self._parts.catalog.writing() as session:
            clear_uploads(session, self._parts.home)
            unstage(session, self._parts.home, [old])
        return Branches(self._parts).refresh(dataset_id)

    def column_changes(self, dataset_id: int, files: Files) -> tuple[list[str], list[str]]:
        """The columns of an imported dataset that these files lack, and those that only they have."""
        old = self._imported(dataset_id)
        then = self.preview(files, old.options, of=dataset_id).names
        try:
            present = self.preview(old.places, old.options, of=dataset_id).names
        except PrepworkError:  # a source that is lost is a reason to refresh, and no obstacle
            return [], []
        return [name for name in present if name not in then], [name for name in then if name not in present]

    def reread(self, dataset_id: int) -> list[Job]:
        """Take a new sample of a database or a store, which cannot be watched. Queues its Branch Outs."""
        return self.relocate(dataset_id, self.places(dataset_id))

    def add_files(self, dataset_id: int, files: Sequence[PathLike]) -> list[Job]:
        """Stack more files below an imported dataset's. An upload with the name of one is its new version."""
        places = self.places(dataset_id)
        for new in self._source(files, None).places:
            is_upload = Path(new).is_relative_to(self._parts.incoming)
            same = [old for old in places if old == new or (is_upload and name_of(old) == name_of(new))]
            if len(same) > 1:
                raise PrepworkError(f"Several of its files are called {name_of(new)}: which should this replace?")
            places = [new if old in same else old for old in places] if same else [*places, new]
        return self.relocate(dataset_id, places)

    def places(self, dataset_id: int) -> list[str]:
        """An imported dataset's files, folders and patterns, as they were given."""
        return list(self._imported(dataset_id).places)

    def is_remote(self, dataset_id: int) -> bool:
        return self._imported(dataset_id).is_remote

    def locations(self, dataset_id: int) -> list[Location]:
        """Where a dataset's rows come from in the end."""
        home = self._parts.home
        with self._parts.catalog.reading() as session:
            root, variables = _root(session, dataset_id)
            batches = [(home.batches(root.id) / batch.file).as_posix() for batch in batches_of(session, root.id)]
        if root.kind == DatasetKind.GENERATED:
            return [Location.of(File(path), is_batch=True) for path in batches]
        source = source_of(home, root, variables)
        gone = (Location.of(File(p)) if source.fence.allows(p) else Location(p, None, None) for p in source.places)
        return list(map(Location.of, source.present)) or list(gone)

    def survey(self, dataset_id: int) -> Survey | None:
        """The source's row count and types, if it has been read in full. If not, the worker is asked to read it."""
        with self._parts.catalog.reading() as session:
            imported, variables = _root(session, dataset_id)
            if imported.kind == DatasetKind.GENERATED:
                return Survey(sum(batch.rows for batch in batches_of(session, imported.id) if not batch.suspended), {})
        source, staging = source_of(self._parts.home, imported, variables), self._parts.staging
        if source.options.is_database:
            return Survey(None, {})
        if found := staging.surveyed(source):
            return found
        if sum(file.status().size for file in source.files) < _READ_AT_ONCE_BYTES:
            return staging.survey(source)
        orders = {"source": source_key(source), "variables": dict(source.variables)}
        with self._parts.catalog.writing() as session:
            reads = select(Job).where(Job.dataset_id == imported.id, Job.task == Task.READ).order_by(col(Job.id).desc())
            last = session.exec(reads).first()
            if not last or last.orders != orders or last.status == Status.DONE:  # a failed read is not tried for ever
                session.add(Job(dataset_id=imported.id, task=Task.READ, orders=orders, created_by=self._parts.user))
        return None

    def _source(self, files: Files, options: ReadOptions | None, of: int | None = None) -> Source:
        with self._parts.catalog.reading() as session:
            dataset = fetch(session, Dataset, of) if of else None
            if dataset:  # a viewer is not to read its other sheets
                require(session, Role.EDITOR, dataset)
        fence = self._parts.fence.also(*uploads_of(self._parts.home, dataset) if dataset else ())
        return replace(standalone.source_of(files, options, self._parts.home), fence=fence)

    def _imported(self, dataset_id: int) -> Source:
        with self._parts.catalog.reading() as session:
            dataset = fetch(session, Dataset, dataset_id)
        if dataset.kind != DatasetKind.IMPORTED:
            raise PrepworkError(f'"{dataset.name}" is not an imported dataset, so it has no files of its own.')
        return source_of(self._parts.home, dataset)


def _root(session: Session, dataset_id: int) -> tuple[Dataset, dict[str, str]]:
    """The imported or generated dataset that one is built on, and the variables with which that is read."""
    *readers, root = ancestry(session, dataset_id)
    return root, variables_of(session, readers[-1]) if readers else {}
