"""Editing one recipe. Every change is saved at once, as a new version."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlmodel import Session

from ..catalog.catalog import fetch
from ..catalog.rights import may, require
from ..catalog.tables import Dataset, DatasetKind, RecipeVersion, Role, now
from ..engine.lineage import Lineage
from ..engine.sample import Sample
from ..engine.staging import Survey
from ..errors import ConflictError, NotFoundError, PrepworkError, StepError
from ..insight.effect import Effect
from ..insight.view import View
from ..jobs.lineages import Lineages, freeze, recipe_of
from ..matching import respelled
from ..recipes.recipe import SOURCE, Entry, Recipe
from ..recipes.rewriting import rewritten
from ..recipes.wrangle import parse_step, write_step
from ..steps import Step
from ..steps.alias import Alias
from ..storage.source import Source
from ..wording import listed
from .breakage import what_took
from .history import History
from .links import find_named, make_current, new_generated, new_wrangled, refuse_circles, save_version
from .naming import Names
from .parts import Parts
from .sampler import Sampler
from .sources import Sources
from .swapping import Swap, compare_sources

__all__ = ["Editor", "Preview", "Sample", "State", "Survey"]

Chosen = Mapping[str, int]
_NONE: Chosen = {}


@dataclass(frozen=True)
class State:
    """The recipe as it stands, tried on the sample."""

    dataset: Dataset
    recipe: Recipe
    end: Sample  # after the last step, or before a broken one
    broken: StepError | None
    can_undo: bool
    can_redo: bool
    survey: Survey | None  # until there is one, the types are provisional


@dataclass(frozen=True)
class Preview:
    sample: Sample
    effect: Effect
    warnings: list[str]


class Editor:
    """Steps are counted from 0. A change is refused if someone else made one that this editor has not seen."""

    def __init__(self, parts: Parts, sources: Sources, dataset_id: int) -> None:
        self._parts, self._sources, self.id = parts, sources, dataset_id
        self.sampler, self.history = Sampler(parts, dataset_id), History(parts, dataset_id)
        with parts.catalog.writing() as session:
            dataset = fetch(session, Dataset, dataset_id)
            if dataset.kind != DatasetKind.WRANGLED:
                raise PrepworkError(f'"{dataset.name}" has no recipe. Add it to a flow to make a dataset that has one.')
            dataset.updated_at = now() if may(session, Role.EDITOR, dataset) else dataset.updated_at
            self._revision = dataset.revision

    # Looking

    def state(self, *, seen: bool = True) -> State:
        survey = self._settle_types()
        with self._parts.catalog.reading() as session:
            dataset = fetch(session, Dataset, self.id)
            can_undo = fetch(session, RecipeVersion, dataset.version_id).previous_id is not None
        self._revision, lineage = dataset.revision if seen else self._revision, self._lineage()
        end, broken = self._parts.samples.after(lineage)
        return State(dataset, lineage.recipe, end, broken, can_undo, bool(dataset.undone), survey)

    def sample(self, steps: int | None = None) -> Sample:
        """The data after so many steps; by default, after all."""
        sample, broken = self._parts.samples.after(self._lineage(), steps)
        if broken:
            raise broken
        return sample

    def preview(self, step: Step | str, at: int | None = None, datasets: Chosen = _NONE) -> Preview:
        """What the step would do after the first `at` steps. Nothing is saved.

        `datasets` gives the ids behind the names in the step. Without it, they are the datasets called so.
        """
        step, before = _as_step(step), self.sample(at)
        after, broken = self._parts.samples.after(self.lineage_with(step, at, datasets), save=False)
        if broken:
            raise broken.cause
        return Preview(after, Effect(step, before.view, after.view), after.facts.warnings[-1])

    def lineage_with(self, step: Step, at: int | None, datasets: Chosen) -> Lineage:
        """The first `at` steps, then this one."""
        with self._parts.catalog.reading() as session:
            lineages, dataset, entry = (
                Lineages(session, self._parts.home),
                fetch(session, Dataset, self.id),
                Entry(step),
            )
            lineage = lineages.sampled(self.id).before(at)
            named = find_named(session, dataset, lineage.recipe, entry, datasets)
            recipe = Recipe(
                (*lineage.recipe.entries, entry), lineage.recipe.types, {**lineage.recipe.datasets, **named}
            )
            if named:
                refuse_circles(session, dataset, recipe, dataset.input_id or 0)
            read = {name: lineages.of(named[name]) for name in step.datasets()}
            return replace(lineage, recipe=recipe, others={**lineage.others, **read})

    def preview_swap(self, input_id: int) -> Swap:
        """What building the recipe on another dataset would change."""
        with self._parts.catalog.reading() as session:
            lineages = Lineages(session, self._parts.home)
            dataset, old = fetch(session, Dataset, self.id), None
            with suppress(NotFoundError):  # a source that has gone is a good reason to swap
                old = lineages.of(self.id)
            new = lineages.on(dataset, recipe_of(session, dataset.version_id), fetch(session, Dataset, input_id).id)
            refuse_circles(session, dataset, new.recipe, input_id)
        return compare_sources(self._parts.samples, old, new)

    def names(self) -> Names:
        return Names(self._parts, self._lineage().recipe.datasets)

    def why_broken(self, state: State) -> str | None:
        """Which change took away the column that the broken step needs, if that is its trouble."""
        if not state.broken or not (lost := state.broken.lost):
            return None
        if lost.dataset:
            return what_took(self._parts, state.recipe.datasets[lost.dataset], None, lost.column)
        return what_took(self._parts, self.id, state.recipe.entries[state.broken.index].id, lost.column)

    def wrangle(self) -> str:
        """The recipe as text, with its frozen types."""
        return self._lineage().recipe.to_wrangle()

    def flagged(self, index: int, warning: str) -> View:
        """The sample's rows that a warning of step `index` counts."""
        return self._parts.samples.flagged(self._lineage(), index, warning)

    def flagged_by(self, step: Step, at: int | None, datasets: Chosen, warning: str) -> View:
        """The same for a step that is being previewed."""
        lineage = self.lineage_with(step, at, datasets)
        return self._parts.samples.flagged(lineage, len(lineage.recipe.entries) - 1, warning)

    # Changing

    def rewrite(self, text: str) -> list[str]:
        """Replace all steps by those of a text, as one change. Returns notes for the user."""
        self._settle_types()
        with self._parts.catalog.writing() as session:
            dataset = self._current(session)
            old = recipe_of(session, dataset.version_id)
            new, foreign = rewritten(old, text)
            for entry in new.entries:
                if not old.datasets.keys() >= set(entry.datasets) or old.index(entry.id) is None:
                    new = replace(new, datasets={**new.datasets, **self._bind(session, dataset, new, entry, _NONE)})
            if new != old:
                save_version(session, dataset, new, dataset.input_id or 0, self._parts.user)
                self._changed(dataset, undone=[])
        why = "were inferred from other data, and are not taken. To set one, leave out inferred: true"
        return [f"The types that the text gives {listed(foreign)} {why}."] * bool(foreign)

    def add(self, step: Step | str, at: int | None = None, datasets: Chosen = _NONE) -> str:
        """At the end, or so that it becomes step `at`. One that does not fit the data is refused. Returns its id."""
        self._settle_types()
        self.preview(step, at, datasets)
        entry = Entry(_as_step(step))
        self._change(lambda entries: entries.insert(len(entries) if at is None else at, entry), entry, datasets)
        return entry.id

    def add_all(self, steps: Sequence[Step], at: int) -> None:
        """As one change. They must not name other datasets."""
        self._settle_types()

        def change(entries: list[Entry]) -> None:
            entries[at:at] = [Entry(_as_step(step)) for step in steps]

        self._change(change)

    def replace(self, index: int, step: Step | str, datasets: Chosen = _NONE) -> None:
        self.preview(step, index, datasets)
        new = Entry(_as_step(step))

        def change(entries: list[Entry]) -> None:
            if entries[index].step != new.step:
                entries[index] = replace(entries[index], step=new.step, types={})

        self._change(change, new, datasets)

    def swap(self, input_id: int) -> None:
        """Build the recipe on another dataset, whose types are inferred afresh. Undo swaps back."""
        with self._parts.catalog.writing() as session:
            dataset = self._current(session)
            if fetch(session, Dataset, input_id).id != dataset.input_id:
                save_version(
                    session, dataset, recipe_of(session, dataset.version_id).thawed(), input_id, self._parts.user
                )
                self._changed(dataset, undone=[])

    def restore(self, version_id: int) -> None:
        """Make an earlier version the newest. Undo leads back."""
        with self._parts.catalog.writing() as session:
            dataset, version = self._current(session), fetch(session, RecipeVersion, version_id)
            if version.dataset_id != self.id:
                raise PrepworkError("That version belongs to another recipe.")
            recipe = recipe_of(session, version_id)
            if version.input_id == dataset.input_id:  # it may be from before the types were settled
                recipe = recipe.freeze({SOURCE: recipe_of(session, dataset.version_id).types})
            save_version(session, dataset, recipe, version.input_id, self._parts.user)
            self._changed(dataset, undone=[])

    def map_column(self, index: int, lost: str, instead: str) -> None:
        """Mend step `index`, and those after it, by taking another column for the one that they need."""
        self.add(Alias(from_=(instead,), to=lost), index)

    def enable(self, index: int, enabled: bool = True) -> None:
        def change(entries: list[Entry]) -> None:
            entries[index] = replace(entries[index], enabled=enabled)

        self._change(change)

    def move(self, index: int, to: int) -> None:
        self._change(lambda entries: entries.insert(max(to, 0), entries.pop(index)))

    def delete(self, index: int) -> None:
        self._change(lambda entries: entries.pop(index))

    def undo(self) -> None:
        with self._parts.catalog.writing() as session:
            dataset = self._current(session)
            version = fetch(session, RecipeVersion, dataset.version_id)
            if version.previous_id is not None:
                self._go_to(session, dataset, version.previous_id, [*dataset.undone, version.id])

    def redo(self) -> None:
        with self._parts.catalog.writing() as session:
            dataset = self._current(session)
            if dataset.undone:
                self._go_to(session, dataset, dataset.undone[-1], dataset.undone[:-1])

    def _change(
        self, change: Callable[[list[Entry]], object], new: Entry | None = None, datasets: Chosen = _NONE
    ) -> None:
        with self._parts.catalog.writing() as session:
            dataset = self._current(session)
            recipe = recipe_of(session, dataset.version_id)
            entries = list(recipe.entries)
            try:
                change(entries)
            except IndexError:
                raise PrepworkError(f"The recipe has no such step: it has {len(recipe.entries)}.") from None
            named = self._bind(session, dataset, recipe, new, datasets) if new else {}
            changed = replace(recipe, datasets={**recipe.datasets, **named}).with_entries(entries)
            if changed != recipe:
                save_version(session, dataset, changed, dataset.input_id or 0, self._parts.user)
                self._changed(dataset, undone=[])

    def _bind(self, session: Session, dataset: Dataset, recipe: Recipe, entry: Entry, chosen: Chosen) -> dict[str, int]:
        """The datasets behind a step's names. What it reads is always a wrangled one, and what it writes is made."""
        named, user = find_named(session, dataset, recipe, entry, chosen), self._parts.user
        for name in entry.datasets:
            if name not in named:
                named[name] = new_generated(session, dataset.flow_id, dataset.folder, name, user).id
            elif name in entry.step.datasets() and fetch(session, Dataset, named[name]).kind != DatasetKind.WRANGLED:
                named[name] = new_wrangled(session, named[name], dataset.flow_id, "", user).id
        return named

    def _go_to(self, session: Session, dataset: Dataset, version_id: int, undone: list[int]) -> None:
        source_types, input_id = recipe_of(session, dataset.version_id).types, dataset.input_id
        make_current(session, dataset, fetch(session, RecipeVersion, version_id))
        self._changed(dataset, undone)
        if dataset.input_id == input_id:  # an old version may be from before they were settled
            freeze(session, version_id, {SOURCE: source_types})

    def _changed(self, dataset: Dataset, undone: list[int]) -> None:
        dataset.undone = undone
        dataset.revision = self._revision = dataset.revision + 1

    def _current(self, session: Session) -> Dataset:
        require(session, Role.EDITOR, dataset := fetch(session, Dataset, self.id))
        if dataset.revision != self._revision:
            self._revision = dataset.revision  # now that they have been told
            raise ConflictError(
                "This recipe was changed elsewhere, so your change was not saved. Check it, and try again."
            )
        return dataset

    def _lineage(self) -> Lineage:
        return self._parts.lineage(self.id)

    def _settle_types(self) -> Survey | None:
        """Freeze the source's types, as soon as it has been read in full."""
        survey, lineage = self._sources.survey(self.id), self._lineage()
        if survey and isinstance(lineage.input, Source):
            known = {*lineage.recipe.types, *respelled(survey.types, lineage.recipe.types)}
            if new := {name: type for name, type in survey.types.items() if name not in known}:
                with self._parts.catalog.writing() as session:
                    freeze(session, fetch(session, Dataset, self.id).version_id, {SOURCE: new})
        return survey


def _as_step(step: Step | str) -> Step:
    """Through its text, so that only what can be read back is ever stored."""
    return parse_step(step if isinstance(step, str) else write_step(step))
