"""A finished job's rows: their downloads, their profile, and a look at them."""

from typing import Literal

import streamlit as st

from core.insight.bars import Distribution
from core.insight.quality import Quality
from core.wording import counted, listed
from core.workspace.jobs import Format, Job, Status

from ..server.downloads import download_url
from ..server.lifespan import workspace
from .charts import CONFIG, distribution_chart, quality_chart
from .grid import grid
from .job_list import duration
from .shell import (
    plain,
    showing_errors,
    toasting,
)
from .tracing import tracer

ROWS_SHOWN = 1000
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


@st.fragment(run_every=0.3)
def progress(job_id: int) -> None:
    with showing_errors():
        job = workspace().jobs.get(job_id)
        if not job.active:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(job.progress, plain(job.message + (f" · {duration(job)}" if job.started_at else "")))
            st.button(
                "Cancel", icon=":material/stop_circle:", on_click=toasting(workspace().jobs.cancel), args=(job_id,)
            )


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
            st.button(
                "Prepare Excel", help=help, disabled=preparing, on_click=toasting(jobs.prepare_excel), args=(job.id,)
            )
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


def rejects(job: Job) -> None:
    if rows := workspace().jobs.rejects(job.id):
        label = f"{counted(rows, 'row')} set aside by rules"
        st.link_button(label, download_url(job.id, "rejects"), icon=":material/download:")


def rows(job: Job) -> None:
    total, start = job.rows_out or 0, 0
    if total > ROWS_SHOWN:
        start = st.number_input("From row", 1, total, step=ROWS_SHOWN, width=180) - 1
    view = workspace().jobs.head(job.id, ROWS_SHOWN, start)
    grid(view, "result", on_trace=tracer(lambda row, column: workspace().proofs.trace(job.id, start + row, column)))
    st.caption(f"{view.rows:,} of {counted(total, 'row')}.")
