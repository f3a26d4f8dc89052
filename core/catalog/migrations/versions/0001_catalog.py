"""Flows, datasets, recipe versions and jobs."""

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


def _link(table: str, column: str, target: str, *, owned: bool = False) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}", ondelete="CASCADE" if owned else None)
    return sa.Column(column, sa.Integer, key, nullable=not owned, index=True)


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    _create("flow", *_required(name=sa.String), sa.UniqueConstraint("name", name="uq_flow_name"))
    _create(
        "dataset",
        *_required(kind=sa.String, name=sa.String, description=sa.String, folder=sa.String, updated_at=moment),
        *_required(files=sa.JSON, uploaded=sa.Boolean, options=sa.JSON, undone=sa.JSON, revision=sa.Integer),
        *_optional(version_id=sa.Integer),
        _link("dataset", "flow_id", "flow"),
        _link("dataset", "input_id", "dataset"),
    )
    _create(
        "recipe_version",
        _link("recipe_version", "dataset_id", "dataset", owned=True),
        *_optional(previous_id=sa.Integer),
        *_required(recipe=sa.JSON),
    )
    _create(
        "job",
        _link("job", "dataset_id", "dataset", owned=True),
        *_required(task=sa.String, orders=sa.JSON, status=sa.String, progress=sa.Float, message=sa.String),
        *_required(warnings=sa.JSON),
        *_optional(started_at=moment, heartbeat_at=moment, finished_at=moment),
        *_optional(rows_in=sa.Integer, rows_out=sa.Integer),
    )
    op.create_index("ix_job_status", "job", ["status"])
