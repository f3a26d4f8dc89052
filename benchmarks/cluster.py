"""Recipes on a Dask cluster of one worker and of two, each with one thread, beside a first run on this machine.

Each result must be the local one, byte for byte; also when a worker is killed halfway.
Without --input, the data is made up.
"""

import argparse
import filecmp
import os
import sys
import tempfile
import time
from pathlib import Path
from threading import Timer

import prepwork
from benchmarks.tickets import RECIPE, make_data
from tests.clusters import cluster_of

RECIPES = {
    "row by row": RECIPE[:4],
    "group and sort": RECIPE,
    "window": ["derive value: PREV(rate) group: extra3 order: booked"],
    "large join": ["lookup with: other col: current_dataset.extra4 key: other.ticket take: rate"],
}


def measure(source, recipes, others, folder):
    def seconds(recipe, name, cluster=None):
        os.environ["PREPWORK_HOME"], start = tempfile.mkdtemp(dir=folder), time.perf_counter()
        prepwork.apply(source, recipe, folder / name, others=others, cluster=cluster and cluster.address)
        took = time.perf_counter() - start
        if not filecmp.cmp(folder / name, folder / "local.csv", shallow=False):
            sys.exit(f"{name} differs from the local result.")
        return took

    print(f"{'':16}{'local':>8}{'1 worker':>10}{'2 workers':>11}{'speed-up':>10}{'one killed':>12}")
    for name, recipe in recipes.items():
        local = seconds(recipe, "local.csv")
        with cluster_of(1) as cluster:
            one = seconds(recipe, "one.csv", cluster)
        with cluster_of(2) as cluster:
            two = seconds(recipe, "two.csv", cluster)
            Timer(two / 2, cluster.workers[0].kill).start()
            killed = seconds(recipe, "killed.csv", cluster)
            assert cluster.workers[0].poll(), "the job ended before the worker was killed"
        print(f"{name:16}{local:8.1f}{one:10.1f}{two:11.1f}{one / two:10.2f}{killed:12.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=2_000_000)
    parser.add_argument("--input", type=Path)
    parser.add_argument("--recipe", type=Path, action="append", default=[], help="for --input; repeatable")
    parser.add_argument("--with", dest="others", metavar="NAME=PATH", action="append", default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.input:
            recipes = {path.stem: path.read_text() for path in options.recipe}
            measure(options.input, recipes, dict(pair.split("=", 1) for pair in options.others), Path(folder))
        else:
            make_data(source := Path(folder, "tickets.csv"), options.rows, columns=12)
            recipes = {name: "\n".join(steps) for name, steps in RECIPES.items()}
            measure(source, recipes, {"other": source}, Path(folder))


if __name__ == "__main__":
    main()
