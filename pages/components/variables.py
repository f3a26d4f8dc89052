"""A flow's variables: their usual values, and other values for one run."""

from collections.abc import Callable, Mapping

import streamlit as st

from core.workspace.flows import Flow

from ..server.lifespan import workspace
from .shell import plain, showing_errors


@st.dialog("Variables")
def edit_variables(flow: Flow) -> None:
    st.caption("Write `$month` in a formula, and `${month}` in the path of a source or an output.")
    start, variables = list(flow.variables.items()), {}
    for place in range(100):
        name, value = start[place] if place < len(start) else ("", "")
        with st.container(horizontal=True, wrap=False):
            name = st.text_input(f"Name {place + 1}", name, placeholder="month", live=True).strip().lstrip("$")
            value = st.text_input(f"Value {place + 1}", value, placeholder="2026-01", live=True)
        if name:
            variables[name] = value
        elif place >= len(start):
            break
    if st.button("Save", type="primary"):
        with showing_errors():
            workspace().flows.set_variables(flow.id, variables)
            st.rerun()


@st.dialog("Values for this run")
def _run_with(flow: Flow, run: Callable[[Mapping[str, str]], None]) -> None:
    values = {name: st.text_input(plain(name), value, live=True) for name, value in flow.variables.items()}
    if st.button("Run", type="primary", icon=":material/play_arrow:"):
        with showing_errors():
            run(values)


def start_run(flow: Flow, run: Callable[[Mapping[str, str]], None]) -> None:
    _run_with(flow, run) if flow.variables else run({})
