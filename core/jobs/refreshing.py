"""Which Branch Outs must run again, and in what order."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter

from sqlmodel import Session, col, select

from ..catalog.catalog import fetch
from ..catalog.rights import ALL, may, seeing, sight_of
from ..catalog.tables import Branch, Dataset, Job, Role, Task
from ..engine.cache import digest
from ..errors import PrepworkError
from .home import Home
from .lineages import Versions, batches_of, recipe_of, source_of, variables_of


def is_live(session: Session, branch: Branch) -> bool:
    """Deleting or disabling its step stops a task at once, and Undo starts it again."""
    recipe = recipe_of(session, fetch(session, Dataset, branch.dataset_id).version_id)
    return any(entry.id == branch.entry_id and entry.enabled for entry in recipe.entries)


def live_branches(session: Session) -> list[Branch]:
    """Everyone's."""
    with seeing(session, ALL):
        return [b for b in session.exec(select(Branch).order_by(col(Branch.id))).all() if is_live(session, b)]


def signs_of_change(session: Session, home: Home, reads: Iterable[int]) -> str:
    """A hash that changes whenever the datasets' content may have, and costs no reading."""
    with seeing(session, ALL):
        return digest(_signs(session, home, reads))


def _signs(session: Session, home: Home, reads: Iterable[int]) -> list[object]:
    signs: list[object] = []
    datasets = list(filter(None, (session.get(Dataset, id) for id in reads)))
    for dataset in datasets:
        signs += [dataset.options, [batch.file for batch in batches_of(session, dataset.id) if not batch.suspended]]
        readers = [variables_of(session, other) for other in datasets if other.input_id == dataset.id]
        for variables in readers or [{}]:
            signs.append(variables)
            if dataset.files and not (source := source_of(home, dataset, variables)).is_remote:  # no server is polled
                try:
                    signs.append([source.identity(file) for file in source.files])
                except (PrepworkError, OSError) as error:
                    signs.append(str(error))
    return signs


def queue_refresh(
    session: Session,
    home: Home,
    branches: Iterable[Branch],
    user: str | None,
    *,
    trigger: str | None = None,
    edits: Mapping[int, Versions] | None = None,
) -> list[Job]:
    """A job for each of these tasks and each downstream of them, once, after all that feed it.

    `edits` are the versions to publish, by task. The others run as they were last published: for the user if
    they may run them, and else for whoever published them. Returns the jobs that are for the user.
    """
    edits, chosen = edits or {}, {branch.id: branch for branch in branches}
    published = [branch for branch in live_branches(session) if branch.versions]
    while more := [b for b in published if b.id not in chosen and any(c.target_id in b.reads for c in chosen.values())]:
        chosen |= {branch.id: branch for branch in more}
    feeders = {id: [c.id for c in chosen.values() if c.target_id in chosen[id].reads] for id in sorted(chosen)}
    order = TopologicalSorter(feeders)
    order.prepare()
    jobs = []
    while ready := sorted(order.get_ready()):
        order.done(*ready)
        for branch in (chosen[id] for id in ready if id in edits or chosen[id].versions):
            own = user if branch.id in edits or _may_run(session, branch) else None
            job = Job(dataset_id=branch.dataset_id, branch_id=branch.id, task=Task.PUBLISH, created_by="")
            job.created_by, job.trigger = own or branch.published_by, trigger or (None if own else "refresh")
            job.orders = {"versions": edits[branch.id]} if branch.id in edits else {}
            with seeing(session, ALL):
                branch.seen = signs_of_change(session, home, branch.reads)
                session.add(job)
            jobs += [job] if own else []
    return jobs


def _may_run(session: Session, branch: Branch) -> bool:
    written = (session.get(Dataset, id) for id in (branch.dataset_id, branch.target_id))
    sees_all = not sight_of(session).member or all(session.get(Dataset, id) for id in branch.reads)
    return sees_all and all(may(session, Role.EDITOR, dataset) for dataset in written)
