"""The operations on text that are worth trying, given what the cells and the outputs hold."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from ...formulas import Pattern
from ...formulas.spelling import quote
from .sample import TOKEN
from .terms import HOLE, Operation, Values, shared_start

_MOST_DELIMITERS = 8
_FARTHEST = 8  # piece or match
_LONGEST_SLICED = _LONGEST_EDIT = 40
_GAP = re.compile(r"[\W_]+")
_WORDY = re.compile(r"[\W_]|[^\W\d]{5}")
_remembered = lru_cache(maxsize=4096)


def _call(name: str, arguments: Sequence[object], cost: float, twin: Callable[[str], str]) -> Operation:
    written = [quote(argument) if isinstance(argument, str) else str(argument) for argument in arguments]
    return Operation(f"{name}({', '.join([HOLE, *written])})", cost, twin)


def _proper(text: str) -> str:
    return " ".join([word[:1].upper() + word[1:].lower() for word in text.split(" ")])


_PROPER = _call("PROPER", [], 0.4, _proper)
CASES = (_call("UPPER", [], 0.3, str.upper), _call("LOWER", [], 0.3, str.lower), _PROPER)
TRIM = _call("TRIM", [], 0.3, str.strip)
_UNSPACE = _call("REMOVEWHITESPACE", [], 1.1, lambda text: "".join(text.split()))


@_remembered
def _substitute(old: str | Pattern, new: str, cost: float) -> Operation:
    found = re.compile(old.regex if isinstance(old, Pattern) else re.escape(old))
    escaped = new.replace("\\", "\\\\")
    return _call("SUBSTITUTE", [old, new], cost, lambda text: found.sub(escaped, text))


def _regex(source: str) -> Pattern:
    return Pattern(source, "regex")


_CLEANINGS = (
    TRIM,
    _PROPER,
    _UNSPACE,
    _call("REMOVESYMBOLS", [], 1.2, lambda text: re.sub(r"[^\w\s]|_", "", text)),
    _substitute(_regex(r"\D"), "", 1.15),
    _substitute(_regex(r"\d"), "", 1.6),
    _substitute(_regex(r"[^\d.]"), "", 1.7),
    _substitute(_regex(r"\W"), "", 1.5),
    _substitute(_regex(r"\s+"), " ", 0.9),
    _substitute(_regex("^0+"), "", 1.0),
    _call("TRIMQUOTES", [], 0.8, lambda text: re.sub(r"""(?s)^(["'])(.*)\1$""", r"\2", text)),
    _call("PARSEINT", [], 0.8, lambda text: str(int(text)) if re.fullmatch(r" *[+-]?[0-9]{1,18} *", text) else ""),
)
_DIGITS, _NUMBER = _regex(r"\d+"), _regex(r"\d+(?:[.,]\d+)*")
# Kinds of match, and the cost of asking for one.
_FORMS = {
    _DIGITS: 1.1,
    _regex("[A-Za-z]+"): 1.4,
    _regex(r"\w+"): 1.45,
    _NUMBER: 1.25,
    _regex(r"-?\d+(?:\.\d+)?"): 1.5,
    _regex(r"\d[\d,]*\.\d+"): 1.5,
    _regex(r"[A-Z]{2,}"): 1.5,
    _regex(r"[A-Z][a-z]+"): 1.6,
    _regex(r"\D+"): 1.6,
    _regex(r"\d.*"): 1.8,
    _regex(r"\w*\d\w*"): 1.7,
    Pattern("{email}", "pattern"): 1.0,
    Pattern("{url}", "pattern"): 1.5,
    Pattern("{hashtag}", "pattern"): 1.4,
    Pattern("{at-username}", "pattern"): 1.4,
}


def _nth(items: Sequence[str], n: int) -> str:
    return items[n - (n > 0)] if abs(n) <= len(items) else ""


