"""Branch Outs and Crosstabs as tasks, and the batches that they make."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.rights import may, require
from ..catalog.tables import ACTIVE, Batch, Branch, Dataset, DatasetKind, Job, Role, Status
from ..engine.lineage import Batches, Lineage
from ..errors import PrepworkError
from ..jobs import queue
from ..jobs.leftovers import clear_batches
from ..jobs.lineages import Lineages, Versions, batches_of, recipe_of
from ..jobs.publishing import branch_lineage, merged_columns, target_of
from ..jobs.refreshing import live_branches, queue_refresh, signs_of_change
from ..steps.branchout import BranchOut
from .parts import Parts

__all__ = ["Batch", "Branches", "Standing"]

Condition = Literal[
    "up to date", "out of date", "not run yet", "running", "new data waiting", "failed", "held", "target deleted"
]


@dataclass(frozen=True)
class Standing:
    condition: Condition
    target: Dataset | None
    job: Job | None  # its last
    batches: int

    @property
    def is_busy(self) -> bool:
        return self.condition in ("running", "new data waiting")

    @property
    def can_publish(self) -> bool:
        return self.condition in ("out of date", "not run yet", "failed")


class Branches:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def standings(self, dataset_id: int) -> dict[str, Standing]:
        """Of a recipe's enabled tasks, by the id of their entry."""
        with self._parts.catalog.reading() as session:
            lineages = Lineages(session, self._parts.home)
            return {id: self._standing(session, lineages, dataset_id, id) for id in task_entries(session, dataset_id)}

    def publish(self, dataset_id: int, entry_id: str | None = None) -> list[Job]:
        """Queue one of a recipe's tasks, or all, with the recipe and those upstream as they stand now."""
        with self._parts.catalog.writing() as session:
            entries = [id for id in task_entries(session, dataset_id) if entry_id in (None, id)]
            if not entries:
                raise PrepworkError("This recipe has no such Branch Out.")
            return queue_tasks(self._parts, session, {dataset_id: entries}, publish_edits=True)

    def edited_since(self, job: Job) -> str | None:
        """If a job ran a Branch Out as it was last published, and its recipe is another by now: the step's id."""
        with self._parts.catalog.reading() as session:
            branch = session.get(Branch, job.branch_id or 0)
            if not branch or "versions" in job.orders or branch.entry_id not in task_entries(session, job.dataset_id):
                return None
            current = branch_lineage(Lineages(session, self._parts.home), job.dataset_id, branch.entry_id)
            is_same = self._published(session, branch) == (_meaning(current), target_of(current))
            return None if is_same else branch.entry_id

    def refresh(self, dataset_id: int) -> list[Job]:
        """Queue every task downstream of a dataset whose data has changed, as it was last published."""
        with self._parts.catalog.writing() as session:
            require(session, Role.EDITOR, fetch(session, Dataset, dataset_id))
            branches = [branch for branch in live_branches(session) if dataset_id in branch.reads]
            return queue_refresh(session, self._parts.home, branches, self._parts.user)

    def batches(self, dataset_id: int) -> list[Batch]:
        with self._parts.catalog.reading() as session:
            return batches_of(session, dataset_id)

    def suspend(self, batch_id: int, suspended: bool = True) -> None:
        """Leave a batch's rows out of its dataset, or bring them back."""
        with self._parts.catalog.writing() as session:
            fetch(session, Batch, batch_id).suspended = suspended

    def delete_batches(self, batch_ids: Iterable[int]) -> None:
        """A task does not bring a deleted batch back until its data changes or it is published again."""
        with self._parts.catalog.writing() as session:
            doomed = [fetch(session, Batch, id) for id in batch_ids]
            for batch in doomed:
                session.delete(batch)
                target = fetch(session, Dataset, batch.dataset_id)
                target.columns = merged_columns(batches_of(session, target.id)) or target.columns
        with self._parts.catalog.writing() as session:
            for dataset_id in {batch.dataset_id for batch in doomed}:
                clear_batches(session, self._parts.home, dataset_id)

    def batches_made_by(self, dataset_id: int, entry_id: str) -> list[Batch]:
        with self._parts.catalog.reading() as session:
            return _batches_made_by(session, _branch(session, dataset_id, entry_id))

    def targets(self) -> list[Dataset]:
        """The datasets that a task can add to."""
        with self._parts.catalog.reading() as session:
            generated = session.exec(
                select(Dataset).where(Dataset.kind == DatasetKind.GENERATED).order_by(Dataset.name)
            )
            return [dataset for dataset in generated.all() if may(session, Role.EDITOR, dataset)]

    def _standing(self, session: Session, lineages: Lineages, dataset_id: int, entry_id: str) -> Standing:
        current = branch_lineage(lineages, dataset_id, entry_id)
        target, branch = session.get(Dataset, target_of(current)), _branch(session, dataset_id, entry_id)
        # One that was held and then accepted may have ended after a later one.
        latest = col(Job.status).in_(ACTIVE).desc(), col(Job.finished_at).desc(), col(Job.id).desc()
        job = session.exec(select(Job).where(Job.branch_id == (branch.id if branch else 0)).order_by(*latest)).first()
        condition: Condition = "up to date"
        if not target:
            condition = "target deleted"
        elif job and (job.active or job.status == Status.FAILED):
            condition = "running" if job.active else "failed"
        elif job and job.status == Status.HELD:
            condition = "held"
        elif not branch or not branch.versions:
            condition = "not run yet"
        elif self._published(session, branch) != (_meaning(current), target.id):
            condition = "out of date"
        elif branch.seen != signs_of_change(session, self._parts.home, branch.reads):
            condition = "new data waiting"
        return Standing(condition, target, job, len(_batches_made_by(session, branch)))

    def _published(self, session: Session, branch: Branch) -> object:
        try:
            lineages = Lineages(session, self._parts.home, branch.versions)
            return _meaning(branch_lineage(lineages, branch.dataset_id, branch.entry_id)), branch.target_id
        except PrepworkError:  # something that it read has been deleted
            return None


