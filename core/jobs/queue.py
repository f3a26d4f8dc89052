"""The queue of jobs, which is a table in the catalog."""

from collections.abc import Callable, Collection
from datetime import timedelta

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from ..catalog.catalog import Catalog
from ..catalog.tables import ACTIVE, Job, Status, Task, now
from ..errors import PrepworkError

SILENT_FOR = timedelta(seconds=30)
INTERRUPTED = "Prepwork stopped while this job was running. Run it again."
CRASHED = "The job's process was ended, most likely because this machine ran out of memory."
MOST_WAITING = 500  # of one person's


def claim(catalog: Catalog, only: Collection[int] = (), worker: str = "") -> Job | None:
    """Take the oldest waiting job, those that a person is waiting for first.

    None passes an earlier Branch Out, and no two run one dataset at once: the older might publish last.
    """
    earlier = aliased(Job)
    publishing = select(earlier).where(
        earlier.task == Task.PUBLISH, col(earlier.status).in_(ACTIVE), earlier.id < Job.id
    )
    busy = select(earlier).where(
        earlier.status == Status.RUNNING, earlier.dataset_id == Job.dataset_id, earlier.task == Job.task
    )
    waiting = select(Job).where(Job.status == Status.QUEUED, ~publishing.exists(), ~busy.exists())
    if only:
        waiting = waiting.where(col(Job.id).in_(only) | ((col(Job.task) == Task.PUBLISH) & (col(Job.id) < max(only))))
    waiting = waiting.order_by(col(Job.task) == Task.READ, col(Job.id)).limit(1)
    with catalog.reading() as session:  # an idle worker should not take the write lock
        if not session.exec(waiting).first():
            return None
    with catalog.writing() as session:
        if job := session.exec(waiting).first():
            job.status, job.message, job.worker = Status.RUNNING, "Starting", worker
            job.started_at = job.heartbeat_at = now()
        return job


def check_room(session: Session, user: str) -> None:
    waiting = select(func.count(col(Job.id))).where(Job.status == Status.QUEUED, Job.created_by == user)
    if session.exec(waiting).one() >= MOST_WAITING:
        raise PrepworkError(f"You have {MOST_WAITING} jobs waiting, which is the limit. Wait for some, or cancel them.")


def running(session: Session, job_id: int) -> Job | None:
    """The job, unless it has ended, been cancelled or been deleted."""
    job = session.get(Job, job_id)
    return job if job and job.status == Status.RUNNING else None


def end(job: Job, status: Status, message: str) -> None:
    if job.status in ACTIVE:
        job.status, job.message, job.finished_at = status, message, now()
        job.progress = 1 if status == Status.DONE else job.progress


def abandoned(session: Session, is_gone: Callable[[str], bool]) -> list[Job]:
    """Running jobs whose worker is gone, or has stopped giving signs of life."""
    jobs = session.exec(select(Job).where(Job.status == Status.RUNNING))
    return [job for job in jobs if (job.heartbeat_at or job.created_at) < now() - SILENT_FOR or is_gone(job.worker)]
