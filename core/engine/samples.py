"""Making samples, and caching them after every step."""

import json
from contextlib import suppress
from copy import copy
from dataclasses import asdict, replace
from pathlib import Path

import polars as pl

from ..errors import PrepworkError, StepError, explain
from ..insight.flagged import flagged
from ..insight.suggestions import forget
from ..insight.view import View
from ..recipes.recipe import Entry
from ..steps.step import RowByRow
from ..storage.writers import read_table
from ..table import Context, Others, Table
from ..table.description import describe
from ..wording import counted, file_size
from .cache import DiskCache, MemoryCache
from .drawing import draw
from .keys import Keys, drawn_key
from .lineage import Batches, Lineage, Sampling, Stored
from .runs import Progress, Run
from .sample import SAMPLE_ROWS, Facts, Sample
from .staging import Staging
from .stepping import apply_entry, blaming, collect_with, context_for, stacked
from .wholes import Wholes

LARGEST_COLUMN = 200 * 10**6

_MEMORY_BUDGET = 500 * 10**6
_DISK_BUDGET = 2 * 10**9


class Samples:
    def __init__(self, folder: Path, wholes: Path, staging: Staging, user: str) -> None:
        self._staging, self.wholes, self._user = staging, Wholes(wholes, staging, user), user
        self._memory: MemoryCache[Sample] = MemoryCache(_MEMORY_BUDGET)
        self._disk = DiskCache(folder, _DISK_BUDGET, protected_seconds=0)

    def for_user(self, user: str) -> "Samples":
        """With the same caches. A key can be made only from a lineage, which holds only what its user may see."""
        own = copy(self)
        own.wholes, own._user = self.wholes.for_user(user), user
        return own

    def after(
        self, lineage: Lineage, steps: int | None = None, *, save: bool = True
    ) -> tuple[Sample, StepError | None]:
        """The data after so many steps (all, by default), or else before the first broken one, with its error."""
        context = context_for(lineage, self._user)
        entries = lineage.recipe.entries[:steps]
        keys, first = Keys(context).along(lineage.before(steps)), 0
        if (at := lineage.sampled_after) is not None and at <= len(entries) and (drawn := self.drawn(lineage)):
            keys[at:], first = Keys(context).onwards(lineage.before(steps), at, drawn.key), at
        latest = ((n, found) for n in range(len(entries), first - 1, -1) if (found := self._find(keys[n])))
        done, sample = next(latest, (0, None))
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

    def drawn(self, lineage: Lineage) -> Sample | None:
        """Unless it is yet to be drawn, or the data before it has changed since."""
        return self._find(drawn_key(lineage, context_for(lineage, self._user)))

    def draw(self, lineage: Lineage, progress: Progress) -> None:
        """Runs the steps before it on all of the data."""
        sampling, at = lineage.sampling, lineage.sampled_after
        if not sampling or at is None:
            raise PrepworkError("The step that this sample was to follow is no longer in the recipe.")
        key = drawn_key(lineage, context_for(lineage, self._user))
        with Run(lineage.before(at), self._staging, progress, self._user, with_hidden=True).stored() as (whole, report):
            progress(0.92, "Choosing the rows")
            whole = replace(whole, context=context_for(lineage, self._user))
            table, among = draw(whole, sampling, SAMPLE_ROWS)
            frame, columns = table.frame.collect().rechunk(), describe(table)
        first = self.after(replace(lineage, sampling=None), at, save=False)[0].facts
        facts = replace(
            first,
            source_rows=report.rows_out,
            sampled=frame.height,
            complete=frame.height == report.rows_out,
            warnings=[*first.warnings, *[[]] * (at - len(first.warnings))],
            across_rows=False,
            drawn=_in_words(sampling, frame.height, among, report.rows_out),
        )
        self._write(Sample(key, frame, columns, facts))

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
        forget()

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
            with suppress(OSError):  # a full disk must not stop the editing
                self._write(sample)

    def _write(self, sample: Sample) -> None:
        metadata = {"sample": json.dumps([sample.columns, asdict(sample.facts)])}
        with self._disk.adding(sample.key) as draft:
            sample.frame.write_parquet(draft, compression="snappy", statistics=False, metadata=metadata)


def _in_words(sampling: Sampling, drawn: int, among: int, total: int) -> str:
    of_all = f"{drawn:,} of {counted(total, 'row')}"
    return {
        "first": f"the first {of_all}",
        "random": f"{of_all}, at random",
        "stratified": f"{of_all}, evenly by {sampling.column}",
        "matching": f"{of_all}, from the {among:,} where {sampling.condition}",
        "problems": f"{of_all}, from the {among:,} with mismatched or missing cells",
    }[sampling.kind]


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


def _check_growth(before: pl.DataFrame, after: pl.DataFrame) -> None:
    """Samples are made in the app's own process, and a few steps that each double a text would exhaust it."""
    if after.estimated_size() > LARGEST_COLUMN:
        old, new = (max(column.estimated_size() for column in frame) for frame in (before, after))
        if new > max(LARGEST_COLUMN, 1.5 * old):
            limit = file_size(LARGEST_COLUMN)
            raise PrepworkError(f"this makes a column of {file_size(new)} in the sample, and the limit is {limit}.")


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
        _check_growth(sample.frame, frame)
    across_rows = facts.across_rows or not (facts.complete or isinstance(entry.step.locality(), RowByRow))
    complete = facts.complete and others.complete and frame.height <= others.most_rows
    facts = replace(facts, warnings=[*facts.warnings, warnings], across_rows=across_rows, complete=complete)
    return Sample(key, frame.head(others.most_rows), columns, facts)
