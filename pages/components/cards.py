"""The suggestions for a selection, and the list of what looks wrong."""

from collections.abc import Sequence
from typing import Any

from core.insight.pinpointing import NO_WAY_TO_NAME
from core.steps import Step
from core.wording import counted
from core.workspace.editing import Editing
from core.workspace.editor import Preview

from .shell import Handler, component, once

_cards = component("cards")


def suggestions(editing: Editing, preview: Preview | None, on_event: Handler) -> None:
    pointing, selection = editing.pointing, editing.pointing.selection
    assert selection
    hint = "To sharpen these, select the same part of another cell." * (len(selection.spans) == 1)
    if selection.rows and not any(card.idea.title.startswith("Delete th") for card in pointing.cards):
        hint = NO_WAY_TO_NAME
    data = {
        "heading": selection.in_words(pointing.view),
        "cards": [{"title": c.idea.title, "detail": c.idea.step.summary(), "extent": c.extent} for c in pointing.cards],
        "more": pointing.has_more,
        "columns": selection.columns,
        "hint": hint if pointing.cards or hint else "No step suggests itself. Search for one above.",
    }
    _draw("cards", editing, [card.idea.step for card in pointing.cards], data, preview, on_event)


def fixes(editing: Editing, preview: Preview | None, on_event: Handler) -> None:
    if faults := editing.pointing.faults:
        heading = f"{counted(len(faults), 'thing looks', 'things look')} wrong"
        data = {"heading": heading, "cards": [{"title": f.title, "detail": f.detail} for f in faults], "fixes": True}
        _draw("fixes", editing, [fault.step for fault in faults], data, preview, on_event)


def _draw(
    key: str, editing: Editing, steps: Sequence[Step], data: dict[str, Any], preview: Preview | None, on_event: Handler
) -> None:
    chosen = steps.index(editing.offer) if preview and editing.offer in steps else None
    outcome = preview.effect.summary if preview else ""
    data |= {"of": editing.sample.key, "chosen": chosen, "outcome": f"{outcome[:1].upper()}{outcome[1:]}."}
    data |= {"warnings": preview.warnings[:3] if preview else []}
    _cards(key=key, data=data, on_event_change=once(key, on_event))
