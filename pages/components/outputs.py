"""A dataset's saved outputs, and a form for one more."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from core.workspace.datasets import Dataset
from core.workspace.outputs import Output

from ..server.lifespan import workspace
from .shell import link, plain, showing_errors, toasting

_MODES = {
    "create": "Create: stop if the table exists",
    "replace": "Replace all of its rows",
    "append": "Append to its rows",
    "upsert": "Upsert: update by key, and add the rest",
}
_FORMATS = "Its ending chooses the format: .csv, .tsv, .xlsx, .parquet or .jsonl. A file of that name is replaced."


@st.dialog("Outputs", width="medium", on_dismiss="rerun")
def outputs_dialog(dataset: Dataset, columns: Sequence[str]) -> None:
    outputs = workspace().outputs
    saved = outputs.of(dataset.id)
    st.caption("Every job of this dataset writes these, whether you run it or a schedule does.")
    for place, output in enumerate(saved):
        with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
            how = _MODES[output.mode] if output.table else "For spreadsheets" * output.for_spreadsheets
            st.markdown(plain(output) + (f"  \n:gray[{plain(how)}]" if how else ""))
            st.space("stretch")
            st.button("Remove", key=f"output-{place}", on_click=toasting(outputs.remove), args=(dataset.id, output))
    values = _ask(dataset, columns, f"output-{len(saved)}")
    if st.button("Add output", type="primary", disabled=not (values.get("path") or values.get("table"))):
        with showing_errors():
            outputs.add(dataset.id, Output(**values))
            st.rerun(scope="fragment")


def _ask(dataset: Dataset, columns: Sequence[str], key: str) -> dict[str, Any]:
    kinds = {connection.name: connection.kind for connection in workspace().connections.all()}
    where = st.selectbox("Write to", ["", *kinds], format_func=lambda name: name or "A file on this machine")
    if not kinds:
        link("connections", "Add a connection, to write to a database or S3", "add")
    if where and kinds[where] != "s3":
        table = st.text_input("Table", key=f"{key}-table", placeholder="schema.table", live=True).strip()
        mode = st.selectbox("On each run", _MODES, format_func=_MODES.__getitem__)
        keys = st.multiselect("Key columns", columns) if mode == "upsert" else []
        return {"connection": where, "table": table, "mode": mode, "keys": keys}
    example = f"{'s3://bucket' if where else '~/reports'}/{dataset.name}.xlsx"
    path = st.text_input("Path", key=f"{key}-path", placeholder=example, help=_FORMATS, live=True).strip().strip('"')
    help = "Accents open right in Excel, and text that would run as a formula gets a ' first."
    guarded = path.lower().endswith(".csv") and st.checkbox("For spreadsheets", help=help)
    return {"connection": where or None, "path": path, "for_spreadsheets": guarded}
