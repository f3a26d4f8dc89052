"""Writing a step that has a page of its own: Union, Join, Lookup, Standardize, Branch Out and Crosstab."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

from ..catalog.tables import Job
from ..engine.lineage import Lineage
from ..engine.sample import Sample
from ..engine.wholes import Wholes
from ..errors import NotFoundError
from ..insight.matches import Matches, count_matches, suggest_keys
from ..insight.view import View
from ..jobs.lineages import batches_of
from ..jobs.publishing import Columns, column_types, merged_columns, same_type
from ..matching import distinct_names, free_name, near_names
from ..steps import Step
from ..steps.branchout import BranchOut
from ..steps.join import Join
from ..steps.joining import CURRENT, Of
from ..steps.lookup import Lookup
from ..steps.standardize import Standardize
from ..steps.union import Union, type_conflicts
from ..table import Others, Table
from ..table.stacking import Alignment
from .branches import Branches
from .editor import Editor, Preview
from .links import generated_name
from .parts import Parts
from .standardizing import Review

__all__ = ["Aligned", "Matches", "Placement", "Wizard", "placed_step"]

_counting = ThreadPoolExecutor(1, "prepwork-matches")


@dataclass(frozen=True)
class Aligned:
    columns: Alignment
    conflicts: dict[str, str]
    suggestions: list[tuple[str, str, str]]  # a dataset, its column, and the column that it probably is


@dataclass(frozen=True)
class Placement:
    """Where one column of a batch can go."""

    name: str
    type: str
    choices: list[str]  # the target's columns of the same type
    suggested: str | None
    as_new: str  # its name if it is added as a column of its own


class Wizard:
    def __init__(self, parts: Parts, editor: Editor, at: int | None, entry_id: str | None) -> None:
        self._parts, self.editor = parts, editor
        state = editor.state()
        self.dataset, self._recipe, self._entry_id = state.dataset, state.recipe, entry_id
        index = state.recipe.index(entry_id)
        if entry_id and index is None:
            raise NotFoundError("That step is no longer in the recipe.")
        self.existing = None if index is None else state.recipe.entries[index].step
        self.at = next(place for place in (index, at, len(state.recipe.entries)) if place is not None)
        self.names = editor.names()
        self.kept: dict[str, Any] = {}  # the page's own, for as long as the wizard is open
        self._reviews: dict[str, Review] = {}
        self._counts: tuple[object, Future[Matches]] | None = None

    @property
    def before(self) -> Sample:
        return self.editor.sample(self.at)

    def other(self, dataset_id: int) -> Table:
        """Its sample."""
        return self._parts.samples.result(self._parts.lineage(dataset_id)).view.table

    def preview(self, step: Step) -> Preview:
        return self.editor.preview(step, self.at, self.names.ids)

    def save(self, step: Step) -> list[Job]:
        """Returns the jobs that a Branch Out starts."""
        index = self._recipe.index(self._entry_id)
        if index is None:
            self._entry_id = self.editor.add(step, self.at, self.names.ids)
        else:
            self.editor.replace(index, step, self.names.ids)
        return Branches(self._parts).publish(self.editor.id, self._entry_id) if isinstance(step, BranchOut) else []

    # Union

    def align(self, step: Union) -> Aligned:
        tables = [self.before.table(), *(self.other(self.names.ids[name]) for name in step.with_)]
        columns, suggestions = step.alignment(tables), []
        for place, dataset in enumerate(step.with_, start=1):
            alone = [own for sources in columns.values() if (own := sources[place]) and not any(sources[:place])]
            lacking = [name for name, sources in columns.items() if any(sources[:place]) and not sources[place]]
            suggestions += [(dataset, own, meant) for own, meant in near_names(alone, lacking).items()]
        return Aligned(columns, type_conflicts(tables, columns), suggestions)

    # Join and Lookup

    def suggested_keys(self, dataset_id: int) -> list[tuple[str, str]]:
        return suggest_keys(self.before.view.table, self.other(dataset_id))

    def join_outputs(self, step: Join, sides: list[Of], renamed: Mapping[Of, str], before: list[Of]) -> tuple[Of, ...]:
        """In the order that they had before. A name that both sides have is marked with the other dataset's."""
        places = {replace(side, name=None): place for place, side in enumerate(before)}
        sides = sorted(sides, key=lambda side: places.get(side, len(places)))
        ours = [side.column for side in sides if side.dataset == CURRENT]
        usual = {
            side: f"{side.column} ({step.with_})" for side in sides if side.dataset != CURRENT and side.column in ours
        }
        named = [replace(side, name=renamed.get(side) or usual.get(side)) for side in sides]
        if named == before and isinstance(self.existing, Join):
            return self.existing.col
        every = [Of(CURRENT, name) for name in self.before.names]
        return (Of(CURRENT, "*", every=True), *named[len(every) :]) if named[: len(every)] == every else tuple(named)

    def listed_outputs(self, step: Join, theirs: list[str]) -> list[Of]:
        """A join's columns one by one, with a name only where that differs from the column's."""
        names = {CURRENT: self.before.names, step.with_: theirs}
        sides = step.col or (Of(CURRENT, "*", every=True), Of(step.with_, "*", every=True))
        each = [one for s in sides for one in ([Of(s.dataset, name) for name in names[s.dataset]] if s.every else [s])]
        called = distinct_names(side.name or side.column for side in each)
        return [
            replace(side, name=name if name != side.column else None) for side, name in zip(each, called, strict=True)
        ]

    def matches(self, step: Join | Lookup) -> Matches | None:
        """Counted on all rows of both sides, in the background: None until that is done."""
        lineage, wholes = self.editor.lineage_with(step, self.at, self.names.ids), self._parts.samples.wholes
        sides = lineage.before(self.at), lineage.other(step.with_)
        key = (
            [wholes.key(side) for side in sides],
            step.model_dump(exclude={"col", "take", "type", "default"}),
            step.conditions,
        )
        if not self._counts or self._counts[0] != key:
            if self._counts:
                self._counts[1].cancel()
            self._counts = key, _counting.submit(_count, wholes, step, *sides)
        try:
            return self._counts[1].result(timeout=0.15)
        except TimeoutError:
            return None

    def is_counted(self) -> bool:
        return self._counts is None or self._counts[1].done()

    # Standardize

    def review(self, column: str) -> Review:
        if column not in self._reviews:
            table = self._parts.samples.wholes.before(self._parts.lineage(self.editor.id), self.at)
            self._reviews[column] = Review(
                table, column, self.existing if isinstance(self.existing, Standardize) else None
            )
        return self._reviews[column]

    # Branch Out and Crosstab

    def new_target_name(self, wanted: str) -> str:
        with self._parts.catalog.reading() as session:
            name = generated_name(session, self.dataset.flow_id, wanted)
        return self.names.free(name)

    def batch(self, step: BranchOut) -> View:
        """On the sample."""
        self.preview(step)
        table = step.output(self.before.table())
        return View(table)

    def target_columns(self, target_id: int) -> Columns:
        """Those that other batches than this task's own have."""
        own = {batch.id for batch in Branches(self._parts).batches_made_by(self.editor.id, self._entry_id or "")}
        with self._parts.catalog.reading() as session:
            return merged_columns([batch for batch in batches_of(session, target_id) if batch.id not in own])

    def placements(self, step: BranchOut, there: Columns) -> list[Placement]:
        table = step.rows(self.before.table())
        ours = column_types(table)
        fitting = {name: [other for other in there if same_type(words, there[other])] for name, words in ours.items()}
        likely = near_names(ours, there) | {name: name for name in ours if name in there}
        return [
            Placement(
                name,
                table.cells(name).type.kind.label,
                fitting[name],
                likely[name] if likely.get(name) in fitting[name] else None,
                free_name(name, {*there, *(other for other in ours if other != name)}),
            )
            for name in ours
        ]


def placed_step(step: BranchOut, chosen: Mapping[str, str | None]) -> BranchOut:
    """`chosen` has each column's name in the target, or None to leave it out."""
    match = tuple((name, there) for name, there in chosen.items() if there not in (None, name))
    return step.model_copy(update={"match": match, "omit": tuple(name for name in chosen if chosen[name] is None)})


class _Whole(Others):
    def __init__(self, table: Table) -> None:
        self._table = table

    def whole(self, name: str) -> Table:
        return self._table


def _count(wholes: Wholes, step: Join | Lookup, left: Lineage, right: Lineage) -> Matches:
    table = wholes.before(left, len(left.recipe.entries))
    pairing = step.pairing(replace(table, context=replace(table.context, others=_Whole(wholes.table(right)))))
    return count_matches(pairing, [c.left for c in step.conditions], [c.right.column for c in step.conditions])
