"""From text selected in cells to ways of finding its like in every cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import regex

from ...formulas import Pattern
from ...formulas.matcher import Matcher

Span = tuple[int, int]

_RUNS = regex.compile(r"[0-9]+|[\p{L}\p{M}]+|(?s:.)")
_LAST_SEPARATOR = regex.compile(r"(?r)[^\p{L}\p{M}\p{N}]{1,3}\Z")
_FIRST_SEPARATOR = regex.compile(r"[^\p{L}\p{M}\p{N}]{1,3}")
_LAST_LABEL = regex.compile(r"(?r)[\p{L}\p{M}]+[^\p{L}\p{M}\p{N}]{0,3}\Z")
_FIRST_LABEL = regex.compile(r"[^\p{L}\p{M}\p{N}]{0,3}[\p{L}\p{M}]+")
_NUMBER = Pattern(r"-?\d+(?:[.,]\d+)*", "regex")
_UNSIGNED = Pattern(r"\d+(?:[.,]\d+)*", "regex")
_KNOWN = {
    "the email address": "{email}",
    "the web address": "{url}",
    "the IP address": "{ip-address}",
    "the phone number": "{phone}",
    "the time": "{time}",
    "the hashtag": "{hashtag}",
    "the user name": "{at-username}",
}
_MOST_RUNS = 12


@dataclass(frozen=True)
class Picked:
    """Text that was selected in a cell."""

    cell: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.cell[self.start : self.end]

    @property
    def left(self) -> str:
        return self.cell[: self.start]

    @property
    def right(self) -> str:
        return self.cell[self.end :]


@dataclass(frozen=True)
class Finder:
    words: str  # what it finds
    score: float
    on: Pattern | None = None
    after: Pattern | None = None
    before: Pattern | None = None
    at: tuple[int, ...] = ()

    @property
    def clauses(self) -> dict[str, Any]:
        return {"on": self.on, "after": self.after, "before": self.before, "at": self.at}

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(**self.clauses)

    def first(self, cell: str) -> Span | None:
        return next(((start, end) for start, end, _ in self._matcher.find(cell) if start < end), None)

    def spans(self, cell: str) -> list[Span]:
        return [(start, end) for start, end, _ in self._matcher.find(cell)]


def finders(picks: Sequence[Picked], cells: Sequence[str]) -> list[Finder]:
    """Those whose first match is what was selected, best first, going by what they find in other cells."""
    candidates = dict.fromkeys(finder for pick in picks[:2] for finder in _candidates(pick))
    fitting = (f for f in candidates if all(f.first(pick.cell) == (pick.start, pick.end) for pick in picks))
    best: dict[tuple[Span | None, ...], Finder] = {}
    for finder in sorted(fitting, key=lambda finder: -finder.score):
        best.setdefault(tuple(map(finder.first, cells)), finder)

    def merit(spans: Sequence[Span | None]) -> float:
        found = (Picked(cell, *span) for cell, span in zip(cells, spans, strict=True) if span)
        return sum(max(_likeness(other, pick) for pick in picks) for other in found) / max(len(cells), 1)

    judged = (replace(finder, score=finder.score + merit(spans)) for spans, finder in best.items())
    return sorted(judged, key=lambda finder: -finder.score)


def shapes(text: str) -> Iterator[Finder]:
    """Patterns that this text fits, wherever it stands."""
    for words, token in _KNOWN.items():
        if (pattern := Pattern(token, "pattern")).compiled.fullmatch(text) and not text.replace(".", "").isdigit():
            yield Finder(words, 0.7, pattern)
    runs = _RUNS.findall(text)
    if len(runs) <= _MOST_RUNS and any(run.isalnum() for run in runs):
        kind = "the digits" if text.isdigit() else "the word" if text.isalpha() else f"text like “{text[:20]}”"
        yield Finder(kind, 0.2, _pattern(runs, fixed=False))
        sized = f"{len(text)} {'digits' if text.isdigit() else 'letters'}" if len(runs) == 1 else f"{kind}, as long"
        yield Finder(sized, 0.17, _pattern(runs, fixed=True))
    if _NUMBER.compiled.fullmatch(text):
        yield Finder("the number", 0.19, _UNSIGNED)
        yield Finder("the number with its sign", 0.18, _NUMBER)


def _pattern(runs: Sequence[str], *, fixed: bool) -> Pattern:
    """Small letters are any of Unicode's, since a word is soon enough José. Capitals alone make a code."""
    in_tokens = all(not run[0].isalpha() or (run.isascii() and run.isupper()) for run in runs)
    digit, capital = ("{digit}", "[A-Z]") if in_tokens else (r"\d", r"\p{Lu}")
    pieces = []
    for run in runs:
        times = (f"{{{len(run)}}}" if run[1:] else "") if fixed else "+"
        if run[0].isdecimal() and run.isascii():
            pieces.append(digit + times)
        elif run[0].isalpha():
            pieces.append((capital if run.isupper() else r"\p{L}") + times)
        else:
            pieces.append(re.sub(r"[\\%#+*?()|\[\]{}]", r"\\\g<0>", run) if in_tokens else Pattern(run).regex)
    return Pattern("".join(pieces), "pattern" if in_tokens else "regex")


