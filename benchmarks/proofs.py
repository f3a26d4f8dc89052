"""Times what row accounts add to a job, and tracing one row, on data that was read before.

uv run python -m benchmarks.proofs [--rows 3000000]
uv run python -m benchmarks.proofs --data FILE [--with NAME=FILE]... RECIPE...
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import prepwork
from benchmarks.tickets import RECIPE, make_data
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.engine.accounts import AccountedRun
from prepwork.core.engine.runs import Run
from prepwork.core.engine.staging import Staging
from prepwork.core.jobs.home import Home
from prepwork.core.jobs.lineages import Lineages

ROUNDS = 5


def seconds(act):
    started = time.perf_counter()
    act()
    return time.perf_counter() - started


def measure(workspace, source, name, recipe):
    dataset, home = workspace.datasets.wrangle(source.id, name), Home.at(workspace.path)
    editor = workspace.edit(dataset.id)
    editor.rewrite(recipe)
    workspace.jobs.run(dataset.id)
    jobs = [workspace.jobs.run(dataset.id) for _ in range(3)]
    with Catalog(home.catalog).reading() as session:
        lineage = Lineages(session, home).of(dataset.id)

    def computing(kind):
        return seconds(lambda: kind(lineage, Staging(home.staged)).store(home.root / "result.parquet"))

    rounds = [(computing(Run), computing(AccountedRun)) for _ in range(ROUNDS)]
    plain, accounted = map(statistics.median, zip(*rounds, strict=True))
    job, whole = jobs[-1], statistics.median(job.seconds for job in jobs)
    cells = [(row, column) for row in (0, job.rows_out // 2) for column in editor.state().end.view.table.names[-2:]]
    traces = [seconds(lambda cell=cell: workspace.proofs.trace(job.id, *cell)) for cell in cells]
    finding = seconds(lambda: workspace.proofs.find(job.id, row=job.rows_in // 2))
    added = accounted - plain
    print(
        f"{name:10}{plain:8.2f}{accounted:10.2f}{whole:8.2f}{added / (whole - added):9.0%}"
        f"{statistics.median(traces):8.2f}{max(traces):8.2f}{finding:8.2f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--with", dest="others", action="append", default=[])
    parser.add_argument("recipes", nargs="*", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = prepwork.Workspace(Path(scratch, "home"))
        recipes = {path.stem: path.read_text() for path in options.recipes}
        if not options.data:
            make_data(Path(scratch, "tickets.csv"), options.rows, 12)
            recipes = {"clean": "\n".join(RECIPE[:4]), "summarise": "\n".join(RECIPE)}
        for name, path in (other.split("=") for other in options.others):
            workspace.sources.add(path, name=name)
        source = workspace.sources.add(options.data or Path(scratch, "tickets.csv"))
        print(f"{'Seconds':10}{'plain':>8}{'accounts':>10}{'job':>8}{'added':>9}{'trace':>8}{'worst':>8}{'find':>8}")
        for name, recipe in recipes.items():
            measure(workspace, source, name, recipe)


if __name__ == "__main__":
    main()
