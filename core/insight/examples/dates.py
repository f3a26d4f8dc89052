"""The fields of dates that columns hold, whether as their type or inside text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations, product

from ...formulas import Pattern
from ...formulas.spelling import quote
from ...table import Kind
from ...table.inference import MONTH
from .sample import Sample
from .terms import Term

_MOST_COLUMNS = 4
_MOST_FORMATS = 5
# Format letters and their costs. Where an example allows both, 05 is likelier than 5.
_DAY = {"yyyy": 0.6, "yy": 0.9, "MMMM": 0.6, "MMM": 0.55, "MM": 0.7, "M": 0.8, "dd": 0.7, "d": 0.75}
_DAY |= {"EEEE": 0.6, "EEE": 0.6}
_CLOCK = {"HH": 0.7, "H": 0.85, "hh": 0.85, "h": 0.75, "mm": 0.7, "ss": 0.8, "a": 0.5}

_WEEKDAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_TIME = re.compile(r"(?i)(?<![\d:+-])\d\d?:\d\d(:\d\d(\.\d{3})?)?(?:( ?)[ap]m)?(Z|[+-]\d\d:?\d\d)?")
_ORDINAL = Pattern(r"(?<=\d)(?:st|nd|rd|th)", "regex")
_WITHIN = [
    Pattern(source, "regex")
    for source in (
        r"\d+[-/.]\d+[-/.]\d+",
        r"\d{8}",
        r"\d+[-/ ][A-Z][a-z]+[-/ ]\d+",
        r"[A-Z][a-z]+ \d+, \d{4}",
        r"\d+:\d\d",
    )
]
# The fields in the order written, where 1 stands for one or two digits and M for a month's name. Day first leads.
_ORDERS = {
    "411": ["yyyy M d"],
    "114": ["d M yyyy", "M d yyyy"],
    "111": ["d M yy", "M d yy"],
    "1M4": ["d MMM yyyy"],
    "1M1": ["d MMM yy"],
    "M14": ["MMM d yyyy"],
    "M11": ["MMM d yy"],
    "4M1": ["yyyy MMM d"],
    "M4": ["MMM yyyy"],
    "M1": ["MMM d", "MMM yy"],
    "1M": ["d MMM"],
    "41": ["yyyy M"],
    "14": ["M yyyy"],
    "8": ["yyyyMMdd", "ddMMyyyy", "MMddyyyy"],
    "6": ["yyyyMM", "yyMMdd", "ddMMyy"],
    "M": ["MMM"],
    "": [""],
}


def date_fields(sample: Sample) -> Iterator[Term]:
    names_a_month = any(re.search(rf"(?i)\b{MONTH}", output) for output in sample.outputs)
    dated = (name for name, cells in sample.given.items() if _holds_dates(max(cells, key=len), names_a_month))
    best: dict[str, frozenset[str]] = {}
    for name in islice(dated, _MOST_COLUMNS):
        column = sample.column(name)
        letters = (_DAY | _CLOCK) if any(map(_TIME.search, column.values)) else _DAY
        dates = {f"DATEFORMAT({date}, '{'|'.join(letters)}')": date for date in _readings(sample, name, column)}
        read = sample.computed(dates)
        most = max((sum(map(bool, values)) for values in read.values()), default=0)
        likely = [formula for formula, values in read.items() if sum(map(bool, values)) == most]
        if most * 2 < sum(map(bool, column.values)):
            continue
        for rank, formula in enumerate(likely):
            date, doubt = dates[formula], 0.02 * rank + 0.3 * ("NTHMATCH" in formula)
            rows = [value.split("|") if value else [""] * len(letters) for value in read[formula]]
            for (field, cost), values in zip(letters.items(), zip(*rows, strict=True), strict=True):
                yield Term(f"DATEFORMAT({date}, '{field}')", cost + doubt, values, column.columns, date=(date, field))
            for other, values in sample.computed(_beyond_formats(date, sample.outputs[0])).items():
                yield Term(other, 0.7 + doubt, values, column.columns)
            if not rank:
                best[date] = column.columns
    if re.fullmatch(r"\D*\d+\D*", sample.outputs[0]):
        spans = {f"DATEDIF({start}, {end}, day)": best[start] | best[end] for start, end in permutations(best, 2)}
        yield from (Term(span, 1.3, values, spans[span]) for span, values in sample.computed(spans).items())


def _beyond_formats(date: str, output: str) -> Iterator[str]:
    """What the output hints at that has no format letter."""
    if re.search(r"(?i)(?:q|quarter|qtr) ?\d|\dq", output):
        yield f"QUARTER({date})"
    if re.search(r"(?i)(?:w|wk|week) ?\d", output):
        yield f"ISOWEEKNUM({date})"
    if re.search(_ORDINAL.regex, output):
        day = f"DAY({date})"
        yield f"CASE([IN({day}, [1, 21, 31]), 'st', IN({day}, [2, 22]), 'nd', IN({day}, [3, 23]), 'rd', 'th'])"


def _holds_dates(cell: str, names_a_month: bool) -> bool:
    is_month = names_a_month and re.fullmatch("0?[1-9]|1[0-2]", cell)
    return bool(is_month or _formats(cell) or any(map(_formats, _found_within(cell).values())))


def _found_within(cell: str) -> dict[Pattern, str]:
    return {pattern: found[0] for pattern in _WITHIN if (found := re.search(pattern.regex, cell[:300]))}


def _readings(sample: Sample, name: str, column: Term) -> Iterator[str]:
    """Formulas that may give the column's dates."""
    if sample.table.cells(name).type.kind is Kind.DATETIME:
        yield column.formula
    cells = [cell for cell in column.values if cell]
    if all(re.fullmatch(r"\d\d?", cell) for cell in cells):
        yield f"PARSEDATE({column.formula}, ['M'])"
    elif _formats(cells[0]):
        has_ordinals = any(re.search(_ORDINAL.regex, cell) for cell in cells)
        yield from _parsings(f"SUBSTITUTE({column.formula}, {_ORDINAL}, '')" if has_ordinals else column.formula, cells)
    else:
        for pattern, found in _found_within(cells[0]).items():
            if _formats(found):
                inside = [_found_within(cell).get(pattern, "") for cell in cells]
                yield from _parsings(f"NTHMATCH({column.formula}, {pattern})", inside)


