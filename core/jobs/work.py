"""What a job that runs a recipe has to work with."""

from dataclasses import dataclass

from ..catalog.catalog import Catalog
from ..catalog.tables import Job
from ..engine.accounts import AccountedRun
from ..engine.lineage import Lineage
from ..engine.machine import Machine
from ..engine.runs import Progress
from ..engine.staging import Staging
from .home import Home


@dataclass
class Work:
    _home: Home
    _catalog: Catalog
    _staging: Staging
    _machine: Machine
    _job: Job
    _progress: Progress

    def _run_of(self, lineage: Lineage) -> AccountedRun:
        return self._machine.accounted_run(lineage, self._staging, self._progress, self._job.created_by)
