"""The workspace and its worker last as long as the server, whatever the browsers do."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

from core.errors import explain
from core.workspace.workspace import Workspace


@cache
def workspace() -> Workspace:
    return Workspace()


@asynccontextmanager
async def with_worker(_app: object) -> AsyncIterator[None]:
    try:
        worker = workspace().jobs.worker()
    except Exception as error:
        print(f"Error: {explain(error)}", file=sys.stderr, flush=True)
        os._exit(1)  # the server would answer any exception with a traceback
    with worker:
        yield
