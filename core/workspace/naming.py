"""What a step that is being written calls the datasets that were picked for it."""

from collections.abc import Mapping

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset
from ..matching import free_name
from ..steps.joining import CURRENT
from .parts import Parts


class Names:
    def __init__(self, parts: Parts, in_recipe: Mapping[str, int]) -> None:
        self._parts = parts
        self.ids = dict(in_recipe)

    def id_of(self, name: str | None) -> int | None:
        """None if the dataset has been deleted."""
        with self._parts.catalog.reading() as session:
            dataset = session.get(Dataset, self.ids.get(name or "", 0))
        return dataset.id if dataset else None

    def of(self, dataset_id: int) -> str:
        if dataset_id not in self.ids.values():
            with self._parts.catalog.reading() as session:
                self.ids[self.free(fetch(session, Dataset, dataset_id).stem)] = dataset_id
        return next(name for name, id in self.ids.items() if id == dataset_id)

    def free(self, name: str) -> str:
        return free_name(name, {*self.ids, CURRENT}, "{} {}", first=2)