def _places(count: int) -> list[int]:
    return [n for far in range(1, min(count, _FARTHEST) + 1) for n in (far, -far)]


def _distance(n: int) -> float:
    """The first and the last are the likeliest to be meant."""
    return 0.05 if n == -1 else 0.12 * (abs(n) - 1) + 0.2 * (n < 0)


@_remembered
def _words(n: int) -> Operation:
    return _call("WORD", [n], 1 + _distance(n), lambda text: _nth(text.split(), n))


@_remembered
def _match(form: Pattern, n: int, cost: float) -> Operation:
    find = re.compile(form.regex).findall
    return _call("NTHMATCH", [form, n][: 1 + (n != 1)], cost + 1.5 * _distance(n), lambda text: _nth(find(text), n))


@_remembered
def _cuts(delimiter: str, n: int) -> list[Operation]:
    """At the nth delimiter."""

    def side(text: str, part: slice) -> str:
        pieces = text.split(delimiter)
        return delimiter.join(pieces[part]) if len(pieces) > abs(n) else ""

    cost = 1.05 + _distance(n) + 0.03 * (len(delimiter) > 1) + 0.3 * bool(TOKEN.search(delimiter))
    arguments = [delimiter, n][: 1 + (n != 1)]
    return [
        _call("TEXTBEFORE", arguments, cost, lambda text: side(text, slice(n))),
        _call("TEXTAFTER", arguments, cost, lambda text: side(text, slice(n, None))),
        _call("PIECE", [delimiter, n], cost + 0.02, lambda text: _nth(text.split(delimiter), n)),
    ]


@_remembered
def _initials(separator: str) -> Operation:
    arguments = [separator] if separator else []
    return _call("INITIALS", arguments, 1.6, lambda text: separator.join(word[0] for word in text.split()))


@_remembered
def _run_together(delimiter: str) -> Operation:
    """As in OrderDate."""
    return _substitute(delimiter, " ", 0).then(_PROPER, 0).then(_UNSPACE, 0.6)


@_remembered
def _pad(length: int, filler: str, side: str) -> Operation:
    fill = str.rjust if side == "left" else str.ljust
    template = f"PAD({HOLE}, {length}, {quote(filler)}{', right' * (side == 'right')})"
    return Operation(template, 0.8 if side == "left" else 2.0, lambda text: fill(text, length, filler))


def _slices(start: int, end: int, length: int, is_initial: bool) -> list[Operation]:
    """Each way to say where these characters are: from the left, from the right, or from both."""
    size, rest, tail = end - start, length - end, length - start
    if start == 0:
        return [
            _call("LEFT", [size], 0.8 if is_initial else 1.4 + 0.06 * size, lambda text: text[:size]),
            Operation(f"LEFT({HOLE}, LEN({HOLE}) - {rest})", 2.1, lambda text: text[: max(len(text) - rest, 0)]),
            Operation(f"LEFT(RIGHT({HOLE}, {tail}), {size})", 2.4, lambda text: text[-tail:][:size]),
        ]
    if rest == 0:
        return [
            _call("RIGHT", [size], 1.5 + 0.06 * size + 0.6 * (size == 1), lambda text: text[-size:]),
            Operation(f"SUBSTRING({HOLE}, {start}, LEN({HOLE}))", 1.9, lambda text: text[start:]),
            _call("SUBSTRING", [start, end], 2.3, lambda text: text[start:end]),
        ]
    cost = 2 + (size == 1)
    return [
        _call("SUBSTRING", [start, end], cost, lambda text: text[start:end]),
        Operation(f"LEFT(RIGHT({HOLE}, {tail}), {size})", cost + 0.4, lambda text: text[-tail:][:size]),
        Operation(f"SUBSTRING({HOLE}, {start}, LEN({HOLE}) - {rest})", cost + 0.6, lambda text: text[start:-rest]),
    ]


def _first_few(items: Sequence[str], most: int) -> list[str]:
    return list(dict.fromkeys(items))[:most]


