"""The data grid. It is fed a window of rows and columns, so its cost does not grow with the sample."""

from collections.abc import Callable, Collection

import streamlit as st

from core.insight.view import Effect, View

from .shell import component

_ROWS, _COLUMNS = 200, 40

_grid = component("grid")


@st.fragment
def grid(
    view: View,
    key: str,
    *,
    version: str = "",
    effect: Effect | None = None,
    doubts: Collection[str] = (),
    height: str | None = None,
    on_retype: Callable[[str], None] | None = None,
) -> None:
    """`version` names the data: when it changes, the columns that the effect marks are brought into sight."""

    def remember_window() -> None:
        st.session_state[f"{key}-at"] = st.session_state[key].window

    row, column = st.session_state.get(f"{key}-at") or (0, 0)
    row, column = max(min(row, view.rows - _ROWS), 0), max(min(column, len(view.columns) - _COLUMNS), 0)
    window = view.window(slice(row, row + _ROWS), slice(column, column + _COLUMNS), effect)
    marks = effect.marks if effect else {}
    columns = [
        vars(quality) | {"longest": longest, "mark": marks.get(quality.name), "doubt": quality.name in doubts}
        for quality, longest in zip(view.columns, view.longest, strict=True)
    ]
    data = {
        "version": version,
        "rows": view.rows,
        "columns": columns,
        "window": vars(window) | {"row": row, "column": column},
        "span": {"rows": _ROWS, "columns": _COLUMNS},
        "height": height,
        "editable": on_retype is not None,
    }
    result = _grid(key=key, data=data, on_window_change=remember_window, on_retype_change=lambda: None)
    if result.retype is not None and on_retype:
        on_retype(result.retype)
        st.rerun()
