"""The Lookup wizard."""

import streamlit as st

from core.steps.joining import CURRENT, Of
from core.steps.lookup import Lookup
from core.workspace.wizard import Wizard
from pages.components.match_report import key_options, match_report
from pages.components.pickers import also, pick_dataset
from pages.components.shell import showing_errors
from pages.components.wizard_frame import Frame, open_wizard


def column(label: str, names: list[str], value: str | None) -> str | None:
    options = also(names, value)
    return st.selectbox(label, options, options.index(value) if value else None)


def choose(wizard: Wizard) -> Lookup | None:
    old = wizard.existing if isinstance(wizard.existing, Lookup) else None
    other_id = pick_dataset(
        "Look up in", wizard.names.id_of(old.with_ if old else None), "other", but=wizard.dataset.id
    )
    if other_id is None:
        return None
    name, theirs = wizard.names.of(other_id), wizard.other(other_id).names
    old = old if old and old.with_ == name else None
    usual = (old.col.column, old.key.column) if old else next(iter(wizard.suggested_keys(other_id)), (None, None))
    ours, key = column("Column to look up", wizard.before.names, usual[0]), column("Find it in", theirs, usual[1])
    options = key_options(old)
    taken = old.take if old else ()
    take = tuple(st.multiselect("Columns to bring in", also(theirs, *taken), taken, placeholder="All the others"))
    return Lookup(with_=name, col=Of(CURRENT, ours), key=Of(name, key), take=take, **options) if ours and key else None


def show() -> None:
    wizard = open_wizard()
    frame, step = Frame.draw("Lookup", wizard.dataset.id), None
    with frame.choices, showing_errors():
        step = choose(wizard)
    frame.finish(wizard, step, "Choose the reference dataset, and the column to look up in it.", match_report)


show()
