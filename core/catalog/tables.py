"""The catalog's tables. A change here needs a migration; a test compares the two."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, MetaData, String
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

_NAMES = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


def now() -> datetime:
    return datetime.now(UTC)


class Record(SQLModel, registry=registry(metadata=MetaData(naming_convention=_NAMES))):
    """With a registry of its own, so that a Python user's SQLModel tables never meet these."""

    __table_args__ = ({"sqlite_autoincrement": True},)  # an old link must never open something new

    id: int = Field(default=None, primary_key=True)
    created_at: datetime = Field(default_factory=now)
    created_by: str


class DatasetKind(StrEnum):
    IMPORTED = "imported"
    WRANGLED = "wrangled"


class Task(StrEnum):
    RUN = "run"
    READ = "read"  # parse a source in full, ahead of its first job
    EXPORT = "export"  # write a finished job's result in a slow format


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Flow(Record, table=True):
    name: str = Field(unique=True)


class Dataset(Record, table=True):
    kind: DatasetKind = Field(sa_type=String)
    name: str
    description: str = ""
    folder: str = ""
    updated_at: datetime = Field(default_factory=now)

    # Imported. An upload's path is relative to the workspace, so that the workspace can be moved.
    files: list[str] = Field(default_factory=list, sa_type=JSON)
    uploaded: bool = False
    options: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)

    # Wrangled
    flow_id: int | None = Field(default=None, foreign_key="flow.id", index=True)
    input_id: int | None = Field(default=None, foreign_key="dataset.id", index=True)
    version_id: int | None = None  # the current recipe
    undone: list[int] = Field(default_factory=list, sa_type=JSON)  # versions that Redo brings back, last first
    revision: int = 0  # counts people's changes, so that a stale editor is noticed

    @property
    def stem(self) -> str:
        """Its name without a file's extension."""
        return re.sub(r"(?<=.)\.[A-Za-z]{3,4}$", "", self.name) if self.kind == DatasetKind.IMPORTED else self.name


class RecipeVersion(Record, table=True):
    """Never changed once written."""

    __tablename__ = "recipe_version"

    dataset_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    previous_id: int | None = None  # where Undo leads
    recipe: dict[str, Any] = Field(sa_type=JSON)


class Job(Record, table=True):
    dataset_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    task: Task = Field(default=Task.RUN, sa_type=String)
    # For a run, the recipe version of each dataset; for a read, the source's key; for an export, the job and format.
    orders: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    status: Status = Field(default=Status.QUEUED, sa_type=String, index=True)
    progress: float = 0
    message: str = "Waiting for the worker"  # what it is doing, or why it failed
    started_at: datetime | None = None
    heartbeat_at: datetime | None = None
    finished_at: datetime | None = None
    rows_in: int | None = None
    rows_out: int | None = None
    warnings: list[str] = Field(default_factory=list, sa_type=JSON)

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def seconds(self) -> float | None:
        return ((self.finished_at or now()) - self.started_at).total_seconds() if self.started_at else None
