"""A flow as a graph: what feeds what, and what needs attention."""

from dataclasses import dataclass
from graphlib import TopologicalSorter

from sqlmodel import col, select

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, DatasetKind, Flow, Link
from ..errors import PrepworkError
from ..jobs.lineages import batches_of, recipe_of
from ..wording import counted
from .branches import Branches
from .flows import datasets_of
from .outputs import Outputs
from .parts import Parts


@dataclass(frozen=True)
class Node:
    id: int
    kind: DatasetKind
    name: str
    detail: str
    problem: str | None
    is_broken: bool  # else its problem is only that it is out of date
    column: int
    row: int

    @property
    def named_problem(self) -> str:
        """Says whose it is, once."""
        problem, namings = self.problem or "", (f'"{self.name}"', f"{self.name}:", f"{self.name} ")
        return problem if problem.startswith(namings) else f"{self.name}: {problem}"


@dataclass(frozen=True)
class Edge:
    start: int
    end: int
    label: str = ""


def flow_graph(parts: Parts, flow_id: int) -> tuple[list[Node], list[Edge]]:
    """Its own datasets, and those of elsewhere that they use or that write into them."""
    with parts.catalog.reading() as session:
        own = {dataset.id: dataset for dataset in datasets_of(session, flow_id)}
        writers = select(Link).where(col(Link.writes), col(Link.other_id).in_(own), col(Link.dataset_id).not_in(own))
        edges = [Edge(link.dataset_id, link.other_id, "branchout") for link in session.exec(writers)]
        details = {}
        for dataset in (dataset for dataset in own.values() if dataset.input_id):
            recipe = recipe_of(session, dataset.version_id)
            details[dataset.id] = counted(len(recipe.entries), "step")
            if source := session.get(Dataset, dataset.input_id):
                edges.append(Edge(source.id, dataset.id))
            for entry, name in ((each, name) for each in recipe.entries for name in each.datasets):
                if other := session.get(Dataset, recipe.datasets[name]):
                    ends = (other.id, dataset.id) if name in entry.step.datasets() else (dataset.id, other.id)
                    edges.append(Edge(*ends, entry.step.verb))
        datasets = own | {id: fetch(session, Dataset, id) for edge in edges for id in (edge.start, edge.end)}
        for dataset in datasets.values():
            if dataset.flow_id not in (None, flow_id):
                details[dataset.id] = f"In {fetch(session, Flow, dataset.flow_id).name}"
            elif dataset.kind == DatasetKind.GENERATED:
                details[dataset.id] = counted(len(batches_of(session, dataset.id)), "batch", "batches")
    edges, nodes = list(dict.fromkeys(edges)), []
    for id, (column, row) in _places(sorted(datasets), edges).items():
        problem, is_broken = _problem(parts, datasets[id])
        dataset = datasets[id]
        nodes.append(Node(id, dataset.kind, dataset.name, details.get(id, "Imported"), problem, is_broken, column, row))
    return nodes, edges


def _problem(parts: Parts, dataset: Dataset) -> tuple[str | None, bool]:
    if dataset.kind == DatasetKind.GENERATED:
        return None, False
    try:
        _, broken = parts.samples.after(parts.lineage(dataset.id))
    except PrepworkError as error:
        return str(error), True
    if broken:
        return str(broken).partition("\n")[0], True
    conditions = [s.condition for s in Branches(parts).standings(dataset.id).values()] if dataset.input_id else []
    worst = next((c for c in ("failed", "target deleted", "out of date", "not run yet") if c in conditions), None)
    if not worst and dataset.outputs and Outputs(parts).are_behind(dataset.id):
        return "Outputs: out of date", False
    return worst and f"Branch Out: {worst}", worst in ("failed", "target deleted")


def _places(ids: list[int], edges: list[Edge]) -> dict[int, tuple[int, int]]:
    """Each in the column after its last feeder, and as nearly level with its feeders as there is room."""
    feeders = {id: [edge.start for edge in edges if edge.end == id] for id in ids}
    places: dict[int, tuple[int, int]] = {}
    for id in TopologicalSorter(feeders).static_order():
        column = max((places[feeder][0] + 1 for feeder in feeders[id]), default=0)
        row = places[feeders[id][0]][1] if feeders[id] else 0
        while (column, row) in places.values():
            row += 1
        places[id] = column, row
    return places
