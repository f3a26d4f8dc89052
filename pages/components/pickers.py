"""Inputs that several pages have."""

from collections.abc import Iterable

import streamlit as st

from ..server.lifespan import workspace


def also(options: Iterable[str], *chosen: str | None) -> list[str]:
    """With what a step has chosen, even if it has gone: the step must then fail, not quietly do without."""
    return list(dict.fromkeys([*options, *filter(None, chosen)]))


def pick_folder(current: str = "", key: str = "folder") -> str:
    folders = also(workspace().datasets.folders(), current)
    index = folders.index(current) if current else None
    help = "Type a name for a new folder. Use / to nest."
    return st.selectbox("Folder", folders, index, key=key, placeholder="None", help=help, accept_new_options=True) or ""


def pick_dataset(label: str, current: int | None, key: str, *, but: int | None = None) -> int | None:
    labels = {id: text for id, text in workspace().datasets.labels().items() if id != but}
    index = list(labels).index(current) if current in labels else None
    return st.selectbox(label, labels, index, labels.__getitem__, key=key, placeholder="Choose a dataset")


def pick_flow(suggested: str, *, optional: bool = False) -> int | str | None:
    """An existing flow's id, or a new one's name."""
    flows = workspace().flows.labels(to_edit=True)
    ways = ["New flow", *(["Existing flow"] if flows else []), *(["Not now"] if optional else [])]
    way = st.segmented_control("Add to a flow", ways, default=ways[0], required=True)
    if way == "New flow":
        return st.text_input("Flow name", suggested)
    return st.selectbox("Flow", flows, format_func=flows.__getitem__) if way == "Existing flow" else None