def task_entries(session: Session, dataset_id: int) -> list[str]:
    recipe = recipe_of(session, fetch(session, Dataset, dataset_id).version_id)
    return [entry.id for entry in recipe.entries if entry.enabled and isinstance(entry.step, BranchOut)]


def queue_tasks(parts: Parts, session: Session, entries: Mapping[int, list[str]], *, publish_edits: bool) -> list[Job]:
    """A task's first run publishes it in any case."""
    queue.check_room(session, parts.user)
    for dataset_id in entries:
        require(session, Role.EDITOR, fetch(session, Dataset, dataset_id))
    lineages, branches = Lineages(session, parts.home), []
    edits: dict[int, Versions] = {}
    for dataset_id, entry_id in ((id, entry) for id, own in entries.items() for entry in own):
        lineage = branch_lineage(lineages, dataset_id, entry_id)
        if not session.get(Dataset, target_of(lineage)):
            if publish_edits:
                raise PrepworkError("The dataset that it adds to was deleted. Edit the step and choose another.")
            continue
        new = Branch(dataset_id=dataset_id, entry_id=entry_id, target_id=target_of(lineage), created_by=parts.user)
        branches.append(branch := _branch(session, dataset_id, entry_id) or added(session, new))
        if publish_edits or not branch.versions:
            edits[branch.id] = lineages.versions(lineage)
        if not branch.versions:  # so that first runs, too, are in order
            branch.reads = sorted({*map(int, edits[branch.id]), *dict(lineages.roots(lineage))})
    return queue_refresh(session, parts.home, branches, parts.user, edits=edits)


def _branch(session: Session, dataset_id: int, entry_id: str) -> Branch | None:
    return session.exec(select(Branch).where(Branch.dataset_id == dataset_id, Branch.entry_id == entry_id)).first()


def _batches_made_by(session: Session, branch: Branch | None) -> list[Batch]:
    return list(session.exec(select(Batch).where(Batch.branch_id == branch.id))) if branch else []


def _meaning(lineage: Lineage) -> object:
    """All that a person can edit. Frozen types are not edits, and other tasks do not change the data."""
    upstream = lineage.input
    source = (
        _meaning(upstream)
        if isinstance(upstream, Lineage)
        else upstream.parts
        if isinstance(upstream, Batches)
        else upstream
    )
    steps = [entry.text for entry in lineage.recipe.entries if entry.enabled and not isinstance(entry.step, BranchOut)]
    return source, steps, {name: _meaning(other) for name, other in lineage.others.items()}, lineage.branch
