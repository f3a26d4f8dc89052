"""A table of links and plain text, for lists of datasets and jobs."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from core.workspace.datasets import DatasetKind

from .shell import component, follow

ICONS = {DatasetKind.IMPORTED: "description", DatasetKind.WRANGLED: "receipt_long", DatasetKind.GENERATED: "stacks"}

_listing = component("listing")


def page_of(kind: DatasetKind) -> str:
    return "transformer" if kind == DatasetKind.WRANGLED else "dataset_details"


@dataclass(frozen=True)
class Cell:
    text: str
    link: str | None = None
    action: str | None = None  # in place of a link
    icon: str | None = None
    note: str | None = None
    tone: Literal["good", "bad", "waiting"] | None = None


def listing(
    label: str,
    headings: Sequence[str],
    rows: Sequence[Sequence[Cell | str]],
    *,
    sorts: Mapping[str, str] | None = None,
    sort_by: str | None = None,
    descending: bool = False,
) -> str | None:
    """Returns the sort key of a heading, or the action of a cell, that was just clicked."""
    data = {
        "label": label,
        "headings": [{"title": title, "sort": (sorts or {}).get(title)} for title in headings],
        "rows": [[asdict(cell) if isinstance(cell, Cell) else {"text": cell} for cell in row] for row in rows],
        "sort_by": sort_by,
        "descending": descending,
    }
    event = _listing(key=f"listing-{label}", data=data, on_event_change=lambda: None).event or {}
    if "link" in event:
        follow(event["link"])
    return event.get("sort") or event.get("action")
