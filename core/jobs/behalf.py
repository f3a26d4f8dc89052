"""A job has the rights of the person for whom it runs, as they are when it starts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from sqlmodel import Session

from ..catalog.catalog import fetch
from ..catalog.rights import ALL, Sight, require, seeing
from ..catalog.tables import Dataset, Job, JobRead, Role
from ..errors import ForbiddenError
from .home import Home
from .lineages import Lineages
from .team import is_address


def sight_for(session: Session, home: Home, job: Job) -> Sight:
    """One that was started on the machine itself runs for its dataset's owner."""
    if not (team := home.team):
        return ALL
    member = next(filter(is_address, (job.created_by, fetch(session, Dataset, job.dataset_id).owner)), None)
    if member and not team.admits(member):
        raise ForbiddenError(f"This job runs for {member}, who is no longer a member.")
    return Sight(member)


@contextmanager
def reading_for(
    session: Session, home: Home, job: Job, versions: Mapping[str, int] | None = None, *, afresh: bool = True
) -> Iterator[Lineages]:
    """Notes which datasets it reads: only those who may see them all may see the job."""
    with seeing(session, sight_for(session, home, job)):
        require(session, Role.EDITOR, fetch(session, Dataset, job.dataset_id))
        yield (lineages := Lineages(session, home, versions, job=job if afresh else None))
    session.add_all(JobRead(job_id=job.id, dataset_id=id, created_by=job.created_by) for id in lineages.read)
