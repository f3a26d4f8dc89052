"""The catalog's tables. A change here needs a migration; a test compares the two."""

import re
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Dialect, Integer, MetaData, String, TypeDecorator
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

_NAMES = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

EVERYONE = "*"

_COUNT: Any = BigInteger().with_variant(Integer, "sqlite")


class _Words(TypeDecorator[str]):
    """Text that may quote the data. PostgreSQL takes no NUL."""

    impl, cache_ok = String, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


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
    GENERATED = "generated"


class Task(StrEnum):
    RUN = "run"
    PUBLISH = "publish"  # bring a Branch Out's batch up to date
    READ = "read"  # parse a source in full, ahead of its first job
    EXPORT = "export"  # write a finished job's result in a slow format
    SAMPLE = "sample"  # draw one from all of the data


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    HELD = "held"  # its rows are computed, and wait for a person to accept them
    FAILED = "failed"
    CANCELLED = "cancelled"


class Role(StrEnum):
    """Each may do all that those before it may."""

    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Flow(Record, table=True):
    name: str
    owner: str
    deletion_id: int | None = Field(default=None, index=True)
    scheduled_by: str = ""  # whose rights its scheduled runs have
    cron: str = ""
    zone: str = "UTC"
    next_run_at: datetime | None = None
    webhook: str = ""  # these two are told of a failed unattended run
    email: str = ""
    variables: dict[str, str] = Field(default_factory=dict, sa_type=JSON)


class Dataset(Record, table=True):
    kind: DatasetKind = Field(sa_type=String)
    name: str
    owner: str  # its flow's, if it has one
    deletion_id: int | None = Field(default=None, index=True)
    description: str = Field(default="", sa_type=_Words)
    folder: str = ""
    updated_at: datetime = Field(default_factory=now)

    # Imported: files, folders and patterns. An upload's path is relative to the workspace, so that it can move.
    files: list[str] = Field(default_factory=list, sa_type=JSON)
    uploaded: bool = False
    options: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)

    # Wrangled and generated
    flow_id: int | None = Field(default=None, foreign_key="flow.id", index=True)

    # Generated: each column's type, or None while it has had no values
    columns: dict[str, list[str] | None] = Field(default_factory=dict, sa_type=JSON)

    # Wrangled
    input_id: int | None = Field(default=None, index=True)  # as in the current version; it may have been deleted
    published: dict[str, int] = Field(default_factory=dict, sa_type=JSON)  # the versions that a schedule runs
    version_id: int | None = None  # the current recipe
    undone: list[int] = Field(default_factory=list, sa_type=JSON)  # versions that Redo brings back, last first
    outputs: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    sampling: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)  # empty for the source's first rows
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
    input_id: int  # it may have been deleted since
    recipe: dict[str, Any] = Field(sa_type=JSON)


class Link(Record, table=True):
    """A dataset that another's current recipe names: its input, the other side of a step, or a Branch Out's target."""

    dataset_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    other_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    writes: bool = False


class Branch(Record, table=True):
    """A Branch Out or Crosstab step that has been run: what was published, and from which data."""

    dataset_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    entry_id: str
    published_by: str = ""  # whose rights its refreshes have
    target_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    versions: dict[str, int] = Field(default_factory=dict, sa_type=JSON)  # by dataset; empty until a run succeeds
    reads: list[int] = Field(default_factory=list, sa_type=JSON)  # every dataset that those versions are made from
    seen: str = ""  # a hash of its inputs' sizes and times when it was last tried
    inputs: dict[str, str] = Field(default_factory=dict, sa_type=JSON)  # the hash of each one's content
    output: str = ""  # and that of the last batch


class Batch(Record, table=True):
    """Rows of a generated dataset, which are in the order of their batches' ids."""

    dataset_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    branch_id: int | None = Field(default=None, foreign_key="branch.id", ondelete="SET NULL", index=True)
    made_by: str  # the task in words, which outlast it
    source_version: str
    file: str
    rows: int = Field(sa_type=_COUNT)
    content: str
    origins: list[str] = Field(sa_type=JSON)  # each imported dataset behind it, with the hash of its content then
    columns: dict[str, list[str] | None] = Field(sa_type=JSON)
    imported: dict[str, str] = Field(sa_type=JSON)  # when each source file was
    suspended: bool = False
    job_id: int | None = None  # which made it, and may have been deleted since


class Job(Record, table=True):
    dataset_id: int = Field(foreign_key="dataset.id", ondelete="CASCADE", index=True)
    task: Task = Field(default=Task.RUN, sa_type=String)
    branch_id: int | None = Field(default=None, foreign_key="branch.id", ondelete="SET NULL", index=True)
    trigger: str | None = None  # "refresh" or "schedule", if nobody started it
    dismissed: bool = False  # its failure has been seen
    # The recipe versions and variables to run with; or the key of the source to read; or the job and format to export.
    orders: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    status: Status = Field(default=Status.QUEUED, sa_type=String, index=True)
    progress: float = 0
    message: str = Field(default="Waiting for the worker", sa_type=_Words)  # what it is doing, or why it failed
    worker: str = ""
    started_at: datetime | None = None
    heartbeat_at: datetime | None = None
    finished_at: datetime | None = None
    rows_in: int | None = Field(default=None, sa_type=_COUNT)
    rows_out: int | None = Field(default=None, sa_type=_COUNT)
    warnings: list[str] = Field(default_factory=list, sa_type=JSON)
    written: list[str] = Field(default_factory=list, sa_type=JSON)  # its dataset's outputs, as each is in place
    pruned: bool = False  # its result was deleted for its age

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def has_result(self) -> bool:
        return self.task == Task.RUN and self.status == Status.DONE and not self.pruned

    @property
    def has_rows(self) -> bool:
        """To look at, if not yet to hand on."""
        return self.has_result or (self.task == Task.RUN and self.status == Status.HELD)

    @property
    def seconds(self) -> float | None:
        return ((self.finished_at or now()) - self.started_at).total_seconds() if self.started_at else None


class JobAudit(Record, table=True):
    """What a run or a Branch Out found. It outlasts the job's result."""

    __tablename__ = "job_audit"

    job_id: int = Field(foreign_key="job.id", ondelete="CASCADE", index=True)
    versions: dict[str, int] = Field(sa_type=JSON)
    entry_id: str | None = None  # of its Branch Out
    content: dict[str, Any] = Field(sa_type=JSON)


class JobRead(Record, table=True):
    """A dataset that a job read, which may have been deleted since."""

    __tablename__ = "job_read"

    job_id: int = Field(foreign_key="job.id", ondelete="CASCADE", index=True)
    dataset_id: int = Field(index=True)


class Share(Record, table=True):
    """Of a flow with all of its datasets, or of one dataset."""

    flow_id: int | None = Field(default=None, foreign_key="flow.id", ondelete="CASCADE", index=True)
    dataset_id: int | None = Field(default=None, foreign_key="dataset.id", ondelete="CASCADE", index=True)
    member: str = Field(index=True)
    role: Role = Field(sa_type=String)
    part_of: int | None = Field(default=None, foreign_key="share.id", ondelete="CASCADE", index=True)  # which reads it


class Deletion(Record, table=True):
    """What went into the trash together, and comes out together."""

    name: str
    kind: str
    owner: str


class Identity(Record, table=True):
    """Its one row tells which directory the catalog belongs to."""

    token: str
