"""A flow's datasets and what passes between them. A node opens its page."""

from collections.abc import Sequence

from core.workspace.flow_graph import Edge, Node

from .listing import ICONS, page_of
from .shell import component, follow, href

_graph = component("graph")


def graph(nodes: Sequence[Node], edges: Sequence[Edge]) -> None:
    data = {
        "nodes": [
            vars(node) | {"icon": ICONS[node.kind], "link": href(page_of(node.kind), id=node.id)} for node in nodes
        ],
        "edges": [vars(edge) for edge in edges],
    }
    if opened := _graph(key="graph", data=data, on_open_change=lambda: None).open:
        follow(opened)
