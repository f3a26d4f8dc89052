"""Finding a step, or a function for a new formula, by what people call it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ..formulas import FUNCTIONS
from ..formulas.registry import KNOWN_AS, Function
from ..matching import closest
from ..steps import STEPS, Step

_MOST = 12
_STEP_FOR = {"row": "derive", "aggregate": "aggregate", "window": "window", "frame": "window"}
_FILLERS = {"a", "an", "the", "of", "in", "to", "for", "by", "per", "from", "that", "are", "is", "get", "with", "and"}


@dataclass(frozen=True)
class Found:
    title: str
    word: str  # in Wrangle
    help: str
    step: type[Step]
    start: Mapping[str, Any] = field(default_factory=dict)  # for its form
    names: tuple[str, ...] = ()


def search_steps(query: str) -> list[Found]:
    """Best first; all steps for an empty query."""
    if not (query := " ".join(query.lower().split())):
        return sorted((found for found in _all() if found.word in STEPS), key=lambda found: found.title)
    scored = sorted(((_score(query, found), found) for found in _all()), key=lambda pair: (-pair[0], pair[1].title))
    if best := [found for score, found in scored[:_MOST] if score > 0]:
        return best
    by_name = {name: found for found in reversed(_all()) for name in found.names}
    return [by_name[meant]] if (meant := closest(query, by_name)) else []


def _score(query: str, found: Found) -> float:
    """A step comes before a function that answers as well."""
    wanted, step_first = _stems(query), 0.5 * (found.word in STEPS)
    if query in found.names:
        return 8 + (query in found.names[:2] and found.word in STEPS) + step_first
    if any(name.startswith(query) for name in found.names):
        return 6 + any(name.startswith(query) for name in found.names[:2]) * step_first + step_first
    if not wanted:
        return 0
    in_a_name = max(_share(wanted, name) for name in found.names)
    anywhere = _share(wanted, " ".join([*found.names, found.help.lower()]))
    return 3 * in_a_name + 2 * anywhere + step_first if anywhere > 0.5 or in_a_name >= 0.5 else 0


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") or word for word in re.findall(r"[a-z]+", text) if word not in _FILLERS]


def _share(wanted: list[str], text: str) -> float:
    words = _stems(text)
    return sum(any(word.startswith(stem) for word in words) for stem in wanted) / len(wanted)


@cache
def _all() -> tuple[Found, ...]:
    return (*(found for step in STEPS.values() for found in _of_step(step)), *map(_of_function, FUNCTIONS.values()))


def _of_step(step: type[Step]) -> Iterator[Found]:
    names = tuple(name.lower() for name in (step.title, step.verb, *step.aliases, *step.known_as))
    yield Found(step.title, step.verb, step.help(), step, names=names)
    for titles, start in step.also_found_as.items():
        yield Found(titles[0], step.verb, step.help(), step, start, tuple(map(str.lower, titles)))


def _of_function(function: Function) -> Found:
    step, begun = STEPS[_STEP_FOR[function.reach]], f"{function.name}("
    start = {"value": begun if step.verb == "derive" else (begun,)}
    names = (function.name.lower(), *KNOWN_AS.get(function.name, ()))
    return Found(function.usage, "function", function.help.replace("`", ""), step, start, names)
