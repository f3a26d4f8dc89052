"""A workspace: one directory that holds a catalog, uploads, job results and a cache."""

import getpass
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..catalog.catalog import Catalog
from ..engine.samples import Samples
from ..engine.staging import Staging
from ..jobs.home import Home
from .datasets import Dataset, Datasets
from .editor import Editor
from .flows import Flows
from .jobs import Jobs
from .parts import Parts, checked_name
from .sources import Sources
from .standalone import PathLike, ReadOptions


class Workspace:
    """Opens the directory, or else `PREPWORK_HOME`, or else the user's own, and makes or upgrades its catalog."""

    def __init__(self, path: PathLike | None = None, user: str | None = None) -> None:
        home = Home.at(path)
        catalog, staging = Catalog(home.catalog), Staging(home.staged)
        catalog.migrate()
        self._parts = Parts(home, catalog, staging, Samples(home.samples, staging), user or _local_user())
        self.path = home.root
        self.sources = Sources(self._parts)
        self.datasets = Datasets(self._parts)
        self.flows = Flows(self._parts)
        self.jobs = Jobs(self._parts)

    def edit(self, dataset_id: int) -> Editor:
        """Open a wrangled dataset's recipe."""
        return Editor(self._parts, self.sources, dataset_id)

    def import_into(
        self,
        flow: int | str | None,
        sources: Sequence[tuple[Sequence[Path], str, ReadOptions | None]],
        folder: str = "",
    ) -> list[Dataset]:
        """Import files under names, with options. Given a flow, returns the wrangled datasets made for them there."""
        for name in [name for _, name, _ in sources] + [flow] * isinstance(flow, str):
            checked_name(str(name), "flow" if name is flow else "dataset")  # before anything is made
        imported = [self.sources.add(files, options, name=name, folder=folder) for files, name, options in sources]
        if flow is None:
            return imported
        flow_id = self.flows.create(flow).id if isinstance(flow, str) else flow
        return [self.datasets.wrangle(dataset.id, flow_id) for dataset in imported]


def _local_user() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "local"
