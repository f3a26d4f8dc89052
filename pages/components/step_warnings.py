"""Warnings of steps, each with a way to see the rows that it counts."""

from collections.abc import Callable, Sequence

import streamlit as st

from core.insight.flagged import counts_rows
from core.insight.view import View
from core.wording import counted

from .grid import grid
from .shell import plain, show_warnings, showing_errors

_MOST_BUTTONS = 8


@st.dialog("Rows behind a warning", width="large")
def show_rows(warning: str, rows: Callable[[str], View]) -> None:
    st.warning(plain(warning), icon=":material/warning:")
    with showing_errors():
        with st.spinner("Finding them", show_time=True):
            view = rows(warning)
        grid(view, "flagged")
        st.caption(
            f"{counted(view.rows, 'row')}, as the step met them, and at most 1,000. Row is the row in the source."
        )


def warnings_with_rows(warnings: Sequence[str], rows: Callable[[str], View], most: int = 3) -> None:
    showable = list(filter(counts_rows, warnings))[:_MOST_BUTTONS]
    for place, warning in enumerate(showable):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
            st.warning(plain(warning), icon=":material/warning:")
            if st.button("Show rows", key=f"flagged-{place}", type="tertiary"):
                show_rows(warning, rows)
    show_warnings([warning for warning in warnings if warning not in showable], most)
