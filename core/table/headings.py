"""Column names from a header of several rows."""

from collections.abc import Sequence
from itertools import zip_longest


def joined(header: Sequence[Sequence[str]]) -> list[str]:
    """A name in an upper row also covers the named columns to its right, up to the next name in that row or above."""
    names: list[str] = []
    carried = [""] * (len(header) - 1)
    for *upper, lowest in zip_longest(*header, fillvalue=""):
        own = [cell.strip() for cell in upper]
        start = next((level for level, cell in enumerate(own) if cell), len(own))
        carried = [*carried[:start], *own[start:]]
        parts = [*carried, lowest.strip()] if lowest.strip() or any(own) else []
        names.append(" ".join(dict.fromkeys(filter(None, parts))))
    return names
