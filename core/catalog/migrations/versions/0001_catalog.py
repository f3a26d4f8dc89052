"""Flows, datasets, recipe versions, Branch Outs with their batches, and jobs."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _create(table: str, *columns: Any) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_by", sa.String, nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sqlite_autoincrement=True,
    )


def _required(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, type, nullable=False) for name, type in types.items()]


def _optional(**types: Any) -> list[sa.Column[Any]]:
    return [sa.Column(name, type) for name, type in types.items()]


def _link(table: str, column: str, target: str, on_delete: str | None = None) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}", ondelete=on_delete)
    return sa.Column(column, sa.Integer, key, nullable=on_delete != "CASCADE", index=True)


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    _create(
        "flow",
        *_required(name=sa.String, cron=sa.String, zone=sa.String, webhook=sa.String, email=sa.String),
        *_optional(next_run_at=moment),
        sa.UniqueConstraint("name", name="uq_flow_name"),
    )
    _create(
        "dataset",
        *_required(kind=sa.String, name=sa.String, description=sa.String, folder=sa.String, updated_at=moment),
        *_required(files=sa.JSON, uploaded=sa.Boolean, options=sa.JSON, columns=sa.JSON),
        *_required(published=sa.JSON, undone=sa.JSON, revision=sa.Integer),
        *_optional(version_id=sa.Integer),
        _link("dataset", "flow_id", "flow"),
        _link("dataset", "input_id", "dataset"),
    )
    _create(
        "recipe_version",
        _link("recipe_version", "dataset_id", "dataset", "CASCADE"),
        *_optional(previous_id=sa.Integer),
        *_required(input_id=sa.Integer, recipe=sa.JSON),
    )
    _create(
        "link",
        _link("link", "dataset_id", "dataset", "CASCADE"),
        _link("link", "other_id", "dataset", "CASCADE"),
        *_required(writes=sa.Boolean),
    )
    _create(
        "branch",
        _link("branch", "dataset_id", "dataset", "CASCADE"),
        _link("branch", "target_id", "dataset", "CASCADE"),
        *_required(entry_id=sa.String, versions=sa.JSON, reads=sa.JSON, seen=sa.String),
        *_required(inputs=sa.JSON, output=sa.String),
    )
    _create(
        "batch",
        _link("batch", "dataset_id", "dataset", "CASCADE"),
        _link("batch", "branch_id", "branch", "SET NULL"),
        *_required(made_by=sa.String, source_version=sa.String, file=sa.String, rows=sa.Integer, content=sa.String),
        *_required(origins=sa.JSON, columns=sa.JSON, imported=sa.JSON, suspended=sa.Boolean),
    )
    _create(
        "job",
        _link("job", "dataset_id", "dataset", "CASCADE"),
        _link("job", "branch_id", "branch", "SET NULL"),
        *_required(task=sa.String, orders=sa.JSON, status=sa.String, progress=sa.Float, message=sa.String),
        *_required(warnings=sa.JSON, dismissed=sa.Boolean),
        *_optional(trigger=sa.String, started_at=moment, heartbeat_at=moment, finished_at=moment),
        *_optional(rows_in=sa.Integer, rows_out=sa.Integer),
    )
    op.create_index("ix_job_status", "job", ["status"])
