"""Text. These functions see a cell as written, mismatched or not. Positions count characters from 0."""

import operator
from collections.abc import Callable
from typing import Any, Literal

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, Missing, Texts
from ..matcher import Matcher
from ..nodes import Constant, Node
from ..patterns import Pattern, searching
from ..registry import Boolean, Text, Whole, function
from ..scope import Scope

LONGEST_REPEAT = 100_000


@function("UPPER('straße')", "STRASSE")
def upper(text: Text) -> Text:
    """In capitals."""
    return text.str.to_uppercase()


@function("LOWER('ÉTÉ')", "été")
def lower(text: Text) -> Text:
    """In small letters."""
    return text.str.to_lowercase()


@function("PROPER('the north-EAST')", "The North-east")
def proper(text: Text) -> Text:
    """Each word with a capital first and the rest small. Only whitespace separates words."""
    piece = pl.element()
    capitalised = piece.str.head(1).str.to_uppercase() + piece.str.slice(1).str.to_lowercase()
    # Polars' own is ten times faster, but also starts a word after a digit or a symbol.
    differs = text.str.contains(r"[^\sA-Za-z][A-Za-z]|[^\x00-\x7f]")
    by_word = pl.when(differs).then(text).str.extract_all(r"\S+|\s+").list.eval(capitalised).list.join("")
    return pl.when(differs).then(by_word).otherwise(text.str.to_titlecase())


@function("TRIM('  a b ')", "a b")
def trim(text: Text) -> Text:
    """Without whitespace at the ends."""
    return text.str.strip_chars()


@function("REMOVEWHITESPACE(' a b ')", "ab")
def removewhitespace(text: Text) -> Text:
    """Without any whitespace."""
    return text.str.replace_all(r"\s+", "")


@function("""TRIMQUOTES('"a"')""", "a")
def trimquotes(text: Text) -> Text:
    """Without one matching pair of outer quotes."""
    return text.str.replace(r"""(?s)^(?:"(.*)"|'(.*)')$""", "$1$2")


@function("REMOVESYMBOLS('café #1!')", "café 1")
def removesymbols(text: Text) -> Text:
    """Only the letters, digits and whitespace."""
    return text.str.replace_all(r"[^\p{L}\p{M}\p{Nd}\s]+", "")


@function("LEN('café')", "4")
def len_(text: Text) -> Whole:
    """The number of characters."""
    return text.str.len_chars()


@function("LEFT('BK-1042', 2)", "BK")
def left(text: Text, length: Whole) -> Text:
    """The first characters."""
    return pl.when(length >= 0).then(text.str.head(length))


@function("RIGHT('BK-1042', 4)", "1042")
def right(text: Text, length: Whole) -> Text:
    """The last characters."""
    return pl.when(length >= 0).then(text.str.tail(length))


@function("SUBSTRING('BK-1042', 3, 5)", "10")
def substring(text: Text, start: Whole, end: Whole) -> Text:
    """The characters from `start` up to, but not including, `end`."""
    return pl.when(start >= 0, end >= 0).then(text.str.slice(start, (end - start).clip(0)))


@function("MERGE(['a', NULL(), 'c'], '-')", "a--c")
def merge(texts: list[Text], separator: str = "") -> Text:
    """The texts joined. A missing one counts as empty and keeps its separator."""
    return pl.concat_str([text.fill_null("") for text in texts] or [pl.lit("")], separator=separator)


