from typing import ClassVar

from pydantic import Field

from ..wording import counted
from .mapvalues import MapValues, in_words
from .parameters import Column, Replacement
from .shorthand import Shorthand
from .step import Step


class Standardize(Shorthand):
    """Find values that are nearly the same, and give each cluster one spelling. Only what you confirm is saved.

    Example: standardize col: region mapping: ['nroth','north'], ['North','north']
    """

    verb = "standardize"
    title = "Standardize"
    aliases: ClassVar = ("standardise",)
    known_as: ClassVar = ("cluster", "misspellings", "typos", "near duplicates", "fuzzy group", "merge similar values")
    wizard = "standardize"

    col: Column = Field(title="Column")
    mapping: tuple[Replacement, ...] = Field(title="Replacements, each as ['old','new']", min_length=1)

    def summary(self) -> str:
        return f"Standardize {counted(len(self.mapping), 'spelling')} in {self.col}: {in_words(self.mapping)}"

    def in_full(self) -> Step:
        return MapValues(col=self.col, mapping=self.mapping)
