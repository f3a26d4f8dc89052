"""Runs jobs on a source that is far larger than their memory, and checks their row counts against DuckDB's.

    uv run python -m benchmarks.memory [--gigabytes 10] [TASK]...

It needs about five times the source's size on disk, and exits with 1 if a job fails or passes 3 GB. Linux only.
"""

import argparse
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import duckdb

import prepwork
from benchmarks.tickets import RECIPE, make_data

BYTES_PER_ROW, MOST_MB = 118, 3000
# Each with its recipe, and a query for its number of rows.
TASKS = {
    "clean": (
        "\n".join([*RECIPE[:4], "set col: remark value: LOWER(remark)"]),
        "SELECT count(*) FILTER (state IS DISTINCT FROM 'void')",
    ),
    "aggregate": (
        "aggregate value: SUM(units * rate), COUNT() group: extra4, booked",
        "SELECT count(DISTINCT (extra4, booked))",
    ),
    "join": ("join with: remarks row: current_dataset.ticket == remarks.ticket", "SELECT count(*)"),
    "sort": ("sort order: city, -rate, remark", "SELECT count(*)"),
    "window": ("derive value: PREV(rate) group: extra4 order: booked, ticket as: 'last_rate'", "SELECT count(*)"),
    "deduplicate": ("deduplicate", "SELECT count(DISTINCT ticket)"),
}


def peaks_mb():
    """Of this process, which stands for the web process, and of the largest that it has started."""
    own = Path("/proc/self")
    children = [
        Path("/proc", id) for task in (own / "task").iterdir() for id in (task / "children").read_text().split()
    ]
    peaks = [int((each / "status").read_text().partition("VmHWM:")[2].split()[0]) // 1000 for each in (own, *children)]
    return peaks[0], max(peaks[1:], default=0)


def watched(workspace, job):
    peak = 0
    while (job := workspace.jobs.get(job.id)).active:
        with suppress(OSError, IndexError):  # a process that has just ended
            peak = max(peak, peaks_mb()[1])
        time.sleep(0.1)
    return job, peak


def in_a_process(function, *arguments):
    """So that its memory does not count as this one's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def count(query, path):
    duckdb.sql("SET enable_progress_bar = false")
    return duckdb.sql(f"{query} FROM read_csv('{path}', all_varchar = true)").fetchall()[0][0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=10)
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    options, holds = parser.parse_args(), True
    if shutil.disk_usage(tempfile.gettempdir()).free < options.gigabytes * 5e9:
        sys.exit("The disk has too little room.")
    with tempfile.TemporaryDirectory() as scratch:
        path, workspace = Path(scratch, "tickets.csv"), prepwork.Workspace(Path(scratch, "home"))
        in_a_process(make_data, path, int(options.gigabytes * 1e9 / BYTES_PER_ROW), 14, True)
        print(f"{path.stat().st_size / 1e9:.1f} GB", flush=True)
        source = workspace.sources.add(path)
        workspace.edit(workspace.datasets.wrangle(source.id, "Remarks", "remarks").id).add("drop col: booked~extra7")
        with workspace.jobs.worker():
            for name in options.tasks:
                dataset, (recipe, query) = workspace.datasets.wrangle(source.id, name), TASKS[name]
                workspace.edit(dataset.id).rewrite(recipe)
                job, peak = watched(workspace, workspace.jobs.submit(dataset.id))
                print(
                    f"{name:12}{job.seconds:6.0f} s{peak:7,} MB{job.rows_out or 0:13,} rows   {job.message}", flush=True
                )
                holds &= peak < MOST_MB and job.rows_out == in_a_process(count, query, path)
                workspace.datasets.delete(dataset.id)
        print(f"This process: {peaks_mb()[0]:,} MB")
    return not holds


if __name__ == "__main__":
    sys.exit(main())
