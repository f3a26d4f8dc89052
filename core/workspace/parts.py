"""What the areas of a workspace share."""

from dataclasses import dataclass

from ..catalog.catalog import Catalog
from ..engine.lineage import Lineage
from ..engine.samples import Samples
from ..engine.staging import Staging
from ..errors import PrepworkError
from ..jobs.home import Home
from ..jobs.lineages import Lineages

LONGEST_NAME = 200


@dataclass(frozen=True)
class Parts:
    home: Home
    catalog: Catalog
    staging: Staging
    samples: Samples
    user: str

    def lineage(self, dataset_id: int) -> Lineage:
        with self.catalog.reading() as session:
            return Lineages(session, self.home).sampled(dataset_id)


def checked_name(name: str, of: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_NAME:
        raise PrepworkError(f"Give the {of} a name of up to {LONGEST_NAME} characters.")
    return name


def checked_folder(folder: str) -> str:
    """Folders nest with `/`. The empty one is the top."""
    return "/".join(checked_name(part, "folder") for part in folder.split("/") if part.strip())
