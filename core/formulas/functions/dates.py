"""Dates and times."""

from typing import Literal

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, DataType, Kind, Moments, Texts
from ...table.date_formats import date_format
from ..registry import Text, Whole, function
from ..scope import Scope

Unit = Literal["year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond"]
Period = Literal["year", "quarter", "month", "week", "day"]

MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}
_MILLISECONDS = {"week": 604_800_000, "day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000}
_YEARS_1_TO_9999 = (-62_135_596_800_000, 253_402_300_799_999)  # in milliseconds since 1970
_SERIAL_OF_1970 = 25_569
_IMPOSSIBLE = "there is no such date or time"


def _part(name: str, doc: str, gives: str) -> None:
    def part(date: Moments) -> Whole:
        return getattr(date.datetime().dt, name)()  # type: ignore[no-any-return]

    part.__doc__ = doc
    function(f"{name.upper()}('2026-03-04 15:06:07')", gives, names=name.upper())(part)


_part("year", "The year.", "2026")
_part("quarter", "The quarter, 1 to 4.", "1")
_part("month", "The month, 1 to 12.", "3")
_part("day", "The day of the month.", "4")
_part("hour", "The hour, 0 to 23. A plain date is at midnight.", "15")
_part("minute", "The minute.", "6")
_part("second", "The second.", "7")
_part("weekday", "Monday is 1 and Sunday 7.", "3")


@function("MONTHNAME('2026-03-04')", "March")
def monthname(date: Moments) -> Text:
    """The month's English name."""
    return date.datetime().dt.strftime("%B")


@function("WEEKDAYNAME('2026-03-04')", "Wednesday")
def weekdayname(date: Moments) -> Text:
    """The day's English name."""
    return date.datetime().dt.strftime("%A")


@function("WEEKNUM('2026-01-04')", "2")
def weeknum(date: Moments) -> Whole:
    """Week 1 holds 1 January, and weeks start on Sunday. These are not ISO weeks."""
    moment = date.datetime()
    return (moment.dt.ordinal_day() - 1 + moment.dt.truncate("1y").dt.weekday() % 7) // 7 + 1


@function("ISOWEEKNUM('2027-01-02')", "53")
def isoweeknum(date: Moments) -> Whole:
    """The ISO week, which starts on Monday. Week 1 holds 4 January."""
    return date.datetime().dt.week()


@function("DATE(2026, 3, 4)", "2026-03-04", fails=_IMPOSSIBLE)
def date(year: Whole, month: Whole, day: Whole) -> Moments:
    """A date from its parts. An impossible one is missing; it never rolls over."""
    written = pl.format(
        "{}-{}-{}", pl.when(year.is_between(1, 9999)).then(year).cast(pl.String).str.zfill(4), month, day
    )
    return Moments(written.str.to_date("%Y-%m-%d", strict=False), "date")


@function("TIME(7, 5, 3)", "07:05:03", fails=_IMPOSSIBLE)
def time(hour: Whole, minute: Whole, second: Whole) -> Moments:
    """A time of day from its parts."""
    real = pl.when(hour.is_between(0, 23), minute.is_between(0, 59), second.is_between(0, 59))
    return Moments((real.then(hour * 3600 + minute * 60 + second) * 10**9).cast(pl.Time), "time")


@function("DATETIME(2026, 3, 4, 7, 5, 0)", "2026-03-04 07:05:00", fails=_IMPOSSIBLE)
def datetime(year: Whole, month: Whole, day: Whole, hour: Whole, minute: Whole, second: Whole) -> Moments:
    """A date and time from their parts."""
    microseconds = date(year, month, day).datetime().to_physical() + time(hour, minute, second).datetime().to_physical()
    return Moments(microseconds.cast(pl.Datetime("us")))


def _add_months(moment: pl.Expr, months: pl.Expr) -> pl.Expr:
    return moment.dt.offset_by(pl.format("{}mo", pl.when(months.abs() < 120_000).then(months)))


def _within_calendar(moment: pl.Expr) -> pl.Expr:
    return pl.when(moment.dt.epoch("ms").is_between(*_YEARS_1_TO_9999)).then(moment)


@function("DATEADD('2024-01-31', 1, month)", "2024-02-29", fails=_IMPOSSIBLE)
def dateadd(date: Moments, amount: Whole, unit: Unit) -> Moments:
    """The date moved by whole units. Months, quarters and years stop at the month's end."""
    size = _MILLISECONDS.get(unit, 1)
    amount = pl.when(amount.abs() < 4 * 10**14 // size).then(amount)
    if unit in MONTHS_IN:
        moved = _add_months(date.datetime(), amount * MONTHS_IN[unit])
    else:
        moved = date.datetime() + (amount * size * 1000).cast(pl.Duration("us"))
    moved = _within_calendar(moved)
    if date.grain == "time":
        return Moments(moved.dt.time(), "time")
    whole_days = date.grain == "date" and (unit in MONTHS_IN or unit in ("week", "day"))
    return Moments(moved.dt.date(), "date") if whole_days else Moments(moved)


@function("DATEDIF('2026-01-15', '2026-03-14', month)", "1")
def datedif(scope: Scope, start: Moments, end: Moments, unit: Unit) -> Whole:
    """Whole units from `start` to `end`; negative if `end` is earlier."""
    a, b = start.datetime(), end.datetime()
    if unit not in MONTHS_IN:
        apart = b.to_physical() - a.to_physical()
        return apart.abs() // (_MILLISECONDS.get(unit, 1) * 1000) * apart.sign()
    first, last = (scope.keep(Moments(pl.when(a <= b).then(x).otherwise(y))).expr for x, y in ((a, b), (b, a)))
    months = (last.dt.year() - first.dt.year()) * 12 + last.dt.month() - first.dt.month()
    whole_months = months - (_add_months(first, months) > last)
    return whole_months // MONTHS_IN[unit] * pl.when(a <= b).then(1).otherwise(-1)


@function("DATEFORMAT('2026-03-04', 'd MMM yyyy')", "4 Mar 2026")
def dateformat(date: Moments, format: str) -> Cells:
    """The date as text, in format letters."""
    letters = date_format(format)
    names_a_day = letters.has("y") and letters.has("M") and letters.has("d") and not letters.has("h")
    # Left to inference, 03/04/2026 would be in doubt although its order is known.
    known = DataType(Kind.DATETIME, format) if names_a_day and not format.isalpha() else None
    return Texts(letters.write(date.datetime()), known)


@function("PARSEDATE('04/03/26', ['dd/MM/yy'])", "2026-03-04", fails="no format fits")
def parsedate(text: Text, formats: list[str]) -> Moments:
    """A date from text, by the first format that fits all of it."""
    if not formats:
        raise PrepworkError("PARSEDATE needs at least one format.")
    readings = [Moments(letters.read(text), letters.grain) for letters in map(date_format, formats)]
    if len({reading.grain for reading in readings}) > 1:
        readings = [Moments(reading.datetime()) for reading in readings]
    return readings[0].at(pl.coalesce(reading.expr for reading in readings))


@function("UNIXTIME('1970-01-02')", "86400000")
def unixtime(date: Moments) -> Whole:
    """Milliseconds since 1970, in UTC."""
    return date.datetime().dt.epoch("ms")


@function("UNIXTIMEFORMAT(86400000, 'yyyy-MM-dd')", "1970-01-02", fails=_IMPOSSIBLE)
def unixtimeformat(milliseconds: Whole, format: str) -> Cells:
    """Milliseconds since 1970 as text, in format letters."""
    real = pl.when(milliseconds.is_between(*_YEARS_1_TO_9999)).then(milliseconds)
    return dateformat(Moments((real * 1000).cast(pl.Datetime("us"))), format)


@function("SERIALNUMBER('2026-03-04')", "46085")
def serialnumber(date: Moments) -> Whole:
    """The day as spreadsheets count it, from 1899-12-30."""
    return date.datetime().dt.epoch("d") + _SERIAL_OF_1970


@function("EOMONTH('2026-03-04', 0)", "46112")
def eomonth(date: Moments, months: Whole) -> Whole:
    """The serial number of the last day of the month that is so many months away. For a date, use ENDOF."""
    return serialnumber(Moments(_add_months(date.datetime(), months).dt.month_end()))


@function("STARTOF('2026-05-20', quarter)", "2026-04-01")
def startof(date: Moments, unit: Period) -> Moments:
    """The first day of the date's year, quarter, month or week, which starts on Monday."""
    every = {"year": "1y", "quarter": "1q", "month": "1mo", "week": "1w", "day": "1d"}[unit]
    return Moments(date.datetime().dt.date().dt.truncate(every), "date")


@function("ENDOF('2024-02-10', month)", "2024-02-29")
def endof(date: Moments, unit: Period) -> Moments:
    """The last day of the date's year, quarter, month or week."""
    return Moments(dateadd(startof(date, unit), pl.lit(1, pl.Int64), unit).expr.dt.offset_by("-1d"), "date")
