"""Runs that need no catalog: a recipe on some files, or a flow file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import polars as pl
from pydantic import ValidationError

from ..engine.lineage import Lineage
from ..engine.runs import Progress, Report, Run, check_output, silent
from ..engine.staging import Staging
from ..errors import PrepworkError
from ..jobs.home import Home
from ..matching import did_you_mean
from ..recipes.flow_file import FlowFile
from ..recipes.recipe import Recipe
from ..storage import writers
from ..storage.source import ReadOptions, Source

PathLike = str | os.PathLike[str]

__all__ = ["PathLike", "Progress", "ReadOptions", "Report", "Result", "apply", "run_flow_file"]


@dataclass(frozen=True)
class Result(Report):
    frame: pl.DataFrame | None = None  # if no output was named


def source_of(files: PathLike | Sequence[PathLike], options: ReadOptions | None) -> Source:
    paths = [files] if isinstance(files, str | os.PathLike) else files
    if not paths:
        raise PrepworkError("Name at least one file to read.")
    return Source(tuple(Path(os.path.abspath(Path(path).expanduser())) for path in paths), options or ReadOptions())  # noqa: PTH100


def apply(
    inputs: PathLike | Sequence[PathLike],
    recipe: str = "",
    output: PathLike | IO[bytes] | None = None,
    *,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Result:
    """Stack the inputs by column name, and run the recipe (Wrangle, a step a line) on all of their rows.

    The output is a file in the format that its name says, or a binary stream for CSV. With none, the result holds a
    Polars frame in which each column has its type, or is text if it has mismatched values.
    """
    lineage = Lineage(source_of(inputs, options), Recipe.from_wrangle(recipe))
    target = Path(output) if isinstance(output, str | os.PathLike) else output
    if isinstance(target, Path):
        writers.format_of(target)  # refuse before the work, not after
        check_output(target, list(lineage.source.files))
    run = Run(lineage, Staging(Home.at().staged), progress)
    if target is not None:
        return Result(**vars(run.write(target)))
    with run.stored() as (table, report):
        frame, notes = writers.typed(table)
        return Result(report.rows_in, report.rows_out, report.warnings + notes, frame.collect())


def run_flow_file(
    path: PathLike, data: PathLike | None = None, out: PathLike = ".", *, progress: Progress = silent
) -> dict[Path, Report]:
    """Write each output of a flow file under `out`. Its sources are under `data`, by default beside the file."""
    flow, folder = FlowFile.read(Path(path)), Path(out).resolve()
    sources = {}
    for name, section in flow.sources.items():
        try:
            options = ReadOptions.model_validate(section.options)
        except ValidationError as error:
            problem = error.errors()[0]
            raise PrepworkError(f"{path}, at sources.{name}.options.{problem['loc'][0]}: {problem['msg']}.") from None
        sources[name] = source_of([Path(data or Path(path).parent, file) for file in section.files], options)
    outputs = {
        (folder / output).resolve(): _lineage(flow, sources, [name])
        for name, section in flow.datasets.items()
        for output in section.outputs
    }
    if len(outputs) != sum(len(section.outputs) for section in flow.datasets.values()) or not outputs:
        raise PrepworkError(f"{path} must name at least one output, and none twice.")
    for target in outputs:
        if not target.is_relative_to(folder):
            raise PrepworkError(f"Cannot write {target}: outputs must stay under {folder}.")
        writers.format_of(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        check_output(target, [file for source in sources.values() for file in source.files])
    staging = Staging(Home.at().staged)
    runs = {target: Run(lineage, staging, progress) for target, lineage in outputs.items()}  # all checked first
    return {target: run.write(target) for target, run in runs.items()}


def _lineage(flow: FlowFile, sources: dict[str, Source], path: list[str]) -> Lineage:
    name = path[-1]
    section = flow.datasets[name]
    try:
        recipe = Recipe.from_wrangle(section.recipe)
    except PrepworkError as error:
        raise PrepworkError(f'In "{name}": {error}') from error
    if section.source in sources:
        return Lineage(sources[section.source], recipe, name)
    if section.source not in flow.datasets:
        hint = did_you_mean(section.source, [*sources, *flow.datasets])
        raise PrepworkError(f'"{name}" is built on "{section.source}", which the flow file does not have.{hint}')
    if section.source in path:
        raise PrepworkError(f"Datasets are built on each other in a circle: {' -> '.join([*path, section.source])}.")
    return Lineage(_lineage(flow, sources, [*path, section.source]), recipe, name)
