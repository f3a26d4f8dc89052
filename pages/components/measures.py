"""In a form, the values that a Group by or a Pivot computes: a row for each, and an empty one for the next."""

from collections.abc import Sequence
from itertools import count

import streamlit as st

from core.recipes.measures import FORMULA, MEASURES, as_measure, measure_formula, with_default_names

from .formula_box import formula_box
from .pickers import also


def measures(
    start: Sequence[str], names: Sequence[str] | None, columns: Sequence[str], key: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Their formulas and their names. With no `names` to start from, none are asked for."""
    st.markdown(":small[Values]")
    found: list[tuple[str, str]] = []
    for place in count():
        given, own, number = start[place] if place < len(start) else None, f"{key}-{place}", place + 1
        function, column = as_measure(given) if given else (None, None)
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            function = _pick(f"Value {number}", MEASURES, function, own, "Add a value" if place else "Choose one")
            if function not in (None, "COUNT", FORMULA):
                choices = {name: name for name in also(columns, column)}
                column = _pick(f"Column of value {number}", choices, column, f"{own}-column", "Column")
            name = ""
            if function and names is not None:
                st.session_state.setdefault(f"{own}-name", names[place] if place < len(names) else "")
                name = st.text_input(
                    f"Name of value {number}",
                    key=f"{own}-name",
                    placeholder="Name",
                    label_visibility="collapsed",
                    live=True,
                    width=96,
                )
        formula = (
            formula_box(f"Formula of value {number}", given, own)
            if function == FORMULA
            else function and measure_formula(function, column)
        )
        found += [(formula, name)] if formula else []
        if not function and place >= len(start) and not st.session_state.get(f"{key}-{number}"):
            break
    return with_default_names(found)


def _pick(label: str, options: dict[str, str], value: str | None, key: str, placeholder: str) -> str | None:
    st.session_state.setdefault(key, value)
    return st.selectbox(
        label, options, None, options.__getitem__, key, placeholder=placeholder, label_visibility="collapsed"
    )
