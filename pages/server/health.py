"""For a monitor: whether the catalog answers, and how many jobs wait."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from core.errors import PrepworkError
from core.logs import log

from .lifespan import shared_workspace


def health(_request: Request) -> Response:
    try:
        return JSONResponse({"status": "ok", "jobs_waiting": shared_workspace().jobs.waiting()})
    except PrepworkError as error:
        log.error("%s", error)
        return JSONResponse({"status": "the catalog does not answer"}, 503)


ROUTES = [Route("/health", health)]
