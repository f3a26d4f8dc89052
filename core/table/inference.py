"""Which type a column of text has, judged on all of its values."""

import re
from collections import Counter
from dataclasses import dataclass

from .date_formats import ISO_DAY, ISO_TIME
from .semantic import STATE
from .tally import VALUE, Tally
from .types import BOOLEAN, DATETIME, FALSE_WORDS, NUMBER, TEXT, TRUE_WORDS, DataType, Kind, read_boolean

_ENOUGH = 0.9
_WORTH_TRYING = 0.3  # of a spread-out look at the column
_CODE = r"^\s*(?:0[0-9]+|[0-9]{39,}|\+[0-9]{9,}|[0-9]+E[0-9]+)\s*$"  # 007, too long to be exact, a phone, 12E3
_SYMBOLS = "$€£¥₹%"
_POINT_CURRENCIES = ("$", "£", "¥", "₹")
_NUMBER_LAYOUTS = ("#,##0.00", "#.##0,00", "# ##0,00", "# ##0.00", "#'##0.00")
_NUMBER_LIKE = re.compile(rf"[-+−(\s{_SYMBOLS}]*[.,]?[0-9][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?[-)\s{_SYMBOLS}]*")
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CLOCK = r"(?P<clock>\d{1,2}:\d\d(?P<second>:\d\d(?P<milli>\.\d{3})?)?(?P<half> ?[ap]m)?)"
_DATE_LIKE = re.compile(
    rf"(?:(?P<day>(?:\d{{1,4}}|{MONTH})(?:(?:[-/.]|,? )(?:\d{{1,4}}|{MONTH})){{1,2}})(?P<gap>,? |$))?{_CLOCK}?",
    re.I,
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
# What must be seen before a form is tried. A file's name, a code of ten digits or a few initials are not enough.
_SIGNS = {
    Kind.ARRAY: re.compile(r"\s*\["),
    Kind.OBJECT: re.compile(r"\s*\{"),
    Kind.EMAIL: re.compile(r"[^@ ]+@"),
    Kind.URL: re.compile(r"https?://|www\."),
    Kind.IP_ADDRESS: re.compile(r"(?:\d+\.){3}\d+$"),
    Kind.SSN: re.compile(r"\d{3}-\d\d-\d{4}$"),
    Kind.PHONE: re.compile(r"\+\d|\(\d{3}\)|\d{3}[-.]\d{3}[-.]\d{4}$"),
    Kind.ZIP_CODE: re.compile(r"\d{5}-\d{4}$"),
    Kind.GENDER: re.compile(r"(?i)(?:fe)?male$"),
    Kind.STATE: re.compile(f"(?:{STATE})$"),
}


@dataclass(frozen=True)
class Inference:
    type: DataType = TEXT
    settled: bool = True  # False while there are no values, or they leave a doubt
    doubt: str | None = None  # completes a sentence that starts with the column's name
    choices: tuple[tuple[str, DataType], ...] = ()  # each way to settle the doubt, with its label


@dataclass(frozen=True)
class Habits:
    """What is known of a source's spelling, apart from one column's values."""

    decimal: str | None = None  # the mark, if a person gave it
    first: str | None = None  # day or month, likewise
    commas_elsewhere: bool = False  # its other numbers have decimal commas, or semicolons part its cells

    def allow(self, type: DataType) -> bool:
        """Whether a type that was inferred earlier agrees with what a person has said since."""
        if type.point:
            return self.decimal in (None, type.point)
        return self.first is None or _rival(type) is None or _first(type) == self.first


def infer(values: Tally, habits: Habits) -> Inference:
    """The type that all filled values fit, else the one that most do."""
    seen = values.seen
    if not seen:
        return Inference(settled=False)
    enough = len(seen) * _WORTH_TRYING
    if sum(bool(_NUMBER_LIKE.fullmatch(text)) for text in seen) >= enough and (found := _number(values, habits)):
        return found
    if sum(text.lower() in TRUE_WORDS + FALSE_WORDS for text in seen) >= enough:
        truth, spelled_out = read_boolean(VALUE), VALUE.str.to_lowercase().is_in(["true", "false"])
        total, yes, no, sure = values.count(truth.fill_null(False), ~truth.fill_null(True), spelled_out)
        if yes + no >= total * _ENOUGH and (sure or (yes and no)):  # F or NO alone may well be a sex or a country
            return Inference(BOOLEAN)
    dates = Counter(candidate for text in seen for candidate in _date_types(text))
    candidates = [candidate for candidate, count in dates.items() if count >= enough]
    return _date(values, candidates, habits) if candidates else _with_a_form(values)


def _with_a_form(values: Tally) -> Inference:
    seen = values.seen
    for kind, sign in _SIGNS.items():
        shown = list(filter(sign.match, seen))
        if len(shown) >= len(seen) * _WORTH_TRYING and len(set(shown)) >= (3 if kind is Kind.STATE else 1):
            total, fitting = values.count(DataType(kind).fits(VALUE))
            if fitting >= total * _ENOUGH:
                return Inference(DataType(kind))
    return Inference()


def _fitting(values: Tally, candidates: list[DataType]) -> tuple[int, dict[DataType, int]]:
    total, *counts = values.count(*(candidate.fits(VALUE) for candidate in candidates))
    return total, dict(zip(candidates, counts, strict=True))


def _number(values: Tally, habits: Habits) -> Inference | None:
    if habits.decimal != "," and values.whole_digits:
        return Inference(NUMBER)
    is_plain = NUMBER.fits(VALUE)
    total, plain, codes = values.count(is_plain, VALUE.str.contains(_CODE))
    if codes:
        return None
    if habits.decimal != "," and (plain == total or not values.example(~is_plain & VALUE.str.contains("[0-9]"))):
        return _plain(values, habits) if plain >= total * _ENOUGH else None
    _, *marked = values.count(*(VALUE.str.contains(symbol, literal=True) for symbol in _SYMBOLS))
    symbol = _SYMBOLS[marked.index(max(marked))] if any(marked) else ""
    point, comma, *others = (DataType(Kind.NUMBER, f"{f}%" if symbol == "%" else symbol + f) for f in _NUMBER_LAYOUTS)
    fitting = {NUMBER: plain} | _fitting(values, [point, comma, *others])[1]
    best = max(filter(habits.allow, fitting), key=fitting.__getitem__)
    if fitting[best] < total * _ENOUGH:
        return None
    if not habits.decimal and (best == comma or (best == point and symbol not in _POINT_CURRENCIES)):
        open_case = values.example(point.fits(VALUE) & comma.fits(VALUE) & VALUE.str.contains(",", literal=True))
        if open_case and not _settles(values, best, comma if best == point else point):
            doubt = f'has values such as "{open_case}", whose comma may mark thousands or decimals'
            return Inference(TEXT, False, doubt, (("Thousands", point), ("Decimals", comma)))
    return Inference(best)


def _plain(values: Tally, habits: Habits) -> Inference:
    """`1.234` is a decimal, unless its source shows signs of decimal commas."""
    comma = DataType(Kind.NUMBER, _NUMBER_LAYOUTS[1])
    if habits.commas_elsewhere and not habits.decimal and not _settles(values, NUMBER, comma):
        open_case = values.example(comma.fits(VALUE) & VALUE.str.contains(".", literal=True))
        if open_case:
            doubt = f'has values such as "{open_case}", whose point may mark thousands; formulas take it for decimals'
            return Inference(TEXT, False, doubt, (("Thousands", comma), ("Decimals", NUMBER)))
    return Inference(NUMBER)


def _settles(values: Tally, winner: DataType, rival: DataType) -> bool:
    """Whether the values that fit only one of two readings speak clearly for the winner."""
    wins, loses = winner.fits(VALUE), rival.fits(VALUE)
    _, votes_for, votes_against = values.count(wins & ~loses, loses & ~wins)
    return votes_for > 0 and votes_for >= (votes_for + votes_against) * _ENOUGH


def _rival(type: DataType) -> DataType | None:
    """The same format with day and month swapped, if they lead it."""
    swapped = re.sub(r"^(dd|MM)(\W+)(dd|MM)(?!M)", r"\3\2\1", type.format or "")
    return DataType(Kind.DATETIME, swapped) if type.format and swapped != type.format else None


def _first(type: DataType) -> str:
    return "day" if (type.format or "").startswith("d") else "month"


def _date(values: Tally, candidates: list[DataType], habits: Habits) -> Inference:
    total, fitting = _fitting(values, candidates)
    best = max(fitting, key=fitting.__getitem__)
    if rival := _rival(best):
        _, either = values.count(best.fits(VALUE) | rival.fits(VALUE))
        if either >= total * _ENOUGH and not _settles(values, best, rival):
            orders = dict(sorted((_first(type), type) for type in (best, rival)))
            if habits.first:
                return Inference(orders[habits.first])
            example = values.example(best.fits(VALUE))
            doubt = f'has dates such as "{example}", and its values do not settle whether the day or the month is first'
            return Inference(TEXT, False, doubt, tuple((f"{part.title()} first", t) for part, t in orders.items()))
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
