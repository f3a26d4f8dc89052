"""A drawer with one column's distribution, statistics, outliers, frequent values and patterns."""

import streamlit as st

from core.insight.details import details
from core.workspace.editing import Editing
from core.workspace.pointing import Selection

from .charts import CONFIG, box_chart, distribution_chart
from .shell import plain


@st.dialog("Column details", width="medium", position="right")
def column_details(editing: Editing, start: str) -> None:
    view = editing.sample.view
    name = st.selectbox("Column", view.table.names, view.table.names.index(start), label_visibility="collapsed")
    quality, found = view.profile(name).quality, details(view.profile(name))
    scope = "all of the data" if editing.sample.facts.complete else "the sample"
    st.caption(plain(f"{quality.type} · in {scope}"))
    counts = {part.title(): f"{getattr(quality, part):,}" for part in ("valid", "mismatched", "missing")}
    with st.container(horizontal=True, key="statistics", gap="medium"):
        for label, figure in (counts | found.statistics).items():
            st.metric(label, plain(figure), width="content")
    if found.distribution:
        st.markdown("**Distribution**")
        st.plotly_chart(distribution_chart(found.distribution), config=CONFIG, key="distribution")
    if found.box:
        st.markdown(
            "**Quartiles and outliers**", help="An outlier is over 1.5 times the middle half's range away from it."
        )
        st.plotly_chart(box_chart(found.box, found.outliers), config=CONFIG, key="box-plot")
    if found.frequent.counts:
        filled = quality.valid + quality.mismatched
        for place, (title, spread, help) in zip(
            st.columns(2),
            (("Most frequent", found.frequent, None), ("Patterns", found.patterns, _PATTERNS)),
            strict=True,
        ):
            place.markdown(f"**{title}**", help=help)
            place.plotly_chart(distribution_chart(spread, of=filled), config=CONFIG, key=title)
    with st.container(horizontal=True):
        for words, condition in found.oddities.items():
            if st.button(plain(f"Select {words}"), icon=":material/highlight_alt:"):
                editing.pointing.select(Selection((name,), where=condition))
                st.rerun()


_PATTERNS = "A is a capital, a a small letter and 9 a digit. ⁺ means one or more."
