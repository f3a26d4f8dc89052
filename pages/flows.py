"""Each flow as a graph."""

from collections.abc import Mapping
from functools import partial
from zoneinfo import available_timezones

import streamlit as st

from core.wording import counted
from core.workspace.browsing import typed_place
from core.workspace.flows import Flow
from core.workspace.sharing import Role
from pages.components.confirming import confirm
from pages.components.graph import graph
from pages.components.loss import show_loss
from pages.components.pickers import pick_dataset
from pages.components.sharing import offer_withheld, share_button
from pages.components.shell import empty_state, go, id_in_url, local_time, plain, showing_errors, toast
from pages.components.variables import edit_variables, start_run
from pages.server.lifespan import workspace


@st.dialog("New flow")
def create() -> None:
    name = st.text_input("Name")
    if st.button("Create", type="primary"):
        with showing_errors():
            go("flows", id=workspace().flows.create(name).id)


@st.dialog("Import a flow file")
def import_file() -> None:
    file = st.file_uploader("A .flow.toml file", type="toml", max_upload_size=10)
    data = st.text_input("Folder of its source files", help="You can also point each source elsewhere afterwards.")
    if st.button("Import", type="primary", disabled=not file) and file:
        with showing_errors():
            go("flows", id=workspace().import_flow(file.getvalue(), typed_place(data)).id)


@st.dialog("Add a dataset")
def add_dataset(flow: Flow) -> None:
    chosen = pick_dataset("Build a recipe on", None, "added")
    if st.button("Add", type="primary", disabled=not chosen) and chosen:
        with showing_errors():
            go("transformer", id=workspace().datasets.wrangle(chosen, flow.id).id)


@st.dialog("Rename the flow")
def rename(flow: Flow) -> None:
    name = st.text_input("Name", flow.name)
    if st.button("Save", type="primary"):
        with showing_errors():
            workspace().flows.rename(flow.id, name)
            st.rerun()


@st.dialog("Schedule and alerts")
def schedule(flow: Flow) -> None:
    help = "Minute, hour, day, month and weekday. Leave it empty for no schedule."
    cron = st.text_input("Run at (cron)", flow.cron, placeholder="30 7 * * 1-5", help=help)
    zones, usual = sorted(available_timezones()), flow.zone if flow.cron else st.context.timezone
    zone = st.selectbox("Time zone", zones, zones.index(usual if usual in zones else "UTC"))
    st.caption("It runs while Prepwork does, with the recipes as they were last run or published.")
    st.markdown("**When a scheduled run or a refresh fails**")
    webhook, email = st.text_input("Post to this webhook", flow.webhook), st.text_input("Email", flow.email)
    if st.button("Save", type="primary"):
        with showing_errors():
            workspace().flows.schedule(flow.id, cron, zone, webhook=webhook, email=email)
            st.rerun()


def delete(flow: Flow) -> None:
    flows = workspace().flows
    own, loss = flows.datasets(flow.id), flows.loss(flow.id)

    def act() -> None:
        flows.delete(flow.id, with_dependents=bool(loss.dependents or loss.affected))
        toast(f'Moved "{flow.name}" to the trash.')
        go("flows")

    text = f"It goes to the trash for 30 days, with its {counted(len(own), 'dataset')}. Imported datasets stay."
    confirm(f'Delete the flow "{flow.name}"?', text, "Delete the flow", act, partial(show_loss, loss))


def run_all(flow: Flow, variables: Mapping[str, str]) -> None:
    workspace().jobs.submit_flow(flow.id, variables)
    go("jobs")


def one_flow(flow: Flow) -> None:
    own, role = workspace(), workspace().sharing.role(flow)
    may_edit = role in (Role.EDITOR, Role.OWNER)
    dialogs = {"Add a dataset": add_dataset, "Variables": edit_variables, "Schedule": schedule, "Rename": rename}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.header(plain(flow.name), anchor=False)
        share_button(flow)
        for label, dialog in dialogs.items() if may_edit else ():
            if st.button(label):
                dialog(flow)
        if role == Role.OWNER and st.button("Delete"):
            delete(flow)
        if st.button("Copy"):
            go("flows", id=own.copy_flow(flow.id).id)
        st.download_button("Export", lambda: own.export_flow(flow.id), f"{flow.name}.flow.toml", on_click="ignore")
        if may_edit and st.button("Run all", type="primary", icon=":material/play_arrow:"):
            start_run(flow, partial(run_all, flow))
    offer_withheld(flow)
    nodes, edges = workspace().graph(flow.id)
    if nodes:
        graph(nodes, edges)
    else:
        st.info("This flow is empty. Add a dataset to it.", icon=":material/account_tree:")
    if flow.next_run_at:
        st.caption(f"Runs at `{flow.cron}` in {plain(flow.zone)}. Next: {local_time(flow.next_run_at)}, your time.")
    for node in (node for node in nodes if node.is_broken):
        st.error(plain(node.named_problem), icon=":material/error:")


def show() -> None:
    flows = {flow.id: flow for flow in workspace().flows.all()}
    shown = workspace().flows.get(id_in_url("flow")) if "id" in st.query_params else next(iter(flows.values()), None)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Flows", anchor=False, width="content")
        if shown:
            index = list(flows).index(shown.id)
            labels = workspace().flows.labels()
            picked = st.selectbox("Flow", flows, index, labels.__getitem__, label_visibility="collapsed", width=320)
            if picked != shown.id:
                go("flows", id=picked)
        st.space("stretch")
        if st.button("Import a flow file", icon=":material/upload:"):
            import_file()
        if st.button("New flow", icon=":material/add:"):
            create()
    if shown:
        one_flow(shown)
    else:
        with empty_state("No flows yet", "A flow holds datasets that work together. One is made when you import data."):
            if st.button("Import data", type="primary", icon=":material/upload:"):
                go("import_data")


show()