def _delimiters(text: str) -> list[str]:
    gaps = _GAP.findall(text)
    return _first_few([*"".join(gaps)], _MOST_DELIMITERS) + _first_few([gap for gap in gaps if 1 < len(gap) < 5], 4)


class Operations:
    """Those that may lead towards these outputs."""

    def __init__(self, outputs: Values) -> None:
        self._outputs = outputs
        self._tokens = {token.lower() for output in outputs for token in TOKEN.findall(output)}
        gaps = [gap for output in outputs for gap in _GAP.findall(output)]
        self._separators = _first_few([gap for gap in gaps if len(gap) < 4], 3)
        self._forms = {form: 1.45 for output in outputs[:2] for form in _forms_like(output)} | _FORMS
        self._finders = {form: re.compile(form.regex).findall for form in self._forms}
        self._masks = list(_masks(outputs[0]))
        self.paddings = list(dict.fromkeys(operation for output in outputs for operation in _paddings(output)))[:6]

    def cuts(self, values: Values) -> Iterator[Operation]:
        text = " ".join(values)
        yield from map(_words, _places(max(len(value.split()) for value in values)))
        for delimiter in _delimiters("x".join(values)) + self._labels(text):
            count = max(value.count(delimiter) for value in values)
            for n in _places(count + 1):
                yield from _cuts(delimiter, n)[2 * (abs(n) > count) : 3 - (delimiter == " ")]
        for form, find in self._finders.items():
            for n in _places(min(max(len(find(value)) for value in values), 3)):
                yield _match(form, n, self._forms[form])

    def fields(self, values: Values) -> Iterator[Operation]:
        """What follows a mark or a label, up to another mark or the end of a number. To a person that is one step."""
        marks = [mark for mark in _delimiters("x".join(values)) if mark != " "]
        ends = [_cuts(mark, 1)[2] for mark in marks if len(mark) == 1]
        ends += [_words(1), *(_match(form, 1, _FORMS[form]) for form in (_DIGITS, _NUMBER))]
        for start in marks + self._labels(" ".join(values)):
            after = _cuts(start, 1)[1]
            yield from (after.then(end, end.cost + 0.4 + 0.02 * len(start)) for end in ends)

    def _labels(self, text: str) -> list[str]:
        """Words that stand next to something wanted, such as `id=`."""
        labels = []
        words = list(re.finditer(r"[^\W_]+", text))
        for before, after in pairwise(words):
            wanted = [not self._tokens.isdisjoint(TOKEN.findall(word[0].lower())) for word in (before, after)]
            if wanted == [False, True] and before[0].isalpha():
                labels.append(text[before.start() : after.start()])
            elif wanted == [True, False] and after[0].isalpha():
                labels.append(text[before.end() : after.end()])
        return _first_few(labels, 4)

    def rewrites(self, values: Values) -> Iterator[Operation]:
        yield from _CLEANINGS
        yield from self._masks
        text = "x".join(values)
        for old in _delimiters(text):
            for new in dict.fromkeys(["", " ", *self._separators]):
                if new != old:
                    yield _substitute(old, new, 1.3)
            if old in "_-" and any(re.search("[a-z][A-Z]", output) for output in self._outputs):
                yield _run_together(old)
        for new in self._separators:
            yield _substitute(_regex(r"[\W_]+"), new, 1.5)
            yield _substitute(_regex(r"\s+"), new, 1.4)
            if re.search("[a-z][A-Z]", text):
                yield _substitute(_regex("(?<=[a-z0-9])(?=[A-Z])"), new, 1.5)
        if re.search(r"[(\[]", text):
            yield _substitute(_regex(r"\s*[(\[].*?[)\]]"), "", 1.6)
        if re.search("<.*>", text):
            yield _substitute(_regex("<[^>]*>"), "", 1.4)
        if " " in text:
            yield from map(_initials, ["", *self._separators])

    def edits(self, values: Values) -> Iterator[Operation]:
        """Words that an example drops or replaces, if other rows have them too."""
        for value, output in zip(values, self._outputs, strict=False):
            old, new = (re.findall(r"[^\W_]+|.", text) for text in (value, output))
            head = shared_start([old, new])
            tail = shared_start([old[head:][::-1], new[head:][::-1]])
            gone, come = ("".join(words[head : len(words) - tail]) for words in (old, new))
            if (
                TOKEN.search(gone)
                and gone != value
                and len(gone + come) <= _LONGEST_EDIT
                and sum(gone in other for other in values) > 1
            ):
                yield _substitute(gone, come, 1.7 if come else 1.5)

    def slices(self, values: Values) -> Iterator[Operation]:
        """By position: the ends, the stretches that an output shares at their longest, and its tokens."""
        text, output = max(zip(values, self._outputs, strict=True), key=lambda pair: len(pair[0]) * bool(pair[1]))
        text, output, length = text.lower(), output.lower(), len(text)
        reached = 0
        for start in range(length if length <= _LONGEST_SLICED else 2):
            end = start
            while end < length and text[start : end + 1] in output:
                end += 1
                is_longest = end > max(reached, start + 1) and text[start : end + 1] not in output
                is_end = (start == 0 and end <= 12) != (end == length)
                if (is_end or is_longest or text[start:end] in self._tokens) and end - start < length:
                    # Positions are for codes of a fixed layout, and seldom meant for words and the marks between them.
                    extra = 0.7 * bool(_WORDY.search(text, start, end))
                    found = _slices(start, end, length, end == 1 and text[0].isalpha())
                    yield from (replace(operation, cost=operation.cost + extra) for operation in found)
            reached = max(reached, end)


