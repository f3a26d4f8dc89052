"""The grammar of delimited text, as expressions that both Python and Polars can run.

A quote opens a cell only at the cell's start, and only if it is properly closed. Any other quote is text, so it can
swallow no rows.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

_INSIDE = r'[^"]*(?:""[^"]*)*'
_LINE_END = r"(?:\r\n|\n|\r)"


@dataclass(frozen=True)
class Block:
    """Whole rows that go by the book. Rows are given by their place in it."""

    data: bytes
    rest: bytes = b""  # the start of a row that goes on in the next block
    longest: int = 0  # no stretch between two quotes that holds a line break is longer
    unclosed: Sequence[int] = ()  # the rows with a quote that was not properly closed
    stand_in: str = ""  # what has taken the place of quotes that are text
    masked: Sequence[int] = ()  # the rows that have it
    lines: int | None = None  # if they were counted


@dataclass(frozen=True)
class Quoting:
    separator: str

    @cached_property
    def mark(self) -> str:
        return f"\\x{ord(self.separator):02x}"

    @cached_property
    def _padding(self) -> str:
        return "" if self.separator == " " else " *"

    @cached_property
    def _cell(self) -> str:
        return rf'(?:"{_INSIDE}"{self._padding}|[^"{self.mark}\r\n][^{self.mark}\r\n]*|)'

    @cached_property
    def row(self) -> str:
        """One row with its line end. Where its quotes make no sense, that is one line."""
        return rf"{self._cell}(?:{self.mark}{self._cell})*{_LINE_END}|[^\r\n]*{_LINE_END}"

    @cached_property
    def row_or_start(self) -> str:
        """For Polars: also the start of a row whose quoted cell goes on in the next block."""
        return rf'(?:{self._cell}{self.mark})*"{_INSIDE}\z|{self.row}'

    @cached_property
    def unfinished(self) -> str:
        return rf'^(?:{self._cell}{self.mark})*"{_INSIDE}$'

    @cached_property
    def by_the_book(self) -> str:
        """A row that Polars reads right: quotes stand only around cells."""
        cell = rf'(?:[^"{self.mark}\r\n]*|"{_INSIDE}")'
        return rf"^{cell}(?:{self.mark}{cell})*$"

    @cached_property
    def quoted(self) -> str:
        return f'"{_INSIDE}"'

    @cached_property
    def _cells(self) -> re.Pattern[str]:
        return re.compile(rf'(?:{self._padding}"({_INSIDE})"{self._padding}|([^{self.mark}]*)){self.mark}')

    def split(self, row: str) -> tuple[list[str], bool]:
        """Its cells, and whether one starts with a quote that is not properly closed."""
        if '"' not in row:
            return row.split(self.separator), False
        cells = self._cells.findall(row + self.separator)
        return [bare or inside.replace('""', '"') for inside, bare in cells], any(b[:1] == '"' for _, b in cells)

    def rows(self, text: str) -> Iterator[str]:
        """Each with its line end."""
        return (match[0] for match in re.finditer(self.row, text if text.endswith(("\n", "\r")) else text + "\n"))
