"""The rows that the Transformer shows, cached after every step."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from ..errors import PrepworkError, StepError, explain
from ..insight.flagged import flagged
from ..insight.view import View
from ..recipes.recipe import Entry
from ..steps.step import RowByRow
from ..storage.options import ReadOptions
from ..storage.readers.reading import Reading
from ..storage.writers import read_table
from ..table import Context, DataType, Others, Table
from ..table.description import Description, describe, restore
from ..wording import counted
from .cache import DiskCache, MemoryCache
from .keys import Keys
from .lineage import Batches, Lineage, Stored
from .staging import Staging, Survey
from .stepping import apply_entry, blaming, collect_with, context_for, doubt_about, stacked
from .wholes import Wholes

SAMPLE_ROWS = 10_000
_MEMORY_BUDGET = 500 * 10**6
_DISK_BUDGET = 2 * 10**9


@dataclass(frozen=True)
class Facts:
    """What a sample knows besides its rows."""

    source_rows: int  # an estimate, unless `complete`
    sampled: int  # how many of them it was made from
    complete: bool  # it was made from every row of the source
    notes: list[str]  # from reading the source
    reading: dict[str, Any] | None  # of its first file
    warnings: list[list[str]]  # for each step so far
    across_rows: bool = False  # a step looked at other rows, and saw only the sample's


@dataclass(frozen=True)
class Sample:
    key: str
    frame: pl.DataFrame
    columns: Description
    facts: Facts

    def table(self, context: Context | None = None) -> Table:
        return restore(self.frame.lazy(), self.columns, context or Context())

    @cached_property
    def view(self) -> View:
        return View(self.table().visible())

    @cached_property
    def doubts(self) -> dict[str, str]:
        untyped = self.view.table.untyped().items()
        return {name: doubt for name, cells in untyped if (doubt := doubt_about(name, cells))}

    @property
    def names(self) -> list[str]:
        """Of all columns, hidden ones too."""
        return [column["name"] for column in self.columns["columns"]]

    def caption(self, survey: Survey | None = None) -> str:
        """What these rows are, in one line."""
        facts = self.facts
        size = f"{counted(self.frame.height, 'row')}, {counted(len(self.view.table.columns), 'column')}"
        if hidden := len(self.names) - len(self.view.table.columns):
            size += f" and {hidden:,} hidden"
        if facts.complete:
            return f"{size} · All of the data"
        total = f" of about {float(f'{facts.source_rows:.2g}'):,.0f}"
        if survey or (self.reading and self.reading.format == "database"):
            total = f" of {survey.rows:,}" if survey and survey.rows else ""
        drawn = f"from the first {facts.sampled:,}{total} source rows"
        parts = [size, f"Sample: {drawn if facts.sampled < facts.source_rows else 'a job gives more rows'}"]
        parts += ["Totals, ranks and order cover the sample only"] * facts.across_rows
        return " · ".join(parts + ["Types are provisional until the whole source is read"] * (not survey))

    @property
    def reading(self) -> Reading | None:
        return Reading.model_validate(self.facts.reading) if self.facts.reading else None

    @property
    def found(self) -> ReadOptions:
        """The read options that were used."""
        return self.reading.found if self.reading else ReadOptions()

    @cached_property
    def choices(self) -> dict[str, tuple[tuple[str, DataType], ...]]:
        """For each column in doubt, the types that would settle it."""
        return {name: self.view.table.untyped()[name].known.inference.choices for name in self.doubts}


class Samples:
    def __init__(self, folder: Path, staging: Staging, wholes: Wholes, user: str) -> None:
        self._staging, self.wholes, self._user = staging, wholes, user
        self._memory: MemoryCache[Sample] = MemoryCache(_MEMORY_BUDGET)
        self._disk = DiskCache(folder, _DISK_BUDGET, protected_seconds=0)

    def after(
        self, lineage: Lineage, steps: int | None = None, *, save: bool = True
    ) -> tuple[Sample, StepError | None]:
        """The data after so many steps (all, by default), or else before the first broken one, with its error."""
        context = context_for(lineage, self._user)
        entries = lineage.recipe.entries[:steps]
        keys = Keys(context).along(lineage)[: len(entries) + 1]
        done, sample = next(((n, s) for n in range(len(entries), -1, -1) if (s := self._find(keys[n]))), (0, None))
        if sample is None:
            sample = self._remember(self._input(lineage, keys[0], context))
        broken = None
        for index in range(done, len(entries)):
            others = _Sampled(self, lineage, index, is_sample=not sample.facts.complete)
            try:
                sample = self._remember(_apply(sample, index, entries[index], keys[index + 1], context, others))
            except StepError as error:
                broken = error
                break
        if save:
            self._save(sample)
        return sample, broken

    def result(self, lineage: Lineage) -> Sample:
        """For a dataset that another one reads."""
        sample, broken = self.after(lineage)
        if broken:
            raise PrepworkError(f'"{lineage.name}" has a broken recipe. {broken}')
        return sample

    def flagged(self, lineage: Lineage, index: int, warning: str) -> View:
        """The sample's rows behind one of a step's warnings."""
        sample = self.after(lineage, index)[0]
        others = _Sampled(self, lineage, index, is_sample=not sample.facts.complete)
        table = sample.table(replace(context_for(lineage, self._user), others=others))
        return flagged(apply_entry(table, lineage.recipe.entries[index])[1], warning)

    def purge(self) -> None:
        for cache in (self._memory, self._disk, self.wholes):
            cache.purge()

    def _input(self, lineage: Lineage, key: str, context: Context) -> Sample:
        match lineage.input:
            case Lineage() as upstream:
                sample = self.result(upstream)
                table, facts = sample.view.table, replace(sample.facts, warnings=[])
                frame = table.frame.collect()
            case Batches() as batches:
                stored = [part for part in batches.parts if isinstance(part, Stored)]
                table = stacked(batches, [read_table(batch.path) for batch in stored], context)
                frame, rows = table.frame.head(SAMPLE_ROWS).collect(), sum(batch.rows for batch in stored)
                facts = Facts(rows, frame.height, rows == frame.height, [], None, [])
            case source:
                loaded = self._staging.first_rows(source, SAMPLE_ROWS, context)
                table, first = loaded.as_known(lineage.recipe.types), loaded.readings[0]
                frame, reading = table.frame.collect().rechunk(), first.model_dump(mode="json")
                facts = Facts(loaded.rows, frame.height, loaded.complete, loaded.notes, reading, [])
        return Sample(key, frame, describe(table), facts)

    def _find(self, key: str) -> Sample | None:
        if sample := self._memory.find(key):
            return sample
        with suppress(OSError, ValueError, KeyError, pl.exceptions.PolarsError):  # a damaged file is made again
            if path := self._disk.find(key):
                content = path.read_bytes()
                columns, facts = json.loads(pl.read_parquet_metadata(content)["sample"])
                return self._remember(Sample(key, pl.read_parquet(content), columns, Facts(**facts)))
        return None

    def _remember(self, sample: Sample) -> Sample:
        self._memory.add(sample.key, sample, int(sample.frame.estimated_size()))
        return sample

    def _save(self, sample: Sample) -> None:
        if not self._disk.find(sample.key):
            metadata = {"sample": json.dumps([sample.columns, asdict(sample.facts)])}
            with suppress(OSError), self._disk.adding(sample.key) as draft:  # a full disk must not stop the editing
                sample.frame.write_parquet(draft, compression="snappy", statistics=False, metadata=metadata)


class _Sampled(Others):
    most_rows = 5 * SAMPLE_ROWS

    def __init__(self, samples: Samples, lineage: Lineage, index: int, *, is_sample: bool) -> None:
        self._samples, self._lineage, self._index, self.is_sample = samples, lineage, index, is_sample
        self.complete = True  # whether the step has had all the rows that a job would give it

    def whole(self, name: str) -> Table:
        other = self._lineage.other(name)
        sample = self._samples.result(other)
        return sample.view.table if sample.facts.complete else self._samples.wholes.table(other)

    def sample(self, name: str) -> Table:
        sample = self._samples.result(self._lineage.other(name))
        self.complete &= sample.facts.complete
        return sample.view.table

    def all_own_rows(self, table: Table) -> Table:
        return replace(self._samples.wholes.before(self._lineage, self._index), context=table.context)

    def stopped_short(self) -> None:
        self.complete = False


def _apply(sample: Sample, index: int, entry: Entry, key: str, context: Context, others: _Sampled) -> Sample:
    facts = sample.facts
    if not entry.enabled:
        return Sample(key, sample.frame, sample.columns, replace(facts, warnings=[*facts.warnings, []]))
    with blaming(index, entry):
        try:
            table, findings = apply_entry(sample.table(replace(context, others=others)), entry)
            frame, warnings = collect_with(table.frame.head(others.most_rows + 1), findings)
            columns = describe(table)
        except pl.exceptions.PolarsError as error:  # the recipe must still open
            raise PrepworkError(explain(error)) from error
    across_rows = facts.across_rows or not (facts.complete or isinstance(entry.step.locality(), RowByRow))
    complete = facts.complete and others.complete and frame.height <= others.most_rows
    facts = replace(facts, warnings=[*facts.warnings, warnings], across_rows=across_rows, complete=complete)
    return Sample(key, frame.head(others.most_rows), columns, facts)