def _parsings(text: str, cells: list[str]) -> Iterator[str]:
    """With a format for each way that the cells are written. Only the two commonest may be read in several orders."""
    ways = [formats for formats, _ in Counter(filter(None, map(_formats, cells))).most_common(_MOST_FORMATS)]
    ways.sort(key=lambda formats: len(formats) == 1)
    for chosen in product(*ways[:2], *(formats[:1] for formats in ways[2:])):
        yield f"PARSEDATE({text}, [{', '.join(map(quote, dict.fromkeys(chosen)))}])"


def _formats(cell: str) -> tuple[str, ...]:
    """Those that the whole text may be written in."""
    text = re.sub(_ORDINAL.regex, "", cell[:60].strip())
    time = _TIME.search(text)
    day = text[: time.start()] if time else text
    if not text or (time and time.end() < len(text)):
        return ()
    pieces = re.split(rf"(?i)(\d+|\b{MONTH}|(?<=\d){MONTH})", day)
    gaps = [re.sub(f"(?i)^{_WEEKDAY}", "EEE", pieces[0]), *(re.sub("T|at", r"'\g<0>'", gap) for gap in pieces[2::2])]
    if not re.fullmatch(r"(?:EEE|'T'|'at'|[-/., _])*", "".join(gaps)) or re.fullmatch(r"\d+[.,]\d+", text):
        return ()
    order = "".join("M" if field.isalpha() else "1" if len(field) < 3 else str(len(field)) for field in pieces[1::2])
    clock = ""
    if time:
        seconds, thousandths, before_half, offset = time.groups()
        clock = ("H" if before_half is None else "h") + ":mm" + ":ss" * bool(seconds) + ".SSS" * bool(thousandths)
        clock += ("" if before_half is None else before_half + "a") + "XXX" * bool(offset)
    return tuple(
        "".join(gap + field for gap, field in zip(gaps, [*fields.split(), clock], strict=True))
        for fields in (_ORDERS.get(order, []) if order or time else [])
    )
