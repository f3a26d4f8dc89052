"""A close look at one column of a sample."""

import re
from dataclasses import dataclass

import polars as pl

from ..formulas import Pattern
from ..formulas.spelling import quote_column
from ..table import Moments, Numbers
from .bars import Distribution
from .profile import Profile

_TOP = 10
_LONGEST_PATTERN = 40
_CLASSES = {"A": r"\p{Lu}", "a": r"[\p{Ll}\p{Lo}\p{M}]", "9": r"\d"}
_TEXT, _ROWS = pl.col("text"), pl.col("rows")


@dataclass(frozen=True)
class Details:
    statistics: dict[str, str]
    distribution: Distribution | None  # of numbers and dates
    frequent: Distribution
    patterns: Distribution
    box: list[float] | None  # the lowest usual value, the quartiles, and the highest usual value
    outliers: list[float]  # the farthest of the values beyond those
    oddities: dict[str, str]  # conditions for rows that stand out, each under its description


def details(profile: Profile) -> Details:
    cells, spread, name = profile.table.columns[0].cells, profile.bars.distribution, quote_column(profile.name)
    values = cells.read(cells.type.kind.family)
    statistics = {"Distinct": f"{profile.distinct:,}", "Lowest": spread.lowest, "Highest": spread.highest}
    box, outliers, oddities = None, [], {}
    if isinstance(values, Numbers) and profile.quality.valid:
        numbers = profile.table.frame.select(values.real()).collect().to_series().drop_nulls()
        low, middle, high = (float(numbers.quantile(share, "linear") or 0) for share in (0.25, 0.5, 0.75))
        fences = (float(f"{fence:.12g}") for fence in (low - 1.5 * (high - low), high + 1.5 * (high - low)))
        is_usual = numbers.is_between(least := next(fences), most := next(fences))
        usual, far = numbers.filter(is_usual).sort(), numbers.filter(~is_usual)
        box = [usual[0], low, middle, high, usual[-1]] if len(usual) else None
        outliers = sorted(far.unique(), key=lambda number: -abs(number - middle))[:100]
        figures = {"Mean": numbers.mean(), "Median": middle, "Standard deviation": numbers.std()}
        statistics |= {
            label: f"{figure:,.6g}" if abs(figure) < 1e5 else f"{figure:,.0f}"
            for label, figure in figures.items()
            if isinstance(figure, float)
        }
        statistics["Outliers"] = f"{len(far):,}"
        if len(far):
            oddities["the outliers"] = f"{name} < {least:.12g} || {name} > {most:.12g}"
    elif profile.distinct and not isinstance(values, Moments):
        lengths = profile.texts.str.len_chars().drop_nulls().sort()
        statistics |= {"Shortest": f"{lengths[0]:,}", "Longest": f"{lengths[-1]:,}"}
    patterns = _patterns(profile.counts)
    if patterns.height > 1 and not (usual_one := patterns["text"][0]).endswith("…"):
        oddities[f"the cells unlike {usual_one}"] = f"!MATCHES({name}, {_regex(usual_one)})"
    shown = {label: figure for label, figure in statistics.items() if figure}
    return Details(
        shown, spread if spread.is_histogram else None, _top(profile.counts), _top(patterns), box, outliers, oddities
    )


def usual_pattern(profile: Profile) -> Pattern | None:
    """That of a code: one with a digit, which all but a few cells have."""
    text, rows = _patterns(profile.counts).row(0)
    return _regex(text) if "9" in text and "…" not in text and rows >= 0.95 * profile.texts.count() else None


def _top(counts: pl.DataFrame) -> Distribution:
    return Distribution(counts["text"].head(_TOP).str.head(200).to_list(), counts["rows"].head(_TOP).to_list())


def _patterns(counts: pl.DataFrame) -> pl.DataFrame:
    """A capital is A, a small letter a and a digit 9. Where lengths vary too much for that, ⁺ marks a run."""

    def tallied(pattern: pl.Expr) -> pl.DataFrame:
        short = pl.when(pattern.str.len_chars() > _LONGEST_PATTERN).then(pattern.str.head(_LONGEST_PATTERN) + "…")
        found = counts.group_by(short.otherwise(pattern).alias("text")).agg(_ROWS.sum())
        return found.sort(_ROWS, _TEXT, descending=[True, False])

    exact = loose = _TEXT
    for sign, characters in _CLASSES.items():
        exact = exact.str.replace_all(characters, sign)
        loose = loose.str.replace_all(f"{characters}+", f"{sign}⁺")
    found = tallied(exact)
    return found if 5 * found["rows"].head(5).sum() >= 4 * counts["rows"].sum() else tallied(loose)


def _regex(pattern: str) -> Pattern:
    pieces = _CLASSES | {"⁺": "+"}
    runs = (match[0] for match in re.finditer(r"(?s)(.)\1*", pattern))
    body = "".join(pieces.get(run[0], Pattern(run[0]).regex) + f"{{{len(run)}}}" * (len(run) > 1) for run in runs)
    return Pattern(f"^{body}$", "regex")
