"""Datasets: listing, describing, building on and deleting them."""

import shutil
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.listing import Listed, list_datasets
from ..catalog.tables import Dataset, DatasetKind, Flow, Job, RecipeVersion, now
from ..engine.samples import Sample
from ..errors import PrepworkError
from ..jobs.lineages import ancestry
from ..matching import free_name
from ..recipes.recipe import Recipe
from ..wording import listed
from .flows import new_flow
from .parts import Parts, checked_folder, checked_name
from .sources import release

__all__ = ["Dataset", "DatasetKind", "Datasets", "Listed", "Usage"]

LONGEST_CHAIN = 100


@dataclass(frozen=True)
class Usage:
    flows: list[Flow]  # its own, and those of the datasets built on it
    datasets: list[Dataset]  # built on it directly
    dependents: list[Dataset]  # all that would go with it
    jobs: int  # whose results would go too


class Datasets:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def get(self, dataset_id: int) -> Dataset:
        with self._parts.catalog.reading() as session:
            return fetch(session, Dataset, dataset_id)

    def search(self, text: str = "", **query: Any) -> tuple[list[Listed], int]:
        """Rows of the Datasets page and their number. Takes kind, folder, sort_by, descending, offset and limit."""
        with self._parts.catalog.reading() as session:
            return list_datasets(session, search=text, **query)

    def folders(self) -> list[str]:
        with self._parts.catalog.reading() as session:
            used = [folder.split("/") for folder in session.exec(select(Dataset.folder).distinct()) if folder]
        return sorted({"/".join(parts[: depth + 1]) for parts in used for depth in range(len(parts))}, key=str.casefold)

    def wrangle(self, dataset_id: int, flow: int | str, name: str = "") -> Dataset:
        """Make a wrangled dataset on this one, with an empty recipe, in a flow: one's id, or a name for a new one."""
        with self._parts.catalog.writing() as session:
            upstream, *above = ancestry(session, dataset_id)
            if len(above) >= LONGEST_CHAIN:
                raise PrepworkError(f"Up to {LONGEST_CHAIN} datasets can be built one on another.")
            flow_id = (
                new_flow(session, flow, self._parts.user) if isinstance(flow, str) else fetch(session, Flow, flow)
            ).id
            name = checked_name(name or upstream.stem, "dataset")
            dataset = Dataset(
                kind=DatasetKind.WRANGLED,
                name=free_name(name, _names_in(session, flow_id), "{} {}", first=2),
                folder=upstream.folder,
                flow_id=flow_id,
                input_id=upstream.id,
                created_by=self._parts.user,
            )
            version = RecipeVersion(
                dataset_id=added(session, dataset).id, recipe=Recipe().to_json(), created_by=self._parts.user
            )
            dataset.version_id = added(session, version).id
        return dataset

    def update(
        self, dataset_id: int, *, name: str | None = None, description: str | None = None, folder: str | None = None
    ) -> Dataset:
        with self._parts.catalog.writing() as session:
            dataset = fetch(session, Dataset, dataset_id)
            old = dataset.name, dataset.description, dataset.folder
            new = (
                old[0] if name is None else checked_name(name, "dataset"),
                old[1] if description is None else description.strip(),
                old[2] if folder is None else checked_folder(folder),
            )
            if dataset.flow_id and new[0] != old[0] and new[0] in _names_in(session, dataset.flow_id):
                raise PrepworkError(f'Its flow already has a dataset called "{new[0]}".')
            if new != old:
                dataset.name, dataset.description, dataset.folder, dataset.updated_at = *new, now()
        return dataset

    def sample(self, dataset_id: int) -> Sample:
        """Its first rows, after its recipe if it has one."""
        sample, broken = self._parts.samples.after(self._parts.lineage(dataset_id))
        if broken:
            raise broken
        return sample

    def usage(self, dataset_id: int) -> Usage:
        with self._parts.catalog.reading() as session:
            dataset, dependents = fetch(session, Dataset, dataset_id), _dependents(session, dataset_id)
            users = [other for other in dependents if other.input_id == dataset_id]
            flow_ids = dict.fromkeys(other.flow_id for other in [dataset, *users] if other.flow_id)
            jobs = _jobs_of(session, [dataset, *dependents])
            finished = sum(job.rows_out is not None for job in jobs)
            return Usage([fetch(session, Flow, id) for id in flow_ids], users, dependents, finished)

    def delete(self, dataset_id: int, *, with_dependents: bool = False) -> None:
        """Also deletes its jobs' results and the workspace's copies of its data. A user's own file is never touched."""
        with self._parts.catalog.writing() as session:
            dataset, dependents = fetch(session, Dataset, dataset_id), _dependents(session, dataset_id)
            if dependents and not with_dependents:
                names = listed(f'"{other.name}"' for other in dependents)
                raise PrepworkError(f'"{dataset.name}" was not deleted, because these are built on it: {names}.')
            jobs = _jobs_of(session, [dataset, *dependents])
            for doomed in [*reversed(dependents), dataset]:
                session.delete(doomed)
                session.flush()
        with self._parts.catalog.writing() as session:  # files go only once the records surely have
            release(self._parts, session, dataset)
        for job in jobs:
            shutil.rmtree(self._parts.home.job(job.id), ignore_errors=True)
        self._parts.samples.purge()


def _names_in(session: Session, flow_id: int) -> set[str]:
    return set(session.exec(select(Dataset.name).where(Dataset.flow_id == flow_id)))


def _dependents(session: Session, dataset_id: int) -> list[Dataset]:
    """Each comes after the one that it is built on."""
    found: list[Dataset] = []
    ids = [dataset_id]
    while level := session.exec(select(Dataset).where(col(Dataset.input_id).in_(ids))).all():
        found += level
        ids = [dataset.id for dataset in level]
    return found


def _jobs_of(session: Session, datasets: list[Dataset]) -> list[Job]:
    return list(session.exec(select(Job).where(col(Job.dataset_id).in_([dataset.id for dataset in datasets]))))
