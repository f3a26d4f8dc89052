"""Results are sent straight from disk, so that their size does not matter to the app's memory."""

from typing import Literal, get_args

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from core.errors import NotFoundError, explain
from core.workspace.jobs import Format

from .lifespan import workspace


def download_url(job_id: int, format: Format | Literal["rejects", "report.html", "report.json"]) -> str:
    return f"/download/{job_id}/{format}"


def download(request: Request) -> Response:
    job_id, format = request.path_params["job"], request.path_params["format"]
    try:
        if format in ("report.html", "report.json") and (report := workspace(request).proofs.report(job_id)):
            text, saved_as = report.to_html() if format.endswith("html") else report.to_json(), f"job-{job_id}.{format}"
            return Response(
                text, 200, {"Content-Disposition": f'attachment; filename="{saved_as}"'}, "application/octet-stream"
            )
        if format not in (*get_args(Format), "rejects"):
            return PlainTextResponse("There is no such format.", 404)
        jobs = workspace(request).jobs
        path, name = (
            jobs.download_rejects(job_id, "spreadsheet.csv") if format == "rejects" else jobs.download(job_id, format)
        )
    except Exception as error:
        return PlainTextResponse(explain(error), 404 if isinstance(error, NotFoundError) else 409)
    return FileResponse(path, filename=name, media_type="application/octet-stream")


ROUTES = [Route("/download/{job:int}/{format}", download)]
