"""Wrangle text to syntax trees."""

from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from ..errors import PlacedError, PrepworkError
from .nodes import (
    Argument,
    Array,
    Call,
    ColumnName,
    ColumnRange,
    Constant,
    Node,
    Qualified,
    Special,
    Statement,
    Wildcard,
    word,
)
from .patterns import Pattern
from .spelling import unquote

LONGEST_TEXT = 1_000_000
DEEPEST_NESTING = 150

_OPERATORS = {
    "+": "ADD",
    "-": "SUBTRACT",
    "*": "MULTIPLY",
    "/": "DIVIDE",
    "%": "MOD",
    "==": "EQUAL",
    "!=": "NOTEQUAL",
    "<>": "NOTEQUAL",
    "<": "LESSTHAN",
    "<=": "LESSTHANEQUAL",
    ">": "GREATERTHAN",
    ">=": "GREATERTHANEQUAL",
    "&&": "AND",
    "||": "OR",
}
_HINTS = {
    "=": "to compare, write ==.",
    "&": "for and, write &&. To join text, use MERGE.",
    "|": "for or, write ||.",
    "and": "write && for and.",
    "or": "write || for or.",
    "'": "this quote is never closed.",
    '"': "this quote is never closed.",
    "`": "this pattern is never closed.",
    "{": "this brace is never closed.",
    "^": "for a power, use POW.",
}


def _span(first: Token, last: Token | None = None) -> tuple[int, int]:
    return cast(tuple[int, int], (first.start_pos, (last or first).end_pos))


@v_args(inline=True)
class _Nodes(Transformer[Token, Node]):
    """One method for each rule of the grammar."""

    def step(self, verb: Token, *arguments: Argument) -> Node:
        return Statement(*_span(verb), str(verb), arguments)

    def argument(self, name: Token, *values: Node) -> Node:
        return Argument(_span(name)[0], values[-1].end, name[:-1].strip(), values)

    def column(self, name: Token) -> Node:
        if name.lower() in ("true", "false"):
            return Constant(*_span(name), name.lower() == "true")
        return ColumnName(*_span(name), unquote(name) if name.type == "BRACED" else str(name))

    def column_range(self, first: Node, last: Node) -> Node:
        return ColumnRange(first.start, last.end, word(first) or "", word(last) or "")

    def qualified(self, dataset: Node, column: Node) -> Node:
        return Qualified(dataset.start, column.end, word(dataset) or "", word(column) or "")

    def all_of(self, dataset: Node) -> Node:
        return Qualified(dataset.start, dataset.end + 2, word(dataset) or "", None)

    def named(self, name: Node, column: Qualified) -> Node:
        return replace(column, start=name.start, name=word(name))

    def wildcard(self, like: Token) -> Node:
        return Wildcard(*_span(like), str(like))

    def number(self, digits: Token) -> Node:
        return Constant(*_span(digits), Decimal(digits))

    def string(self, literal: Token) -> Node:
        return Constant(*_span(literal), unquote(literal))

    def regex(self, literal: Token) -> Node:
        return Constant(*_span(literal), Pattern.from_wrangle(literal))

    pattern = regex

    def special(self, name: Token) -> Node:
        return Special(*_span(name), name[1:].lower())

    def call(self, name: Token, _: Token, *rest: Node | Token) -> Node:
        return Call(*_span(name, cast(Token, rest[-1])), name.upper(), cast(tuple[Node, ...], rest[:-1]))

    def array(self, opener: Token, *rest: Node | Token) -> Node:
        return Array(*_span(opener, cast(Token, rest[-1])), cast(tuple[Node, ...], rest[:-1]))

    def bracketed(self, opener: Token, inner: Node, closer: Token) -> Node:
        start, end = _span(opener, closer)
        return replace(inner, start=start, end=end)

    def prefixed(self, operator: Token, operand: Node) -> Node:
        start = _span(operator)[0]
        if operator == "-" and isinstance(operand, Constant) and isinstance(operand.value, Decimal):
            return Constant(start, operand.end, operand.value.copy_negate())
        return Call(start, operand.end, "NEGATE" if operator == "-" else "NOT", (operand,))

    def binary(self, left: Node, operator: Token, right: Node) -> Node:
        return Call(left.start, right.end, _OPERATORS[operator], (left, right))

    def choice(self, condition: Node, _: Token, then: Node, otherwise: Node) -> Node:
        return Call(condition.start, otherwise.end, "IF", (condition, then, otherwise))


@cache
def _parser() -> Lark:
    grammar = Path(__file__).with_name("wrangle.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["step", "formula"], transformer=_Nodes())


def _parse(text: str, start: str) -> Node:
    if len(text) > LONGEST_TEXT:
        raise PrepworkError(f"this is {len(text):,} characters long, and the limit is {LONGEST_TEXT:,}.")
    try:
        tree = cast(Node, _parser().parse(text, start=start))
    except UnexpectedInput as error:
        raise _syntax_error(text, error) from None
    level: tuple[Node, ...] = (tree,)
    for _ in range(DEEPEST_NESTING):
        level = tuple(child for node in level for child in node.children)
    if level:
        raise PrepworkError(f"this nests more than {DEEPEST_NESTING} deep. Split it into several steps.")
    return tree


def _syntax_error(text: str, error: UnexpectedInput) -> PlacedError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        unclosed = text.count("(") > text.count(")") and "RPAR" in error.expected
        cause = "a closing bracket is missing." if unclosed else "this ends too early."
        return PlacedError(cause, text, len(text.rstrip()), 0)
    start = error.pos_in_stream or 0
    rest = text[start:].split(maxsplit=1)[0]
    found = "".join(filter(str.isalnum, rest.partition("(")[0])) if rest[0].isalnum() else rest[0]
    hint = _HINTS.get(found.lower(), f'"{found}" was not expected here.')
    if found[0].isalnum() and found.lower() not in _HINTS:
        hint += " A column name with spaces, or a digit first, goes in braces: {Unit Price}."
    return PlacedError(hint, text, start, start + len(found))


@lru_cache(maxsize=4096)
def parse_formula(text: str) -> Node:
    return _parse(text, "formula")


def parse_statement(text: str) -> Statement:
    return cast(Statement, _parse(text, "step"))
