"""What a table looked like in one run, and how the next one differs."""

from collections.abc import Iterator, Sequence

import polars as pl
from pydantic import BaseModel

from ..matching import near_names
from ..table import ROW, Column, DataType, Kind, Moments, Table, Texts
from ..table.coding import Coding
from ..table.inference import Habits, infer
from ..table.sites import fetch, total
from ..table.tally import VALUE, Tally, copied, thinned
from ..wording import counted, listed
from .quality import Quality

_MOST_CATEGORIES = 30
_SPREAD = 20_000  # rows from which sizes and formats are judged


class ColumnSigns(BaseModel):
    type: list[str]
    missing: int
    mismatched: int
    unfit: int  # for the type that it had in the run before
    looks_like: str | None = None  # the type of those
    categories: dict[str, int] | None = None
    is_unique: bool = False
    length: int | None = None  # of text, if it is the same in every cell
    sizes: tuple[float, float, float] | None = None  # the lowest, the median and the highest; of dates, in days


class Signs(BaseModel):
    rows: int
    columns: dict[str, ColumnSigns]


class Gaps(BaseModel):
    """Of a source with several files or sheets."""

    lacking: dict[str, list[str]] = {}  # those that lack each column
    last: str = ""


class Change(BaseModel):
    what: str
    holds: bool = False  # whether it holds publishing
    lost: list[str] = []  # the columns that it says are gone
    renamed: dict[str, str] = {}  # what those seem to be called now
    read: str = ""  # the key in the audit of the source that it is about


def result_signs(rows: int, columns: Sequence[Quality]) -> Signs:
    """From what a result's profile has counted anyway."""
    signs = (
        ColumnSigns(type=[c.kind], missing=c.missing, mismatched=c.mismatched, unfit=c.mismatched) for c in columns
    )
    return Signs(rows=rows, columns=dict(zip((column.name for column in columns), signs, strict=True)))


