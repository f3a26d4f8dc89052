"""Flows: datasets that work together."""

from sqlmodel import Session, col, func, select

from ..catalog.catalog import added, fetch
from ..catalog.tables import Dataset, Flow
from ..errors import NotFoundError, PrepworkError
from ..matching import did_you_mean, free_name
from .parts import Parts, checked_name

__all__ = ["Flow", "Flows"]


class Flows:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def get(self, flow_id: int) -> Flow:
        with self._parts.catalog.reading() as session:
            return fetch(session, Flow, flow_id)

    def all(self) -> list[Flow]:
        with self._parts.catalog.reading() as session:
            return list(session.exec(select(Flow).order_by(func.lower(Flow.name))))

    def create(self, name: str) -> Flow:
        """A name that is taken gets a number."""
        with self._parts.catalog.writing() as session:
            return new_flow(session, name, self._parts.user)

    def datasets(self, flow_id: int) -> list[Dataset]:
        """The wrangled datasets whose home it is."""
        with self._parts.catalog.reading() as session:
            return list(session.exec(select(Dataset).where(Dataset.flow_id == flow_id).order_by(col(Dataset.id))))

    def results_named(self, path: str) -> list[Dataset]:
        """For `FLOW/DATASET` that dataset, and for `FLOW` those of its datasets that no other in it is built on."""
        known = []
        for flow in self.all():
            known.append(flow.name)
            if path == flow.name:
                datasets = self.datasets(flow.id)
                if not datasets:
                    raise PrepworkError(f'The flow "{path}" has no datasets.')
                return [dataset for dataset in datasets if all(other.input_id != dataset.id for other in datasets)]
            if path.startswith(f"{flow.name}/"):
                by_path = {f"{flow.name}/{dataset.name}": dataset for dataset in self.datasets(flow.id)}
                if path in by_path:
                    return [by_path[path]]
                known += by_path
        raise NotFoundError(f'There is no flow or dataset "{path}".{did_you_mean(path, known)}')


def new_flow(session: Session, name: str, user: str) -> Flow:
    name = free_name(checked_name(name, "flow"), set(session.exec(select(Flow.name))), "{} {}", first=2)
    return added(session, Flow(name=name, created_by=user))
