"""The Join wizard."""

import streamlit as st

from core.errors import IncompleteError
from core.steps.join import JOIN_TYPES, Join
from core.steps.joining import CURRENT, Condition, Of
from core.workspace.wizard import Wizard
from pages.components.keys import conditions, key_options
from pages.components.match_report import match_report
from pages.components.pickers import also, pick_dataset
from pages.components.shell import plain, showing_errors
from pages.components.wizard_frame import Frame, open_wizard


def open_ends(old: Join | None, row: tuple[Condition, ...]) -> tuple[Of, ...]:
    ends = list(dict.fromkeys(side for condition in row for side in condition.ends))
    chosen = [side for side in old.unbounded if side in ends] if old else []
    label, help = "No limit where this is missing", "Such as a leaving date, for those who have not left."
    return tuple(st.multiselect(label, ends, chosen, lambda side: side.column, help=help)) if ends else ()


def outputs(wizard: Wizard, old: Join | None, step: Join, theirs: list[str]) -> tuple[Of, ...]:
    name, ours = step.with_, wizard.before.names
    listed = wizard.listed_outputs(old, theirs) if old and old.has_sides_like(step) else []
    usual_ours, usual_theirs = step.usual_columns(ours, theirs)
    if listed:
        usual_ours = [side.column for side in listed if side.dataset == CURRENT]
        usual_theirs = [side.column for side in listed if side.dataset != CURRENT]
    key = f"{name}-{usual_ours}-{usual_theirs}"
    ours = st.multiselect("Columns of this dataset", also(ours, *usual_ours), usual_ours, key=f"ours-{key}")
    theirs = st.multiselect(f"Columns of {plain(name)}", also(theirs, *usual_theirs), usual_theirs, key=f"theirs-{key}")
    sides = [Of(CURRENT, own) for own in ours] + [Of(name, own) for own in theirs]
    if not sides:
        raise IncompleteError("choose at least one column to keep.")
    before = {Of(side.dataset, side.column): side.name for side in listed if side.name}

    def label(side: Of) -> str:
        return side.column if side.dataset == CURRENT else f"{side.column} of {name}"

    renaming = st.multiselect(
        "Columns to rename", sides, [side for side in before if side in sides], label, f"rename-{key}"
    )
    renamed = {
        s: st.text_input(f"Name for {plain(label(s))}", before.get(s, s.column), live=True).strip() for s in renaming
    }
    return wizard.join_outputs(step, sides, renamed, listed)


def choose(wizard: Wizard) -> Join | None:
    old = wizard.existing if isinstance(wizard.existing, Join) else None
    other_id = pick_dataset("Join with", wizard.names.id_of(old.with_ if old else None), "other", but=wizard.dataset.id)
    types = list(JOIN_TYPES)
    type = st.selectbox("Keep", types, types.index(old.type if old else "left"), lambda type: JOIN_TYPES[type][0])
    if other_id is None:
        return None
    name, theirs = wizard.names.of(other_id), wizard.other(other_id).names
    old = old if old and old.with_ == name else None
    step = Join(with_=name, type=type)
    if type != "cross":
        row = conditions(wizard, old, other_id)
        step = Join(with_=name, type=type, row=row, unbounded=open_ends(old, row), **key_options(old))
    step = step.model_copy(update={"col": outputs(wizard, old, step, theirs)})
    return step if (step.row or type == "cross") else None


def show() -> None:
    wizard = open_wizard()
    frame, step = Frame.draw("Join", wizard.dataset.id), None
    with frame.choices, showing_errors():
        step = choose(wizard)
    frame.finish(wizard, step, "Choose the other dataset, and the columns that must match.", match_report)


show()
