"""Text. These functions see a cell as written, mismatched or not. Positions count characters from 0."""

from typing import Literal

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, Texts
from ..matcher import Matcher
from ..nodes import Constant, Node
from ..patterns import Pattern, per_distinct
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
    return text.str.extract_all(r"\S+|\s+").list.eval(capitalised).list.join("")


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
    return per_distinct(text, lambda value: any(placed.matches(value)), pl.Boolean()).fill_null(False)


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
        return per_distinct(text, lambda v: next((m.start() for m in matcher.matches(v, start)), None), pl.Int64())
    rest = text.str.slice(start)
    if isinstance(search, Pattern):
        return rest.str.extract(rf"\A((?s:.*?))(?:{search.regex})").str.len_chars() + start
    return rest.str.extract(r"\A((?s:.*?))" + search).str.len_chars() + start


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
    if isinstance(search, Pattern) and isinstance(new, Constant):
        replacement = (pl.select(scope.bind(new).text()).item() or "").replace("$", "$$")
        matcher = Matcher(on=search, after=after, before=before, ignore_case=ignore_case)
        return Texts.written(matcher.replace(text, replacement, every=True))

    def substituted(row: dict[str, str | None]) -> str | None:
        on = search if isinstance(search, Pattern) else row["old"] and Pattern(row["old"])
        if row["text"] is None or not on:
            return None
        matcher = Matcher(on=on, after=after, before=before, ignore_case=ignore_case)
        return (row["new"] or "").join(matcher.pieces(row["text"]))

    old = pl.lit("") if isinstance(search, Pattern) else scope.bind(pattern).text()
    rows = pl.struct(text=text, old=old, new=scope.bind(new).text())
    return Texts.written(per_distinct(rows, substituted, pl.String()))


@function("EXACT('1.0', '1')", "false")
def exact(a: Text, b: Text, ignore_case: bool = False) -> Boolean:
    """Whether both are the same text, even if they are numbers or dates."""
    return a.str.to_lowercase() == b.str.to_lowercase() if ignore_case else a == b
