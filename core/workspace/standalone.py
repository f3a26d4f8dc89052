"""Running a recipe on some files, with no catalog."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import polars as pl

from ..engine.lineage import Lineage
from ..engine.runs import Progress, Report, Run, check_output, silent
from ..engine.staging import Staging
from ..errors import PrepworkError
from ..jobs.home import Home, local_user
from ..recipes.recipe import Recipe
from ..steps.branchout import BranchOut
from ..storage import writers
from ..storage.source import ReadOptions, Source

PathLike = str | os.PathLike[str]

__all__ = ["PathLike", "Progress", "ReadOptions", "Report", "Result", "apply"]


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
    others: Mapping[str, PathLike] | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Result:
    """Stack the inputs by column name, and run the recipe (Wrangle, a step a line) on all of their rows.

    `others` are the files of the datasets that its steps name.

    The output is a file in the format that its name says, or a binary stream for CSV. With none, the result holds a
    Polars frame in which each column has its type, or is text if it has mismatched values.
    """
    named = {name: Lineage(source_of(path, None), name=name) for name, path in (others or {}).items()}
    lineage = Lineage(source_of(inputs, options), Recipe.from_wrangle(recipe), others=named)
    target = Path(output) if isinstance(output, str | os.PathLike) else output
    if isinstance(target, Path):
        writers.format_of(target)  # refuse before the work, not after
        check_output(target, [path for source in lineage.sources for path in source.files])
    run = Run(lineage, Staging(Home.at().staged), progress, local_user())
    tasks = (entry.step for entry in lineage.recipe.entries if entry.enabled and isinstance(entry.step, BranchOut))
    idle = [f"{step.summary()}: this does nothing outside a flow." for step in tasks]
    if target is not None:
        report = run.write(target)
        return Result(report.rows_in, report.rows_out, report.warnings + idle)
    with run.stored() as (table, report):
        frame, notes = writers.typed(table)
        return Result(report.rows_in, report.rows_out, report.warnings + idle + notes, frame.collect())
