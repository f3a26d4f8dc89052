"""All jobs, or one with its progress, profile and downloads."""

from functools import partial
from typing import Literal

import streamlit as st

from core.errors import PrepworkError
from core.insight.bars import Distribution
from core.insight.quality import Quality
from core.wording import counted, listed
from core.workspace.jobs import Format, Job, Status, Task
from pages.components.charts import CONFIG, distribution_chart, quality_chart
from pages.components.grid import grid
from pages.components.job_list import duration, job_list
from pages.components.shell import go, id_in_url, link, local_time, plain, show_error, show_warnings, showing_errors
from pages.components.step_warnings import warnings_with_rows
from pages.server.downloads import download_url
from pages.server.lifespan import workspace

JOBS_PER_PAGE = 50
COLUMNS_PER_PAGE = 24
DOWNLOADS: dict[Format, tuple[str, str]] = {
    "spreadsheet.csv": (
        "CSV",
        "For spreadsheets: accents open right, and text that would run as a formula gets a ' first.",
    ),
    "csv": ("Exact CSV", "For programs: every cell exactly as it is."),
    "parquet": ("Parquet", "Typed columns. One with mismatched values stays text, so that none is lost."),
    "xlsx": ("Excel", "Numbers and dates are typed. A column with long ids or mismatched values stays text."),
    "jsonl": ("JSON Lines", "An object for each row, with exact numbers."),
}


@st.fragment(run_every=1)
def all_jobs() -> None:
    offset = (st.session_state.get("jobs-page", 1) - 1) * JOBS_PER_PAGE
    jobs, total = workspace().jobs.recent(offset=offset, limit=JOBS_PER_PAGE)
    if not total:
        st.info("No jobs yet. Open a wrangled dataset and choose Run job.", icon=":material/play_circle:")
        link("datasets", "Go to Datasets", "arrow_back")
        return
    job_list(jobs)
    if total > JOBS_PER_PAGE:
        st.pagination(-(-total // JOBS_PER_PAGE), key="jobs-page")


@st.fragment(run_every=0.3)
def progress(job_id: int) -> None:
    with showing_errors():
        job = workspace().jobs.get(job_id)
        if not job.active:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.progress, plain(job.message + (f" · {duration(job)}" if job.started_at else "")))
            st.button("Cancel", icon=":material/stop_circle:", on_click=workspace().jobs.cancel, args=(job_id,))


def downloads(job: Job) -> None:
    jobs = workspace().jobs
    excel_ready, preparation = jobs.excel_is_ready(job.id), jobs.excel_preparation(job.id)
    preparing = preparation is not None and preparation.active
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("**Download**", width="content")
        for format, (label, help) in DOWNLOADS.items():
            if format != "xlsx" or excel_ready:
                kind: Literal["primary", "secondary"] = "primary" if label == "CSV" else "secondary"
                st.link_button(label, download_url(job.id, format), help=help, icon=":material/download:", type=kind)
        if not excel_ready:
            help = "A workbook of this size takes a while. You can leave this page meanwhile."
            st.button("Prepare Excel", help=help, disabled=preparing, on_click=jobs.prepare_excel, args=(job.id,))
    if mixed := [f'"{counts.name}"' for counts, _ in jobs.profile(job.id) if counts.mismatched]:
        st.caption(plain(f"Parquet, Excel and JSON Lines hold {listed(mixed)} as text, to keep the mismatched values."))
    if preparation and preparing:
        progress(preparation.id)
    elif preparation and preparation.status == Status.FAILED:
        st.error(plain(preparation.message), icon=":material/error:")


def column_card(counts: Quality, spread: Distribution, key: str) -> None:
    with st.container(border=True, gap="xxsmall"):
        st.markdown(f"**{plain(counts.name)}** :gray[{plain(counts.type)}]")
        problems = [
            f"{count:,} {part}" for part, count in vars(counts).items() if part in ("mismatched", "missing") and count
        ]
        span = f"{spread.lowest} to {spread.highest}" if spread.lowest else "Most frequent values"
        st.caption(plain(" · ".join([span, *problems])))
        st.plotly_chart(distribution_chart(spread.shortened(10)), key=key, config=CONFIG)


def profile(job: Job) -> None:
    columns = workspace().jobs.profile(job.id)
    if len(columns) > COLUMNS_PER_PAGE:
        start = (st.pagination(-(-len(columns) // COLUMNS_PER_PAGE)) - 1) * COLUMNS_PER_PAGE
        columns = columns[start : start + COLUMNS_PER_PAGE]
    st.plotly_chart(quality_chart([counts for counts, _ in columns]), config=CONFIG)
    for first in range(0, len(columns), 3):
        for place, (counts, spread) in zip(st.columns(3), columns[first : first + 3], strict=False):
            with place:
                column_card(counts, spread, f"chart-{counts.name}")


def written(job: Job) -> None:
    if job.written:
        st.success("  \n".join(f"Wrote {plain(output)}" for output in job.written), icon=":material/output:")


def result(job: Job) -> None:
    figures = {"Status": "Done", "Time": duration(job), "Rows in": f"{job.rows_in:,}", "Rows out": f"{job.rows_out:,}"}
    for place, (label, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        place.metric(label, value, border=True)
    warnings_with_rows(job.warnings, partial(workspace().jobs.flagged, job.id), most=5)
    written(job)
    downloads(job)
    charts, rows = st.tabs(["Profile", "Rows"])
    with charts:
        profile(job)
    with rows:
        head = workspace().jobs.head(job.id)
        grid(head, "result")
        st.caption(f"The first {head.rows:,} of {counted(job.rows_out or 0, 'row')}.")


def one_job(job: Job) -> None:
    dataset = workspace().datasets.get(job.dataset_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(f"Job {job.id}: {plain(dataset.name)}", anchor=False, width="content")
        st.caption(f"{local_time(job.created_at)} by {job.trigger or plain(job.created_by)}")
        if st.button("All jobs", icon=":material/list:"):
            go("jobs")
        if not job.active and job.task == Task.RUN and st.button("Run again", icon=":material/replay:"):
            go("jobs", id=workspace().jobs.submit(dataset.id, job.orders.get("variables")).id)
        if st.button("Open in Transformer", icon=":material/edit:"):
            go("transformer", id=dataset.id)
    if variables := job.orders.get("variables"):
        st.caption(plain("With " + listed(f"{name} = {value}" for name, value in variables.items())))
    if job.active:
        progress(job.id)
        st.caption("The job goes on if you close the browser.")
    elif job.has_result:
        result(job)
    elif job.status == Status.DONE:
        st.success(plain(job.message), icon=":material/check_circle:")
    elif job.status == Status.CANCELLED:
        st.info(plain(job.message), icon=":material/cancel:")
    else:
        show_error(PrepworkError(f"The job failed{'' if job.written else ', and changed nothing'}. {job.message}"))
    if not job.has_result:
        written(job)
        show_warnings(job.warnings, most=5)
    if target := workspace().jobs.target(job):
        link("dataset_details", f"Open {target.name}", "stacks", id=target.id)


if "id" in st.query_params:
    one_job(workspace().jobs.get(id_in_url("job")))
else:
    st.title("Jobs", anchor=False)
    all_jobs()
