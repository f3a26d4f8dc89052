"""What a deletion takes with it, said before it is done."""

import streamlit as st

from core.wording import counted
from core.workspace.datasets import Loss


def show_loss(loss: Loss) -> None:
    groups = {
        "These are built on it, and go to the trash with it:": loss.dependents,
        "These use it, and will break:": loss.affected,
    }
    for warning, datasets in groups.items():
        if datasets:
            st.warning(warning, icon=":material/warning:")
            st.text("\n".join(f"• {dataset.name}" for dataset in datasets))
    if not any(groups.values()):
        st.write("No other dataset depends on it.")
    if loss.results:
        st.write(f"The results of {counted(loss.results, 'job')} go with it.")
