"""Where a job's work is done: on this machine, or on a cluster."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from ..steps import Step
from ..steps.joining import Keyed
from ..steps.sort import Sort
from ..steps.step import WholeTable
from ..storage import outputs, writers
from ..storage.connections import require_extra
from ..table import Table
from .accounts import AccountedRun
from .lineage import Lineage
from .runs import Run

Result = TypeVar("Result")


class Machine:
    """This one."""

    def __init__(self) -> None:
        self.run: Callable[..., Run] = Run
        self.accounted_run: Callable[..., AccountedRun] = AccountedRun
        self.writer: outputs.Writer = outputs.writing

    def store(self, table: Table, path: Path) -> None:
        writers.table_sink(table, path).collect()

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Something that reads all rows of a stored file, and has little to say about them."""
        return function(*arguments)


@contextmanager
def machine_at(cluster: str | None) -> Iterator[Machine]:
    """The cluster whose scheduler has this address, or with none this machine."""
    if not cluster:
        yield Machine()
        return
    require_extra("cluster", "distributed", "A cluster")
    from .cluster.parts import Spread
    from .cluster.runs import Cluster
    from .cluster.workers import connected

    with connected(cluster) as workers, (spread := Spread(workers)).in_use():
        yield Cluster(spread)


def joins_by_key(step: Step) -> bool:
    return isinstance(step, Keyed) and not step.fuzzy and {each.sign for each in step.conditions} == {"=="}


def gathers(step: Step) -> bool:
    """Whether a cluster must bring all rows to one worker for it."""
    return isinstance(step.locality(), WholeTable) and not isinstance(step, Sort) and not joins_by_key(step)


def gathering_steps(lineage: Lineage) -> list[str]:
    """What is to be said of those before a run on a cluster."""
    return [
        f"{place} gathers all rows on one worker, which must have the memory for them."
        for node in lineage.walk()
        if isinstance(node, Lineage)
        for _, entry, place in node.placed_steps(is_main=node is lineage)
        if gathers(entry.step)
    ]
