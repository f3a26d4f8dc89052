"""Jobs: running a recipe on all of the data."""

import time
from collections.abc import Sequence
from contextlib import nullcontext

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select

from ..catalog.catalog import added, fetch
from ..catalog.tables import Branch, Dataset, DatasetKind, Job, Status, Task
from ..engine.runs import Progress, silent
from ..errors import PrepworkError
from ..jobs import queue
from ..jobs.lineages import Lineages
from ..jobs.schedules import results_of
from ..jobs.worker import Worker
from ..storage.writers import Format
from ..variables import Given, check_known, checked
from .branches import queue_tasks, task_entries
from .flows import Flows, datasets_of
from .job_results import JobResults

__all__ = ["Format", "Job", "Jobs", "Status", "Task"]

_POLL_SECONDS = 0.05


class Jobs(JobResults):
    def worker(self) -> Worker:
        """Runs queued jobs while its `with` block lasts. The app has one."""
        return Worker(self._parts.home, self._parts.catalog, self._parts.samples)

    def submit(self, dataset_id: int, variables: Given = None, *, cluster: str | None = None) -> Job:
        """Queue a run of the recipe as it stands now, after its Branch Outs as they were last published."""
        return self._submit(dataset_id, variables, cluster=cluster)[-1]

    def submit_flow(
        self, flow_id: int, variables: Given = None, *, exports: bool = False, cluster: str | None = None
    ) -> list[Job]:
        """Queue its Branch Outs in order, then a run of each dataset that no other in it reads."""
        with self._parts.catalog.writing() as session:
            wrangled = [dataset.id for dataset in datasets_of(session, flow_id) if dataset.input_id]
            if not wrangled:
                raise PrepworkError("This flow has no recipe to run.")
            return self._queue(
                session, wrangled, [dataset.id for dataset in results_of(session, flow_id)], variables, exports, cluster
            )

    def submit_named(
        self, path: str, variables: Given = None, *, exports: bool = False, cluster: str | None = None
    ) -> list[Job]:
        """For `FLOW` or `FLOW/DATASET`. With `exports`, the caller is to publish the results, so drift holds them."""
        named = Flows(self._parts).named(path)
        submit = self._submit if isinstance(named, Dataset) else self.submit_flow
        return submit(named.id, variables, exports=exports, cluster=cluster)

    def retry(self, job_id: int) -> Job:
        """Queue it again, on today's data. A run takes the recipe as it stands now."""
        if (job := self.get(job_id)).task == Task.RUN:
            return self.submit(job.dataset_id, job.orders.get("variables"))
        with self._parts.catalog.writing() as session:
            branch = session.get(Branch, job.branch_id or 0)
            if not branch or branch.entry_id not in task_entries(session, job.dataset_id):
                raise PrepworkError(f"Job {job_id} cannot be run again: its step is no longer there.")
            entries = {job.dataset_id: [branch.entry_id]}
            jobs = queue_tasks(self._parts, session, entries, publish_edits="versions" in job.orders)
            for again in jobs if "variables" in job.orders else ():
                again.orders = again.orders | {"variables": job.orders["variables"]}
        return jobs[0] if jobs else job

    def run(
        self, dataset_id: int, progress: Progress = silent, *, variables: Given = None, cluster: str | None = None
    ) -> Job:
        """Submit, and wait."""
        return self.wait(self._submit(dataset_id, variables, cluster=cluster), progress)[-1]

    def wait(self, jobs: Sequence[Job], progress: Progress = silent) -> list[Job]:
        """Work on these until they have ended, whether or not the app is running. Raises if one does not finish."""
        ended: list[Job] = []
        parts = self._parts
        with Worker(parts.home, parts.catalog, parts.samples, only=[job.id for job in jobs]) if jobs else nullcontext():
            try:
                for job in jobs:
                    while (job := self.get(job.id)).active:
                        progress((len(ended) + job.progress) / len(jobs), job.message)
                        time.sleep(_POLL_SECONDS)
                    if job.status != Status.DONE:
                        raise PrepworkError(job.message)
                    ended.append(job)
            finally:
                for job in jobs[len(ended) :]:  # after a failure or Ctrl-C
                    self.cancel(job.id)
        return ended

    def _submit(
        self, dataset_id: int, variables: Given, *, exports: bool = False, cluster: str | None = None
    ) -> list[Job]:
        lineage = self._parts.lineage(dataset_id)
        # With other values it may well work where the sample does not.
        if not variables and (broken := self._parts.samples.after(lineage)[1]):
            raise broken
        with self._parts.catalog.writing() as session:
            if fetch(session, Dataset, dataset_id).kind != DatasetKind.WRANGLED:
                raise PrepworkError("Only a wrangled dataset has a recipe to run. Add this one to a flow first.")
            return self._queue(session, [dataset_id], [dataset_id], variables, exports, cluster)

    def _queue(
        self,
        session: Session,
        with_tasks: list[int],
        to_run: list[int],
        variables: Given,
        exports: bool,
        cluster: str | None,
    ) -> list[Job]:
        if cluster:  # whoever runs a cluster can run any code in the job's process
            self._parts.require_administrator()
        entries = {id: task_entries(session, id) for id in with_tasks}
        jobs, lineages = (
            queue_tasks(self._parts, session, entries, publish_edits=False),
            Lineages(session, self._parts.home),
        )
        for id in to_run:
            orders: dict[str, object] = {"versions": lineages.versions(lineages.of(id))} | (
                {"exports": True} if exports else {}
            )
            jobs.append(added(session, Job(dataset_id=id, orders=orders, created_by=self._parts.user)))
        if given := checked(variables or {}):
            check_known(
                given, {name: value for id in to_run for name, value in lineages.of(id).known_variables.items()}
            )
            for job in jobs:
                job.orders = job.orders | {"variables": given}
        for job in jobs if cluster else ():
            job.orders = job.orders | {"cluster": cluster}
        return jobs

    def waiting(self) -> int:
        with self._parts.catalog.reading() as session:
            return session.exec(select(func.count(col(Job.id))).where(Job.status == Status.QUEUED)).one()

    def failures(self) -> list[tuple[Job, str]]:
        """Failed Branch Outs and unattended runs, with their datasets' names, unless dismissed or tried again since."""
        later = aliased(Job)
        same_task = (
            later.dataset_id == Job.dataset_id,
            later.task == Job.task,
            col(later.branch_id).is_not_distinct_from(Job.branch_id),
        )
        followed = select(later).where(
            *same_task, col(later.finished_at) > Job.finished_at, col(later.status).in_([Status.DONE, Status.FAILED])
        )
        failed = (
            Job.status == Status.FAILED,
            col(Job.trigger).is_not(None) | (Job.task == Task.PUBLISH),
            ~col(Job.dismissed),
            ~followed.exists(),
        )
        with self._parts.catalog.reading() as session:
            return list(
                session.exec(select(Job, Dataset.name).join(Dataset).where(*failed).order_by(col(Job.id).desc()))
            )

    def dismiss(self, job_id: int) -> None:
        with self._parts.catalog.writing() as session:
            fetch(session, Job, job_id).dismissed = True

    def target(self, job: Job) -> Dataset | None:
        """The dataset that a Branch Out's job writes."""
        with self._parts.catalog.reading() as session:
            branch = session.get(Branch, job.branch_id or 0)
            return session.get(Dataset, branch.target_id) if branch else None

    def cancel(self, job_id: int) -> None:
        with self._parts.catalog.writing() as session:
            queue.end(fetch(session, Job, job_id), Status.CANCELLED, "The job was cancelled.")

    def recent(
        self, dataset_id: int | None = None, offset: int = 0, limit: int = 50
    ) -> tuple[list[tuple[Job, str]], int]:
        """Runs with their datasets' names, newest first, and how many there are in all."""
        runs = select(Job, Dataset.name).join(Dataset).where(col(Job.task).in_([Task.RUN, Task.PUBLISH]))
        if dataset_id is not None:
            writes_it = col(Job.branch_id).in_(select(Branch.id).where(Branch.target_id == dataset_id))
            runs = runs.where(writes_it | (Dataset.id == dataset_id) | (Dataset.input_id == dataset_id))
        with self._parts.catalog.reading() as session:
            total = session.exec(select(func.count()).select_from(runs.subquery())).one()
            return list(session.exec(runs.order_by(col(Job.id).desc()).offset(offset).limit(limit))), total
