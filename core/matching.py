"""Names that are nearly the same, and names that must differ."""

from collections.abc import Container, Iterable
from difflib import get_close_matches
from itertools import count


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant, if any is near."""
    by_spelling = {other.casefold(): other for other in known}
    near = get_close_matches(name.casefold(), by_spelling, n=1, cutoff=0.6)
    return by_spelling[near[0]] if near else None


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
