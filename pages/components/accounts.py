"""A job's row accounts: a waterfall, and a table in which each figure opens its rows."""

from collections.abc import Sequence

import streamlit as st

from core.workspace.proofs import ADDED, IN, OUT, REMOVED, Account, StepAccount

from ..server.lifespan import workspace
from .charts import CONFIG, waterfall_chart
from .grid import grid
from .listing import Cell, listing
from .shell import plain, showing_errors

_MAIN = IN, REMOVED, ADDED, OUT


@st.dialog("Rows behind a figure", width="large")
def _rows(job_id: int, place: int, step: StepAccount, figure: str) -> None:
    st.markdown(plain(f"Step {step.number}, {step.summary}: {figure} ({step.figures[figure]:,})"))
    with showing_errors():
        with st.spinner("Finding them", show_time=True):
            view = workspace().proofs.rows_behind(job_id, step.number, figure, place)
        grid(view, "behind")
        if view.rows < step.figures[figure]:
            st.caption(f"The first {view.rows:,}.")


def _lines(step: StepAccount) -> list[list[Cell | str]]:
    def figure(name: str, text: str) -> Cell:
        return Cell(text, action=f"{step.number} {name}" if step.figures[name] else None)

    main = [figure(name, f"{step.figures[name]:,}") for name in _MAIN]
    totals = " · ".join(f"{name}: {total or 'none'}" for name, total in step.totals.items())
    title = Cell(f"{step.number}. {step.summary}", note="The removed rows were merged into groups" * step.is_grouping)
    more = (figure(name, f"↳ {name}: {rows:,}") for name, rows in step.figures.items() if name not in _MAIN)
    lines: list[list[Cell | str]] = [[cell, "", "", "", "", ""] for cell in more]
    return [[title, *main, totals], *lines]


def accounts(job_id: int, found: Sequence[Account]) -> None:
    place = len(found) - 1
    if place:
        place = st.selectbox("Dataset", range(len(found)), place, lambda at: found[at].dataset, width=380)
    account = found[place]
    st.plotly_chart(waterfall_chart(account), config=CONFIG, key="waterfall")
    rows: list[list[Cell | str]] = [
        [Cell(name, icon="description"), "", "", "", f"{count:,}", ""] for name, count in account.inputs[:100]
    ]
    rows += [line for step in account.steps for line in _lines(step)]
    totals = "Control totals" if any(step.totals for step in account.steps) else ""
    if clicked := listing("Row accounts", ["", "In", "Removed", "Added", "Out", totals], rows):
        number, _, figure = clicked.partition(" ")
        _rows(job_id, place, next(step for step in account.steps if step.number == int(number)), figure)
    if not totals:
        st.caption("To follow a column's sum through the steps too, add a Control total step to the recipe.")
