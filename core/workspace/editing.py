"""One person's place in the Transformer: which step they look at, and the step that they are writing."""

from collections.abc import Callable, Mapping
from typing import Any

from ..errors import CatalogError, ConflictError, ForbiddenError, PrepworkError
from ..matching import free_name
from ..recipes.forms import form_values, is_wrangle, step_from_form
from ..recipes.recipe import SOURCE, Entry
from ..recipes.search import search_steps
from ..recipes.wrangle import parse_step
from ..steps import STEPS, Step
from ..steps.settype import SetType
from ..table import DataType
from .editor import Editor, Sample, State
from .pointing import Examples, Pointing


class Editing:
    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.typed = ""  # in the step box
        self.form: type[Step] | None = None
        self.start: dict[str, Any] = {}  # what the form began with
        self.replacing: str | None = None  # the id of the entry being edited
        self.focus = False  # whether the box should take the keyboard
        self.generation = 0  # goes up whenever the box and the form start afresh
        self.names = editor.names()
        self.wizard: tuple[str, dict[str, object]] | None = None  # a page to go to, with its query
        self.offer: Step | None = None  # a card's or a fix's, being previewed
        self.examples: Examples | None = None
        self.search = ""  # narrows the view, and is no step
        self.details: str | None = None  # a column to open the details of
        self._pointing: Pointing | None = None
        self._shown: int | None = None  # how many steps the grid has applied; None is all
        self._state: State | None = None

    def state(self) -> State:
        """While a step is being edited, changes from elsewhere must still count as unseen."""
        self._state = self.editor.state(seen=self.replacing is None)
        if self.replacing and self._index(self._state) is None:
            self.replacing = None
        position, all_working = self.position(self._state), self._working(self._state)
        sample = self._state.end if position == all_working else self.editor.sample(position)
        if not self._pointing or self._pointing.sample.key != sample.key:
            self._pointing, self.offer, self.examples = Pointing(sample), None, None
        return self._state

    @property
    def pointing(self) -> Pointing:
        assert self._pointing
        return self._pointing

    @property
    def sample(self) -> Sample:
        """The data that the step being written is given."""
        return self.pointing.sample

    @property
    def is_drafting(self) -> bool:
        """In a form, or as Wrangle."""
        return bool(self.form) or is_wrangle(self.typed)

    @property
    def place(self) -> str | None:
        """For a link: the id of the last step that the grid shows, unless it shows them all."""
        return None if self._shown is None else self._places()[min(self._shown, len(self._entries))]

    def go_to(self, place: str) -> None:
        if place and self.state() and place in self._places():
            self.handle("show", self._places().index(place))

    def _places(self) -> list[str]:
        return [SOURCE, *(entry.id for entry in self._entries)]

    @staticmethod
    def _working(state: State) -> int:
        return state.broken.index if state.broken else len(state.recipe.entries)

    def position(self, state: State) -> int:
        """How many steps come before the one being written, which is also how many the grid shows."""
        index = self._index(state)
        wanted = self._shown if index is None else index
        return self._working(state) if wanted is None else min(wanted, self._working(state))

    def step(self, form: Mapping[str, Any] | None) -> Step:
        return step_from_form(self.form, form) if self.form and form else parse_step(self.typed)

    def save(self, step: Step) -> None:
        assert self._state
        position, index = self.position(self._state), self._index(self._state)
        if index is None:
            self.editor.add(step, position, self.names.ids)
            self._shown = None if self._shown is None or position == len(self._entries) else position + 1
        else:
            self.editor.replace(index, step, self.names.ids)
        self.close()

    def close(self) -> None:
        self.form, self.replacing = None, None
        self.type_instead("", focus=False)
        if self._pointing:
            self._pointing.select(None)

    def type_instead(self, text: str, *, focus: bool = True) -> None:
        self.typed, self.form, self.focus = text, None, focus
        self.offer = self.examples = None
        self.generation += 1
        self.names = self.editor.names()

    def entry_id(self, index: int) -> str:
        return self._entries[index].id

    def restart_from(self, step: Step) -> None:
        """Put another step in the place of the one being written."""
        self.open(type(step), **form_values(step))

    def start_examples(self, columns: tuple[str, ...]) -> None:
        self.close()
        self.examples = Examples(self.sample.view, columns, free_name(f"{columns[0]}_new", self.sample.names))

    def settle(self, column: str, type: DataType) -> None:
        """As early as the column is in doubt, so that no step reads it before it has its type."""
        assert self._state
        position = self.position(self._state)
        while position and column in self.editor.sample(position - 1).doubts:
            position -= 1
        self.editor.add(SetType(col=(column,), type=type), position)
        self._shown = None

    def handle(self, action: str, index: int = 0, to: int = 0, text: str = "", verb: str = "", chosen: int = 0) -> None:
        """An event from the step box or the recipe panel."""
        match action:
            case "type":
                self.typed, self.offer, self.examples = text, None, None
                self.pointing.select(None)
            case "enter":
                self.typed = text
                self._enter(chosen)
            case "pick":
                self.open(STEPS[verb])
            case "clear":
                self.close()
            case "show" | "insert":
                self._shown = None if index == len(self._entries) else index
                if action == "insert" or self.replacing:
                    self.replacing = None
                    self.type_instead("", focus=action == "insert")
            case "edit":
                self._edit(index)
            case _:
                self._change(action, index, to)

    def _change(self, action: str, index: int, to: int) -> None:
        changes: dict[str, Callable[[], None]] = {
            "undo": self.editor.undo,
            "redo": self.editor.redo,
            "move": lambda: self.editor.move(index, to),
            "enable": lambda: self.editor.enable(index),
            "disable": lambda: self.editor.enable(index, False),
            "delete": lambda: self.editor.delete(index),
        }
        changes[action]()
        if self.form or self.examples:  # it was about the recipe as it stood
            self.close()
        self._shown = None

    def _enter(self, chosen: int) -> None:
        if not is_wrangle(self.typed):
            if found := search_steps(self.typed):
                picked = found[min(chosen, len(found) - 1)]
                self.open(picked.step, **picked.start)
            return
        try:
            self.save(parse_step(self.typed))
        except (CatalogError, ConflictError, ForbiddenError):
            raise
        except PrepworkError:
            pass  # the preview under the box shows it, with its place

    def _edit(self, index: int) -> None:
        assert self._state
        if self._state.broken and index > self._state.broken.index:
            raise PrepworkError(f"Mend, disable or delete step {self._state.broken.index + 1} first.")
        step = self._entries[index].step
        if step.wizard:
            self.wizard = step.wizard, {"id": self.editor.id, "step": self._entries[index].id}
            return
        self.open(type(step), **form_values(step))
        self.replacing = self._entries[index].id

    def open(self, step: type[Step], **values: Any) -> None:
        """Its form, or its wizard."""
        if step.wizard and self._state:
            self.wizard = step.wizard, {"id": self.editor.id, "at": self.position(self._state), "verb": step.verb}
            self.wizard[1].update(values)
            return
        self.type_instead("", focus=False)
        self.form, self.start = step, form_values(step) | values

    @property
    def _entries(self) -> tuple[Entry, ...]:
        return self._state.recipe.entries if self._state else ()

    def _index(self, state: State) -> int | None:
        return state.recipe.index(self.replacing)
