"""For Join and Lookup: choosing keys, and how they are compared."""

from typing import Any

import streamlit as st

from core.steps.joining import SIGNS, Condition, Keyed, Of
from core.workspace.wizard import Wizard

from .pickers import also
from .shell import plain

_SHOWN_SIGNS = dict(zip(SIGNS.values(), [*"=<≤>≥", "contains"], strict=True))
_FUZZY_HELP = "Match the first key despite typos, case and word order. Each match's score is added as a column."


def conditions(wizard: Wizard, old: Keyed | None, other_id: int, *, only_equal: bool = False) -> tuple[Condition, ...]:
    """A row for each, and an empty one for the next."""
    name, suggested, theirs = wizard.names.of(other_id), wizard.suggested_keys(other_id), wizard.other(other_id).names
    start = (
        [(c.left, c.sign, c.right.column) for c in old.conditions] if old else [(a, "==", b) for a, b in suggested[:1]]
    )
    st.markdown("**Rows match where**", help=None if only_equal else "For a range, use ≥ on one row and ≤ on the next.")
    found: list[Condition] = []
    half_filled, signs = False, ["=="] if only_equal else list(_SHOWN_SIGNS)
    for place in range(20):
        ours, sign, other = start[place] if place < len(start) else (None, "==", None)
        key, number = f"key-{other_id}-{place}", place + 1
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            left = _column(f"Key {number} here", wizard.before.names, ours, key, "This dataset")
            sign = st.selectbox(
                f"Comparison {number}",
                signs,
                signs.index(sign),
                _SHOWN_SIGNS.__getitem__,
                f"{key}-sign",
                disabled=only_equal,
                label_visibility="collapsed",
                width=108 if st.session_state.get(f"{key}-sign", sign) == "contains" else 72,
            )
            right = _column(f"Key {number} there", theirs, other, f"{key}-there", name)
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


def _column(label: str, names: list[str], value: str | None, key: str, placeholder: str) -> str | None:
    st.session_state.setdefault(key, value)
    return st.selectbox(label, also(names, value), None, key=key, placeholder=placeholder, label_visibility="collapsed")


def key_options(step: Keyed | None) -> dict[str, Any]:
    with st.container(horizontal=True):
        options: dict[str, Any] = {
            "ignore_case": st.checkbox("Ignore case", bool(step and step.ignore_case)),
            "ignore_spaces": st.checkbox("Ignore spaces", bool(step and step.ignore_spaces)),
        }
        is_fuzzy = st.checkbox("Fuzzy", bool(step and step.fuzzy), help=_FUZZY_HELP)
    return options | {"fuzzy": st.slider("Lowest score", 50, 99, (step and step.fuzzy) or 80) if is_fuzzy else None}
