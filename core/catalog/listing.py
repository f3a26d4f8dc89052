"""The Datasets page's query: one page of rows, however many datasets there are."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePath
from typing import Any, Literal

from sqlalchemy import case, func, or_, select
from sqlalchemy.orm import aliased
from sqlmodel import Session, col

from .tables import Dataset, DatasetKind, Flow, Link

SortBy = Literal["kind", "name", "in_flows", "source", "updated_at"]

UPLOADED, THIS_MACHINE = "Uploaded", "This machine"


@dataclass(frozen=True)
class Listed:
    id: int
    kind: DatasetKind
    name: str
    folder: str
    in_flows: int
    source: str  # its flow, or an imported dataset's datastore
    updated_at: datetime
    files: list[str]
    owner: str

    @property
    def title(self) -> str:
        """With the extension of a single file, whatever the dataset has been renamed to."""
        extension = PurePath(self.files[0]).suffix if len(self.files) == 1 else ""
        return self.name if self.name.lower().endswith(extension.lower()) else self.name + extension


def list_datasets(
    session: Session,
    *,
    kind: DatasetKind | None = None,
    search: str = "",
    folder: str | None = None,
    sort_by: SortBy = "updated_at",
    descending: bool = True,
    offset: int = 0,
    limit: int | None = None,
) -> tuple[list[Listed], int]:
    """The rows, and how many there are without `offset` and `limit`."""
    user = aliased(Dataset)
    flows = select(func.count(col(user.flow_id).distinct())).select_from(user)
    flows_using = flows.join(Link, col(Link.dataset_id) == user.id).where(col(Link.other_id) == Dataset.id)
    other_flows = flows_using.where(col(user.flow_id).is_distinct_from(Dataset.flow_id)).scalar_subquery()
    in_flows = other_flows + case((col(Dataset.flow_id).is_(None), 0), else_=1)
    connection = col(Dataset.options)["connection"].as_string()
    source = func.coalesce(Flow.name, connection, case((col(Dataset.uploaded), UPLOADED), else_=THIS_MACHINE))
    conditions: list[Any] = [col(Dataset.kind) == kind] if kind else []
    if folder is not None:
        conditions.append(
            or_(col(Dataset.folder) == folder, col(Dataset.folder).startswith(f"{folder}/", autoescape=True))
        )
    searched = func.lower(col(Dataset.name) + " " + Dataset.description + " " + Dataset.folder + " " + source)
    conditions += [searched.contains(word, autoescape=True) for word in search.lower().split()]
    shown = col(Dataset.id), col(Dataset.kind), col(Dataset.name), col(Dataset.folder)
    more = col(Dataset.updated_at), col(Dataset.files), col(Dataset.owner)
    query = select(*shown, in_flows, source, *more).outerjoin(Flow).where(*conditions)
    keys: dict[str, Any] = {"name": func.lower(Dataset.name), "in_flows": in_flows, "source": func.lower(source)}
    key = keys[sort_by] if sort_by in keys else getattr(Dataset, sort_by)
    page = query.order_by(key.desc() if descending else key, col(Dataset.id).desc()).offset(offset).limit(limit)
    total = session.scalar(select(func.count()).select_from(query.subquery()))
    return [Listed(*row) for row in session.execute(page)], total or 0
