"""The few columns and rows that the search works on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

import polars as pl

from ...errors import PrepworkError
from ...formulas import Scope
from ...formulas.spelling import quote_column
from ...table import Table
from .terms import Term, Values

LONGEST_CELL = 1000
MOST_COLUMNS = 10
_ROWS_SEEN = 1500
_ROWS_KEPT = 30  # besides the examples

TOKEN = re.compile(r"[^\W\d_]+|\d+")


class Sample:
    """The examples' rows come first in all values, and then rows that look as different as possible."""

    def __init__(self, table: Table, examples: Mapping[int, str], names: Sequence[str]) -> None:
        self.table, self.outputs = table, tuple(examples.values())
        self._frame = table.frame.collect()
        texts = self._texts(list(examples), names)
        given = {name: cells for name, cells in texts.items() if 0 < max(map(len, cells)) <= LONGEST_CELL}
        # The cells of the examples' rows, by column, the likeliest input first.
        self.given = {name: given[name] for name in _by_relevance(given, self.outputs)}
        likeliest = list(self.given)[:MOST_COLUMNS]
        self.rows = [*examples, *[row for row in self._varied(likeliest) if row not in examples][:_ROWS_KEPT]]
        self._small = table.detached(self._frame[self.rows].lazy())
        self._cells = self._texts(self.rows, likeliest)
        self.columns = [self.column(name) for name in likeliest]

    def column(self, name: str) -> Term:
        if name not in self._cells:
            self._cells |= self._texts(self.rows, [name])
        return Term(quote_column(name), 0, self._cells[name], frozenset([name]))

    def filled(self, names: Iterable[str]) -> list[bool]:
        """Whether each row has something in any of these columns."""
        return list(map(any, zip(*(self.column(name).values for name in names), strict=True)))

    def computed(self, formulas: Iterable[str]) -> dict[str, Values]:
        """By the engine, leaving out those that it refuses."""
        plans = {}
        for formula in formulas:
            with suppress(PrepworkError):
                plans[formula] = plan(self._small, formula)
        return {
            formula: tuple(frame.to_series().fill_null(""))
            for formula, frame in zip(plans, pl.collect_all(plans.values()), strict=True)
        }

    def _texts(self, rows: list[int], names: Sequence[str]) -> dict[str, Values]:
        texts = self._frame[rows].select(
            self.table.text(name).str.head(LONGEST_CELL + 1).fill_null("").alias(str(place))
            for place, name in enumerate(names)
        )
        return dict(zip(names, map(tuple, texts), strict=True))

    def _varied(self, names: Sequence[str]) -> list[int]:
        """Rows spread over the table, led by those whose form is the first of its kind in some column."""
        seen = list(range(0, self._frame.height, self._frame.height // _ROWS_SEEN + 1))
        if len(seen) <= _ROWS_KEPT or not names:
            return seen
        forms = [_form(self.table.text(name)) for name in names[:4]]
        turns = [pl.when(form.is_first_distinct()).then(form.is_first_distinct().cum_sum()) for form in forms]
        firsts = self._frame[seen].lazy().select(turn=pl.min_horizontal(turns), row=pl.Series(seen)).drop_nulls()
        unusual = firsts.sort("turn", "row").head(_ROWS_KEPT * 2 // 3).collect()["row"]
        return list(dict.fromkeys([*unusual, *seen[:: len(seen) // _ROWS_KEPT]]))


def plan(table: Table, formula: str) -> pl.LazyFrame:
    scope = Scope(table)
    text = scope.cells(formula).text()
    return scope.table.frame.select(text)


def _form(text: pl.Expr) -> pl.Expr:
    return text.str.head(60).str.replace_all("[a-z]+", "a").str.replace_all("[A-Z]+", "A").str.replace_all("[1-9]", "9")


def _by_relevance(given: Mapping[str, Values], outputs: Values) -> list[str]:
    """The first few are each the best for what those before leave unexplained, so a small part is not crowded out."""

    def ranked(names: Iterable[str], wanted: Sequence[str]) -> list[str]:
        return sorted(names, key=lambda name: -sum(map(_overlap, given[name], wanted)))

    left = [output.lower() for output in outputs[:3]]
    names, chosen = ranked(given, left), list[str]()
    while names and len(chosen) < MOST_COLUMNS // 2:
        chosen.append(ranked(names, left)[0])
        names.remove(chosen[-1])
        for place, cell in enumerate(given[chosen[-1]][:3]):
            for token in TOKEN.findall(cell.lower()):
                left[place] = left[place].replace(token, " ")
    return chosen + names


@lru_cache(maxsize=64)
def _makings(output: str) -> tuple[set[str], list[str]]:
    return {output[start : start + 3] for start in range(len(output) - 2)}, TOKEN.findall(output)


def _overlap(cell: str, output: str) -> float:
    """How much of the cell shows in the output, be it only an initial."""
    cell = cell.lower().strip()
    triples, tokens = _makings(output)
    own = TOKEN.findall(cell)
    if not own:
        return 0
    shared = (
        sum(triple in cell for triple in triples)
        + 2 * len(set(own) & set(tokens))
        + min(len(cell), 6) * (cell in output)
    )
    starts = sum(token[0] == word[0] for token in tokens for word in own[:3])
    return shared + min(starts, 2) / 2 + (own[0][0] in output) / (2 if own[0].isalpha() else 4)
