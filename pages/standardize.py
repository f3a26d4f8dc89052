"""The Standardize wizard: review clusters of near-duplicate values."""

from typing import get_args

import streamlit as st

from core.steps.standardize import Standardize
from core.wording import counted, listed
from core.workspace.standardizing import Decision, Method, Review
from core.workspace.wizard import Wizard
from pages.components.pickers import also
from pages.components.shell import plain, showing_errors
from pages.components.wizard_frame import Frame, open_wizard

CLUSTERS_PER_PAGE = 12
VALUES_OFFERED = 300
METHODS = (
    "**Edit distance**: typos. **Fingerprint**: other case, accents, punctuation or order of words. **N-gram**: also "
    "other spacing. **Sound**: said alike in English. Values with other digits are never brought together."
)


def cluster(review: Review, decision: Decision) -> None:
    key = f"cluster-{decision.key}"
    offered = also(decision.proposed, *decision.values, *review.commonest(VALUES_OFFERED))
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        st.session_state[key] = decision.accepted
        st.checkbox("Merge", key=key, on_change=lambda: setattr(decision, "accepted", st.session_state[key]))
        for name, value in (("values", decision.values), ("spelling", decision.spelling)):
            st.session_state.setdefault(f"{key}-{name}", value)
        values = st.multiselect(
            "Values",
            offered,
            format_func=review.label,
            key=f"{key}-values",
            label_visibility="collapsed",
            placeholder="Choose values",
            accept_new_options=True,
            wrap=True,
        )
        spelling = st.text_input("Spelling", key=f"{key}-spelling", label_visibility="collapsed", width=170)
    if decision.correct(values, spelling):
        st.rerun()


def choose(wizard: Wizard) -> Review | None:
    old = wizard.existing if isinstance(wizard.existing, Standardize) else None
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        names = also(wizard.before.names, old.col if old else None)
        wanted = old.col if old else st.query_params.get("col")
        column = st.selectbox("Column", names, names.index(wanted) if wanted in names else None)
        method = st.selectbox("Method", get_args(Method), format_func=str.capitalize, help=METHODS)
        edits = st.number_input("Edits", 1, 5, 2, disabled=method != "edit distance", width=110)
    if column is None:
        return None
    with st.spinner("Looking at all rows", show_time=True):
        review = wizard.review(column)
        review.find(method, edits)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{counted(len(review.decisions), 'cluster')} among {counted(len(review.rows), 'value')}")
        st.button("Merge all", on_click=review.accept_all, disabled=not review.decisions)
        st.button("Add a cluster", on_click=review.add, type="tertiary", icon=":material/add:")
    pages = -(-len(review.decisions) // CLUSTERS_PER_PAGE)
    start = (st.pagination(pages, key=f"page-{column}-{pages}") - 1) * CLUSTERS_PER_PAGE if pages > 1 else 0
    for decision in review.decisions[start : start + CLUSTERS_PER_PAGE]:
        cluster(review, decision)
    remaining = review.remaining()
    st.caption(plain(f"This leaves {counted(len(remaining), 'value')}: {listed(remaining, most=30)}."))
    return review


def hint(review: Review | None) -> str:
    if review is None:
        return "Choose a column."
    if not review.decisions:
        return "No values are alike by this method. Try another, or add a cluster."
    return "Tick the clusters whose values are one and the same."


def show() -> None:
    wizard = open_wizard()
    frame, review, step = Frame.draw("Standardize", wizard.dataset.id, width=720), None, None
    with frame.choices, showing_errors():
        review = choose(wizard)
        step = review.step() if review else None
    frame.finish(wizard, step, hint(review))


show()
