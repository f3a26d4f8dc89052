"""Deleted flows and datasets."""

from functools import partial

import streamlit as st

from core.wording import counted, listed
from core.workspace.trash import Trashed
from pages.components.confirming import confirm
from pages.components.shell import empty_state, local_time, plain, toast, toasting_errors
from pages.server.lifespan import workspace

PER_PAGE = 25
FOR_GOOD = "All recipes, batches, uploads and results go too. This cannot be undone."


def restore(trashed: Trashed) -> None:
    with toasting_errors():
        workspace().trash.restore(trashed.id)
        toast(f'Restored "{trashed.name}".')


def card(trashed: Trashed) -> None:
    others = trashed.datasets if trashed.kind == "flow" else [name for name in trashed.datasets if name != trashed.name]
    what = trashed.kind.capitalize() + f", with {listed(others)}" * bool(others)
    when = (
        f"Deleted {local_time(trashed.deleted_at)} by {trashed.deleted_by}, kept until {local_time(trashed.kept_until)}"
    )
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(f"**{plain(trashed.name)}**  \n:gray[{plain(what)}]  \n:gray[{plain(when)}]", width="stretch")
        st.button("Restore", key=f"restore-{trashed.id}", icon=":material/undo:", on_click=restore, args=(trashed,))
        if st.button("Delete for good", key=f"purge-{trashed.id}", icon=":material/delete_forever:"):
            act = partial(workspace().trash.delete, trashed.id)
            confirm(f'Delete "{trashed.name}" for good?', FOR_GOOD, "Delete for good", act)


def show() -> None:
    found = workspace().trash.all()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Trash", anchor=False)
        if found and st.button("Empty the trash", icon=":material/delete_sweep:"):
            question = f"Delete the {counted(len(found), 'item')} in the trash for good?"
            confirm(question, FOR_GOOD, "Delete for good", workspace().trash.empty)
    if not found:
        empty_state("The trash is empty", "Deleted flows and datasets wait here for 30 days, and can be restored.")
    start = (st.pagination(-(-len(found) // PER_PAGE)) - 1) * PER_PAGE if len(found) > PER_PAGE else 0
    for trashed in found[start : start + PER_PAGE]:
        card(trashed)


show()
