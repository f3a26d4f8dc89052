"""Upload files or pick them on this machine, see how they will be read, and import them."""

from pathlib import Path

import streamlit as st

from core.wording import counted
from core.workspace.standalone import ReadOptions
from pages.components.file_picker import pick_files
from pages.components.pickers import pick_flow, pick_folder
from pages.components.shell import go, plain, toast
from pages.components.source_preview import source_preview
from pages.server.lifespan import workspace


def describe(files: list[Path]) -> tuple[str, ReadOptions | None]:
    """The dataset's name and read options."""
    key = f"import-{hash(tuple(files))}"
    name = st.text_input("Dataset name", workspace().sources.suggested_name(files), key=f"{key}-name")
    return name, source_preview(files, ReadOptions(), key)


def show() -> None:
    st.title("Import data", anchor=False)
    left, right = st.columns([1, 2.4], gap="large")
    with left:
        files = pick_files("import")
        together = len(files) > 1 and st.checkbox("Stack them into one dataset", help="Columns are matched by name.")
    if not files:
        right.info(
            "Choose a CSV or Excel file to see it here. Prepwork never changes your file.", icon=":material/table:"
        )
        return
    groups = [files] if together else [[file] for file in files]
    with right:
        tabs = st.tabs([plain(group[0].name) for group in groups]) if len(groups) > 1 else [st.container()]
        described = []
        for tab, group in zip(tabs, groups, strict=True):
            with tab:
                described.append((group, *describe(group)))
    with left:
        folder, flow = pick_folder(), pick_flow(files[0].stem, optional=True)
        readable = all(options for *_, options in described)
        if st.button("Import" if flow is None else "Import and wrangle", type="primary", disabled=not readable):
            opened = workspace().import_into(flow, described, folder)
            toast(f"Imported {counted(len(groups), 'dataset')}.")
            go("datasets") if flow is None else go("transformer", id=opened[0].id)


show()
