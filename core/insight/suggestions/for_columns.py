"""Steps for one column or several, going by what they hold."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from ...formulas import Pattern, SortKey
from ...formulas.spelling import quote_column
from ...steps.aggregate import Aggregate
from ...steps.dateformat import DateFormat
from ...steps.deduplicate import Deduplicate
from ...steps.derive import Derive
from ...steps.drop import Drop
from ...steps.extract import Extract
from ...steps.extractkv import ExtractKv
from ...steps.fill import Fill
from ...steps.flatten import Flatten
from ...steps.merge import Merge
from ...steps.pivot import Pivot
from ...steps.replace import Replace
from ...steps.set import Set
from ...steps.settype import SetType
from ...steps.sort import Sort
from ...steps.textformat import TextFormat, Way
from ...steps.unify import Unify
from ...steps.unnest import Unnest
from ...steps.unpivot import Unpivot
from ...steps.valuestocols import ValuesToCols
from ...table import DataType, Kind
from ...table.types import NUMBER, TEXT
from ..profile import Profile
from .faults import column_faults
from .finders import named
from .for_rows import fill_ideas
from .for_text import split_ideas
from .ideas import Idea

_SEPARATORS = (" - ", " | ", " / ", " > ", "; ", ", ", "|", ";", ",", " x ", "/", ":", "_", "-", " ")
_MOST_CATEGORIES = 50
_LOOKED_AT = 300


def column_ideas(profile: Profile) -> Iterator[Idea]:
    name, quality, kind = profile.name, profile.quality, _family(profile)
    yield from (fault.idea for fault in column_faults(profile))
    yield Idea(0.97 if profile.distinct <= 1 else 0.5, "Delete the column", Drop(col=(name,)))
    if not profile.distinct:
        return
    if quality.missing:
        yield from fill_ideas(profile, 0.9 if quality.missing * 4 >= profile.rows else 0.7)
    for descending in (False, True):
        score = (0.45 if kind is Kind.TEXT else 0.62) + 0.03 * (descending == (kind is Kind.NUMBER))
        yield Idea(
            score, f"Sort {'descending' if descending else 'ascending'}", Sort(order=(SortKey(name, descending),))
        )
    if _is_category(profile):
        yield Idea(0.75, "Count the rows of each value", Aggregate(group=(name,), value=("COUNT()",)))
        yield Idea(0.4, "Make a column for each value", ValuesToCols(col=name, default="0"))
    elif 0.6 * quality.valid <= profile.distinct < quality.valid:
        is_key = re.search(r"(?i)id\b|mail|code|number|no\b|key|sku", name)
        yield Idea(0.86 if is_key else 0.42, "Keep the first row of each value", Deduplicate(col=(name,)))
    yield from {Kind.NUMBER: _number_ideas, Kind.DATETIME: _date_ideas}.get(kind, _text_ideas)(profile)


def _family(profile: Profile) -> Kind:
    return Kind(profile.quality.kind).family


def _is_category(profile: Profile) -> bool:
    return 1 < profile.distinct <= min(_MOST_CATEGORIES, 0.6 * profile.rows)


def _share(profile: Profile, pattern: str) -> float:
    first = profile.texts.drop_nulls().head(_LOOKED_AT)
    return int(first.str.contains(pattern).sum()) / len(first)


def _computed(score: float, title: str, formula: str, name: str) -> Idea:
    return Idea(score, title, Derive(value=formula, as_=name))


def _number_ideas(profile: Profile) -> Iterator[Idea]:
    name, own = profile.name, quote_column(profile.name)
    if profile.table.columns[0].cells.type.format:
        yield Idea(0.85, "Write as plain numbers", Set(col=(name,), value="PARSEFLOAT($col)"))
    if _share(profile, r"^(19|20)\d\d[01]\d[0-3]\d$") >= 0.9:
        yield Idea(0.95, "Read as dates", SetType(col=(name,), type=DataType(Kind.DATETIME, "yyyyMMdd")))
    for digits, times in ((9, " * 1000"), (12, "")):
        if _share(profile, rf"^1\d{{{digits}}}$") >= 0.9:
            yield _computed(
                0.9, "Read as Unix times", f"UNIXTIMEFORMAT({own}{times}, 'yyyy-MM-dd HH:mm:ss')", f"{name}_time"
            )
    if _share(profile, r"^[34]\d{4}$") >= 0.9 and re.search(r"(?i)dat|day|ed\b", name):
        yield _computed(0.9, "Read as Excel's dates", f"DATEADD(DATE(1899, 12, 30), {own}, day)", f"{name}_date")
    if re.search(r"(?i)zip|post|plz|code|id\b|number|no\b|account|phone", name) and _share(profile, r"^\d+$") == 1:
        lengths = profile.texts.str.len_chars().drop_nulls().unique().sort()
        if len(lengths) > 1:
            yield Idea(
                0.85,
                f"Pad with zeros to {lengths[-1]} digits",
                Set(col=(name,), value=f"PAD($col, {lengths[-1]}, '0')"),
            )
        if "zip" in name.lower():
            yield Idea(0.84, "Read as zip codes", SetType(col=(name,), type=DataType(Kind.ZIP_CODE)))
        yield Idea(0.8, "Read as text", SetType(col=(name,), type=TEXT))
    for places, words, score in ((2, "2 places", 0.85), (0, "whole numbers", 0.55)):
        if share := _share(profile, rf"[.,]\d{{{places + 1},}}\D*$"):
            rounded = Set(col=(name,), value=f"ROUND($col, {places})")
            yield Idea(score if share >= 0.3 else 0.3, f"Round to {words}", rounded)
    yield Idea(0.52, "Add it up", Aggregate(value=(f"SUM({own})",)))
    yield _computed(0.4, "Share of the total", f"{own} / SUM({own})", f"{name}_share")


def _date_ideas(profile: Profile) -> Iterator[Idea]:
    name, own, has_times = profile.name, quote_column(profile.name), _share(profile, r"\d:\d\d") > 0
    if _share(profile, r"^\s*\d+:\d\d") == 0:
        yield Idea(0.9, "Write as ISO dates", DateFormat(col=(name,), format="yyyy-MM-dd" + " HH:mm:ss" * has_times))
        if has_times:
            yield Idea(0.8, "Drop the time of day", DateFormat(col=(name,), format="yyyy-MM-dd"))
        yield _computed(0.76, "Year and month", f"DATEFORMAT({own}, 'yyyy-MM')", f"{name}_month")
        yield _computed(0.74, "Year", f"YEAR({own})", f"{name}_year")
        yield _computed(0.58, "Day of the week", f"WEEKDAYNAME({own})", f"{name}_weekday")
    if has_times:
        yield _computed(0.6, "Hour", f"HOUR({own})", f"{name}_hour")


def _text_ideas(profile: Profile) -> Iterator[Idea]:
    name, own, kind = profile.name, quote_column(profile.name), profile.quality.kind
    if kind == Kind.OBJECT:
        yield Idea(0.95, "Make a column for each key", Unnest(col=name))
    elif kind == Kind.ARRAY:
        yield Idea(0.95, "Make a row for each element", Flatten(col=name))
        yield _computed(0.8, "Count the elements", f"ARRAYLEN({own})", f"{name}_count")
    elif kind == Kind.EMAIL:
        yield Idea(0.85, "Extract the domain", Extract(col=name, after=Pattern("@"), as_=(f"{name}_domain",)))
        yield Idea(0.9, "Use small letters", TextFormat(col=(name,), type="lowercase"))
    elif kind == Kind.URL:
        yield _computed(0.85, "Extract the host", f"HOST({own})", f"{name}_host")
    elif kind == Kind.PHONE or re.search(r"(?i)phone|tel\b|mobile", name):
        yield Idea(0.88, "Keep only the digits", Replace(col=(name,), on=Pattern(r"\D", "regex"), global_=True))
    else:
        yield from _plain_text_ideas(profile)


def _plain_text_ideas(profile: Profile) -> Iterator[Idea]:
    name, cells = profile.name, profile.table.untyped().get(profile.name)
    for label, type in cells.known.inference.choices if cells else ():
        yield Idea(0.95, f"Read as {type.kind.label.lower()}: {label.lower()}", SetType(col=(name,), type=type))
    if _share(profile, r"^-?(0|[1-9]\d*)(\.\d+)?$") >= 0.6 and not _share(profile, r"^0\d"):
        yield Idea(0.85, "Read as numbers", SetType(col=(name,), type=NUMBER))
    elif _share(profile, r"^[^\d-]*\d+([.,]\d+)*\D*$") >= 0.8 and _share(profile, r"^\d+$") < 1:
        yield Idea(0.8, "Extract the number", Extract(col=name, on=Pattern(r"\d+(?:[.,]\d+)*", "regex")))
    if _share(profile, r'^".*"$') >= 0.3:
        yield Idea(0.9, "Trim quotes", TextFormat(col=(name,), type="trimquotes"))
    for delimiter in ";&,":
        if _share(profile, rf"^\w+=[^=]*{delimiter}\s*\w+=") >= 0.6:
            pairs = ExtractKv(
                col=name, key=Pattern(r"\w+", "regex"), valueafter=Pattern("="), delimiter=Pattern(delimiter)
            )
            yield Idea(0.9, "Extract keys and values", pairs)
    for separator in _SEPARATORS:
        if _share(profile, f"\\S{Pattern(separator).regex}\\S") >= (0.4 if separator.strip() in ("|", ";") else 0.7):
            yield from split_ideas(profile, Pattern(separator), named(separator), 0.72 if separator == " " else 0.84)
            break
    uneven = 0 < _share(profile, r"^\P{Ll}*$") < 1 or 0 < _share(profile, r"^\P{Lu}*$") < 1
    is_code = _share(profile, r"^.{1,3}$|\d") > 0.5
    cases: dict[Way, float] = {"propercase": 0.7 - 0.1 * is_code, "uppercase": 0.62 + 0.1 * is_code, "lowercase": 0.56}
    for case, score in cases.items():
        yield Idea(score + (0.1 if uneven else -0.1), TextFormat.labels[case], TextFormat(col=(name,), type=case))


def several_ideas(profiles: Sequence[Profile]) -> Iterator[Idea]:
    names = tuple(profile.name for profile in profiles)
    numbers, dates = ([p.name for p in profiles if _family(p) is kind] for kind in (Kind.NUMBER, Kind.DATETIME))
    labels = [profile for profile in profiles if profile.name not in numbers]
    is_empty = all(profile.distinct <= 1 for profile in profiles)
    yield Idea(0.97 if is_empty else 0.6, "Delete these columns", Drop(col=names))
    yield Idea(0.55, "Keep only these columns", Drop(col=names, action="Keep"))
    yield Idea(0.85 if len(labels) == len(names) and not dates[1:] else 0.5, "Merge them", Merge(col=names, with_=" "))
    is_series = len(names) > 2 and len({_family(profile) for profile in profiles}) == 1
    is_numbered = len({re.sub(r"\d+", "0", name) for name in names}) == 1
    yield Idea(
        0.9 if is_numbered or (is_series and numbers) else 0.7 if is_series else 0.45,
        "Unpivot them into rows",
        Unpivot(col=names),
    )
    yield Idea(0.3 if numbers else 0.58, "Keep the first row of each combination", Deduplicate(col=names))
    yield Idea(0.35, "Sort by them", Sort(order=tuple(map(SortKey, names))))
    yield from _shared_ideas(profiles)
    if labels:
        yield from _summary_ideas(labels, numbers)
    if len(dates) == len(names) == 2:
        early, late = sorted(profiles, key=lambda profile: profile.bars.distribution.lowest or "")
        for score, unit in ((0.92, "day"), (0.65, "minute")):
            formula = f"DATEDIF({quote_column(early.name)}, {quote_column(late.name)}, {unit})"
            yield _computed(score, f"{unit.title()}s between them", formula, f"{unit}s")
    if not labels:
        yield from _arithmetic_ideas(profiles)


def _shared_ideas(profiles: Sequence[Profile]) -> Iterator[Idea]:
    """For what is wrong with them all."""
    names = tuple(profile.name for profile in profiles)
    yield Idea(0.93, "Trim spaces", TextFormat(col=names, type="trimwhitespace"))
    if all(profile.quality.missing for profile in profiles):
        filled = pl.select(
            pl.sum_horizontal(p.texts.is_not_null().alias(str(n)) for n, p in enumerate(profiles))
        ).to_series()
        if (filled <= 1).all():
            yield Idea(0.95, "Merge them: they fill each other's gaps", Unify(col=names[0], with_=names[1:]))
        first = f"COALESCE([{', '.join(map(quote_column, names))}])"
        yield _computed(
            0.94 if (filled > 0).all() else 0.6, "Take the first that is filled", first, f"{names[0]}_filled"
        )
        yield Idea(
            0.88 if all(p.texts[0] and _family(p) is Kind.TEXT for p in profiles) else 0.5, "Fill down", Fill(col=names)
        )
        if all(_family(profile) is Kind.NUMBER for profile in profiles):
            yield Idea(0.8, "Fill with 0", Set(col=names, value="IFMISSING($col, 0)"))


def _summary_ideas(labels: Sequence[Profile], numbers: Sequence[str]) -> Iterator[Idea]:
    group = tuple(profile.name for profile in labels)
    score = 0.9 if all(profile.distinct < profile.rows for profile in labels) else 0.4
    totals = tuple(f"SUM({quote_column(name)})" for name in numbers) or ("COUNT()",)
    yield Idea(
        score - 0.15 * (not numbers),
        f"{'Total' if numbers else 'Count'} for each group",
        Aggregate(group=group, value=totals),
    )
    if numbers:
        means = tuple(f"AVERAGE({quote_column(name)})" for name in numbers)
        yield Idea(score - 0.1, "Average for each group", Aggregate(group=group, value=means))
    for place, across in enumerate(reversed(labels[-2:] if labels[1:] else [])):
        if across.distinct <= _MOST_CATEGORIES:
            pivot = Pivot(col=(across.name,), group=tuple(name for name in group if name != across.name), value=totals)
            yield Idea(
                score + 0.01 - 0.08 * place - 0.18 * (not numbers), f"Pivot: a column for each {across.name}", pivot
            )


def _arithmetic_ideas(profiles: Sequence[Profile]) -> Iterator[Idea]:
    own, words = [quote_column(profile.name) for profile in profiles], " ".join(p.name for p in profiles).lower()
    if re.fullmatch(r"\S*(year|yr)\S* \S*mon\S* \S*day\S*", " ".join(by_name := sorted(own, key=_date_part)).lower()):
        yield _computed(0.97, "Make a date of them", f"DATE({', '.join(by_name)})", "date")
    yield _computed(0.8, "Add them", " + ".join(own), "total")
    if len(own) == 2:
        is_rate = re.search(r"price|rate|unit|qty|quantity|hours|width|length", words)
        yield _computed(0.92 if is_rate else 0.7, "Multiply them", " * ".join(own), "product")
        for score, (a, b) in ((0.85, own), (0.78, own[::-1])):
            yield _computed(score, f"{a} minus {b}", f"{a} - {b}", "difference")
            yield _computed(score - 0.09, f"{a} divided by {b}", f"{a} / {b}", "ratio")


def _date_part(name: str) -> int:
    return next((place for place, part in enumerate(("year", "yr", "mon", "day")) if part in name.lower()), 4)
