"""The syntax tree. Every node knows its place in the text, so that errors can point at it."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from .patterns import Pattern


@dataclass(frozen=True)
class Node:
    start: int
    end: int

    @property
    def children(self) -> tuple["Node", ...]:
        return ()

    def walk(self) -> Iterator["Node"]:
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


@dataclass(frozen=True)
class Constant(Node):
    value: str | Decimal | bool | Pattern


@dataclass(frozen=True)
class ColumnName(Node):
    """Also a bare keyword, such as `month`: what reads the node decides."""

    name: str


@dataclass(frozen=True)
class Qualified(Node):
    """`dataset.column`, and in a join's list perhaps `name = dataset.column`."""

    dataset: str
    column: str | None  # None for `dataset.*`
    name: str | None = None


@dataclass(frozen=True)
class ColumnRange(Node):
    first: str
    last: str


@dataclass(frozen=True)
class Wildcard(Node):
    like: str


@dataclass(frozen=True)
class Special(Node):
    """`$col`, `$sourcerownumber` or `$filepath`, without the sign."""

    name: str


@dataclass(frozen=True)
class Array(Node):
    items: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.items


@dataclass(frozen=True)
class Call(Node):
    """A function, or an operator under its function's name."""

    name: str
    arguments: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


@dataclass(frozen=True)
class Argument(Node):
    """`name: value, value` in a step."""

    name: str
    values: tuple[Node, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.values


@dataclass(frozen=True)
class Statement(Node):
    """A step as typed. Its place is that of the verb."""

    verb: str
    arguments: tuple[Argument, ...]

    @property
    def children(self) -> tuple[Node, ...]:
        return self.arguments


def word(node: Node) -> str | None:
    """A keyword or a name, bare or quoted."""
    if isinstance(node, ColumnName):
        return node.name
    return node.value if isinstance(node, Constant) and isinstance(node.value, str) else None


def items(node: Node) -> tuple[Node, ...]:
    """A list of one needs no brackets."""
    return node.items if isinstance(node, Array) else (node,)
