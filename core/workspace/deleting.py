"""Deleting datasets, and saying first what that takes with it."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session, col, select

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, DatasetKind, Job, Link
from ..errors import PrepworkError
from ..jobs.lineages import source_of
from ..wording import listed
from .parts import Parts
from .uploads import release


@dataclass(frozen=True)
class Loss:
    dependents: list[Dataset]  # are built on them, and would go too
    affected: list[Dataset]  # name them in a step, which would break
    results: int  # of jobs


def users_of(session: Session, ids: Sequence[int]) -> list[Dataset]:
    users = select(Link.dataset_id).where(col(Link.other_id).in_(ids))
    return list(session.exec(select(Dataset).where(col(Dataset.id).in_(users)).order_by(col(Dataset.id))))


def loss_of(session: Session, datasets: Sequence[Dataset]) -> Loss:
    ids = [dataset.id for dataset in datasets]
    dependents: list[Dataset] = []
    while level := session.exec(
        select(Dataset).where(col(Dataset.input_id).in_(ids), col(Dataset.id).not_in(ids))
    ).all():
        dependents += level
        ids += [dataset.id for dataset in level]
    results = sum(job.has_result for job in _jobs_of(session, ids))
    return Loss(dependents, [user for user in users_of(session, ids) if user.id not in ids], results)


def delete_datasets(parts: Parts, ids: Sequence[int], *, with_dependents: bool) -> None:
    with parts.catalog.writing() as session:
        datasets = [fetch(session, Dataset, id) for id in ids]
        loss = loss_of(session, datasets)
        if (loss.dependents or loss.affected) and not with_dependents:
            names = listed(f'"{other.name}"' for other in loss.dependents + loss.affected)
            raise PrepworkError(f"Nothing was deleted, because these depend on it: {names}.")
        datasets += loss.dependents
        jobs = _jobs_of(session, [dataset.id for dataset in datasets])
        for dataset in datasets:
            dataset.input_id = None  # so that the order does not matter
        session.flush()
        for dataset in datasets:
            session.delete(dataset)
    with parts.catalog.reading() as session:  # files go only once the records surely have
        release(parts, session, [source_of(parts.home, d) for d in datasets if d.kind == DatasetKind.IMPORTED])
    for folder in [*(parts.home.job(job.id) for job in jobs), *(parts.home.batches(d.id) for d in datasets)]:
        shutil.rmtree(folder, ignore_errors=True)
    parts.samples.purge()


def _jobs_of(session: Session, ids: Sequence[int]) -> list[Job]:
    return list(session.exec(select(Job).where(col(Job.dataset_id).in_(ids))))
