"""A recipe's versions: who changed what and when, and how two of them differ."""

from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from typing import Literal

from sqlmodel import col, func, select

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, RecipeVersion
from ..jobs.lineages import recipe_of
from ..recipes.recipe import Entry, Recipe
from ..wording import counted, listed
from .parts import Parts

Change = Literal["same", "added", "removed"]


@dataclass(frozen=True)
class Version:
    id: int
    number: int
    who: str
    when: datetime
    what: str
    is_current: bool


@dataclass(frozen=True)
class Line:
    change: Change
    summary: str
    text: str


class History:
    def __init__(self, parts: Parts, dataset_id: int) -> None:
        self._parts, self._id = parts, dataset_id

    def versions(self, most: int = 50) -> list[Version]:
        """Newest first, also those that were undone. Freezing types is nobody's edit, and makes none."""
        edits = select(func.max(RecipeVersion.id)).where(RecipeVersion.dataset_id == self._id)
        edits = edits.group_by(col(RecipeVersion.created_at), col(RecipeVersion.previous_id))
        with self._parts.catalog.reading() as session:
            ids = session.exec(edits.order_by(func.min(RecipeVersion.id))).all()
            current, found = fetch(session, RecipeVersion, fetch(session, Dataset, self._id).version_id), []
            for number in range(len(ids), max(len(ids) - most, 0), -1):
                version = fetch(session, RecipeVersion, ids[number - 1])
                what = _what(session.get(RecipeVersion, version.previous_id or 0), version)
                is_current = (version.created_at, version.previous_id) == (current.created_at, current.previous_id)
                found.append(Version(version.id, number, version.created_by, version.created_at, what, is_current))
        return found

    def compare(self, old_id: int, new_id: int) -> list[Line]:
        with self._parts.catalog.reading() as session:
            return _lines(recipe_of(session, old_id), recipe_of(session, new_id))


def _lines(old: Recipe, new: Recipe) -> list[Line]:
    def line(change: Change, entry: Entry) -> Line:
        return Line(change, entry.step.summary() + " (disabled)" * (not entry.enabled), entry.text)

    before, after = ([(entry.text, entry.enabled) for entry in recipe.entries] for recipe in (old, new))
    lines = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        lines += [line("same" if tag == "equal" else "removed", entry) for entry in old.entries[a:b]]
        lines += [line("added", entry) for entry in new.entries[c:d] if tag != "equal"]
    return lines


def _what(previous: RecipeVersion | None, version: RecipeVersion) -> str:
    if previous is None:
        return "Started the recipe"
    if previous.input_id != version.input_id:
        return "Swapped the source"
    old, new = ({e.id: e for e in Recipe.from_json(each.recipe).entries} for each in (previous, version))
    kept = [(old[id], entry) for id, entry in new.items() if id in old]
    changes = {
        "Added": [entry for id, entry in new.items() if id not in old],
        "Deleted": [entry for id, entry in old.items() if id not in new],
        "Edited": [b for a, b in kept if a.step != b.step],
        "Enabled": [b for a, b in kept if b.enabled > a.enabled],
        "Disabled": [b for a, b in kept if b.enabled < a.enabled],
    }
    made = [(verb, entries) for verb, entries in changes.items() if entries]
    if len(made) == 1 and len(made[0][1]) == 1:
        return f"{made[0][0]}: {made[0][1][0].step.summary()}"
    if made:
        return listed(f"{verb} {counted(len(entries), 'step')}" for verb, entries in made).capitalize()
    return "Moved steps" if list(old) != list(new) else "Kept the steps as they were"
