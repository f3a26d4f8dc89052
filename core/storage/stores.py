"""Object stores, through fsspec. Another store needs its scheme here, and a kind of connection."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..errors import PrepworkError
from .connections import Connection, require_driver

SCHEME = "s3://"

_PATIENCE = {"connect_timeout": 5, "read_timeout": 60, "retries": {"total_max_attempts": 2}}


def is_url(location: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+:]+://", location))


def check_url(location: str) -> None:
    if not location.startswith(SCHEME):
        raise PrepworkError(f"Prepwork reaches files on this machine and under {SCHEME}, and no other addresses.")
    if "@" in location.removeprefix(SCHEME).partition("/")[0]:
        raise PrepworkError("Keys do not belong in a path. Add a connection for them.")


@contextmanager
def store(location: str, connection: Connection | None) -> Iterator[Any]:
    """The file system that holds a location. With no connection, the machine's own AWS settings apply."""
    check_url(location)
    if connection and connection.kind != "s3":
        raise PrepworkError(f'"{connection.name}" is a database. Name a table or a query, not a file.')
    require_driver("s3")
    import fsspec
    from botocore.exceptions import BotoCoreError, ClientError

    settings: dict[str, Any] = {"config_kwargs": _PATIENCE, "use_listings_cache": False}
    if connection:
        settings |= {"endpoint_url": connection.endpoint or None, "key": connection.user or None}
        settings |= {"client_kwargs": {"region_name": connection.region or None}}
        settings |= {"secret": connection.password() if connection.user else None}
        if connection.user and not settings["secret"]:
            raise PrepworkError(
                f'Connection "{connection.name}" has no secret key. Set {connection.password_variable}.'
            )
    try:
        yield fsspec.filesystem("s3", **settings)
    except FileNotFoundError:
        raise PrepworkError(f"There is no {location} in the store.") from None
    except (BotoCoreError, ClientError, OSError) as error:
        raise PrepworkError(f"Cannot reach {location}. {connection.failure(error) if connection else error}") from None
