"""A workspace: one directory that holds a catalog, uploads, job results and a cache."""

import getpass
from contextlib import suppress

from ..catalog.catalog import Catalog
from ..engine.samples import Samples
from ..engine.staging import Staging
from ..jobs.home import Home
from .datasets import Datasets
from .editor import Editor
from .flows import Flows
from .jobs import Jobs
from .parts import Parts
from .sources import Sources
from .standalone import PathLike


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


def _local_user() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "local"
