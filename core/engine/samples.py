"""The rows that the Transformer shows, cached after every step."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from ..errors import PrepworkError, StepError, explain
from ..insight.view import View
from ..recipes.recipe import Entry, types_to_json
from ..steps.step import RowByRow
from ..storage.source import ReadOptions, Source
from ..table import Context, Table
from ..table.description import Description, describe, restore
from ..wording import counted
from .cache import DiskCache, MemoryCache, key_of
from .lineage import Lineage
from .staging import Staging, Survey, source_key
from .stepping import apply_entry, blaming, collect_with, doubt_about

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
    found: dict[str, object]  # the read options that were used
    sheets: list[str]
    warnings: list[list[str]]  # for each step so far
    across_rows: bool = False  # a step looked at other rows, and saw only the sample's


@dataclass(frozen=True)
class Sample:
    key: str
    frame: pl.DataFrame
    columns: Description
    facts: Facts

    def table(self, context: Context) -> Table:
        return restore(self.frame.lazy(), self.columns, context)

    @cached_property
    def view(self) -> View:
        return View(self.table(Context()))

    @cached_property
    def doubts(self) -> dict[str, str]:
        untyped = self.view.table.untyped().items()
        return {name: doubt for name, cells in untyped if (doubt := doubt_about(name, cells))}

    def caption(self, survey: Survey | None = None) -> str:
        """What these rows are, in one line."""
        facts = self.facts
        size = f"{counted(self.frame.height, 'row')}, {counted(len(self.view.table.columns), 'column')}"
        if facts.complete:
            return f"{size} · All of the data"
        total = f"{survey.rows:,}" if survey else f"about {float(f'{facts.source_rows:.2g}'):,.0f}"
        parts = [size, f"Sample: from the first {facts.sampled:,} of {total} source rows"]
        parts += ["Totals, ranks and order cover the sample only"] * facts.across_rows
        return " · ".join(parts + ["Types are provisional until the whole file is read"] * (not survey))

    @property
    def found(self) -> ReadOptions:
        return ReadOptions.model_validate(self.facts.found)


class Samples:
    def __init__(self, folder: Path, staging: Staging) -> None:
        self._staging = staging
        self._memory: MemoryCache[Sample] = MemoryCache(_MEMORY_BUDGET)
        self._disk = DiskCache(folder, _DISK_BUDGET, protected_seconds=0)

    def after(
        self, lineage: Lineage, steps: int | None = None, *, save: bool = True
    ) -> tuple[Sample, StepError | None]:
        """The data after so many steps (all, by default), or else before the first broken one, with its error."""
        context = Context()
        entries = lineage.recipe.entries[:steps]
        keys = self._keys(lineage, context)[: len(entries) + 1]
        done, sample = next(((n, s) for n in range(len(entries), -1, -1) if (s := self._find(keys[n]))), (0, None))
        if sample is None:
            sample = self._remember(self._input(lineage, keys[0], context))
        broken = None
        for index in range(done, len(entries)):
            try:
                sample = self._remember(_apply(sample, index, entries[index], keys[index + 1], context))
            except StepError as error:
                broken = error
                break
        if save:
            self._save(sample)
        return sample, broken

    def purge(self) -> None:
        self._memory.purge()
        self._disk.purge()

    def _keys(self, lineage: Lineage, context: Context) -> list[str]:
        """For the input, and for the data after each step."""
        if isinstance(lineage.input, Source):
            keys = [key_of(source_key(lineage.input), SAMPLE_ROWS, types_to_json(lineage.recipe.types))]
        else:
            keys = [key_of(self._keys(lineage.input, context)[-1])]
        for entry in lineage.recipe.entries:
            reads_clock = any(function.reads_clock for function in entry.step.functions())
            clock = f"{context.now:%Y-%m-%d %H:%M}" if reads_clock else None
            keys.append(key_of(keys[-1], entry.enabled and (entry.text, types_to_json(entry.types), clock)))
        return keys

    def _input(self, lineage: Lineage, key: str, context: Context) -> Sample:
        if isinstance(lineage.input, Lineage):
            upstream, broken = self.after(lineage.input)
            if broken:
                raise PrepworkError(f'This is built on "{lineage.input.name}", whose recipe is broken. {broken}')
            return Sample(key, upstream.frame, upstream.columns, replace(upstream.facts, warnings=[]))
        loaded = self._staging.first_rows(lineage.input, SAMPLE_ROWS, context)
        table, first = loaded.table.assume(lineage.recipe.types), loaded.readings[0]
        frame, found = table.frame.collect().rechunk(), first.found.model_dump()
        facts = Facts(loaded.rows, frame.height, loaded.complete, loaded.notes, found, first.sheets, [])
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


def _apply(sample: Sample, index: int, entry: Entry, key: str, context: Context) -> Sample:
    facts = sample.facts
    if not entry.enabled:
        return Sample(key, sample.frame, sample.columns, replace(facts, warnings=[*facts.warnings, []]))
    with blaming(index, entry):
        try:
            table, findings = apply_entry(sample.table(context), entry)
            frame, warnings = collect_with(table.frame, findings)
            columns = describe(table)
        except pl.exceptions.PolarsError as error:  # the recipe must still open
            raise PrepworkError(explain(error)) from error
    across_rows = facts.across_rows or not (facts.complete or isinstance(entry.step.locality(), RowByRow))
    return Sample(key, frame, columns, replace(facts, warnings=[*facts.warnings, warnings], across_rows=across_rows))
