"""The sample in a grid, beside the recipe that makes it."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from core.errors import PrepworkError
from core.steps import STEPS
from core.workspace.datasets import DatasetKind
from core.workspace.editing import Editing
from core.workspace.editor import Preview, State
from core.workspace.flows import Flow
from core.workspace.gestures import Gestures, grid_tools
from pages.components.cards import fixes, suggestions
from pages.components.column_details import column_details
from pages.components.completion import completion
from pages.components.drafts import by_example, draft
from pages.components.grid import grid
from pages.components.history import history, recipe_text
from pages.components.outputs import outputs_dialog
from pages.components.recipe_care import mend, settle_doubts, task_event
from pages.components.recipe_panel import recipe_panel, step_box
from pages.components.rules import suggest_rules
from pages.components.samples import sample_line
from pages.components.sharing import offer_withheld
from pages.components.shell import (
    go,
    id_in_url,
    link,
    plain,
    show_error,
    showing_errors,
    toasting_errors,
)
from pages.components.step_warnings import show_rows
from pages.components.tracing import find_row, show_trace, tracer
from pages.components.variables import edit_variables, start_run
from pages.server.lifespan import workspace

MENU = {
    "Merge & Branch Out": ("union", "join", "lookup", "branchout", "crosstab"),
    "Clean": ("standardize", "fill", "unify", "cleannames"),
    "Columns": ("metadata", "hide", "show"),
}
CHECKS = {
    "Suggested rules": {"action": "rules"},
    "Rule": {"action": "pick", "verb": "rule"},
    "Control total": {"action": "pick", "verb": "total"},
    "Find a row": {"action": "find"},
}


def open_editing(dataset_id: int) -> Editing:
    """Kept while one stays on this page, so that coming back counts as opening the dataset again."""
    editing: Editing | None = st.session_state.get("editing")
    if editing is None or editing.editor.id != dataset_id:
        editing = st.session_state.editing = Editing(workspace().edit(dataset_id))
        with suppress(PrepworkError):  # the page will say why
            editing.go_to(st.query_params.get("step", ""))
    return editing


def act(editing: Editing, event: dict[str, Any] | None) -> None:
    with toasting_errors():
        if event and event["action"] in ("publish", "open", "review", "trash", "delete"):
            st.session_state.task_event = event  # these may need a dialog or another page
        elif event and event["action"] in ("rows", "history", "text", "rules", "find"):
            st.session_state.dialog_event = event
            editing.close()  # and with that the menu
        elif event and "of" in event:
            Gestures(editing).handle(**event)
        elif event:
            editing.handle(**event)


def data_preparation(editing: Editing, state: State) -> None:
    menu = st.popover(
        "Data Preparation", icon=":material/construction:", key=f"menu-{editing.generation}", on_change="rerun"
    )
    if not menu.open:  # its buttons would slow every repaint
        return
    left, right, third = menu.container(width=620).columns(3)
    for place, (heading, verbs) in zip((left, right, right), MENU.items(), strict=True):
        with place.container(gap=None):
            st.markdown(f":small[:gray[{heading}]]")
            for verb in verbs:
                event = {"action": "pick", "verb": verb}
                st.button(STEPS[verb].title, type="tertiary", on_click=act, args=(editing, event))
    with third.container(gap=None):
        st.markdown(":small[:gray[Check]]")
        for label, event in CHECKS.items():
            st.button(label, type="tertiary", on_click=act, args=(editing, event))
    with left.container(gap=None):
        st.markdown(":small[:gray[Source and flow]]")
        if st.button("Variables", type="tertiary"):
            st.session_state.variables_wanted = True
            editing.close()  # which closes this menu too
            st.rerun()
        if st.button("Swap", type="tertiary"):
            go("swap", id=state.dataset.id)


def toolbar(editing: Editing, state: State, flow: Flow) -> None:
    dataset, may_edit = state.dataset, workspace().sharing.may_edit(state.dataset)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        link("flows", flow.name, "account_tree", id=flow.id)
        st.subheader(f":gray[/] {plain(dataset.name)}", anchor=False)
        if not may_edit:
            help = f"You can try steps, but not save them. Ask {plain(dataset.owner)}, or copy the flow."
            st.badge("View only", icon=":material/visibility:", color="gray", help=help)
            link("dataset_details", "Details", "info", id=dataset.id)
            return
        for action, possible in (("undo", state.can_undo), ("redo", state.can_redo)):
            arguments = editing, {"action": action}
            st.button(action.title(), icon=f":material/{action}:", disabled=not possible, on_click=act, args=arguments)
        data_preparation(editing, state)
        if st.session_state.pop("variables_wanted", False):
            edit_variables(flow)
        if st.button("Details", icon=":material/info:"):
            go("dataset_details", id=dataset.id)
        label = f"Outputs ({len(dataset.outputs)})" if dataset.outputs else "Outputs"
        if st.button(label, icon=":material/output:"):
            outputs_dialog(dataset, state.end.view.table.names)
        why_not = "Mend, disable or delete the broken step first." if state.broken else None
        if st.button("Run job", type="primary", icon=":material/play_arrow:", disabled=bool(why_not), help=why_not):
            start_run(flow, lambda variables: go("jobs", id=workspace().jobs.submit(dataset.id, variables).id))


@st.fragment(run_every=1)
def until_done(dataset_id: int, running: list[str], *, reading: bool) -> None:
    """Redraws when the worker has read the source, or finished a Branch Out."""
    with suppress(PrepworkError):
        tasks = workspace().branches.standings(dataset_id)
        finished = any(id not in tasks or not tasks[id].is_busy for id in running)
        if finished or (reading and workspace().sources.survey(dataset_id)):
            st.rerun()


def source_problem(dataset_id: int, error: PrepworkError) -> None:
    show_error(error)
    upstream = workspace().datasets.find(workspace().datasets.get(dataset_id).input_id)
    if not upstream:
        link("trash", "Look in the trash", "delete")
    elif upstream.kind == DatasetKind.IMPORTED:
        link("dataset_details", f"Point {upstream.name} at another file", "find_replace", id=upstream.id)
    else:
        link("transformer" if upstream.input_id else "dataset_details", f"Open {upstream.name}", "edit", id=upstream.id)
    link("swap", "Swap the source for another dataset", "swap_horiz", id=dataset_id)


def dialogs(editing: Editing, state: State) -> None:
    event = st.session_state.pop("dialog_event", {"action": None})
    if event["action"] == "rows":
        show_rows(
            state.end.facts.warnings[event["index"]][event["to"]], partial(editing.editor.flagged, event["index"])
        )
    elif event["action"] == "rules":
        suggest_rules(editing, editing.position(state))
    elif event["action"] == "find":
        st.dialog("Find a row", width="large")(find_row)(partial(workspace().proofs.find_now, state.dataset.id))
    elif event["action"]:
        (history if event["action"] == "history" else recipe_text)(editing)
    elif editing.details:
        column, editing.details = editing.details, None
        column_details(editing, column)
    show_trace()


def keep_link(editing: Editing) -> None:
    """The address reopens this dataset at this step."""
    if editing.place and editing.place != st.query_params.get("step"):
        st.query_params["step"] = editing.place
    elif not editing.place and "step" in st.query_params:
        del st.query_params["step"]


def writing(editing: Editing, state: State) -> Preview | None:
    """The step box, a form, or the cards. Returns the effect of the step that is being considered."""
    position, on_event = editing.position(state), partial(act, editing)
    if editing.examples:
        return by_example(editing, state, editing.examples)
    if not editing.form:
        where = "Add a step" if position == len(state.recipe.entries) else f"Insert before step {position + 1}"
        step_box(editing, f"{where}: search, or type Wrangle", on_event)
    if editing.is_drafting:
        return draft(editing, state)
    preview = None
    with showing_errors():
        preview = editing.editor.preview(editing.offer, position) if editing.offer else None
    if editing.pointing.selection:
        suggestions(editing, preview, on_event)
    return preview


def show() -> None:
    if workspace().datasets.get(dataset_id := id_in_url("dataset")).kind != DatasetKind.WRANGLED:
        go("dataset_details", id=dataset_id)
    editing = open_editing(dataset_id)
    if editing.wizard:
        go(editing.wizard[0], **editing.wizard[1])
    task_event(editing)
    try:
        state = editing.state()
    except PrepworkError as error:
        source_problem(editing.editor.id, error)
        return
    flow, on_event = workspace().flows.get(state.dataset.flow_id or 0), partial(act, editing)
    toolbar(editing, state, flow)
    with st.container(horizontal=True, wrap=False):
        main, side = st.container(gap="xsmall"), st.container(width=380, key="side", gap="xsmall")
    with side:
        preview = writing(editing, state)
    shown, effect = (preview.sample, preview.effect) if preview else (editing.sample, None)
    with main:
        sheet = editing.pointing.sheet(effect, editing.search, shown)
        trace = partial(workspace().proofs.trace_shown, state.dataset.id, shown.view, steps=editing.position(state))
        tools, on_trace = grid_tools(editing, effect), None if preview else tracer(trace)
        grid(sheet, "grid", version=shown.key, tools=tools, on_event=on_event, on_trace=on_trace)
        offer_sample = sample_line(editing, state, shown, is_preview=bool(preview))
        completion(editing.sample.view.table, flow.variables)
    tasks = workspace().branches.standings(state.dataset.id)
    if not (editing.form or editing.examples or editing.pointing.selection):
        with side:
            advice = st.container(gap="xsmall")
            source = workspace().datasets.get(state.dataset.input_id or 0).name
            recipe_panel(state, editing.position(state), source, tasks, on_event)
            mend(editing, state)
        with advice:  # last, so that the grid and the recipe do not wait for it
            offer_sample()
            offer_withheld(state.dataset)
            if notices := workspace().cluster.notices(state.dataset.id):
                st.info("On the cluster: " + plain(" ".join(notices)), icon=":material/hub:")
            settle_doubts(editing)
            if not (editing.is_drafting or state.broken):
                fixes(editing, preview, on_event)
    keep_link(editing)
    dialogs(editing, state)
    running = [id for id, task in tasks.items() if task.is_busy]
    if running or not state.survey:
        with main:
            until_done(state.dataset.id, running, reading=not state.survey)


show()
