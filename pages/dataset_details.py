"""All about one dataset."""

from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import streamlit as st

from core.errors import NotFoundError
from core.wording import counted, file_size, listed
from core.workspace.datasets import Dataset, DatasetKind, Usage
from core.workspace.editor import Sample
from core.workspace.reading_form import at, sheets_in_words
from core.workspace.sharing import Role
from core.workspace.standalone import ReadOptions
from pages.components.batches import batches
from pages.components.confirming import confirm
from pages.components.job_list import job_list
from pages.components.listing import Cell, listing
from pages.components.loss import show_loss
from pages.components.pickers import pick_flow, pick_folder
from pages.components.sharing import share_button
from pages.components.shell import go, href, id_in_url, link, local_time, plain, showing_errors, toast
from pages.components.source_picker import pick_source
from pages.components.source_preview import show_sample, source_preview
from pages.components.tracing import show_trace, tracer
from pages.server.lifespan import workspace


@st.dialog("Build a recipe on this dataset")
def add_to_flow(dataset: Dataset) -> None:
    flow = pick_flow(dataset.stem)
    name = st.text_input("Name of the wrangled dataset", dataset.stem)
    if st.button("Add", type="primary") and flow is not None:
        with showing_errors():
            go("transformer", id=workspace().datasets.wrangle(dataset.id, flow, name).id)


@st.dialog("Change the source", width="large")
def relocate(dataset: Dataset) -> None:
    st.caption("Choose another source, or only change how the present one is read. Recipes on this dataset stay.")
    picked, start = pick_source("relocate"), ReadOptions(**dataset.options)
    files = picked.files if picked else workspace().sources.places(dataset.id)
    above = st.container()
    options = source_preview(files, at(start, picked.where) if picked else start, "relocate", of=dataset.id)
    with above, showing_errors():
        if st.button("Use this source", type="primary", disabled=not options):
            workspace().sources.relocate(dataset.id, files, options)
            toast("The source was changed.")
            st.rerun()


def delete(dataset: Dataset, usage: Usage) -> None:
    def act() -> None:
        workspace().datasets.delete(dataset.id, with_dependents=bool(usage.loss.dependents or usage.loss.affected))
        toast(f'Moved "{dataset.name}" to the trash.')
        go("datasets")

    whose = "the" if workspace().sharing.role(dataset) == Role.OWNER else f"{dataset.owner}'s"
    text = f"It can be restored from {whose} trash for 30 days. Your own files are not touched."
    label = f"Delete {counted(len(usage.loss.dependents) + 1, 'dataset')}"
    confirm(f'Delete the dataset "{dataset.name}"?', text, label, act, partial(show_loss, usage.loss))


def column_changes(dataset: Dataset, files: list[str], *, adds: bool) -> None:
    gone, new = workspace().sources.column_changes(dataset.id, files)
    groups = {"Missing in the new rows" if adds else "Gone": gone, "New": new}
    if said := " ".join(f"{fate}: {listed(names, most=12)}." for fate, names in groups.items() if names):
        st.warning(plain(f"The columns differ from the current source's. {said}"), icon=":material/warning:")


@st.dialog("Refresh with new data", width="large")
def refresh(dataset: Dataset) -> None:
    ways = ["A new version", "One more file"]
    adds = st.radio("This is", ways, horizontal=True, captions=["Replaces its files", "Goes below them"]) == ways[1]
    files = pick_source("refresh", only_files=True).files
    above = st.container()
    options = source_preview(files, ReadOptions(**dataset.options), "refresh", fixed=True) if files else None
    with above, showing_errors():
        if options:
            column_changes(dataset, files, adds=adds)
        if st.button("Refresh", type="primary", disabled=not options):
            sources = workspace().sources
            jobs = sources.add_files(dataset.id, files) if adds else sources.relocate(dataset.id, files)
            refreshed(len(jobs))


def refreshed(jobs: int) -> None:
    toast("Refreshed." + f" Rerunning {counted(jobs, 'Branch Out')}." * bool(jobs))
    st.rerun()


def heading(dataset: Dataset, usage: Usage) -> None:
    wrangled = dataset.kind == DatasetKind.WRANGLED
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(dataset.name), anchor=False, width="content")
        st.badge(dataset.kind.title(), color="gray")
        st.space("stretch")
        if wrangled and st.button("Open in Transformer", type="primary", icon=":material/edit:"):
            go("transformer", id=dataset.id)
        label = "Build on this" if wrangled else "Add to a flow"
        if st.button(label, type="secondary" if wrangled else "primary", icon=":material/account_tree:"):
            add_to_flow(dataset)
        share_button(dataset)
        if usage.may_delete and st.button("Delete", icon=":material/delete:"):
            delete(dataset, usage)


