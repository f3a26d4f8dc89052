"""Steps for rows: those behind bars or a part of the quality bar, and those selected one by one."""

import re
from collections.abc import Iterator, Sequence

import polars as pl

from ...formulas import Pattern
from ...steps.deduplicate import Deduplicate
from ...steps.delete import Delete
from ...steps.derive import Derive
from ...steps.fill import Fill
from ...steps.header import Header
from ...steps.keep import Keep
from ...steps.mapvalues import MapValues
from ...steps.replace import Replace
from ...steps.set import Set
from ...steps.settype import SetType
from ...table import ROW, Kind
from ...table.types import TEXT
from ..conditions import Part, has_text, holds, in_part, type_literal
from ..pinpointing import pinpoint
from ..profile import Profile
from ..view import View
from .faults import PLACEHOLDERS, column_faults, row_faults
from .ideas import Idea

_SENTINEL = re.compile(r"-?9{2,}(\.9*)?|-1|1900-01-01|1970-01-01|9999-.*")
_DRESSED_NUMBER = r"^[\s\p{Sc}A-Z-]*(\d+|\d{1,3}(,\d{3})+)(\.\d+)?\s*(\p{Sc}|\p{L}{2,})?\s*$"  # not 5k, <5 or (5)
_MOST_TESTED = 40


def filters(condition: str, rows: str, *, keep: float, delete: float) -> Iterator[Idea]:
    yield Idea(keep, f"Keep only {rows}", Keep(row=condition))
    yield Idea(delete, f"Delete {rows}", Delete(row=condition))


def value_ideas(profile: Profile, condition: str, values: Sequence[str] = ()) -> Iterator[Idea]:
    name, rows = profile.name, holds(profile.table, condition)
    values = values or profile.texts.filter(rows).unique(maintain_order=True).drop_nulls().head(30).to_list()
    is_most = rows.sum() * 3 > profile.rows
    yield from filters(condition, "these rows", keep=0.85 + 0.05 * is_most, delete=0.88)
    is_filler = any(value.strip().lower() in PLACEHOLDERS or _SENTINEL.fullmatch(value) for value in values)
    is_text = profile.quality.kind == Kind.TEXT
    yield Idea(
        0.95 if is_filler else 0.5 if is_text else 0.7,
        "Make these cells missing",
        Set(col=(name,), value="NULL()", row=condition),
    )
    yield Idea(0.6, "Mark these rows in a new column", Derive(value=condition, as_=f"{name}_flag"))
    commonest = next(iter(profile.counts.filter(pl.col("text").is_in(values))["text"]), "")
    if is_text and 1 < len(values) < 30:
        mapping = tuple((value, commonest) for value in values if value != commonest)
        is_alike = len({value.strip().lower()[:1] for value in values}) == 1
        yield Idea(0.93 if is_alike else 0.65, f"Write them all as “{commonest}”", MapValues(col=name, mapping=mapping))
    if 0 < len(values) < 30:
        other = "Other" if is_text else "0"
        mapped = MapValues(col=name, mapping=tuple((value, other) for value in values))
        yield Idea(0.55, "Replace them with…", mapped, open_ended=True)


def part_ideas(profile: Profile, part: Part) -> Iterator[Idea]:
    name, type = profile.name, profile.table.columns[0].cells.type
    condition, is_number = in_part(name, type, part), type.kind.family is Kind.NUMBER
    if part == "valid":
        yield from filters(condition, "the valid rows", keep=0.9, delete=0.6)
    elif part == "missing":
        yield from filters(condition, "the rows where it is missing", keep=0.55, delete=0.85)
        yield from fill_ideas(profile, 0.9)
    else:
        yield from filters(condition, "the mismatched rows", keep=0.5, delete=0.85)
        for score, words, value in [(0.9, "missing", "NULL()"), *[(0.6, "0", "0")] * is_number]:
            cleared = Set(col=(name,), value=f"IFMISMATCHED($col, {type_literal(type)}, {value})")
            yield Idea(score, f"Make the mismatched cells {words}", cleared)
        yield from (fault.idea for fault in column_faults(profile))
        odd = profile.texts.filter(profile.mismatched)
        if type.point == "." and odd.str.contains(_DRESSED_NUMBER).all():
            yield Idea(
                0.92, "Keep only the number", Replace(col=(name,), on=Pattern(r"[^\d.-]", "regex"), global_=True)
            )
        yield Idea(0.45, "Read the column as text", SetType(col=(name,), type=TEXT))
    yield Idea(0.4, "Mark these rows in a new column", Derive(value=condition, as_=f"{name}_{part}"))


