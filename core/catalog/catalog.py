"""Opening the catalog, and transactions on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, event
from sqlmodel import Session, create_engine

from ..errors import NotFoundError, PrepworkError
from .tables import Record

SomeRecord = TypeVar("SomeRecord", bound=Record)


class Catalog:
    def __init__(self, path: Path) -> None:
        self.engine = create_engine(URL.create("sqlite", database=str(path)), connect_args={"timeout": 30})
        self._writer = self.engine.execution_options(writing=True)
        event.listen(self.engine, "connect", _configure)
        event.listen(self.engine, "begin", _begin)

    def migrate(self) -> None:
        from alembic import command, config, util  # only a process that opens a workspace pays for this import

        settings = config.Config()
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self._writer.begin() as connection:
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError as error:
                raise PrepworkError("This workspace was last used by a newer Prepwork. Upgrade to open it.") from error

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """One writer at a time, so that what it read still holds when it commits."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            yield session


def _configure(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # else the driver begins transactions itself, and too late
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.create_function("lower", 1, str.lower, deterministic=True)  # SQLite's own knows only ASCII


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")


def fetch(session: Session, table: type[SomeRecord], id: int | None) -> SomeRecord:
    record = session.get(table, id) if id is not None and 0 < id < 2**63 else None
    if record is None:
        raise NotFoundError(f"There is no {table.__name__.lower()} {id}. It may have been deleted.")
    return record


def added(session: Session, record: SomeRecord) -> SomeRecord:
    """The record, with its id."""
    session.add(record)
    session.flush()
    return record
