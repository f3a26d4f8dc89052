"""Flows that run at set times."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo, available_timezones

from cronsim import CronSim, CronSimError
from sqlmodel import Session, col, select

from ..catalog.tables import Dataset, DatasetKind, Flow, Job, Link, Status
from ..errors import PrepworkError
from ..matching import did_you_mean
from .home import Home
from .refreshing import live_branches, queue_refresh


def next_time(cron: str, zone: str, after: datetime) -> datetime:
    if zone not in (zones := available_timezones()):
        raise PrepworkError(f'No time zone "{zone}".{did_you_mean(zone, zones)}')
    try:
        if len(cron.split()) == 5:
            return next(CronSim(cron, after.astimezone(ZoneInfo(zone)))).astimezone(UTC)
        problem = "it needs five fields"
    except CronSimError as error:
        problem = str(error).lower()
    except StopIteration:
        problem = "that time never comes"
    raise PrepworkError(f'"{cron}" is no schedule: {problem}. For 07:30 on weekdays, write 30 7 * * 1-5.')


def results_of(session: Session, flow_id: int) -> list[Dataset]:
    """Its wrangled datasets that no other in it reads, and those with outputs."""
    wrangled = select(Dataset).where(Dataset.flow_id == flow_id, Dataset.kind == DatasetKind.WRANGLED)
    read = select(Link.other_id).join(Dataset, col(Link.dataset_id) == Dataset.id).where(Dataset.flow_id == flow_id)
    passed_on = set(session.exec(read))
    return [d for d in session.exec(wrangled.order_by(col(Dataset.id))) if d.outputs or d.id not in passed_on]


def queue_scheduled(session: Session, home: Home, flow: Flow, moment: datetime) -> None:
    """Once, however many times were missed or are still waiting, and only with the versions last run or published."""
    flow.next_run_at = next_time(flow.cron, flow.zone, moment)
    own = set(session.exec(select(Dataset.id).where(Dataset.flow_id == flow.id)))
    waiting = Job.trigger == "schedule", Job.status == Status.QUEUED
    branches = [branch for branch in live_branches(session) if branch.dataset_id in own]
    if session.exec(select(Job).where(col(Job.dataset_id).in_(own), *waiting)).first():
        return
    queue_refresh(session, home, branches, None, trigger="schedule")
    for dataset in results_of(session, flow.id):
        if dataset.published:
            orders = {"versions": dataset.published}
            session.add(Job(dataset_id=dataset.id, orders=orders, trigger="schedule", created_by=flow.scheduled_by))
