"""Where a cell's value came from, and what became of a source row."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from core.wording import counted
from core.workspace.proofs import Fate, Members, Start, Trace
from core.workspace.telling import event_in_words, shown, turn_in_words, verdict

from ..server.lifespan import workspace
from .grid import grid
from .listing import listing
from .shell import plain, show_warnings, showing_errors

Find = Callable[..., tuple[list[Fate], int]]


def tracer(trace: Callable[[int, str], Trace]) -> Callable[[int, str], None]:
    """For a grid. The page must call `show_trace`."""
    return lambda row, column: st.session_state.update(tracing=partial(trace, row, column))


def show_trace() -> None:
    if trace := st.session_state.pop("tracing", None):
        _trace(trace)


def _happening(icon: str, heading: str, words: str) -> None:
    st.markdown(f":gray[:material/{icon}:] **{plain(heading)}**  \n{plain(words)}")


def _raw_row(cells: Mapping[str, str | None], key: str) -> None:
    with st.expander("All of its cells", type="compact"):
        listing(key, ["Column", "Value"], [[name, shown(text)] for name, text in cells.items()])


@st.dialog("Where this value came from", width="medium", position="right")
def _trace(trace: Callable[[], Trace]) -> None:
    with showing_errors():
        with st.spinner("Following it through all of the data", show_time=True):
            found = trace()
        st.markdown(f"**{plain(found.column)}** = {plain(shown(found.value))}")
        show_warnings(found.notes)
        for place, event in enumerate(found.events):
            with st.container(border=True, gap="xsmall"):
                icon = (
                    "description" if isinstance(event, Start) else "functions" if isinstance(event, Members) else "edit"
                )
                _happening(icon, *event_in_words(event))
                if isinstance(event, Start):
                    _raw_row(event.cells, f"Cells {place}")
                elif isinstance(event, Members):
                    grid(
                        event.view, f"members-{place}", on_trace=tracer(partial(workspace().proofs.trace_member, event))
                    )
                    if event.count > event.view.rows:
                        st.caption(f"The first {event.view.rows:,}.")


def find_row(find: Find) -> None:
    with st.form("find-row", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        value = st.text_input("A value in the row", placeholder="Such as an order number", autocomplete="off")
        row = st.number_input("Or its row in the source", 1, value=None, width=190)
        asked = st.form_submit_button("Find", type="primary")
    if not (asked and (value.strip() or row)):
        st.caption("See whether a source row reached the result and, if not, which step removed it and why.")
        return
    with showing_errors():
        with st.spinner("Looking through all of the data", show_time=True):
            fates, total = find(value, row=None if value.strip() else row)
        if not total:
            st.info("No source has such a row, so no step removed it.", icon=":material/search_off:")
        for place, fate in enumerate(fates):
            with st.container(border=True, gap="xsmall"):
                _happening("check_circle" if fate.in_result else "block", fate.start.place or "A batch", verdict(fate))
                for turn in fate.turns:
                    _happening("subdirectory_arrow_right", *turn_in_words(turn))
                _raw_row(fate.start.cells, f"Found {place}")
        if total > len(fates):
            st.caption(f"The first {len(fates)} of {counted(total, 'such row')}.")
