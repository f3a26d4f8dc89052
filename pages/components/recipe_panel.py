"""The recipe as a list of steps in plain English, and the box in which new ones are searched for or typed."""

from collections.abc import Mapping

from core.insight.flagged import counts_rows
from core.recipes.forms import is_wrangle
from core.recipes.search import search_steps
from core.workspace.branches import Standing
from core.workspace.editing import Editing
from core.workspace.editor import State

from ..server.lifespan import workspace
from .shell import Handler, component, href, once

_panel = component("recipe_panel")
_box = component("step_box")


def recipe_panel(state: State, shown: int, source: str, tasks: Mapping[str, Standing], on_event: Handler) -> None:
    warnings, broken = state.end.facts.warnings, state.broken
    in_trash = workspace().trash.needed_by(state.recipe)
    steps = [
        {
            "summary": entry.step.summary(),
            "text": entry.text,
            "enabled": entry.enabled,
            "error": str(broken.cause).partition("\n")[0] if broken and broken.index == index else None,
            "trash": entry.id in in_trash,
            "warnings": [[text, counts_rows(text)] for text in (warnings[index] if index < len(warnings) else [])],
            "task": _task(tasks[entry.id]) if entry.id in tasks else None,
        }
        for index, entry in enumerate(state.recipe.entries)
    ]
    data = {"steps": steps, "shown": shown, "source": source}
    _panel(key="recipe", data=data, on_event_change=once("recipe", on_event))


def _task(standing: Standing) -> dict[str, object]:
    job, target = standing.job, standing.target
    return {
        "condition": standing.condition.capitalize(),
        "why": job.message.partition("\n")[0] if job and standing.condition == "failed" else None,
        "publish": standing.can_publish and ("Publish edits" if standing.condition == "out of date" else "Publish"),
        "review": job and standing.condition == "held" and href("jobs", id=job.id),
        "target": target and target.name,
        "link": target and href("dataset_details", id=target.id),
    }


def step_box(editing: Editing, placeholder: str, on_event: Handler) -> None:
    found = [] if is_wrangle(editing.typed) else search_steps(editing.typed)
    data = {
        "text": editing.typed,
        "generation": f"{id(editing)} {editing.generation}",
        "unknown": not found and not is_wrangle(editing.typed),
        "focus": editing.focus,
        "placeholder": placeholder,
        "choices": [{"word": each.word, "title": each.title, "help": each.help} for each in found],
    }
    _box(key="box", data=data, on_event_change=once("box", on_event))
