"""Deleting old results of jobs. Their audits stay, and batches are never touched."""

import shutil
from datetime import timedelta

from pydantic import BaseModel, Field
from sqlmodel import col, select

from ..catalog.catalog import Catalog
from ..catalog.tables import Job, Status, Task, now
from .home import Home


class Retention(BaseModel):
    """A result goes once it is both older than `days` and not among its dataset's newest `results`."""

    results: int = Field(default=10, ge=1)
    days: int = Field(default=90, ge=0, le=36_500)

    @classmethod
    def of(cls, home: Home) -> "Retention":
        return cls.model_validate_json(home.retention.read_bytes()) if home.retention.exists() else cls()


def prune(home: Home, catalog: Catalog, dataset_id: int) -> None:
    rule = Retention.of(home)
    own = select(Job).where(Job.dataset_id == dataset_id, Job.task == Task.RUN, ~col(Job.pruned))
    with catalog.writing() as session:
        older = session.exec(own.where(Job.status == Status.DONE).order_by(col(Job.id).desc()).offset(rule.results))
        doomed = [job for job in older if job.created_at <= now() - timedelta(days=rule.days)]
        for job in doomed:
            job.pruned = True
        ended = session.exec(select(Job.id).where(Job.dataset_id == dataset_id, Job.status == Status.CANCELLED)).all()
    for job_id in (*(job.id for job in doomed), *ended):  # one that was held has kept its rows
        shutil.rmtree(home.job(job_id), ignore_errors=True)
