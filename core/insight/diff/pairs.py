"""Which row of A is which row of B. Pairs are a frame of the two positions."""

from collections.abc import Iterable, Sequence
from functools import partial

import polars as pl

from ...wording import counted
from .values import SIDES, A, B, Shared

ROW_A, ROW_B = POSITIONS = "row_a", "row_b"

_LONGEST_SUGGESTED_KEY = 3


def positions(rows: int) -> pl.Series:
    return pl.int_range(rows, dtype=pl.get_index_type(), eager=True)


def unpaired(rows: int, paired: pl.Series) -> pl.Series:
    return pl.repeat(True, rows, eager=True).scatter(paired, False).arg_true()


def by_key(key: Sequence[Shared], columns: Sequence[Shared]) -> tuple[pl.DataFrame, list[str]]:
    """With warnings. A key that is missing or repeated names no one row, so such rows pair only with equal ones."""
    sides = [_frame(side) for side in zip(*(column.keys() for column in key), strict=True)]
    all_missing = sides[A].clear(1)
    unsure = pl.concat([all_missing, *(side.filter(side.is_duplicated()) for side in sides if not _is_unique(side))])
    numbered = [side.lazy().with_row_index(position) for side, position in zip(sides, POSITIONS, strict=True)]
    join = partial(pl.LazyFrame.join, on=unsure.columns, nulls_equal=True)
    pairs = join(join(numbered[A], unsure.lazy(), how="anti"), numbered[B]).select(POSITIONS).collect()
    loose = [join(side, unsure.lazy(), how="semi", maintain_order="left").collect() for side in numbered]
    warnings = [warning for side in SIDES for warning in _warnings(key, side, loose[side])]
    equal = by_content(columns, loose[A][ROW_A], loose[B][ROW_B])
    return pl.concat([pairs, equal]), warnings


def _warnings(key: Sequence[Shared], side: int, loose: pl.DataFrame) -> Iterable[str]:
    outcome = "Such rows are matched only with equal ones, and otherwise count as removed or added."
    keyed = loose.filter(pl.any_horizontal(pl.exclude(POSITIONS).is_not_null()))
    if missing := loose.height - keyed.height:
        yield f"{'AB'[side]} has {counted(missing, 'row')} with no key. {outcome}"
    repeated = keyed.filter(keyed.drop(POSITIONS[side]).is_duplicated())[POSITIONS[side]]
    if len(repeated):
        example = ", ".join(column.texts(side, repeated[:1]).item() or "" for column in key)
        yield f'{"AB"[side]} has {counted(len(repeated), "row")} with a repeated key, such as "{example}". {outcome}'


def by_content(columns: Sequence[Shared], *rows: pl.Series) -> pl.DataFrame:
    """Of the given rows of each side, those that are equal: first the ones that are also written alike."""
    pairs = pl.DataFrame(schema=dict.fromkeys(POSITIONS, pl.get_index_type()))
    for as_written in (True, False):
        left = [rows[side].filter(~rows[side].is_in(pairs[POSITIONS[side]].implode())) for side in SIDES]
        if not (columns and len(left[A]) and len(left[B])):
            break
        readers = [c.texts if as_written and not c.text_misleads else c.values for c in columns]
        a, b = (_turns(_frame(read(side, left[side]) for read in readers), left[side], side) for side in SIDES)
        pairs = pl.concat([pairs, a.join(b, ["hash", "turn"]).select(POSITIONS)])
    return pairs


def not_written_alike(pairs: pl.DataFrame, columns: Sequence[Shared]) -> pl.DataFrame:
    """Going by a 64-bit hash of each row, which is twenty times quicker than to line up all cells of the two sides."""
    if not columns:
        return pairs
    a, b = (_frame(column.texts(side) for column in columns).hash_rows() for side in SIDES)
    return pairs.filter(a.gather(pairs[ROW_A]) != b.gather(pairs[ROW_B]))


def _turns(cells: pl.DataFrame, rows: pl.Series, side: int) -> pl.DataFrame:
    """The second copy of a row pairs with the second."""
    hashed = pl.DataFrame({POSITIONS[side]: rows, "hash": cells.hash_rows()})
    copies = hashed["hash"].n_unique() < hashed.height
    return hashed.with_columns(turn=pl.int_range(pl.len()).over("hash") if copies else pl.lit(0, pl.Int64))


def likely_key(columns: Sequence[Shared], removed: pl.Series, added: pl.Series) -> list[str]:
    """The column, or the first few, that tells all rows apart and matches the most removed rows with added ones."""

    def texts(key: Sequence[Shared], side: int, rows: pl.Series | None = None) -> pl.DataFrame:
        return _frame(column.texts(side, rows) for column in key)

    def matches(key: Sequence[Shared]) -> int:
        a, b = texts(key, A, removed), texts(key, B, added)
        return a.join(b, a.columns).height if _is_unique(a) and _is_unique(b) else 0

    leading = [columns[:length] for length in range(2, min(len(columns), _LONGEST_SUGGESTED_KEY + 1))]
    scored = [(matches(key), key) for key in [*([column] for column in columns), *leading]]
    for score, key in sorted(scored, key=lambda each: -each[0]):
        if score and all(_is_unique(texts(key, side)) for side in SIDES):
            return [column.name for column in key]
    return []


def _frame(columns: Iterable[pl.Series]) -> pl.DataFrame:
    return pl.DataFrame({f"part{place}": column for place, column in enumerate(columns)})


def _is_unique(frame: pl.DataFrame) -> bool:
    return frame.n_unique() == frame.height
