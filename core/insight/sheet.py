"""What the grid draws: all of the columns' names, and the cells and charts of those near the place in sight."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import polars as pl

from ..table import ROW
from ..table.inert import inert, inert_names
from .effect import Effect
from .view import View

LONGEST_SHOWN = 300


@dataclass(frozen=True)
class Sheet:
    """A view as it is looked at: perhaps through a step's effect, with rows highlighted, or with only some rows."""

    view: View
    effect: Effect | None = None
    doubts: Collection[str] = ()
    highlighted: pl.Series | None = field(default=None, repr=False)
    only: pl.Series | None = field(default=None, repr=False)

    @cached_property
    def layout(self) -> dict[str, View]:
        return self.effect.layout if self.effect else dict.fromkeys(self.view.table.names, self.view)

    @cached_property
    def positions(self) -> pl.Series:
        """Of the rows that are shown."""
        return pl.int_range(self._rows.rows, eager=True) if self.only is None else self.only.arg_true()

    @property
    def _rows(self) -> View:
        return next(iter(self.layout.values()))

    def columns(self) -> list[dict[str, Any]]:
        marks = self.effect.marks if self.effect else {}
        return [
            {
                "name": name,
                "kind": (type := view.table.cells(name).type).kind.value,
                "type": str(type),
                "longest": view.longest[name] + self._longest_before(name),
                "mark": marks.get(name),
                "doubt": name in self.doubts,
            }
            for name, view in self.layout.items()
        ]

    def window(self, rows: slice, columns: slice, *, charts: bool) -> dict[str, Any]:
        at, names = self.positions[rows], list(self.layout)[columns]
        return {
            "positions": at.to_list(),
            "numbers": self._rows.frame[ROW].gather(at).to_list(),
            "going": _places(self.effect.going if self.effect else None, at),
            "highlighted": _places(self.highlighted, at),
            "columns": [self._cells(name, at) | (self._chart(name) if charts else {}) for name in names],
        }

    def copied(self, rows: slice | list[int], names: Sequence[str], *, with_names: bool) -> str:
        """For the clipboard: a slice of the rows that are shown, or positions in the sample."""
        at = self.positions[rows] if isinstance(rows, slice) else rows
        texts = pl.DataFrame({str(n): self.layout[name].texts(name).gather(at) for n, name in enumerate(names)})
        frame = texts.select(inert(pl.col(n)).alias(n) for n in texts.columns)
        if with_names:
            frame = pl.concat([pl.DataFrame([inert_names(list(names))], frame.schema, orient="row"), frame])
        return frame.write_csv(separator="\t", include_header=False).removesuffix("\n")

    def _longest_before(self, name: str) -> int:
        """A changed cell shows its old value too."""
        return self.effect.before.longest[name] + 3 if self.effect and name in self.effect.changed else 0

    def _cells(self, name: str, at: pl.Series) -> dict[str, Any]:
        profile, old = self.layout[name].profile(name), {}
        if self.effect and name in self.effect.changed:
            texts = _shortened(self.effect.before.texts(name).gather(at))
            old = {place: texts[place] for place in _places(self.effect.changed[name], at)}
        cells = {"texts": _shortened(profile.texts.gather(at)), "bad": _places(profile.mismatched, at), "old": old}
        return cells | {part: getattr(profile.quality, part) for part in ("valid", "mismatched", "missing")}

    def _chart(self, name: str) -> dict[str, Any]:
        profile = self.layout[name].profile(name)
        shares = None if self.highlighted is None else profile.heights(self.highlighted)
        return {"chart": vars(profile.bars.distribution) | {"shares": shares, "distinct": profile.distinct}}


def _places(rows: pl.Series | None, at: pl.Series) -> list[int]:
    return (
        [place for place, holds in enumerate(rows.gather(at).to_list()) if holds]
        if rows is not None and rows.any()
        else []
    )


def _shortened(texts: pl.Series) -> list[str | None]:
    return [text[:LONGEST_SHOWN] + "…" if text and len(text) > LONGEST_SHOWN else text for text in texts.to_list()]
