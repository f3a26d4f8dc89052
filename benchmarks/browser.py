"""Times what a person waits for in Chromium, on made-up data, and checks the job's result against DuckDB.

uv run python -m benchmarks.browser [--rows 3000000] [--datasets 2000]
"""

import argparse
import shutil
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import duckdb
from playwright.sync_api import sync_playwright

import prepwork
from benchmarks.tickets import RECIPE, SQL, make_data
from tests.browser.driving import Server, User


@contextmanager
def timed(label):
    started = time.perf_counter()
    yield
    print(f"{label:44}{time.perf_counter() - started:7.2f} s", flush=True)


def time_join(user, workspace, folder):
    """The large dataset is the other side, so every preview is matched against all of it."""
    path, page = Path(folder, "claims.csv"), user.page
    path.write_text("ticket,claim\n" + "".join(f"{n * 331},{n % 97}\n" for n in range(20_000)))
    claims = workspace.datasets.wrangle(workspace.sources.add(path).id, "Claims")
    user.open(f"join?id={claims.id}")
    page.get_by_role("combobox", name="Join with").click()
    with timed("Join wizard: choose it, to the preview"):
        page.get_by_role("option", name="tickets.csv · imported").click()
        page.get_by_role("gridcell").first.wait_for()
    with timed("Then, until all matches are counted"):
        page.get_by_text("matched,").first.wait_for()
    user.settle()
    page.get_by_role("combobox", name="Keep").click()
    with timed("Change the type of join, to the preview"):
        page.get_by_role("option", name="Unmatched only: of this dataset").click()
        page.get_by_text("2 columns").wait_for()
    user.open(f"transformer?id={claims.id}")
    user.enter("branch out")
    with timed("Branch Out 20,000 rows, to Up to date"):
        page.get_by_role("button", name="Apply").click()
        page.get_by_text("Up to date").wait_for()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    parser.add_argument("--datasets", type=int, default=2000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        source, home = Path(scratch, "tickets.csv"), Path(scratch, "home")
        make_data(source, options.rows)
        print(f"{options.rows:,} rows by 30 columns, {source.stat().st_size / 1e6:,.0f} MB")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        command = ["-c", "import prepwork; prepwork.main()", "--no-browser"]
        with Server(command, scratch, home) as server, User(browser, server) as user:
            page = user.page
            page.set_default_timeout(600_000)
            user.open("import_data")
            user.click("This machine", "radio")
            user.fill("Folder, file or pattern", str(source))
            with timed("Import page: path to preview"):
                page.keyboard.press("Enter")
                page.get_by_role("gridcell").first.wait_for()
            user.settle()
            with timed("Import to first sample in the Transformer"):
                page.get_by_role("button", name="Import and wrangle").click()
                page.locator(".st-key-grid").get_by_role("gridcell").first.wait_for()
            with timed("Then, until the file is read in full"):
                page.get_by_text("Types are provisional").wait_for(state="detached")
            for step in RECIPE:
                user.enter(step)
            with timed("Run job, to its result on the page"):
                page.get_by_role("button", name="Run job").click()
                page.get_by_text("Rows out").wait_for()
            with timed("The same query in DuckDB"):
                expected = duckdb.execute(SQL, [str(source)]).fetchall()
            types = ["VARCHAR", "VARCHAR", "DECIMAL(38, 3)", "BIGINT"]
            assert duckdb.read_csv(str(user.download("Exact CSV")), dtype=types).fetchall() == expected

            workspace, small = prepwork.Workspace(home), Path(scratch, "small.csv")
            time_join(user, workspace, scratch)
            small.write_text("a,b\n1,2\n")
            for number in range(options.datasets // 2):
                workspace.datasets.wrangle(workspace.sources.add(small, name=f"file {number}").id, f"flow {number}")
            with timed(f"Datasets page with {options.datasets:,} datasets"):
                page.get_by_role("link", name="Datasets").click()
                page.get_by_role("link", name="Details").first.wait_for()
            user.settle()
            with timed("Sort it by In Flows"):
                page.get_by_role("button", name="In Flows").click()
                page.locator("th[aria-sort]", has_text="In Flows").wait_for()


if __name__ == "__main__":
    main()
