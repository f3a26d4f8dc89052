"""Times `prepwork apply` beside DuckDB, each as a whole process from CSV to CSV, and checks that they agree.

uv run python -m benchmarks.command [--rows 300000 3000000]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from benchmarks.tickets import RECIPE, SQL, make_data

TASKS = {
    "Clean every row": (
        RECIPE[:4],
        """SELECT ticket, booked, strftime(strptime(booked, '%d.%m.%Y'), '%Y-%m'), upper(trim(city)), state, units,
            rate, try_cast(units AS INT) * rate::DECIMAL(9, 3) AS amount, COLUMNS('extra')
        FROM read_csv($1, all_varchar = true) WHERE state IS DISTINCT FROM 'void'""",
    ),
    "Clean and summarise": (RECIPE, SQL),
}


def seconds(command, folder):
    environment = os.environ | {"PREPWORK_HOME": str(folder / "home"), "PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", *command], cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - started


def checksum(path):
    """In which 1.5 and 1.500 are the same."""
    rows = duckdb.read_csv(str(path), all_varchar=True)
    cells = (f"coalesce(try_cast(#{n} AS DECIMAL(18, 3))::TEXT, #{n})" for n in range(1, len(rows.columns) + 1))
    return rows.aggregate(f"count(*), sum(hash({', '.join(cells)}))").fetchall()


def measure(folder, recipe, sql):
    (folder / "recipe").write_text("\n".join(recipe))
    ours = ["import prepwork; prepwork.main()", "apply", "tickets.csv", "--recipe", "recipe", "-o", "ours.csv"]
    query = f"COPY ({sql.replace('$1', repr('tickets.csv'))}) TO 'theirs.csv'"
    theirs = ["import duckdb, sys; duckdb.sql(sys.argv[1])", query]
    runs = []
    for _ in range(3):
        shutil.rmtree(folder / "home", ignore_errors=True)
        runs.append([seconds(command, folder) for command in (ours, ours, theirs)])
    assert checksum(folder / "ours.csv") == checksum(folder / "theirs.csv")
    return map(statistics.median, zip(*runs, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300_000, 3_000_000])
    for rows in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as scratch:
            make_data(Path(scratch, "tickets.csv"), rows, columns=12)
            for name, task in TASKS.items():
                first, again, duck = measure(Path(scratch), *task)
                print(f"{name:22}{rows:>11,} rows   first {first:.2f} s   again {again:.2f} s   DuckDB {duck:.2f} s")


if __name__ == "__main__":
    main()