def _candidates(pick: Picked) -> Iterator[Finder]:
    afters, befores = list(_afters(pick)), list(_befores(pick))
    for shape in shapes(pick.text):
        assert shape.on
        yield shape
        start, end = ("{start}", "{end}") if shape.on.kind == "pattern" else ("^", "$")
        if not pick.left:
            yield Finder(
                f"{shape.words} at the start", shape.score - 0.01, replace(shape.on, source=start + shape.on.source)
            )
        if not pick.right:
            yield Finder(
                f"{shape.words} at the end", shape.score - 0.01, replace(shape.on, source=shape.on.source + end)
            )
        yield from (Finder(f"{shape.words} {a.words}", shape.score + a.score - 0.12, shape.on, a.after) for a in afters)
    anywhere = Finder("", 0.1)
    for after in afters if pick.left else [anywhere]:
        for before in befores if pick.right else [anywhere]:
            if words := " and ".join(filter(None, [after.words, before.words])):
                yield Finder(f"the text {words}", after.score + before.score + 0.02, None, after.after, before.before)
    if (separator := pick.left[-1:]) and not separator.isalnum() and separator not in pick.text:
        last = Pattern(f"[^{Pattern(separator).regex}]+$", "regex")
        yield Finder(f"the text after the last {named(separator).removeprefix('a ')}", 0.16, last)
    if not pick.right:
        yield Finder(
            f"the last {len(pick.text)} characters", 0.02, Pattern(f"{{any}}{{{len(pick.text)}}}{{end}}", "pattern")
        )
    yield Finder(f"characters {pick.start + 1} to {pick.end}", 0.03, at=(pick.start, pick.end))


def _afters(pick: Picked) -> Iterator[Finder]:
    """What may mark the start: the separator before the text, its label, or so many separators."""
    separator, label = (
        found[0] if (found := each.search(pick.left)) else "" for each in (_LAST_SEPARATOR, _LAST_LABEL)
    )
    for score, mark in ((0.1, separator), (0.11, separator.lstrip()), (0.09, separator[-1:]), (0.08, label)):
        if mark:
            yield Finder(f"after {named(mark)}", score, after=Pattern(mark))
    if separator and 1 < (times := pick.left.count(separator)) <= _MOST_RUNS:
        counted_off = Pattern(f"^(?:.*?{Pattern(separator).regex}){{{times}}}", "regex")
        yield Finder(f"after {times} times {named(separator)}", 0.05, after=counted_off)


def _befores(pick: Picked) -> Iterator[Finder]:
    separator, label = (
        found[0] if (found := each.match(pick.right)) else "" for each in (_FIRST_SEPARATOR, _FIRST_LABEL)
    )
    for score, mark in ((0.1, separator), (0.09, separator[:1]), (0.06, label)):
        if mark:
            yield Finder(f"before {named(mark)}", score, before=Pattern(mark))


def named(mark: str) -> str:
    return {" ": "a space", "\t": "a tab", "\n": "a line break"}.get(mark) or f"“{mark[:30]}”"


def _likeness(found: Picked, pick: Picked) -> float:
    """A match that stops inside a word or a number, where the person's did not, is worse than none."""
    if _cuts(found.left, found.text) > _cuts(pick.left, pick.text):
        return -0.5
    if _cuts(found.text, found.right) > _cuts(pick.text, pick.right):
        return -0.5
    same_sides = sum(
        _kinds(a) == _kinds(b) for a, b in ((found.left[-1:], pick.left[-1:]), (found.right[:1], pick.right[:1]))
    )
    return (0.7 if _kinds(found.text) & {"9", "a"} == _kinds(pick.text) & {"9", "a"} else 0.2) + 0.15 * same_sides


def _cuts(left: str, right: str) -> bool:
    around = "".join(map(_kind, f"{left[-2:]:>2}{right[:2]:<2}"))
    return around[1:3] in ("aa", "99") or bool(re.fullmatch(r"9[.,]9.|.9[.,]9", around))


def _kinds(text: str) -> set[str]:
    return set(map(_kind, text))


def _kind(character: str) -> str:
    return "9" if character.isdigit() else "a" if character.isalpha() else character