def _repeated(text: pl.Expr, times: pl.Expr) -> pl.Expr:
    allowed = pl.when(times >= 0, times <= LONGEST_REPEAT // text.str.len_chars().clip(1)).then(times)
    return text.repeat_by(allowed).list.join("")


@function("PAD('42', 5, '0')", "00042", fails=f"it passes {LONGEST_REPEAT:,} characters")
def pad(text: Text, length: Whole, filler: str = " ", side: Literal["left", "right"] = "left") -> Text:
    """Filled up to the length. It is never shortened."""
    if not filler:
        raise PrepworkError("PAD needs something to fill with.")
    lacking = (length - text.str.len_chars().cast(pl.Int64)).clip(0)
    filling = _repeated(text.str.head(0) + filler, lacking).str.head(lacking)
    return filling + text if side == "left" else text + filling


@function("REPEAT('ab', 3)", "ababab")
def repeat(text: Text, times: Whole) -> Text:
    """The text several times over, up to 100,000 characters."""
    return _repeated(text, times)


def _search(scope: Scope, node: Node, ignore_case: bool) -> Pattern | pl.Expr:
    """What to look for: the same in every row, or a column's text."""
    if isinstance(node, Constant) and isinstance(node.value, str | Pattern):
        return scope.argument(node, Pattern).ignoring_case(ignore_case)  # type: ignore[no-any-return]
    return pl.lit("(?i)" * ignore_case) + scope.bind(node).text().str.escape_regex()


def _holds(text: pl.Expr, search: Pattern | pl.Expr, around: str) -> pl.Expr:
    before, after = around.split("{}")
    if isinstance(search, pl.Expr):
        return text.str.contains(before + search + after).fill_null(False)
    placed = Pattern(before + search.regex + after, "regex")
    if search.runs_in_polars():
        return text.str.contains(placed.regex).fill_null(False)
    return searching(lambda value: any(placed.matches(value)), text, dtype=pl.Boolean()).fill_null(False)


@function("MATCHES('INV-007', `{digit}+`)", "true")
def matches(scope: Scope, texts: list[Text], pattern: Node, ignore_case: bool = False) -> Boolean:
    """Whether the pattern is found anywhere in any of the texts. False for missing."""
    search = _search(scope, pattern, ignore_case)
    return pl.any_horizontal(False, *[_holds(text, search, "{}") for text in texts])


@function("STARTSWITH('INV-007', 'INV')", "true")
def startswith(scope: Scope, text: Text, pattern: Node, ignore_case: bool = False) -> Boolean:
    """Whether the text begins with the pattern. False for missing."""
    return _holds(text, _search(scope, pattern, ignore_case), r"\A(?:{})")


@function("ENDSWITH('a.CSV', '.csv', true)", "true")
def endswith(scope: Scope, text: Text, pattern: Node, ignore_case: bool = False) -> Boolean:
    """Whether the text ends with the pattern. False for missing."""
    return _holds(text, _search(scope, pattern, ignore_case), r"(?:{})\z")


@function("FIND('crème brûlée', 'br')", "6")
def find(scope: Scope, text: Text, pattern: Node, ignore_case: bool = False, start: int = 0) -> Whole:
    """The position of the first match from `start` on; missing if there is none."""
    search, start = _search(scope, pattern, ignore_case), max(start, 0)
    if isinstance(search, Pattern) and not search.runs_in_polars():
        matcher = search
        return searching(lambda v: next((m.start() for m in matcher.matches(v, start)), None), text, dtype=pl.Int64())
    rest = text.str.slice(start)
    if isinstance(search, Pattern):
        return rest.str.extract(rf"\A((?s:.*?))(?:{search.regex})").str.len_chars() + start
    return rest.str.extract(r"\A((?s:.*?))" + search).str.len_chars() + start


def _starts(scope: Scope, text: pl.Expr, pattern: Node, ignore_case: bool, nth: int) -> pl.Expr:
    """Where the nth match starts, counted from 0, or from the end if negative."""
    search = _search(scope, pattern, ignore_case)

    def start(value: str, own: str = "") -> int | None:
        starts = [
            match.start() for match in (search if isinstance(search, Pattern) else Pattern(own, "regex")).matches(value)
        ]
        return starts[nth] if -len(starts) <= nth < len(starts) else None

    return searching(start, text, *[search] if isinstance(search, pl.Expr) else [], dtype=pl.Int64())


@function("RIGHTFIND('a.b.c', '.')", "3")
def rightfind(scope: Scope, text: Text, pattern: Node, ignore_case: bool = False, skip: int = 0) -> Whole:
    """The position of the last match, ignoring the final `skip` characters."""
    text, search = text.str.head(-skip) if skip > 0 else text, _search(scope, pattern, ignore_case)
    if isinstance(search, Pattern) and search.kind == "text":
        return text.str.extract(rf"\A((?s:.*)){search.regex}").str.len_chars()
    return _starts(scope, text, pattern, ignore_case, -1)


@function("FINDNTH('a.b.c', '.', 2)", "3")
def findnth(
    scope: Scope, text: Text, pattern: Node, n: int, side: Literal["left", "right"] = "left", ignore_case: bool = False
) -> Whole:
    """The position of the nth match from that side; missing if there are fewer."""
    if n < 1:
        raise PrepworkError("the first match is number 1.")
    search = _search(scope, pattern, ignore_case)
    if side == "left" and n < 50 and isinstance(search, Pattern) and search.kind == "text" and search.source:
        return text.str.extract(rf"\A((?s:.*?)(?:{search.regex}(?s:.*?)){{{n - 1}}}){search.regex}").str.len_chars()
    return _starts(scope, text, pattern, ignore_case, n - 1 if side == "left" else -n)


@function("SUBSTITUTE('a-b-c', '-', '+')", "a+b+c")
def substitute(
    scope: Scope,
    text: Text,
    pattern: Node,
    new: Node,
    ignore_case: bool = False,
    after: Pattern | None = None,
    before: Pattern | None = None,
) -> Cells:
    """Every match replaced by `new`, which is taken literally."""
    search = _search(scope, pattern, ignore_case)
    if isinstance(search, Pattern) and not search.source:
        return Missing()  # as for any missing argument
    if isinstance(search, Pattern) and isinstance(new, Constant):
        replacement = (pl.select(scope.bind(new).text()).item() or "").replace("$", "$$")
        matcher = Matcher(on=search, after=after, before=before, ignore_case=ignore_case)
        return Texts.written(matcher.replace(text, replacement, every=True))

    def substituted(value: str, old: str, replacement: str) -> str:
        on = search if isinstance(search, Pattern) else Pattern(old)
        matcher = Matcher(on=on, after=after, before=before, ignore_case=ignore_case)
        return matcher.replaced(value, replacement.replace("$", "$$"), every=True)

    old = pl.lit("") if isinstance(search, Pattern) else scope.bind(pattern).text()
    return Texts.written(searching(substituted, text, old, scope.bind(new).text().fill_null("")))


def _comparison(name: str, meaning: str, gives: str, compare: Callable[[Any, Any], pl.Expr]) -> None:
    def compared(a: Text, b: Text, ignore_case: bool = False) -> Boolean:
        return compare(a.str.to_lowercase(), b.str.to_lowercase()) if ignore_case else compare(a, b)

    compared.__doc__ = f"Whether `a` {meaning} `b` as text, by code point, even if they are numbers or dates."
    function(f"{name}('10', '9')", gives, names=name)(compared)


_comparison("EXACT", "is the same as", "false", operator.eq)
_comparison("STRINGLESSTHAN", "comes before", "true", operator.lt)
_comparison("STRINGLESSTHANEQUAL", "is or comes before", "true", operator.le)
_comparison("STRINGGREATERTHAN", "comes after", "false", operator.gt)
_comparison("STRINGGREATERTHANEQUAL", "is or comes after", "false", operator.ge)
