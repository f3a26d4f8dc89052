"""A job that runs a recipe: its result, its audit, and its outputs unless drift holds them."""

from dataclasses import dataclass

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, Job, Status
from ..engine.audit import audit, identities
from ..storage import outputs, writers
from ..storage.atomic import replacing
from ..storage.outputs import Output
from ..wording import counted
from . import queue, reviews
from .behalf import reading_for
from .lineages import all_sources, freeze_all
from .results import Results
from .retention import prune
from .work import Work


@dataclass
class Running(Work):
    def __post_init__(self) -> None:
        home, catalog, job = self._home, self._catalog, self._job
        self._results, self._versions = Results(home.job(job.id)), job.orders["versions"]
        with catalog.writing() as session, reading_for(session, home, job, self._versions) as lineages:
            self._lineage = lineage = lineages.of(job.dataset_id)
        with catalog.reading() as session:
            saved = fetch(session, Dataset, job.dataset_id).outputs
            self._outputs = [Output.model_validate(output).resolved(lineage.known_variables) for output in saved]
            sources = [*lineage.sources, *all_sources(session, home)] if saved else []
        for output in self._outputs:
            outputs.check_bounds(output, home.fence)
            outputs.check(output, sources, home.connections, rejects=lineage.has_rejects)

    def run(self) -> None:
        """The result is made durable first. Then one transaction makes it visible."""
        if not reviews.is_accepted(self._job) and not self._compute():
            return
        notes = self._publish() if self._outputs else []
        with self._catalog.writing() as session:
            if job := queue.running(session, self._job.id):
                job.warnings = [*job.warnings, *notes]
                fetch(session, Dataset, job.dataset_id).published = job.orders["frozen"]
                queue.end(job, Status.DONE, "Done")
        prune(self._home, self._catalog, self._job.dataset_id)

    def _publish(self) -> list[str]:
        rejects, how = self._results.rejects, (self._outputs, self._home.connections, self._machine.writer)
        for output in self._outputs:  # a link may have been made meanwhile
            outputs.check_bounds(output, self._home.fence)
        notes = outputs.publish(self._results.table(), *how, self._publishing, self._published)
        outputs.publish_rejects(rejects.table() if rejects.rows.exists() else None, *how)
        return notes

    def _compute(self) -> bool:
        """Returns whether it may be published."""
        read, results = identities(self._lineage), self._results
        run = self._run_of(self._lineage)
        results.folder.mkdir(parents=True, exist_ok=True)
        with replacing(results.rows) as draft:
            report = run.store(draft, results.values)
        if rejects := run.rejects():
            results.rejects.folder.mkdir(exist_ok=True)
            with replacing(results.rejects.rows) as draft:
                self._machine.store(rejects, draft)
        self._progress(0.9, "Profiling the result")
        columns = self._machine.call(results.write_profile, report.rows_out)
        self._progress(0.93, "Comparing with the last run")
        exports = bool(self._job.orders.get("exports"))
        appends = any(output.mode == "append" for output in self._outputs)
        with self._catalog.reading() as session:
            last = reviews.last_audit(session, self._home, self._job)
        found = audit(run, read, report, columns, last, replaces=exports or any(o.replaces for o in self._outputs))
        found.content = self._machine.call(writers.stored_hash, results.rows, results.values) if appends else ""
        with self._catalog.writing() as session:
            if not (job := queue.running(session, self._job.id)):
                return False
            if appends and report.rows_out:
                found.changes += reviews.appended_before(session, job, found.content)
            reviews.record(session, job, found, self._versions, replaces=not appends)
            job.orders = job.orders | {"frozen": freeze_all(session, self._versions, run.inferred())}
            if found.holds and (self._outputs or exports):
                reviews.hold(job, found)
            return job.active

    def _publishing(self, output: Output, rows: int) -> None:
        self._progress(0.95, f"Writing {output}: {counted(rows, 'row')}")

    def _published(self, output: Output) -> None:
        with self._catalog.writing() as session:
            job = fetch(session, Job, self._job.id)
            job.written = [*job.written, str(output)]
