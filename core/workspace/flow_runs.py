"""Running a flow file, with no catalog."""

from pathlib import Path

from pydantic import ValidationError

from ..engine.lineage import Batches, Lineage
from ..engine.runs import Progress, Report, Run, check_output, silent
from ..engine.staging import Staging
from ..errors import PrepworkError
from ..jobs.home import Home, local_user
from ..matching import did_you_mean
from ..recipes.flow_file import FlowFile
from ..recipes.recipe import Recipe
from ..steps.branchout import BranchOut
from ..storage import writers
from ..storage.source import ReadOptions, Source
from .standalone import PathLike, source_of


class Resolved:
    """A flow file's datasets as lineages. A generated one has a batch from each Branch Out into it."""

    def __init__(self, file: FlowFile, data: Path) -> None:
        self._file = file
        self.sources = {name: self._source(name, data) for name in file.sources}
        self._recipes = {name: self._recipe(name) for name in file.datasets}
        self._tasks: dict[str, list[tuple[str, int]]] = {name: [] for name in file.generated}
        for name, recipe in self._recipes.items():
            for index, entry in enumerate(recipe.entries):
                if isinstance(entry.step, BranchOut):
                    target = file.datasets[name].names.get(entry.step.to, entry.step.to)
                    self._tasks.setdefault(target, []).extend([(name, index)] * entry.enabled)
        names = [*self.sources, *self._recipes, *self._tasks]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise PrepworkError(f'The flow file has two datasets called "{repeated.pop()}".')
        self.wrangled: dict[str, Lineage] = {}
        self.generated: dict[str, Lineage] = {}
        for name in names:
            self.lineage([name])

    def lineage(self, path: list[str]) -> Lineage:
        """Of the last of these, each of which is needed by the one before."""
        *above, name = path
        if name in above:
            raise PrepworkError(
                f"The data would go round in a circle: {' → '.join(reversed(path[path.index(name) :]))}."
            )
        if name in self.sources:
            return Lineage(self.sources[name], name=name)
        if name in self._recipes and name not in self.wrangled:
            section, recipe = self._file.datasets[name], self._recipes[name]
            read = [other for entry in recipe.entries for other in entry.step.datasets()]
            others = {other: self.lineage([*path, section.names.get(other, other)]) for other in read}
            upstream = self.sources.get(section.source) or self.lineage([*path, section.source])
            self.wrangled[name] = Lineage(upstream, recipe, name, others=others)
        if name in self._tasks and name not in self.generated:
            parts = tuple(self.lineage([*path, writer]).branch_at(index) for writer, index in self.tasks_into(name))
            self.generated[name] = Lineage(Batches(parts), name=name)
        if found := self.wrangled.get(name) or self.generated.get(name):
            return found
        hint = did_you_mean(name, [*self.sources, *self._recipes, *self._tasks])
        raise PrepworkError(f'"{above[-1]}" needs "{name}", which the flow file does not have.{hint}')

    def tasks_into(self, name: str) -> list[tuple[str, int]]:
        """Each one's dataset and step, in the order of their batches."""
        order = [*(self._file.generated[name].order if name in self._file.generated else []), *self._recipes]
        return sorted(self._tasks[name], key=lambda task: order.index(task[0]))

    def _source(self, name: str, data: Path) -> Source:
        section = self._file.sources[name]
        try:
            return source_of([data / file for file in section.files], ReadOptions.model_validate(section.options))
        except ValidationError as error:
            problem = error.errors()[0]
            raise PrepworkError(f"At sources.{name}.options.{problem['loc'][0]}: {problem['msg']}.") from None

    def _recipe(self, name: str) -> Recipe:
        try:
            return Recipe.from_wrangle(self._file.datasets[name].recipe)
        except PrepworkError as error:
            raise PrepworkError(f'In "{name}": {error}') from error


def run_flow_file(
    path: PathLike, data: PathLike | None = None, out: PathLike = ".", *, progress: Progress = silent
) -> dict[Path, Report]:
    """Write each output of a flow file under `out`. Its sources are under `data`, by default beside the file."""
    file, folder = FlowFile.read(Path(path)), Path(out).resolve()
    resolved = Resolved(file, Path(data or Path(path).parent))
    named = [(name, output) for name, section in (file.datasets | file.generated).items() for output in section.outputs]
    outputs = {(folder / output).resolve(): resolved.lineage([name]) for name, output in named}
    if not outputs or len(outputs) < len(named):
        raise PrepworkError(f"{path} must name at least one output, and none twice.")
    for target in outputs:
        if not target.is_relative_to(folder):
            raise PrepworkError(f"Cannot write {target}: outputs must stay under {folder}.")
        writers.format_of(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        check_output(target, [path for source in resolved.sources.values() for path in source.files])
    staging = Staging(Home.at().staged)
    runs = {
        target: Run(lineage, staging, progress, local_user()) for target, lineage in outputs.items()
    }  # all checked first
    return {target: run.write(target) for target, run in runs.items()}
