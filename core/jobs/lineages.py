"""From the catalog's records to the plain description that the engine takes, and inferred types back."""

from collections.abc import Iterator, Mapping

from sqlmodel import Session

from ..catalog.catalog import added, fetch
from ..catalog.tables import Dataset, DatasetKind, RecipeVersion
from ..engine.lineage import Lineage
from ..recipes.recipe import Recipe, Types
from ..storage.source import ReadOptions, Source
from .home import Home


def source_of(home: Home, dataset: Dataset) -> Source:
    return Source(tuple(home.root / file for file in dataset.files), ReadOptions.model_validate(dataset.options))


def recipe_of(session: Session, version_id: int | None) -> Recipe:
    return Recipe.from_json(fetch(session, RecipeVersion, version_id).recipe)


def ancestry(session: Session, dataset_id: int) -> Iterator[Dataset]:
    """The dataset, then the one that it is built on, and so on to the imported one."""
    next_id: int | None = dataset_id
    while next_id is not None:
        dataset = fetch(session, Dataset, next_id)
        yield dataset
        next_id = dataset.input_id


def current_versions(session: Session, dataset_id: int) -> dict[str, int]:
    """By dataset id, as text because it is stored as JSON."""
    return {str(dataset.id): dataset.version_id for dataset in ancestry(session, dataset_id) if dataset.version_id}


def lineage_of(session: Session, home: Home, dataset_id: int, versions: Mapping[str, int] | None = None) -> Lineage:
    """With the given recipe versions, or else the current ones."""
    dataset = fetch(session, Dataset, dataset_id)
    if dataset.kind == DatasetKind.IMPORTED:
        return Lineage(source_of(home, dataset), name=dataset.name, id=dataset.id)
    upstream = fetch(session, Dataset, dataset.input_id)
    is_source = upstream.kind == DatasetKind.IMPORTED
    return Lineage(
        source_of(home, upstream) if is_source else lineage_of(session, home, upstream.id, versions),
        recipe_of(session, (versions or {}).get(str(dataset.id), dataset.version_id)),
        dataset.name,
        dataset.id,
    )


def freeze(session: Session, dataset: Dataset, inferred: Mapping[str, Types]) -> None:
    """Write inferred types into the recipe. Nobody edited it, so there is nothing to undo, and no editor goes stale."""
    version = fetch(session, RecipeVersion, dataset.version_id)
    frozen = Recipe.from_json(version.recipe).freeze(inferred).to_json()
    if frozen != version.recipe:
        successor = RecipeVersion(**version.model_dump(exclude={"id", "recipe"}), recipe=frozen)
        dataset.version_id = added(session, successor).id
