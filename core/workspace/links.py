"""How datasets refer to each other: making them, naming them in steps, and keeping them free of circles."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress

from sqlmodel import Session, col, delete, select

from ..catalog.catalog import added, fetch
from ..catalog.rights import ALL, ALL_AND_TRASH, require, seeing, sight_of
from ..catalog.tables import Dataset, DatasetKind, Flow, Link, RecipeVersion, Role
from ..errors import ForbiddenError, NotFoundError, PrepworkError
from ..jobs.home import Home
from ..jobs.lineages import Lineages, ancestry, recipe_of
from ..jobs.refreshing import live_branches
from ..matching import did_you_mean, free_name
from ..recipes.recipe import Entry, Recipe
from ..steps.branchout import BranchOut
from .parts import checked_name

LONGEST_CHAIN = 100


def names_in(session: Session, flow_id: int | None) -> set[str]:
    return set(session.exec(select(Dataset.name).where(Dataset.flow_id == flow_id)))


def generated_name(session: Session, flow_id: int | None, wanted: str) -> str:
    """Unlike any other generated dataset's, and any in the flow."""
    taken = {
        *names_in(session, flow_id),
        *session.exec(select(Dataset.name).where(Dataset.kind == DatasetKind.GENERATED)),
    }
    return free_name(checked_name(wanted, "dataset"), taken, "{} {}", first=2)


def new_generated(session: Session, flow_id: int | None, folder: str, name: str, user: str) -> Dataset:
    name = generated_name(session, flow_id, name)
    return _in_flow(session, flow_id, DatasetKind.GENERATED, name, folder, user)


def _in_flow(session: Session, flow_id: int | None, kind: DatasetKind, name: str, folder: str, user: str) -> Dataset:
    owner = fetch(session, Flow, flow_id).owner
    return added(session, Dataset(kind=kind, name=name, folder=folder, flow_id=flow_id, owner=owner, created_by=user))


def new_wrangled(session: Session, input_id: int, flow_id: int | None, name: str, user: str) -> Dataset:
    upstream, *above = ancestry(session, input_id)
    if len(above) >= LONGEST_CHAIN:
        raise PrepworkError(f"Up to {LONGEST_CHAIN} datasets can be built one on another.")
    name = free_name(checked_name(name or upstream.stem, "dataset"), names_in(session, flow_id), "{} {}", first=2)
    dataset = _in_flow(session, flow_id, DatasetKind.WRANGLED, name, upstream.folder, user)
    save_version(session, dataset, Recipe(), upstream.id, user)
    return dataset


def save_version(session: Session, dataset: Dataset, recipe: Recipe, input_id: int, user: str) -> None:
    version = RecipeVersion(
        dataset_id=dataset.id,
        previous_id=dataset.version_id,
        input_id=input_id,
        recipe=recipe.to_json(),
        created_by=user,
    )
    make_current(session, dataset, added(session, version))


def make_current(session: Session, dataset: Dataset, version: RecipeVersion) -> None:
    if not session.get(Dataset, version.input_id):
        raise PrepworkError(
            "The dataset that this recipe was built on then has been deleted, or is not shared with you."
        )
    dataset.version_id, dataset.input_id = version.id, version.input_id
    links = _links(recipe_of(session, version.id), version.input_id)
    with seeing(session, ALL_AND_TRASH):
        session.exec(delete(Link).where(col(Link.dataset_id) == dataset.id))
        for other_id, writes in links:
            if session.get(Dataset, other_id):
                session.add(
                    Link(dataset_id=dataset.id, other_id=other_id, writes=writes, created_by=version.created_by)
                )
    if version.previous_id:  # nothing can lead back to a new dataset
        refuse_circles(session, dataset, recipe_of(session, version.id), version.input_id)


