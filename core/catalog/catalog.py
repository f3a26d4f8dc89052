"""Opening the catalog, in SQLite or PostgreSQL, and transactions on it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, Engine, event, exc, make_url
from sqlmodel import Session, create_engine

from ..errors import CatalogError, NotFoundError, PrepworkError, explain, is_full_disk
from .rights import ALL, Sight, Watched, sight_of
from .tables import Record

SomeRecord = TypeVar("SomeRecord", bound=Record)

_PATIENCE_SECONDS = 30
_WRITERS_LOCK = 0x70726570


class Catalog:
    def __init__(self, where: Path | str) -> None:
        """A SQLite file, or the URL of a PostgreSQL database."""
        self.engine, self.sight = _sqlite(where) if isinstance(where, Path) else _postgresql(where), ALL
        self._writer = self.engine.execution_options(writing=True)

    def seen_by(self, member: str | None) -> Self:
        own = copy(self)
        own.sight = Sight(member)
        return own

    def migrate(self) -> None:
        from alembic import command, config, util  # only a process that opens a workspace pays for this import

        settings = config.Config()
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with _explained(), self._writer.execution_options(migrating=True).begin() as connection:
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                raise PrepworkError("This workspace was last used by a newer Prepwork. Upgrade to open it.") from error
        self.engine.dispose()  # that connection checked no foreign keys

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """All of it as it was at one moment."""
        with _explained(), Watched(self.engine, expire_on_commit=False, info={"sight": self.sight}) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One writer at a time, so that what it read still holds when it commits."""
        session = Watched(self._writer, expire_on_commit=False, info={"sight": self.sight})
        with _explained(), session, session.begin():
            yield session


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except exc.DatabaseError as error:
        if type(error) not in (exc.OperationalError, exc.DatabaseError) and not error.connection_invalidated:
            raise
        said = str(error.orig).partition("\n")[0].rstrip(".")
        raise CatalogError(explain(error) if is_full_disk(error) else f"The catalog cannot be used: {said}.") from error


def _sqlite(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": _PATIENCE_SECONDS}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None  # else the driver begins transactions itself, and too late
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.create_function("lower", 1, str.lower, deterministic=True)  # SQLite's own knows only ASCII

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if options.get("migrating"):  # a table is changed by making it anew, which must not cascade
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writing") else "BEGIN")

    return engine


def _postgresql(given: str) -> Engine:
    if not re.fullmatch(r"postgres(ql)?://([^@/]*@)?[^@/:]*(:\d+)?/[^@]+", given):
        raise PrepworkError("Write PREPWORK_CATALOG like postgresql://user@host/database.")
    url = make_url(given).set(drivername="postgresql+psycopg")
    engine = create_engine(url, connect_args={"connect_timeout": 5}, pool_pre_ping=True, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.execute("SET DateStyle = ISO")  # the driver reads no other
        connection.commit()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if connection.get_execution_options().get("writing"):
            patience = f"SET LOCAL lock_timeout = '{_PATIENCE_SECONDS}s'"
            lock = f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
            connection.exec_driver_sql(f"SET TRANSACTION ISOLATION LEVEL READ COMMITTED; {patience}; {lock}")
        else:
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    return engine


def find(session: Session, table: type[SomeRecord], id: int | None) -> SomeRecord | None:
    return session.get(table, id) if id is not None and 0 < id < 2**31 else None


def fetch(session: Session, table: type[SomeRecord], id: int | None) -> SomeRecord:
    if (record := find(session, table, id)) is None:
        or_else = ", or not be shared with you" * bool(sight_of(session).member)
        raise NotFoundError(f"There is no {table.__name__.lower()} {id}. It may have been deleted{or_else}.")
    return record


def added(session: Session, record: SomeRecord) -> SomeRecord:
    """The record, with its id."""
    session.add(record)
    session.flush()
    return record
