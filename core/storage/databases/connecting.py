"""Reaching a database, and naming what is in it."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from ...errors import PrepworkError
from ...matching import did_you_mean
from ..connections import Connection, require_driver

_CONNECT_SECONDS = 5
_SYSTEM_SCHEMAS = ("information_schema", "performance_schema", "mysql", "sys")
_NAME = r'"(?:[^"]|"")+"|[^".]+'
# So that values are spelled the same whatever the server's own settings, and none is cut short without an error.
_SESSIONS = {
    "postgresql": ["SET LOCAL DateStyle = ISO", "SET LOCAL TimeZone = UTC", "SET LOCAL extra_float_digits = 1"],
    "mysql": ["SET time_zone = '+00:00', sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')"],
    "sqlite": [],
}
_READ_ONLY = {
    "postgresql": ["SET TRANSACTION READ ONLY"],
    "mysql": ["SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY"],
    "sqlite": ["PRAGMA query_only = ON"],
}


@dataclass(frozen=True)
class TableName:
    schema: str | None
    name: str

    @classmethod
    def of(cls, text: str) -> "TableName":
        if not (match := re.fullmatch(rf"(?:({_NAME})\.)?({_NAME})", text.strip())):
            raise PrepworkError(
                f'"{text}" is no name of a table. Write orders or sales.orders, with "quotes" if need be.'
            )
        schema, name = (part and (part[1:-1].replace('""', '"') if part[0] == '"' else part) for part in match.groups())
        return cls(schema, name)

    def __str__(self) -> str:
        return ".".join(quoted(part) if re.search('[."]', part) else part for part in (self.schema, self.name) if part)

    def sql(self, database: sa.Connection) -> str:
        return ".".join(identifier(database, part) for part in (self.schema, self.name) if part)


def quoted(name: str, mark: str = '"') -> str:
    return mark + name.replace(mark, mark * 2) + mark


def identifier(database: sa.Connection, name: str) -> str:
    return quoted(name, "`" if database.dialect.name == "mysql" else '"')


def execute(database: sa.Connection, statement: str) -> sa.CursorResult[Any]:
    """As it stands: `%` and `:` mark no parameters."""
    return database.exec_driver_sql(statement, execution_options={"no_parameters": True})


@contextmanager
def connected(connection: Connection, *, writing: bool = False) -> Iterator[sa.Connection]:
    """In one transaction, which the database itself keeps from writing unless `writing`."""
    if connection.kind == "s3":
        raise PrepworkError(f'"{connection.name}" is an object store. Name a file in it, not a table.')
    require_driver(connection.kind)
    engine = _engine(connection, writing=writing)
    try:
        with engine.connect() as database:
            begin = ["BEGIN IMMEDIATE"] * (connection.kind == "sqlite") if writing else _READ_ONLY[connection.kind]
            for statement in (*begin, *_SESSIONS[connection.kind]):
                execute(database, statement)
            yield database
            if writing:
                database.commit()
    except sa.exc.DBAPIError as error:
        raise connection.failure(error.orig or error) from None
    except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
        raise connection.failure(error) from None


def _engine(connection: Connection, *, writing: bool) -> sa.Engine:
    if connection.kind == "sqlite":
        address = f"{Path(connection.database).as_uri()}?mode={'rwc' if writing else 'ro'}"

        def open() -> sqlite3.Connection:
            opened = sqlite3.connect(address, uri=True, isolation_level=None)
            opened.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)  # else a query could read or make other files
            return opened

        return sa.create_engine("sqlite://", creator=open, poolclass=sa.NullPool)
    settings: dict[str, Any] = {"connect_timeout": _CONNECT_SECONDS}
    if connection.kind == "postgresql":
        driver = "postgresql+psycopg"
        settings |= {"client_encoding": "utf8", "keepalives_idle": 20, "keepalives_count": 3, "keepalives_interval": 5}
        settings |= {"sslmode": "verify-full", "sslrootcert": "system"} if connection.insists_on_tls else {}
    else:
        driver = "mysql+pymysql"
        settings |= {"ssl_verify_cert": True, "ssl_verify_identity": True} if connection.insists_on_tls else {}
    url = sa.URL.create(
        driver, connection.user, connection.password(), connection.host, connection.port, connection.database
    )
    return sa.create_engine(url, connect_args=settings, poolclass=sa.NullPool, hide_parameters=True)


def schemas(database: sa.Connection) -> list[str]:
    """The default one first."""
    inspector = sa.inspect(database)
    names = (name for name in inspector.get_schema_names() if name not in _SYSTEM_SCHEMAS)
    return sorted(names, key=lambda name: (name != inspector.default_schema_name, name.casefold()))


def tables(database: sa.Connection, schema: str | None) -> list[str]:
    """Views too."""
    inspector = sa.inspect(database)
    stored_views = inspector.get_materialized_view_names(schema) if database.dialect.name == "postgresql" else []
    return sorted({*inspector.get_table_names(schema), *inspector.get_view_names(schema), *stored_views})


def check_exists(database: sa.Connection, table: TableName) -> None:
    if not sa.inspect(database).has_table(table.name, table.schema):
        known = [str(TableName(table.schema, name)) for name in tables(database, table.schema)]
        raise PrepworkError(f'The database has no table "{table}".{did_you_mean(str(table), known)}')
