"""Outputs and samples of datasets, variables of flows, and what jobs wrote and found."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("dataset", sa.Column("outputs", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("dataset", sa.Column("sampling", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("flow", sa.Column("variables", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("job", sa.Column("written", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("job", sa.Column("pruned", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("batch", sa.Column("job_id", sa.Integer))
    job = sa.ForeignKey("job.id", name="fk_job_audit_job_id", ondelete="CASCADE")
    op.create_table(
        "job_audit",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_by", sa.String, nullable=False),
        sa.Column("job_id", sa.Integer, job, nullable=False, index=True),
        sa.Column("versions", sa.JSON, nullable=False),
        sa.Column("entry_id", sa.String),
        sa.Column("content", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_job_audit"),
        sqlite_autoincrement=True,
    )
