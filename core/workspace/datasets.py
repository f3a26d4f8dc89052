"""Datasets: listing, describing, building on and deleting them."""

from dataclasses import dataclass
from typing import Any

from sqlmodel import select

from ..catalog.catalog import fetch, find
from ..catalog.listing import Listed, list_datasets
from ..catalog.rights import require
from ..catalog.tables import Dataset, DatasetKind, Flow, Role, now
from ..engine.sample import Sample
from ..errors import PrepworkError
from ..matching import distinct_names
from .flows import new_flow
from .links import names_in, new_wrangled
from .parts import Parts, checked_folder, checked_name
from .trash import Loss, loss_of, may_delete, throw_away, users_of

__all__ = ["Dataset", "DatasetKind", "Datasets", "Listed", "Loss", "Usage"]


@dataclass(frozen=True)
class Usage:
    flows: list[Flow]  # its own, and those of the datasets that use it
    datasets: list[Dataset]  # built on it, or naming it in a step
    loss: Loss  # if it were deleted
    may_delete: bool


class Datasets:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def get(self, dataset_id: int) -> Dataset:
        return self._parts.get(Dataset, dataset_id)

    def find(self, dataset_id: int | None) -> Dataset | None:
        with self._parts.catalog.reading() as session:
            return find(session, Dataset, dataset_id)

    def search(self, text: str = "", **query: Any) -> tuple[list[Listed], int]:
        """Rows of the Datasets page and their number. Takes kind, folder, sort_by, descending, offset and limit."""
        with self._parts.catalog.reading() as session:
            return list_datasets(session, search=text, **query)

    def labels(self) -> dict[int, str]:
        """Every dataset, told apart for a picker."""
        rows, _ = self.search(sort_by="name", descending=False)
        labels = (
            f"{row.name} · {row.kind if row.kind == DatasetKind.IMPORTED else f'in flow {row.source}'}" for row in rows
        )
        return dict(zip((row.id for row in rows), distinct_names(labels, "{} ({})", 2), strict=True))

    def folders(self) -> list[str]:
        with self._parts.catalog.reading() as session:
            used = [folder.split("/") for folder in session.exec(select(Dataset.folder).distinct()) if folder]
        return sorted({"/".join(parts[: depth + 1]) for parts in used for depth in range(len(parts))}, key=str.casefold)

    def wrangle(self, dataset_id: int, flow: int | str, name: str = "") -> Dataset:
        """Make a wrangled dataset on this one, with an empty recipe, in a flow: one's id, or a name for a new one."""
        with self._parts.catalog.writing() as session:
            flow_id = (
                new_flow(session, flow, self._parts.user) if isinstance(flow, str) else fetch(session, Flow, flow)
            ).id
            return new_wrangled(session, dataset_id, flow_id, name, self._parts.user)

    def update(
        self, dataset_id: int, *, name: str | None = None, description: str | None = None, folder: str | None = None
    ) -> Dataset:
        with self._parts.catalog.writing() as session:
            require(session, Role.EDITOR, dataset := fetch(session, Dataset, dataset_id))
            old = dataset.name, dataset.description, dataset.folder
            new = (
                old[0] if name is None else checked_name(name, "dataset"),
                old[1] if description is None else description.strip(),
                old[2] if folder is None else checked_folder(folder),
            )
            if dataset.flow_id and new[0] != old[0] and new[0] in names_in(session, dataset.flow_id):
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
            dataset, users = fetch(session, Dataset, dataset_id), users_of(session, [dataset_id])
            flow_ids = dict.fromkeys(other.flow_id for other in [dataset, *users] if other.flow_id)
            flows = [fetch(session, Flow, id) for id in flow_ids]
            return Usage(flows, users, loss_of(session, dataset), may_delete(session, dataset))

    def delete(self, dataset_id: int, *, with_dependents: bool = False) -> None:
        """Into its owner's trash, with its jobs' results."""
        with self._parts.catalog.writing() as session:
            throw_away(session, fetch(session, Dataset, dataset_id), self._parts.user, with_dependents=with_dependents)
