"""From the catalog's records to the plain description that the engine takes, and inferred types back."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from sqlmodel import Session, col, select

from ..catalog.catalog import added, fetch
from ..catalog.rights import ALL, seeing, sight_of
from ..catalog.tables import Batch, Dataset, DatasetKind, Flow, Job, RecipeVersion, now
from ..engine.lineage import Batches, Lineage, Sampling, Stored
from ..errors import NotFoundError
from ..recipes.recipe import Recipe, Types, types_from_json
from ..storage.options import ReadOptions
from ..storage.source import Source
from ..variables import Variables, in_path
from .home import Home

Versions = dict[str, int]  # recipe versions by dataset id, which is text because this is stored as JSON


def source_of(home: Home, dataset: Dataset, variables: Variables | None = None, as_of: str | None = None) -> Source:
    """Unless `as_of` says otherwise, a sample of a database lasts for the day, or until it is refreshed."""
    places, options = tuple(map(home.place, dataset.files)), ReadOptions.model_validate(dataset.options)
    used = {name: value for name, value in (variables or {}).items() if any(name in in_path(p) for p in places)}
    as_of, fence = as_of or f"{dataset.updated_at} {now():%F}", home.fence.also(*uploads_of(home, dataset))
    return Source(places, options, home.connections, dataset.created_at, as_of, used, fence)


def uploads_of(home: Home, dataset: Dataset) -> list[Path]:
    return [home.root / file for file in dataset.files if home.is_upload(file)]


def all_sources(session: Session, home: Home) -> list[Source]:
    """Everyone's."""
    with seeing(session, ALL):
        imported = session.exec(select(Dataset).where(Dataset.kind == DatasetKind.IMPORTED)).all()
    return [source_of(home, dataset) for dataset in imported]


def variables_of(session: Session, dataset: Dataset) -> dict[str, str]:
    """Those of its own flow."""
    return fetch(session, Flow, dataset.flow_id).variables if dataset.flow_id else {}


def recipe_of(session: Session, version_id: int | None) -> Recipe:
    return Recipe.from_json(fetch(session, RecipeVersion, version_id).recipe)


def batches_of(session: Session, dataset_id: int) -> list[Batch]:
    return list(session.exec(select(Batch).where(Batch.dataset_id == dataset_id).order_by(col(Batch.id))))


def ancestry(session: Session, dataset_id: int) -> Iterator[Dataset]:
    """The dataset, then the one that it is built on, and so on to an imported or generated one."""
    yield (dataset := fetch(session, Dataset, dataset_id))
    while dataset.input_id:
        yield (dataset := input_of(session, dataset, dataset.input_id))


def input_of(session: Session, dataset: Dataset, input_id: int) -> Dataset:
    if found := session.get(Dataset, input_id):
        return found
    why = "was deleted, or is not shared with you" if sight_of(session).member else "was deleted"
    raise NotFoundError(f'"{dataset.name}" is built on a dataset that {why}.')


