"""Two job results, recipe versions or files, compared row by row."""

from collections.abc import Callable

import streamlit as st

from core.insight.diff import ColumnSummary, Diff, Rows
from core.wording import counted
from core.workspace.comparing import reference
from core.workspace.datasets import DatasetKind
from pages.components.grid import grid
from pages.components.listing import listing
from pages.components.pickers import also
from pages.components.shell import plain, show_warnings, showing_errors
from pages.components.source_picker import pick_source
from pages.server.lifespan import workspace

KINDS = {"job": "Job result", "version": "Recipe version", "file": "File"}
MOST_CELLS, MOST_ROWS = 200, 1000


def choose(label: str, labels: dict[int, str], given: int | None, key: str, if_none: str = "") -> int | None:
    index = list(labels).index(given) if given in labels else None
    hint = f"Choose a {label.lower()}" if labels else if_none
    return st.selectbox(label, labels, index, labels.__getitem__, key, placeholder=hint)


def pick_version(side: str, given: int | None) -> int | None:
    comparing, linked = workspace().comparing, None
    with showing_errors():
        linked = comparing.dataset_of(given) if given else None
    wrangled = {row.id for row in workspace().datasets.search(kind=DatasetKind.WRANGLED)[0]}
    labels = {id: label for id, label in workspace().datasets.labels().items() if id in wrangled}
    dataset = choose("Dataset", labels, linked, f"{side}-dataset", "No dataset has a recipe yet")
    return dataset and choose("Version", comparing.version_choices(dataset, given), given, f"{side}-version-{dataset}")


def pick_side(side: str, title: str) -> str | list[str] | None:
    """Jobs and versions are kept in the address. Files are not, so that no link can have one read."""
    linked_kind, linked = reference(st.query_params.get(side)) or ("job", None)
    kind = st.segmented_control(
        title, KINDS, default=linked_kind, format_func=KINDS.__getitem__, required=True, key=f"{side}-kind"
    )
    given = linked if kind == linked_kind else None
    if kind == "file":
        st.query_params.pop(side, None)
        return pick_source(f"{side}-file", only_files=True).files
    if kind == "job":
        id = choose("Job", workspace().comparing.job_choices(given), given, f"{side}-job", "No job has a result yet")
    else:
        id = pick_version(side, given)
    if id:
        st.query_params[side] = f"{kind}:{id}"
    return f"{kind}:{id}" if id else None


def pick_keys(names: list[str]) -> list[str]:
    st.session_state.setdefault("keys", st.query_params.get_all("key"))
    help = "Rows with the same key are compared cell by cell. With no key, a row is either on both sides or it is not."
    options = also(names, *st.session_state["keys"])
    keys = st.multiselect("Match rows by", options, key="keys", placeholder="No key: whole rows", help=help)
    st.query_params.from_dict({**st.query_params.to_dict(), "key": keys})
    return keys


@st.fragment
def cells(diff: Diff, kind: str) -> None:
    found = getattr(diff, kind)
    counts = {column.name: count for column in diff.columns if (count := getattr(column, kind))}
    column = st.selectbox("Column", counts, None, key=f"{kind}-column", placeholder="All columns", width=320)
    lines = diff.lines(found, MOST_CELLS, column)
    spaced = [[text.replace("  ", " \u00a0") for text in line] for line in lines]  # a page folds runs of spaces
    listing(kind.replace("_", " ").capitalize(), diff.headings, spaced)
    st.caption(f"{len(lines):,} of {counted(counts[column] if column else len(found), 'cell')}.")


def rows(found: Rows, key: str) -> None:
    head = found.head(MOST_ROWS)
    grid(head, key)
    st.caption(f"{head.rows:,} of {counted(len(found), 'row')}.")


def summary(diff: Diff) -> None:
    show_warnings(diff.warnings)
    said = "  \n".join(map(plain, [diff.verdict, *diff.remarks]))
    if diff.equal:
        st.success(said, icon=":material/check_circle:")
    else:
        st.info(said, icon=":material/difference:")
    if diff.likely_key:
        st.button("Match by the likely key", on_click=st.session_state.update, kwargs={"keys": diff.likely_key})
    figures = {"Rows in A": diff.rows_a, "Rows in B": diff.rows_b, "Added": len(diff.added)}
    figures |= {"Removed": len(diff.removed), "Changed": diff.rows_changed, "The same": diff.rows_same}
    for place, (label, count) in zip(st.columns(len(figures)), figures.items(), strict=True):
        place.metric(label, f"{count:,}", border=True)


def details(diff: Diff) -> None:
    by_column = [column.line for column in diff.columns]
    parts: dict[str, tuple[int, Callable[[], object]]] = {
        "By column": (len(by_column), lambda: listing("By column", ColumnSummary.HEADINGS, by_column)),
        "Changed cells": (len(diff.changed), lambda: cells(diff, "changed")),
        "Added rows": (len(diff.added), lambda: rows(diff.added, "added")),
        "Removed rows": (len(diff.removed), lambda: rows(diff.removed, "removed")),
        "Written differently": (len(diff.written_differently), lambda: cells(diff, "written_differently")),
    }
    filled = {f"{title} ({count:,})": draw for title, (count, draw) in parts.items() if count}
    for tab, draw in zip(st.tabs(list(filled)) if filled else [], filled.values(), strict=True):
        with tab:
            draw()


def show() -> None:
    st.title("Compare", anchor=False)
    left, right = st.columns(2, border=True)
    with left:
        a = pick_side("a", "**A**, the old side")
    with right:
        b = pick_side("b", "**B**, the new side")
    if not (a and b):
        st.info(
            "Choose both sides to see which rows were added, removed and changed, in all of the data. Compare two "
            "runs, a recipe before and after an edit, or a result with a file that you know to be right.",
            icon=":material/difference:",
        )
        return
    with st.spinner("Reading both sides"):
        sides = workspace().comparing.sides(a, b)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        keys = pick_keys(sides.shared_names)
        exact = st.toggle("Exact text", help="Count 1.50 and 1.5, or a date in two formats, as a change.")
    with st.spinner("Comparing"):
        diff = sides.diff(keys, exact=exact)
    summary(diff)
    details(diff)


show()
