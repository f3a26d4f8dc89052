"""Whether an output would write a table that a source reads."""

import re
import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ...errors import PrepworkError
from ..connections import Connection
from ..options import ReadOptions
from .connecting import TableName, connected, execute
from .reading import statement_for

# What tells one database from another, under whichever host name it is reached.
_FINGERPRINTS = {
    "postgresql": "SELECT extract(epoch FROM pg_postmaster_start_time()), current_database()",
    "mysql": "SELECT @@hostname, @@port, @@datadir",
}


def reads_table(source: Connection, options: ReadOptions, target: Connection, name: str) -> bool:
    """Whether a source reads this table: by name, in its query, or through a view as far as its plan shows."""
    if source.kind != target.kind:
        return False
    table = TableName.of(name)
    with connected(source) as database:
        if source != target and not _same_database(database, source, target):
            return False
        default = sa.inspect(database).default_schema_name
        schema = table.schema or (target.database if target.kind == "mysql" else default)
        if options.table and (own := TableName.of(options.table)).name.casefold() == table.name.casefold():
            return (own.schema or default) == schema
        plan = ""
        with suppress(PrepworkError, sa.exc.DBAPIError):  # what cannot be planned cannot be read either
            plan = _plan(database, statement_for(database, options))
    named = re.findall(rf'(?i)(?:(\w+)["`]?\.["`]?)?(?<!\w){re.escape(table.name)}(?![\w(])', plan)
    return any((before or default or "").casefold() == (schema or "").casefold() for before in named)


def _plan(database: sa.Connection, statement: str) -> str:
    """Text in which each table that the statement reads is named."""
    if database.dialect.name == "sqlite":
        driver: Any = database.connection.driver_connection
        read: list[str] = []

        def note(_action: int, table: str | None, *_: object) -> int:
            read.append(table or "")
            return sqlite3.SQLITE_OK

        driver.set_authorizer(note)
        execute(database, f"EXPLAIN {statement}").all()
        return " ".join(read)
    if database.dialect.name == "postgresql":
        driver = database.connection.driver_connection
        lines = driver.execute(f"EXPLAIN VERBOSE {statement}", prepare=True).fetchall()  # prepared, it is one statement
        return " ".join(table for (line,) in lines for table in re.findall(r'Scan .*?on ((?:"[^"]*"|\S)+)', line))
    views = execute(
        database, "SELECT table_name AS name, view_definition AS definition FROM information_schema.views"
    ).all()
    while used := [view for view in views if re.search(rf"(?i)\b{re.escape(view.name)}\b", statement)]:
        statement += " ".join(f" {view.definition}" for view in used)
        views = [view for view in views if view not in used]
    return statement


def _same_database(database: sa.Connection, source: Connection, target: Connection) -> bool:
    if source.kind == "sqlite":
        with suppress(OSError):
            return Path(source.database).samefile(target.database)
        return False
    with connected(target) as other:
        return execute(database, _FINGERPRINTS[source.kind]).one() == execute(other, _FINGERPRINTS[source.kind]).one()
