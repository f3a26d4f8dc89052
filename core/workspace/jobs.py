"""Jobs: running a recipe on all of the data, and what comes of it."""

import shutil
import time
from pathlib import Path

from sqlmodel import col, func, select

from ..catalog.catalog import added, fetch
from ..catalog.tables import Dataset, DatasetKind, Job, Status, Task
from ..engine.runs import Progress, check_output, silent
from ..errors import PrepworkError
from ..insight.profile import Distribution, Quality
from ..insight.view import View
from ..jobs import queue
from ..jobs.lineages import current_versions
from ..jobs.results import Results
from ..jobs.worker import Worker
from ..storage import writers
from ..storage.atomic import replacing
from ..storage.names import file_name
from ..storage.writers import Format
from .parts import Parts
from .standalone import PathLike

__all__ = ["Format", "Job", "Jobs", "Status"]

_POLL_SECONDS = 0.05
_EXCEL_AT_ONCE_CELLS = 200_000


class Jobs:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def worker(self) -> Worker:
        """Runs queued jobs while its `with` block lasts. The app has one."""
        return Worker(self._parts.home, self._parts.catalog)

    def submit(self, dataset_id: int) -> Job:
        """Queue a run of the recipe as it stands now. One with a broken step is refused."""
        _, broken = self._parts.samples.after(self._parts.lineage(dataset_id))
        if broken:
            raise broken
        with self._parts.catalog.writing() as session:
            if fetch(session, Dataset, dataset_id).kind != DatasetKind.WRANGLED:
                raise PrepworkError("Only a wrangled dataset has a recipe to run. Add this one to a flow first.")
            orders = {"versions": current_versions(session, dataset_id)}
            return added(session, Job(dataset_id=dataset_id, orders=orders, created_by=self._parts.user))

    def run(self, dataset_id: int, progress: Progress = silent) -> Job:
        """Run it now and wait, whether or not the app is running. Raises if it does not finish."""
        job = self.submit(dataset_id)
        with Worker(self._parts.home, self._parts.catalog, only=job.id):
            try:
                while (job := self.get(job.id)).active:
                    progress(job.progress, job.message)
                    time.sleep(_POLL_SECONDS)
            finally:
                self.cancel(job.id)  # on Ctrl-C; a job that has ended stays as it is
        if job.status != Status.DONE:
            raise PrepworkError(job.message)
        return job

    def cancel(self, job_id: int) -> None:
        with self._parts.catalog.writing() as session:
            queue.end(fetch(session, Job, job_id), Status.CANCELLED, "The job was cancelled. Nothing was changed.")

    def get(self, job_id: int) -> Job:
        with self._parts.catalog.reading() as session:
            return fetch(session, Job, job_id)

    def recent(
        self, dataset_id: int | None = None, offset: int = 0, limit: int = 50
    ) -> tuple[list[tuple[Job, str]], int]:
        """Runs with their datasets' names, newest first, and how many there are in all."""
        runs = select(Job, Dataset.name).join(Dataset).where(Job.task == Task.RUN)
        if dataset_id is not None:
            runs = runs.where((Dataset.id == dataset_id) | (Dataset.input_id == dataset_id))
        with self._parts.catalog.reading() as session:
            total = session.exec(select(func.count()).select_from(runs.subquery())).one()
            return list(session.exec(runs.order_by(col(Job.id).desc()).offset(offset).limit(limit))), total

    # Results

    def profile(self, job_id: int) -> list[tuple[Quality, Distribution]]:
        return self._results(job_id).profile()

    def head(self, job_id: int, rows: int = 1000) -> View:
        table = self._results(job_id).table()
        return View(table.with_rows(table.frame.head(rows).collect().lazy()))

    def download(self, job_id: int, format: Format) -> tuple[Path, str]:
        """The result as a file inside the workspace, and the name to offer it under."""
        with self._parts.catalog.reading() as session:
            name = fetch(session, Dataset, fetch(session, Job, job_id).dataset_id).name
        return self._results(job_id).download(format), file_name(f"{name}.{format.rpartition('.')[2]}")

    def export(self, job_id: int, path: PathLike) -> Path:
        """Write the result in the format that the file's name says."""
        path = Path(path)
        with self._parts.catalog.reading() as session:
            sources = [self._parts.home.root / file for files in session.exec(select(Dataset.files)) for file in files]
        check_output(path, sources)
        with replacing(path) as draft:
            shutil.copyfile(self.download(job_id, writers.format_of(path))[0], draft)
        return path

    def export_into(self, job_id: int, folder: Path) -> Path:
        """As CSV, named after the dataset."""
        folder.mkdir(parents=True, exist_ok=True)
        return self.export(job_id, folder / self.download(job_id, "csv")[1])

    def excel_is_ready(self, job_id: int) -> bool:
        """Whether `download` can give a workbook at once. A large one takes minutes: see `prepare_excel`."""
        results = self._results(job_id)
        cells = (self.get(job_id).rows_out or 0) * len(results.table().columns)
        return cells <= _EXCEL_AT_ONCE_CELLS or results.download_path("xlsx").exists()

    def prepare_excel(self, job_id: int) -> None:
        with self._parts.catalog.writing() as session:
            dataset_id, orders = fetch(session, Job, job_id).dataset_id, {"job": job_id, "format": "xlsx"}
            session.add(Job(dataset_id=dataset_id, task=Task.EXPORT, orders=orders, created_by=self._parts.user))

    def excel_preparation(self, job_id: int) -> Job | None:
        """The latest one."""
        exports = select(Job).where(Job.task == Task.EXPORT, col(Job.orders)["job"].as_integer() == job_id)
        with self._parts.catalog.reading() as session:
            return session.exec(exports.order_by(col(Job.id).desc())).first()

    def _results(self, job_id: int) -> Results:
        job = self.get(job_id)
        if job.task != Task.RUN or job.status != Status.DONE:
            raise PrepworkError(f"Job {job_id} has no result: it is {job.status}.")
        return Results(self._parts.home.job(job_id))
