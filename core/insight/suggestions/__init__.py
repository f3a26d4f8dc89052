"""From what a person points at to ranked steps, and from a sample to what looks wrong in it."""

from collections.abc import Iterator

from ..profile import known
from ..view import View
from .faults import Fault, column_faults, faults
from .for_columns import column_ideas, several_ideas
from .for_rows import part_ideas, row_ideas, value_ideas
from .for_text import text_ideas
from .ideas import Card, Idea, tried
from .selection import Selection

__all__ = ["Card", "Fault", "Selection", "faults", "forget", "suggest"]

MOST_CARDS = 6


def suggest(view: View, selection: Selection, most: int = MOST_CARDS) -> list[Card]:
    return tried(view, _ideas(view, selection), most) if view.rows and selection.fits(view) else []


def forget() -> None:
    """Let go of the cells of every sample seen so far."""
    known.cache_clear()
    column_faults.cache_clear()


def _ideas(view: View, selection: Selection) -> Iterator[Idea]:
    if selection.rows:
        return row_ideas(view, selection.rows)
    if len(selection.columns) > 1:
        return several_ideas([view.profile(name) for name in selection.columns])
    profile = view.profile(selection.column)
    if selection.spans:
        return text_ideas(profile, selection.spans)
    if selection.part:
        return part_ideas(profile, selection.part)
    return value_ideas(profile, condition) if (condition := selection.condition(view)) else column_ideas(profile)
