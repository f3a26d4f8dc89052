"""Saved outputs and samples of datasets, the outputs that each job wrote, and the variables of flows."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("dataset", sa.Column("outputs", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("dataset", sa.Column("sampling", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("flow", sa.Column("variables", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("job", sa.Column("written", sa.JSON, nullable=False, server_default="[]"))
