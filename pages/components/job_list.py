"""Jobs in a table, for the Jobs page and for a dataset's details."""

from collections.abc import Sequence
from dataclasses import replace

from core.wording import counted
from core.workspace.jobs import Job, Status, Task

from .listing import Cell, listing
from .shell import href, local_time

_STATUS = {
    Status.QUEUED: Cell("Queued", icon="schedule"),
    Status.RUNNING: Cell("Running", icon="autorenew"),
    Status.DONE: Cell("Done", icon="check_circle", tone="good"),
    Status.HELD: Cell("Held", icon="pause_circle", tone="waiting"),
    Status.FAILED: Cell("Failed", icon="error", tone="bad"),
    Status.CANCELLED: Cell("Cancelled", icon="cancel"),
}


def duration(job: Job) -> str:
    if job.seconds is None:
        return ""
    return f"{job.seconds:.1f} s" if job.seconds < 100 else f"{job.seconds // 60:.0f} min {job.seconds % 60:.0f} s"


def job_list(jobs: Sequence[tuple[Job, str]]) -> None:
    rows: list[list[Cell | str]] = [
        [
            Cell(f"Job {job.id}", href("jobs", id=job.id)),
            Cell(name, note=" · ".join(filter(None, ["Branch Out" * (job.task == Task.PUBLISH), job.trigger]))),
            replace(_STATUS[job.status], note=_note(job)),
            local_time(job.started_at or job.created_at),
            duration(job),
            *("" if rows is None else f"{rows:,}" for rows in (job.rows_in, job.rows_out)),
        ]
        for job, name in jobs
    ]
    listing("Jobs", ["Job", "Dataset", "Status", "Started", "Time", "Rows in", "Rows out"], rows)


def _note(job: Job) -> str | None:
    if job.status == Status.RUNNING:
        return f"{job.progress:.0%}"
    if job.status == Status.DONE and job.rows_out is None:
        return "no change"
    return counted(len(job.warnings), "warning") if job.warnings else None
