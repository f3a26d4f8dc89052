"""What one step does to a sample."""

from functools import cached_property
from typing import Literal

import polars as pl

from ..steps import Step
from ..table import ORIGIN, ROW
from ..wording import counted, listed
from .view import View

Mark = Literal["new", "changed", "going", "touched"]


class Effect:
    def __init__(self, step: Step, before: View, after: View) -> None:
        self.step, self.before, self.after = step, before, after
        old, new = before.table, after.table
        old_names, new_ids = {column.id: column.name for column in old.columns}, {column.id for column in new.columns}
        taken = set(old_names.values())
        self._written = step.writes(old, new)
        self.added = [name for name in self._written if name not in taken]
        self.renamed = [c.name for c in new.columns if old_names.get(c.id, c.name) != c.name]
        names = set(new.names)
        self.removed = [c.name for c in old.columns if c.name not in names and c.id not in new_ids]
        self._kept_ids = [id for id in old_names if id in new_ids]

    @cached_property
    def same_rows(self) -> bool:
        """Whether each row is still in its place."""
        compared = [*ORIGIN, *self._kept_ids]
        return self.before.frame[compared].equals(self.after.frame[compared])

    @cached_property
    def going(self) -> pl.Series | None:
        """Whether each row is removed, if removing rows is all that the step does."""
        if self.after.rows >= self.before.rows or self._written or self.removed or self.renamed:
            return None
        old, new = self.before.frame[ROW], self.after.frame[ROW]
        if old.has_nulls() or old.n_unique() < len(old):
            old, new = (_identities(view, [*ORIGIN, *self._kept_ids]) for view in (self.before, self.after))
        going = ~old.is_in(new.implode())
        return going if old.filter(~going).equals(new) else None

    @cached_property
    def changed(self) -> dict[str, pl.Series]:
        """Whether each cell differs, in the columns that were rewritten in place."""
        rewritten = [name for name in self._written if name not in self.added]
        if not (rewritten and self.same_rows):
            return {}
        return {name: self.before.texts(name).ne_missing(self.after.texts(name)) for name in rewritten}

    @cached_property
    def affected(self) -> pl.Series | None:
        """The rows that go, change or gain a value. None if the step is about whole columns or the whole table."""
        if not self._written or not self.same_rows:
            return self.going
        gained = [self.after.texts(name).is_not_null() for name in self.added]
        if self.removed and len(gained) > 1:  # as after a split, whose first piece is always there
            gained = gained[1:]
        return pl.select(pl.any_horizontal(*self.changed.values(), *gained)).to_series()

    @cached_property
    def retyped(self) -> list[str]:
        old, shared = self.before.table, set(self.before.table.names)
        return [c.name for c in self.after.table.columns if c.name in shared and c.cells.type != old.cells(c.name).type]

    @property
    def extent(self) -> str:
        """How many rows it affects, in a few words."""
        rows = self.before.rows
        if self.going is not None:
            return f"removes {counted(int(self.going.sum()), 'row')}"
        if self.after.rows != rows:
            return f"{counted(rows, 'row')} → {self.after.rows:,}"
        some = rows if self.affected is None else int(self.affected.sum())
        return counted(some, "row") if some < rows or rows == 1 else f"all {rows:,} rows"

    @property
    def does_nothing(self) -> bool:
        if self._written and self.affected is not None:
            return not self.affected.any()
        return self.before.table.names == self.after.table.names and self.same_rows and not self.retyped

    def is_like(self, other: "Effect") -> bool:
        """Whether they leave the same cells, whatever their new columns are called."""
        if self.going is not None and other.going is not None:
            return self.going.equals(other.going)
        alike = self.removed == other.removed and len(self.added) == len(other.added)
        if not (alike and self._written and len(self._written) == len(other._written)):
            return False
        pairs = zip(self._written, other._written, strict=True)
        return all(self.after.texts(ours).equals(other.after.texts(theirs)) for ours, theirs in pairs)

    @cached_property
    def summary(self) -> str:
        before, after = self.before, self.after
        moved = not (self.added or self.removed or self.renamed) and before.table.names != after.table.names
        empty = [name for name in self.added if after.rows and after.texts(name).null_count() == after.rows]
        unfit = sum(after.profile(n).quality.mismatched - before.profile(n).quality.mismatched for n in self.retyped)
        parts = {
            f"adds {listed(self.added)}": self.added,
            f"{listed(empty)} {'is' if len(empty) == 1 else 'are'} missing in every row": empty,
            f"removes {listed(self.removed)}": self.removed,
            f"renames {counted(len(self.renamed), 'column')}": self.renamed,
            f"changes {counted(sum(int(cells.sum()) for cells in self.changed.values()), 'cell')}": self.changed,
            f"changes the type of {listed(self.retyped)}": self.retyped,
            f"makes {counted(unfit, 'cell')} mismatched": unfit > 0 and self.same_rows,
            "moves columns": moved,
            f"leaves {after.rows:,} of {counted(before.rows, 'row')}": after.rows < before.rows,
            f"makes {after.rows:,} rows out of {before.rows:,}": after.rows > before.rows,
            "reorders the rows": after.rows == before.rows and not self.same_rows and not self._written,
        }
        return "; ".join(part for part, holds in parts.items() if holds) or "changes nothing in this sample"

    @cached_property
    def marks(self) -> dict[str, Mark]:
        """The columns to look at."""
        touched = self.renamed + self.retyped
        if not (touched or self._written or self.removed):
            touched = [name for name in self.step.reads(self.before.table) if name in self.after.table.names]
        marks: dict[Mark, list[str]] = {
            "touched": touched,
            "changed": self._written,
            "new": self.added,
            "going": self.removed,
        }
        return {name: mark for mark, names in marks.items() for name in names}

    @cached_property
    def layout(self) -> dict[str, View]:
        """The columns to show, each with where its cells are. What would go is shown where it stands."""
        if self.going is not None:
            return dict.fromkeys(self.before.table.names, self.before)
        names, removed, old = self.after.table.names, set(self.removed if self.same_rows else ()), self.before.table
        for place, name in enumerate(old.names):
            if name in removed:
                left = old.names[place - 1]
                names.insert(names.index(left) + 1 if place and left in names else min(place, len(names)), name)
        return {name: self.before if name in removed else self.after for name in names}


def _identities(view: View, columns: list[str]) -> pl.Series:
    """Rows that are alike, origins included, are told apart by their turn."""
    alike = pl.col("alike")
    hashes = view.frame[columns].hash_rows().to_frame("alike")
    return hashes.select(alike ^ alike.cum_count().over(alike).hash()).to_series()
