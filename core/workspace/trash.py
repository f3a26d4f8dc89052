"""Deleting flows and datasets, saying first what that takes with it, and bringing them back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.rights import ALL, ALL_AND_TRASH, may, require, seeing, sight_of
from ..catalog.tables import ACTIVE, Branch, Dataset, Deletion, Flow, Job, Link, Role, Status
from ..errors import NotFoundError, PrepworkError
from ..jobs import queue
from ..jobs.lineages import recipe_of
from ..jobs.purging import KEPT_FOR, purge
from ..matching import free_name
from ..recipes.recipe import Recipe
from ..wording import listed
from .links import names_in, refuse_circles
from .parts import Parts


@dataclass(frozen=True)
class Loss:
    dependents: list[Dataset]  # are built on them, and would go too
    affected: list[Dataset]  # name them in a step or are someone else's, and would break
    results: int  # of jobs


@dataclass(frozen=True)
class Trashed:
    id: int
    name: str
    kind: str
    datasets: list[str]
    deleted_at: datetime
    deleted_by: str

    @property
    def kept_until(self) -> datetime:
        return self.deleted_at + KEPT_FOR


def users_of(session: Session, ids: Sequence[int]) -> list[Dataset]:
    users = select(Link.dataset_id).where(col(Link.other_id).in_(ids))
    return list(session.exec(select(Dataset).where(col(Dataset.id).in_(users)).order_by(col(Dataset.id))))


def may_delete(session: Session, thing: Flow | Dataset) -> bool:
    """Its owner may, and so may the editors of its flow."""
    flow = session.get(Flow, thing.flow_id or 0) if isinstance(thing, Dataset) else None
    return may(session, Role.OWNER, thing) or may(session, Role.EDITOR, flow)


def _own_datasets(session: Session, thing: Flow | Dataset) -> list[Dataset]:
    in_flow = select(Dataset).where(Dataset.flow_id == thing.id)
    return [thing] if isinstance(thing, Dataset) else list(session.exec(in_flow))


def loss_of(session: Session, thing: Flow | Dataset) -> Loss:
    ids = [dataset.id for dataset in _own_datasets(session, thing)]
    dependents: list[Dataset] = []
    while level := [
        other
        for other in users_of(session, ids)
        if other.input_id in ids and other.id not in ids
        if not sight_of(session).member or (other.owner == thing.owner and may_delete(session, other))
    ]:
        dependents += level
        ids += [dataset.id for dataset in level]
    results = sum(job.has_result for job in session.exec(select(Job).where(col(Job.dataset_id).in_(ids))))
    return Loss(dependents, [user for user in users_of(session, ids) if user.id not in ids], results)


def throw_away(session: Session, thing: Flow | Dataset, user: str, *, with_dependents: bool) -> None:
    if not may_delete(session, thing):
        require(session, Role.OWNER, thing)
    loss = loss_of(session, thing)
    if (loss.dependents or loss.affected) and not with_dependents:
        names = listed(f'"{other.name}"' for other in loss.dependents + loss.affected)
        raise PrepworkError(f"Nothing was deleted, because these depend on it: {names}.")
    datasets = _own_datasets(session, thing) + loss.dependents
    active = select(Job).where(col(Job.dataset_id).in_([d.id for d in datasets]), col(Job.status).in_(ACTIVE))
    with seeing(session, ALL):
        for job in session.exec(active).all():
            queue.end(job, Status.CANCELLED, "Its dataset was deleted.")
        kind = "flow" if isinstance(thing, Flow) else f"{thing.kind} dataset"
        deletion = added(session, Deletion(name=thing.name, kind=kind, owner=thing.owner, created_by=user))
        for each in (thing, *datasets):
            each.deletion_id = deletion.id


class Trash:
    """Each owner has their own."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def all(self) -> list[Trashed]:
        """Newest first."""
        with self._parts.catalog.reading() as session:
            deletions = self._own(session)
            with seeing(session, ALL_AND_TRASH):
                return [
                    Trashed(
                        d.id, d.name, d.kind, [own.name for own in _datasets(session, d)], d.created_at, d.created_by
                    )
                    for d in deletions
                ]

    def needed_by(self, recipe: Recipe) -> set[str]:
        """The ids of the steps that name a dataset in one's own trash. Of any other trash it tells nothing."""
        if not recipe.datasets:
            return set()
        with self._parts.catalog.reading() as session:
            own = col(Dataset.deletion_id).in_([deletion.id for deletion in self._own(session)])
            with seeing(session, ALL_AND_TRASH):
                ids = set(session.exec(select(Dataset.id).where(own, col(Dataset.id).in_(recipe.datasets.values()))))
        return {
            entry.id for entry in recipe.entries if any(recipe.datasets.get(name) in ids for name in entry.datasets)
        }

    def restore(self, trashed_id: int) -> None:
        """With its recipes, batches, jobs and shares. A name that was taken meanwhile gets a number."""
        with self._parts.catalog.writing() as session:
            deletion = self._one(session, trashed_id)
            flow_names = set(session.exec(select(Flow.name)))
            with seeing(session, ALL_AND_TRASH):
                for flow in session.exec(select(Flow).where(Flow.deletion_id == deletion.id)).all():
                    flow.name, flow.deletion_id = free_name(flow.name, flow_names, "{} {}", first=2), None
                datasets = _datasets(session, deletion)
                for dataset in datasets:
                    _bring_back(session, dataset)
                _drop_doubled_branches(session)
                session.delete(deletion)
            for dataset in (dataset for dataset in datasets if dataset.input_id):
                refuse_circles(session, dataset, recipe_of(session, dataset.version_id), dataset.input_id or 0)

    def delete(self, trashed_id: int) -> None:
        """For good, with the workspace's copies of its data. A user's own file is never touched."""
        with self._parts.catalog.reading() as session:
            deletion = self._one(session, trashed_id)
        purge(self._parts.home, self._parts.catalog, self._parts.samples, [deletion.id])

    def empty(self) -> None:
        purge(self._parts.home, self._parts.catalog, self._parts.samples, [trashed.id for trashed in self.all()])

    def _own(self, session: Session) -> list[Deletion]:
        whose = [Deletion.owner == member] if (member := sight_of(session).member) else []
        return list(session.exec(select(Deletion).where(*whose).order_by(col(Deletion.id).desc())))

    def _one(self, session: Session, trashed_id: int) -> Deletion:
        if found := next((deletion for deletion in self._own(session) if deletion.id == trashed_id), None):
            return found
        raise NotFoundError("That is not in your trash.")


def _datasets(session: Session, deletion: Deletion) -> Sequence[Dataset]:
    return session.exec(select(Dataset).where(Dataset.deletion_id == deletion.id).order_by(col(Dataset.id))).all()


def _bring_back(session: Session, dataset: Dataset) -> None:
    if dataset.flow_id:
        if (flow := fetch(session, Flow, dataset.flow_id)).deletion_id:
            raise PrepworkError(f'"{dataset.name}" belongs to the flow "{flow.name}". Restore that first.')
        with seeing(session, ALL):
            dataset.name = free_name(dataset.name, names_in(session, flow.id), "{} {}", first=2)
    dataset.deletion_id = None


def _drop_doubled_branches(session: Session) -> None:
    """A Branch Out that was given another target meanwhile keeps that one."""
    with seeing(session, ALL):
        branches = session.exec(select(Branch).order_by(col(Branch.id))).all()
    newest = {(branch.dataset_id, branch.entry_id): branch.id for branch in branches}
    for branch in branches:
        if newest[branch.dataset_id, branch.entry_id] != branch.id:
            session.delete(branch)
