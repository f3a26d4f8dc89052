"""Times reading beside the plain library call. Each runs in a new process, and is timed after its imports.

uv run python -m benchmarks.reading [--scale 1] [--only REGEX]

"Read" parses and checks everything, and keeps the rows in memory as the library does. "Staged" fills the cache.
"""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import polars as pl
from xlsxwriter import Workbook

import prepwork
from benchmarks.tickets import make_data
from tests import servers

SETUP = """
import time, shutil, polars as pl, psycopg, sqlalchemy
from python_calamine import CalamineWorkbook
from prepwork.core.workspace.standalone import *
from prepwork.core.workspace.standalone import Home, Staging, source_of
from prepwork.core.storage.databases import reading
from prepwork.core.table import Context
path, home, chunks = {path!r}, Home.at(), []
source = source_of(path, None, home) if path else source_of([], ReadOptions(connection="db", table="tickets"), home)
shutil.rmtree(home.staged, ignore_errors=True)
started = time.perf_counter()
rows = {code}
print(time.perf_counter() - started, rows)
"""
READ = "sum(reading.rows for reading in source.read(source.files[0], chunks.append))"
STAGED = "Staging(home.staged).load(source, Context()).rows"
CSV = "pl.read_csv({!r}, infer_schema=False).height"


def measure(label, path, plain):
    def run(code):
        script = SETUP.format(path=path and str(path), code=code)
        seconds, rows = subprocess.check_output([sys.executable, "-c", script], text=True).split()
        return float(seconds), int(rows)

    runs = [[run(code) for code in (plain, READ, STAGED)] for _ in range(5)]
    assert len({rows for each in runs for _, rows in each}) == 1, runs
    theirs, read, staged = (statistics.median(seconds for seconds, _ in each) for each in zip(*runs, strict=True))
    ours = f"read {read:.2f} s ({read / theirs:.1f}x)   staged {staged:.2f} s ({staged / theirs:.1f}x)"
    print(f"{label:44}plain {theirs:.2f} s   {ours}", flush=True)


def text_files(folder, tickets):
    """Polars cannot read the dirty ones, so they are timed beside their clean twin."""
    line, index = pl.col("line"), pl.int_range(pl.len())

    def every(rows, changed, otherwise=line):
        return pl.when(index % rows == 1).then(changed).otherwise(otherwise)

    def last_cell(text):
        return line.str.replace("[^,]*$", text)

    quoted = every(20, last_cell('"a, b"'))
    kinds = {
        "CSV, clean": (line, True),
        "CSV, clean, Windows line ends": (line + "\r", True),
        "CSV, a quoted cell in 5% of rows": (quoted, True),
        "CSV, a quoted line break in 5% of rows": (every(20, last_cell('"a\nb"')), True),
        "CSV, a stray quote in 5% of rows": (every(20, last_cell('5" pipe')), False),
        "CSV, quoted cells, and stray quotes in 1%": (every(101, last_cell('5" pipe'), quoted), False),
        "CSV, 5% short rows and 1% long": (every(101, line + ",x", every(20, line.str.replace(",[^,]*$", ""))), False),
    }
    for label, (lines, is_clean) in kinds.items():
        path = folder / "variant.csv"
        yield label, path, CSV.format(str(path if is_clean else tickets)), pl.scan_lines(tickets).select(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ |= {"PREPWORK_HOME": str(folder / "home"), "PREPWORK_PASSWORD_DB": servers.PASSWORD}
        make_data(tickets := folder / "tickets.csv", int(3_000_000 * arguments.scale), columns=12)
        for label, path, plain, lines in text_files(folder, tickets):
            if re.search(arguments.only, label):
                lines.sink_csv(path, include_header=False, quote_style="never")
                measure(label, path, plain)
        rows = pl.scan_csv(tickets, null_values="?").with_columns(pl.col("booked").str.to_date("%d.%m.%Y"))
        if re.search(arguments.only, "Workbook"):
            with Workbook(path := folder / "tickets.xlsx") as book:
                rows.head(int(200_000 * arguments.scale)).collect().write_excel(book)
            plain = "CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()"
            measure("Workbook", path, f"len({plain}) - 1")
        if re.search(arguments.only, "JSON Lines"):
            rows.head(int(500_000 * arguments.scale)).sink_ndjson(path := folder / "tickets.jsonl")
            measure("JSON Lines", path, "pl.read_ndjson(path, infer_schema_length=None).height")
        if re.search(arguments.only, "Parquet"):
            rows.sink_parquet(path := folder / "tickets.parquet")
            measure("Parquet", path, "pl.read_parquet(path).height")
        if re.search(arguments.only, "PostgreSQL"):
            engine = stack.enter_context(servers.postgresql())
            servers.Database(engine, prepwork.Workspace())
            rows.head(int(1_000_000 * arguments.scale)).sink_parquet(path := folder / "tickets.parquet")
            prepwork.apply(path, "", prepwork.Output(connection="db", table="tickets"))
            connection = f"sqlalchemy.create_engine({engine.url.render_as_string(hide_password=False)!r}).connect()"
            measure("PostgreSQL", None, f"pl.read_database('SELECT * FROM tickets', {connection}).height")


if __name__ == "__main__":
    main()
