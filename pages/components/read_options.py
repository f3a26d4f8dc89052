"""The choices of how a source is read. Each input that is left empty shows what was detected."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from core.workspace.editor import Sample
from core.workspace.reading_form import ALL_SHEETS, from_form, to_form
from core.workspace.standalone import ReadOptions

from .pickers import also

_LABELS = {
    "separator": {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space", "fixed": "Fixed width"},
    "decimal": {".": "Point: 1.5", ",": "Comma: 1,5"},
    "first": {"day": "Day first", "month": "Month first"},
    "sheet": {"*": ALL_SHEETS},
    "encoding": {"ascii": "utf-8"},
}
_QUOTES = {"double": 'Doubled: ""', "backslash": 'Escaped: \\"', "none": "Plain text"}
_ENCODINGS = ["utf-8", "cp1252", "cp1250", "cp1251", "utf-16", "mac-roman", "cp932", "gb18030"]


class OptionsForm:
    """Its values are known before it is drawn, since what it shows depends on the preview that they give."""

    def __init__(self, start: ReadOptions, key: str) -> None:
        self._start, self._key = start, key
        self._values = {name: st.session_state.get(f"{key}-{name}", value) for name, value in to_form(start).items()}

    def options(self) -> ReadOptions:
        return from_form(self._start, self._values)

    def draw(self, sample: Sample | None) -> None:
        reading = sample.reading if sample else None
        format, found = (reading.format, to_form(reading.found)) if reading else (None, to_form(ReadOptions()))
        is_text = format in ("delimited", "fixed width", None) and not self._start.is_database
        has_header = is_text or format == "workbook"
        sheets, members = (reading.sheets, reading.members) if reading else ([], [])
        with st.container(horizontal=True):
            if members[1:] or self._values["member"]:
                self._choice("File in the archive", "member", members, "All")
            if sheets or self._values["sheet"]:
                self._several("Sheet", "sheet", ["*", *sheets], found["sheet"][0] if found["sheet"] else "")
            if is_text:
                self._choice("Separator", "separator", _LABELS["separator"], found["separator"] or "None")
            if is_text and format != "fixed width":
                st.selectbox("Quotes", _QUOTES, format_func=_QUOTES.__getitem__, key=self._keyed("quotes"))
            if is_text or format == "JSON":
                self._choice("Encoding", "encoding", _ENCODINGS, found["encoding"])
            if has_header:
                self._number("Header row", "header_row", 0, found, "Its number in the file, or 0 for none.")
                self._number("Rows in the header", "header_rows", 1, found, "Their names are joined.")
            if format == "JSON" or self._values["records"]:
                self._text("Records are at", "records", found["records"] or "The top", "Such as data.items.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if format == "fixed width" or self._values["widths"] or self._values["separator"] == "fixed":
                self._text("Widths", "widths", found["widths"], "Of each column, in characters.")
            if "*" in "".join(self._values["sheet"]) or self._values["skip_sheets"]:
                self._several("But not", "skip_sheets", sheets, "None")
            if has_header:
                self._text("Range", "range", "All", "Such as B3:F40, or B3:F to go on to the last row.")
            self._choice("Decimal mark", "decimal", _LABELS["decimal"], found["decimal"] or "By column", free=False)
            self._choice("Dates", "first", _LABELS["first"], "By column", free=False)
            if (reading and reading.title) or self._values["keep_title"]:
                st.checkbox("Title as a column", key=self._keyed("keep_title"))
            if has_header:
                st.checkbox("Keep blank rows", key=self._keyed("keep_blank_rows"))
            if format == "workbook":
                st.checkbox("Fill merged cells", key=self._keyed("fill_merged"))
            if format == "JSON" or not self._values["flatten"]:
                st.checkbox("Objects as columns", key=self._keyed("flatten"))

    def _keyed(self, name: str) -> str:
        st.session_state.setdefault(f"{self._key}-{name}", self._values[name])
        return f"{self._key}-{name}"

    def _choice(self, label: str, name: str, options: Iterable[str], detected: Any, *, free: bool = True) -> None:
        def shown(option: str) -> str:
            return _LABELS.get(name, {}).get(option, option)

        choices, key = also(options, self._values[name]), self._keyed(name)
        st.selectbox(label, choices, None, shown, key, placeholder=shown(detected or "Detect"), accept_new_options=free)

    def _several(self, label: str, name: str, options: Iterable[str], detected: str) -> None:
        st.multiselect(
            label,
            also(options, *self._values[name]),
            format_func=lambda option: _LABELS.get(name, {}).get(option, option),
            key=self._keyed(name),
            placeholder=detected,
            help="Choose several, or type a pattern such as `2026*`.",
            accept_new_options=True,
            select_all=False,  # it would list today's sheets beside the choice of all
        )

    def _number(self, label: str, name: str, least: int, found: dict[str, Any], help: str) -> None:
        detected = str(found[name] or "None")
        st.number_input(label, least, value=None, key=self._keyed(name), placeholder=detected, help=help)

    def _text(self, label: str, name: str, detected: str, help: str) -> None:
        st.text_input(label, key=self._keyed(name), placeholder=detected, help=help)
