"""Files as they will be read, with the choices that can change that."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import streamlit as st

from core.errors import PrepworkError
from core.workspace.editor import Sample, Survey
from core.workspace.standalone import ReadOptions

from ..server.lifespan import workspace
from .grid import grid
from .pickers import pick_read_options
from .shell import show_warnings, showing_errors


def source_preview(files: Sequence[Path], start: ReadOptions, key: str, *, fixed: bool = False) -> ReadOptions | None:
    """Returns the options, if the files can be read with them."""
    sources, detected = workspace().sources, None
    with st.spinner("Reading", show_time=True), suppress(PrepworkError):  # other options may cure it
        detected = sources.preview(files)
    with showing_errors():
        found, sheets = (detected.found, detected.facts.sheets) if detected else (None, [])
        options = start if fixed else pick_read_options(start, found, sheets, key)
        sample = sources.preview(files, options)
        show_sample(sample, f"{key}-grid")
        return options
    return None


def show_sample(sample: Sample, key: str, survey: Survey | None = None) -> None:
    show_warnings([*sample.facts.notes, *sample.doubts.values()])
    grid(sample.view, key, version=sample.key, doubts=sample.doubts)
    st.caption(sample.caption(survey))
