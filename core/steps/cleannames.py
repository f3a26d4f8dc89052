import re
import unicodedata
from typing import ClassVar, Literal

import regex
from pydantic import Field

from ..matching import distinct_names
from ..table import Table, renamed
from .step import Step

_SIGNS = {"%": " percent ", "#": " number ", "&": " and ", "'": "", "’": ""}


class CleanNames(Step):
    """Give all columns tidy names in one style.

    Example: cleannames style: title
    """

    verb = "cleannames"
    title = "Clean all column names"
    known_as: ClassVar = ("snake case", "tidy headers", "normalise names")
    labels: ClassVar = {
        "snake": "unit_price",
        "title": "Unit Price",
        "camel": "unitPrice",
        "spaces": "Only tidy the spaces",
    }

    style: Literal["snake", "title", "camel", "spaces"] = Field(default="snake", title="Style")

    def summary(self) -> str:
        return (
            "Tidy the spaces in all column names"
            if self.style == "spaces"
            else f"Name all columns like {self.labels[self.style]}"
        )

    def apply(self, table: Table) -> Table:
        cleaned = [self._cleaned(name) or "column" for name in table.names]
        names = distinct_names(
            cleaned, "{}_{}" if self.style == "snake" else "{}{}" if self.style == "camel" else "{} {}", 2
        )
        for old, wanted, new in zip(table.names, cleaned, names, strict=True):
            table = table.note(f'"{wanted}" is taken, so "{old}" is called "{new}".') if new != wanted else table
        return table.with_columns(renamed(table.columns, names))

    def _cleaned(self, name: str) -> str:
        if self.style == "spaces":
            return " ".join(name.split())
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name).translate(str.maketrans(_SIGNS))
        if self.style != "title":  # Latin letters lose their accents
            name = re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFKD", name))
        words = regex.findall(r"[\p{L}\p{M}\p{N}]+", unicodedata.normalize("NFC", name).lower())
        if self.style == "snake":
            return "_".join(words)
        capitalised = [word.capitalize() for word in words]
        return " ".join(capitalised) if self.style == "title" else "".join(words[:1] + capitalised[1:])
