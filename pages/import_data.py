"""Choose a source, see how it will be read, and import it."""

from pathlib import PurePosixPath

import streamlit as st

from core.wording import counted
from core.workspace.browsing import name_of
from core.workspace.reading_form import for_each_sheet
from core.workspace.standalone import ReadOptions
from pages.components.pickers import pick_flow, pick_folder
from pages.components.shell import go, plain, toast
from pages.components.source_picker import pick_source
from pages.components.source_preview import source_preview
from pages.server.lifespan import workspace

MOST_TABS = 12

Described = tuple[list[str], str, ReadOptions | None]


def describe(files: list[str], where: ReadOptions) -> list[Described]:
    """The datasets to make of these files, with their names and read options."""
    sources, key = workspace().sources, f"import-{hash((*files, where))}"
    top = st.container(horizontal=True, vertical_alignment="bottom")
    name = top.text_input("Dataset name", sources.suggested_name(files, where), key=f"{key}-name")
    options = source_preview(files, where, key)
    if options and options.stacks_sheets and top.checkbox("A dataset for each sheet", key=f"{key}-apart"):
        reading, stem = sources.preview(files, options).reading, PurePosixPath(name).stem
        sheets = for_each_sheet(options, reading.sheets if reading else [])
        return [(files, f"{stem} · {sheet}", own) for sheet, own in sheets.items()]
    return [(files, name, options)]


def show() -> None:
    st.title("Import data", anchor=False)
    left, right = st.columns([1, 2.4], gap="large")
    with left:
        picked = pick_source("import")
        files, label = picked.files, "Stack them into one dataset"
        together = files[1:] and st.checkbox(label, len(files) > MOST_TABS, help="Columns are matched by name.")
    if not picked:
        right.info("Choose a file or a table to see it here. Prepwork never changes it.", icon=":material/table:")
        return
    groups = [files] if together or not files else [[file] for file in files]
    with right:
        tabs = st.tabs([plain(name_of(group[0])) for group in groups]) if len(groups) > 1 else [st.container()]
        described = []
        for tab, group in zip(tabs, groups, strict=True):
            with tab:
                described += describe(group, picked.where)
    with left:
        suggested = PurePosixPath(workspace().sources.suggested_name(files[:1], picked.where)).stem
        folder, flow = pick_folder(), pick_flow(suggested, optional=True)
        readable = all(options for *_, options in described)
        if st.button("Import" if flow is None else "Import and wrangle", type="primary", disabled=not readable):
            opened = workspace().import_into(flow, described, folder)
            toast(f"Imported {counted(len(described), 'dataset')}.")
            go("datasets") if flow is None else go("transformer", id=opened[0].id)


show()
