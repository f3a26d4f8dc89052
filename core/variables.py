"""Flow variables: `$month` in a formula, and `${month}` or `${month=2026-01}` in a path."""

import re
from collections.abc import Mapping

from .errors import PrepworkError
from .matching import did_you_mean

Variables = Mapping[str, str]
Given = Mapping[str, object] | None

BUILT_IN = ("col", "sourcerownumber", "filepath")

_IN_PATH = re.compile(r"\$\{(\w+)(?:=([^{}]*))?\}")


def checked(given: Mapping[str, object]) -> dict[str, str]:
    """Names in small letters, since formulas ignore case, and values as text."""
    for name in given:
        if not re.fullmatch(r"[^\W\d]\w*", name) or name.lower() in BUILT_IN:
            raise PrepworkError(f'"{name}" cannot name a variable. Use letters, digits and _, a letter first.')
    return {name.lower(): _text(value) for name, value in given.items()}


def _text(value: object) -> str:
    return "" if value is None else str(value).lower() if type(value) is bool else str(value)


def check_known(given: Variables, known: Variables) -> None:
    """A mistyped name would leave the old value in force."""
    for name in given.keys() - known.keys():
        raise PrepworkError(f'There is no variable "{name}" to set.{did_you_mean(name, known)}')


def in_path(path: str) -> dict[str, str]:
    """Each with the value that the path gives it, if any."""
    return {name.lower(): default for name, default in _IN_PATH.findall(path)}


def filled(path: str, variables: Variables) -> str:
    def value(match: re.Match[str]) -> str:
        if (found := variables.get(match[1].lower(), match[2])) is None:
            raise PrepworkError(f'The variable "{match[1]}" in {path} has no value. Give it one: ${{{match[1]}=…}}.')
        return found

    return _IN_PATH.sub(value, path)


def with_defaults(path: str, variables: Variables) -> str:
    """So that it can be read outside the flow, too."""
    values = {name: variables.get(name, own) for name, own in in_path(path).items()}
    return filled(path, {name: f"${{{name}={value}}}" for name, value in values.items()})
