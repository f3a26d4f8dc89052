"""The workspace and its worker last as long as the server, whatever the browsers do."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from core.workspace.workspace import Workspace


@cache
def workspace() -> Workspace:
    return Workspace()


@asynccontextmanager
async def with_worker(_app: object) -> AsyncIterator[None]:
    with workspace().jobs.worker():
        yield
