"""Running a flow file, with no catalog."""

from pathlib import Path

from ..engine.lineage import Batches, Lineage
from ..engine.machine import machine_at
from ..engine.runs import Progress, Report, silent
from ..errors import PrepworkError
from ..jobs.home import Home
from ..matching import did_you_mean
from ..recipes.flow_file import FlowFile
from ..recipes.recipe import Recipe
from ..steps.branchout import BranchOut
from ..storage import outputs
from ..storage.options import ReadOptions
from ..storage.outputs import Output
from ..storage.source import Source, place_of
from ..variables import Given, check_known, checked, in_path
from .guarded_runs import publish_unless_drifted
from .standalone import PathLike, source_of


class Resolved:
    """A flow file's datasets as lineages. A generated one has a batch from each Branch Out into it."""

    def __init__(self, file: FlowFile, data: Path, home: Home, variables: Given = None) -> None:
        self._file, self._home, given = file, home, checked(variables or {})
        in_paths = {name: "" for s in file.sources.values() for place in s.files for name in in_path(place)}
        check_known(given, in_paths | checked(file.variables))
        self.variables = checked(file.variables) | given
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
            self.wrangled[name] = Lineage(upstream, recipe, name, others=others, variables=self.variables)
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
            return source_of(
                section.files, ReadOptions.model_validate(section.options), self._home, self.variables, data
            )
        except PrepworkError as error:
            raise PrepworkError(f"At sources.{name}: {error}") from None

    def outputs(self, name: str) -> list[Output]:
        given = (self._file.datasets | self._file.generated)[name].outputs
        try:
            return [Output(path=each) if isinstance(each, str) else Output.model_validate(each) for each in given]
        except PrepworkError as error:
            raise PrepworkError(f'In the outputs of "{name}": {error}') from None

    def _recipe(self, name: str) -> Recipe:
        try:
            return Recipe.from_wrangle(self._file.datasets[name].recipe)
        except PrepworkError as error:
            raise PrepworkError(f'In "{name}": {error}') from error


def run_flow_file(
    path: PathLike,
    data: PathLike | None = None,
    out: PathLike = ".",
    *,
    variables: Given = None,
    accept: bool = False,
    cluster: str | None = None,
    progress: Progress = silent,
) -> dict[Path | str, Report]:
    """Write each output of a flow file, its files under `out`. Its sources are under `data`, by default beside it.

    Drift since its last run with the same data and outputs holds them all, unless `accept` is given.
    """
    file, folder, home = FlowFile.read(Path(path)), Path(out).resolve(), Home.at()
    resolved = Resolved(file, Path(data or Path(path).parent), home, variables)
    wanted = [
        (name, _under(folder, o.resolved(resolved.variables, folder)))
        for name in file.datasets | file.generated
        for o in resolved.outputs(name)
    ]
    if not wanted or len({str(output) for _, output in wanted}) < len(wanted):
        raise PrepworkError(f"{path} must name at least one output, and none twice.")
    for name, output in wanted:
        if output.is_local:
            Path(output.path).parent.mkdir(parents=True, exist_ok=True)
        outputs.check(output, resolved.sources.values(), home.connections, rejects=resolved.lineage([name]).has_rejects)
    targets = {output: resolved.lineage([name]) for name, output in wanted}
    with machine_at(cluster) as machine:
        reports = publish_unless_drifted(
            targets, home, place_of(data or Path(path).parent), machine, progress, accept=accept
        )
    return {Path(output.path) if output.is_local else str(output): report for output, report in reports.items()}


def _under(folder: Path, output: Output) -> Output:
    if not output.is_local:
        return output
    if not (target := (folder / output.path).resolve()).is_relative_to(folder):
        raise PrepworkError(f"Cannot write {target}: outputs must stay under {folder}.")
    return output.but(path=place_of(target))
