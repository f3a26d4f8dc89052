"""The Dask cluster on which a workspace's jobs run, if it has one."""

from ..engine.machine import gathering_steps, machine_at
from ..errors import PrepworkError
from ..storage.atomic import replacing
from .parts import Parts


class Clustering:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    @property
    def address(self) -> str | None:
        return self._parts.home.cluster

    def use(self, address: str) -> None:
        """Refuses one that cannot run a job now."""
        self._parts.require_administrator()
        if not (address := address.strip()):
            raise PrepworkError("Give the address of the cluster's scheduler, such as tcp://host:8786.")
        with machine_at(address), replacing(self._parts.home.cluster_file) as draft:
            draft.write_text(f"{address}\n", encoding="utf-8")

    def leave(self) -> None:
        """Jobs run on this machine again."""
        self._parts.require_administrator()
        self._parts.home.cluster_file.unlink(missing_ok=True)

    def notices(self, dataset_id: int) -> list[str]:
        """What to know before running this dataset's recipe there."""
        return gathering_steps(self._parts.lineage(dataset_id)) if self.address else []
