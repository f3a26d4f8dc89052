from dataclasses import replace
from typing import ClassVar, Literal

import polars as pl
from pydantic import Field

from ..errors import IncompleteError, PrepworkError
from ..matching import distinct_names
from ..table import Column, Table, renamed
from ..wording import counted, listed
from .joining import CURRENT, Condition, Conditions, Keyed, Of, Side, check_side, column_of
from .pairing import LEFT, RIGHT, Pairing
from .step import Locality, RowByRow, WholeTable

JoinType = Literal["inner", "left", "right", "outer", "cross", "leftOnly", "rightOnly", "unmatched"]

# What each type is called, and whether it keeps matches, unmatched rows of this dataset, and those of the other.
JOIN_TYPES: dict[JoinType, tuple[str, bool, bool, bool]] = {
    "inner": ("Inner: only rows that match", True, False, False),
    "left": ("Left: all rows of this dataset", True, True, False),
    "right": ("Right: all rows of the other", True, False, True),
    "outer": ("Outer: all rows of both", True, True, True),
    "cross": ("Cross: every row with every row", True, False, False),
    "leftOnly": ("Unmatched only: of this dataset", False, True, False),
    "rightOnly": ("Unmatched only: of the other", False, False, True),
    "unmatched": ("Unmatched only: of both", False, True, True),
}


class Join(Keyed):
    """Combine each row with the matching rows of another dataset. Missing keys never match.

    Example: join with: regions row: current_dataset.region == regions.name type: left
    """

    verb = "join"
    title = "Join"
    row_effect = "any"
    known_as: ClassVar = (
        "merge datasets",
        "match rows",
        "anti join",
        "combine columns",
        "range join",
        "fuzzy join",
        "contains",
        "exists in another dataset",
        "keep rows that are in another dataset",
        "filter by another table",
    )
    wizard = "join"

    col: tuple[Side, ...] = Field(default=(), title="The result's columns, as name = dataset.column; by default all")
    row: Conditions = Field(
        default=(),
        title="Comparisons of a column of each side, joined by &&",
        description="MATCHES(current_dataset.text, other.term) finds contained text.",
    )
    type: JoinType = Field(default="inner", title="Which rows to keep")
    unbounded: tuple[Side, ...] = Field(default=(), title="Ends of a range that set no limit where they are missing")

    def summary(self) -> str:
        on = listed(f"{c.left} {c.sign.replace('==', '=')} {c.right.column}" for c in self.row)
        label, keeps_matches, *_ = JOIN_TYPES[self.type]
        kind = (
            f"{self.type.title()} join"
            if keeps_matches
            else f"Keep unmatched rows {label.partition(': ')[2]} in a join"
        )
        on += f", or where {listed((side.column for side in self.unbounded), last='or')} is missing" * bool(
            self.unbounded
        )
        return f"{kind} with {self.with_}" + (f" on {on}" if on else "") + f", {self.fuzzy}% alike" * bool(self.fuzzy)

    def locality(self) -> Locality:
        return WholeTable() if JOIN_TYPES[self.type][3] else RowByRow()

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.row

    @property
    def open_ends(self) -> tuple[Of, ...]:
        return self.unbounded

    def has_sides_like(self, other: "Join") -> bool:
        """Whether the columns chosen for this make sense for the other."""
        (_, matches, _, right), (_, other_matches, _, other_right) = JOIN_TYPES[self.type], JOIN_TYPES[other.type]
        return self.type == other.type or (matches and other_matches and right >= other_right)

    def usual_columns(self, ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
        """Of each side, those that say something: a key that must be equal need not be there twice."""
        _, keeps_matches, keeps_left, keeps_right = JOIN_TYPES[self.type]
        repeated = {condition.right.column for condition in self.row if condition.sign == "==" and not keeps_right}
        repeated -= {condition.right.column for condition in self.row[:1] if self.fuzzy}
        useful = [name for name in theirs if name not in repeated]
        return ours if keeps_matches or keeps_left else [], useful if keeps_matches or keeps_right else []

    def pairing(self, table: Table) -> Pairing:
        if self.type == "cross" and self.row:
            raise PrepworkError("a cross join has no condition.")
        if self.type != "cross" and not self.row:
            raise IncompleteError("say which columns must match.")
        pairing = Pairing(table, self)
        if JOIN_TYPES[self.type][1] or pairing.by_pairs:
            pairing.check_size()
        return pairing

    def apply(self, table: Table) -> Table:
        pairing, others = self.pairing(table), table.context.others
        _, keeps_matches, keeps_left, keeps_right = JOIN_TYPES[self.type]
        only_right = self._only_right(table, pairing) if keeps_right else None
        if keeps_matches and others.most_rows and pairing.keep_within(others.most_rows):
            others.stopped_short()
        if not keeps_matches:
            frame = pl.concat([pairing.unmatched(LEFT), pairing.right.head(0)], how="diagonal")
            result = pairing.result(frame if keeps_left else frame.head(0))
        else:
            result = self._reported(pairing.left_joined())
            result = result if keeps_left else result.among(result.frame.filter(pl.col(RIGHT).is_not_null()))
        if only_right is not None:
            result = replace(result, frame=pl.concat([result.frame, only_right], how="diagonal"))
        result, scores = pairing.scored(result) if keeps_matches else (result, [])
        columns = self._columns(pairing) + scores
        result, names = result.freed([c.name for c in columns], giving_up=result.names)
        return result.with_columns(renamed(columns, names))

    def _only_right(self, table: Table, pairing: Pairing) -> pl.LazyFrame:
        """A sample cannot tell these: their match may be among the rows that it lacks."""
        others = table.context.others
        if not others.is_sample:
            return pairing.unmatched(RIGHT)
        if JOIN_TYPES[self.type][1]:
            pairing.notes.append(f'the rows that only "{self.with_}" has are not in the sample. A job adds them.')
            return pairing.right.head(0)
        unmatched = self.pairing(others.all_own_rows(table)).unmatched(RIGHT).select(RIGHT)
        return pairing.right.join(unmatched, on=RIGHT, how="semi", maintain_order="left")

    def _reported(self, joined: Table) -> Table:
        if self.type == "cross":
            return joined
        fate = "" if JOIN_TYPES[self.type][2] else ", and left out"
        return joined.warn(
            pl.col(RIGHT).is_null(),
            lambda rows: f'{counted(rows, "row is", "rows are")} without a match in "{self.with_}"{fate}.',
            "unmatched",
        ).warn(
            pl.col(LEFT) == pl.col(LEFT).shift(),
            lambda rows: f'some rows match several in "{self.with_}", which adds {counted(rows, "row")}.',
            "from further matches",
        )

    def _columns(self, pairing: Pairing) -> list[Column]:
        if not self.col:
            theirs = distinct_names([*pairing.table.names, *pairing.other.names])[len(pairing.table.names) :]
            return [*pairing.table.columns, *renamed(pairing.other.columns, theirs)]
        columns: list[Column] = []
        for side in self.col:
            if side.dataset != CURRENT:
                check_side(side, self.with_)
            if side.every:
                columns += (pairing.table if side.dataset == CURRENT else pairing.other).columns
                continue
            ours = side.dataset == CURRENT
            column = pairing.table.column(side.column) if ours else column_of(pairing.other, self.with_, side.column)
            columns.append(replace(column, name=side.name or side.column))
        if len({column.id for column in columns}) < len(columns):
            raise PrepworkError("a column is listed twice. To copy one, add a New formula step after the join.")
        return columns
