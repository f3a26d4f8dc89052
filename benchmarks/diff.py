"""Times a keyed `prepwork diff` beside the same diff in DuckDB, each as a whole process, and checks that they agree.

uv run python -m benchmarks.diff [--rows 3000000] [--runs 3]
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from benchmarks.tickets import make_data

COLUMNS = ["booked", "city", "state", "units", "rate", *(f"extra{n}" for n in range(6))]
# In another order, with 1 row in 200 gone and as many new, 3 in 100 changed, and 1 rate in 100 given another zero.
EDITED = """
    SELECT * REPLACE (
        if(hash(ticket, 1) % 200 = 0, (ticket::BIGINT + 1000000000)::TEXT, ticket) AS ticket,
        if(hash(ticket, 2) % 100 = 0, 'Quito', city) AS city,
        if(hash(ticket, 3) % 100 = 0, NULL, units) AS units,
        CASE hash(ticket, 4) % 100 WHEN 0 THEN rate || '1' WHEN 1 THEN rate || '0' ELSE rate END AS rate)
    FROM read_csv('{}', all_varchar = true) ORDER BY hash(ticket)
"""
DUCKDB = """
import duckdb, sys
duckdb.sql("SET enable_progress_bar = false")
duckdb.sql(sys.argv[1])
for query in sys.argv[2:]:
    print(list(map(list, duckdb.sql(query).fetchall())))
"""


def sql():
    """The rows that differ, their counts, and the first of each kind. It looks for no repeated or missing keys."""
    differs = [f"a.{name} IS DISTINCT FROM b.{name}" for name in ["ticket", *COLUMNS]]
    changed = [test.replace(".rate", ".rate::DECIMAL(12, 4)") for test in differs[1:]]
    both, any_changed = "a.ticket = b.ticket", " OR ".join(changed)
    kinds = ["a.ticket IS NULL", "b.ticket IS NULL", f"{both} AND ({any_changed})"]
    respelled = f"{both} AND a.rate <> b.rate AND a.rate::DECIMAL(12, 4) = b.rate::DECIMAL(12, 4)"
    tests = [*kinds, *(f"{both} AND {test}" for test in changed), respelled]
    return [
        f"""CREATE TABLE unlike AS SELECT a, b
        FROM read_csv('a.csv', all_varchar = true) a FULL JOIN read_csv('b.csv', all_varchar = true) b USING (ticket)
        WHERE {" OR ".join(differs)}""",
        f"SELECT {', '.join(f'count_if({test})' for test in tests)} FROM unlike",
        *(f"FROM unlike WHERE {test} ORDER BY a.ticket, b.ticket LIMIT 10" for test in [*kinds, respelled]),
    ]


def timed(command, folder):
    environment = os.environ | {"PREPWORK_HOME": str(folder / "home"), "PYTHONDONTWRITEBYTECODE": ""}
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", *command], cwd=folder, env=environment, capture_output=True, text=True)
    assert not done.stderr, done.stderr
    return time.perf_counter() - started, done.stdout


def counts(printed):
    """From the command's output, in the order of the SQL."""
    printed = printed.replace(",", "")
    by_column = {name: pair for name, *pair in re.findall(r"(?m)^  (\w+) +(\d+) +(\d+)$", printed)}
    rows = re.findall(r"\d+", printed)[:3]
    return list(map(int, [*rows, *(by_column.get(name, [0])[0] for name in COLUMNS), by_column["rate"][1]]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    ours = ["import prepwork; prepwork.main()", "diff", "a.csv", "b.csv", "--key", "ticket"]
    theirs = [DUCKDB, *sql()]
    with tempfile.TemporaryDirectory() as scratch:
        folder, runs = Path(scratch), []
        make_data(folder / "a.csv", arguments.rows, columns=len(COLUMNS) + 1)
        duckdb.sql(EDITED.format(folder / "a.csv")).write_csv(str(folder / "b.csv"))
        for _ in range(arguments.runs):
            shutil.rmtree(folder / "home", ignore_errors=True)
            seconds, printed = zip(*(timed(command, folder) for command in (ours, ours, theirs)), strict=True)
            assert counts(printed[0]) == counts(printed[1]) == json.loads(printed[2].splitlines()[0])[0], printed
            runs.append(seconds)
    first, again, duck = map(statistics.median, zip(*runs, strict=True))
    print(f"{arguments.rows:,} rows   first {first:.2f} s   again {again:.2f} s   DuckDB {duck:.2f} s")


if __name__ == "__main__":
    main()
