"""What a person does in the grid and on the cards, turned into selections, previews and steps."""

from collections.abc import Sequence
from typing import Any

from ..errors import PrepworkError
from ..insight.effect import Effect
from ..insight.pinpointing import NO_WAY_TO_NAME, pinpoint
from ..steps import Step
from ..steps.correct import Correct
from ..steps.hide import Show
from ..steps.move import Move
from ..steps.rename import Rename
from ..steps.settype import SetType
from .column_menu import ITEMS, MENU
from .editing import Editing
from .pointing import Selection


class Gestures:
    def __init__(self, editing: Editing) -> None:
        self._editing, self._pointing = editing, editing.pointing

    def handle(self, action: str, of: str, **given: Any) -> None:
        """`of` names the sample that was in sight. A second click on a button must not act on the next one."""
        if of == self._editing.sample.key or action == "search":
            getattr(self, f"_{action}")(**given)
        elif action in ("write", "rename", "move", "menu"):
            raise PrepworkError("The data changed just then, so this was not done. Try it again.")

    def _select(self, columns: Sequence[str] = (), spans: Sequence[Sequence[int]] = (), **more: Any) -> None:
        more = {name: tuple(value) if isinstance(value, list) else value for name, value in more.items()}
        self._editing.offer, picked = None, tuple((row, start, end) for row, start, end in spans)
        self._pointing.select(Selection(tuple(columns), spans=picked, **more))
        if (
            picked[1:] and not self._pointing.cards
        ):  # the last has nothing in common with those before, so it starts anew
            self._pointing.select(Selection(tuple(columns), spans=picked[-1:]))

    def _clear(self) -> None:
        """First the preview, then the selection."""
        if self._editing.offer and self._pointing.selection:
            self._editing.offer = None
        else:
            self._editing.close()

    def _more(self) -> None:
        self._pointing.select(self._pointing.selection, more=True)

    def _search(self, text: str) -> None:
        self._editing.search = text

    def _only(self, on: bool) -> None:
        self._pointing.only = on

    def _preview(self, index: int) -> None:
        if self._pointing.cards and self._pointing.cards[index].idea.open_ended:
            self._edit(index)
        else:
            step = self.offered(index)
            self._editing.offer = None if step == self._editing.offer else step

    def _add(self, index: int) -> None:
        self._editing.save(self.offered(index))

    def _edit(self, index: int) -> None:
        self._editing.restart_from(self.offered(index))

    def offered(self, index: int) -> Step:
        return self._pointing.cards[index].idea.step if self._pointing.selection else self._pointing.faults[index].step

    def _rename(self, column: str, to: str) -> None:
        if (to := to.strip()) in self._editing.sample.names and to != column:
            raise PrepworkError(f'There is already a column "{to}".')
        if to and to != column:
            self._editing.save(Rename(col=(column,), to=to))

    def _move(self, columns: Sequence[str], before: str | None = None, after: str | None = None) -> None:
        self._editing.save(Move(col=tuple(columns), before=before, after=after))

    def _show(self, column: str) -> None:
        self._editing.save(Show(col=(column,)))

    def _write(self, column: str, row: int, text: str | None) -> None:
        """Into a cell: an example, or a correction. With no text, it is too long to be typed there, and gets a form."""
        if self._editing.examples:
            self._editing.examples.give(row, text or "")
        elif (old := self._pointing.view.texts(column)[row] or "") != text:
            if not (where := pinpoint(self._pointing.view, [row])):
                raise PrepworkError(NO_WAY_TO_NAME)
            step = Correct(col=column, from_=old, to=old if text is None else text, row=where)
            (self._editing.restart_from if text is None else self._editing.save)(step)

    def _menu(self, item: str, columns: Sequence[str]) -> None:
        editing = self._editing
        if item == "details":
            editing.details = columns[0]
        elif item == "example":
            editing.start_examples(tuple(columns))
        elif item == "retype":
            editing.close()
            editing.open(SetType, col=tuple(columns), type=self._pointing.view.table.cells(columns[0]).type)
        else:
            step, values = ITEMS[item].start(columns)
            editing.close()
            if ITEMS[item].opens_form:
                editing.open(step, **values)
            else:
                editing.save(step(**values))


def grid_tools(editing: Editing, effect: Effect | None) -> dict[str, Any]:
    """What the grid needs to know to offer those gestures."""
    pointing, examples, narrowing = editing.pointing, editing.examples, editing.pointing.narrowing(effect)
    in_place = not effect or effect.same_rows or effect.going is not None
    shown = set(pointing.view.table.names)
    return {
        "of": editing.sample.key,
        "rows": pointing.view.rows if not effect or in_place else effect.after.rows,
        "selectable": in_place and not (editing.is_drafting or examples),
        "selection": pointing.selection and vars(pointing.selection),
        "search": editing.search,
        "narrowing": narrowing and {"word": narrowing[0], "count": narrowing[1].sum(), "on": pointing.only},
        "examples": examples and effect and {"column": effect.added[0], "rows": list(examples.typed)},
        "hidden": [name for name in editing.sample.names if name not in shown],
        "menu": [[[key, item.label, item.icon] for key, item in group.items()] for group in MENU],
    }
