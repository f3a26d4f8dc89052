"""The workspace and its worker last as long as the server, whatever the browsers do."""

import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, lru_cache

import streamlit as st
from starlette.requests import Request

from core.errors import ForbiddenError, explain
from core.logs import start_log
from core.workspace.workspace import Workspace

from . import sign_in


@cache
def shared_workspace() -> Workspace:
    """With every right, so not for a page or a route."""
    return Workspace()


@cache
def is_for_team() -> bool:
    """Settled at the start: a server that loses its list of members must not open up."""
    return shared_workspace().has_team


def workspace(request: Request | None = None) -> Workspace:
    """As whoever made the request, or is looking at the page."""
    if not is_for_team():
        return shared_workspace()
    address = sign_in.address_in(sign_in.claims_of(request) if request else st.user.to_dict())
    if not address or not shared_workspace().admits(address):
        raise ForbiddenError("You are not signed in as a member. Reload the page.")
    return _workspace_of(address)


@lru_cache(maxsize=1000)
def _workspace_of(address: str) -> Workspace:
    return shared_workspace().as_user(address)


@asynccontextmanager
async def with_worker(_app: object) -> AsyncIterator[None]:
    try:
        sign_in.check_setup(has_team=is_for_team())
    except Exception as error:
        print(f"Error: {explain(error)}", file=sys.stderr, flush=True)
        os._exit(1)  # the server would answer any exception with a traceback
    if is_for_team():
        start_log()
    with shared_workspace().jobs.worker():
        yield
