from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar, Literal

import polars as pl
from pydantic import Field

from ..errors import IncompleteError
from ..formulas import Pattern, Scope
from ..formulas.spelling import quote_column
from ..table import Finding, Table, Texts
from ..table.groups import Groups
from ..table.table import FindingKind
from ..table.types import TEXT
from ..table.whence import with_origin
from ..wording import counted, listed
from .joining import CURRENT, Of
from .lookup import Lookup
from .pairing import RIGHT
from .parameters import Columns, Dataset, Formula, Name, Value
from .ranges import as_bound
from .selectors import selected
from .step import ByKey, Locality, RowByRow, Step, advanced

_FATES = {"warn": "", "reject": ", or the row is set aside", "stop": ", or the job stops"}


class Rule(Step):
    """Say what must hold in every run. A missing cell breaks only the rule that it must be filled.

    Example: rule col: quantity filled: true min: 1 onFail: reject
    """

    verb = "rule"
    title = "Rule"
    row_effect = "removes"
    known_as: ClassVar = ("check", "validate", "assert", "expectation", "data quality", "must be unique")
    labels: ClassVar = {"warn": "Warn", "reject": "Set the row aside, with the reason", "stop": "Stop the job"}

    col: Columns = Field(default=(), title="Columns")
    filled: bool = Field(default=False, title="Must not be missing")
    unique: bool = Field(default=False, title="Must be unique, taken together")
    valid: bool = Field(default=False, title="Must be of the column's type")
    min: Value | None = Field(default=None, title="At least")
    max: Value | None = Field(default=None, title="At most")
    on_fail: Literal["warn", "reject", "stop"] = Field(default="warn", title="If not")
    one_of: tuple[Value, ...] = advanced((), "One of")
    matches: Pattern | None = advanced(None, "All of the cell matches")
    with_: Dataset | None = advanced(None, "Exists in the dataset")
    key: tuple[Name, ...] = advanced((), "In its column", "By default the one of the same name.")
    row: Formula | None = advanced(None, "A formula that must be true")
    min_rows: int | None = advanced(None, "At least so many rows")
    max_rows: int | None = advanced(None, "At most so many rows")

    def summary(self) -> str:
        demands = {
            "filled": self.filled,
            "unique": self.unique,
            "valid": self.valid,
            f"at least {self.min}": self.min,
            f"at most {self.max}": self.max,
            listed(self.one_of, last="or"): self.one_of,
            f"like {self.matches}": self.matches,
            f"in {self.with_}": self.with_,
        }
        parts = [f"{listed(self.col)} must be {listed(words for words, made in demands.items() if made)}"] * bool(
            self.col
        )
        parts += [f"{self.row} must hold"] * bool(self.row) + [f"there must be {self._bounds()} rows"] * bool(
            self._bounds()
        )
        return f"Rule: {listed(parts)}{_FATES[self.on_fail]}"

    def _bounds(self) -> str:
        ends = {"at least": self.min_rows, "at most": self.max_rows}
        return listed(f"{words} {rows:,}" for words, rows in ends.items() if rows is not None)

    def locality(self) -> Locality:
        is_keyed = self.unique and self.col and super().locality() == RowByRow()
        return ByKey(self.col) if is_keyed else super().locality()

    def apply(self, table: Table) -> Table:
        names = selected(table, self.col)
        scope = Scope(self._looked_up(table, names))
        breaches = dict(self._breaches(scope, names))
        if not (breaches or self._bounds()):
            raise IncompleteError("choose the columns, and what must hold for them.")
        result = replace(scope.table, findings=self._count_finding(table))
        for reason, rows in breaches.items():
            result = self._reported(result, rows.fill_null(False), reason)
        broken = pl.any_horizontal(False, *(rows.fill_null(False) for rows in breaches.values()))
        return result.filter(~broken) if self.on_fail == "reject" and breaches else result.with_columns(result.columns)

    def _looked_up(self, table: Table, names: list[str]) -> Table:
        if not (self.with_ and names):
            return table
        ours, theirs = (
            tuple(Of(side, name) for name in each) for side, each in ((CURRENT, names), (self.with_, self.key or names))
        )
        pairing = Lookup(with_=self.with_, col=ours, key=theirs).pairing(table)
        return pairing.best_matches([])

    def _breaches(self, scope: Scope, names: list[str]) -> Iterator[tuple[str, pl.Expr]]:
        table = scope.table
        for name in names:
            own, has_value = quote_column(name), table.text(name).is_not_null()
            tests = {
                f"is not at least {self.min}": self.min and f"{own} >= ({as_bound(self.min)})",
                f"is not at most {self.max}": self.max and f"{own} <= ({as_bound(self.max)})",
                f"is not {listed(self.one_of, last='or')}": self.one_of and f"IN({own}, [{', '.join(self.one_of)}])",
                f"is not like {self.matches}": self.matches
                and f"MATCHES({own}, {Pattern(f'^(?:{self.matches.regex})$', 'regex')})",
            }
            yield from [(f"{name} is missing", ~has_value)] * self.filled
            if self.valid:
                yield f"{name} is not {table.cells(name).type}", table.cells(name).mismatched()
            yield from (
                (f"{name} {words}", has_value & ~scope.condition(test)) for words, test in tests.items() if test
            )
        has_key = pl.any_horizontal(False, *(table.text(name).is_not_null() for name in names))
        if self.unique and names:
            groups = Groups(table, table.keys(names))
            scope.table, is_first = groups.within(scope.table, pl.struct(groups.keys).is_first_distinct())
            yield f"{listed(names)} repeats an earlier row", has_key & ~is_first
        if self.with_ and names:
            yield f"{listed(names)} is not in {self.with_}", has_key & pl.col(RIGHT).is_null()
        if self.row:
            yield f"{self.row} does not hold", ~scope.condition(self.row)

    def _reported(self, table: Table, rows: pl.Expr, reason: str) -> Table:
        def shown() -> Table:
            broken = with_origin(table.filter(rows).visible())
            return broken.insert([("rejected_because", Texts(pl.lit(reason), TEXT))])

        def said(rows: int) -> str:
            aside = " It is set aside." if rows == 1 else " They are set aside."
            fate = {"warn": "", "reject": aside, "stop": " This stops a job."}[self.on_fail]
            return f"{reason} in {counted(rows, 'row')}.{fate}"

        count = table.coding.count(rows)
        finding = Finding(count, said, shown, self._kind(), "" if self.on_fail == "stop" else reason)
        return table.reporting(finding)

    def _kind(self) -> FindingKind:
        return "warning" if self.on_fail == "warn" else self.on_fail

    def _count_finding(self, table: Table) -> tuple[Finding, ...]:
        """No row is to blame for their number, so none can be set aside, and that stops the job instead."""
        if not self._bounds() or table.context.others.is_sample:
            return ()
        allowed = range(self.min_rows or 0, 2**62 if self.max_rows is None else self.max_rows + 1)
        finding = Finding(
            table.frame.select(pl.len()),
            lambda rows: f"the row count is {rows:,}, and must be {self._bounds()}.",
            kind="warning" if self.on_fail == "warn" else "stop",
            is_due=lambda rows: rows not in allowed,
        )
        return (finding,)
