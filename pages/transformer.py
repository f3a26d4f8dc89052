"""The sample in a grid, beside the recipe that makes it."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from core.errors import IncompleteError, PrepworkError
from core.insight.fills import fill_advice
from core.recipes.forms import is_wrangle
from core.recipes.wrangle import write_step
from core.steps import STEPS, Step
from core.wording import counted
from core.workspace.datasets import DatasetKind
from core.workspace.editing import Editing
from core.workspace.editor import Preview, State
from pages.components.grid import grid
from pages.components.outputs import outputs_dialog
from pages.components.recipe_care import mend, settle_doubts, task_event
from pages.components.recipe_panel import recipe_panel, step_box
from pages.components.shell import (
    go,
    id_in_url,
    link,
    plain,
    sentence,
    show_error,
    show_warnings,
    showing_errors,
    toast,
    toasting_errors,
)
from pages.components.step_form import step_form, wrangle_help
from pages.components.step_warnings import show_rows, warnings_with_rows
from pages.components.variables import edit_variables, start_run
from pages.server.lifespan import workspace

GRID_HEIGHT = "calc(100vh - 11rem)"
MENU = {
    "Merge & Branch Out": ("union", "join", "lookup", "branchout", "crosstab"),
    "Clean": ("standardize", "fill", "unify", "cleannames"),
    "Columns": ("metadata", "hide", "show"),
}


def open_editing(dataset_id: int) -> Editing:
    """Kept while one stays on this page, so that coming back counts as opening the dataset again."""
    editing: Editing | None = st.session_state.get("editing")
    if editing is None or editing.editor.id != dataset_id:
        editing = st.session_state.editing = Editing(workspace().edit(dataset_id))
    return editing


def act(editing: Editing, event: dict[str, Any] | None) -> None:
    with toasting_errors():
        if event and event["action"] in ("publish", "open", "delete"):
            st.session_state.task_event = event  # these may need a dialog or another page
        elif event and event["action"] == "rows":
            st.session_state.rows_wanted = event["index"], event["to"]
        elif event:
            editing.handle(**event)


@st.dialog("The recipe as Wrangle", width="large")
def recipe_text(editing: Editing) -> None:
    hint = "A step a line. Paste steps from another dataset here, or write them."
    text = st.text_area(
        "Recipe",
        editing.editor.wrangle(),
        380,
        key=f"formula-recipe-{editing.generation}-{hash(editing.editor.wrangle())}",
        placeholder=hint,
        label_visibility="collapsed",
    )
    st.caption("To run it with no app: `prepwork apply INPUT --recipe recipe.wrangle`")
    with st.container(horizontal=True):
        save = st.button("Save", type="primary")
        st.download_button("Download", text, "recipe.wrangle", icon=":material/download:")
    if save:
        with showing_errors():
            toast(" ".join(editing.editor.rewrite(text)))
            editing.close()
            st.rerun()


def data_preparation(editing: Editing, state: State) -> None:
    with st.popover("Data Preparation", icon=":material/construction:", key=f"menu-{editing.generation}"):
        for heading, verbs in MENU.items():
            st.caption(heading)
            with st.container(gap=None):
                for verb in verbs:
                    event = {"action": "pick", "verb": verb}
                    st.button(STEPS[verb].title, type="tertiary", on_click=act, args=(editing, event))
        st.caption("Source and flow")
        if st.button("Variables", type="tertiary"):
            st.session_state.variables_wanted = True
            editing.close()  # which closes this menu too
            st.rerun()
        if st.button("Swap", type="tertiary"):
            go("swap", id=state.dataset.id)


def toolbar(editing: Editing, state: State) -> None:
    dataset = state.dataset
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        flow = workspace().flows.get(dataset.flow_id or 0)
        link("flows", flow.name, "account_tree", id=flow.id)
        st.subheader(plain(dataset.name), anchor=False)
        for action, possible in (("undo", state.can_undo), ("redo", state.can_redo)):
            arguments = editing, {"action": action}
            st.button(action.title(), icon=f":material/{action}:", disabled=not possible, on_click=act, args=arguments)
        data_preparation(editing, state)
        if st.session_state.pop("variables_wanted", False):
            edit_variables(flow)
        if st.button("As text", icon=":material/code:"):
            recipe_text(editing)
        if st.button("Details", icon=":material/info:"):
            go("dataset_details", id=dataset.id)
        label = f"Outputs ({len(dataset.outputs)})" if dataset.outputs else "Outputs"
        if st.button(label, icon=":material/output:"):
            outputs_dialog(dataset, state.end.view.table.names)
        why_not = "Mend, disable or delete the broken step first." if state.broken else None
        if st.button("Run job", type="primary", icon=":material/play_arrow:", disabled=bool(why_not), help=why_not):
            start_run(flow, lambda variables: go("jobs", id=workspace().jobs.submit(dataset.id, variables).id))


def draft(editing: Editing, state: State) -> Preview | None:
    """The step being written, in its form or as Wrangle, and its effect."""
    values = None
    if editing.form:
        editing_which = f" · step {editing.position(state) + 1}" if editing.replacing else ""
        st.markdown(f"**{editing.form.title}**{editing_which}  \n:small[:gray[{plain(editing.form.help())}]]")
        columns = editing.editor.sample(editing.position(state)).names
        values = step_form(editing.form, editing.start, columns, editing.names, f"form{editing.generation}")
    else:
        wrangle_help(editing.typed)
    step: Step | None = None
    preview = None
    try:
        step = editing.step(values)
        preview = editing.editor.preview(step, editing.position(state), editing.names.ids)
        st.success(f"Preview: {plain(preview.effect.summary)}.", icon=":material/visibility:")
        rows = partial(editing.editor.flagged_by, step, editing.position(state), editing.names.ids)
        warnings_with_rows(preview.warnings, rows)
        if advice := fill_advice(step, editing.editor.sample(editing.position(state)).table()):
            st.warning(plain(advice.why), icon=":material/lightbulb:")
            if advice.cure:
                st.button(
                    advice.cure, icon=":material/auto_fix_high:", on_click=editing.restart_from, args=(advice.step,)
                )
    except IncompleteError as error:
        st.caption(plain(sentence(error)))
    except PrepworkError as error:
        show_error(error)
    with st.container(horizontal=True, key="draft-actions"):
        if st.button("Save step" if editing.replacing else "Add step", type="primary", disabled=not preview) and step:
            with toasting_errors():
                editing.save(step)
            st.rerun()
        st.button("Cancel", on_click=editing.close)
        if editing.form and step:
            st.button("Edit as text", type="tertiary", on_click=editing.type_instead, args=(write_step(step),))
    return preview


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
    upstream = workspace().datasets.get(workspace().datasets.get(dataset_id).input_id or 0)
    if upstream.kind == DatasetKind.IMPORTED:
        link("dataset_details", f"Point {upstream.name} at another file", "find_replace", id=upstream.id)
    else:
        link("transformer" if upstream.input_id else "dataset_details", f"Open {upstream.name}", "edit", id=upstream.id)
    link("swap", "Swap the source for another dataset", "swap_horiz", id=dataset_id)


def show() -> None:
    editing = open_editing(id_in_url("dataset"))
    if editing.wizard:
        go(editing.wizard[0], **editing.wizard[1])
    task_event(editing)
    try:
        state = editing.state()
    except PrepworkError as error:
        source_problem(editing.editor.id, error)
        return
    toolbar(editing, state)
    if wanted := st.session_state.pop("rows_wanted", None):
        show_rows(state.end.facts.warnings[wanted[0]][wanted[1]], partial(editing.editor.flagged, wanted[0]))
    tasks = workspace().branches.standings(state.dataset.id)
    position, steps = editing.position(state), len(state.recipe.entries)
    with st.container(horizontal=True, wrap=False):
        main, side = st.container(gap="xsmall"), st.container(width=380, key="side", gap="xsmall")
    with side:
        if not editing.form:
            where = "Add a step" if position == steps else f"Insert before step {position + 1}"
            step_box(editing, f"{where}: search, or type Wrangle", lambda event: act(editing, event))
        preview = draft(editing, state) if editing.form or is_wrangle(editing.typed) else None
        if not editing.form:
            source = workspace().datasets.get(state.dataset.input_id or 0).name
            recipe_panel(state, position, source, tasks, lambda event: act(editing, event))
            mend(editing, state)
            settle_doubts(editing, position)
    sample = preview.sample if preview else editing.editor.sample(position)
    with main:
        grid(
            sample.view,
            "grid",
            version=sample.key,
            effect=preview.effect if preview else None,
            doubts=sample.doubts,
            height=GRID_HEIGHT,
            on_retype=lambda name: editing.retype(sample.view.table, name),
        )
        place = (
            "Preview" if preview else "" if position == steps else f"After step {position}" if position else "Source"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(" · ".join(filter(None, [place and f"**{place}**", sample.caption(state.survey)])))
            if notes := [*sample.doubts.values(), *sample.facts.notes]:
                with st.popover(
                    f":orange[{counted(len(notes), 'thing')} to check]", icon=":material/warning:", type="tertiary"
                ):
                    show_warnings(notes, most=8)
    running = [id for id, task in tasks.items() if task.is_busy]
    if running or not state.survey:
        until_done(state.dataset.id, running, reading=not state.survey)


show()
