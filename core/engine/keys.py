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
    def __init__(self, context: Context, *, with_types: bool = True) -> None:
        self._context, self._with_types = context, with_types
        self._known: dict[Lineage, list[str]] = {}

    def along(self, lineage: Lineage) -> list[str]:
        """For the input, and for the data after each step."""
        if lineage not in self._known:
            self._known[lineage] = self.onwards(lineage, 0, self._input(lineage))
        return self._known[lineage]

    def onwards(self, lineage: Lineage, steps: int, key: str) -> list[str]:
        """From the key of the data after so many steps."""
        keys, context = [key], replace(self._context, variables=lineage.variables)
        for entry in lineage.recipe.entries[steps:]:
            others = [self._other(lineage, name) for name in entry.step.datasets() if entry.enabled]
            types = types_to_json(entry.types if self._with_types else {})
            keys.append(
                key_of(keys[-1], entry.enabled and (entry.text, types, entry.step.from_context(context), others))
            )
        return keys

    def _input(self, lineage: Lineage) -> str:
        match lineage.input:
            case Source() as source:
                return key_of(source_key(source), types_to_json(lineage.recipe.types if self._with_types else {}))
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


def drawn_key(lineage: Lineage, context: Context) -> str:
    """A drawn sample takes a full run, so it outlasts the day's minutes, and a job's freezing the types that it has."""
    keys = Keys(replace(context, now=context.now.replace(hour=0, minute=0)), with_types=False)
    return key_of(keys.along(lineage.before(lineage.sampled_after))[-1], lineage.sampling)
