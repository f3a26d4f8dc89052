"""A wrangled dataset's saved outputs, which each of its jobs writes."""

from sqlmodel import col, select

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, DatasetKind, Job, JobAudit, Status, Task
from ..engine.audit import Audit, identities
from ..errors import PrepworkError
from ..jobs.lineages import all_sources
from ..storage import outputs
from ..storage.outputs import Output
from ..storage.source import PathLike, place_of
from .browsing import typed_place
from .links import require_all_that_runs
from .parts import Parts

__all__ = ["Output", "Outputs"]


class Outputs:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def of(self, dataset_id: int) -> list[Output]:
        with self._parts.catalog.reading() as session:
            return list(map(Output.model_validate, fetch(session, Dataset, dataset_id).outputs))

    def add(self, dataset_id: int, output: Output | PathLike) -> Output:
        """In place of one to the same file or table, if there is one."""
        output = output if isinstance(output, Output) else Output(path=place_of(output))
        output = output.but(path=typed_place(output.path)) if output.path else output
        home, lineage = self._parts.home, self._parts.lineage(dataset_id)
        target = output.resolved(lineage.known_variables)
        outputs.check_bounds(target, home.fence)
        if target.is_local and home.holds(target.path):
            raise PrepworkError(
                f"Cannot write {output}: it is inside the workspace, which is for Prepwork's own files."
            )
        with self._parts.catalog.reading() as session:
            sources = all_sources(session, home)
        outputs.check(target, [*lineage.sources, *sources], home.connections)
        with self._parts.catalog.writing() as session:
            dataset = fetch(session, Dataset, dataset_id)
            if dataset.kind != DatasetKind.WRANGLED:
                raise PrepworkError("Only a wrangled dataset has outputs. Add this one to a flow first.")
            require_all_that_runs(session, home, [dataset])
            dataset.outputs = [*_without(dataset, output), output.given()]
        return output

    def are_behind(self, dataset_id: int) -> bool:
        """Whether its data has changed since a job last wrote them. A database cannot tell."""
        done = (
            select(JobAudit)
            .join(Job)
            .where(Job.dataset_id == dataset_id, Job.task == Task.RUN, Job.status == Status.DONE)
        )
        with self._parts.catalog.reading() as session:
            last = session.exec(done.order_by(col(Job.id).desc()).limit(1)).first()
        if not last or not self.of(dataset_id):
            return False
        lineage = self._parts.lineage(dataset_id)
        is_unknown = any(source.options.is_database for source in lineage.sources)
        return not is_unknown and Audit.model_validate(last.content).identities != identities(lineage)

    def remove(self, dataset_id: int, output: Output) -> None:
        """What it has written stays."""
        with self._parts.catalog.writing() as session:
            dataset = fetch(session, Dataset, dataset_id)
            dataset.outputs = _without(dataset, output)


def _without(dataset: Dataset, output: Output) -> list[dict[str, object]]:
    return [other for other in dataset.outputs if str(Output.model_validate(other)) != str(output)]
