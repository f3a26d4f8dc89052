"""For Join and Lookup: how well the keys match on all of the data."""

import streamlit as st

from core.insight.matches import SideCounts
from core.steps.join import Join
from core.steps.lookup import Lookup
from core.wording import counted, listed
from core.workspace.wizard import Wizard

from .shell import plain, show_warnings


@st.fragment(run_every=0.4)
def _until_counted(wizard: Wizard) -> None:
    st.info("Counting matches on all rows of both datasets.", icon="spinner")
    if wizard.is_counted():
        st.rerun()


def _side(name: str, counts: SideCounts) -> None:
    with st.container(border=True, gap="xxsmall", height="stretch"):
        st.markdown(f"**{plain(name)}** :gray[{counted(counts.rows, 'row')}]")
        st.progress(counts.matched / max(counts.rows, 1), f"{counts.matched:,} matched, {counts.unmatched:,} unmatched")
        if counts.examples:
            keys = (
                " + ".join(dict.fromkeys("(missing)" if part is None else f'"{part[:40]}"' for part in key))
                for key in counts.examples
            )
            st.caption(plain(f"Unmatched: {listed(keys)}"))


def match_report(wizard: Wizard, step: Join | Lookup) -> None:
    matches = wizard.matches(step)
    if matches is None:
        _until_counted(wizard)
        return
    show_warnings(matches.notes)
    if not step.conditions:
        st.info(f"{matches.left.rows:,} rows by {matches.right.rows:,} give {counted(matches.pairs, 'row')}.")
        return
    with st.container(horizontal=True, wrap=False):
        _side(wizard.dataset.name, matches.left)
        _side(step.with_, matches.right)
    if matches.repeated:
        rows = counted(matches.repeated, "row matches", "rows match")
        repeated = f"{rows} more than one row there (up to {matches.most:,})."
        factor = matches.pairs / matches.left.matched
        growth = f"{matches.left.matched:,} matched rows become {matches.pairs:,} ({factor:,.2f} times as many)."
        if any(condition.sign != "==" for condition in step.conditions):  # as one expects of a range
            st.info(f"{repeated} {growth}")
            return
        st.warning(
            f"Repeated keys: {repeated} " + ("The first match is taken." if isinstance(step, Lookup) else growth)
        )
