"""Publishing with no catalog, unless the data has drifted since the last time."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace

from ..engine.audit import Audit, audit, identities
from ..engine.cache import digest
from ..engine.lineage import Lineage
from ..engine.machine import Machine
from ..engine.runs import Progress, Report
from ..engine.staging import Staging
from ..errors import PrepworkError
from ..insight.quality import quality
from ..jobs.home import Home, local_user
from ..storage.atomic import replacing
from ..storage.outputs import Output


def publish_unless_drifted(
    targets: Mapping[Output, Lineage], home: Home, data: str, machine: Machine, progress: Progress, *, accept: bool
) -> dict[Output, Report]:
    """All are computed before any is published."""
    staging, computed, reports = Staging(home.staged), [], {}
    with ExitStack() as stored:
        for output, lineage in targets.items():
            remembered, read = home.last_runs / f"{digest(data, str(output))}.json", identities(lineage)
            last = Audit.model_validate_json(remembered.read_bytes()) if remembered.exists() else None
            run = machine.accounted_run(lineage, staging, progress, local_user())
            table, report = stored.enter_context(run.stored())
            found = audit(run, read, report, quality(table), last, replaces=output.replaces)
            if found.holds and not accept:
                raise PrepworkError(
                    f"Nothing was published. {' '.join(found.holds)}\nIf that is right, run it with --accept."
                )
            report = replace(report, warnings=[*(change.what for change in found.changes), *report.warnings])
            computed.append((output, run, table, report, found, remembered))
        home.last_runs.mkdir(exist_ok=True)
        for output, run, table, report, found, remembered in computed:
            reports[output] = run.publish(table, report, output, home.connections)
            with replacing(remembered) as draft:
                draft.write_text(found.model_dump_json(), encoding="utf-8")
    return reports
