"""Uploads go straight to disk, so that their size does not matter to the app's memory."""

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from core.errors import explain
from core.workspace.uploads import check_size

from .lifespan import workspace


async def upload(request: Request) -> Response:
    """Answers with the token by which the page then asks for the file."""
    name = request.query_params.get("name", "")
    try:
        check_size(name, int(request.headers.get("content-length", 0)))
        with workspace(request).sources.receiving(name) as (file, path):
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
                check_size(name, file.tell())
    except Exception as error:
        return PlainTextResponse(explain(error), 400)
    return PlainTextResponse(path.parent.name)


ROUTES = [Route("/upload", upload, methods=["PUT"])]
