"""Naming single rows in a step."""

import polars as pl

from ..formulas.spelling import quote
from ..table import ROW, Texts
from .conditions import has_text, holds, is_one_of
from .view import View

MOST_PINPOINTED = 200
NO_WAY_TO_NAME = (
    f"A step can name up to {MOST_PINPOINTED} rows, each unlike all others. For a group's row, draw a new sample here "
    "first, so that it holds all groups."
)

_MOST_LISTED = 20
_COLUMNS_TRIED = 40
_LONGEST_KEY = 60


def pinpoint(view: View, positions: list[int]) -> str | None:
    """A condition for these rows and no others, in the sample or beyond it. None if there is no sure one.

    Their numbers come with a telling value, so that it meets no stranger in another file, or in next week's.
    """
    numbers = view.frame[ROW].gather(positions).sort()
    if len(positions) > MOST_PINPOINTED or (numbers.has_nulls() and not view.is_whole):
        return None
    tests = [] if numbers.has_nulls() else [_numbered(numbers.unique(maintain_order=True).to_list())]
    chosen = pl.int_range(view.rows, eager=True).is_in(positions)
    alike = view.frame[ROW].is_null() if numbers.has_nulls() else view.frame[ROW].is_in(numbers.implode())
    for place, name in enumerate(_telling(view, positions)):
        texts = view.texts(name).gather(positions).unique(maintain_order=True)
        fewer = alike & view.texts(name).is_in(texts.implode(), nulls_equal=True)
        is_key = numbers.has_nulls() and isinstance(view.table.cells(name), Texts)  # as a group's are
        if not place or is_key or fewer.sum() < alike.sum():
            literals = ["NULL()" if text is None else quote(text) for text in texts]
            alike, tests = fewer, [*tests, has_text(name, texts[0]) if len(texts) == 1 else is_one_of(name, literals)]
    if holds(view.table, condition := " && ".join(tests)).equals(chosen):
        return condition
    each = [pinpoint(view, [position]) for position in positions] if 1 < len(positions) <= _MOST_LISTED else [None]
    return " || ".join(map(str, each)) if all(each) else None


def _numbered(rows: list[int]) -> str:
    if len(rows) > 2 and rows[-1] - rows[0] == len(rows) - 1:
        return f"$sourcerownumber >= {rows[0]} && $sourcerownumber <= {rows[-1]}"
    return f"IN($sourcerownumber, {rows})" if rows[1:] else f"$sourcerownumber == {rows[0]}"


def _telling(view: View, positions: list[int]) -> list[str]:
    """Short, varied and as written in the source first. A computed value may be another on all of the data."""

    def rank(name: str) -> tuple[bool, bool, int]:
        is_short = 0 < len(view.texts(name)[positions[0]] or "") <= _LONGEST_KEY
        return not isinstance(view.table.cells(name), Texts), not is_short, -view.profile(name).distinct

    return sorted(view.table.names[:_COLUMNS_TRIED], key=rank)
