"""The Lookup wizard."""

import streamlit as st

from core.recipes.forms import as_formula
from core.steps.joining import CURRENT, Of
from core.steps.lookup import Lookup
from core.workspace.wizard import Wizard
from pages.components.keys import conditions, key_options
from pages.components.match_report import match_report
from pages.components.pickers import also, pick_dataset
from pages.components.shell import showing_errors
from pages.components.wizard_frame import Frame, open_wizard


def choose(wizard: Wizard) -> Lookup | None:
    old = wizard.existing if isinstance(wizard.existing, Lookup) else None
    other_id = pick_dataset(
        "Look up in", wizard.names.id_of(old.with_ if old else None), "other", but=wizard.dataset.id
    )
    if other_id is None:
        return None
    name, theirs = wizard.names.of(other_id), wizard.other(other_id).names
    old = old if old and old.with_ == name else None
    keys, options = conditions(wizard, old, other_id, only_equal=True), key_options(old)
    taken = old.take if old else ()
    take = tuple(st.multiselect("Columns to bring in", also(theirs, *taken), taken, placeholder="All the others"))
    typed = st.text_input("Where there is no match", (old and old.default) or "", placeholder="Missing", live=True)
    default = as_formula(typed, wizard.before.names) or None
    ours, there = tuple(Of(CURRENT, key.left) for key in keys), tuple(key.right for key in keys)
    return Lookup(with_=name, col=ours, key=there, take=take, default=default, **options) if keys else None


def show() -> None:
    wizard = open_wizard()
    frame, step = Frame.draw("Lookup", wizard.dataset.id), None
    with frame.choices, showing_errors():
        step = choose(wizard)
    frame.finish(wizard, step, "Choose the reference dataset, and the column to look up in it.", match_report)


show()
