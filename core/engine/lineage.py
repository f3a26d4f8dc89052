"""A dataset as the engine sees it: where its rows come from, and what is done to them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

from ..errors import PrepworkError
from ..matching import did_you_mean
from ..recipes.recipe import SOURCE, Entry, Recipe, Types
from ..steps.branchout import BranchOut
from ..steps.rule import Rule
from ..storage.source import Source
from ..variables import Variables, in_path


@dataclass(frozen=True)
class Stored:
    """A batch that was written earlier."""

    path: Path
    rows: int
    content: str  # a hash
    origins: tuple[str, ...]
    imported: Mapping[str, datetime]
    id: int = 0  # the caller's own


@dataclass(frozen=True)
class Batches:
    """A generated dataset. With no catalog its batches are not stored, but computed."""

    parts: "tuple[Stored | Lineage, ...]"
    columns: Types = field(default_factory=dict)  # for when there are no parts

    @property
    def stored(self) -> list[Stored]:
        return [part for part in self.parts if isinstance(part, Stored)]


SampleKind = Literal["first", "random", "stratified", "matching", "problems"]


@dataclass(frozen=True)
class Sampling:
    """A sample that is drawn from all of the data, in place of the source's first rows."""

    kind: SampleKind
    after: str = SOURCE  # the id of the entry whose result it is drawn from
    column: str = ""  # to stratify by
    condition: str = ""  # to match
    seed: int = 0


@dataclass(frozen=True, eq=False)
class Lineage:
    input: "Source | Batches | Lineage"
    recipe: Recipe = field(default_factory=Recipe)
    name: str = ""
    id: int = 0  # the caller's own, by which inferred types are handed back
    others: "Mapping[str, Lineage]" = field(default_factory=dict)  # by the names in the recipe's steps
    variables: Variables = field(default_factory=dict)
    branch: BranchOut | None = None  # if its rows are this step's batch, and not the recipe's result
    sampling: Sampling | None = None  # only for the dataset that a person looks at, never for those that it reads

    @property
    def sampled_after(self) -> int | None:
        """How many steps come before its drawn sample, if the last of those is still there."""
        ids = [SOURCE, *(entry.id for entry in self.recipe.entries)]
        return ids.index(self.sampling.after) if self.sampling and self.sampling.after in ids else None

    def other(self, name: str) -> "Lineage":
        if name not in self.others:
            fate = (
                "It was deleted, or is not shared with you."
                if name in self.recipe.datasets
                else "Name its file with --with."
            )
            raise PrepworkError(f'no dataset "{name}".{did_you_mean(name, self.others) or f" {fate}"}')
        return self.others[name]

    def before(self, index: int | None) -> "Lineage":
        """Only the first steps, and only the other datasets that those read."""
        entries = self.recipe.entries[:index]
        read = {name for entry in entries if entry.enabled for name in entry.step.datasets()}
        others = {name: other for name, other in self.others.items() if name in read}
        return replace(self, recipe=replace(self.recipe, entries=entries), others=others)

    def upto(self, index: int) -> "Lineage":
        """As a step is given it, with no Branch Out at its end."""
        return replace(self.before(index), branch=None)

    def branch_at(self, index: int) -> "Lineage":
        step = self.recipe.entries[index].step
        assert isinstance(step, BranchOut)
        return replace(self.before(index), branch=step)

    def placed_steps(self, *, is_main: bool) -> Iterator[tuple[int, Entry, str]]:
        """Those that run, each with its index and with what messages call it."""
        where = "" if is_main else f'In "{self.name}": '
        for index, entry in enumerate(self.recipe.entries):
            if entry.enabled:
                yield index, entry, f"{where}Step {index + 1} ({entry.step.verb})"
        if self.branch:
            yield len(self.recipe.entries), Entry(self.branch.as_last()), where + self.branch.title

    def walk(self) -> Iterator["Lineage | Source | Batches"]:
        """Itself and all that it is made from, each once."""
        pending: list[Lineage | Source | Batches] = [self]
        seen = set()
        while pending:
            if id(node := pending.pop()) not in seen:
                seen.add(id(node))
                yield node
                if isinstance(node, Lineage):
                    pending += [*reversed(list(node.others.values())), node.input]
                elif isinstance(node, Batches):
                    pending += [part for part in node.parts if isinstance(part, Lineage)]

    @property
    def sources(self) -> list[Source]:
        return [node for node in self.walk() if isinstance(node, Source)]

    @property
    def stored(self) -> list[Stored]:
        return [p for node in self.walk() if isinstance(node, Batches) for p in node.stored]

    @property
    def has_rejects(self) -> bool:
        entries = (entry for node in self.walk() if isinstance(node, Lineage) for entry in node.recipe.entries)
        return any(e.enabled and isinstance(e.step, Rule) and e.step.on_fail == "reject" for e in entries)

    @property
    def known_variables(self) -> dict[str, str]:
        """Those that a run may set."""
        known = {
            name: value for source in self.sources for place in source.places for name, value in in_path(place).items()
        }
        return known | {n: v for node in self.walk() if isinstance(node, Lineage) for n, v in node.variables.items()}

    def imported(self, default: datetime) -> dict[str, datetime]:
        """When each file that its rows may come from was imported."""
        dates = {path: moment for batch in self.stored for path, moment in batch.imported.items()}
        return dates | {file.location: source.imported or default for source in self.sources for file in source.present}
