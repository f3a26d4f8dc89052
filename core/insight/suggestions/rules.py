"""Rules that a sample meets, and that next week's data should meet too."""

from collections.abc import Iterator

from ...formulas.spelling import quote
from ...steps.rule import Rule
from ...table import Kind
from ..details import usual_pattern
from ..profile import Profile
from ..view import View

_MOST_CHOICES = 12
_COLUMNS_TRIED = 40


def suggested_rules(view: View) -> list[Rule]:
    profiles = [view.profile(name) for name in view.table.names[:_COLUMNS_TRIED]] if view.rows else []
    filled = tuple(p.name for p in profiles if not p.quality.missing)
    typed = tuple(
        p.name for p in profiles if p.quality.kind != Kind.TEXT and p.quality.mismatched * 20 < p.quality.valid
    )
    keys = [
        p.name for p in profiles if p.distinct == view.rows > 5 and not p.texts.str.contains(r"^-?\d*[.,]\d+$").any()
    ]
    rules = [Rule(col=filled, filled=True)] * bool(filled) + [Rule(col=typed, valid=True)] * bool(typed)
    rules += [Rule(col=(name,), unique=True) for name in keys[:2]]
    rules += [rule for profile in profiles if profile.distinct for rule in _of_values(profile)]
    return rules + [Rule(min_rows=view.rows // 2)] * (view.is_whole and view.rows > 1)


def _of_values(profile: Profile) -> Iterator[Rule]:
    kind, col = Kind(profile.quality.kind).family, (profile.name,)
    if kind is Kind.NUMBER and not (profile.bars.distribution.lowest or "-").startswith("-"):
        yield Rule(col=col, min="0")
    elif kind is Kind.TEXT and profile.distinct <= min(_MOST_CHOICES, profile.texts.count() // 5):
        yield Rule(col=col, one_of=tuple(map(quote, profile.counts["text"].sort())))
    elif kind is Kind.TEXT and (pattern := usual_pattern(profile)):
        yield Rule(col=col, matches=pattern)
