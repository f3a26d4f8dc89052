"""Choosing which rows the Transformer shows. The worker draws them from all of the data."""

from dataclasses import asdict, dataclass, replace
from random import randrange

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.tables import Dataset, Job, Status, Task
from ..engine.drawing import draw
from ..engine.lineage import SampleKind, Sampling
from ..errors import IncompleteError
from ..jobs import queue
from ..recipes.recipe import SOURCE
from .parts import Parts

__all__ = ["SampleKind", "Sampler", "Standing"]


@dataclass(frozen=True)
class Standing:
    sampling: Sampling | None  # the one that was drawn last
    after: int | None  # how many steps come before it, unless its step is gone
    is_lost: bool  # the data or the steps before it have changed, so the first rows are shown
    job: Job | None  # one that is under way, or has failed


class Sampler:
    def __init__(self, parts: Parts, dataset_id: int) -> None:
        self._parts, self._id = parts, dataset_id

    def draw(self, kind: SampleKind, at: int | None = None, *, column: str = "", condition: str = "") -> Job:
        """From the data after the first `at` steps; by default, after all. It is shown once the job is done."""
        if (kind == "stratified" and not column) or (kind == "matching" and not condition.strip()):
            raise IncompleteError("Choose a column." if kind == "stratified" else "Write a condition.")
        lineage = self._parts.lineage(self._id).before(at)
        after = lineage.recipe.entries[-1].id if lineage.recipe.entries else SOURCE
        sampling = Sampling(kind, after, column, condition.strip(), randrange(2**31))
        sample, broken = self._parts.samples.after(lineage)
        if broken:
            raise broken
        table = sample.table()
        draw(replace(table, context=replace(table.context, variables=lineage.variables)), sampling, 0)  # to fail now
        with self._parts.catalog.writing() as session:
            self._stop(session)
            job = Job(dataset_id=self._id, task=Task.SAMPLE, orders=asdict(sampling), created_by=self._parts.user)
            return added(session, job)

    def draw_again(self) -> None:
        if (standing := self.standing()).sampling:
            was = standing.sampling
            self.draw(was.kind, standing.after, column=was.column, condition=was.condition)

    def use_first_rows(self) -> None:
        with self._parts.catalog.writing() as session:
            self._stop(session)
            fetch(session, Dataset, self._id).sampling = {}

    def stop(self) -> None:
        """Cancel a draw, or forget that it failed."""
        with self._parts.catalog.writing() as session:
            self._stop(session)

    def standing(self) -> Standing:
        with self._parts.catalog.reading() as session:
            job, is_drawn = self._latest(session), bool(fetch(session, Dataset, self._id).sampling)
        job = job if job and not job.dismissed and (job.active or job.status == Status.FAILED) else None
        if not is_drawn:
            return Standing(None, None, False, job)
        lineage = self._parts.lineage(self._id)
        is_lost = lineage.sampled_after is None or not self._parts.samples.drawn(lineage)
        return Standing(lineage.sampling, lineage.sampled_after, is_lost, job)

    def _latest(self, session: Session) -> Job | None:
        draws = select(Job).where(Job.dataset_id == self._id, Job.task == Task.SAMPLE)
        return session.exec(draws.order_by(col(Job.id).desc()).limit(1)).first()

    def _stop(self, session: Session) -> None:
        if job := self._latest(session):
            queue.end(job, Status.CANCELLED, "The sample was cancelled.")
            job.dismissed = True
