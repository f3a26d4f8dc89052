"""A dataset as the engine sees it: where its rows come from, and what is done to them."""

from dataclasses import dataclass, field

from ..recipes.recipe import Recipe
from ..storage.source import Source


@dataclass(frozen=True)
class Lineage:
    input: "Source | Lineage"
    recipe: Recipe = field(default_factory=Recipe)
    name: str = ""
    id: int = 0  # the caller's own, by which inferred types are handed back

    @property
    def source(self) -> Source:
        return self.input if isinstance(self.input, Source) else self.input.source
