"""Editing one recipe. Every change is saved at once, as a new version."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlmodel import Session

from ..catalog.catalog import added, fetch
from ..catalog.tables import Dataset, DatasetKind, RecipeVersion, now
from ..engine.lineage import Lineage
from ..engine.samples import Sample
from ..engine.staging import Survey
from ..errors import ConflictError, PrepworkError, StepError
from ..insight.view import Effect, effect
from ..jobs.lineages import freeze, recipe_of
from ..recipes.recipe import SOURCE, Entry, Recipe
from ..recipes.wrangle import parse_step, write_step
from ..steps import Step
from ..storage.source import Source
from .parts import Parts
from .sources import Sources

__all__ = ["Editor", "Preview", "Sample", "State", "Survey"]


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
        with parts.catalog.writing() as session:
            dataset = fetch(session, Dataset, dataset_id)
            if dataset.kind != DatasetKind.WRANGLED:
                raise PrepworkError(f'"{dataset.name}" has no recipe. Add it to a flow to make a dataset that has one.')
            dataset.updated_at, self._revision = now(), dataset.revision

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

    def preview(self, step: Step | str, at: int | None = None) -> Preview:
        """What the step would do after the first `at` steps. Nothing is saved."""
        lineage, step = self._lineage(), _as_step(step)
        before = self.sample(at)
        recipe = replace(lineage.recipe, entries=(*lineage.recipe.entries[:at], Entry(step)))
        after, broken = self._parts.samples.after(replace(lineage, recipe=recipe), save=False)
        if broken:
            raise broken.cause
        return Preview(after, effect(step, before.view, after.view), after.facts.warnings[-1])

    def wrangle(self) -> str:
        """The recipe as text, with its frozen types."""
        return self._lineage().recipe.to_wrangle()

    # Changing

    def add(self, step: Step | str, at: int | None = None) -> None:
        """At the end, or so that it becomes step `at`. A step that does not fit the data there is refused."""
        self._settle_types()
        self.preview(step, at)
        self._change(lambda entries: entries.insert(len(entries) if at is None else at, Entry(_as_step(step))))

    def replace(self, index: int, step: Step | str) -> None:
        self.preview(step, index)

        def change(entries: list[Entry]) -> None:
            if entries[index].step != _as_step(step):
                entries[index] = replace(entries[index], step=_as_step(step), types={})

        self._change(change)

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

    def _change(self, change: Callable[[list[Entry]], object]) -> None:
        with self._parts.catalog.writing() as session:
            dataset = self._current(session)
            recipe = recipe_of(session, dataset.version_id)
            entries = list(recipe.entries)
            try:
                change(entries)
            except IndexError:
                raise PrepworkError(f"The recipe has no such step: it has {len(recipe.entries)}.") from None
            if entries != list(recipe.entries):
                version = RecipeVersion(
                    dataset_id=self.id,
                    previous_id=dataset.version_id,
                    recipe=recipe.with_entries(entries).to_json(),
                    created_by=self._parts.user,
                )
                self._go_to(session, dataset, added(session, version).id, [])

    def _go_to(self, session: Session, dataset: Dataset, version_id: int, undone: list[int]) -> None:
        source_types = recipe_of(session, dataset.version_id).types
        dataset.version_id, dataset.undone = version_id, undone
        dataset.revision = self._revision = dataset.revision + 1
        freeze(session, dataset, {SOURCE: source_types})  # an old version may be from before they were settled

    def _current(self, session: Session) -> Dataset:
        dataset = fetch(session, Dataset, self.id)
        if dataset.revision != self._revision:
            self._revision = dataset.revision  # now that they have been told
            raise ConflictError(
                "This recipe was changed in another window, so your change was not saved. Check it, and try again."
            )
        return dataset

    def _lineage(self) -> Lineage:
        return self._parts.lineage(self.id)

    def _settle_types(self) -> Survey | None:
        """Freeze the source's types, as soon as it has been read in full."""
        survey, lineage = self._sources.survey(self.id), self._lineage()
        if survey and isinstance(lineage.input, Source) and not survey.types.keys() <= lineage.recipe.types.keys():
            with self._parts.catalog.writing() as session:
                freeze(session, fetch(session, Dataset, self.id), {SOURCE: survey.types})
        return survey


def _as_step(step: Step | str) -> Step:
    """Through its text, so that only what can be read back is ever stored."""
    return parse_step(step if isinstance(step, str) else write_step(step))
