"""The best formula that the engine confirms, and the rows whose output would settle the most."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from ...errors import PrepworkError
from ...formulas.spelling import quote_column
from ...table import Table
from ...table.sites import height
from .joining import Candidate, candidates
from .parts import find_parts
from .sample import LONGEST_CELL, Sample, plan
from .writing import written

MOST_EXAMPLES = 12
LONGEST_EXAMPLE = 200
_MOST_CONFIRMED = 6  # candidates that the engine is given
_MOST_DOUBTFUL = 5
_RIVALRY = 2.5  # how much dearer than the winner a candidate may be and still raise a doubt


@dataclass(frozen=True)
class Guess:
    formula: str  # gives every example exactly
    doubtful: list[int]  # positions of the rows worth the next example, best first


def by_example(table: Table, examples: Mapping[int, str], columns: Sequence[str] = ()) -> Guess:
    """A formula from the outputs wanted at some row positions. It reads only `columns`, if any are given."""
    _check(table, examples)
    names = list(dict.fromkeys(columns or table.visible().names))
    # The search takes its hints from the first example, so that must not be an empty one.
    examples = dict(sorted(examples.items(), key=lambda example: not example[1]))
    sample = Sample(table, examples, names)
    ranked = candidates(sample, find_parts(sample))
    for rank, candidate in enumerate(ranked[:_MOST_CONFIRMED]):
        with suppress(PrepworkError):
            formula, values, has_inputs = _run(table, candidate, examples)
            if tuple(values.gather(list(examples)).fill_null("")) == sample.outputs:
                unanswered = [row for row in (values.is_null() & has_inputs).arg_true()[:20] if row not in examples]
                return Guess(formula, _doubtful(sample, ranked[rank:], unanswered))
    raise PrepworkError(_why_not(table, examples, names, sample))


def _check(table: Table, examples: Mapping[int, str]) -> None:
    if not any(examples.values()):
        raise PrepworkError("Type the result that you want for a row.")
    if len(examples) > MOST_EXAMPLES:
        raise PrepworkError(f"At most {MOST_EXAMPLES} examples can be used. Keep those that differ most.")
    rows = height(table.frame)
    for row, output in examples.items():
        if not 0 <= row < rows:
            raise PrepworkError(f"The sample has no row {row + 1:,}.")
        if len(output) > LONGEST_EXAMPLE:
            raise PrepworkError(f"An example can have {LONGEST_EXAMPLE} characters, and one has {len(output):,}.")


def _run(table: Table, candidate: Candidate, examples: Mapping[int, str]) -> tuple[str, pl.Series, pl.Series]:
    """The formula, what it gives on all rows, and which of them have any of its inputs."""
    names = [name for name in table.names if any(name in term.columns for term in candidate.terms)]
    has_inputs = table.frame.select(pl.any_horizontal(table.text(name).is_not_null() for name in names))
    filled, formula = has_inputs.collect().to_series(), written(candidate)
    values = plan(table, formula).collect().to_series()
    # MERGE would leave bare separators in empty rows.
    if (values.is_not_null() & ~filled).any() and filled.gather(list(examples)).all():
        empty = " && ".join(f"ISMISSING({quote_column(name)})" for name in names)
        formula = f"IF({empty}, NULL(), {formula})"
        values = plan(table, formula).collect().to_series()
    return formula, values, filled


def _doubtful(sample: Sample, ranked: list[Candidate], unanswered: list[int]) -> list[int]:
    """Rows that rule out the most rivals lead. Each further row settles something that those before it do not."""
    winner, *others = ranked
    rivals = {other: math.exp(winner.cost - other.cost) for other in others if other.cost < winner.cost + _RIVALRY}
    filled = sample.filled(frozenset().union(*(term.columns for term in winner.terms)))
    against = {
        place: [rival for rival in rivals if rival.values[place] != winner.values[place]]
        for place in range(len(sample.outputs), len(sample.rows))
        if filled[place]
    }

    def worth(place: int) -> float:
        """A rival counts for more where it looks better than the winner."""
        leads = ((rival, winner.oddness(place) - rival.oddness(place)) for rival in against[place])
        return sum(rivals[rival] * (1 + math.tanh(lead / 2)) for rival, lead in leads) * (1 + winner.oddness(place))

    rows = unanswered[:1]
    while any(against.values()):
        best = max(against, key=worth)
        rows.append(sample.rows[best])
        against = {place: [rival for rival in left if rival not in against[best]] for place, left in against.items()}
    return list(dict.fromkeys(rows))[:_MOST_DOUBTFUL]


def _why_not(table: Table, examples: Mapping[int, str], names: Sequence[str], sample: Sample) -> str:
    if not sample.given:
        return f"The examples' rows have no input: their cells are empty, or longer than {LONGEST_CELL:,} characters."
    for row, rest in _leaving_one_out(examples):
        fewer = Sample(table, rest, names)
        if found := candidates(fewer, find_parts(fewer)):
            gives = plan(table, written(found[0])).collect().item(row, 0)
            return (
                f"No one formula gives {_shown(examples[row])} and the other examples, which suggest {_shown(gives)} "
                "for its row. Check it for a slip, or remove it."
            )
    return (
        f"No formula was found that makes {_shown(sample.outputs[0])} from its row. "
        "Check its spelling, or select the columns that it comes from."
    )


def _shown(text: str | None) -> str:
    return f'"{text[:60]}{"…" * (len(text) > 60)}"' if text else "nothing"


def _leaving_one_out(examples: Mapping[int, str]) -> Iterator[tuple[int, dict[int, str]]]:
    """The latest examples are the likeliest to be at fault, and each try is a search of its own."""
    for row in list(examples)[:-5:-1]:
        rest = {other: output for other, output in examples.items() if other != row}
        if any(rest.values()):
            yield row, rest
