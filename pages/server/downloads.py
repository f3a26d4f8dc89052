"""Results are sent straight from disk, so that their size does not matter to the app's memory."""

from typing import get_args

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from core.errors import NotFoundError, explain
from core.workspace.jobs import Format

from .lifespan import workspace


def download_url(job_id: int, format: Format) -> str:
    return f"/download/{job_id}/{format}"


def download(request: Request) -> Response:
    job_id, format = request.path_params["job"], request.path_params["format"]
    if format not in get_args(Format):
        return PlainTextResponse("There is no such format.", 404)
    try:
        path, name = workspace().jobs.download(job_id, format)
    except Exception as error:
        return PlainTextResponse(explain(error), 404 if isinstance(error, NotFoundError) else 409)
    return FileResponse(path, filename=name, media_type="application/octet-stream")


ROUTES = [Route("/download/{job:int}/{format}", download)]
