"""Keeping each job's audit, and holding a job whose data has drifted."""

from sqlalchemy import Text, cast
from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from ..catalog.catalog import fetch
from ..catalog.rights import seeing
from ..catalog.tables import Job, JobAudit, Status
from ..engine.audit import Audit
from ..insight.drift import Change
from . import queue
from .behalf import sight_for
from .home import Home
from .lineages import Versions


def is_accepted(job: Job) -> bool:
    return "accepted_by" in job.orders


def _earlier(job: Job, status: Status) -> SelectOfScalar[JobAudit]:
    same_work = (
        Job.dataset_id == job.dataset_id,
        Job.task == job.task,
        col(Job.branch_id).is_not_distinct_from(job.branch_id),
    )
    return (
        select(JobAudit).join(Job).where(*same_work, Job.id < job.id, Job.status == status).order_by(col(Job.id).desc())
    )


def last_audit(session: Session, home: Home, job: Job) -> Audit | None:
    """Of the last good run that its user may see: one that was not held, or was accepted."""
    with seeing(session, sight_for(session, home, job)):
        found = session.exec(_earlier(job, Status.DONE).limit(1)).first()
    return Audit.model_validate(found.content) if found else None


def appended_before(session: Session, job: Job, content: str) -> list[Change]:
    """A job that stopped short may have got as far as its table, and running it again must not double those rows."""
    same = cast(JobAudit.content, Text).contains(content)
    if done := session.exec(_earlier(job, Status.DONE).where(same).limit(1)).first():
        return [Change(what=f"These are the very rows that job {done.job_id} appended.")]
    for found in session.exec(_earlier(job, Status.FAILED).where(same)).all():
        if (failed := fetch(session, Job, found.job_id)).written or failed.message in (
            queue.INTERRUPTED,
            queue.CRASHED,
        ):
            what = f"Job {failed.id} stopped while it wrote these very rows, so check whether the table has them."
            return [Change(what=what, holds=True)]
    return []


def _excuse_accepted(session: Session, job: Job, audit: Audit) -> None:
    """A change in a source needs accepting only once for a recipe and its Branch Outs."""
    done = select(JobAudit, Job).join(Job).where(Job.dataset_id == job.dataset_id, Job.status == Status.DONE)
    for found, earlier in session.exec(done.order_by(col(Job.id).desc()).limit(20)) if audit.holds else ():
        old = Audit.model_validate(found.content)
        for change in audit.changes if is_accepted(earlier) else ():
            if (
                change.read
                and change.what in old.holds
                and old.identities.get(change.read) == audit.identities[change.read]
            ):
                change.holds = False


def record(
    session: Session, job: Job, audit: Audit, versions: Versions, entry_id: str | None = None, *, replaces: bool
) -> None:
    """An earlier job that is still held must not later overwrite this one's rows, or add the same again."""
    _excuse_accepted(session, job, audit)
    for earlier in session.exec(_earlier(job, Status.HELD)).all():
        if replaces or Audit.model_validate(earlier.content).identities == audit.identities:
            held = fetch(session, Job, earlier.job_id)
            held.status, held.message = Status.CANCELLED, f"It was held, and job {job.id} has taken its place."
    content = audit.model_dump(mode="json")
    session.add(
        JobAudit(job_id=job.id, versions=versions, entry_id=entry_id, content=content, created_by=job.created_by)
    )
    job.rows_in, job.rows_out = audit.rows_in, audit.result.rows
    job.warnings = [*(change.what for change in audit.changes), *audit.warnings]


def hold(job: Job, audit: Audit) -> str:
    how = f"Review it on the Jobs page, or with: prepwork job accept {job.id}"
    queue.end(job, Status.HELD, f"Job {job.id} is held, and nothing was published. {' '.join(audit.holds)}\n{how}")
    return job.message
