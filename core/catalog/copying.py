"""All of one catalog into another, whichever database each is in."""

from sqlalchemy import Connection, delete, insert, select, text

from .tables import Identity, Record

_ROWS_AT_ONCE = 2000


def copy_catalog(source: Connection, target: Connection) -> None:
    """In place of what the target holds. An id that either has used is never given out again."""
    tables = [table for table in Record.metadata.sorted_tables if table.name != Identity.__tablename__]
    for table in reversed(tables):
        target.execute(delete(table))
    for table in tables:
        last = max(_last_id(source, table.name), _last_id(target, table.name))
        for rows in source.execute(select(table).order_by(table.c.id)).mappings().partitions(_ROWS_AT_ONCE):
            target.execute(insert(table), [dict(row) for row in rows])
        if last:
            _set_last_id(target, table.name, last)


def _last_id(database: Connection, table: str) -> int:
    if database.dialect.name == "sqlite":
        return database.scalar(text(f"SELECT seq FROM sqlite_sequence WHERE name = '{table}'")) or 0
    return database.scalar(text(f"SELECT last_value FROM {table}_id_seq WHERE is_called")) or 0


def _set_last_id(database: Connection, table: str, last: int) -> None:
    if database.dialect.name == "sqlite":
        database.execute(text(f"DELETE FROM sqlite_sequence WHERE name = '{table}'"))
        database.execute(text(f"INSERT INTO sqlite_sequence VALUES ('{table}', {last})"))
    else:
        database.execute(text(f"SELECT setval('{table}_id_seq', {last})"))
