"""`prepwork run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..wording import counted
from .terminal import Cluster, Set, open_workspace, option, pairs, progress_bar, warn

if TYPE_CHECKING:
    from ..workspace.jobs import Job
    from ..workspace.workspace import Workspace


def run(
    target: Annotated[str, typer.Argument(metavar="FLOW[/DATASET] | FILE.flow.toml")],
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Where a flow file's sources are.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write the results.")] = None,
    variables: Set = None,
    cluster: Cluster = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Publish a flow file's outputs whatever has drifted.")
    ] = False,
    user: Annotated[str | None, option("On a team's server, the member to run it as.", "EMAIL")] = None,
) -> None:
    """Run a flow or one of its datasets from the catalog, or a flow file."""
    if target.lower().endswith(".toml"):
        from ..workspace.flow_runs import run_flow_file

        with progress_bar() as progress:
            reports = run_flow_file(
                target,
                data,
                out or ".",
                variables=pairs(variables, "--set"),
                accept=accept,
                cluster=cluster,
                progress=progress,
            )
        for path, report in reports.items():
            warn(report.warnings)
            print(f"{path}: {counted(report.rows_in, 'row')} in, {report.rows_out:,} out")
        return
    if data or accept:
        raise typer.BadParameter("it applies only to a flow file.", param_hint="--data" if data else "--accept")
    workspace = open_workspace(user)
    with progress_bar() as progress:
        jobs = workspace.jobs.wait(
            workspace.jobs.submit_named(target, pairs(variables, "--set"), exports=bool(out), cluster=cluster), progress
        )
    show_ended(workspace, jobs, out)


def show_ended(workspace: "Workspace", jobs: "list[Job]", out: Path | None) -> None:
    for job in jobs:
        warn(job.warnings)
        name = workspace.datasets.get(job.dataset_id).name
        if not job.has_result:
            print(f"{name}: job {job.id}. {job.message}")
            continue
        saved = f", saved as {workspace.jobs.export_into(job.id, out)}" if out else ""
        print(f"{name}: job {job.id}, {counted(job.rows_in or 0, 'row')} in, {job.rows_out:,} out{saved}")
        for output in job.written:
            print(f"{name}: wrote {output}")
