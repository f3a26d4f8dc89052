"""A result into a table, in one transaction."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, Literal
from uuid import uuid4

import polars as pl
import sqlalchemy as sa

from ...errors import PrepworkError
from ...table import Table
from ...wording import counted, listed
from ..connections import Connection
from .columns import MisfitError, Target, for_existing_table, for_new_table
from .connecting import TableName, connected, execute, identifier

Mode = Literal["create", "replace", "append", "upsert"]

_BATCH = 20_000
_LONGEST_NAME = {"postgresql": 63, "mysql": 64}


def write_table(
    table: Table,
    connection: Connection,
    name: TableName,
    mode: Mode,
    keys: tuple[str, ...],
    progress: Callable[[int], None],
) -> list[str]:
    """Returns notes for the user. Every mode makes the table if there is none."""
    _check_keys(table, keys)
    with connected(connection, writing=True) as database:
        for part in (name.name, *table.names):
            if len(part.encode()) > _LONGEST_NAME.get(connection.kind, len(part) * 4):
                raise PrepworkError(f'the name "{part}" is too long for the database.')
        exists, notes = sa.inspect(database).has_table(name.name, name.schema), []
        if exists and mode == "create":
            raise PrepworkError("the table exists already. Choose replace, append or upsert.")
        if exists:
            try:
                _write_into(database, table, name, mode, keys, progress)
                return []
            except MisfitError as error:
                if mode != "replace":
                    raise PrepworkError(f"{error}. Nothing was written.") from None
                notes = [f"the table was made anew, without its indexes and grants, because {error}."]
        targets, as_text = for_new_table(table, connection.kind, keys)
        with _made(database, name, targets, keys, replacing=exists) as made:
            _insert(database, table, made, targets, (), progress)
        return notes + as_text


def _check_keys(table: Table, keys: Sequence[str]) -> None:
    if keys:
        rows = table.frame.select(
            missing=pl.any_horizontal(table.text(key).is_null() for key in keys).sum(),
            repeated=pl.len() - pl.struct(key.alias(str(i)) for i, key in enumerate(table.keys(keys))).n_unique(),
        )
        for problem, count in rows.collect().row(0, named=True).items():
            if count:
                raise PrepworkError(f"its key, {listed(keys)}, is {problem} in {counted(count, 'row')}.")


def _write_into(
    database: sa.Connection,
    table: Table,
    name: TableName,
    mode: Mode,
    keys: Sequence[str],
    progress: Callable[[int], None],
) -> None:
    inspector, dialect = sa.inspect(database), database.dialect.name
    if name.name in inspector.get_view_names(name.schema):
        raise PrepworkError("it is a view, not a table.")
    if dialect == "mysql" and inspector.get_table_options(name.name, name.schema).get("mysql_engine") != "InnoDB":
        raise MisfitError("it is not an InnoDB table, so a failure could leave it half written")
    types = {column["name"]: column["type"] for column in inspector.get_columns(name.name, name.schema)}
    targets = for_existing_table(table, types, dialect)
    keys = [target.name for target, own in zip(targets, table.names, strict=True) if own in keys]
    if mode == "upsert":
        unique: list[Any] = [inspector.get_pk_constraint(name.name, name.schema)["constrained_columns"]]
        unique += [found["column_names"] for found in inspector.get_unique_constraints(name.name, name.schema)]
        unique += [found["column_names"] for found in inspector.get_indexes(name.name, name.schema) if found["unique"]]
        if set(keys) not in map(set, unique):
            raise MisfitError(f"it has no primary key or unique index on {listed(keys)}, which an upsert needs")
        written = {target.name for target in targets}
        if dialect == "mysql" and any(other and set(keys) != set(other) <= written for other in unique):
            raise MisfitError("it has a second unique key, by which MySQL could update the wrong row")
    if mode == "replace":
        execute(database, f"DELETE FROM {name.sql(database)}")
    _insert(database, table, name, targets, keys if mode == "upsert" else (), progress)


@contextmanager
def _made(
    database: sa.Connection, name: TableName, targets: Sequence[Target], keys: Sequence[str], *, replacing: bool
) -> Iterator[TableName]:
    """A new table to fill. MySQL cannot undo making one, so there it gets its name only when it is full."""
    is_mysql = database.dialect.name == "mysql"
    made, old = (TableName(name.schema, f"prepwork_{uuid4().hex}") for _ in range(2))
    made = made if is_mysql else name
    if replacing and not is_mysql:
        execute(database, f"DROP TABLE {name.sql(database)}")
    columns = (sa.Column(t.name, t.type, primary_key=t.name in keys, autoincrement=False, quote=True) for t in targets)
    sa.Table(made.name, sa.MetaData(), *columns, schema=made.schema, quote=True, mysql_engine="InnoDB").create(database)
    try:
        yield made
        if is_mysql:
            moves = [(name, old)] * replacing + [(made, name)]
            execute(database, "RENAME TABLE " + ", ".join(f"{a.sql(database)} TO {b.sql(database)}" for a, b in moves))
    finally:
        if is_mysql:
            with suppress(sa.exc.SQLAlchemyError):  # the first failure is the one to tell
                execute(database, f"DROP TABLE IF EXISTS {made.sql(database)}, {old.sql(database)}")


def _insert(
    database: sa.Connection,
    table: Table,
    name: TableName,
    targets: Sequence[Target],
    keys: Sequence[str],
    progress: Callable[[int], None],
) -> None:
    frame, written = table.frame.select(t.text.alias(f"c{i}") for i, t in enumerate(targets)), 0
    statement = _statement(database.dialect.name, name, targets, keys)
    for batch in frame.collect_batches(chunk_size=_BATCH):
        if database.dialect.name == "postgresql" and not keys:
            driver: Any = database.connection.driver_connection
            columns = ", ".join(identifier(database, target.name) for target in targets)
            with driver.cursor().copy(f"COPY {name.sql(database)} ({columns}) FROM STDIN (FORMAT csv)") as copy:
                copy.write(batch.write_csv(include_header=False, quote_style="non_numeric"))
        elif batch.height:
            database.execute(statement, batch.to_dicts())
        progress(written := written + batch.height)


def _statement(dialect: str, name: TableName, targets: Sequence[Target], keys: Sequence[str]) -> Any:
    """Its columns have no types, so that each database reads the text as its own column asks."""
    columns: list[sa.Column[Any]] = [sa.Column(t.name, key=f"c{i}", quote=True) for i, t in enumerate(targets)]
    into = sa.Table(name.name, sa.MetaData(), *columns, schema=name.schema, quote=True)
    insert = import_module(f"sqlalchemy.dialects.{dialect}").insert(into)
    if not keys:
        return insert
    if dialect == "mysql":
        return insert.on_duplicate_key_update({column.key: insert.inserted[column.key] for column in columns})
    unique = [column for column in columns if column.name in keys]
    return insert.on_conflict_do_update(index_elements=unique, set_={c: insert.excluded[c.key] for c in columns})
