"""Times each feature on long, wide and many-file data, at a usual size and at ten times that.

    uv run python -m benchmarks.features [SHAPE]...

It calls what the pages call, and the command as a process. It exits with 1 if anything grows faster than its data.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import polars as pl

import prepwork
from benchmarks.tickets import RECIPE, make_data

SHAPES = {  # rows, columns and files at each size
    "long": [(300_000, 12, 1), (3_000_000, 12, 1)],
    "wide": [(5000, 200, 1), (5000, 2000, 1)],
    "many files": [(100_000, 12, 200), (1_000_000, 12, 2000)],
}
MOST_GROWTH = 15  # for ten times the data, with room for noise
JOIN = "join with: cities row: current_dataset.city == cities.city type: left"


def make_files(folder, rows, columns, files):
    make_data(folder / "all.csv", rows, columns)
    (folder / "data").mkdir()
    for number, part in enumerate(pl.read_csv(folder / "all.csv", infer_schema=False).iter_slices(rows // files)):
        part.write_csv(folder / f"data/{number:04}.csv")
    (folder / "cities.csv").write_text("city,country\nOSLO,Norway\nLIMA,Peru\n")
    (folder / "recipe").write_text("\n".join(RECIPE[:4]))


def measure(folder, timed):
    workspace = prepwork.Workspace(folder / "home")
    workspace.sources.add(folder / "cities.csv", name="cities")
    with workspace.jobs.worker():
        with timed("Import, to the first sample"):
            source = workspace.sources.add(folder / "data")
            editor = workspace.edit(workspace.datasets.wrangle(source.id, "Flow").id)
            editor.sample()
        with timed("Then, until it is read in full"):
            while not workspace.sources.survey(source.id):
                time.sleep(0.05)
        editor.rewrite("\n".join(RECIPE[:3]))
        editor.sample()
        with timed("Add a step"):
            editor.add(RECIPE[3])
            editor.sample()
        with timed("Preview a join"):
            editor.preview(JOIN)
        with timed("Job, with its profile and report"):
            job = workspace.jobs.run(editor.id)
        with timed("Trace a value"):
            workspace.proofs.trace(job.id, job.rows_out // 2, "amount")
        with timed("Find a row"):
            workspace.proofs.find(job.id, "4321")
        with timed("Export as CSV"):
            workspace.jobs.export(job.id, folder / "out.csv")
        with timed("Export as Parquet"):
            workspace.jobs.export(job.id, folder / "out.parquet")
        with timed("Diff with that file"):
            assert workspace.compare(f"job:{job.id}", folder / "out.csv", ["ticket"]).equal
        editor.add("branchout to: 'Clean'")
        with timed("Branch Out"):
            workspace.jobs.wait(workspace.branches.publish(editor.id))
    command = [sys.executable, "-c", "import prepwork; prepwork.main()", "apply", "data", "--recipe", "recipe"]
    with timed("The command, on data read before"):
        subprocess.run(
            [*command, "-o", "again.csv"], cwd=folder, env={"PREPWORK_HOME": "home"}, check=True, capture_output=True
        )
    assert (folder / "again.csv").read_bytes() == (folder / "out.csv").read_bytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES))
    shapes, times = parser.parse_args().shapes, defaultdict(list)

    @contextmanager
    def timed(feature):
        started = time.perf_counter()
        yield
        times[feature].append(time.perf_counter() - started)
        print(f"{feature}: {times[feature][-1]:.2f}", file=sys.stderr)

    for size in (size for shape in shapes for size in SHAPES[shape]):
        with tempfile.TemporaryDirectory() as scratch:
            make_files(Path(scratch), *size)
            measure(Path(scratch), timed)
    pairs = {feature: list(zip(own[::2], own[1::2], strict=True)) for feature, own in times.items()}
    print("| Seconds |", " | ".join(shapes), "|")
    for feature, own in pairs.items():
        print(f"| {feature} |", " | ".join(f"{usual:.2f}, {larger:.2f}" for usual, larger in own), "|")
    return any(larger > MOST_GROWTH * max(usual, 0.1) for own in pairs.values() for usual, larger in own)


if __name__ == "__main__":
    sys.exit(main())
