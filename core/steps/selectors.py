"""Ways to name several columns at once: `a`, `a~d` and `q*`."""

from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ..errors import PrepworkError
from ..table import Table


@dataclass(frozen=True)
class Between:
    first: str
    last: str

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"


@dataclass(frozen=True)
class Like:
    like: str

    def __str__(self) -> str:
        return "all columns" if self.like == "*" else self.like


Selector = str | Between | Like


def selected(table: Table, selectors: Iterable[Selector]) -> list[str]:
    """The names, each once, in the order listed."""
    return list(dict.fromkeys(name for selector in selectors for name in _names(table, selector)))


def _names(table: Table, selector: Selector) -> list[str]:
    if isinstance(selector, str):
        return [table.column(selector).name]
    if isinstance(selector, Between):
        start, end = sorted(table.names.index(table.column(name).name) for name in (selector.first, selector.last))
        return table.names[start : end + 1]
    names = [name for name in table.names if fnmatchcase(name, selector.like)]
    if not names:
        raise PrepworkError(f"no column matches {selector.like}.")
    return names
