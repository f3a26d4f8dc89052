"""Building a recipe on another dataset."""

import streamlit as st

from core.workspace.swapping import Swap
from pages.components.grid import grid
from pages.components.listing import Cell, listing
from pages.components.pickers import pick_dataset
from pages.components.shell import go, id_in_url, plain, sentence, showing_errors, toast
from pages.components.wizard_frame import Frame
from pages.server.lifespan import workspace


def differences(swap: Swap) -> None:
    for error in swap.broken:
        st.error(plain(f"This would break. {sentence(error)}"), icon=":material/error:")
    if not swap.broken:
        st.success("No step would break.", icon=":material/check_circle:")
    gone = Cell("Not there", icon="remove_circle", tone="bad")
    if swap.differences:
        rows: list[list[Cell | str]] = [[name, now or "–", then or gone] for name, now, then in swap.differences]
        listing("Differences", ["Column", "Now", "After the swap"], rows)
    else:
        st.success("It has the same columns and types.", icon=":material/check_circle:")


def show() -> None:
    dataset = workspace().datasets.get(id_in_url("dataset"))
    if not st.session_state.get("wizard") or st.session_state.wizard.id != dataset.id:
        st.session_state.wizard = workspace().edit(dataset.id)
    editor, frame, swap = st.session_state.wizard, Frame.draw("Swap the source", dataset.id), None
    with frame.choices, showing_errors():
        if source := workspace().datasets.find(dataset.input_id):
            st.markdown(f"It is built on **{plain(source.name)}**.")
        chosen = pick_dataset("Build it on", None, "source", but=dataset.id)
        if chosen:
            differences(swap := editor.preview_swap(chosen))
    with frame.outcome:
        if swap:
            grid(swap.sample.view, "swap-grid", version=swap.sample.key)
            st.caption(
                f"**Preview**{', without the steps that would break' * bool(swap.broken)} · {swap.sample.caption()}"
            )
        else:
            st.info(
                "Choose any imported, wrangled or generated dataset. The recipe stays.", icon=":material/arrow_back:"
            )
    if frame.confirmed("Swap", ready=swap is not None):
        with frame.outcome, showing_errors():
            editor.swap(chosen)
            toast("The source was swapped. Undo swaps it back.")
            go("transformer", id=dataset.id)


show()
