"""Under the grid: what its rows are, and drawing another sample."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from core.errors import PrepworkError
from core.wording import counted
from core.workspace.editing import Editing
from core.workspace.editor import Sample, State
from core.workspace.sampler import SampleKind, Sampler

from .formula_box import formula_box
from .shell import plain, show_warnings, showing_errors, toasting, toasting_errors

_KINDS: dict[SampleKind, tuple[str, str]] = {
    "random": ("Random", "Every row has the same chance."),
    "stratified": ("Stratified", "As many rows for each value of a column, so that rare ones show."),
    "matching": ("Matching a condition", "Only rows where a formula is true."),
    "problems": ("Rows with problems", "Those with mismatched or missing cells, some for each column."),
    "first": ("First rows", "The first that reach this step."),
}


@st.dialog("Draw a sample")
def _choose(sampler: Sampler, names: list[str], position: int, *, is_drawn: bool) -> None:
    where = f"as it is after step {position}" if position else "as it is in the source"
    st.caption(f"Up to 10,000 rows from all of the data, {where}. You can go on working while it is drawn.")
    captions = [caption for _, caption in _KINDS.values()]
    kind = st.radio("Kind", _KINDS, 0, lambda kind: _KINDS[kind][0], captions=captions, label_visibility="collapsed")
    column = st.selectbox("Column", names, None) if kind == "stratified" else None
    condition = formula_box("Rows where", "", "sample") if kind == "matching" else ""
    with st.container(horizontal=True):
        draw = st.button("Draw", type="primary")
        if is_drawn and st.button("Back to the source's first rows"):
            sampler.use_first_rows()
            st.rerun()
    if draw:
        with showing_errors():
            sampler.draw(kind, position, column=column or "", condition=condition)
            st.rerun()


@st.fragment(run_every=0.5)
def _progress(sampler: Sampler) -> None:
    with suppress(PrepworkError):
        if not (job := sampler.standing().job) or not job.active:
            st.rerun()
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.caption(plain(f"Drawing a sample · {job.message}"), width="content")
            st.progress(job.progress, width=120)
            st.button("Cancel", key="cancel-sample", type="tertiary", on_click=toasting(sampler.stop))


def _offer(why: str, label: str, act: Callable[[], object]) -> None:
    def click() -> None:
        with toasting_errors():
            act()

    with st.container(border=True, gap="xsmall"):
        st.markdown(f":orange[:material/info:] {plain(why)}")
        st.button(label, on_click=click, key="sample-offer")


def sample_line(editing: Editing, state: State, shown: Sample, *, is_preview: bool) -> Callable[[], None]:
    """Returns what draws an offer of a new sample, if there is reason for one."""
    sampler, position = editing.editor.sampler, editing.position(state)
    standing, at_end = sampler.standing(), position == len(state.recipe.entries)
    place = "Preview" if is_preview else "" if at_end else f"After step {position}" if position else "Source"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="sample-line"):
        if standing.job and standing.job.active:
            _progress(sampler)
        else:
            st.caption(f"**{place}** · " * bool(place) + plain(shown.caption(state.survey)))
            if (standing.sampling or not editing.sample.facts.complete) and st.button(
                "New sample", type="tertiary", icon=":material/shuffle:"
            ):
                _choose(sampler, editing.sample.names, position, is_drawn=bool(standing.sampling))
        if notes := [*shown.doubts.values(), *shown.facts.notes]:
            label = f":orange[{counted(len(notes), 'note')} on the source]"
            with st.popover(label, icon=":material/warning:", type="tertiary"):
                show_warnings(notes, most=8)

    def offer() -> None:
        if standing.job and not standing.job.active:
            _offer(f"The sample could not be drawn. {standing.job.message}", "Dismiss", sampler.stop)
        elif standing.job:
            return
        elif standing.is_lost:
            _offer(
                "The data before your sample has changed, so the first rows are shown.",
                "Draw it again",
                sampler.draw_again,
            )
        elif editing.sample.is_thin:
            left = f"Only {counted(editing.sample.frame.height, 'row')} of the sample reach this step."
            _offer(left, "Draw a new sample here", lambda: sampler.draw("random", position))

    return offer