class Lineages:
    """With the given recipe versions, and else the current ones."""

    def __init__(
        self, session: Session, home: Home, versions: Mapping[str, int] | None = None, *, job: Job | None = None
    ) -> None:
        """A job may set variables, and takes no database's rows from the cache but those that it fetched itself."""
        self._as_of = f"job {job.id} {job.created_at:%F %T.%f}" if job else None
        self._set: dict[str, str] = job.orders.get("variables", {}) if job else {}
        self._session, self._home, self._pinned = session, home, versions or {}
        self._versions: dict[int, RecipeVersion] = {}
        self._built: dict[int, Lineage] = {}
        self._roots: dict[tuple[int, str], Source | Batches] = {}  # flows may read a source with other variables

    def of(self, dataset_id: int) -> Lineage:
        if dataset_id not in self._built:
            self._built[dataset_id] = self._build(fetch(self._session, Dataset, dataset_id))
        return self._built[dataset_id]

    def sampled(self, dataset_id: int) -> Lineage:
        """With the sample that was chosen for it."""
        chosen = fetch(self._session, Dataset, dataset_id).sampling
        return replace(self.of(dataset_id), sampling=Sampling(**chosen)) if chosen else self.of(dataset_id)

    def as_input(self, dataset_id: int, variables: Variables) -> Source | Batches | Lineage:
        dataset = fetch(self._session, Dataset, dataset_id)
        if dataset.kind == DatasetKind.WRANGLED:
            return self.of(dataset_id)
        if dataset.kind == DatasetKind.GENERATED:
            return self._roots.setdefault((dataset.id, ""), self._batches(dataset))
        source = source_of(self._home, dataset, variables, self._as_of)
        return self._roots.setdefault((dataset.id, str(source.variables)), source)

    def _others(self, datasets: Mapping[str, int]) -> dict[str, Lineage]:
        """Less those that are not there for this user, so that only the steps that want them break."""
        found = {}
        for name, id in datasets.items():
            with suppress(NotFoundError):
                found[name] = self.of(id)
        return found

    @property
    def read(self) -> set[int]:
        """The datasets that it has been asked for so far, with all that they are made from."""
        return {*self._built, *(id for id, _ in self._roots)}

    def versions(self, lineage: Lineage) -> Versions:
        ids = (node.id for node in lineage.walk() if isinstance(node, Lineage))
        return {str(id): self._versions[id].id for id in ids if id in self._versions}

    def roots(self, lineage: Lineage) -> list[tuple[int, Source | Batches]]:
        """The imported and generated datasets that it is made from, with their ids; its own source first."""
        ids = {id(root): dataset_id for (dataset_id, _), root in self._roots.items()}
        return [(ids[id(node)], node) for node in lineage.walk() if not isinstance(node, Lineage)]

    def on(self, dataset: Dataset, recipe: Recipe, input_id: int) -> Lineage:
        """A wrangled dataset with this recipe and input."""
        variables = variables_of(self._session, dataset) | self._set
        upstream = self.as_input(input_of(self._session, dataset, input_id).id, variables)
        read = {name for entry in recipe.entries if entry.enabled for name in entry.step.datasets()}
        others = self._others({name: id for name, id in recipe.datasets.items() if name in read})
        return Lineage(upstream, recipe, dataset.name, dataset.id, others, variables)

    def _build(self, dataset: Dataset) -> Lineage:
        if dataset.kind != DatasetKind.WRANGLED:
            return Lineage(self.as_input(dataset.id, self._set), name=dataset.name, id=dataset.id)
        version = fetch(self._session, RecipeVersion, self._pinned.get(str(dataset.id), dataset.version_id))
        self._versions[dataset.id] = version
        return self.on(dataset, Recipe.from_json(version.recipe), version.input_id)

    def _batches(self, dataset: Dataset) -> Batches:
        parts = (
            Stored(
                self._home.batches(dataset.id) / batch.file,
                batch.rows,
                batch.content,
                tuple(batch.origins),
                {path: datetime.fromisoformat(moment) for path, moment in batch.imported.items()},
                batch.id,
            )
            for batch in batches_of(self._session, dataset.id)
            if not batch.suspended
        )
        columns = types_from_json({name: words or ["String"] for name, words in dataset.columns.items()})
        return Batches(tuple(parts), columns)


def freeze(session: Session, version_id: int | None, inferred: Mapping[str, Types]) -> int:
    """A version with inferred types written in, which takes the other's place if that is still the current one.

    Nobody edited the recipe, so it takes no right, there is nothing to undo, and no editor goes stale.
    """
    version = fetch(session, RecipeVersion, version_id)
    frozen = Recipe.from_json(version.recipe).freeze(inferred).to_json()
    if frozen == version.recipe:
        return version.id
    with seeing(session, ALL):
        successor = added(session, RecipeVersion(**version.model_dump(exclude={"id", "recipe"}), recipe=frozen))
        dataset = fetch(session, Dataset, version.dataset_id)
        if dataset.version_id == version.id:
            dataset.version_id = successor.id
    return successor.id


def freeze_all(session: Session, versions: Versions, inferred: Mapping[int, Mapping[str, Types]]) -> Versions:
    return {id: freeze(session, version, inferred.get(int(id), {})) for id, version in versions.items()}
