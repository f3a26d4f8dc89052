"""Flows: datasets that work together."""

from collections.abc import Mapping

from sqlmodel import Session, col, func, select

from ..catalog.catalog import added, fetch
from ..catalog.rights import may
from ..catalog.tables import Dataset, Flow, Role, now
from ..errors import NotFoundError, PrepworkError
from ..jobs.lineages import Lineages
from ..jobs.notifying import check_addresses
from ..jobs.schedules import next_time, results_of
from ..matching import did_you_mean, free_name
from ..variables import checked
from ..wording import listed
from .links import require_all_that_runs
from .parts import Parts, checked_name
from .trash import Loss, loss_of, throw_away

__all__ = ["Flow", "Flows"]


class Flows:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def get(self, flow_id: int) -> Flow:
        return self._parts.get(Flow, flow_id)

    def all(self) -> list[Flow]:
        with self._parts.catalog.reading() as session:
            return list(session.exec(select(Flow).order_by(func.lower(Flow.name), col(Flow.id))))

    def labels(self, *, to_edit: bool = False) -> dict[int, str]:
        """For a picker. Another member's flow has its owner beside it."""
        member, flows = self._parts.catalog.sight.member, self.all()
        with self._parts.catalog.reading() as session:
            flows = [flow for flow in flows if not to_edit or may(session, Role.EDITOR, flow)]
        return {flow.id: flow.name + f" · {flow.owner}" * (member not in (None, flow.owner)) for flow in flows}

    def create(self, name: str) -> Flow:
        """A name that is taken gets a number."""
        with self._parts.catalog.writing() as session:
            return new_flow(session, name, self._parts.user)

    def set_variables(self, flow_id: int, variables: Mapping[str, object]) -> None:
        """In place of those that it has."""
        with self._parts.catalog.writing() as session:
            require_all_that_runs(session, self._parts.home, datasets_of(session, flow_id))
            fetch(session, Flow, flow_id).variables = checked(variables)

    def rename(self, flow_id: int, name: str) -> None:
        name = checked_name(name, "flow")
        with self._parts.catalog.writing() as session:
            if session.exec(select(Flow).where(Flow.name == name, Flow.id != flow_id)).first():
                raise PrepworkError(f'There is already a flow called "{name}".')
            fetch(session, Flow, flow_id).name = name

    def datasets(self, flow_id: int) -> list[Dataset]:
        """The wrangled and generated datasets whose home it is."""
        with self._parts.catalog.reading() as session:
            return datasets_of(session, flow_id)

    def schedule(self, flow_id: int, cron: str = "", zone: str = "UTC", *, webhook: str = "", email: str = "") -> Flow:
        """Run it at the times of a cron line, or never; and say whom to tell when an unattended run fails.

        A recipe that no person has run yet is published as it stands.
        """
        cron, webhook, email = " ".join(cron.split()), webhook.strip(), email.strip()
        check_addresses(webhook, email, self._parts.home.team)
        with self._parts.catalog.writing() as session:
            flow, lineages = fetch(session, Flow, flow_id), Lineages(session, self._parts.home)
            flow.next_run_at = next_time(cron, zone, now()) if cron else None
            flow.scheduled_by = self._parts.user
            flow.cron, flow.zone, flow.webhook, flow.email = cron, zone, webhook, email
            for dataset in results_of(session, flow_id) if cron else []:
                dataset.published = dataset.published or lineages.versions(lineages.of(dataset.id))
        return flow

    def loss(self, flow_id: int) -> Loss:
        """What deleting it would take with it."""
        with self._parts.catalog.reading() as session:
            return loss_of(session, fetch(session, Flow, flow_id))

    def delete(self, flow_id: int, *, with_dependents: bool = False) -> None:
        """Into the trash, with its wrangled and generated datasets. Imported ones stay."""
        with self._parts.catalog.writing() as session:
            throw_away(session, fetch(session, Flow, flow_id), self._parts.user, with_dependents=with_dependents)

    def named(self, path: str) -> Flow | Dataset:
        """From `FLOW` or `FLOW/DATASET`. Of flows with the same name, it is the user's own."""
        flows = [flow for flow in self.all() if f"{path}/".startswith(f"{flow.name}/")]
        flows = [flow for flow in flows if flow.owner == self._parts.user and self._parts.catalog.sight.member] or flows
        if len({flow.name for flow in flows}) < len(flows):
            owners = listed(flow.owner for flow in flows)
            raise PrepworkError(f'{owners} each have a flow "{flows[0].name}". Say whose it is, with --user.')
        known: dict[str, Flow | Dataset] = {flow.name: flow for flow in self.all()}
        for flow in flows:
            known |= {flow.name: flow} | {f"{flow.name}/{dataset.name}": dataset for dataset in self.datasets(flow.id)}
        if path not in known:
            raise NotFoundError(f'There is no flow or dataset "{path}".{did_you_mean(path, known)}')
        return known[path]


def datasets_of(session: Session, flow_id: int) -> list[Dataset]:
    own = select(Dataset).where(Dataset.flow_id == fetch(session, Flow, flow_id).id)
    return list(session.exec(own.order_by(col(Dataset.id))))


def new_flow(session: Session, name: str, user: str) -> Flow:
    name = free_name(checked_name(name, "flow"), set(session.exec(select(Flow.name))), "{} {}", first=2)
    return added(session, Flow(name=name, owner=user, scheduled_by=user, created_by=user))
