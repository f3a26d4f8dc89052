"""Who may see and change what. Every query and every flush of a session passes through here, so none can forget.

What a member may not see, and what is in the trash, is not there for them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, Select, event, or_, select, true
from sqlalchemy.orm import ORMExecuteState, with_loader_criteria
from sqlmodel import Session, col

from ..errors import ForbiddenError
from .tables import (
    EVERYONE,
    Batch,
    Branch,
    Dataset,
    Flow,
    Job,
    JobAudit,
    Link,
    RecipeVersion,
    Record,
    Role,
    Task,
)


@dataclass(frozen=True)
class Sight:
    member: str | None = None  # with none, it has every right
    trash: bool = False


ALL = Sight()
ALL_AND_TRASH = Sight(trash=True)

# Plain tables under other names, to which the criteria themselves do not apply.
_datasets, _shares, _jobs, _reads = (
    Record.metadata.tables[name].alias(f"any_{name}").c for name in ("dataset", "share", "job", "job_read")
)


class Watched(Session):
    def get(self, entity: Any, ident: Any, **_: Any) -> Any:
        """SQLAlchemy's own would hand out a record that was loaded under another sight."""
        found = self.info.setdefault("found", {})
        if (record := found.get(key := (sight_of(self), entity, ident))) is None or record not in self:
            record = found[key] = self.scalar(select(entity).where(entity.id == ident))
        return record


def sight_of(session: Session) -> Sight:
    return session.info["sight"]  # type: ignore[no-any-return]


@contextmanager
def seeing(session: Session, sight: Sight) -> Iterator[None]:
    """For what a workspace must do across its users. Changes are judged by the sight under which they were made."""
    before = sight_of(session)
    session.flush()
    session.info["sight"] = sight
    try:
        yield
        session.flush()
    finally:
        session.info["sight"] = before


def role_of(session: Session, thing: Flow | Dataset) -> Role | None:
    if (member := sight_of(session).member) in (None, thing.owner):
        return Role.OWNER
    flow_id, dataset_id = (thing.id, 0) if isinstance(thing, Flow) else (thing.flow_id or 0, thing.id)
    of_it = or_(_shares.flow_id == flow_id, _shares.dataset_id == dataset_id)
    given = session.connection().scalars(select(_shares.role).where(_shares.member.in_([member, EVERYONE]), of_it))
    return max(map(Role, given), key=list(Role).index, default=None)


def may(session: Session, role: Role, thing: Flow | Dataset | None) -> bool:
    own = role_of(session, thing) if thing else None
    return own is not None and list(Role).index(own) >= list(Role).index(role)


def require(session: Session, role: Role, thing: Flow | Dataset) -> None:
    if not may(session, role, thing):
        who = "its owner" if role == Role.OWNER else "an editor"
        raise ForbiddenError(f'Only {who} can do that to "{thing.name}". Ask {thing.owner}.')


def _shared(member: str, column: Any) -> Select[Any]:
    return select(column).where(_shares.member.in_([member, EVERYONE]), column.is_not(None))


def _permitted(member: str | None, dataset: Any) -> ColumnElement[bool]:
    if member is None:
        return true()
    in_flow = dataset.flow_id.in_(_shared(member, _shares.flow_id))
    return or_(dataset.owner == member, dataset.id.in_(_shared(member, _shares.dataset_id)), in_flow)


@lru_cache(maxsize=1024)
def _criteria(member: str | None) -> list[Any]:
    permitted = select(_datasets.id).where(_permitted(member, _datasets))
    trashed = select(_datasets.id).where(_datasets.deletion_id.is_not(None))
    in_sight = permitted.where(_datasets.deletion_id.is_(None))

    def visible(id: Any) -> Any:
        return id.in_(in_sight) if member else id.not_in(trashed)

    def job_visible(job: Any) -> Any:
        """Its rows, warnings and report show all that it read. What has been deleted since was its starter's to see."""
        if not member:
            return visible(job.dataset_id)
        barred = select(_reads.job_id).where(_reads.dataset_id.not_in(permitted))
        still_there = barred.where(_reads.dataset_id.in_(select(_datasets.id)))
        is_allowed = job.id.not_in(barred) | ((job.created_by == member) & job.id.not_in(still_there))
        return visible(job.dataset_id) & is_allowed

    flow: Any = true()
    if member:  # a dataset that is shared alone shows its flow's name and variables
        homes = in_sight.with_only_columns(_datasets.flow_id)
        flow = or_(col(Flow.owner) == member, *(col(Flow.id).in_(s) for s in (_shared(member, _shares.flow_id), homes)))
    conditions = {
        Flow: col(Flow.deletion_id).is_(None) & flow,
        Dataset: col(Dataset.deletion_id).is_(None) & _permitted(member, Dataset),
        RecipeVersion: visible(RecipeVersion.dataset_id),
        Batch: visible(Batch.dataset_id),
        Link: visible(Link.dataset_id) & visible(Link.other_id),
        Branch: visible(Branch.dataset_id) & col(Branch.target_id).not_in(trashed),
        Job: job_visible(Job),
        JobAudit: col(JobAudit.job_id).in_(select(_jobs.id).where(job_visible(_jobs))) if member else true(),
    }
    return [with_loader_criteria(table, condition, include_aliases=True) for table, condition in conditions.items()]


@event.listens_for(Watched, "do_orm_execute")
def _narrow(state: ORMExecuteState) -> None:
    sight = state.session.info["sight"]
    if state.is_select and not state.is_column_load and not sight.trash:
        state.statement = state.statement.options(*_criteria(sight.member))


@event.listens_for(Watched, "before_flush")
def _judge(session: Watched, *_: object) -> None:
    if not (member := sight_of(session).member):
        return
    for record in (*session.new, *filter(session.is_modified, session.dirty), *session.deleted):
        is_new = record in session.new
        match record:
            case Flow() | Dataset() if is_new and not getattr(record, "flow_id", None):
                continue
            case Job() if record.created_by == member and (not is_new or record.task in (Task.READ, Task.EXPORT)):
                continue
            case Dataset() if is_new:
                thing = session.get(Flow, record.flow_id)
            case Flow() | Dataset():
                thing = record
            case _:
                thing = session.get(Dataset, getattr(record, "dataset_id", 0))
        if thing is None:
            raise ForbiddenError("That is not yours to change.")
        require(session, Role.EDITOR, thing)
