"""Match clauses: where in a cell a step such as replace or split acts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

import polars as pl

from ..errors import PrepworkError
from .patterns import Pattern, polars_accepts, searching

Side = Literal["start", "end"]
Found = tuple[int, int, Sequence[str | None]]  # start, end, then the whole match and its groups

_TEXTS = pl.List(pl.String)
_GROUP_REFERENCE = re.compile(r"\$(\$|[0-9])?")


@dataclass(frozen=True)
class Matcher:
    """`on` is sought between the bounds; without it, all that lies between them is the match."""

    on: Pattern | None = None
    after: Pattern | None = None
    before: Pattern | None = None
    include_start: bool = False
    include_end: bool = False
    at: tuple[int, ...] = ()
    ignore_case: bool = False
    quote: str = ""  # matches between a pair of these are passed over

    def __post_init__(self) -> None:
        for pattern in (self.on, self.after, self.before):
            _ = pattern and pattern.compiled  # so that a bad pattern is refused even where no row would meet it

    @property
    def _plain(self) -> Pattern | None:
        """The pattern, if it is all there is and Polars can run it."""
        if self.after or self.before or self.at or self.quote or not self.on:
            return None
        on = self.on.ignoring_case(self.ignore_case)
        return on if on.runs_in_polars() else None

    @property
    def _cut_out(self) -> str | None:
        """A regex of what precedes the match and the match, if literal bounds or positions are all that is given."""
        bounds = [bound for bound in (self.after, self.before) if bound]
        if self.on or self.ignore_case or not all(bound.is_literal for bound in bounds) or (bounds and self.at):
            return None
        if self.at:
            return rf"(?s)\A(.{{{self.at[0]}}})(.{{0,{self.at[1] - self.at[0]}}})()" if self.at[1] <= 200 else None
        after, before = (bound.regex if bound else "" for bound in (self.after, self.before))
        opening = f"(.*?)({after}" if self.include_start else f"(.*?{after})("
        closing = f".*?{before})()" if self.include_end else f".*?)({before})"
        return rf"(?s)\A{opening}{closing if before else '.*)()'}"

    def find(self, text: str) -> Iterator[Found]:
        region = self._region(text)
        if region and not self.on:
            yield *region, [text[slice(*region)]]
        elif region and self.on:
            for match in self.on.ignoring_case(self.ignore_case).matches(text, *region):
                if not self.quote or text.count(self.quote, 0, match.start()) % 2 == 0:
                    yield match.start(), match.end(), [match[0], *match.groups()]

    def _region(self, text: str) -> tuple[int, int] | None:
        start, end = (self.at[0], min(self.at[1], len(text))) if self.at else (0, len(text))
        searched_to = start
        if self.after:
            if not (opener := next(self.after.ignoring_case(self.ignore_case).matches(text, start, end), None)):
                return None
            start, searched_to = opener.start() if self.include_start else opener.end(), opener.end()
        if self.before:
            if not (closer := next(self.before.ignoring_case(self.ignore_case).matches(text, searched_to, end), None)):
                return None
            end = closer.end() if self.include_end else closer.start()
        return (start, end) if start <= end else None

    def pieces(self, text: str, limit: int | None = None, keeping: Side | None = None) -> list[str]:
        """What is left between the first matches. An empty match at an edge cuts nothing.

        With `keeping`, each match stays, at that side of a piece.
        """
        cuts = ((start, end) for start, end, _ in self.find(text) if start < end or 0 < start < len(text))
        if keeping:
            at = (start if keeping == "start" else end for start, end in cuts)
            cuts = ((place, place) for place in at if 0 < place < len(text))
        edges = [0, *(edge for cut in islice(cuts, limit) for edge in cut), len(text)]
        return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]

    def count(self, text: pl.Expr) -> pl.Expr:
        if plain := self._plain:
            return text.str.count_matches(plain.regex)
        return searching(lambda value: sum(1 for _ in self.find(value)), text, dtype=pl.Int64())

    def all(self, text: pl.Expr) -> pl.Expr:
        """A list of the matches that are not empty."""
        if (plain := self._plain) and _never_empty(plain):
            return text.str.extract_all(plain.regex)
        if cut_out := self._cut_out:
            return pl.when(text.is_not_null()).then(
                pl.concat_list(text.str.extract(cut_out, 2).replace("", None)).list.drop_nulls()
            )
        return searching(lambda value: [each[0] for *_, each in self.find(value) if each[0]], text, dtype=_TEXTS)

    def groups(self, text: pl.Expr) -> pl.Expr:
        """A list of the first match's groups."""
        if plain := self._plain:
            return pl.concat_list(text.str.extract_groups(plain.regex).struct.unnest())
        return searching(lambda value: next((each[1:] for *_, each in self.find(value)), []), text, dtype=_TEXTS)

    def replace(self, text: pl.Expr, replacement: str, *, every: bool) -> pl.Expr:
        """In the replacement, `$1` is a group and `$$` a dollar sign."""
        self._check_groups(replacement)
        if plain := self._plain:
            template = _GROUP_REFERENCE.sub(lambda m: "$$" if m[1] in (None, "$") else f"${{{m[1]}}}", replacement)
            return text.str.replace_all(plain.regex, template) if every else text.str.replace(plain.regex, template)
        if (cut_out := self._cut_out) and "$" not in replacement:
            return text.str.replace(cut_out, f"${{1}}{replacement}${{3}}")
        return searching(lambda value: self.replaced(value, replacement, every=every), text)

    def replaced(self, text: str, replacement: str, *, every: bool) -> str:
        """As `replace`, for one value."""

        def filled(found: Sequence[str | None]) -> str:
            self._check_groups(replacement)
            return _GROUP_REFERENCE.sub(lambda m: "$" if m[1] in (None, "$") else found[int(m[1])] or "", replacement)

        parts, done = [], 0
        for start, end, found in islice(self.find(text), None if every else 1):
            parts += [text[done:start], filled(found) if "$" in replacement else replacement]
            done = end
        return "".join(parts) + text[done:]

    def _check_groups(self, replacement: str) -> None:
        for reference in _GROUP_REFERENCE.findall(replacement):
            if reference.isdigit() and int(reference) > (self.on.compiled.groups if self.on else 0):
                raise PrepworkError(f"the pattern has no group ${reference}. For a dollar sign, write $$.")

    def split(self, text: pl.Expr, limit: int) -> pl.Expr:
        """A list of up to `limit` + 1 pieces."""
        plain = self._plain
        if plain and plain.is_literal and plain.source:
            return pl.concat_list(text.str.splitn(plain.source, limit + 1).struct.unnest())
        if plain and limit <= 20 and _never_empty(plain):
            rest = ""
            for piece in range(limit, 0, -1):
                rest = f"(?:(?:{plain.regex})(?P<piece{piece}>(?s:.*?)){rest})?"
            if polars_accepts(whole := rf"\A(?P<piece0>(?s:.*?)){rest}\z"):
                names = [f"piece{piece}" for piece in range(limit + 1)]
                return pl.concat_list(text.str.extract_groups(whole).struct.field(names))
        return searching(lambda value: self.pieces(value, limit), text, dtype=_TEXTS)

    def split_all(self, text: pl.Expr, keeping: Side | None = None) -> pl.Expr:
        """A list of all pieces."""
        if (plain := self._plain) and plain.is_literal and not keeping:
            return text.str.split(plain.source)
        return searching(lambda value: self.pieces(value, None, keeping), text, dtype=_TEXTS)


def _never_empty(pattern: Pattern) -> bool:
    return all(match[0] for probe in ("", "a1 B,") for match in pattern.matches(probe))
