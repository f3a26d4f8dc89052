"""A workspace as one zip file, and back. Both work while the app and its workers run."""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from sqlmodel import Session, col, func, select, update

from ..catalog.catalog import Catalog
from ..catalog.copying import copy_catalog
from ..catalog.rights import ALL_AND_TRASH, seeing
from ..catalog.tables import ACTIVE, Batch, Dataset, Flow, Job, Status, now
from ..errors import CatalogError, PrepworkError
from ..jobs import queue
from ..jobs.home import Home
from ..jobs.leftovers import clear_leftovers
from ..jobs.lineages import uploads_of
from ..storage.atomic import drafted, make_durable, put, replacing
from .parts import Parts

_CATALOG = "catalog.sqlite"
_FOLDERS = ("uploads", "batches", "jobs", "last-runs")
_SETTINGS = ("cluster.txt", "connections.toml", "retention.json", "team.toml")


def backup(parts: Parts, target: Path) -> list[str]:
    """The catalog at one moment, with the files that it names. Returns a warning for each that has gone missing."""
    parts.require_machine()
    if not target.parent.is_dir() or target.suffix.lower() != ".zip":
        raise PrepworkError(f"Cannot write {target}: name a .zip file in a folder that exists.")
    if target.exists() and not _is_backup(target):
        raise PrepworkError(f"Cannot write {target}: it is there already, and is no backup.")
    with replacing(target) as draft, _scratch(target.parent) as folder:
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", strict_timestamps=False) as archive:
            missing, before = set[Path](), {Path()}
            while missing != before:  # a file that went meanwhile has a successor in a later catalog
                wanted = _snapshot(parts, folder / _CATALOG)
                before, missing = missing, {path for path in wanted if not _saved(archive, parts.home, path)}
            archive.write(folder / _CATALOG, _CATALOG, ZIP_DEFLATED)
    return [f"{path} is missing from the workspace, and so from the backup." for path in sorted(missing)]


def restore(parts: Parts, source: Path) -> Path | None:
    """In place of all that the workspace holds. That is backed up first, to the file that is returned."""
    parts.require_machine()
    home, earlier = parts.home, None
    with _scratch(home.root) as folder:  # on its disk, so that files move in at once
        saved = _unpacked(source, folder)
        with parts.catalog.reading() as session, seeing(session, ALL_AND_TRASH):
            is_in_use = session.exec(select(Dataset.id)).first() or session.exec(select(Flow.id)).first()
        if is_in_use:
            backup(parts, earlier := home.root / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.zip")
        with parts.catalog.writing() as session, seeing(session, ALL_AND_TRASH), saved.reading() as old:
            revision = session.exec(select(func.max(Dataset.revision))).one() or 0
            copy_catalog(old.connection(), session.connection())
            session.exec(update(Dataset).values(revision=Dataset.revision + revision + 1))  # open editors are stale
            for job in session.exec(select(Job).where(col(Job.status).in_(ACTIVE))).all():
                queue.end(job, Status.FAILED, queue.INTERRUPTED)
            _move_in(folder, home)
        saved.engine.dispose()
    with parts.catalog.writing() as session:
        clear_leftovers(session, home)
    return earlier


def _is_backup(path: Path) -> bool:
    with suppress(OSError, BadZipFile), ZipFile(path) as archive:
        return _CATALOG in archive.namelist()
    return False


@contextmanager
def _scratch(under: Path) -> Iterator[Path]:
    with drafted(under) as folder:
        folder.mkdir(mode=0o700)
        yield folder


def _snapshot(parts: Parts, file: Path) -> list[Path]:
    """Always as SQLite, which any later version can migrate."""
    (copy := Catalog(file)).migrate()
    with parts.catalog.reading() as session, copy.writing() as target, seeing(session, ALL_AND_TRASH):
        copy_catalog(session.connection(), target.connection())
        wanted = list(_files(session, parts.home))
    copy.engine.dispose()  # which leaves it one file
    return wanted


def _files(session: Session, home: Home) -> Iterator[Path]:
    for dataset in session.exec(select(Dataset)):
        yield from uploads_of(home, dataset)
    yield from (home.batches(batch.dataset_id) / batch.file for batch in session.exec(select(Batch)))
    for job in session.exec(select(Job)):
        if job.has_result or job.status == Status.HELD:
            files = (path for path in home.job(job.id).rglob("[!.]*.*") if not path.name.startswith("download."))
            yield from list(files) or [home.job(job.id) / "rows.parquet"]
    yield from (*home.last_runs.glob("*.json"), *filter(Path.exists, (home.root / name for name in _SETTINGS)))


def _saved(archive: ZipFile, home: Home, path: Path) -> bool:
    name = path.relative_to(home.root).as_posix()
    with suppress(FileNotFoundError):
        if name not in archive.NameToInfo:
            archive.write(path, name, ZIP_STORED if path.suffix == ".parquet" else ZIP_DEFLATED, compresslevel=1)
        return True
    return False


def _unpacked(source: Path, folder: Path) -> Catalog:
    try:
        with ZipFile(source) as archive:
            archive.getinfo(_CATALOG)
            if sum(member.file_size for member in archive.infolist()) > shutil.disk_usage(folder).free:
                raise PrepworkError(f"The workspace's disk has no room for what {source} holds.")
            for member in archive.infolist():
                make_durable(path) if (path := Path(archive.extract(member, folder))).is_file() else None
        (saved := Catalog(folder / _CATALOG)).migrate()
    except (BadZipFile, KeyError, EOFError, zlib.error, CatalogError):
        raise PrepworkError(f"{source} is no backup of Prepwork's, or it is damaged. Nothing was changed.") from None
    return saved


def _move_in(folder: Path, home: Home) -> None:
    """Settings that are there stay: an old list of members would let in those who have left."""
    settings = (folder / name for name in _SETTINGS if not (home.root / name).exists())
    data = [path for name in _FOLDERS for path in (folder / name).rglob("*")]
    for path in filter(Path.is_file, (*data, *settings)):
        (target := home.root / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        put(path, target)
