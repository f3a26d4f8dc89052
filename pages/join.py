"""The Join wizard."""

import streamlit as st

from core.errors import IncompleteError
from core.steps.join import JOIN_TYPES, Join
from core.steps.joining import CURRENT, SIGNS, Condition, Of
from core.workspace.wizard import Wizard
from pages.components.match_report import key_options, match_report
from pages.components.pickers import also, pick_dataset
from pages.components.shell import plain, showing_errors
from pages.components.wizard_frame import Frame, open_wizard

SHOWN_SIGNS = dict(zip(SIGNS.values(), "=<≤>≥", strict=True))


def conditions(wizard: Wizard, old: Join | None, other_id: int, theirs: list[str]) -> tuple[Condition, ...]:
    """A row for each, and an empty one for the next."""
    name, suggested = wizard.names.of(other_id), wizard.suggested_keys(other_id)
    start = [(c.left, c.sign, c.right.column) for c in old.row] if old else [(a, "==", b) for a, b in suggested[:1]]
    st.markdown("**Rows match where**", help="For a range, use ≥ on one row and ≤ on the next.")
    found: list[Condition] = []
    half_filled = False
    for place in range(20):
        ours, sign, other = start[place] if place < len(start) else (None, "==", None)
        key, number = f"key-{other_id}-{place}", place + 1
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            left = column(f"Key {number} here", wizard.before.names, ours, key, "This dataset")
            signs = list(SHOWN_SIGNS)
            sign = st.selectbox(
                f"Comparison {number}",
                signs,
                signs.index(sign),
                SHOWN_SIGNS.__getitem__,
                f"{key}-sign",
                label_visibility="collapsed",
                width=72,
            )
            right = column(f"Key {number} there", theirs, other, f"{key}-there", name)
        if left and right:
            found.append(Condition(left, sign, Of(name, right)))
        elif left or right:
            half_filled = True
        elif place >= len(start) and not any(
            st.session_state.get(f"key-{other_id}-{number}{end}") for end in ("", "-there")
        ):
            break
    if suggested:
        st.caption(plain("Suggested from names and values: " + ", ".join(f"{a} = {b}" for a, b in suggested)))
    return () if half_filled else tuple(found)


def column(label: str, names: list[str], value: str | None, key: str, placeholder: str) -> str | None:
    st.session_state.setdefault(key, value)
    return st.selectbox(label, also(names, value), None, key=key, placeholder=placeholder, label_visibility="collapsed")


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
        step = Join(with_=name, type=type, row=conditions(wizard, old, other_id, theirs), **key_options(old))
    step = step.model_copy(update={"col": outputs(wizard, old, step, theirs)})
    return step if (step.row or type == "cross") else None


def show() -> None:
    wizard = open_wizard()
    frame, step = Frame.draw("Join", wizard.dataset.id), None
    with frame.choices, showing_errors():
        step = choose(wizard)
    frame.finish(wizard, step, "Choose the other dataset, and on each line a column of both sides.", match_report)


show()
