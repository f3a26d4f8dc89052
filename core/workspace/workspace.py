"""A workspace: one directory that holds a catalog, uploads, job results and a cache."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

from ..engine.samples import Samples
from ..engine.staging import Staging
from ..errors import ForbiddenError
from ..jobs.home import Home, local_user
from ..jobs.opening import open_catalog
from . import backups, flow_transfer
from .branches import Branches
from .clustering import Clustering
from .comparing import Comparing
from .connecting import Connecting
from .datasets import Dataset, Datasets
from .editor import Editor
from .flow_graph import Edge, Node, flow_graph
from .flows import Flow, Flows
from .jobs import Jobs
from .outputs import Outputs
from .parts import Parts, checked_name
from .proofs import Proofs
from .reviews import Reviews
from .sharing import Sharing
from .sources import Sources
from .standalone import PathLike, ReadOptions
from .trash import Trash
from .wizard import Wizard


class Workspace:
    """Opens the directory, or else `PREPWORK_HOME`, or else the user's own, and makes or upgrades its catalog."""

    def __init__(self, path: PathLike | None = None, user: str | None = None) -> None:
        home = Home.at(path)
        staging = Staging(home.staged)
        self._open(Parts(home, open_catalog(home), staging, Samples(home.samples, home.wholes, staging, ""), ""), user)

    def as_user(self, user: str) -> "Workspace":
        """On a team's server, with that member's rights. It shares this one's caches."""
        self._parts.require_machine()
        own = copy(self)
        own._open(self._parts, user)
        return own

    def _open(self, shared: Parts, user: str | None) -> None:
        self.path, self.user = shared.home.root, user or local_user()
        if member := shared.home.member(self.user.lower()):
            self.user = member
            if not ((team := shared.home.team) and team.admits(member)):
                raise ForbiddenError(f"{member} is not among this workspace's members.")
        catalog, samples = shared.catalog.seen_by(member), shared.samples.for_user(self.user)
        self._parts = replace(shared, catalog=catalog, samples=samples, user=self.user)
        self.sharing = Sharing(self._parts)
        self.trash = Trash(self._parts)
        self.sources = Sources(self._parts)
        self.datasets = Datasets(self._parts)
        self.flows = Flows(self._parts)
        self.jobs = Jobs(self._parts)
        self.proofs = Proofs(self._parts)
        self.reviews = Reviews(self._parts)
        self.outputs = Outputs(self._parts)
        self.connections = Connecting(shared.home.connections.path, self._parts.require_administrator)
        self.cluster = Clustering(self._parts)
        self.branches = Branches(self._parts)
        self.comparing = Comparing(self._parts, self.jobs)
        self.compare = self.comparing.diff

    @property
    def has_team(self) -> bool:
        return self._parts.home.team is not None

    @property
    def is_administrator(self) -> bool:
        return self._parts.is_administrator

    def admits(self, address: str) -> bool:
        return bool((team := self._parts.home.team) and team.admits(address))

    def backup(self, path: PathLike) -> list[str]:
        """To a zip file. Returns warnings."""
        return backups.backup(self._parts, Path(path).absolute())

    def restore(self, path: PathLike) -> Path | None:
        """In place of all that it holds. If that was anything, returns the backup that was made of it."""
        return backups.restore(self._parts, Path(path))

    def edit(self, dataset_id: int) -> Editor:
        """Open a wrangled dataset's recipe."""
        return Editor(self._parts, self.sources, dataset_id)

    def wizard(self, dataset_id: int, at: int | None = None, entry_id: str | None = None) -> Wizard:
        """For a step that names other datasets: a new one after the first `at` steps, or one to edit."""
        return Wizard(self._parts, self.edit(dataset_id), at, entry_id)

    def graph(self, flow_id: int) -> tuple[list[Node], list[Edge]]:
        return flow_graph(self._parts, flow_id)

    def export_flow(self, flow_id: int) -> str:
        """The text of a flow file."""
        return flow_transfer.export_flow(self._parts, flow_id)

    def import_flow(self, text: str | bytes, data: PathLike) -> Flow:
        """From the text of a flow file, whose sources are under `data`."""
        return flow_transfer.import_flow(self._parts, text, Path(data))

    def copy_flow(self, flow_id: int) -> Flow:
        return flow_transfer.copy_flow(self._parts, flow_id)

    def import_into(
        self,
        flow: int | str | None,
        sources: Sequence[tuple[Sequence[PathLike], str, ReadOptions | None]],
        folder: str = "",
    ) -> list[Dataset]:
        """Import files under names, with options. Given a flow, returns the wrangled datasets made for them there."""
        for name in [name for _, name, _ in sources] + [flow] * isinstance(flow, str):
            checked_name(str(name), "flow" if name is flow else "dataset")  # before anything is made
        for files, _, options in sources:
            self.sources.preview(files, options)
        imported = [self.sources.add(files, options, name=name, folder=folder) for files, name, options in sources]
        if flow is None:
            return imported
        flow_id = self.flows.create(flow).id if isinstance(flow, str) else flow
        return [self.datasets.wrangle(dataset.id, flow_id) for dataset in imported]
