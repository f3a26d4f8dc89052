"""Sharing flows and datasets. To see a recipe's rows, one must be allowed to see all that it reads."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select, update

from ..catalog.catalog import added, fetch
from ..catalog.rights import ALL, ALL_AND_TRASH, Sight, may, require, role_of, seeing
from ..catalog.tables import EVERYONE, Branch, Dataset, Deletion, Flow, Link, Role, Share
from ..errors import PrepworkError
from ..logs import log
from .flows import datasets_of
from .parts import Parts

__all__ = ["EVERYONE", "Role", "Shared", "Sharing"]

Thing = Flow | Dataset


@dataclass(frozen=True)
class Shared:
    member: str
    role: Role
    through: str = ""  # the flow or dataset with which it was shared, if not by itself


class Sharing:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    def role(self, thing: Thing) -> Role | None:
        with self._parts.catalog.reading() as session:
            return role_of(session, _anew(session, thing))

    def may_edit(self, thing: Thing) -> bool:
        return not self._parts.catalog.sight.member or self.role(thing) in (Role.EDITOR, Role.OWNER)

    def shares(self, thing: Thing) -> list[Shared]:
        """Who has it beside its owner, for its owner to see."""
        with self._parts.catalog.reading() as session:
            require(session, Role.OWNER, thing := _anew(session, thing))
            with seeing(session, ALL_AND_TRASH):
                return [
                    Shared(s.member, Role(s.role), _through(session, s, thing)) for s in _all_shares(session, thing)
                ]

    def share(self, thing: Thing, member: str, role: Role | str) -> list[Dataset]:
        """With a member, or with `*` for all. They may then also view what it reads, as far as that is yours.

        Returns what it reads that they still cannot see, which only its own owner can share.
        """
        member = self._member(member)
        if role not in (Role.VIEWER, Role.EDITOR):
            raise PrepworkError("Share it with a viewer or an editor.")
        with self._parts.catalog.writing() as session:
            require(session, Role.OWNER, thing := _anew(session, thing))
            if member == thing.owner:
                raise PrepworkError(f"{member} owns it.")
            _withdraw(session, _own_shares(session, thing), member)
            share = self._add(session, thing, member, Role(role))
            self._share_what_it_reads(session, thing, member, share.id)
            log.info("%s shared %s with %s as %s.", self._parts.user, _named(thing), member, role)
            return _unseen(session, _read_by(session, thing), member)

    def unshare(self, thing: Thing, member: str) -> None:
        """With all that came along with it. Their jobs on it stop running, and their results are hidden."""
        with self._parts.catalog.writing() as session:
            require(session, Role.OWNER, thing := _anew(session, thing))
            _withdraw(session, session.exec(select(Share).where(_of(thing))), member.strip().lower())
        log.info("%s stopped sharing %s with %s.", self._parts.user, _named(thing), member)

    def withheld(self, thing: Thing) -> list[Dataset]:
        """Your datasets that it reads, and that some of those who have it cannot see."""
        if not self._parts.catalog.sight.member:
            return []
        with self._parts.catalog.reading() as session:
            thing = _anew(session, thing)
            others = [member for member in _people(session, thing) if member != self._parts.user]
            own = [d for d in _read_by(session, thing) if may(session, Role.OWNER, d)] if others else []
            return list({d.id: d for member in others for d in _unseen(session, own, member)}.values())

    def share_withheld(self, thing: Thing) -> None:
        with self._parts.catalog.writing() as session:
            for member, share_id in _people(session, thing := _anew(session, thing)).items():
                self._share_what_it_reads(session, thing, member, share_id)

    def hand_over(self, old: str, new: str) -> int:
        """All that one user owns, schedules and publishes. Returns how many flows and datasets that is."""
        self._parts.require_machine()
        if (new := self._member(new)) == EVERYONE:
            raise PrepworkError("Hand it over to one member.")
        held = (
            (Flow, "owner"),
            (Dataset, "owner"),
            (Deletion, "owner"),
            (Flow, "scheduled_by"),
            (Branch, "published_by"),
        )
        with self._parts.catalog.writing() as session:
            changes = (update(table).filter_by(**{name: old}).values({name: new}) for table, name in held)
            return sum([session.exec(change).rowcount for change in changes][:2])

    def _share_what_it_reads(self, session: Session, thing: Thing, member: str, part_of: int | None) -> None:
        for dataset in _read_by(session, thing):
            has_it = member == dataset.owner or any(
                share.member == member and share.part_of == part_of for share in _all_shares(session, dataset)
            )
            if not has_it and may(session, Role.OWNER, dataset):
                self._add(session, dataset, member, Role.VIEWER, part_of)

    def _add(self, session: Session, thing: Thing, member: str, role: Role, part_of: int | None = None) -> Share:
        share = Share(member=member, role=role, part_of=part_of, created_by=self._parts.user)
        share.flow_id, share.dataset_id = (thing.id, None) if isinstance(thing, Flow) else (None, thing.id)
        with seeing(session, ALL):
            return added(session, share)

    def _member(self, given: str) -> str:
        if not (team := self._parts.home.team):
            raise PrepworkError("This workspace has no team: see docs/deployment.md.")
        if (member := given.strip().lower()) != EVERYONE and not team.admits(member):
            raise PrepworkError(f'"{given}" is not a member. Give the email address with which they sign in.')
        return member


def _anew(session: Session, thing: Thing) -> Thing:
    return fetch(session, Flow, thing.id) if isinstance(thing, Flow) else fetch(session, Dataset, thing.id)


def _named(thing: Thing) -> str:
    return f"{type(thing).__name__.lower()} {thing.id}"


def _of(thing: Thing) -> ColumnElement[bool]:
    return col(Share.flow_id if isinstance(thing, Flow) else Share.dataset_id) == thing.id


def _own_shares(session: Session, thing: Thing) -> Iterable[Share]:
    return session.exec(select(Share).where(_of(thing), col(Share.part_of).is_(None)))


def _all_shares(session: Session, thing: Thing) -> list[Share]:
    of_flow = col(Share.flow_id) == (thing.flow_id or 0 if isinstance(thing, Dataset) else 0)
    return list(session.exec(select(Share).where(_of(thing) | of_flow).order_by(Share.member, col(Share.id))))


def _people(session: Session, thing: Thing) -> dict[str, int | None]:
    """Who has it, and by which share."""
    return {share.member: share.id for share in _all_shares(session, thing)} | {thing.owner: None}


def _withdraw(session: Session, shares: Iterable[Share], member: str) -> None:
    with seeing(session, ALL):
        session.exec(delete(Share).where(col(Share.id).in_([share.id for share in shares if share.member == member])))


def _through(session: Session, share: Share, thing: Thing) -> str:
    while share.part_of:
        share = fetch(session, Share, share.part_of)
    source = fetch(session, Flow, share.flow_id) if share.flow_id else fetch(session, Dataset, share.dataset_id)
    return "" if source is thing else source.name


def _read_by(session: Session, thing: Thing) -> list[Dataset]:
    """From outside it, however indirectly."""
    ids = [thing.id] if isinstance(thing, Dataset) else [own.id for own in datasets_of(session, thing.id)]
    inside, reads = len(ids), select(Link.other_id).where(~col(Link.writes))
    while more := set(session.exec(reads.where(col(Link.dataset_id).in_(ids)))) - {*ids}:
        ids += sorted(more)
    return [fetch(session, Dataset, id) for id in ids[inside:]]


def _unseen(session: Session, datasets: list[Dataset], member: str) -> list[Dataset]:
    with seeing(session, Sight(member)):
        return [dataset for dataset in datasets if not role_of(session, dataset)]
