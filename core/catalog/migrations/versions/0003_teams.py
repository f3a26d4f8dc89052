"""Owners and shares, the trash, what each job read, and the workspace's identity."""

from typing import Any
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _create(table: str, *columns: Any) -> sa.Table:
    return op.create_table(
        table,
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_by", sa.String, nullable=False),
        *columns,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        sqlite_autoincrement=True,
    )


def _link(table: str, column: str, target: str, *, nullable: bool = True) -> sa.Column[int]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{column}", ondelete="CASCADE")
    return sa.Column(column, sa.Integer, key, nullable=nullable, index=True)


def _text(name: str, *, index: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.String, nullable=False, server_default="", index=index)


def _drop_constraint(table: str, name: str, kind: str) -> None:
    """SQLite makes the table anew, and would forget the ids that deleted rows had."""
    database = op.get_bind()
    is_sqlite = database.dialect.name == "sqlite"
    last = is_sqlite and database.scalar(sa.text(f"SELECT seq FROM sqlite_sequence WHERE name = '{table}'"))
    with op.batch_alter_table(table, table_kwargs={"sqlite_autoincrement": True}) as changed:
        changed.drop_constraint(name, kind)
    if last:
        op.execute(f"DELETE FROM sqlite_sequence WHERE name = '{table}'")
        op.execute(f"INSERT INTO sqlite_sequence VALUES ('{table}', {last})")


def upgrade() -> None:
    _drop_constraint("flow", "uq_flow_name", "unique")
    _drop_constraint("dataset", "fk_dataset_input_id", "foreignkey")
    for table, column in (
        ("flow", "owner"),
        ("flow", "scheduled_by"),
        ("dataset", "owner"),
        ("branch", "published_by"),
    ):
        op.add_column(table, _text(column))
        op.execute(f"UPDATE {table} SET {column} = created_by")
    op.execute("UPDATE dataset SET owner = (SELECT owner FROM flow WHERE id = flow_id) WHERE flow_id IS NOT NULL")
    for table in ("flow", "dataset"):
        op.add_column(table, sa.Column("deletion_id", sa.Integer, index=True))
    op.add_column("job", _text("worker"))
    if op.get_bind().dialect.name == "postgresql":
        for table, column in (("job", "rows_in"), ("job", "rows_out"), ("batch", "rows")):
            op.alter_column(table, column, type_=sa.BigInteger)
    _create("deletion", _text("name"), _text("kind"), _text("owner"))
    targets = (_link("share", f"{table}_id", table) for table in ("flow", "dataset"))
    _create("share", *targets, _link("share", "part_of", "share"), _text("member", index=True), _text("role"))
    read = sa.Column("dataset_id", sa.Integer, nullable=False, index=True)
    _create("job_read", _link("job_read", "job_id", "job", nullable=False), read)
    # What earlier jobs read is not known, so they are only for whoever started them.
    made = "created_at, created_by"
    op.execute(f"INSERT INTO job_read ({made}, job_id, dataset_id) SELECT {made}, id, 0 FROM job")
    identity = _create("identity", _text("token"))
    op.execute(identity.insert().values(created_at=sa.func.now(), created_by="", token=uuid4().hex))
