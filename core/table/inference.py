"""Which type a column of text has, judged on all of its values."""

import re
from collections import Counter
from dataclasses import dataclass

from .date_formats import ISO_DAY, ISO_TIME
from .tally import VALUE, Tally
from .types import BOOLEAN, DATETIME, FALSE_WORDS, NUMBER, TEXT, TRUE_WORDS, DataType, Kind

_ENOUGH = 0.9
_WORTH_TRYING = 0.3  # of a spread-out look at the column
_CODE = r"^\s*(?:0[0-9]+|[0-9]{39,})\s*$"  # leading zeros, or too long to be exact
_SYMBOLS = "$€£¥₹%"
_POINT_CURRENCIES = ("$", "£", "¥", "₹")
_NUMBER_LAYOUTS = ("#,##0.00", "#.##0,00", "# ##0,00", "# ##0.00", "#'##0.00")
_NUMBER_LIKE = re.compile(rf"[-+−(\s{_SYMBOLS}]*[.,]?[0-9][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?[-)\s{_SYMBOLS}]*")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLOCK = r"(?P<clock>\d{1,2}:\d\d(?P<second>:\d\d(?P<milli>\.\d{3})?)?(?P<half> ?[ap]m)?)"
_DATE_LIKE = re.compile(
    rf"(?:(?P<day>(?:\d{{1,4}}|{_MONTH})(?:(?:[-/.]|,? )(?:\d{{1,4}}|{_MONTH})){{1,2}})(?P<gap>,? |$))?{_CLOCK}?", re.I
)
# The parts of a day, where 1 stands for one or two digits, 4 for four and M for a month's name.
_DAY_ORDERS = {
    "411": ["yyyy MM dd"],
    "114": ["dd MM yyyy", "MM dd yyyy"],
    "111": ["dd MM yy", "MM dd yy"],
    "1M4": ["dd MMM yyyy"],
    "1M1": ["dd MMM yy"],
    "M14": ["MMM dd yyyy"],
    "4M1": ["yyyy MMM dd"],
    "M4": ["MMM yyyy"],
}


@dataclass(frozen=True)
class Inference:
    type: DataType = TEXT
    settled: bool = True  # False while there are no values, or they leave a doubt
    doubt: str | None = None  # completes a sentence that starts with the column's name


def infer(values: Tally) -> Inference:
    """The type that all filled values fit, else the one that most do."""
    seen = values.seen
    if not seen:
        return Inference(settled=False)
    enough = len(seen) * _WORTH_TRYING
    if sum(bool(_NUMBER_LIKE.fullmatch(text)) for text in seen) >= enough and (found := _number(values)):
        return found
    if sum(text.lower() in TRUE_WORDS + FALSE_WORDS for text in seen) >= enough:
        total, truths = values.count(BOOLEAN.fits(VALUE))
        if truths >= total * _ENOUGH:
            return Inference(BOOLEAN)
    dates = Counter(candidate for text in seen for candidate in _date_types(text))
    candidates = [candidate for candidate, count in dates.items() if count >= enough]
    return _date(values, candidates) if candidates else Inference()


def _fitting(values: Tally, candidates: list[DataType]) -> tuple[int, dict[DataType, int]]:
    total, *counts = values.count(*(candidate.fits(VALUE) for candidate in candidates))
    return total, dict(zip(candidates, counts, strict=True))


def _number(values: Tally) -> Inference | None:
    is_plain = NUMBER.fits(VALUE)
    total, plain, codes = values.count(is_plain, VALUE.str.contains(_CODE))
    if codes:
        return None
    if plain == total or not values.example(~is_plain & VALUE.str.contains("[0-9]")):
        return Inference(NUMBER) if plain >= total * _ENOUGH else None
    _, *marked = values.count(*(VALUE.str.contains(symbol, literal=True) for symbol in _SYMBOLS))
    symbol = _SYMBOLS[marked.index(max(marked))] if any(marked) else ""
    point, comma, *others = (DataType(Kind.NUMBER, f"{f}%" if symbol == "%" else symbol + f) for f in _NUMBER_LAYOUTS)
    fitting = {NUMBER: plain} | _fitting(values, [point, comma, *others])[1]
    best = max(fitting, key=fitting.__getitem__)
    if fitting[best] < total * _ENOUGH:
        return None
    if best == comma or (best == point and symbol not in _POINT_CURRENCIES):
        open_case = values.example(point.fits(VALUE) & comma.fits(VALUE) & VALUE.str.contains(",", literal=True))
        if open_case and not _settles(values, best, comma if best == point else point):
            doubt = f'has values such as "{open_case}", whose comma may mark thousands or decimals'
            return Inference(settled=False, doubt=doubt)
    return Inference(best)


def _settles(values: Tally, winner: DataType, rival: DataType) -> bool:
    """Whether the values that fit only one of two readings speak clearly for the winner."""
    wins, loses = winner.fits(VALUE), rival.fits(VALUE)
    _, votes_for, votes_against = values.count(wins & ~loses, loses & ~wins)
    return votes_for > 0 and votes_for >= (votes_for + votes_against) * _ENOUGH


def _date(values: Tally, candidates: list[DataType]) -> Inference:
    total, fitting = _fitting(values, candidates)
    best = max(fitting, key=fitting.__getitem__)
    swapped = re.sub(r"^(dd|MM)(\W+)(dd|MM)(?!M)", r"\3\2\1", best.format or "")
    if best.format and swapped != best.format:
        rival = DataType(Kind.DATETIME, swapped)
        _, either = values.count(best.fits(VALUE) | rival.fits(VALUE))
        if either >= total * _ENOUGH and not _settles(values, best, rival):
            example = values.example(best.fits(VALUE))
            doubt = f'has dates such as "{example}", and its values do not settle whether the day or the month is first'
            return Inference(settled=False, doubt=doubt)
    return Inference(best if fitting[best] >= total * _ENOUGH else TEXT)


def _date_types(text: str) -> list[DataType]:
    """The formats that this text looks like."""
    if re.match(ISO_DAY, text) or re.match(ISO_TIME, text):
        return [DATETIME]
    match = _DATE_LIKE.fullmatch(text.strip())
    if not match or not match[0]:
        return []
    clock = ""
    if match["clock"]:
        clock = (
            ("hh" if match["half"] else "HH") + ":mm" + ":ss" * bool(match["second"]) + ".SSS" * bool(match["milli"])
        )
        clock += match["half"][:-2] + "a" if match["half"] else ""
    if not match["day"]:
        return [DataType(Kind.DATETIME, clock)]
    pieces = re.split(r"([-/.]|,? )", match["day"])
    shape = "".join("M" if part.isalpha() else "4" if len(part) > 2 else "1" for part in pieces[::2])
    if shape == "111" and (len(pieces[4]) == 1 or (pieces[1] == "." and len(match["day"]) < 8)):
        return []  # a version or a section number
    formats = []
    for order in _DAY_ORDERS.get(shape, []):
        pieces[::2] = order.split()
        formats.append(DataType(Kind.DATETIME, "".join(pieces) + match["gap"] + clock))
    return formats
