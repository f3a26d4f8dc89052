"""A recipe that was edited as text, or pasted from another dataset."""

from dataclasses import replace
from difflib import SequenceMatcher

from .recipe import Entry, Recipe


def rewritten(old: Recipe, text: str) -> tuple[Recipe, list[str]]:
    """Steps that were there keep their identity, and so their batches. Also returns the columns whose frozen type
    in the text was not taken: that was inferred from other data, where `01/02` may have meant something else."""
    new = Recipe.from_wrangle(text, comments=True)
    spare, entries = list(old.entries), list(new.entries)
    for place, entry in enumerate(entries):
        if same := next((own for own in spare if own.text == entry.text), None):
            entries[place] = replace(same, enabled=entry.enabled)
            spare.remove(same)
    for place, entry in enumerate(entries):
        if entry is new.entries[place]:
            edited = max(
                (own for own in spare if _continues(own, entry)), key=lambda own: _likeness(own, entry), default=None
            )
            entries[place] = replace(entry, types={}, id=edited.id if edited else entry.id)
            spare = [own for own in spare if own is not edited]
    foreign = [name for name, type in new.types.items() if old.types.get(name) != type]
    return old.with_entries(entries), foreign


def _continues(old: Entry, new: Entry) -> bool:
    return old.step.verb == new.step.verb and old.datasets == new.datasets


def _likeness(old: Entry, new: Entry) -> float:
    return SequenceMatcher(None, old.text, new.text).quick_ratio()
