"""Traces and fates in words, for the page and the command alike."""

from collections.abc import Mapping

from ..wording import counted, listed
from .proofs import Edit, Fate, Members, Start, Turn


def shown(text: str | None) -> str:
    return "missing" if text is None else f'"{text[:200]}"'


def _cells(cells: Mapping[str, str | None], most: int = 6) -> str:
    return listed((f"{name} = {shown(text)}" for name, text in cells.items()), most)


def event_in_words(event: Start | Edit | Members) -> tuple[str, str]:
    """A heading, and what happened there."""
    if isinstance(event, Start):
        heading = (
            f"A batch of {event.dataset}" + f", from {event.place}" * bool(event.place) if event.batch else event.place
        )
        return heading, _cells({name: event.cells[name] for name in event.columns}) or "The row comes from here."
    where = f"{event.dataset}, step {event.step}"
    if isinstance(event, Members):
        return f"{where}: the group", f"{counted(event.count, 'row')} went into it."
    others = {name: text for name, text in event.inputs.items() if name != event.column}
    was = f"{shown(event.inputs[event.column])} → " if event.column in event.inputs else ""
    return (
        f"{where}: {event.summary}",
        f"{event.column}: {was}{shown(event.value)}" + f", with {_cells(others)}" * bool(others),
    )


def turn_in_words(turn: Turn) -> tuple[str, str]:
    happened = {
        f"It goes into {counted(turn.groups, 'group')}.": turn.groups,
        "It is removed here."
        if turn.removed == 1
        else f"{turn.removed:,} copies of it are removed here.": turn.removed,
        f"It gives {counted(turn.added, 'more row')}.": turn.added,
        f"It had {_cells(turn.values)}.": turn.values,
        f"Source row {turn.instead or 0:,} was kept in its place.": turn.instead,
    }
    return f"{turn.dataset}, step {turn.step}: {turn.summary}", " ".join(
        words for words, holds in happened.items() if holds
    )


def verdict(fate: Fate) -> str:
    if not fate.in_result:
        return f"It is not in the result: step {fate.turns[-1].step} of {fate.turns[-1].dataset} removed it."
    how = "counts in" if any(turn.groups for turn in fate.turns) else "is in"
    return f"It {how} {counted(fate.in_result, 'row')} of the result."
