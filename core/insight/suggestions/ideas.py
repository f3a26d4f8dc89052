"""Ideas for steps, and the cards that they become once they have been tried on the sample."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from ...errors import PrepworkError
from ...steps import Step
from ..effect import Effect
from ..view import View


@dataclass(frozen=True)
class Idea:
    score: float  # about 0.9 for what people nearly always want, and 0.3 for what is merely possible
    title: str
    step: Step
    open_ended: bool = False  # the person has yet to type a value, so it leads to its form


@dataclass(frozen=True)
class Card:
    idea: Idea
    effect: Effect

    @cached_property
    def extent(self) -> str:
        return self.effect.extent


def tried(view: View, ideas: Iterable[Idea], most: int) -> list[Card]:
    """The best ideas that work and change something. Of two that do the same, the better one stands."""
    cards: list[Card] = []
    for idea in sorted(ideas, key=lambda idea: -idea.score):
        if len(cards) == most:
            break
        if any(idea.step == card.idea.step for card in cards):
            continue
        try:
            effect = Effect(idea.step, view, View(replace(idea.step.apply(view.table), findings=()).visible()))
        except (PrepworkError, pl.exceptions.PolarsError):
            continue
        if idea.open_ended or not (effect.does_nothing or any(effect.is_like(card.effect) for card in cards)):
            cards.append(Card(idea, effect))
    return cards
