"""The keys of cached results. Each hashes everything that its result depends on."""

from dataclasses import replace

from ..errors import PrepworkError
from ..recipes.recipe import types_to_json
from ..storage.source import Source
from ..table import Context
from .cache import key_of
from .lineage import Batches, Lineage, Stored
from .staging import source_key


class Keys:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._known: dict[Lineage, list[str]] = {}

    def along(self, lineage: Lineage) -> list[str]:
        """For the input, and for the data after each step."""
        if lineage not in self._known:
            keys, context = [self._input(lineage)], replace(self._context, variables=lineage.variables)
            for entry in lineage.recipe.entries:
                others = [self._other(lineage, name) for name in entry.step.datasets() if entry.enabled]
                step = entry.text, types_to_json(entry.types), entry.step.from_context(context), others
                keys.append(key_of(keys[-1], entry.enabled and step))
            self._known[lineage] = keys
        return self._known[lineage]

    def _input(self, lineage: Lineage) -> str:
        match lineage.input:
            case Source() as source:
                return key_of(source_key(source), types_to_json(lineage.recipe.types))
            case Batches(parts=parts, columns=columns):
                return key_of([part.path for part in parts if isinstance(part, Stored)], types_to_json(columns))
            case upstream:
                return key_of(self.along(upstream)[-1])

    def _other(self, lineage: Lineage, name: str) -> str | None:
        """None if it cannot be read. That breaks only the step that wants it."""
        try:
            return self.along(lineage.others[name])[-1] if name in lineage.others else None
        except PrepworkError:
            return None