def metadata(dataset: Dataset) -> None:
    with st.form(f"metadata-{dataset.id}", border=False):
        name = st.text_input("Name", dataset.name)
        description = st.text_area("Description", dataset.description, height=80)
        folder = pick_folder(dataset.folder)
        if st.form_submit_button("Save", disabled=not workspace().sharing.may_edit(dataset)):
            with showing_errors():
                workspace().datasets.update(dataset.id, name=name, description=description, folder=folder)
                toast("Saved.")
                st.rerun()


def facts(dataset: Dataset) -> None:
    locations = workspace().sources.locations(dataset.id)
    st.markdown("**Location of its source**" if dataset.input_id else "**Location**")
    patterns = workspace().sources.places(dataset.id) if dataset.files else []
    paths = dict.fromkeys([*patterns, *(location.shown for location in locations)])
    st.code("\n".join(paths), language=None, wrap_lines=True, height=200 if len(paths) > 4 else "content")
    if query := dataset.options.get("query"):
        st.code(query, language="sql", wrap_lines=True)
    if dataset.kind == DatasetKind.IMPORTED and workspace().sharing.may_edit(dataset):
        with st.container(horizontal=True):
            if st.button("Refresh", icon=":material/refresh:"):
                sources = workspace().sources
                refreshed(len(sources.reread(dataset.id))) if sources.is_remote(dataset.id) else refresh(dataset)
            if st.button("Change the source", icon=":material/find_replace:"):
                relocate(dataset)
    present = [location for location in locations if location.modified is not None]
    changed = max((location.modified or 0 for location in present), default=None)
    shown = {
        "Size": file_size(sum(location.size or 0 for location in present))
        if present
        else any(location.is_missing for location in locations) and "The file is missing",
        "Sheet": sheets_in_words(ReadOptions(**dataset.options)),
        "File changed": changed and local_time(datetime.fromtimestamp(changed, UTC)),
        "Created": f"{local_time(dataset.created_at)} by {dataset.created_by}",
        "Last updated": local_time(dataset.updated_at),
    }
    st.markdown("  \n".join(f":gray[{label}:] {plain(value)}" for label, value in shown.items() if value))


def columns(sample: Sample) -> None:
    rows = [[c.name, c.type, f"{c.valid:,}", f"{c.mismatched:,}", f"{c.missing:,}"] for c in sample.view.columns]
    listing("Columns", ["Column", "Type", "Valid", "Mismatched", "Missing"], rows)
    st.caption("The counts are those of the preview.")


def uses(dataset: Dataset, usage: Usage) -> None:
    flows = {flow.id: flow.name for flow in usage.flows}
    if upstream := workspace().datasets.find(dataset.input_id):
        link("dataset_details", f"Built on {upstream.name}", "arrow_back", id=upstream.id)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"In {counted(len(flows), 'flow')}", width="content")
        for id, name in flows.items():
            link("flows", name, "account_tree", id=id)
    rows: list[list[Cell | str]] = [
        [
            Cell(other.name, href("transformer", id=other.id)),
            flows[other.flow_id or 0],
            Cell("Details", href("dataset_details", id=other.id)),
        ]
        for other in usage.datasets
    ]
    if rows:
        listing("Used by", ["Used by", "Flow", ""], rows)


def show() -> None:
    datasets = workspace().datasets
    dataset = datasets.get(id_in_url("dataset"))
    usage, (jobs, job_count) = datasets.usage(dataset.id), workspace().jobs.recent(dataset.id)
    heading(dataset, usage)
    left, right = st.columns([1, 2.4], gap="large")
    with left:
        metadata(dataset)
        with suppress(NotFoundError):  # the preview says so
            facts(dataset)
    tabs = right.tabs(["Preview", "Columns", f"Used by ({len(usage.datasets)})", f"Jobs ({job_count})"])
    if dataset.kind == DatasetKind.GENERATED:
        with right:
            batches(dataset, updating=any(job.active for job, _ in jobs))
    with tabs[0], showing_errors():
        sample = datasets.sample(dataset.id)
        on_trace = tracer(partial(workspace().proofs.trace_shown, dataset.id, sample.view))
        show_sample(sample, "details", workspace().sources.survey(dataset.id), on_trace)
        with tabs[1]:
            columns(sample)
    with tabs[2]:
        uses(dataset, usage)
    with tabs[3]:
        job_list(jobs) if jobs else st.write("No jobs yet. Run one from the Transformer.")


show()
show_trace()
