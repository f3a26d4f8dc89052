"""A box for a formula, with help on what is typed into it."""

import streamlit as st

from core.recipes.forms import functions_in, step_in

from .shell import plain


def formula_box(label: str, value: str | None, key: str, help: str | None = None) -> str:
    """A leading =, as in a spreadsheet, is let pass."""
    st.session_state.setdefault(f"formula-{key}", value or "")
    formula = st.text_input(label, key=f"formula-{key}", help=help, live=True, autocomplete="off")
    function_help(formula)
    return formula.strip().removeprefix("=").strip()


def function_help(formula: str) -> None:
    for function in functions_in(formula)[:3]:
        st.caption(f"`{function.usage}` {function.help}  \n`` {function.example[0]} `` gives `` {function.gives} ``")


def wrangle_help(typed: str) -> None:
    if step := step_in(typed):
        names = " ".join(f"`{parameter.name}:`" for parameter in step.parameters())
        st.caption(f"**{step.title}** · {plain(step.help())}  \n{names}  \n`` {step.example()} ``")
    function_help(typed)
