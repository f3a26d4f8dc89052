from typing import ClassVar, Literal

from pydantic import Field

from ..wording import listed
from .parameters import Columns
from .set import Set
from .shorthand import Shorthand
from .step import Step

Way = Literal[
    "trimwhitespace", "uppercase", "lowercase", "propercase", "trimquotes", "removewhitespace", "removesymbols"
]

_WAYS = {
    "trimwhitespace": ("TRIM", "Trim spaces"),
    "uppercase": ("UPPER", "Use capitals"),
    "lowercase": ("LOWER", "Use small letters"),
    "propercase": ("PROPER", "Capitalise each word"),
    "trimquotes": ("TRIMQUOTES", "Trim quotes"),
    "removewhitespace": ("REMOVEWHITESPACE", "Remove all spaces"),
    "removesymbols": ("REMOVESYMBOLS", "Remove symbols"),
}


class TextFormat(Shorthand):
    """Trim text, change its letter case, or remove its spaces or symbols.

    Example: textformat col: region, rep type: propercase
    """

    verb = "textformat"
    title = "Format text"
    known_as: ClassVar = ("trim", "uppercase", "lowercase", "proper case", "clean text", "remove spaces")
    labels: ClassVar = {way: label for way, (_, label) in _WAYS.items()}

    col: Columns = Field(title="Columns", min_length=1)
    type: Way = Field(title="Change")

    def summary(self) -> str:
        return f"{_WAYS[self.type][1]} in {listed(self.col)}"

    def in_full(self) -> Step:
        return Set(col=self.col, value=f"{_WAYS[self.type][0]}($col)")
