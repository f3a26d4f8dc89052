"""What looks wrong in a sample, each with the step that mends it. Clean data must raise nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import polars as pl

from ...formulas import Pattern
from ...formulas.functions.text import proper
from ...formulas.spelling import quote_column
from ...similarity import clusters
from ...steps import Step
from ...steps.dateformat import DateFormat
from ...steps.deduplicate import Deduplicate
from ...steps.delete import Delete
from ...steps.mapvalues import MapValues
from ...steps.standardize import Standardize
from ...steps.textformat import TextFormat, Way
from ...table import Kind
from ...wording import counted, listed
from ..conditions import has_text
from ..profile import KEPT, Profile
from ..view import View
from .ideas import Idea
from .mixed_dates import mixed_dates

# The first are no real value anywhere. The others may be one, such as Namibia's code, unless they stand among numbers.
_SURE_PLACEHOLDERS = ("n/a", "n.a.", "#n/a", "#na", "null", "(null)", "nan", "--", "---", "?", "??", "(blank)", "\\n")
PLACEHOLDERS = (*_SURE_PLACEHOLDERS, "-", "–", "—", ".", "na", "none", "nil", "unknown", "missing", "tbd", "tbc", "nd")

_TOTAL = r"(?i)^\s*(?:(?:grand |sub[- ]?)?totals?|sum|summe|gesamt|totaal|totale)\b"
_TEXT, _ROWS = pl.col("text"), pl.col("rows")
_CASES: dict[Way, pl.Expr] = {
    "propercase": proper(_TEXT),
    "uppercase": _TEXT.str.to_uppercase(),
    "lowercase": _TEXT.str.to_lowercase(),
}
_MOST_CATEGORIES = 500
_LABEL_COLUMNS = 4


@dataclass(frozen=True)
class Fault:
    title: str
    detail: str
    step: Step

    @property
    def idea(self) -> Idea:
        return Idea(0.96, f"Fix {self.title[0].lower()}{self.title[1:]}", self.step)


def faults(view: View) -> list[Fault]:
    """Stray spaces are mended in all columns at once."""
    found = [fault for name in view.table.names for fault in column_faults(view.profile(name))]
    spaced = [f for f in found if isinstance(f.step, TextFormat) and f.step.type == "trimwhitespace"]
    if len(spaced) > 1:
        names = tuple(name for fault in spaced if isinstance(fault.step, TextFormat) for name in fault.step.col)
        trim = TextFormat(col=names, type="trimwhitespace")
        together = Fault(f"Stray spaces in {listed(names, most=3)}", f"In {len(names)} columns", trim)
        found = [together, *(fault for fault in found if fault not in spaced)]
    return [*row_faults(view), *found]


@lru_cache(KEPT)
def column_faults(profile: Profile) -> tuple[Fault, ...]:
    if not profile.distinct:
        return ()
    checks = [_stray_spaces, _placeholders, _mixed_dates]
    if profile.quality.kind in (Kind.TEXT, Kind.STATE, Kind.GENDER):
        checks.append(_spellings)
    return tuple(fault for check in checks for fault in check(profile))


def _cells(values: pl.DataFrame) -> str:
    return f"{counted(int(values['rows'].sum()), 'cell')}, such as “{values['text'][0][:30]}”"


def _stray_spaces(profile: Profile) -> Iterator[Fault]:
    if profile.texts.str.contains(r"^\s|\s$").any():
        detail = _cells(profile.counts.filter(_TEXT.str.strip_chars() != _TEXT))
        yield Fault(f"Stray spaces in {profile.name}", detail, TextFormat(col=(profile.name,), type="trimwhitespace"))


def _placeholders(profile: Profile) -> Iterator[Fault]:
    is_text = profile.quality.kind == Kind.TEXT
    texts = profile.texts if is_text else profile.texts.filter(profile.mismatched)
    short = texts.filter(texts.str.len_bytes() < 12).unique()
    words = short.str.strip_chars().str.to_lowercase()
    is_numeric = is_text and profile.texts.head(200).str.contains(r"^\s*[-+]?[\d.,/-]*\d\s*$").sum() * 2 > min(
        texts.count(), 200
    )
    found = short.filter(words.is_in(_SURE_PLACEHOLDERS if is_text and not is_numeric else PLACEHOLDERS)).sort()
    if len(found):
        cleared = MapValues(col=profile.name, mapping=tuple((text, "") for text in found))
        yield Fault(
            f"Placeholders in {profile.name}", _cells(profile.counts.filter(_TEXT.is_in(found.to_list()))), cleared
        )


def _mixed_dates(profile: Profile) -> Iterator[Fault]:
    for reading in mixed_dates(profile):
        step = DateFormat(col=(profile.name,), format=reading.iso, from_=reading.formats)
        yield Fault(f"Mixed date formats in {profile.name}{reading.assumption}", listed(reading.examples, most=3), step)


def _spellings(profile: Profile) -> Iterator[Fault]:
    """Case first, since mending that settles most near-duplicates too."""
    if profile.distinct > _MOST_CATEGORIES:
        yield from _mixed_case(
            profile, pl.DataFrame({"text": profile.texts.head(300).drop_nulls().unique(), "rows": 1})
        )
        return
    trimmed = profile.counts.group_by(_TEXT.str.strip_chars(), maintain_order=True).agg(_ROWS.sum())
    yield from list(_mixed_case(profile, trimmed)) or _near_duplicates(profile, trimmed)


def _mixed_case(profile: Profile, counts: pl.DataFrame) -> Iterator[Fault]:
    """One value in several cases, or many values in each. Where case carries meaning, as in ids, it is left alone."""
    texts = counts["text"]
    if not (texts.str.contains(r"\p{Lu}").any() and texts.str.contains(r"\p{Ll}").any()):
        return
    if texts.str.contains(r"\p{Ll}\p{Lu}").sum() * 3 > len(texts):
        return
    values = counts.sort(_ROWS, descending=True, maintain_order=True).with_columns(
        expr.alias(case) for case, expr in _CASES.items()
    )
    values = values.filter(pl.col("uppercase") != pl.col("lowercase"))
    twins = [
        group for group in values.group_by("lowercase", maintain_order=True).agg(_TEXT)["text"].to_list() if group[1:]
    ]
    names = values.filter(_TEXT.str.contains(r"^[\p{L}'.-]{2,}(?: [\p{L}'.&-]+){0,3}$"))
    in_case = {case: names.filter(pl.col(case) == _TEXT)["text"] for case in _CASES}
    has_acronyms = any(len(text) <= 4 for text in in_case["uppercase"])
    is_motley = (
        not has_acronyms and names.height > 3 and all(len(some) * 10 >= values.height for some in in_case.values())
    )
    if not (twins or is_motley):
        return
    rows = values.select((_ROWS * (pl.col(case) == _TEXT)).sum().alias(case) for case in _CASES).row(0, named=True)
    case = max(_CASES, key=lambda case: rows[case] * (1.5 if case == "propercase" else 1))
    step: Step = TextFormat(col=(profile.name,), type=case)
    # One case for all would spoil a McAdam or a USA that is written in no other way.
    is_own = (pl.col(case) == _TEXT).any().over("lowercase") | (pl.col("lowercase") == _TEXT).all().over("lowercase")
    if not is_motley and values.filter(~is_own).height:
        step = Standardize(col=profile.name, mapping=tuple((text, group[0]) for group in twins for text in group[1:]))
    shown = twins[0] if twins else [some[0] for some in in_case.values()]
    yield Fault(f"Mixed letter case in {profile.name}", listed((f"“{text[:30]}”" for text in shown), most=4), step)


def _near_duplicates(profile: Profile, counts: pl.DataFrame) -> Iterator[Fault]:
    """A typo is rare beside its word, and starts as that does: Gambia is none of Zambia."""
    wordy = counts.filter(_TEXT.str.contains(r"\p{L}{3}"))
    if wordy.height < 2 or wordy.height * 1.5 > counts["rows"].sum():
        return
    pairs = []
    for cluster in clusters(wordy, "edit distance", 1):
        (usual, *others), (often, *rows) = cluster.values, cluster.rows
        for other, count in zip(others, rows, strict=True):
            apart = set(_words(usual)) ^ set(_words(other))
            is_typo = count * 3 <= often and len({word[0] for word in apart}) == 1 and max(map(len, apart)) >= 5
            pairs += [(other, usual)] * ("".join(_words(usual)) == "".join(_words(other)) or is_typo)
    if pairs:
        detail = listed((f"“{old[:30]}” for “{new[:30]}”" for old, new in pairs), most=3)
        yield Fault(
            f"Near-duplicate spellings in {profile.name}", detail, Standardize(col=profile.name, mapping=tuple(pairs))
        )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+|[-+#](?!\w)", text.lower())


def row_faults(view: View) -> Iterator[Fault]:
    if view.rows > 1:
        yield from _repeated_header(view)
        yield from _totals(view)
        yield from _repeated_rows(view)


def _repeated_header(view: View) -> Iterator[Fault]:
    names = view.table.names[:_LABEL_COLUMNS]
    if rows := pl.select(pl.all_horizontal(view.texts(name) == name for name in names).sum()).item():
        step = Delete(row=" && ".join(has_text(name, name) for name in names[:2]))
        yield Fault("Repeated header rows", counted(rows, "row"), step)


def _totals(view: View) -> Iterator[Fault]:
    """A row that is called so and has numbers, and also has gaps or comes last. A firm called Total has neither."""
    for name in view.table.names[:_LABEL_COLUMNS]:
        labels = view.texts(name)
        places = labels.str.contains(_TOTAL).arg_true()
        if not 0 < len(places) <= max(view.rows // 3, 1):
            continue
        others = [view.texts(other) for other in view.table.names[:30] if other != name]
        has_number = any(texts.gather(places).str.contains(r"\d").all() for texts in others)
        has_gap = any(texts.gather(places).is_null().all() and texts.count() * 2 > view.rows for texts in others)
        is_plain = labels.gather(places).str.contains(_TOTAL + r"\W*$").all()
        if has_number and (has_gap or (is_plain and places[-1] == view.rows - 1)):
            found = labels.gather(places).unique(maintain_order=True)
            starts = f"MATCHES({quote_column(name)}, {Pattern(_TOTAL.removeprefix('(?i)'), 'regex', True)})"
            step = Delete(row=starts if len(found) > 3 else " || ".join(has_text(name, text) for text in found))
            yield Fault("Totals rows" if len(places) > 1 else "A totals row", f"“{found[0][:30]}” in {name}", step)
            return


def _repeated_rows(view: View) -> Iterator[Fault]:
    """Only where rows are so varied that two would not be alike by chance."""
    distinct = view.row_hashes.n_unique()
    are_few = len(view.table.names) > 1 and view.rows / 2 <= distinct < view.rows
    if are_few and any(view.profile(name).distinct >= 0.9 * distinct for name in view.table.names):
        yield Fault("Repeated rows", counted(view.rows - distinct, "row"), Deduplicate())
