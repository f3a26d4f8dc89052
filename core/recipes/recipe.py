"""A recipe: ordered steps, and the column types that were inferred along the way and frozen."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from uuid import uuid4

from ..errors import PrepworkError
from ..steps import Step
from ..steps.branchout import BranchOut
from ..steps.comment import Comment
from ..steps.settype import SetType
from ..table import DataType, Kind
from .wrangle import parse_step, write_step

FORMAT = 1
MOST_STEPS = 1000
SOURCE = "source"  # stands for an entry's id where the source's columns are meant

_DISABLED = "// disabled: "

Types = Mapping[str, DataType]


@dataclass(frozen=True)
class Entry:
    """A step in a recipe. Its id outlasts edits and moves."""

    step: Step
    id: str = field(default_factory=lambda: uuid4().hex[:12])
    enabled: bool = True
    types: Types = field(default_factory=dict)  # of the text that this step writes

    @cached_property
    def text(self) -> str:
        return write_step(self.step)

    @property
    def datasets(self) -> list[str]:
        """Those that it reads or writes."""
        return [self.step.to] if isinstance(self.step, BranchOut) else self.step.datasets()


@dataclass(frozen=True)
class Recipe:
    entries: tuple[Entry, ...] = ()
    types: Types = field(default_factory=dict)  # of the source's columns
    datasets: Mapping[str, int] = field(default_factory=dict)  # in a catalog, the ids behind the names in its steps

    def __post_init__(self) -> None:
        if len(self.entries) > MOST_STEPS:
            raise PrepworkError(f"A recipe holds up to {MOST_STEPS:,} steps. Build a second dataset on this one.")

    def index(self, entry_id: str | None) -> int | None:
        return next((index for index, entry in enumerate(self.entries) if entry.id == entry_id), None)

    def source_names(self) -> set[str]:
        """What it calls the source's columns, as far as its text tells."""
        mentions = [entry.step.mentions() for entry in self.entries if entry.enabled]
        asked = {name for names, _ in mentions for name in names} - {name for _, names in mentions for name in names}
        return set(self.types) or asked

    def with_entries(self, entries: Sequence[Entry]) -> "Recipe":
        """After a change, a column may well be more than text. A number or date format stays as it was settled."""
        same = 0
        while same < min(len(entries), len(self.entries)) and entries[same] == self.entries[same]:
            same += 1
        thawed = (
            replace(
                entry, types={name: type for name, type in entry.types.items() if type.kind.family is not Kind.TEXT}
            )
            for entry in entries[same:]
        )
        used = {name for entry in entries for name in entry.datasets}
        datasets = {name: id for name, id in self.datasets.items() if name in used}
        return Recipe((*entries[:same], *thawed), self.types, datasets)

    def thawed(self) -> "Recipe":
        return Recipe(tuple(replace(entry, types={}) for entry in self.entries), {}, self.datasets)

    def freeze(self, inferred: Mapping[str, Types]) -> "Recipe":
        """Add types, by the id of the entry that wrote their columns. Those already frozen stay."""
        entries = (replace(entry, types={**inferred.get(entry.id, {}), **entry.types}) for entry in self.entries)
        return Recipe(tuple(entries), {**inferred.get(SOURCE, {}), **self.types}, self.datasets)

    def to_wrangle(self) -> str:
        lines = _type_lines(self.types)
        for entry in self.entries:
            lines += [entry.text, *_type_lines(entry.types)] if entry.enabled else [_DISABLED + entry.text]
        return "".join(line + "\n" for line in lines)

    @classmethod
    def from_wrangle(cls, text: str, *, comments: bool = False) -> "Recipe":
        """With `comments`, each line that starts with // is kept as a step."""
        entries: list[Entry] = []
        frozen: dict[str, dict[str, DataType]] = defaultdict(dict)
        for number, line in enumerate(map(str.strip, text.split("\n")), start=1):
            if not line or (line.startswith("//") and not line.startswith(_DISABLED)):
                entries += [Entry(Comment(comment=note))] if comments and (note := line[2:].strip()) else []
                continue
            try:
                step = parse_step(line.removeprefix(_DISABLED))
            except PrepworkError as error:
                raise PrepworkError(f"Recipe line {number}: {error}") from error
            if isinstance(step, SetType) and step.inferred and not line.startswith(_DISABLED):
                frozen[entries[-1].id if entries else SOURCE].update({str(name): step.type for name in step.col})
            else:
                entries.append(Entry(step, enabled=not line.startswith(_DISABLED)))
        return cls(tuple(entries)).freeze(frozen)

    def to_json(self) -> dict[str, Any]:
        """Steps are stored as Wrangle, which is the one spelling of them that must never change."""
        steps = [
            {"id": entry.id, "step": entry.text, "enabled": entry.enabled, "types": types_to_json(entry.types)}
            for entry in self.entries
        ]
        return {"format": FORMAT, "types": types_to_json(self.types), "steps": steps, "datasets": dict(self.datasets)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Recipe":
        if stored["format"] > FORMAT:
            raise PrepworkError("This recipe was saved by a newer Prepwork. Upgrade to open it.")
        entries = (
            Entry(parse_step(step["step"]), step["id"], step["enabled"], types_from_json(step["types"]))
            for step in stored["steps"]
        )
        return cls(tuple(entries), types_from_json(stored["types"]), stored["datasets"])


def types_to_json(types: Types) -> dict[str, list[str]]:
    return {name: type.words for name, type in types.items()}


def types_from_json(stored: Mapping[str, list[str]]) -> Types:
    return {name: DataType.named(words) for name, words in stored.items()}


def _type_lines(types: Types) -> list[str]:
    by_type = defaultdict(list)
    for name, type in types.items():
        by_type[type].append(name)
    return [write_step(SetType(col=tuple(names), type=type, inferred=True)) for type, names in by_type.items()]
