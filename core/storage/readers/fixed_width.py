"""Text whose columns are lined up with spaces."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain, islice, pairwise

import polars as pl

from ...errors import PrepworkError
from ...table import ROW
from ...wording import listed
from ..options import ReadOptions
from .delimited import lines_of
from .gathering import Gathering
from .layout import find_layout, rows_needed
from .reading import Keep, Mishap, Reading, field, numbered
from .text import Text

_RULE = r"^\s*[-=]{2,}[-=+\s]*$"  # a line of dashes, as under the header of a report, counts as blank
_LOOKED_AT = 2000
_LONGEST_LINE = 10_000


def find_widths(start: str, *, surely: bool) -> tuple[int, ...]:
    """The widths of the columns; none unless spaces clearly line them up, or the caller is sure that they do."""
    lines = [line.rstrip() for line in islice(start.splitlines(), _LOOKED_AT)]
    if not lines or max(map(len, lines)) > _LONGEST_LINE or "\t" in lines[-1]:
        return ()
    # A title's own gaps would hide those of the table. That starts after a blank line, with a row that has no number.
    headers = (place for place in range(1, min(len(lines), 10)) if lines[place] and not lines[place - 1])
    top = max((place for place in headers if "  " in lines[place] and not re.search(r"\b\d", lines[place])), default=0)
    return _widths([line for line in lines[top:] if line], surely=surely)


def _widths(lines: list[str], *, surely: bool) -> tuple[int, ...]:
    rule = next((line for line in lines[:10] if re.match(_RULE, line) and " " in line.strip()), None)
    first = next((place for place, line in enumerate(lines[:10]) if re.search(r"\S  +\S", line)), 0)
    lines = [line for line in lines[first:] if not re.match(_RULE, line)]
    if not lines or not (surely or rule or (len(lines) > 2 and sum("  " in line for line in lines) * 2 >= len(lines))):
        return ()
    length = max(map(len, lines))
    places = zip(*(line.ljust(length) for line in lines), strict=True)
    runs = [match.span() for match in re.finditer(r"\S+", rule or "".join(max(place) for place in places))]
    # A single space parts two columns only if the first line and most others have something in both.
    starts = [
        start
        for (left, gap), (start, end) in pairwise(runs)
        if rule or start - gap > 1 or all(_is_column(lines, *span) for span in ((left, gap), (start, end)))
    ]
    return tuple(end - start for start, end in pairwise([0, *starts, length])) if starts else ()


def _is_column(lines: Sequence[str], start: int, end: int) -> bool:
    return bool(lines[0][start:end].strip()) and sum(bool(line[start:end].strip()) for line in lines) * 2 > len(lines)


def read(text: Text, widths: Sequence[int], options: ReadOptions, keep: Keep, most: int | None) -> Reading:
    if not widths:
        raise PrepworkError("spaces do not line up any columns in it. Give their widths.")
    starts = [0, *accumulate(widths[:-1])]
    line, lengths = pl.col("line"), [*widths[:-1], None]  # the last column takes the rest, so that nothing is cut off
    cells = [
        line.str.slice(start, length).str.strip_chars().replace("", None).alias(field(position))
        for position, (start, length) in enumerate(zip(starts, lengths, strict=True))
    ]
    cuts_a_word = pl.any_horizontal(False, *(line.str.slice(at - 1, 2).str.contains(r"\S\S") for at in starts[1:]))
    cuts = Mishap("text across the edge of two columns, so check the widths")
    gathering, next_row = None, 1
    for block in chain([text.first], text):
        lines = numbered(lines_of(block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")), next_row)
        lines, next_row = lines.with_columns(line.str.replace(_RULE, "")), next_row + lines.height
        if gathering is None:
            top = lines.head(rows_needed(options)).select(line, cuts_a_word.alias("cut"), *cells).fill_null("").rows()
            layout = find_layout([[whole] if cut and not options.widths else own for whole, cut, *own in top], options)
            gathering = Gathering(layout, one_column=False)
        lines = lines.filter(pl.col(ROW) > layout.rows_above)
        if not options.widths:
            cuts.add(lines.filter(cuts_a_word)[ROW])
        gathering.add(lines.select(ROW, *cells), keep)
        if gathering.has_enough(most):
            break
    assert gathering
    notes = [*cuts.notes(), *text.notes]
    if not options.widths:
        notes.insert(0, f"it has no separator, and was cut into columns of {listed(widths, most=20)} characters.")
    found = {"separator": "fixed", "widths": widths, "encoding": text.encoding}
    return gathering.reading("fixed width", found, notes, ended=text.ended)
