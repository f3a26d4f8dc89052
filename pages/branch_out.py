"""The wizard for Branch Out and Crosstab."""

from typing import Any

import streamlit as st

from core.errors import IncompleteError
from core.recipes.forms import form_values, step_from_form
from core.steps.branchout import BranchOut
from core.steps.crosstab import Crosstab
from core.wording import listed
from core.workspace.wizard import Wizard, placed_step
from pages.components.grid import grid
from pages.components.shell import go, plain, sentence, showing_errors, toast
from pages.components.step_form import step_form
from pages.components.wizard_frame import Frame, open_wizard
from pages.server.lifespan import workspace

NEW, EXISTING = "New dataset", "Combine with an existing dataset"
ADDED, OMITTED = "(a new column)", "(leave it out)"
RERUNS = {
    "Replace": "Swaps this step's batch for the new data, and leaves other batches as they are.",
    "Combine": "Adds the new data as another batch. This can repeat rows.",
}


def choose_target(wizard: Wizard, old: BranchOut | None, kind: type[BranchOut]) -> tuple[str, int | None]:
    """Its name in the step, and its id unless it is new."""
    targets = {dataset.id: dataset.name for dataset in workspace().branches.targets()}
    current = wizard.names.id_of(old.to if old else None)
    if st.radio("Save to", [NEW, EXISTING], int(current is not None)) == NEW:
        wanted = st.text_input(
            "Name", f"{wizard.dataset.name} {'crosstab' if kind is Crosstab else 'result'}", live=True
        )
        name = wizard.new_target_name(wanted)
        if name != wanted.strip():
            st.caption(plain(f'That name is taken, so it will be called "{name}".'))
        return name, None
    index = list(targets).index(current) if current in targets else None
    help = "Only datasets that were made by Branch Out or Crosstab."
    if not (chosen := st.selectbox("Dataset", targets, index, targets.__getitem__, help=help)):
        raise IncompleteError("choose the dataset to combine with.")
    return wizard.names.of(chosen), chosen


def match_columns(wizard: Wizard, old: BranchOut | None, step: BranchOut, target_id: int) -> BranchOut:
    there = wizard.target_columns(target_id)
    earlier = dict(old.match) | dict.fromkeys(old.omit, OMITTED) if old and old.to == step.to else None
    if not there and not earlier:
        return step
    st.markdown("**Match the columns**", help="Only columns of the same type match, one to one.")
    chosen: dict[str, str | None] = {}
    for column in wizard.placements(step, there):
        options = [*column.choices, ADDED, OMITTED]
        usual = column.suggested if earlier is None else earlier.get(column.name, column.name)
        label = f"{plain(column.name)} ({column.type}) goes to"
        picked = st.selectbox(
            label, options, options.index(usual if usual in options else ADDED), key=f"{target_id}-{label}"
        )
        as_new = column.as_new if earlier is None or usual in options or usual in there else usual
        chosen[column.name] = None if picked == OMITTED else as_new if picked == ADDED else picked
    unmatched = {
        "Not in that dataset yet, and added to it": [name for name in chosen.values() if name and name not in there],
        "Left out": [name for name, goes in chosen.items() if goes is None],
        "Only in that dataset, and missing in these rows": [name for name in there if name not in chosen.values()],
    }
    for fate, names in unmatched.items():
        if names:
            st.warning(plain(f"{fate}: {listed(names, most=12)}."), icon=":material/warning:")
    return placed_step(step, chosen)


def choose(wizard: Wizard, kind: type[BranchOut]) -> BranchOut:
    old = wizard.existing if isinstance(wizard.existing, BranchOut) else None
    values = step_form(kind, form_values(old or kind), wizard.before.names, wizard.names, "branch")
    name, target_id = choose_target(wizard, old, kind)
    mode = st.radio(
        "When the pipeline reruns", RERUNS, list(RERUNS).index(values["mode"]), captions=list(RERUNS.values())
    )
    step: Any = step_from_form(kind, values | {"to": name, "mode": mode, "match": (), "omit": ()})
    return match_columns(wizard, old, step, target_id) if target_id else step


def show() -> None:
    wizard = open_wizard()
    kind = Crosstab if isinstance(wizard.existing, Crosstab) or st.query_params.get("verb") == "crosstab" else BranchOut
    frame, step = Frame.draw(kind.title, wizard.dataset.id), None
    with frame.outcome, showing_errors():
        try:
            with frame.choices:
                chosen = choose(wizard, kind)
            grid(wizard.batch(chosen), "batch-grid", version=str(chosen))
            st.caption("**Preview** of the batch, on the sample. Apply runs it on all of the data.")
            step = chosen
        except IncompleteError as error:
            st.info(plain(sentence(error)), icon=":material/arrow_back:")
    if frame.confirmed("Apply", ready=step is not None) and step:
        with frame.outcome, showing_errors():
            wizard.save(step)
            toast(f'Saving to "{step.to}".')
            go("transformer", id=wizard.dataset.id)


show()
