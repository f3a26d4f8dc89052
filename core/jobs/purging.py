"""Deleting for good what is in the trash."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from sqlmodel import Session, col, delete, select

from ..catalog.catalog import Catalog
from ..catalog.rights import ALL_AND_TRASH, seeing
from ..catalog.tables import Dataset, DatasetKind, Deletion, Flow, now
from ..engine.samples import Samples
from ..engine.staging import Staging
from ..storage.source import Source
from .home import Home
from .leftovers import clear_leftovers
from .lineages import all_sources, source_of

KEPT_FOR = timedelta(days=30)


def expired(session: Session) -> Sequence[int]:
    return session.exec(select(Deletion.id).where(Deletion.created_at < now() - KEPT_FOR)).all()


def purge(home: Home, catalog: Catalog, samples: Samples, deletion_ids: Collection[int]) -> None:
    """With their jobs' results, and the workspace's copies of their data."""
    with catalog.writing() as session, seeing(session, ALL_AND_TRASH):
        flows = select(Flow.id).where(col(Flow.deletion_id).in_(deletion_ids))
        doomed = col(Dataset.deletion_id).in_(deletion_ids) | col(Dataset.flow_id).in_(flows)
        imported = session.exec(select(Dataset).where(doomed, Dataset.kind == DatasetKind.IMPORTED))
        sources = [source_of(home, dataset) for dataset in imported]
        session.exec(delete(Dataset).where(doomed))
        session.exec(delete(Flow).where(col(Flow.deletion_id).in_(deletion_ids)))
        held = (select(id).where(id.is_not(None)) for id in (col(Dataset.deletion_id), col(Flow.deletion_id)))
        session.exec(delete(Deletion).where(*(col(Deletion.id).not_in(ids) for ids in held)))
    with catalog.writing() as session:  # files go only once the records surely have
        clear_leftovers(session, home)
        unstage(session, home, sources)
    samples.purge()


def unstage(session: Session, home: Home, sources: Sequence[Source]) -> None:
    """Remove the cache's copies of what these read, where no dataset points at it any more."""
    in_use = {place for source in all_sources(session, home) for place in source.places}
    for source in sources:
        for location in {*source.places, *(file.location for file in source.present)} - in_use:
            Staging(home.staged).purge(location)