def _forms_like(output: str) -> Iterator[Pattern]:
    """Patterns for codes like those in the output, which find them wherever they stand."""

    def like(run: re.Match[str], *, exact: bool) -> str:
        if not run.lastindex:
            return Pattern(run[0]).regex
        return (r"\d", "[A-Z]", "[a-z]")[run.lastindex - 1] + (f"{{{len(run[0])}}}" if exact else "+")

    for code in _first_few([output, *output.split()], 3):
        runs = list(re.finditer(r"([0-9]+)|([A-Z]+)|([a-z]+)|.", code))
        if re.search(r"\d", code) and len(runs) <= 9:
            for exact in (False, True):
                yield _regex("".join(like(run, exact=exact) for run in runs).replace("{1}", ""))


def _masks(output: str) -> Iterator[Operation]:
    """Ways to hide all but the start or the end, at whatever length."""
    if found := re.search(r"(\w*?)([*#•Xx])\2+(?:\W\2+)*\W?(\w*)", output):
        first, mark, last = len(found[1]), found[2], len(found[3])
        yield _substitute(_regex(r"\d"), mark, 1.5)
        if last:
            yield _substitute(_regex(rf"\d(?=(?:\D*\d){{{last}}})"), mark, 1.7)
            template = f"PAD(RIGHT({HOLE}, {last}), LEN({HOLE}), {quote(mark)})"
            yield Operation(template, 1.6, lambda text: text[-last:].rjust(len(text), mark))
        if first:
            template = f"PAD(LEFT({HOLE}, {first}), LEN({HOLE}), {quote(mark)}, right)"
            yield Operation(template, 1.6, lambda text: text[:first].ljust(len(text), mark))


def _paddings(output: str) -> Iterator[Operation]:
    for padded in re.finditer(r"(?<!\d)(0\d+)[^\W_]*", output):
        yield _pad(len(padded[1]), "0", "left")
        yield _pad(len(padded[0]), "0", "left")
    for side, edge in (("left", output[:1]), ("right", output[-1:])):
        if edge and edge in "0 *._-#xX":
            yield _pad(len(output), edge, side)
