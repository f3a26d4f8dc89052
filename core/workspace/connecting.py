"""Connections: keeping them, testing them, and looking around in what they reach."""

from collections.abc import Callable
from dataclasses import dataclass

from ..jobs.home import Home
from ..storage.connections import KINDS, Connection, Connections
from ..storage.source import PathLike
from ..storage.stores import SCHEME, store
from ..wording import counted
from .browsing import Folder, listed_folder

__all__ = ["KINDS", "SCHEME", "Connecting", "Connection"]


@dataclass(frozen=True)
class Connecting(Connections):
    require_administrator: Callable[[], None] = lambda: None

    @classmethod
    def of_workspace(cls, path: PathLike | None = None) -> "Connecting":
        return cls(Home.at(path).connections.path)

    def save(self, connection: Connection, *, replace: bool = False) -> None:
        self.require_administrator()
        super().save(connection, replace=replace)

    def delete(self, name: str) -> None:
        self.require_administrator()
        super().delete(name)

    def test(self, connection: str | Connection) -> str:
        """What it found. Raises if it cannot connect."""
        if not isinstance(connection, str):
            self.require_administrator()
        connection = self.get(connection) if isinstance(connection, str) else connection
        if connection.kind == "s3":
            with store(SCHEME, connection) as files:
                return f"Connected. It has {counted(len(files.call_s3('list_buckets')['Buckets']), 'bucket')}."
        from ..storage.databases.connecting import connected, tables

        with connected(connection) as database:
            return f"Connected. Its default schema has {counted(len(tables(database, None)), 'table')}."

    def schemas(self, name: str) -> list[str]:
        from ..storage.databases.connecting import connected, schemas

        with connected(self.get(name)) as database:
            return schemas(database)

    def tables(self, name: str, schema: str | None = None) -> list[str]:
        """Views too, each as the `table` option names it."""
        from ..storage.databases.connecting import TableName, connected, tables

        with connected(self.get(name)) as database:
            return [str(TableName(schema, table)) for table in tables(database, schema)]

    def browse(self, name: str, place: str = SCHEME) -> Folder:
        with store(place, self.get(name)) as files:
            entries = files.ls(place, detail=True)
        return listed_folder(place, {SCHEME + entry["name"]: entry["type"] == "directory" for entry in entries})
