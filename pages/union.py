"""The Union wizard."""

from typing import Any

import streamlit as st

from core.steps.union import Union
from core.wording import counted
from core.workspace.wizard import Aligned, Wizard
from pages.components.listing import Cell, listing
from pages.components.shell import plain, showing_errors
from pages.components.wizard_frame import Frame, open_wizard
from pages.server.lifespan import workspace

PER_PAGE = 12
MOST_UNSCROLLED = 12
OWN = "(a column of its own)"

Exceptions = dict[tuple[str, str], str]  # a dataset and its column, to the column of the result


def choose(wizard: Wizard, old: Union | None, exceptions: Exceptions) -> Union | None:
    labels = {id: label for id, label in workspace().datasets.labels().items() if id != wizard.dataset.id}
    chosen = [id for id in map(wizard.names.id_of, old.with_ if old else ()) if id]
    names = [wizard.names.of(id) for id in st.multiselect("Datasets to append", labels, chosen, labels.__getitem__)]
    with st.container(horizontal=True):
        by: Any = st.radio("Align columns by", ["name", "position"], int(bool(old and old.by == "position")), str.title)
        kinds = {"all": "All columns", "shared": "Only shared columns"}
        keep: Any = st.radio("Keep", kinds, int(bool(old and old.keep == "shared")), kinds.__getitem__)
    match = tuple((*own, result) for own, result in exceptions.items() if own[0] in names)
    return Union(with_=tuple(names), by=by, keep=keep, match=match) if names else None


def suggest(aligned: Aligned, exceptions: Exceptions) -> None:
    if aligned.suggestions:
        pairs = "  \n".join(
            plain(f'"{own}" of {dataset} looks like "{meant}".') for dataset, own, meant in aligned.suggestions[:8]
        )
        st.info(pairs, icon=":material/lightbulb:")
        accepted = {(dataset, own): meant for dataset, own, meant in aligned.suggestions}
        st.button(f"Match {counted(len(accepted), 'near name')}", on_click=exceptions.update, args=(accepted,))


def adjust(step: Union, aligned: Aligned, exceptions: Exceptions) -> None:
    def move(dataset: str, own: str, key: str) -> None:
        result = st.session_state[key]
        for taken in [other for other, there in exceptions.items() if other[0] == dataset and there == result]:
            del exceptions[taken]
        exceptions[dataset, own] = f"{own} ({dataset})" if result == OWN else result

    for place, dataset in enumerate(step.with_, start=1):
        goes = [(own, result) for result, sources in aligned.columns.items() if (own := sources[place])]
        with st.expander(f"Adjust the columns of {plain(dataset)}"):
            first = (
                (st.pagination(-(-len(goes) // PER_PAGE), key=f"page-{dataset}") - 1) * PER_PAGE
                if goes[PER_PAGE:]
                else 0
            )
            for own, result in sorted(goes)[first : first + PER_PAGE]:
                options, key = [*aligned.columns, OWN], f"goes-{dataset}-{own}-{result}"
                label = f"{plain(own)} goes to"
                st.selectbox(label, options, options.index(result), key=key, on_change=move, args=(dataset, own, key))


def overview(wizard: Wizard, step: Union, aligned: Aligned) -> None:
    def remark(name: str) -> Cell:
        if None in aligned.columns[name]:
            return Cell("Left out: not shared" if step.keep == "shared" else "Missing where a dataset lacks it")
        return (
            Cell(f"Mixes {aligned.conflicts[name]}", icon="warning", tone="bad")
            if name in aligned.conflicts
            else Cell("")
        )

    rows: list[list[Cell | str]] = [
        [name, *(source or "–" for source in sources), remark(name)] for name, sources in aligned.columns.items()
    ]
    scrolls = len(rows) > MOST_UNSCROLLED  # or the preview would be pages away
    with st.container(height=490 if scrolls else "content", border=False):
        listing("Alignment", ["Result", wizard.dataset.name, *step.with_, ""], rows)
    if scrolls:
        st.caption(f"Scroll the table for all {counted(len(rows), 'column')}.")


def show() -> None:
    wizard = open_wizard()
    old = wizard.existing if isinstance(wizard.existing, Union) else None
    exceptions: Exceptions = wizard.kept.setdefault(
        "exceptions", {(d, own): to for d, own, to in old.match} if old else {}
    )
    frame, step = Frame.draw("Union", wizard.dataset.id), None
    with frame.choices, showing_errors():
        step = choose(wizard, old, exceptions)
        if step:
            aligned = wizard.align(step)
            with st.container():  # so that what follows keeps its place, and stays open
                suggest(aligned, exceptions)
            adjust(step, aligned, exceptions)
            with frame.outcome:
                overview(wizard, step, aligned)
    if exceptions:  # also when one of them is what fails
        frame.choices.button("Undo all adjustments", on_click=exceptions.clear)
    frame.finish(wizard, step, "Choose the datasets whose rows go below this one's.")


show()
