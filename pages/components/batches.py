"""The batches of a generated dataset."""

from functools import partial

import streamlit as st

from core.wording import counted
from core.workspace.branches import Batch
from core.workspace.datasets import Dataset

from ..server.lifespan import workspace
from .confirming import confirm
from .shell import local_time, toasting

_PER_PAGE = 20
_WIDTHS = [3, 2.2, 1.2, 4, 1.6, 1.4]


def _delete(batch: Batch) -> None:
    text = f"Its {counted(batch.rows, 'row')} will be gone for good. Suspending it can be undone."
    act = partial(workspace().branches.delete_batches, [batch.id])
    confirm(f"Delete the batch of {local_time(batch.created_at)}?", text, "Delete the batch", act)


@st.fragment(run_every=0.5)
def _until_updated(dataset_id: int) -> None:
    if not any(job.active for job, _ in workspace().jobs.recent(dataset_id)[0]):
        st.rerun()
    st.caption("A Branch Out is updating this dataset.")


def batches(dataset: Dataset, *, updating: bool) -> None:
    branches, may_edit = workspace().branches, workspace().sharing.may_edit(dataset)
    found = branches.batches(dataset.id)
    st.subheader(f"Batches ({len(found)})", anchor=False)
    if updating:
        _until_updated(dataset.id)
    if len(found) > _PER_PAGE:
        start = (st.pagination(-(-len(found) // _PER_PAGE)) - 1) * _PER_PAGE
        found = found[start : start + _PER_PAGE]
    with st.container(gap="xxsmall", key="batches"):
        for place, heading in zip(st.columns(_WIDTHS), ["Step", "Time", "Rows", "Source version"], strict=False):
            place.caption(heading)
        for batch in found:
            *places, toggle, delete = st.columns(_WIDTHS, vertical_alignment="center")
            step = batch.made_by + " (suspended)" * batch.suspended
            for place, text in zip(
                places, [step, local_time(batch.created_at), f"{batch.rows:,}", batch.source_version], strict=True
            ):
                place.text(text)
            if not may_edit:
                continue
            label, arguments = "Restore" if batch.suspended else "Suspend", (batch.id, not batch.suspended)
            toggle.button(
                label, key=f"suspend-{batch.id}", on_click=toasting(branches.suspend), args=arguments, width="stretch"
            )
            if delete.button("Delete", key=f"delete-{batch.id}", width="stretch"):
                _delete(batch)
