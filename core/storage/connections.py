"""Named ways to reach a database or an object store. Their passwords are kept elsewhere, and only ever read."""

import os
import re
import tomllib
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from ..errors import PrepworkError
from ..matching import did_you_mean
from .atomic import replacing
from .settings import Settings

ConnectionKind = Literal["postgresql", "mysql", "sqlite", "s3"]

KINDS: dict[ConnectionKind, str] = {
    "postgresql": "PostgreSQL",
    "mysql": "MySQL or MariaDB",
    "sqlite": "SQLite",
    "s3": "S3",
}
_DRIVERS = {"postgresql": "psycopg", "mysql": "pymysql", "s3": "s3fs"}


class Connection(Settings):
    name: str
    kind: ConnectionKind
    host: str = ""
    port: int | None = Field(default=None, ge=1, le=65535)
    database: str = ""  # for SQLite, its file
    user: str = ""  # for S3, the access key's id
    tls: bool | None = None  # whether to insist on it, and on a certificate that this machine trusts
    endpoint: str = ""  # of S3, if not Amazon's
    region: str = ""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,59}", self.name):
            raise PrepworkError("Name the connection with letters, digits and _, a letter first.")
        if self.kind == "sqlite" and not Path(self.database).is_absolute():
            raise PrepworkError("Give the full path of the SQLite file as the database.")
        if self.kind in ("postgresql", "mysql") and not (self.host and self.database and self.user):
            raise PrepworkError(f"A {KINDS[self.kind]} connection needs a host, a database and a user.")
        if "://" in self.database or ":" in self.user or re.search(r"[@/\s]", self.host):
            raise PrepworkError("Give the host, the database and the user each alone, with no URL and no password.")
        if not re.fullmatch(r"(https?://[^@?\s]+)?", self.endpoint):
            raise PrepworkError("Write the endpoint like https://s3.example.com, with no keys in it.")
        return self

    @property
    def address(self) -> str:
        if self.kind in ("s3", "sqlite"):
            return self.database or self.endpoint or "Amazon S3"
        return f"{self.user}@{self.host}{f':{self.port}' if self.port else ''}/{self.database}"

    @property
    def insists_on_tls(self) -> bool:
        """By default, unless the database is on this machine."""
        return not re.fullmatch(r"(?i)localhost|127(\.\d+){3}|::1", self.host) if self.tls is None else self.tls

    @property
    def password_variable(self) -> str:
        return f"PREPWORK_PASSWORD_{self.name.upper()}"

    def password(self) -> str | None:
        """From the environment, or else from where Streamlit keeps secrets."""
        if password := os.environ.get(self.password_variable):
            return password
        for folder in (Path(__file__).parents[2], Path.cwd(), Path.home()):
            if password := _read_toml(folder / ".streamlit" / "secrets.toml").get(self.password_variable):
                return str(password)
        return None

    def failure(self, error: BaseException) -> PrepworkError:
        """What a driver said, less the password."""
        said, password = " ".join(str(error).split()).rstrip(".?") or type(error).__name__, self.password()
        said = said.replace(password, "…") if password else said
        lacks = not password and any(word in said.lower() for word in ("password", "credentials"))
        hint = f" Set {self.password_variable}." * lacks
        if self.host and self.insists_on_tls and re.search("(?i)ssl|certificate", said):
            hint += " If you trust the network, allow this connection without trusted TLS."
        return PrepworkError(f'Connection "{self.name}": {said[:500]}.{hint}')


def require_driver(kind: ConnectionKind) -> None:
    if kind in _DRIVERS:
        require_extra(kind, _DRIVERS[kind], KINDS[kind])


def require_extra(extra: str, module: str, wanted: str) -> None:
    if not find_spec(module):
        from importlib.metadata import requires  # slow to import

        needs = (line.partition(";") for line in requires("prepwork") or ())
        packages = " ".join(f'"{package}"' for package, _, marker in needs if f"'{extra}'" in marker.replace('"', "'"))
        raise PrepworkError(f"{wanted} needs Prepwork's {extra} extra. Run: pip install {packages}")


@dataclass(frozen=True)
class Connections:
    """A TOML file with a table for each. It is no part of the catalog, since flow files run without one."""

    path: Path

    def all(self) -> list[Connection]:
        return [self.get(name) for name in sorted(_read_toml(self.path), key=str.casefold)]

    def get(self, name: str) -> Connection:
        stored = _read_toml(self.path)
        if not isinstance(stored.get(name), dict):
            hint = did_you_mean(name, stored) or " Add it on the Connections page, or with prepwork connections add."
            raise PrepworkError(f'No connection "{name}".{hint}')
        try:
            return Connection.model_validate(stored[name] | {"name": name})
        except PrepworkError as error:
            raise PrepworkError(f'In {self.path}, at "{name}": {error}') from None

    def save(self, connection: Connection, *, replace: bool = False) -> None:
        stored, fields = _read_toml(self.path), connection.given()
        for name in stored:
            if name.upper() == connection.name.upper() and not (replace and name == connection.name):
                raise PrepworkError(f'There is a connection "{name}" already.')
        if connection.kind == "sqlite" and Path(connection.database).resolve().is_relative_to(self.path.parent):
            raise PrepworkError("That file is inside the workspace, which is for Prepwork's own files.")
        self._write(stored | {fields.pop("name"): fields})

    def delete(self, name: str) -> None:
        self.get(name)
        self._write({other: fields for other, fields in _read_toml(self.path).items() if other != name})

    def _write(self, stored: dict[str, Any]) -> None:
        import tomlkit  # few runs need it

        with replacing(self.path) as draft:
            draft.write_text(tomlkit.dumps(stored), encoding="utf-8")


def _read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except ValueError:
        raise PrepworkError(f"{path} is not valid TOML. Text needs quotes around it.") from None
