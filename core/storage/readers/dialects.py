"""What the start of a text file says about its separator."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

from ..options import Area, ReadOptions
from .layout import Layout, Row, filled, find_layout, rows_needed
from .quoting import Quoting

ONE_COLUMN = "\x1f"

_SEPARATORS = "\t;|,"  # on a tie the comma loses, since it is common inside values
_RARE_SEPARATORS = "~^\x01"
_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}


@dataclass(frozen=True)
class Split:
    """The first rows, as one separator cuts them."""

    quoting: Quoting
    written: list[str]
    rows: list[Row]
    stray_quotes: int

    @classmethod
    def of(cls, text: str, separator: str, most: int) -> "Split":
        quoting = Quoting(separator)
        written = list(islice(quoting.rows(text), most))
        cut = [quoting.split(row.rstrip("\r\n")) for row in written]
        return cls(quoting, written, [cells for cells, _ in cut], sum(stray for _, stray in cut))

    @property
    def regularity(self) -> tuple[bool, bool, float]:
        """Whether quotes make sense, whether every row is split, and the share of rows with the commonest width."""
        widths = [len(row) for row in self.rows if filled(row)]
        split = Counter(width for width in widths if width > 1)
        if not split:
            return False, False, 0
        return self.stray_quotes * 2 < len(widths), split.total() == len(widths), max(split.values()) / len(widths)


@dataclass(frozen=True)
class Dialect:
    split: Split
    layout: Layout
    notes: list[str]

    @property
    def separator(self) -> str:
        return self.split.quoting.separator

    @property
    def above(self) -> str:
        """The text before the first row of data."""
        return "".join(self.split.written[: self.layout.rows_above])

    @property
    def table(self) -> list[Row]:
        """The header and the first rows below it."""
        return [row for row in self.split.rows[max(self.layout.header_row - 1, 0) :] if filled(row)]

    @property
    def is_delimited(self) -> bool:
        """Whether the separator cuts a header, and not just some values below one that spaces line up."""
        layout, (_, cuts_all, evenness) = self.layout, self.split.regularity
        if self.separator == ONE_COLUMN or (layout.title and (evenness < 0.8 or "  " in layout.title.splitlines()[-1])):
            return False
        return len(layout.names) > 1 or (cuts_all and evenness == 1)

    @property
    def spaced(self) -> bool:
        """Whether a space follows every separator, and so belongs to it."""
        header, *rows = self.table or [[]]
        cells = [cell for row in rows for cell in row[1:] if cell]
        in_header = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        return in_header and sum(cell.startswith(" ") for cell in cells) * 2 > len(cells)


def sniff(text: str, options: ReadOptions) -> Dialect:
    most = rows_needed(options)
    declared = re.match(r'"?sep=([ -~\t])"?\s*[\r\n]', text)
    given = options.separator or (declared and declared[1] != '"' and declared[1])
    splits = [Split.of(text, mark, most) for mark in given or _SEPARATORS if given or mark in text]
    rare = [] if given else [Split.of(text, mark, most) for mark in _RARE_SEPARATORS if mark in text[:1000]]
    splits = [*splits, *(split for split in rare if all(split.regularity) and split.regularity[2] == 1)]
    if splits:
        best = max(splits, key=lambda split: split.regularity)
        layout = find_layout(best.rows, options)
        has_columns = len(layout.names) != 1 or Area.of(options.range).end_column
        if given or (best.regularity[2] and has_columns and not _is_one_column(best)):
            return Dialect(best, layout, _doubts(best, splits))
    single = Split.of(text, ONE_COLUMN, most)
    layout = find_layout(single.rows, options)
    return Dialect(single, layout, _one_column_doubts(single, layout))


def _is_one_column(split: Split) -> bool:
    """One name, right above values such as `12,50` or `Smith, John`."""
    first, *rest = (row.strip() for row in split.written)
    if split.quoting.separator != "," or "," in first or not first or not all(rest[:1]):
        return False
    return all(re.fullmatch(r'\W{0,2}[0-9][0-9.,]*\W{0,2}|[^,"]+(?:, [^,"]+)?|', row) for row in rest)


def _doubts(best: Split, splits: list[Split]) -> list[str]:
    rivals = [split for split in splits if split is not best and split.regularity == best.regularity == (1, 1, 1)]
    ours, *theirs = (_NAMES.get(mark := split.quoting.separator, repr(mark)) for split in (best, *rivals))
    if theirs and len(best.rows) > 1:
        return [
            f"both {ours} and {theirs[0]} cut it evenly. It was cut at {ours}; if that is wrong, set the separator."
        ]
    return []


def _one_column_doubts(single: Split, layout: Layout) -> list[str]:
    cells = [row[0] for row in single.rows[max(layout.header_row - 1, 0) :] if filled(row)]
    for mark in (*_SEPARATORS, " ", ":"):
        counts = {cell.count(mark) for cell in cells}
        if len(cells) > 2 and len(counts) == 1 and counts.pop() > (mark not in _SEPARATORS):
            return [f'it was read as one column, although every line has "{mark}" as often. Check the separator.']
    return []
