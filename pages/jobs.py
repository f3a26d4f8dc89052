"""All jobs, or one with its progress, profile and downloads."""

from functools import partial

import streamlit as st

from core.errors import PrepworkError
from core.wording import listed
from core.workspace.jobs import Job, Status, Task
from core.workspace.proofs import JobReport
from pages.components.accounts import accounts
from pages.components.job_list import duration, job_list
from pages.components.job_result import downloads, profile, progress, rejects, rows
from pages.components.reviews import drift, held_jobs, retention
from pages.components.shell import (
    empty_state,
    go,
    id_in_url,
    link,
    local_time,
    plain,
    show_error,
    show_warnings,
)
from pages.components.step_warnings import warnings_with_rows
from pages.components.tracing import find_row, show_trace
from pages.server.downloads import download_url
from pages.server.lifespan import workspace

JOBS_PER_PAGE = 50
ROWS_IN = "Of all its sources together, also those that it joins or looks up in."


@st.fragment(run_every=1)
def all_jobs() -> None:
    offset = (st.session_state.get("jobs-page", 1) - 1) * JOBS_PER_PAGE
    jobs, total = workspace().jobs.recent(offset=offset, limit=JOBS_PER_PAGE)
    if not total:
        with empty_state("No jobs yet", "A job runs a recipe on all of the data. Open a dataset and choose Run job."):
            link("datasets", "Go to Datasets", "arrow_back")
        return
    job_list(jobs)
    if total > JOBS_PER_PAGE:
        st.pagination(-(-total // JOBS_PER_PAGE), key="jobs-page")


def written(job: Job) -> None:
    if job.written:
        st.success("  \n".join(f"Wrote {plain(output)}" for output in job.written), icon=":material/output:")


def reports(job: Job) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Report**", width="content")
        help = "One file for a reviewer: the sources, the recipe, the row accounts, the rules and what changed."
        st.link_button("HTML", download_url(job.id, "report.html"), icon=":material/download:", help=help)
        st.link_button("JSON", download_url(job.id, "report.json"), icon=":material/download:")
        if job.has_rows:
            rejects(job)
        if job.has_result and (previous := workspace().proofs.previous(job.id)):
            link("compare", f"Compare with job {previous.id}", "difference", a=f"job:{previous.id}", b=f"job:{job.id}")
        elif job.has_result:
            link("compare", "Compare with a known-good file", "difference", b=f"job:{job.id}")


def result(job: Job, report: JobReport | None) -> None:
    """A job from before reports has none, and a Branch Out has no rows of its own."""
    status = job.status.title()
    figures = {"Status": status, "Time": duration(job), "Rows in": f"{job.rows_in:,}", "Rows out": f"{job.rows_out:,}"}
    for place, (label, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        place.metric(label, value, border=True, help=ROWS_IN if label == "Rows in" else None)
    changes = [change.what for change in report.audit.changes] if report else []
    if report:
        drift(job, report)
    notes = report.audit.notes if report and report.audit.notes[1:] else []
    warnings = [warning for warning in job.warnings if warning not in changes and warning not in notes]
    warnings_with_rows(warnings, partial(workspace().jobs.flagged, job.id), most=5)
    if notes:
        with st.expander(f":orange[{len(notes)} notes on the source]", icon=":material/warning:"):
            show_warnings(notes, most=8)
    written(job)
    parts = {"Profile": partial(profile, job), "Rows": partial(rows, job)} if job.has_rows else {}
    if job.has_result:
        downloads(job)
    elif job.pruned:
        st.info("Its rows were deleted for their age. Run it again to get them.", icon=":material/auto_delete:")
    if report:
        reports(job)
        parts["Row accounts"] = partial(accounts, job.id, report.audit.accounts)
        parts["Find a row"] = partial(find_row, partial(workspace().proofs.find, job.id))
    for tab, draw in zip(st.tabs(list(parts)) if parts else [], parts.values(), strict=True):
        with tab:
            draw()
    show_trace()


def one_job(job: Job) -> None:
    dataset = workspace().datasets.get(job.dataset_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(f"Job {job.id}: {plain(dataset.name)}", anchor=False, width="content")
        st.caption(f"{local_time(job.created_at)} by {job.trigger or plain(job.created_by)}")
        if st.button("All jobs", icon=":material/list:"):
            go("jobs")
        repeatable = job.task == Task.RUN or (job.branch_id and job.status in (Status.FAILED, Status.CANCELLED))
        may_run = repeatable and not job.active and workspace().sharing.may_edit(dataset)
        if may_run and st.button("Run again", icon=":material/replay:"):
            go("jobs", id=workspace().jobs.retry(job.id).id)
        if st.button("Open in Transformer", icon=":material/edit:"):
            go("transformer", id=dataset.id)
    if variables := job.orders.get("variables"):
        st.caption(plain("With " + listed(f"{name} = {value}" for name, value in variables.items())))
    if cluster := job.orders.get("cluster"):
        st.caption(plain(f"On the cluster at {cluster}"))
    report = None if job.active else workspace().proofs.report(job.id)
    if job.active:
        progress(job.id)
        st.caption("The job goes on if you close the browser.")
    elif job.status == Status.DONE and job.task != Task.RUN:
        st.success(plain(job.message), icon=":material/check_circle:")
    elif job.status == Status.CANCELLED:
        st.info(plain(job.message), icon=":material/cancel:")
    elif job.status == Status.FAILED:
        show_error(PrepworkError(f"The job failed{'' if job.written else ', and changed nothing'}. {job.message}"))
        if workspace().sharing.may_edit(dataset) and (entry_id := workspace().branches.edited_since(job)):
            st.info("It ran the recipe as that was last published. There are edits since.", icon=":material/edit:")
            if st.button("Publish edits", type="primary"):
                go("jobs", id=workspace().branches.publish(dataset.id, entry_id)[0].id)
    if target := workspace().jobs.target(job):
        link("dataset_details", f"Open {target.name}", "stacks", id=target.id)
    if job.status in (Status.DONE, Status.HELD) and job.rows_out is not None:
        result(job, report)
    elif not job.active:
        written(job)
        show_warnings(job.warnings, most=5)


if "id" in st.query_params:
    one_job(workspace().jobs.get(id_in_url("job")))
else:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Jobs", anchor=False)
        retention()
    held_jobs()
    all_jobs()