def _links(recipe: Recipe, input_id: int) -> set[tuple[int, bool]]:
    """Each other dataset, and whether the recipe writes it."""
    named = ((name, isinstance(entry.step, BranchOut)) for entry in recipe.entries for name in entry.datasets)
    return {(input_id, False)} | {(recipe.datasets[name], writes) for name, writes in named if name in recipe.datasets}


def refuse_circles(session: Session, dataset: Dataset, recipe: Recipe, input_id: int) -> None:
    """If rows would flow from the dataset back into it, with this recipe and input."""
    links = [(dataset.id, *link) for link in _links(recipe, input_id)]
    with seeing(session, ALL):
        links += session.exec(select(Link.dataset_id, Link.other_id, Link.writes).where(Link.dataset_id != dataset.id))
    feeds = defaultdict(set)
    for own, other, writes in links:
        feeds[own if writes else other].add(other if writes else own)
    for branch in live_branches(session):  # what was published goes on running, whatever was edited since
        for read in branch.reads:
            feeds[read].add(branch.target_id)
    paths, reached = [[dataset.id]], set[int]()
    for path in paths:
        for next_id in sorted(feeds[path[-1]] - reached):
            if next_id == dataset.id:
                on_the_way = (session.get(Dataset, id) for id in [*path, next_id])
                names = " → ".join(other.name if other else "…" for other in on_the_way)
                raise PrepworkError(f"The data would go round in a circle: {names}.")
            reached.add(next_id)
            paths.append([*path, next_id])


def require_all_that_runs(session: Session, home: Home, datasets: Sequence[Dataset]) -> None:
    """Outputs and variables count at once, also in runs with another's rights. So they need all in sight."""
    if not sight_of(session).member:
        return
    with seeing(session, ALL):
        ids = {dataset.id for dataset in datasets}
        read = {id for branch in live_branches(session) if branch.dataset_id in ids for id in branch.reads}
        for dataset, versions in ((each, versions) for each in datasets for versions in ({}, each.published)):
            with suppress(NotFoundError):
                (lineages := Lineages(session, home, versions)).of(dataset.id)
            read |= lineages.read
        read = {id for id in read if session.get(Dataset, id)}
    if not all(session.get(Dataset, id) for id in read):
        raise ForbiddenError("This reads a dataset that is not shared with you, so you cannot change how it runs.")


def find_named(
    session: Session, dataset: Dataset, recipe: Recipe, entry: Entry, chosen: Mapping[str, int]
) -> dict[str, int]:
    """The datasets behind a step's names: as chosen, as the recipe already has them, or as the catalog calls them.

    A Branch Out's name that means no dataset yet is left out.
    """
    found, writes = {}, isinstance(entry.step, BranchOut)
    for name in entry.datasets:
        known = session.get(Dataset, chosen.get(name) or recipe.datasets.get(name) or 0)
        if other := known or _called(session, dataset, name, writes):
            if writes and other.kind != DatasetKind.GENERATED:
                raise PrepworkError(f'"{other.name}" was not made by Branch Out or Crosstab, so it cannot take rows.')
            require(session, Role.EDITOR if writes else Role.VIEWER, other)
            found[name] = other.id
    return found


def _called(session: Session, dataset: Dataset, name: str, writes: bool) -> Dataset | None:
    candidates = session.exec(select(Dataset).where(col(Dataset.name).startswith(name, autoescape=True))).all()
    candidates = [c for c in candidates if name in (c.name, c.stem) and (c.kind == DatasetKind.GENERATED or not writes)]

    def distance(other: Dataset) -> tuple[bool, ...]:
        return other.id == dataset.id, other.flow_id != dataset.flow_id, other.kind == DatasetKind.IMPORTED

    nearest = [c for c in candidates if distance(c) == min(map(distance, candidates))]
    if len(nearest) > 1:
        raise PrepworkError(f'several datasets are called "{name}". Search for the step instead, and pick one there.')
    if not nearest and not writes:
        raise PrepworkError(f'no dataset "{name}".{did_you_mean(name, session.exec(select(Dataset.name)))}')
    return next(iter(nearest), None)
