"""Deciding on held jobs, and how long results are kept."""

import shutil

from pydantic import ValidationError
from sqlmodel import Session, col, select

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, Job, Status, Task
from ..errors import PrepworkError
from ..insight.drift import Change
from ..jobs.retention import Retention, prune
from ..steps.alias import Alias
from ..storage.atomic import replacing
from .editor import Editor
from .parts import Parts
from .sources import Sources


class Reviews:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def held(self) -> list[tuple[Job, str]]:
        """With their datasets' names, newest first."""
        with self._parts.catalog.reading() as session:
            jobs = select(Job, Dataset.name).join(Dataset).where(Job.status == Status.HELD)
            return list(session.exec(jobs.order_by(col(Job.id).desc())))

    def accept(self, job_id: int) -> Job:
        """Queue the publishing of the very rows that were held. The next run is compared with these."""
        with self._parts.catalog.writing() as session:
            job = _held(session, job_id)
            job.orders = job.orders | {"accepted_by": self._parts.user}
            job.status, job.message = Status.QUEUED, "Waiting for the worker"
            return job

    def reject(self, job_id: int) -> None:
        with self._parts.catalog.writing() as session:
            job = _held(session, job_id)
            job.status, job.message = Status.CANCELLED, f"It was held, and {self._parts.user} rejected it."
        shutil.rmtree(self._parts.home.job(job_id), ignore_errors=True)

    def map_columns(self, change: Change) -> int:
        """Have the recipe that reads a source take its columns under their new names too. Returns its dataset's id."""
        editor = Editor(self._parts, Sources(self._parts), int(change.read))
        editor.add_all([Alias(from_=(new,), to=old) for old, new in change.renamed.items()], at=0)
        return editor.id

    def retention(self) -> Retention:
        return Retention.of(self._parts.home)

    def keep(self, results: int, days: int) -> None:
        """Keep each dataset's newest so many results, and all those of so many days. The others are deleted now."""
        self._parts.require_administrator()
        try:
            rule = Retention(results=results, days=days)
        except ValidationError:
            raise PrepworkError("Keep at least one result, and from 0 to 36,500 days.") from None
        with replacing(self._parts.home.retention) as draft:
            draft.write_text(rule.model_dump_json(), encoding="utf-8")
        catalog = self._parts.catalog.seen_by(None)
        with catalog.reading() as session:
            datasets = session.exec(select(Job.dataset_id).where(Job.task == Task.RUN).distinct()).all()
        for dataset_id in datasets:
            prune(self._parts.home, catalog, dataset_id)


def _held(session: Session, job_id: int) -> Job:
    if (job := fetch(session, Job, job_id)).status != Status.HELD:
        raise PrepworkError(f"Job {job_id} is not held: it is {job.status}.")
    return job
