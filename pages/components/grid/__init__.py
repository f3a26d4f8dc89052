"""The data grid. It is fed a window of rows and columns, so its cost does not grow with the sample."""

from collections.abc import Callable, Mapping
from typing import Any
from uuid import uuid4

import streamlit as st

from core.insight.sheet import LONGEST_SHOWN, Sheet
from core.insight.view import View

from ..shell import Handler, component, once

_ROWS, _COLUMNS = 200, 16

_grid = component("grid")


@st.fragment
def grid(
    shown: Sheet | View,
    key: str,
    *,
    version: str = "",
    tools: Mapping[str, Any] | None = None,
    on_event: Handler | None = None,
    on_trace: Callable[[int, str], None] | None = None,
) -> None:
    """When `version` changes, marked columns are brought into sight. `tools` make it the Transformer's grid."""
    sheet, state = shown if isinstance(shown, Sheet) else Sheet(shown), st.session_state

    def remember_window() -> None:
        state[f"{key}-at"] = state[key].window

    def copy() -> None:
        wanted = state[key].copy_cells
        rows = slice(*wanted["range"]) if "range" in wanted else wanted["positions"]
        text = sheet.copied(rows, wanted["columns"], with_names=wanted["names"])
        state[f"{key}-copied"] = {"id": uuid4().hex, "text": text}

    def act(event: dict[str, Any]) -> None:
        if event["action"] == "trace" and on_trace:
            on_trace(event["row"], event["column"])
        elif on_event:
            on_event(event)
        st.rerun()

    columns, rows = sheet.columns(), len(sheet.positions)
    row, column, width = state.get(f"{key}-at") or (0, 0, _COLUMNS)
    if state.get(f"{key}-version") != version:
        state[f"{key}-version"] = version
        marked = next((place for place, each in enumerate(columns) if each["mark"]), column)
        column = column if column <= marked < column + width - 2 else marked - width // 2
    row, column = max(min(row, rows - _ROWS), 0), max(min(column, len(columns) - width), 0)
    window = sheet.window(slice(row, row + _ROWS), slice(column, column + width), charts=bool(tools))
    data = {
        "version": version,
        "rows": rows,
        "columns": columns,
        "window": window | {"row": row, "column": column},
        "span": {"rows": _ROWS, "columns": _COLUMNS, "characters": LONGEST_SHOWN},
        "tools": tools,
        "traceable": on_trace is not None,
        "copied": state.pop(f"{key}-copied", None),
    }
    _grid(
        key=key, data=data, on_window_change=remember_window, on_copy_cells_change=copy, on_event_change=once(key, act)
    )
