"""Which change took away a column that a step needs."""

from sqlmodel import Session

from ..catalog.catalog import fetch
from ..catalog.tables import Dataset, DatasetKind, RecipeVersion
from ..engine.lineage import Lineage
from ..errors import PrepworkError
from ..jobs.lineages import Lineages
from .parts import Parts

_VERSIONS_SEARCHED = 12


def what_took(parts: Parts, dataset_id: int, entry_id: str | None, column: str) -> str | None:
    """A sentence, if the column was ever there: before that step, or with none in the result."""
    with parts.catalog.reading() as session:
        return _Search(parts, session, column).within(fetch(session, Dataset, dataset_id), entry_id)


class _Search:
    def __init__(self, parts: Parts, session: Session, column: str) -> None:
        self._parts, self._session, self._column = parts, session, column

    def within(self, dataset: Dataset, entry_id: str | None) -> str | None:
        """Before the entry; with none, in the result that the dataset hands on."""
        lineage = self._lineage(dataset, dataset.version_id, entry_id)
        assert lineage
        whose = "" if entry_id else f' of "{dataset.name}"'
        for steps in range(len(lineage.recipe.entries) - 1, -1, -1):
            if self._has(lineage.before(steps)):
                return f"Step {steps + 1}{whose} took it away: {lineage.recipe.entries[steps].step.summary()}."
        upstream = fetch(self._session, Dataset, dataset.input_id)
        if change := self._in_history(dataset, entry_id):
            return change
        if upstream.kind == DatasetKind.WRANGLED:
            return self.within(upstream, None)
        if self._column in lineage.recipe.types:
            return f'The source "{upstream.name}" has changed, and no longer has it.'
        return f'No batch of "{upstream.name}" has it now.' if upstream.kind == DatasetKind.GENERATED else None

    def _in_history(self, dataset: Dataset, entry_id: str | None) -> str | None:
        version = fetch(self._session, RecipeVersion, dataset.version_id)
        for _ in range(_VERSIONS_SEARCHED):
            if version.previous_id is None:
                return None
            earlier = fetch(self._session, RecipeVersion, version.previous_id)
            if (lineage := self._lineage(dataset, earlier.id, entry_id)) and self._has(lineage):
                when = f"by {version.created_by} on {version.created_at:%Y-%m-%d}"
                if earlier.input_id == version.input_id:
                    return f'It went with an edit to "{dataset.name}" {when}.'
                old, new = (self._name(each.input_id) for each in (earlier, version))
                return f'It went when the source of "{dataset.name}" was swapped from "{old}" to "{new}", {when}.'
            version = earlier
        return None

    def _name(self, dataset_id: int) -> str:
        return dataset.name if (dataset := self._session.get(Dataset, dataset_id)) else "…"

    def _lineage(self, dataset: Dataset, version_id: int | None, entry_id: str | None) -> Lineage | None:
        try:
            lineage = Lineages(self._session, self._parts.home, {str(dataset.id): version_id or 0}).of(dataset.id)
        except PrepworkError:  # its source of that time is gone
            return None
        return lineage.before(lineage.recipe.index(entry_id))

    def _has(self, lineage: Lineage) -> bool:
        try:
            return self._column in self._parts.samples.after(lineage, save=False)[0].view.table.names
        except PrepworkError:
            return False
