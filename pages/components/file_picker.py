"""Choosing files: by upload, or among those already on this machine."""

from pathlib import Path

import streamlit as st

from core.workspace.browsing import browse, typed_path

from ..server.lifespan import workspace
from .shell import showing_errors


def pick_files(key: str) -> list[Path]:
    ways = ["Upload", "On this machine"]
    way = st.segmented_control(
        "From", ways, default=ways[0], required=True, key=f"{key}-way", label_visibility="collapsed"
    )
    with showing_errors():
        return _uploaded(key) if way == "Upload" else _on_this_machine(key)
    return []


def _uploaded(key: str) -> list[Path]:
    uploads = st.file_uploader("Files", accept_multiple_files=True, key=f"{key}-upload", label_visibility="collapsed")
    received: dict[str, Path] = st.session_state.setdefault("received", {})
    for upload in uploads:
        if upload.file_id not in received:
            received[upload.file_id] = workspace().sources.receive(upload.name, upload)
    return [received[upload.file_id] for upload in uploads]


def _on_this_machine(key: str) -> list[Path]:
    def open_folder(folder: Path | None) -> None:
        if folder:
            st.session_state[f"{key}-path"] = str(folder)

    st.session_state.setdefault(f"{key}-path", str(Path.home()))
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        path = typed_path(st.text_input("Folder or file", key=f"{key}-path", help="Paste a path and press Enter."))
        st.button("Up", icon=":material/drive_folder_upload:", on_click=open_folder, args=(path.parent,))
    if path.is_file():
        return [path]
    folder, inner = browse(path), f"{key}-inner-{path}"
    if folder.folders:
        st.selectbox(
            "Open a folder",
            folder.folders,
            None,
            lambda path: path.name,
            key=inner,
            on_change=lambda: open_folder(st.session_state[inner]),
        )
    placeholder = "Choose files" if folder.files else "No CSV or Excel files here"
    return st.multiselect("Files", folder.files, format_func=lambda path: path.name, placeholder=placeholder)
