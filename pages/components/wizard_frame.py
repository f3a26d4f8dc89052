"""What the wizards share: their heading, their choices on the left and their preview on the right."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.insight.sheet import Sheet
from core.steps import Step
from core.workspace.wizard import Wizard

from ..server.lifespan import workspace
from .grid import grid
from .shell import go, id_in_url, plain, show_warnings, showing_errors


def open_wizard() -> Wizard:
    query = st.query_params.to_dict()
    if not st.session_state.get("wizard") or st.session_state.wizard[0] != query:
        at = id_in_url("step", "at") if "at" in query else None
        st.session_state.wizard = query, workspace().wizard(id_in_url("dataset"), at, query.get("step"))
    return st.session_state.wizard[1]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Frame:
    choices: DeltaGenerator
    outcome: DeltaGenerator
    _actions: DeltaGenerator

    @classmethod
    def draw(cls, title: str, dataset_id: int, width: int = 430) -> "Frame":
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.subheader(f":gray[{plain(workspace().datasets.get(dataset_id).name)} /] {title}", anchor=False)
            if st.button("Cancel"):
                go("transformer", id=dataset_id)
            actions = st.container(width="content")
        with st.container(horizontal=True, wrap=False, gap="medium"):
            return cls(st.container(width=width, key="side"), st.container(gap="xsmall"), actions)

    def confirmed(self, label: str, *, ready: bool) -> bool:
        return self._actions.button(label, type="primary", disabled=not ready)

    def finish(
        self, wizard: Wizard, step: Step | None, hint: str, report: Callable[[Wizard, Any], None] | None = None
    ) -> None:
        """Preview the step, and offer to save it. A report on all of the data replaces the sample's counts."""
        ready = False
        with self.outcome, showing_errors():
            if step is None:
                st.info(hint, icon=":material/arrow_back:")
            else:
                with st.spinner("Preparing the preview", show_time=True):
                    preview = wizard.preview(step)
                if report:
                    report(wizard, step)
                else:
                    show_warnings(preview.warnings)
                grid(Sheet(preview.sample.view, preview.effect), "wizard-grid", version=preview.sample.key)
                st.caption(f"**Preview** · {preview.sample.caption(workspace().sources.survey(wizard.dataset.id))}")
                ready = True
        if self.confirmed("Save step" if wizard.existing else "Add step", ready=ready) and step:
            with self.outcome, showing_errors():
                wizard.save(step)
                go("transformer", id=wizard.dataset.id)
