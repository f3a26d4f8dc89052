"""Names that are nearly the same, and names that must differ."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable
from difflib import get_close_matches
from itertools import count


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant, if any is near."""
    by_spelling = {other.casefold(): other for other in known}
    near = get_close_matches(name.casefold(), by_spelling, n=1, cutoff=0.6)
    return by_spelling[near[0]] if near else None


def respelled(names: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Names that are known ones in another letter case, where that can be told: one of each, and neither has a twin."""
    ours, theirs = (Counter(name.casefold() for name in side) for side in (names, known))
    spelling = {name.casefold(): name for name in known if theirs[name.casefold()] == ours[name.casefold()] == 1}
    return {name: spelling[name.casefold()] for name in names if spelling.get(name.casefold(), name) != name}


def near_names(names: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """One to one: first those that differ only in case, spaces and punctuation, then likely typos."""
    free = {_squeezed(other): other for other in known}
    pairs, names = {}, list(names)
    for name in names:
        if _squeezed(name) in free:
            pairs[name] = free.pop(_squeezed(name))
    for name in names:
        digits = re.findall(r"\d+", name)  # Q1 is no typo of Q2
        candidates = [key for key, other in free.items() if re.findall(r"\d+", other) == digits]
        if name not in pairs and (near := get_close_matches(_squeezed(name), candidates, n=1, cutoff=0.8)):
            pairs[name] = free.pop(near[0])
    return pairs


def _squeezed(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence to append to an error, or nothing."""
    meant = closest(name, known)
    return f' Did you mean "{meant}"?' if meant is not None else ""


def free_name(name: str, taken: Container[str], numbered: str = "{}{}", first: int = 1) -> str:
    """The name itself, or with the smallest number that frees it."""
    if name not in taken:
        return name
    return next(free for number in count(first) if (free := numbered.format(name, number)) not in taken)


def distinct_names(names: Iterable[str], numbered: str = "{}{}", first: int = 1) -> list[str]:
    """Number the repeats. A name that stands on its own keeps it: `a, a, a1` gives `a, a2, a1`."""
    names = list(names)
    taken, seen = set(names), set()
    for position, name in enumerate(names):
        if name in seen:
            names[position] = free_name(name, taken, numbered, first)
            taken.add(names[position])
        seen.add(name)
    return names
