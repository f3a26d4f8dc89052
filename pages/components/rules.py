"""Rules that the sample suggests."""

import streamlit as st

from core.insight.suggestions.rules import suggested_rules
from core.steps.rule import Rule
from core.workspace.editing import Editing

from .shell import plain, showing_errors


@st.dialog("Suggested rules", width="medium")
def suggest_rules(editing: Editing, position: int) -> None:
    rules = suggested_rules(editing.sample.view)
    st.caption("From what the sample holds at this step. Each becomes a step, and is checked on all rows of every job.")
    with st.container(height=330 if len(rules) > 8 else "content", border=False, gap="xsmall"):
        chosen = [
            rule
            for place, rule in enumerate(rules)
            if st.checkbox(plain(rule.summary().removeprefix("Rule: ")), key=f"rule-{place}")
        ]
    on_fail = st.radio("Where one is broken", Rule.labels, format_func=Rule.labels.__getitem__, horizontal=True)
    if st.button("Add the rules", type="primary", disabled=not chosen):
        with showing_errors():
            editing.editor.add_all([rule.model_copy(update={"on_fail": on_fail}) for rule in chosen], position)
            editing.handle("show", position + len(chosen))
            st.rerun()
