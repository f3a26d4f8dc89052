"""Beside the recipe: mending a broken step, and acting on Branch Outs."""

from functools import partial

import streamlit as st

from core.matching import closest
from core.table import DataType
from core.wording import counted
from core.workspace.branches import Batch
from core.workspace.editing import Editing
from core.workspace.editor import State

from ..server.lifespan import workspace
from .confirming import confirm
from .shell import go, plain, toasting_errors


def mend(editing: Editing, state: State) -> None:
    if not state.broken or not state.broken.lost:
        return
    index, lost = state.broken.index, state.broken.lost.column
    with st.container(border=True, gap="xsmall"):
        st.markdown(plain(f'Step {index + 1} needs "{lost}". {editing.editor.why_broken(state) or ""}'))
        if state.broken.lost.dataset:
            st.button("Choose another column in its place", on_click=editing.handle, args=("edit", index))
            return
        names = state.end.names
        meant = closest(lost, names)
        instead = st.selectbox("Use this column instead", names, names.index(meant) if meant else None)
        if st.button("Map the column", disabled=not instead, help="Adds a step that accepts both names.") and instead:
            with toasting_errors():
                editing.editor.map_column(index, lost, instead)
            st.rerun()


def _delete_task(editing: Editing, index: int, batches: list[Batch]) -> None:
    key, rows = f"with-batches-{editing.entry_id(index)}", counted(sum(batch.rows for batch in batches), "row")

    def act() -> None:
        editing.handle("delete", index)
        workspace().branches.delete_batches([batch.id for batch in batches if st.session_state[key]])

    also = f"Also delete its {counted(len(batches), 'batch', 'batches')} ({rows}), for good"
    question, text = f"Delete step {index + 1}, {batches[0].made_by}?", "Undo brings the step back."
    confirm(question, text, "Delete the step", act, partial(st.checkbox, also, key=key))


def task_event(editing: Editing) -> None:
    """An event of the recipe panel that a callback cannot finish."""
    if not (event := st.session_state.pop("task_event", None)):
        return
    branches, dataset_id, index = workspace().branches, editing.editor.id, event["index"]
    entry_id = editing.entry_id(index)
    with toasting_errors():
        if event["action"] == "publish":
            branches.publish(dataset_id, entry_id)
        elif event["action"] == "review" and (job := branches.standings(dataset_id)[entry_id].job):
            go("jobs", id=job.id)
        elif event["action"] == "open" and (target := branches.standings(dataset_id)[entry_id].target):
            go("dataset_details", id=target.id)
        elif event["action"] == "trash":
            go("trash")
        elif event["action"] == "delete" and (batches := branches.batches_made_by(dataset_id, entry_id)):
            _delete_task(editing, index, batches)
        elif event["action"] == "delete":
            editing.handle("delete", index)


def settle_doubts(editing: Editing) -> None:
    """One click for each way to read a column whose values leave it open."""

    def settle(name: str, type: DataType) -> None:
        with toasting_errors():
            editing.settle(name, type)

    sample = editing.sample
    for name, choices in list(sample.choices.items())[:3]:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f":orange[:material/help:] {plain(sample.doubts[name].rpartition('. ')[0])}.")
            with st.container(horizontal=True):
                for label, type in choices:
                    st.button(label, key=f"settle-{name}-{label}", on_click=settle, args=(name, type))
