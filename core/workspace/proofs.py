"""Showing that a result is right: a job's report, the rows behind its figures, and where a value came from or went."""

from typing import TypeVar

from sqlmodel import Session, col, select

from ..catalog.catalog import fetch
from ..catalog.tables import Batch, Dataset, Job, JobAudit, RecipeVersion, Status, Task
from ..engine.accounts import ADDED, IN, OUT, REMOVED, Account, AccountedRun, StepAccount
from ..engine.audit import Audit, identities
from ..engine.fates import Fate, Turn, fates
from ..engine.lineage import Lineage
from ..engine.runs import Run
from ..engine.traced import TracedRun
from ..engine.tracing import Edit, Members, Row, Start, Trace, trace
from ..errors import PrepworkError
from ..insight.view import View
from ..jobs.lineages import Lineages
from ..jobs.publishing import branch_lineage
from ..jobs.results import Results
from ..storage import writers
from ..wording import listed
from .parts import Parts
from .report import JobReport

__all__ = [
    "ADDED",
    "IN",
    "OUT",
    "REMOVED",
    "Account",
    "Edit",
    "Fate",
    "JobReport",
    "Members",
    "Proofs",
    "Start",
    "StepAccount",
    "Trace",
    "Turn",
]

SomeRun = TypeVar("SomeRun", bound=Run)


class Proofs:
    """Rows count from 0. Whatever is about a job reruns its recipe versions, and only on the data that it read."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def report(self, job_id: int) -> JobReport | None:
        """None for a job that computed no rows."""
        with self._parts.catalog.reading() as session:
            job, kept = fetch(session, Job, job_id), _kept(session, job_id)
            if not kept:
                return None
            version = fetch(session, RecipeVersion, kept.versions[str(job.dataset_id)])
            return JobReport(
                job=job.id,
                dataset=fetch(session, Dataset, job.dataset_id).name,
                status=job.status,
                run_by=job.created_by + f" ({job.trigger})" * bool(job.trigger),
                accepted_by=job.orders.get("accepted_by"),
                version=version.id,
                edited_by=version.created_by,
                edited_at=version.created_at,
                written=job.written,
                audit=Audit.model_validate(kept.content),
            )

    def again(self, job_id: int, kind: type[SomeRun]) -> SomeRun:
        with self._parts.catalog.reading() as session:
            job, kept = fetch(session, Job, job_id), _kept(session, job_id)
            if not kept:
                raise PrepworkError(f"Job {job_id} has no record of what it read. Run it again.")
            lineages, audit = (
                Lineages(session, self._parts.home, kept.versions, job=job),
                Audit.model_validate(kept.content),
            )
            lineage = (
                branch_lineage(lineages, job.dataset_id, kept.entry_id)
                if kept.entry_id
                else lineages.of(job.dataset_id)
            )
        now = identities(lineage)
        if lineage.known_variables != audit.variables:
            raise PrepworkError(f"The flow's variables have changed since job {job_id}, so its rows cannot be shown.")
        if changed := [f'"{read.dataset}"' for key, read in audit.reads.items() if now.get(key) != read.identity]:
            raise PrepworkError(
                f"The source of {listed(changed)} has changed since job {job_id}, so its rows cannot be shown."
            )
        if any(source.options.is_database and not self._parts.staging.holds(source) for source in lineage.sources):
            raise PrepworkError(f"The database may have changed since job {job_id}, so its rows cannot be shown.")
        return kind(lineage, self._parts.staging, user=job.created_by, now=audit.started)

    def previous(self, job_id: int) -> Job | None:
        """The last job before it that has a result to compare with."""
        with self._parts.catalog.reading() as session:
            same = (
                Job.dataset_id == fetch(session, Job, job_id).dataset_id,
                Job.task == Task.RUN,
                Job.status == Status.DONE,
            )
            return session.exec(
                select(Job).where(*same, Job.id < job_id, ~col(Job.pruned)).order_by(col(Job.id).desc())
            ).first()

    def rows_behind(self, job_id: int, step: int, figure: str, account: int = -1) -> View:
        """The first 1,000 that a figure of the report's accounts counts. The step goes by its number there."""
        return self.again(job_id, AccountedRun).rows_behind(account, step, figure)

    def trace(self, job_id: int, row: int, column: str) -> Trace:
        """A cell of a job's result."""
        run = self.again(job_id, TracedRun)
        return self._trace(run, Row.at(Results(self._parts.home.job(job_id)).table(), row), column)

    def trace_shown(self, dataset_id: int, view: View, row: int, column: str, steps: int | None = None) -> Trace:
        """A cell of a dataset's sample after so many steps, through all of today's data."""
        return self._trace(self._traced(self._parts.lineage(dataset_id).before(steps)), Row.at(view.table, row), column)

    def trace_member(self, members: Members, row: int, column: str) -> Trace:
        """A cell of one of the rows that went into a group."""
        wanted, run = Row.at(members.view.table, row), self._traced(members.lineage)
        return self._trace(run, wanted, column if column in run.table.names else run.table.names[0])

    def find(self, job_id: int, value: str = "", *, row: int | None = None, file: str = "") -> tuple[list[Fate], int]:
        """What became of the first source rows with a value, or of a number as in its file; and how many there are."""
        return fates(self.again(job_id, TracedRun), value, row, file)

    def find_now(
        self, dataset_id: int, value: str = "", *, row: int | None = None, file: str = ""
    ) -> tuple[list[Fate], int]:
        """The same with the recipe and the data as they stand."""
        return fates(self._traced(self._parts.lineage(dataset_id)), value, row, file)

    def _traced(self, lineage: Lineage) -> TracedRun:
        return TracedRun(lineage, self._parts.staging, user=self._parts.user)

    def _trace(self, run: TracedRun, row: Row, column: str) -> Trace:
        """Through each batch, into the job that made it."""
        found = trace(run, row, column)
        for start in [event for event in found.events if isinstance(event, Start) and event.batch]:
            assert start.batch
            with self._parts.catalog.reading() as session:
                job_id = fetch(session, Batch, start.batch.id).job_id
            stored, place = Row.at(writers.read_table(start.batch.path), start.position), found.events.index(start)
            try:
                if not job_id:
                    raise PrepworkError("This batch is too old to have a record of how it was made.")
                made = self.again(job_id, TracedRun)
                for name in [name for name in start.columns if name in stored.cells][:3] or list(stored.cells)[:1]:
                    earlier = self._trace(made, stored, name)
                    events = [
                        e
                        for e in earlier.events
                        if e not in found.events and (start.columns or not isinstance(e, Edit))
                    ]
                    found.events[place:place] = events
                    found.notes += earlier.notes
            except PrepworkError as error:
                found.notes.append(f"The trace ends at a batch. {error}")
        return found


def _kept(session: Session, job_id: int) -> JobAudit | None:
    return session.exec(select(JobAudit).where(JobAudit.job_id == job_id)).first()
