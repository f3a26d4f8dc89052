"""The dialog that comes before every deletion."""

from collections.abc import Callable

import streamlit as st

from .shell import plain, showing_errors


def confirm(
    question: str, text: str, label: str, act: Callable[[], object], more: Callable[[], object] | None = None
) -> None:
    """The question names or counts what goes. `more` draws whatever belongs between the text and the buttons."""

    @st.dialog(plain(question))
    def ask() -> None:
        st.write(plain(text))
        if more:
            more()
        with st.container(horizontal=True):
            is_confirmed = st.button(label, type="primary", icon=":material/delete:", key="confirm")
            if st.button("Cancel", key="cancel"):
                st.rerun()
        if is_confirmed:
            with showing_errors():
                act()
                st.rerun()

    ask()
