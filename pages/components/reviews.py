"""Held jobs, and what has changed since a job's last good run."""

import streamlit as st

from core.wording import counted, listed
from core.workspace.jobs import Job, Status
from core.workspace.proofs import JobReport

from ..server.lifespan import workspace
from .shell import go, local_time, plain, showing_errors, toasting_errors


def held_jobs() -> None:
    found = workspace().reviews.held()
    for job, name in found[:3]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            kind = "Branch Out" if job.branch_id else job.trigger or "run"
            what = f'The {kind} of "{name}" at {local_time(job.created_at)} is held.'
            st.warning(plain(f"{what} {job.warnings[0]}"), icon=":material/pause_circle:")
            if st.button("Review", key=f"review-{job.id}", type="primary"):
                go("jobs", id=job.id)
    if found[3:]:
        st.caption(f"{counted(len(found) - 3, 'more job is', 'more jobs are')} held: see the Jobs page.")


def drift(job: Job, report: JobReport) -> None:
    if not report.audit.changes:
        return
    with st.container(border=True):
        is_held = job.status == Status.HELD
        title = "Held: nothing was published" if is_held else "Changed since the last good run"
        st.markdown(f":orange[:material/{'pause_circle' if is_held else 'difference'}:] **{title}**")
        lines = (f"- :red[{plain(c.what)}]" if c.holds else f"- {plain(c.what)}" for c in report.audit.changes[:50])
        st.markdown("\n".join(lines))
        if report.accepted_by:
            st.caption(plain(f"Accepted by {report.accepted_by}."))
        if is_held:
            with st.container(horizontal=True):
                for place, change in enumerate(c for c in report.audit.changes if c.holds and c.renamed):
                    label = "Take " + listed(f'"{new}" as "{old}"' for old, new in change.renamed.items())
                    if st.button(plain(label), f"map-{place}", "Adds a step. Then run it again.", type="primary"):
                        with showing_errors():
                            go("transformer", id=workspace().reviews.map_columns(change))
                accept, reject = st.button("Accept and publish"), st.button("Reject")
            if accept or reject:
                with toasting_errors():
                    (workspace().reviews.accept if accept else workspace().reviews.reject)(job.id)
                st.rerun()


def retention() -> None:
    if not workspace().is_administrator:
        return
    rule = workspace().reviews.retention()
    with st.popover("Old results", icon=":material/auto_delete:"), st.form("retention", border=False):
        results = st.number_input("Keep each dataset's newest results", 1, value=rule.results)
        days = st.number_input("And all of so many days", 0, 36_500, rule.days)
        st.caption("Older ones are deleted. Their reports stay, and so do batches and outputs.")
        if st.form_submit_button("Save"):
            workspace().reviews.keep(results, days)
            st.toast("Saved.")
