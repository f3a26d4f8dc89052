"""Where things are in a workspace's directory."""

import getpass
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from ..storage.connections import Connections, require_driver
from ..storage.fence import Fence
from ..storage.source import place_of
from .team import Team, is_address, read_team


def local_user() -> str:
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return "local"


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> "Home":
        """The given directory, else `PREPWORK_HOME`, else the platform's place for a user's data."""
        root = Path(path or os.environ.get("PREPWORK_HOME") or user_data_path("prepwork", appauthor=False))
        root = root.expanduser().resolve()
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(root)

    @property
    def catalog(self) -> Path | str:
        if url := os.environ.get("PREPWORK_CATALOG"):
            require_driver("postgresql")
        return url or self.sqlite

    @property
    def sqlite(self) -> Path:
        return self.root / "catalog.sqlite"

    @property
    def identity(self) -> Path:
        return self.root / "catalog.id"

    @property
    def team_file(self) -> Path:
        return self.root / "team.toml"

    @property
    def team(self) -> Team | None:
        return read_team(self.team_file)

    def member(self, user: str) -> str | None:
        """None for one who has every right: anyone on a laptop, and an account on a server's own machine."""
        return user if is_address(user) and self.team else None

    @property
    def fence(self) -> Fence:
        return Fence(tuple(folder.resolve() for folder in team.folders), self.root) if (team := self.team) else Fence()

    @property
    def workers(self) -> Path:
        return self.root / "workers"

    @property
    def connections(self) -> Connections:
        return Connections(self.root / "connections.toml")

    @property
    def cluster_file(self) -> Path:
        return self.root / "cluster.txt"

    @property
    def cluster(self) -> str | None:
        """The address of the scheduler on which jobs run, if not on this machine."""
        return self.cluster_file.read_text(encoding="utf-8").strip() or None if self.cluster_file.exists() else None

    @property
    def retention(self) -> Path:
        return self.root / "retention.json"

    @property
    def last_runs(self) -> Path:
        """Of flow files, which have no catalog to remember them."""
        return self.root / "last-runs"

    @property
    def uploads(self) -> Path:
        return self.root / "uploads"

    @property
    def incoming(self) -> Path:
        """Uploads that are being previewed, and may never be saved."""
        return self.root / "cache" / "incoming"

    @property
    def staged(self) -> Path:
        return self.root / "cache" / "staged"

    @property
    def spill(self) -> Path:
        return self.staged.with_name("spill")

    @property
    def samples(self) -> Path:
        return self.root / "cache" / "samples"

    @property
    def wholes(self) -> Path:
        return self.root / "cache" / "wholes"

    def is_upload(self, stored: str) -> bool:
        return stored.startswith(f"{self.uploads.name}/")

    def place(self, stored: str) -> str:
        """Of what the catalog lists as a dataset's file."""
        return place_of(stored, under=self.root)

    def holds(self, path: str) -> bool:
        return Path(path).resolve().is_relative_to(self.root)

    @property
    def all_batches(self) -> Path:
        return self.root / "batches"

    def batches(self, dataset_id: int) -> Path:
        return self.all_batches / str(dataset_id)

    @property
    def jobs(self) -> Path:
        return self.root / "jobs"

    def job(self, id: int) -> Path:
        return self.jobs / str(id)
