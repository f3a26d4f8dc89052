"""What the areas of a workspace share."""

from dataclasses import dataclass
from pathlib import Path

from ..catalog.catalog import Catalog, SomeRecord, fetch
from ..engine.cache import digest
from ..engine.lineage import Lineage
from ..engine.samples import Samples
from ..engine.staging import Staging
from ..errors import ForbiddenError, PrepworkError
from ..jobs.home import Home
from ..jobs.lineages import Lineages
from ..storage.fence import Fence

LONGEST_NAME = 200


@dataclass(frozen=True)
class Parts:
    home: Home
    catalog: Catalog
    staging: Staging
    samples: Samples
    user: str

    @property
    def incoming(self) -> Path:
        """This user's uploads that are not yet imported."""
        return self.home.incoming / digest(self.user)

    @property
    def fence(self) -> Fence:
        return self.home.fence.also(self.incoming)

    @property
    def is_administrator(self) -> bool:
        return not self.catalog.sight.member or bool((team := self.home.team) and team.is_administrator(self.user))

    def require_administrator(self) -> None:
        if not self.is_administrator:
            raise ForbiddenError("Only an administrator can do that.")

    def require_machine(self) -> None:
        if self.catalog.sight.member:
            raise ForbiddenError("That can be done only on the server itself.")

    def get(self, table: type[SomeRecord], id: int) -> SomeRecord:
        with self.catalog.reading() as session:
            return fetch(session, table, id)

    def lineage(self, dataset_id: int) -> Lineage:
        with self.catalog.reading() as session:
            return Lineages(session, self.home).sampled(dataset_id)


def checked_name(name: str, of: str) -> str:
    name = " ".join(name.replace("\0", " ").split())
    if not name or len(name) > LONGEST_NAME:
        raise PrepworkError(f"Give the {of} a name of up to {LONGEST_NAME} characters.")
    return name


def checked_folder(folder: str) -> str:
    """Folders nest with `/`. The empty one is the top."""
    return "/".join(checked_name(part, "folder") for part in folder.split("/") if part.strip())
