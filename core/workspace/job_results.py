"""What comes of a job: its rows, their profile, and downloads."""

import shutil
from pathlib import Path

from sqlmodel import col, select

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, Job, Task
from ..engine.runs import Run
from ..errors import PrepworkError
from ..insight.bars import Distribution
from ..insight.quality import Quality
from ..insight.view import View
from ..jobs import queue
from ..jobs.lineages import all_sources
from ..jobs.results import Results
from ..storage import outputs
from ..storage.names import file_name
from ..storage.outputs import Output
from ..storage.source import PathLike, place_of
from ..storage.writers import Format
from ..table.sites import height
from .parts import Parts
from .proofs import Proofs

_EXCEL_AT_ONCE_CELLS = 200_000


class JobResults:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def get(self, job_id: int) -> Job:
        return self._parts.get(Job, job_id)

    def profile(self, job_id: int) -> list[tuple[Quality, Distribution]]:
        return self._results(job_id, to_look_at=True).profile()

    def flagged(self, job_id: int, warning: str) -> View:
        """The rows that one of its warnings counts. The recipe is run again up to there."""
        return Proofs(self._parts).again(job_id, Run).flagged(warning)

    def head(self, job_id: int, rows: int = 1000, start: int = 0) -> View:
        table = self._results(job_id, to_look_at=True).table()
        return View(table.with_rows(table.frame.slice(start, rows)))

    def rejects(self, job_id: int) -> int | None:
        """How many rows its rules set aside; None if it has no such rule."""
        rejects = self._results(job_id, to_look_at=True).rejects
        return height(rejects.table().frame) if rejects.rows.exists() else None

    def download_rejects(self, job_id: int, format: Format) -> tuple[Path, str]:
        return self._results(job_id, to_look_at=True).rejects.download(format), f"job-{job_id}.rejects.csv"

    def download(self, job_id: int, format: Format) -> tuple[Path, str]:
        """The result as a file inside the workspace, and the name to offer it under."""
        with self._parts.catalog.reading() as session:
            name = fetch(session, Dataset, fetch(session, Job, job_id).dataset_id).name
        return self._results(job_id).download(format), file_name(f"{name}.{format.rpartition('.')[2]}")

    def export(self, job_id: int, path: PathLike) -> Path:
        """Write the result in the format that the file's name says."""
        output = Output(path=place_of(path))
        self._export(self.download(job_id, output.format)[0], output)
        return Path(path)

    def _export(self, file: Path, output: Output | None) -> None:
        assert output
        if self._parts.catalog.sight.member:
            outputs.check_bounds(output, self._parts.home.fence)
        with self._parts.catalog.reading() as session:
            outputs.check(output, all_sources(session, self._parts.home), self._parts.home.connections)
        with outputs.drafting(output.path, None) as draft:
            shutil.copyfile(file, draft)

    def export_into(self, job_id: int, folder: Path) -> Path:
        """As CSV, named after the dataset."""
        folder.mkdir(parents=True, exist_ok=True)
        path = self.export(job_id, folder / self.download(job_id, "csv")[1])
        if self.rejects(job_id) is not None:
            self._export(self.download_rejects(job_id, "csv")[0], Output(path=place_of(path)).for_rejects)
        return path

    def excel_is_ready(self, job_id: int) -> bool:
        """Whether `download` can give a workbook at once. A large one takes minutes: see `prepare_excel`."""
        results = self._results(job_id)
        cells = (self.get(job_id).rows_out or 0) * len(results.table().columns)
        return cells <= _EXCEL_AT_ONCE_CELLS or results.download_path("xlsx").exists()

    def prepare_excel(self, job_id: int) -> None:
        with self._parts.catalog.writing() as session:
            queue.check_room(session, self._parts.user)
            dataset_id, orders = fetch(session, Job, job_id).dataset_id, {"job": job_id, "format": "xlsx"}
            session.add(Job(dataset_id=dataset_id, task=Task.EXPORT, orders=orders, created_by=self._parts.user))

    def excel_preparation(self, job_id: int) -> Job | None:
        """The latest one."""
        exports = select(Job).where(Job.task == Task.EXPORT, col(Job.orders)["job"].as_integer() == job_id)
        with self._parts.catalog.reading() as session:
            return session.exec(exports.order_by(col(Job.id).desc())).first()

    def _results(self, job_id: int, *, to_look_at: bool = False) -> Results:
        job = self.get(job_id)
        if not (job.has_rows if to_look_at else job.has_result):
            why = "was deleted for its age" if job.pruned else f"is {job.status}"
            raise PrepworkError(f"Job {job_id} has no result: it {why}.")
        return Results(self._parts.home.job(job_id))
