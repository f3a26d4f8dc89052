"""The step that is being written: in its form, as Wrangle, or by example."""

from functools import partial

import streamlit as st

from core.errors import IncompleteError, PrepworkError
from core.insight.fills import fill_advice
from core.recipes.wrangle import write_step
from core.steps import Step
from core.workspace.editing import Editing
from core.workspace.editor import Preview, State
from core.workspace.pointing import Examples

from .formula_box import wrangle_help
from .shell import plain, sentence, show_error, showing_errors, toasting_errors
from .step_form import step_form
from .step_warnings import warnings_with_rows


def draft(editing: Editing, state: State) -> Preview | None:
    """The step being written, in its form or as Wrangle, and its effect."""
    values = None
    if editing.form:
        editing_which = f" · step {editing.position(state) + 1}" if editing.replacing else ""
        st.markdown(f"**{editing.form.title}**{editing_which}  \n:small[:gray[{plain(editing.form.help())}]]")
        values = step_form(
            editing.form, editing.start, editing.sample.names, editing.names, f"form{editing.generation}"
        )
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
        if advice := fill_advice(step, editing.sample.table()):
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
        _add_button(editing, step if preview else None)
        st.button("Cancel", on_click=editing.close)
        if editing.form and step:
            st.button("Edit as text", type="tertiary", on_click=editing.type_instead, args=(write_step(step),))
    return preview


def by_example(editing: Editing, state: State, examples: Examples) -> Preview | None:
    st.markdown("**New column by example**  \n:small[:gray[Type what you want for a row, here or in the grid.]]")

    def ask(row: int) -> None:
        key = f"example-{editing.generation}-{row}-{examples.typed.get(row)}"
        st.text_input(
            plain(" · ".join(examples.inputs(row))[:120] or "(missing)"),
            examples.typed.get(row, ""),
            key=key,
            placeholder=examples.guessed(row) or "Type it, and press Enter",
            autocomplete="off",
            on_change=lambda: examples.give(row, st.session_state[key]),
        )

    for row in examples.typed:
        ask(row)
    if examples.formula and examples.offered:
        st.caption(":orange[:material/help:] These could go several ways. Correct one if it is wrong.")
    for row in examples.offered:
        if row not in examples.typed:
            ask(row)
    if examples.problem:
        st.warning(plain(examples.problem), icon=":material/warning:")
    if examples.formula:
        st.code(examples.formula, language=None, wrap_lines=True)
    examples.name = (
        st.text_input("New column's name", examples.name, key=f"named-{editing.generation}") or examples.name
    )
    preview = None
    with showing_errors():
        preview = editing.editor.preview(examples.step, editing.position(state))
    with st.container(horizontal=True, key="draft-actions"):
        _add_button(editing, examples.step if preview and examples.formula else None)
        st.button("Cancel", on_click=editing.close)
        if examples.formula:
            st.button("Edit the formula", type="tertiary", on_click=editing.restart_from, args=(examples.step,))
    return preview


def _add_button(editing: Editing, step: Step | None) -> None:
    if st.button("Save step" if editing.replacing else "Add step", type="primary", disabled=not step) and step:
        with toasting_errors():
            editing.save(step)
        st.rerun()
