"""A source as it will be read, with the choices that can change that."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import streamlit as st

from core.errors import PrepworkError
from core.insight.sheet import Sheet
from core.workspace.editor import Sample, Survey
from core.workspace.standalone import ReadOptions

from ..server.lifespan import workspace
from .grid import grid
from .read_options import OptionsForm
from .shell import plain, show_warnings, showing_errors


def source_preview(
    files: Sequence[str], start: ReadOptions, key: str, *, fixed: bool = False, of: int | None = None
) -> ReadOptions | None:
    """Returns the options, if the source can be read with them."""
    sources, form, inputs = workspace().sources, OptionsForm(start, key), st.container()
    options = sample = None
    with showing_errors(), st.spinner("Reading", show_time=True):
        sample = sources.preview(files, form.options(), of=of)
        options = form.options()
    if sample:
        if sample.reading and sample.reading.title and options and options.header_row and not options.keep_title:
            st.caption(f"Skipped above the header: {plain(' / '.join(sample.reading.title.splitlines())[:300])}")
        show_sample(sample, f"{key}-grid")
    elif files:
        with suppress(PrepworkError):  # to know which inputs could cure it
            sample = sources.preview(files, ReadOptions(connection=start.connection), of=of)
    if not fixed:
        with inputs:
            form.draw(sample)
    return options


def show_sample(
    sample: Sample, key: str, survey: Survey | None = None, on_trace: Callable[[int, str], None] | None = None
) -> None:
    show_warnings([*sample.facts.notes, *sample.doubts.values()])
    grid(Sheet(sample.view, doubts=sample.doubts), key, version=sample.key, on_trace=on_trace)
    st.caption(sample.caption(survey))
