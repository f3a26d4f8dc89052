"""A recipe's history, and its text."""

import streamlit as st

from core.workspace.editing import Editing
from core.workspace.history import Line

from .shell import link, local_time, plain, showing_errors, toast

_LOOKS = {"same": ":gray[{}]", "added": ":green-background[**+** {}]", "removed": ":red-background[**−** {}]"}
_PAGE = 50


@st.dialog("Recipe history", width="large")
def history(editing: Editing) -> None:
    versions = editing.editor.history.versions(most := st.session_state.get("versions", _PAGE))
    current = next((version for version in versions if version.is_current), versions[0])
    by_id = {version.id: version for version in versions}
    left, right = st.columns([2, 3], gap="medium")
    with left.container(height=430, border=False):
        captions = [plain(f"{v.who} · {local_time(v.when)}" + " · current" * v.is_current) for v in versions]
        chosen = by_id[
            st.radio(
                "Version",
                by_id,
                min(versions.index(current) + 1, len(versions) - 1),
                lambda id: plain(f"{by_id[id].number}. {by_id[id].what[:120]}"),
                captions=captions,
                label_visibility="collapsed",
            )
        ]
        if versions[-1].number > 1:
            st.button(
                "Show older ones", type="tertiary", on_click=st.session_state.update, kwargs={"versions": most + _PAGE}
            )
    with right:
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            other = st.selectbox(
                f"From version {chosen.number} to",
                by_id,
                versions.index(current),
                lambda id: f"Version {by_id[id].number}" + " (current)" * by_id[id].is_current,
            )
            restore = st.button(f"Restore version {chosen.number}", type="primary", disabled=chosen.is_current)
        link(
            "compare", "Compare their results, row by row", "difference", a=f"version:{chosen.id}", b=f"version:{other}"
        )
        with st.container(height=310, border=False):
            _differences(editing.editor.history.compare(chosen.id, other))
    if restore:
        with showing_errors():
            editing.editor.restore(chosen.id)
            editing.handle("show", len(editing.editor.state().recipe.entries))
            toast(f"Version {chosen.number} is restored. Undo leads back.")
            st.rerun()


def _differences(lines: list[Line]) -> None:
    if all(line.change == "same" for line in lines):
        st.caption("They have the same steps." if lines else "Neither has any steps.")
    st.markdown("  \n".join(_LOOKS[line.change].format(plain(line.summary)) for line in lines))


@st.dialog("The recipe as Wrangle", width="large")
def recipe_text(editing: Editing) -> None:
    hint = "A step a line. Paste steps from another dataset here, or write them."
    text = st.text_area(
        "Recipe",
        editing.editor.wrangle(),
        380,
        key=f"formula-recipe-{editing.generation}-{hash(editing.editor.wrangle())}",
        placeholder=hint,
        label_visibility="collapsed",
    )
    st.caption("To run it with no app: `prepwork apply INPUT --recipe recipe.wrangle`")
    with st.container(horizontal=True):
        save = st.button("Save", type="primary")
        st.download_button("Download", text, "recipe.wrangle", icon=":material/download:")
    if save:
        with showing_errors():
            toast(" ".join(editing.editor.rewrite(text)))
            editing.close()
            st.rerun()
