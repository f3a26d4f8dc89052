"""How numbers are spelled in text: `1234.5`, `$1,234.50`, `1.234,50 €`, `(12)`, `5%`."""

import re
from dataclasses import dataclass
from functools import cache

import polars as pl

from ..errors import PrepworkError

INTEGER = r"^[+-]?[0-9]+$"
PLAIN = r"^[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]{1,3})?$"

_LAYOUT = re.compile(r"([^#0]*?) ?([#0](?:[#0.,' ]*[#0])?) ?([^#0]*)")
_GROUP_MARKS = {" ": r"[ \u00a0\u202f]", "'": "['’]", ",": ",", ".": r"\."}


@dataclass(frozen=True)
class NumberFormat:
    group: str
    point: str
    symbol: str

    @property
    def pattern(self) -> str:
        """Grouping and a currency sign may be left out, but a percent sign changes the value."""
        grouped = rf"[1-9][0-9]{{0,2}}(?:{_GROUP_MARKS[self.group]}[0-9]{{3}})+|" if self.group else ""
        point = re.escape(self.point)
        digits = rf"(?:(?:{grouped}[0-9]+)(?:{point}[0-9]+)?|{point}[0-9]+)"
        sign, symbol = "[-+−]", re.escape(self.symbol)
        if self.symbol == "%":
            amount, signed = rf"{digits}\s*%", ""
        else:
            amount = rf"(?:{symbol}\s*{digits}|{digits}\s*{symbol}|{digits})"
            signed = rf"|{symbol}\s*{sign}{digits}|{symbol}\s*\({digits}\)"
        return rf"^\s*(?:{sign}?{amount}|{amount}-|\({amount}\){signed})\s*$"

    def plain(self, text: pl.Expr) -> pl.Expr:
        """Text that fits this format, spelled as a plain number."""
        if self.symbol:
            text = text.str.replace(self.symbol, "", literal=True)
        sign = pl.when(text.str.contains(r"[-−(]")).then(pl.lit("-")).otherwise(pl.lit(""))
        digits = text.str.replace_all(f"[^0-9{self.point}]+", "").str.replace(self.point, ".", literal=True)
        return sign + digits + pl.lit("e-2" if self.symbol == "%" else "")


@cache
def number_format(layout: str) -> NumberFormat:
    """Read a layout such as `$#,##0.00` or `#.##0,00`."""
    match = _LAYOUT.fullmatch(layout)
    if not match:
        raise PrepworkError(f'"{layout}" is not a number format. Write one like #,##0.00 or #.##0,00.')
    before, digits, after = match.groups()
    grouping = re.search(r"#([.,' ])[#0]{2}0", digits) or re.search(r"([.,' ])#{3}(?=[.,]|$)", digits[:5])
    group = grouping[1] if grouping else ""
    marks = [mark for mark in digits if mark in ".," and mark != group]
    return NumberFormat(group, marks[-1] if marks else "," if group == "." else ".", before or after)
