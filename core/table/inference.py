"""Which type a column of text has, judged on all of its values."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from .date_formats import ISO_DAY, ISO_TIME
from .types import BOOLEAN, DATETIME, FALSE_WORDS, NUMBER, TEXT, TRUE_WORDS, DataType, Kind

VALUE = "value"
_ENOUGH = 0.9
_WORTH_TRYING = 0.3  # of a spread-out look at the column
_CODE = r"^\s*(?:0[0-9]+|[0-9]{39,})\s*$"  # leading zeros, or too long to be exact
_SYMBOLS = "$€£¥₹%"
_POINT_CURRENCIES = "$£¥₹"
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


def infer(values: pl.LazyFrame, earlier: Callable[[], DataType | None] = lambda: None) -> Inference:
    """The type that all filled values fit, else the one that most do.

    `earlier` gives the type that the column had before a step rewrote it, which settles day and month if they do not.
    """
    filled = values.drop_nulls()
    position = pl.int_range(pl.len())
    glimpse = filled.with_row_index().filter((pl.col("index") < 100) | (pl.col("index") % 97 == 0)).collect()
    seen = glimpse.filter(position % (glimpse.height // 200 + 1) == 0)[VALUE].to_list()
    if not seen:
        return Inference(settled=False)
    enough = len(seen) * _WORTH_TRYING
    if sum(bool(_NUMBER_LIKE.fullmatch(text)) for text in seen) >= enough and (found := _number(filled)):
        return found
    if sum(text.lower() in TRUE_WORDS + FALSE_WORDS for text in seen) >= enough:
        total, fitting = _fitting(filled, [BOOLEAN])
        if fitting[BOOLEAN] >= total * _ENOUGH:
            return Inference(BOOLEAN)
    dates = Counter(candidate for text in seen for candidate in _date_types(text))
    candidates = [candidate for candidate, count in dates.items() if count >= enough]
    return _date(filled, candidates, earlier()) if candidates else Inference()


def may_be_doubtful(values: pl.LazyFrame) -> bool:
    """A quick look at the first values, to spare columns that no step reads a full pass."""
    return not infer(values.head(1000)).settled


def _count(filled: pl.LazyFrame, tests: list[pl.Expr]) -> tuple[int, ...]:
    counts = (test.sum().alias(str(position)) for position, test in enumerate(tests))
    return filled.select(pl.len(), *counts).collect().row(0)


def _fitting(filled: pl.LazyFrame, candidates: list[DataType]) -> tuple[int, dict[DataType, int]]:
    total, *counts = _count(filled, [candidate.fits(pl.col(VALUE)) for candidate in candidates])
    return total, dict(zip(candidates, counts, strict=True))


def _number(filled: pl.LazyFrame) -> Inference | None:
    text = pl.col(VALUE)
    total, plain, codes = _count(filled, [NUMBER.fits(text), text.str.contains(_CODE)])
    if codes:
        return None
    if plain == total:
        return Inference(NUMBER)
    others = filled.filter(~NUMBER.fits(text) & text.str.contains("[0-9]"))
    symbols = others.select(text.str.extract(f"[{_SYMBOLS}]", 0).drop_nulls().mode().min()).collect()
    symbol = symbols.item() or ""
    layouts = ["#,##0.00", "#.##0,00", "# ##0,00", "# ##0.00", "#'##0.00"]
    spelled = [DataType(Kind.NUMBER, layout + "%" if symbol == "%" else symbol + layout) for layout in layouts]
    if not others.head(1).collect().height:
        spelled = []
    fitting = {NUMBER: plain} | (_fitting(filled, spelled)[1] if spelled else {})
    best = max(fitting, key=fitting.__getitem__)
    if fitting[best] < total * _ENOUGH:
        return None
    if best in spelled[:2] and not (symbol and symbol in _POINT_CURRENCIES and best == spelled[0]):
        point, comma = spelled[:2]
        either = point.fits(text) & comma.fits(text) & text.str.contains(",", literal=True)
        open_case = filled.filter(either).head(1).collect()
        if open_case.height and not _settles(filled, best, comma if best == point else point):
            doubt = f'has values such as "{open_case.item()}", whose comma may mark thousands or decimals'
            return Inference(settled=False, doubt=doubt)
    return Inference(best)


def _settles(filled: pl.LazyFrame, winner: DataType, rival: DataType) -> bool:
    """Whether values that only one of two readings fits speak clearly for the winner."""
    wins, loses = winner.fits(pl.col(VALUE)), rival.fits(pl.col(VALUE))
    _, votes_for, votes_against = _count(filled, [wins & ~loses, loses & ~wins])
    return votes_for > 0 and votes_for >= (votes_for + votes_against) * _ENOUGH


def _date(filled: pl.LazyFrame, candidates: list[DataType], before: DataType | None) -> Inference:
    total, fitting = _fitting(filled, candidates)
    best = max(fitting, key=lambda candidate: (fitting[candidate], candidate == before))
    swapped = re.sub(r"^(dd|MM)(\W+)(dd|MM)(?!M)", r"\3\2\1", best.format or "")
    rival = DataType(Kind.DATETIME, swapped) if best.format and swapped != best.format else None
    if rival:
        _, either = _count(filled, [best.fits(pl.col(VALUE)) | rival.fits(pl.col(VALUE))])
        known = best == before and either == fitting[best]
        if either >= total * _ENOUGH and not known and not _settles(filled, best, rival):
            example = filled.filter(best.fits(pl.col(VALUE))).head(1).collect().item()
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
        clock = ("hh" if match["half"] else "HH") + ":mm" + ":ss" * bool(match["second"]) + ".SSS" * bool(match["milli"])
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
