"""Bringing one Branch Out's batch up to date, whole or not at all."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic import BaseModel
from sqlmodel import Session

from ..catalog.catalog import fetch
from ..catalog.rights import require
from ..catalog.tables import Batch, Branch, Dataset, Role, Status
from ..engine.audit import audit, identities, identity
from ..engine.cache import digest
from ..engine.lineage import Batches, Lineage
from ..errors import PrepworkError
from ..insight.drift import Change
from ..insight.quality import quality
from ..storage import writers
from ..storage.atomic import put, replacing
from ..storage.source import Source
from ..table import DataType, Table, Texts
from ..table.types import spelled_differently
from ..wording import counted, listed
from . import queue, reviews
from .behalf import reading_for
from .leftovers import clear_batches
from .lineages import Lineages, batches_of, freeze_all
from .refreshing import is_live, signs_of_change
from .work import Work

UNCHANGED = "The data has not changed, so nothing was added."

Columns = dict[str, list[str] | None]


def branch_lineage(lineages: Lineages, dataset_id: int, entry_id: str) -> Lineage:
    lineage = lineages.of(dataset_id)
    index = lineage.recipe.index(entry_id)
    assert index is not None
    return lineage.branch_at(index)


def target_of(lineage: Lineage) -> int:
    assert lineage.branch
    return lineage.recipe.datasets[lineage.branch.to]


def column_types(table: Table) -> Columns:
    """None for a column whose values have not shown a type, which fits any."""
    return {
        c.name: None if isinstance(c.cells, Texts) and c.cells.is_empty else c.cells.type.words for c in table.columns
    }


def same_type(a: list[str] | None, b: list[str] | None) -> bool:
    return not a or not b or DataType.named(a).kind.family is DataType.named(b).kind.family


def merged_columns(batches: Sequence[Batch]) -> Columns:
    columns: Columns = {}
    for name, words in (column for batch in batches for column in batch.columns.items()):
        columns[name] = columns.get(name) or words
    return columns


class _Pending(BaseModel):
    """A batch that is ready to be placed, at once or when a person has accepted it."""

    batch: dict[str, Any]
    versions: dict[str, int]
    inputs: dict[str, str]


@dataclass
class Publication(Work):
    def __post_init__(self) -> None:
        home, catalog, job = self._home, self._catalog, self._job
        self._is_edit, self._pending = "versions" in job.orders, home.job(job.id) / "pending.json"
        with catalog.writing() as session:
            self._branch = branch = fetch(session, Branch, job.branch_id)
            if not is_live(session, branch):
                raise PrepworkError("Its Branch Out step was deleted or disabled meanwhile.")
            with reading_for(session, home, job, job.orders.get("versions") or branch.versions) as lineages:
                self._lineage = branch_lineage(lineages, branch.dataset_id, branch.entry_id)
                self._versions, self._roots = lineages.versions(self._lineage), lineages.roots(self._lineage)
                self._target = fetch(session, Dataset, target_of(self._lineage))
                require(session, Role.EDITOR, self._target)
            self._reads = sorted({*map(int, self._versions), *dict(self._roots)})
            self._seen = signs_of_change(session, home, self._reads)
            branch.seen = signs_of_change(session, home, branch.reads)

    def publish(self) -> str:
        """Returns what it did."""
        if reviews.is_accepted(self._job):
            return self._commit(_Pending.model_validate_json(self._pending.read_bytes()))
        self._progress(0.02, "Checking whether the data has changed")
        inputs: dict[str, str] = {}
        for id, root in self._roots:
            inputs[str(id)] = inputs.get(str(id), "") + self._content(root)
        if variables := [
            node.variables for node in self._lineage.walk() if isinstance(node, Lineage) and node.variables
        ]:
            inputs["variables"] = digest(variables)
        if inputs == self._branch.inputs and not self._is_edit:
            return UNCHANGED
        read = identities(self._lineage)
        run = self._run_of(self._lineage)
        rows = self._home.job(self._job.id) / f"{uuid4().hex}.parquet"  # the worker clears this folder
        rows.parent.mkdir(parents=True, exist_ok=True)
        with replacing(rows) as draft:
            report = run.store(draft)
        table = writers.read_table(rows)
        assert self._lineage.branch
        batch = Batch(
            dataset_id=self._target.id,
            branch_id=self._branch.id,
            made_by=f"{self._lineage.branch.title.removesuffix(' to Dataset')} of {self._lineage.name}",
            source_version=self._source_version(inputs),
            file=rows.name,
            rows=report.rows_out,
            content=self._machine.call(writers.stored_hash, rows),
            origins=self._origins(inputs),
            columns=column_types(table),
            imported={path: moment.isoformat() for path, moment in run.context.imported.items()},
            created_by=self._job.created_by,
            job_id=self._job.id,
        )
        self._progress(0.92, "Comparing with the last run")
        with self._catalog.reading() as session:
            last, batches = reviews.last_audit(session, self._home, self._job), batches_of(session, self._target.id)
        replaces = self._lineage.branch.mode == "Replace"
        found = audit(run, read, report, quality(table), last, replaces=replaces)
        found.changes += [] if replaces else self._repeats(batch, batches)
        with self._catalog.writing() as session:
            if not (job := queue.running(session, self._job.id)):
                return ""
            reviews.record(session, job, found, self._versions, self._branch.entry_id, replaces=replaces)
            frozen = freeze_all(session, self._versions, run.inferred())
            pending = _Pending(
                batch=batch.model_dump(mode="json", exclude={"id", "created_at"}), versions=frozen, inputs=inputs
            )
            if found.holds:
                with replacing(self._pending) as draft:
                    draft.write_text(pending.model_dump_json(), encoding="utf-8")
                return reviews.hold(job, found)
        return self._commit(pending)

    def _repeats(self, new: Batch, batches: list[Batch]) -> list[Change]:
        own = [batch for batch in batches if batch.branch_id == self._branch.id]
        spared = own[-1:] + self._superseded(own, new)
        same = (place for place, b in enumerate(batches, start=1) if b.content == new.content and b not in spared)
        return [Change(what=f"These are the very rows of batch {place}, which now count twice.") for place in same][:1]

    def _commit(self, pending: _Pending) -> str:
        batch = Batch(**pending.batch)
        with self._catalog.writing() as session:
            if not (job := queue.running(session, self._job.id)):
                return ""
            branch = fetch(session, Branch, self._branch.id)
            message, warnings = self._place(session, branch, batch, self._pending.with_name(batch.file))
            branch.versions, branch.inputs, branch.output = pending.versions, pending.inputs, batch.content
            branch.target_id, branch.reads, branch.seen = self._target.id, self._reads, self._seen
            branch.published_by = job.created_by if self._is_edit else branch.published_by
            job.warnings = [*job.warnings, *warnings]
            queue.end(job, Status.DONE, message)
        with self._catalog.writing() as session:
            clear_batches(session, self._home, self._target.id)
        return message

    def _superseded(self, own: list[Batch], new: Batch) -> list[Batch]:
        """Under Combine, a batch is only ever replaced by other rows from the same data: an edit corrects it."""
        assert self._lineage.branch
        if self._lineage.branch.mode == "Replace":
            return own
        if not self._is_edit:  # of this recipe, that is. One upstream may have been.
            return [batch for batch in own[-1:] if batch.origins == new.origins]
        data = set(new.origins)  # an edit may also have added or removed a dataset
        return [batch for batch in own if set(batch.origins) <= data or set(batch.origins) >= data][-1:]

    def _place(self, session: Session, branch: Branch, new: Batch, rows: Path) -> tuple[str, list[str]]:
        """Returns what it did, and warnings."""
        batches = batches_of(session, self._target.id)
        own = [batch for batch in batches if batch.branch_id == branch.id]
        replaced = self._superseded(own, new)
        if [batch.content for batch in replaced or own[-1:]] == [new.content]:
            (replaced or own)[-1].sqlmodel_update({"origins": new.origins, "job_id": new.job_id})
            return UNCHANGED, []
        if new.content == branch.output and not self._is_edit:  # its batch was deleted on purpose
            return UNCHANGED, []
        warnings = self._check_columns(new, merged_columns([batch for batch in batches if batch not in replaced]))
        for batch in replaced[1:]:
            session.delete(batch)
        if replaced:  # in its place, and as suspended as it was
            replaced[0].sqlmodel_update(new.model_dump(exclude={"id", "suspended"}))
        else:
            session.add(new)
        session.flush()
        fetch(session, Dataset, self._target.id).columns = merged_columns(batches_of(session, self._target.id))
        self._home.batches(self._target.id).mkdir(parents=True, exist_ok=True)
        put(rows, self._home.batches(self._target.id) / rows.name)
        did = "Replaced its batch with" if replaced else "Added a batch of"
        return f'{did} {counted(new.rows, "row")} in "{self._target.name}".', warnings

    def _check_columns(self, new: Batch, there: Columns) -> list[str]:
        """Against the other batches'. Refuses another type, and returns warnings about all else that differs."""
        for name, words in new.columns.items():
            if not same_type(words, there.get(name)):
                ours, theirs = (DataType.named(each or []).kind.label for each in (words, there[name]))
                raise PrepworkError(
                    f'"{name}" is {ours} here and {theirs} in "{self._target.name}", and only columns of the same type '
                    "match. Change its type, or edit the Branch Out and give it another column."
                )
        both = {name: (words, old) for name, words in new.columns.items() if words and (old := there.get(name))}
        differences = {
            "Not in the other batches, and missing in their rows": new.columns.keys() - there.keys() if there else (),
            "Only in the other batches, and missing in these rows": there.keys() - new.columns.keys(),
            "Written in another format than in the other batches": [
                name for name, pair in both.items() if spelled_differently(map(DataType.named, pair))
            ],
        }
        return [f"{how}: {listed(sorted(names), most=12)}." for how, names in differences.items() if names]

    def _origins(self, inputs: dict[str, str]) -> list[str]:
        own = [f"{id}:{inputs[str(id)]}" for id, root in self._roots if isinstance(root, Source)]
        return sorted({*own, *(origin for batch in self._lineage.stored for origin in batch.origins)})

    def _content(self, root: Source | Batches) -> str:
        return self._machine.call(self._staging.content, root) if isinstance(root, Source) else identity(root)

    def _source_version(self, inputs: dict[str, str]) -> str:
        _, root = self._roots[0]
        what = counted(len(root.parts), "batch", "batches") if isinstance(root, Batches) else _files(root)
        return f"{what} · {digest(inputs)[:7]}"


def _files(source: Source) -> str:
    times = [time.time()] if source.options.is_database else [file.status().modified for file in source.files]
    changed = datetime.fromtimestamp(max(times), UTC)
    return f"{listed((file.name for file in source.files), most=2)} of {changed:%Y-%m-%d %H:%M} UTC"
