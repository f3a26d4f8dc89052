"""Every dataset of the workspace."""

import streamlit as st

from core.wording import counted
from core.workspace.datasets import DatasetKind, Listed
from core.workspace.demo import load_demo
from pages.components.listing import ICONS, Cell, listing, page_of
from pages.components.reviews import held_jobs
from pages.components.shell import empty_state, go, href, local_time, plain, toasting
from pages.server.lifespan import is_for_team, workspace

PER_PAGE = 50
SORTS = {"Type": "kind", "Name": "name", "In Flows": "in_flows", "Source": "source", "Last Updated": "updated_at"}


def welcome() -> None:
    text = "Import a CSV or Excel file, build a recipe on a live sample, then run it on all of the data."
    with empty_state("Turn a messy file into right numbers", text):
        if st.button("Import data", type="primary", icon=":material/upload:"):
            go("import_data")
        if st.button("Load the demo flow", icon=":material/science:"):
            go("transformer", id=load_demo(workspace()).id)


def row(dataset: Listed) -> list[Cell | str]:
    theirs = f"from {dataset.owner}" * (is_for_team() and dataset.owner != workspace().user)
    return [
        Cell(dataset.kind.title(), icon=ICONS[dataset.kind]),
        Cell(
            dataset.title,
            href(page_of(dataset.kind), id=dataset.id),
            note=" · ".join(filter(None, [dataset.folder, theirs])),
        ),
        str(dataset.in_flows),
        dataset.source,
        local_time(dataset.updated_at),
        Cell("Details", href("dataset_details", id=dataset.id)),
    ]


def failures() -> None:
    found = workspace().jobs.failures()
    for job, name in found[:3]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            what, cause = job.trigger or "Branch Out", job.message.partition("\n")[0]
            st.error(plain(f'The {what} of "{name}" failed at {local_time(job.created_at)}. {cause}'))
            if st.button("See the job", key=f"see-{job.id}"):
                go("jobs", id=job.id)
            st.button("Dismiss", key=f"dismiss-{job.id}", on_click=toasting(workspace().jobs.dismiss), args=(job.id,))
    if found[3:]:
        st.caption(f"{counted(len(found) - 3, 'more unattended run')} failed: see the Jobs page.")


def library() -> None:
    datasets = workspace().datasets
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Datasets", anchor=False)
        if st.button("Import data", type="primary", icon=":material/upload:"):
            go("import_data")
    held_jobs()
    failures()
    with st.container(horizontal=True, vertical_alignment="center"):
        kinds = ["All", *(kind.title() for kind in DatasetKind)]
        kind = st.segmented_control("Type", kinds, default="All", required=True, label_visibility="collapsed")
        search = st.text_input(
            "Search", type="search", placeholder="Search", live="150ms", label_visibility="collapsed"
        )
        folder = st.selectbox(
            "Folder", datasets.folders(), None, placeholder="All folders", label_visibility="collapsed", width=240
        )
    sort_by, descending = st.session_state.setdefault("dataset-order", ("updated_at", True))
    query = {
        "kind": None if kind == "All" else kind.lower(),
        "folder": folder,
        "sort_by": sort_by,
        "descending": descending,
    }
    page_key = f"page-{search}-{query}"  # another query starts on its first page
    offset = (st.session_state.get(page_key, 1) - 1) * PER_PAGE
    found, total = datasets.search(search, **query, offset=offset, limit=PER_PAGE)
    if not total:
        how = " Branch Out and Crosstab, in the Transformer, make generated ones." * (kind == "Generated")
        st.info(f"No dataset matches.{how}", icon=":material/search_off:")
        return
    rows = [row(dataset) for dataset in found]
    if clicked := listing("Datasets", [*SORTS, ""], rows, sorts=SORTS, sort_by=sort_by, descending=descending):
        st.session_state["dataset-order"] = clicked, not descending if clicked == sort_by else clicked == "updated_at"
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(counted(total, "dataset"))
        if total > PER_PAGE:
            st.pagination(-(-total // PER_PAGE), key=page_key)


if workspace().datasets.search(limit=0)[1]:
    library()
else:
    welcome()
