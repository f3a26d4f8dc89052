"""What swapping a recipe's source would do."""

from contextlib import suppress
from dataclasses import dataclass, replace

from ..engine.lineage import Lineage
from ..engine.sample import Sample
from ..engine.samples import Samples
from ..errors import PrepworkError, StepError


@dataclass(frozen=True)
class Swap:
    differences: list[tuple[str, str | None, str | None]]  # a column, with its type now and then; None where it is not
    broken: list[StepError]  # each as if those before it were disabled
    sample: Sample  # the result, without the broken steps


def compare_sources(samples: Samples, old: Lineage | None, new: Lineage) -> Swap:
    """`new` still has the types that were frozen, which must do if the old source cannot be read."""
    now = {name: str(type) for name, type in new.recipe.types.items()}
    with suppress(PrepworkError):
        now = _types(samples, old) if old else now
    new = replace(new, recipe=new.recipe.thawed())
    then, broken = _types(samples, new), []
    while True:
        sample, error = samples.after(new, save=False)
        if error is None:
            break
        broken.append(error)
        entries = (
            replace(entry, enabled=False) if i == error.index else entry for i, entry in enumerate(new.recipe.entries)
        )
        new = replace(new, recipe=replace(new.recipe, entries=tuple(entries)))
    differences = [(name, now.get(name), then.get(name)) for name in now | then if now.get(name) != then.get(name)]
    return Swap(differences, broken, sample)


def _types(samples: Samples, lineage: Lineage) -> dict[str, str]:
    return {column.name: column.type for column in samples.after(lineage, 0, save=False)[0].view.columns}
