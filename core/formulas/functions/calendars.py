"""Working days and time zones."""

import re
from datetime import date
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import polars as pl

from ...errors import PrepworkError
from ...matching import did_you_mean
from ...table import Cells, Moments, Texts
from ..registry import Whole, function
from ..scope import Scope

_WEEKEND = "0000011"
_SKIPPED = "the clocks skipped that time"
_MOST_DAYS = 1_000_000


def _week(weekend: str) -> list[bool]:
    if not re.fullmatch("[01]{7}", weekend) or "0" not in weekend:
        raise PrepworkError(f"the weekend is seven digits from Monday, with 1 for a day off, such as '{_WEEKEND}'.")
    return [digit == "0" for digit in weekend]


def _days(holidays: list[str] | None) -> list[date]:
    try:
        return list(map(date.fromisoformat, holidays or ()))
    except ValueError:
        raise PrepworkError("write each holiday like '2026-12-25'.") from None


@function("NETWORKDAYSINTL('2026-03-02', '2026-03-08', '0000001')", "6", fails="it ends before it starts")
def networkdaysintl(start: Moments, end: Moments, weekend: str = _WEEKEND, holidays: list[str] | None = None) -> Whole:
    """As NETWORKDAYS. The weekend is seven digits from Monday, with 1 for a day off."""
    first, last = start.datetime().dt.date(), end.datetime().dt.date()
    count = pl.business_day_count(first, last.dt.offset_by("1d"), week_mask=_week(weekend), holidays=_days(holidays))
    return pl.when(first <= last).then(count)


@function("NETWORKDAYS('2026-03-02', '2026-03-08', ['2026-03-03'])", "4", fails="it ends before it starts")
def networkdays(start: Moments, end: Moments, holidays: list[str] | None = None) -> Whole:
    """The working days from `start` to `end`, both counted."""
    return networkdaysintl(start, end, _WEEKEND, holidays)


@function("WORKDAYINTL('2026-03-06', 1, '0000001')", "2026-03-07", fails="it is too far away")
def workdayintl(start: Moments, days: Whole, weekend: str = _WEEKEND, holidays: list[str] | None = None) -> Moments:
    """As WORKDAY, with the weekend as in NETWORKDAYSINTL."""
    day, week, free = start.datetime().dt.date(), _week(weekend), _days(holidays)
    days = pl.when(days.abs() < _MOST_DAYS).then(days).cast(pl.Int32)
    later = day.dt.add_business_days(days, week_mask=week, holidays=free, roll="backward")
    earlier = day.dt.add_business_days(days, week_mask=week, holidays=free, roll="forward")
    found = pl.when(days > 0).then(later).when(days < 0).then(earlier).when(days == 0).then(day)
    return Moments(pl.when(found.dt.year().is_between(1, 9999)).then(found), "date")


@function("WORKDAY('2026-03-06', 1)", "2026-03-09", fails="it is too far away")
def workday(start: Moments, days: Whole, holidays: list[str] | None = None) -> Moments:
    """The date so many working days later, or earlier. `start` is not counted."""
    return workdayintl(start, days, _WEEKEND, holidays)


@cache
def _zone(name: str) -> str:
    if name != "UTC" and name not in (zones := available_timezones()):
        raise PrepworkError(f'no time zone "{name}".{did_you_mean(name, zones)}')
    return name


@function("CONVERTTIMEZONE('2026-07-01 12:00', 'Europe/London', 'Asia/Tokyo')", "2026-07-01 20:00:00", fails=_SKIPPED)
def converttimezone(time: Moments, source: Cells, target: Cells) -> Moments:
    """The same instant on the clocks of another IANA zone. A time that the clocks showed twice is the first."""

    def converted(times: pl.Expr, a: str, b: str) -> pl.Expr:
        instant = times.dt.replace_time_zone(_zone(a), ambiguous="earliest", non_existent="null")
        return instant.dt.convert_time_zone(_zone(b)).dt.replace_time_zone(None)

    def zone_by_zone(rows: pl.Series) -> pl.Series:
        table, found = rows.struct.unnest().with_row_index(), rows.struct.field("time").clear(len(rows))
        for (a, b), own in table.drop_nulls().group_by("a", "b"):
            found.scatter(own["index"], own.select(converted(pl.col("time"), a, b)).to_series())
        return found

    if source.constant and target.constant:
        return Moments(converted(time.datetime(), str(source.constant), str(target.constant)))
    rows = pl.struct(time=time.datetime(), a=source.text(), b=target.text())
    return Moments(rows.map_batches(zone_by_zone, return_dtype=pl.Datetime("us"), is_elementwise=True))


@function("CONVERTFROMUTC('2026-07-01 12:00', 'Europe/Paris')", "2026-07-01 14:00:00")
def convertfromutc(time: Moments, zone: Cells) -> Moments:
    """From UTC to a zone's clocks."""
    return converttimezone(time, Texts.of("UTC"), zone)


@function("CONVERTTOUTC('2026-07-01 12:00', 'Europe/Paris')", "2026-07-01 10:00:00", fails=_SKIPPED)
def converttoutc(time: Moments, zone: Cells) -> Moments:
    """From a zone's clocks to UTC."""
    return converttimezone(time, zone, Texts.of("UTC"))


@function("NOW() > '2020-01-01'", "true", reads_clock=True)
def now(scope: Scope, zone: str = "UTC") -> Moments:
    """The time at which the run started, in an IANA time zone such as `Europe/Paris`."""
    started = scope.table.context.now.astimezone(ZoneInfo(_zone(zone)))
    return Moments(pl.lit(started.replace(tzinfo=None, microsecond=0), pl.Datetime("us")))


@function("TODAY() > '2020-01-01'", "true", reads_clock=True)
def today(scope: Scope, zone: str = "UTC") -> Moments:
    """The day on which the run started."""
    return Moments(now(scope, zone).expr.dt.date(), "date")