def signs(table: Table, rows: int, before: Signs | None = None, known: Signs | None = None) -> Signs:
    """Of a table as it was read. `known` are those of the same data, perhaps with other types."""
    old, found, keys_left = before.columns if before else {}, {}, 2  # counting distinct values is slow
    for name, own in known.columns.items() if known else ():
        if name in table.names and own.type == table.cells(name).type.words == old.get(name, own).type:
            found[name] = own
    wanted = [column for column in table.columns if column.name not in found]
    some_rows = table.among(thinned(table.frame, rows // _SPREAD + 1)).frame
    spread = fetch(some_rows.select(copied(column.cells.text()).alias(column.id) for column in wanted))
    for column in wanted:
        some = spread[column.id].drop_nulls()
        may_be_key = keys_left > 0 and len(some) == spread.height == some.n_unique() > 20
        may_be_key = may_be_key and not some.str.contains(r"^\D?[\d,]*[.,]\d+\D?$").any()  # as amounts are
        keys_left -= may_be_key
        found[column.name] = _column_signs(table, column, rows, some, old.get(column.name), may_be_key=may_be_key)
    return Signs(rows=rows, columns={name: found[name] for name in table.names})


def _column_signs(
    table: Table, column: Column, rows: int, some: pl.Series, old: ColumnSigns | None, *, may_be_key: bool
) -> ColumnSigns:
    type, text = column.cells.type, column.cells.text()
    was = DataType.named(old.type) if old and isinstance(column.cells, Texts) else type
    found = ColumnSigns(type=type.words, missing=0, mismatched=0, unfit=0)
    if type.kind is was.kind is Kind.TEXT or not isinstance(column.cells, Texts):
        found.missing = rows - total(table.coding.weighted(column.cells.expr).select(pl.sum("times")))
    else:
        filled, fitting, still = column.cells.known.tally.count(type.fits(VALUE), was.fits(VALUE))
        found.missing, found.mismatched, found.unfit = rows - filled, filled - fitting, filled - still
    if found.unfit and len(odd := some.filter(~some.to_frame("value").select(was.fits(VALUE)).to_series())):
        guess = infer(Tally(Coding(odd.to_frame("value").with_row_index(ROW).lazy()), VALUE), Habits())
        found.looks_like = str(guess.type) if guess.type.kind is not Kind.TEXT else f'"{odd[0][:30]}"'
    if type.kind.family in (Kind.NUMBER, Kind.DATETIME):
        found.sizes = _sizes(some, type)
    elif some.n_unique() <= 4 * _MOST_CATEGORIES:
        counts = fetch(table.coding.weighted(text).group_by(VALUE).sum(), _commonest)
        found.categories = {text[:200]: rows for text, rows in counts.iter_rows()}
    if type.kind is Kind.TEXT and (lengths := some.str.len_chars()).n_unique() == 1:
        found.length = lengths[0]
    if may_be_key:
        hashes = table.coding.narrowed(text).select(text.hash())
        found.is_unique = fetch(hashes, lambda all: all.select(pl.first().n_unique())).item() == rows
    return found


def _commonest(counts: pl.LazyFrame) -> pl.LazyFrame:
    return counts.group_by(VALUE).sum().sort("times", VALUE, descending=[True, False]).head(4 * _MOST_CATEGORIES)


def _sizes(some: pl.Series, type: DataType) -> tuple[float, float, float] | None:
    frame = some.to_frame("value").with_row_index(ROW).lazy()
    table = Table(frame).store([Texts(VALUE, type)])
    values = table[1][0].cells.read(type.kind.family)
    along = values.datetime().dt.epoch("s") / 86_400 if isinstance(values, Moments) else values.expr.cast(pl.Float64)
    low, middle, high = table[0].frame.select(a=along.min(), b=along.median(), c=along.max()).collect().row(0)
    return None if low is None else (low, middle, high)


def drift(old: Signs, new: Signs, *, is_source: bool) -> Iterator[Change]:
    """A result's columns may come and go with its values, as a pivot's do, so only a source's hold publishing."""
    lost, added = ([name for name in a.columns if name not in b.columns] for a, b in ((old, new), (new, old)))
    at_place = dict(zip(old.columns, new.columns, strict=False))
    renamed = {name: at_place[name] for name in lost if at_place.get(name) in added} | near_names(lost, added)
    if renamed:
        names = listed(f'"{name}" to "{now}"' for name, now in renamed.items())
        yield Change(what=f"Seemingly renamed: {names}.", holds=is_source, lost=list(renamed), renamed=renamed)
    for words, names_now, holds in (
        ("Lost", set(lost) - set(renamed), is_source),
        ("New", set(added) - set(renamed.values()), False),
    ):
        if names_now:
            names = listed(f'"{name}"' for name in sorted(names_now))
            yield Change(
                what=f"{words} column{'s' * (len(names_now) > 1)}: {names}.",
                holds=holds,
                lost=sorted(names_now) * holds,
            )
    if not 0.7 * old.rows <= new.rows <= 1.5 * old.rows and abs(new.rows - old.rows) >= min(10, old.rows):
        yield Change(what=f"{counted(new.rows, 'row')}, and {old.rows:,} the last time.")
    for name, column in new.columns.items():
        if name in old.columns and old.rows and new.rows:
            yield from _column_drift(f'"{name}"', old.columns[name], old.rows, column, new.rows)


def _column_drift(name: str, old: ColumnSigns, old_rows: int, new: ColumnSigns, rows: int) -> Iterator[Change]:
    was, now = old.mismatched / max(old_rows - old.missing, 1), new.unfit / max(rows - new.missing, 1)
    type = DataType.named(old.type)
    if now > 1.5 * was + 0.02 * bool(was):
        hint = f" They look like {new.looks_like}." if new.looks_like else ""
        what = f"{name} is not {type} in {counted(new.unfit, 'row')} ({now:.1%}, and {was:.1%} the last time).{hint}"
        yield Change(what=what, holds=now > 0.5 >= was)
    was, now = old.missing / old_rows, new.missing / rows
    if now > was + (0.1 + 3 * (was * (1 - was) / rows) ** 0.5 if was else 0.005):
        yield Change(
            what=f"{name} is missing in {counted(new.missing, 'row')} ({now:.1%}, and {was:.1%} the last time)."
        )
    had = old_rows - old.missing if new.type == old.type else 0  # another type has other signs
    if old.categories and len(old.categories) <= min(_MOST_CATEGORIES, had / 5):
        yield from _category_drift(name, old.categories, old_rows, new.categories, rows)
    elif old.length and had > 20 and new.length != old.length and new.missing < rows:
        yield Change(what=f"{name} had {counted(old.length, 'character')} in every cell, and no longer has.")
    if old.is_unique and not new.is_unique and rows > 20 and not new.missing:
        yield Change(what=f"{name} had no value twice, and now has.")
    compare = _number_drift if type.point else _date_drift
    is_serial = old.is_unique and type.point
    if (
        old.sizes
        and new.sizes
        and not is_serial
        and min(rows, old_rows) >= 20
        and (moved := compare(old.sizes, new.sizes))
    ):
        yield Change(what=f"{name} {moved}.")


def _category_drift(
    name: str, old: dict[str, int], old_rows: int, new: dict[str, int] | None, rows: int
) -> Iterator[Change]:
    if new is None:
        yield Change(what=f"{name} had {counted(len(old), 'value')}, and now has far more.")
        return
    if fresh := [f'"{value}"' for value in new if value not in old]:
        yield Change(what=f"{name} has new values: {listed(fresh)}.")
    elif gone := [f'"{value}"' for value, had in old.items() if value not in new and had / old_rows * rows >= 10]:
        yield Change(what=f"{name} no longer has {listed(gone)}.")


def _number_drift(old: Sequence[float], new: Sequence[float]) -> str | None:
    (old_low, old_middle, old_high), (low, middle, high) = old, new
    if old_middle and middle and not 0.2 < middle / old_middle < 5:
        return f"is typically {middle:,.6g}, and was {old_middle:,.6g} the last time"
    if low < 0 <= old_low:
        return "has values below 0, and had none the last time"
    return f"reaches {high:,.6g}, and {old_high:,.6g} the last time" if high > 20 * old_high > 0 else None


def _date_drift(old: Sequence[float], new: Sequence[float]) -> str | None:
    had, has = old[2] - old[0] + 1, new[2] - new[0] + 1
    return f"spans {has:,.0f} days, and {had:,.0f} the last time" if has > 4 * had + 20 else None


def gaps(old: Signs, had: Gaps, new: Signs, has: Gaps) -> Iterator[Change]:
    """A column that a new file or sheet lacks is as good as lost, though the others still have it."""
    fresh = {
        name: parts
        for name, lacking in has.lacking.items()
        if name in old.columns and had.last not in had.lacking.get(name, ())
        if (parts := [part for part in lacking if part not in had.lacking.get(name, ())])
    }
    added = [name for name in new.columns if name not in old.columns]
    renamed = near_names(list(fresh), added) or dict(
        zip(fresh, added, strict=True) if len(fresh) == len(added) == 1 else ()
    )
    for name, parts in fresh.items():
        now = {name: renamed[name]} if name in renamed else {}
        hint = f' It seems to be "{renamed[name]}" there.' if now else ""
        yield Change(
            what=f'"{name}" is lacking in {listed(parts, most=3)}.{hint}', holds=True, lost=[name], renamed=now
        )
