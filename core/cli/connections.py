"""`prepwork connections`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .terminal import option

if TYPE_CHECKING:
    from ..workspace.connecting import Connecting

connections = typer.Typer()


@connections.callback(invoke_without_command=True)
def list_connections(context: typer.Context) -> None:
    """List, add, test or remove connections to databases and stores."""
    for connection in [] if context.invoked_subcommand else _connecting().all():
        print(f"{connection.name}: {connection.kind}, {connection.address}")


@connections.command()
def add(
    context: typer.Context,
    name: str,
    kind: Annotated[str, typer.Argument(help="postgresql, mysql, sqlite or s3.")],
    host: str = "",
    port: int | None = None,
    database: Annotated[str, option("For SQLite, its file.")] = "",
    user: Annotated[str, option("For S3, the access key's id.")] = "",
    tls: Annotated[bool | None, option("Insist on a trusted certificate. By default, unless it is local.")] = None,
    endpoint: Annotated[str, option("Of S3, if not Amazon's.", "URL")] = "",
    region: str = "",
) -> None:
    """Add a connection."""
    from ..workspace.connecting import Connection

    file = {"database": str(Path(database).resolve())} if kind == "sqlite" and database else {}
    _connecting().save(connection := Connection.model_validate(context.params | file))
    print("Saved." + f" Its password is read from {connection.password_variable}." * bool(user))


@connections.command()
def test(name: str) -> None:
    """Try to connect."""
    print(_connecting().test(name))


@connections.command()
def remove(name: str) -> None:
    """Forget a connection."""
    _connecting().delete(name)


def _connecting() -> "Connecting":
    from ..workspace.connecting import Connecting

    return Connecting.of_workspace()
