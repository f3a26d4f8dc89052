"""Inputs that several pages have."""

from collections.abc import Iterable

import streamlit as st

from core.workspace.standalone import ReadOptions

from ..server.lifespan import workspace

_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
_ENCODINGS = ["utf-8", "cp1252", "cp1250", "cp1251", "utf-16", "mac-roman", "cp932", "gb18030"]


def also(options: Iterable[str], *chosen: str | None) -> list[str]:
    """With what a step has chosen, even if it has gone: the step must then fail, not quietly do without."""
    return list(dict.fromkeys([*options, *filter(None, chosen)]))


def pick_folder(current: str = "", key: str = "folder") -> str:
    folders = also(workspace().datasets.folders(), current)
    index = folders.index(current) if current else None
    help = "Type a name for a new folder. Use / to nest."
    return st.selectbox("Folder", folders, index, key=key, placeholder="None", help=help, accept_new_options=True) or ""


def pick_dataset(label: str, current: int | None, key: str, *, but: int | None = None) -> int | None:
    labels = {id: text for id, text in workspace().datasets.labels().items() if id != but}
    index = list(labels).index(current) if current in labels else None
    return st.selectbox(label, labels, index, labels.__getitem__, key=key, placeholder="Choose a dataset")


def pick_flow(suggested: str, *, optional: bool = False) -> int | str | None:
    """An existing flow's id, or a new one's name."""
    flows = {flow.id: flow.name for flow in workspace().flows.all()}
    ways = ["New flow", *(["Existing flow"] if flows else []), *(["Not now"] if optional else [])]
    way = st.segmented_control("Add to a flow", ways, default=ways[0], required=True)
    if way == "New flow":
        return st.text_input("Flow name", suggested)
    return st.selectbox("Flow", flows, format_func=flows.__getitem__) if way == "Existing flow" else None


def pick_read_options(start: ReadOptions, found: ReadOptions | None, sheets: list[str], key: str) -> ReadOptions:
    """Each input that is left empty shows what was detected."""
    is_workbook = bool(sheets or (start.sheet and not found))
    found = found or ReadOptions()

    def choice(
        label: str, options: list[str], value: str | None, detected: str | None, free: bool = True
    ) -> str | None:
        options = also(options, value)
        st.session_state.setdefault(f"{key}-{label}", value)
        return st.selectbox(
            label,
            options,
            None,
            lambda option: _SEPARATORS.get(option, option),
            key=f"{key}-{label}",
            placeholder=_SEPARATORS.get(detected or "", detected) or "None",
            accept_new_options=free,
        )

    sheet = separator = encoding = None
    with st.container(horizontal=True):
        if is_workbook:
            sheet = choice("Sheet", sheets, start.sheet, found.sheet, free=not sheets)
        else:
            separator = choice("Separator", list(_SEPARATORS), start.separator, found.separator)
            encoding = choice(
                "Encoding", _ENCODINGS, start.encoding, found.encoding and found.encoding.replace("ascii", "utf-8")
            )
        st.session_state.setdefault(f"{key}-header", start.header_row)
        header_row = st.number_input(
            "Header row",
            min_value=0,
            value=None,
            key=f"{key}-header",
            placeholder=str(found.header_row or "None"),
            help="Its number in the file, or 0 if the file has no header.",
        )
    return ReadOptions(sheet=sheet, separator=separator, encoding=encoding, header_row=header_row)
