"""How dates and times are spelled in text: ISO, or format letters such as `dd/MM/yyyy`."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

import polars as pl

from ..errors import PrepworkError

Grain = Literal["date", "datetime", "time"]

_CLOCK = r"[0-9]{1,2}:[0-5][0-9](?::[0-5][0-9](?:\.[0-9]{1,9})?)?"
_OFFSET = r"(?:Z|[+-][0-9]{2}(?::?[0-9]{2})?)"
ISO_DAY = rf"^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}(?:[T ]{_CLOCK}(?: ?{_OFFSET})?)?$"
ISO_TIME = rf"^{_CLOCK}$"

_NUMBER, _WORD = "[0-9]{1,2}", "[A-Za-z]{3,9}"
# Letters: what they match, and how Polars reads and writes them.
_LETTERS = {
    "yyyy": ("[0-9]{4}", "%Y", "%Y"),
    "yy": ("[0-9]{2}", "%y", "%y"),
    "M": (_NUMBER, "%m", "%-m"),
    "MM": (_NUMBER, "%m", "%m"),
    "MMM": (_WORD, "%B", "%b"),
    "MMMM": (_WORD, "%B", "%B"),
    "d": (_NUMBER, "%d", "%-d"),
    "dd": (_NUMBER, "%d", "%d"),
    "D": ("[0-9]{1,3}", "%j", "%-j"),
    "EEE": (_WORD, "%A", "%a"),
    "EEEE": (_WORD, "%A", "%A"),
    "H": (_NUMBER, "%H", "%-H"),
    "HH": (_NUMBER, "%H", "%H"),
    "h": (_NUMBER, "%I", "%-I"),
    "hh": (_NUMBER, "%I", "%I"),
    "a": ("[AaPp][Mm]", "%p", "%p"),
    "m": (_NUMBER, "%M", "%-M"),
    "mm": (_NUMBER, "%M", "%M"),
    "s": ("[0-5]?[0-9]", "%S", "%-S"),
    "ss": ("[0-5][0-9]", "%S", "%S"),
    "SSS": ("[0-9]{3}", "%3f", "%3f"),
    "Z": (_OFFSET, "%#z", "+0000"),
    "XXX": (_OFFSET, "%#z", "+00:00"),
}
_TOKEN = re.compile(r"'[^']*'|([A-Za-z])\1*|.", re.DOTALL)
_ANY_SEPARATOR = "[^0-9A-Za-z]+"
_VENDOR_LETTERS = {"shortMonth": "MMM", "month": "MMMM", "mm": "MM", "MM": "mm", "SS": "ss", "sss": "SSS"}


@dataclass(frozen=True)
class DateFormat:
    tokens: tuple[str, ...]

    def has(self, letters: str) -> bool:
        return any(token in _LETTERS and token[0] in letters for token in self.tokens)

    @property
    def grain(self) -> Grain:
        if not self.has("yMdD"):
            return "time"
        return "datetime" if self.has("Hhms") else "date"

    @property
    def pattern(self) -> str:
        parts = [_LETTERS[token][0] if token in _LETTERS else _literal_pattern(token) for token in self.tokens]
        # With no separator between two numbers, only their width tells where one ends.
        pattern = re.sub(r"\{1,2\}(?=\[0)", "{2}", "".join(parts))
        return r"^\s*" + re.sub(r"(?<=\})\[0-9\]\{1,2\}", "[0-9]{2}", pattern) + r"\s*$"

    def read(self, text: pl.Expr) -> pl.Expr:
        """The text as a date, a time or both; missing where it is no real one in this format."""
        if self.has("h") and not self.has("a"):
            raise PrepworkError("a date format with h (1 to 12) needs a (AM or PM). For 24 hours, write HH.")
        text = pl.when(text.str.contains(self.pattern)).then(text.str.strip_chars())
        layout = "".join(_LETTERS[token][1] if token in _LETTERS else _literal(token) for token in self.tokens)
        if "*" in self.tokens:
            text, layout = text.str.replace_all(_ANY_SEPARATOR, " "), re.sub("[^%#0-9A-Za-z]+", " ", layout)
        # Polars wants every part, so supply those that the format leaves out.
        needed = [("y", "%Y", "1970"), ("MD", "%m", "1"), ("dD", "%d", "1")]
        if self.grain != "date":
            needed += [("Hh", "%H", "0"), ("m", "%M", "0")]
        for letters, part, default in needed:
            if not self.has(letters):
                text, layout = text + f"|{default}", f"{layout}|{part}"
        moments = text.str.to_date(layout, strict=False) if self.grain == "date" else _to_datetime(text, layout)
        if "yy" in self.tokens:  # Polars takes 69 for 2069
            moments = pl.when(moments.dt.year() == 2069).then(moments.dt.offset_by("-100y")).otherwise(moments)
        return moments.dt.time() if self.grain == "time" else moments

    def write(self, moments: pl.Expr) -> pl.Expr:
        layout = "".join(_LETTERS[token][2] if token in _LETTERS else _literal(token) for token in self.tokens)
        return moments.dt.strftime(layout)


def _literal(token: str) -> str:
    return (token[1:-1] or "'" if len(token) > 1 else token).replace("%", "%%")


def _literal_pattern(token: str) -> str:
    return _ANY_SEPARATOR if token == "*" else re.escape(_literal(token).replace("%%", "%"))


def _to_datetime(text: pl.Expr, layout: str) -> pl.Expr:
    """A time with an offset keeps its instant, as UTC."""
    moments = text.str.to_datetime(layout, time_unit="us", strict=False)
    return moments.dt.replace_time_zone(None) if "%#z" in layout else moments


@cache
def date_format(letters: str) -> DateFormat:
    tokens = tuple(match[0] for match in _TOKEN.finditer(letters))
    for token in tokens:
        if token.isascii() and token.isalpha() and token not in _LETTERS:
            raise PrepworkError(
                f'"{token}" means nothing in the date format "{letters}". Use yyyy for the year, MM the month, '
                "dd the day, EEEE the weekday, HH the hour, mm the minute and ss the second, "
                "and put other letters in single quotes."
            )
    found = DateFormat(tokens)
    if found.has("m") and found.has("yd") and not found.has("MHh"):
        raise PrepworkError(f'in the date format "{letters}", mm is the minute. Write MM for the month.')
    if not any(token in _LETTERS for token in tokens):
        raise PrepworkError(f'"{letters}" is not a date format. Write one like dd/MM/yyyy.')
    return found


def from_vendor_letters(letters: str) -> str:
    """Trifacta's type formats swap the meanings of mm and MM."""
    return re.sub("|".join(_VENDOR_LETTERS), lambda match: _VENDOR_LETTERS[match[0]], letters)


def read_iso(text: pl.Expr, grain: Grain) -> pl.Expr:
    text = pl.when(text.str.contains(ISO_TIME if grain == "time" else ISO_DAY)).then(text)
    if grain == "date":
        return text.str.to_date("%Y-%m-%d", strict=False)
    if grain == "time":
        return pl.coalesce(text.str.to_time(layout, strict=False) for layout in ("%H:%M:%S%.f", "%H:%M"))
    text = text.str.replace("T", " ", literal=True)
    zoned = text.str.contains(rf":.*{_OFFSET}$")
    spellings = [
        (~zoned & (text.str.len_bytes() > 16), " %H:%M:%S%.f"),
        (~zoned & text.str.len_bytes().is_between(11, 16), " %H:%M"),
        (text.str.len_bytes() == 10, ""),
        (zoned, " %H:%M:%S%.f%#z"),
        (zoned & ~text.str.contains(" [0-9]+:[0-9]+:"), " %H:%M%#z"),
    ]
    return pl.coalesce(_to_datetime(pl.when(fits).then(text), f"%Y-%m-%d{clock}") for fits, clock in spellings)
