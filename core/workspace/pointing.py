"""What one person points at in one sample, the steps that this suggests, and how they have narrowed the view."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from ..engine.sample import Sample
from ..errors import PrepworkError
from ..formulas.spelling import quote_column
from ..insight.effect import Effect
from ..insight.examples import by_example
from ..insight.sheet import Sheet
from ..insight.suggestions import Card, Fault, Selection, faults, suggest
from ..insight.view import View
from ..steps.derive import Derive

__all__ = ["Card", "Examples", "Fault", "Pointing", "Selection", "Sheet"]

_FIRST_CARDS, _ALL_CARDS = 5, 15


@dataclass
class Examples:
    """A column that is being made by example."""

    view: View
    columns: tuple[str, ...]
    name: str
    typed: dict[int, str] = field(default_factory=dict)
    formula: str | None = None
    offered: list[int] = field(default_factory=list)  # rows worth the next example
    problem: str | None = None

    def __post_init__(self) -> None:
        self.offered = self.view.texts(self.columns[0]).is_not_null().arg_true().head(1).to_list()

    def give(self, row: int, text: str) -> None:
        """Empty text takes an example back."""
        self.typed = {place: typed for place, typed in (self.typed | {row: text}).items() if typed}
        self.formula = self.problem = None
        if not self.typed:
            self.offered = [row]
            return
        try:
            guess = by_example(self.view.table, self.typed, self.columns)
            self.formula, self.offered = guess.formula, guess.doubtful[:3]
        except PrepworkError as error:
            self.problem = str(error)

    def inputs(self, row: int) -> list[str]:
        return [self.view.texts(name)[row] or "" for name in self.columns[:3]]

    def guessed(self, row: int) -> str | None:
        after = self.step.apply(self.view.table)
        return View(after).texts(self.step.writes(self.view.table, after)[0])[row]  # type: ignore[no-any-return]

    @property
    def step(self) -> Derive:
        """Until there is a formula, an empty column in the right place."""
        return Derive(value=self.formula or f"LEFT({quote_column(self.columns[-1])}, 0)", as_=self.name)


class Pointing:
    def __init__(self, sample: Sample) -> None:
        self.sample, self.view = sample, sample.view
        self.selection: Selection | None = None
        self.cards: list[Card] = []
        self.has_more = False
        self.only = False  # whether the view is narrowed to the highlighted rows, or to those that a preview affects
        self.highlighted: pl.Series | None = None

    def select(self, selection: Selection | None, *, more: bool = False) -> None:
        self.selection = selection if selection and selection.fits(self.view) else None
        self.highlighted = self.selection.highlighted(self.view) if self.selection else None
        self.cards = suggest(self.view, self.selection, _ALL_CARDS if more else _FIRST_CARDS) if self.selection else []
        self.has_more = not more and len(self.cards) == _FIRST_CARDS
        self.only &= self.highlighted is not None and not (self.selection and self.selection.rows)

    @cached_property
    def faults(self) -> list[Fault]:
        return faults(self.view)

    def narrowing(self, effect: Effect | None) -> tuple[str, pl.Series] | None:
        """The rows that the view can be narrowed to, and what they are called."""
        word, rows = ("affected", effect.affected) if effect else ("highlighted", self.highlighted)
        return (word, rows) if rows is not None and rows.any() and not rows.all() else None

    def sheet(self, effect: Effect | None, search: str, shown: Sample) -> Sheet:
        narrowing = self.narrowing(effect)
        only = narrowing[1] if narrowing and self.only else None
        if search:
            views = dict.fromkeys(effect.layout.values() if effect else [self.view])
            found = pl.select(pl.any_horizontal(*(view.containing(search) for view in views))).to_series()
            only = found if only is None else only & found
        return Sheet(self.view, effect, shown.doubts, None if effect else self.highlighted, only)