def fill_ideas(profile: Profile, score: float) -> Iterator[Idea]:
    """A value that is written once and followed by gaps is meant for those too."""
    name, texts, kind = profile.name, profile.texts, profile.table.columns[0].cells.type.kind.family
    heads_blocks = texts[0] is not None and texts.null_count() * 3 >= len(texts)
    yield Idea(score - (0 if heads_blocks and kind is not Kind.NUMBER else 0.15), "Fill down", Fill(col=(name,)))
    fillers = {
        Kind.NUMBER: [(0.02, "0", "0"), (0.2, "the average", "AVERAGE($col)"), (0.3, "the median", "MEDIAN($col)")]
    }
    fillers[Kind.BOOLEAN], fillers[Kind.TEXT] = (
        [(0.02, "false", "false")],
        [(0.25, "the commonest value", "MODE($col)")],
    )
    for penalty, words, value in fillers.get(kind, []):
        yield Idea(score - penalty, f"Fill with {words}", Set(col=(name,), value=f"IFMISSING($col, {value})"))
    yield Idea(score - 0.22, "Fill with…", Set(col=(name,), value="IFMISSING($col, 'unknown')"), open_ended=True)
    yield Idea(score - 0.45, "Fill up", Fill(col=(name,), direction="up"))


def row_ideas(view: View, positions: Sequence[int]) -> Iterator[Idea]:
    """A rule is better than the rows' numbers, since it still holds in next week's file."""
    positions, these = sorted(positions), "these rows" if positions[1:] else "this row"
    for fault in row_faults(view):
        if isinstance(fault.step, Delete) and holds(view.table, fault.step.row).gather(positions).all():
            yield Idea(0.97, f"Delete {fault.title[0].lower()}{fault.title[1:]}", fault.step)
    if view.row_hashes.is_duplicated().gather(positions).all():
        yield Idea(0.96, "Remove duplicate rows", Deduplicate())
    yield from _shared_value_ideas(view, positions)
    numbers, first = view.frame[ROW].gather(positions), [view.texts(name)[positions[0]] for name in view.table.names]
    is_block = positions[-1] - positions[0] == len(positions) - 1 and not numbers.has_nulls()
    is_first = not view.frame[ROW].head(positions[0]).is_in(numbers.head(1).implode()).any()  # of its source row's
    if is_block and is_first and positions[0] < 30 and len(positions) <= 3:
        is_wordy = sum(bool(text) and not re.search(r"^\W*\d|\d{3}", text) for text in first) >= 0.6 * len(first)
        header = Header(sourcerownumber=numbers[0] if positions[0] else None, rows=len(positions))
        yield Idea(0.95 if is_wordy else 0.3, f"Use {these} as the header", header)
    if condition := pinpoint(view, positions):
        yield from filters(condition, these, keep=0.4, delete=0.9)


def _shared_value_ideas(view: View, positions: list[int]) -> Iterator[Idea]:
    """What the rows have in common, the rarest first."""
    shared = []
    for name in view.table.names[:_MOST_TESTED]:
        texts = view.texts(name)
        if len(own := texts.gather(positions).unique()) == 1:
            alike = int((texts.is_null() if own[0] is None else texts == own[0]).sum())
            if 1 < alike < view.rows:
                shared.append((alike, own[0] is not None, name, own[0]))
    for place, (alike, _, name, text) in enumerate(sorted(shared)[:2]):
        rows = f"the rows where {name} is " + ("missing" if text is None else f"“{text[:30]}”")
        score = 0.8 - 0.1 * place + 0.12 * (alike == len(positions))
        yield from filters(has_text(name, text), rows, keep=score - 0.15, delete=score)
