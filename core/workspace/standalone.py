"""Running a recipe on some files, with no catalog."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import IO

import polars as pl

from ..engine.lineage import Lineage
from ..engine.machine import machine_at
from ..engine.runs import Progress, Report, silent
from ..engine.staging import Staging
from ..jobs.home import Home, local_user
from ..recipes.recipe import Recipe
from ..steps.branchout import BranchOut
from ..storage import outputs
from ..storage.options import ReadOptions
from ..storage.outputs import Output
from ..storage.source import PathLike, Source, place_of
from ..storage.typed import typed
from ..table.sites import fetch
from ..table.spilling import clear_spills
from ..variables import Given, Variables, checked

Files = PathLike | Sequence[PathLike]  # each a file, a folder or a pattern

__all__ = ["Files", "Output", "PathLike", "Progress", "ReadOptions", "Report", "Result", "apply", "clear_spills"]


@dataclass(frozen=True)
class Result(Report):
    frame: pl.DataFrame | None = None  # if no output was named


def source_of(
    files: Files, options: ReadOptions | None, home: Home, variables: Variables | None = None, under: PathLike = "."
) -> Source:
    given = [files] if isinstance(files, str | os.PathLike) else files
    places = tuple(place_of(file, under) for file in given)
    return Source(places, options or ReadOptions(), home.connections, variables=variables or {})


def apply(
    inputs: Files = (),
    recipe: str = "",
    output: PathLike | Output | IO[bytes] | None = None,
    *,
    others: Mapping[str, PathLike] | None = None,
    options: ReadOptions | None = None,
    variables: Given = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Stack the inputs by column name, and run the recipe (Wrangle, a step a line) on all of their rows.

    `others` are the files of the datasets that its steps name. `cluster` is the address of a Dask scheduler.

    The output is a file in the format that its name says, an `Output`, or a binary stream for CSV. With none, the
    result holds a Polars frame in which each column has its type, or is text if it has mismatched values.
    """
    home, options = Home.at(), options or ReadOptions()
    shared = ReadOptions(connection=options.connection)
    values = checked(variables or {})
    named = {name: Lineage(source_of(path, shared, home, values), name=name) for name, path in (others or {}).items()}
    lineage = Lineage(
        source_of(inputs, options, home, values), Recipe.from_wrangle(recipe), others=named, variables=values
    )
    target = Output(path=place_of(output)) if isinstance(output, str | os.PathLike) else output
    if isinstance(target, Output):  # refuse before the work, not after
        target = target.resolved(values)
        outputs.check(target, lineage.sources, home.connections, rejects=lineage.has_rejects)
    tasks = (entry.step for entry in lineage.recipe.entries if entry.enabled and isinstance(entry.step, BranchOut))
    idle = [f"{step.summary()}: this does nothing outside a flow." for step in tasks]
    with machine_at(cluster) as machine:
        run = machine.run(lineage, Staging(home.staged), progress, local_user())
        if target is not None:
            report = run.write(target, home.connections) if isinstance(target, Output) else run.stream(target)
            return Result(report.rows_in, report.rows_out, report.warnings + idle)
        with run.stored() as (table, report):
            frame, notes = typed(table)
            return Result(report.rows_in, report.rows_out, report.warnings + idle + notes, fetch(frame))
