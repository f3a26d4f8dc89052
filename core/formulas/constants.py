"""Values that must be written out, and cannot come from a column: in a function's call, and in a step."""

from decimal import Decimal
from typing import Any, Literal, get_args, get_origin

from ..errors import PrepworkError
from ..table import DataType
from ..wording import listed
from .nodes import Constant, Node, items, word
from .patterns import Pattern


def is_constant(annotation: Any) -> bool:
    return annotation in (int, Decimal, str, bool, DataType, Pattern) or get_origin(annotation) is Literal


def constant(node: Node, wanted: Any) -> Any:
    value = node.value if isinstance(node, Constant) else None
    if get_origin(wanted) is Literal:
        choices: dict[str, str] = {choice.lower(): choice for choice in get_args(wanted)}
        if (given := (word(node) or "").lower()) in choices:
            return choices[given]
        raise PrepworkError(f"this must be {listed(choices.values(), most=12, last='or')}.")
    if wanted is DataType:
        return DataType.named([word(item) or "" for item in items(node)])
    if wanted is Pattern and isinstance(value, str | Pattern):
        return Pattern(value) if isinstance(value, str) else value
    if wanted is int and isinstance(value, Decimal) and value == value.to_integral_value() and abs(value) < 2**31:
        return int(value)
    if wanted is str and isinstance(value, Decimal):
        return f"{value:f}"
    if wanted in (str, bool, Decimal) and isinstance(value, wanted):
        return value
    forms = {int: "a whole number", Decimal: "a number", str: "text in quotes", bool: "true or false"}
    raise PrepworkError(f"this must be {forms.get(wanted, 'text in quotes, a /regex/ or a `pattern`')}, written out.")
