import shlex
import subprocess
from decimal import Decimal

import polars as pl
import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from docs.make_screenshots import ROOT, follow
from tests.browser.driving import User
from tests.test_docs import blocks
from tests.waiting import wait_for
from tests.workspace.test_jobs import SLOW

ORDERS = """\
store,region,quantity,price
007, north ,3,0.10
012,South,1,1.15
031,north,2,0.20
044,west,0,9.99
"""


def test_from_upload_to_download(user, file, workspace):
    source = file(ORDERS, "orders.csv")
    user.open("import_data")
    user.upload(source)
    user.sees("4 rows, 4 columns")
    user.fill("Flow name", "Weekly")
    user.click("Import and wrangle")

    user.enter("New formula")
    user.fill("Formula", "quantity * prise")
    user.sees('Did you mean "price"?')
    user.fill("Formula", "quantity * price")
    user.fill("New column's name", "total")
    user.sees("Preview: adds total")
    user.click("Add step")
    user.enter("set col: region value: UPPER(TRIM(region))")
    user.enter("drop col: store")
    user.click("Undo")
    user.enter("keep row: quantity > 0")
    steps = "Create total from quantity * price", "Set region to UPPER(TRIM(region))", "Keep rows where quantity > 0"
    user.has_steps(*steps)
    user.server.restart()
    user.page.reload()
    user.has_steps(*steps)

    user.click("Run job")
    user.sees("Rows out")
    expect(user.page.locator(".js-plotly-plot:visible")).to_have_count(6)
    expected = "store,region,quantity,price,total\n007,NORTH,3,0.10,0.3\n012,SOUTH,1,1.15,1.15\n031,NORTH,2,0.20,0.4\n"
    assert user.download("Exact CSV").read_text() == user.download("CSV").read_text("utf-8-sig") == expected
    assert pl.read_parquet(user.download("Parquet"))["total"].sum() == Decimal("1.85")
    with user.download("Excel").open("rb") as book:
        rows = CalamineWorkbook.from_filelike(book).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert rows[1] == ["007", "NORTH", 3, 0.1, 0.3]
    assert source.read_bytes() == workspace.sources.locations(1)[0].path.read_bytes() == ORDERS.encode()


def test_the_demo_is_one_click_away(user):
    user.open()
    user.click("Load the demo flow")
    expect(user.steps).to_have_count(7)
    user.page.get_by_role("grid").evaluate("grid => grid.scrollTop = grid.scrollHeight")
    user.sees("12400")


def test_a_job_shows_progress_outlives_the_browser_and_can_be_cancelled(chromium, server, workspace, wrangled):
    editor = wrangled(*SLOW)
    with User(chromium, server) as user:
        user.open(f"transformer?id={editor.id}")
        user.click("Run job")
        user.page.get_by_role("progressbar").wait_for()
    ((job, _),) = workspace.jobs.recent()[0]
    first_beat = wait_for(lambda: workspace.jobs.get(job.id).heartbeat_at)
    wait_for(lambda: workspace.jobs.get(job.id).heartbeat_at > first_beat)
    with User(chromium, server) as user:
        user.open("jobs")
        user.sees("Running")
        user.click(f"Job {job.id}", "link")
        user.click("Cancel")
        user.sees("The job was cancelled")


@pytest.mark.exhaustive
def test_the_tutorial_can_be_followed(user, tmp_path):
    downloaded = follow(user, tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    commands = map(shlex.split, blocks("tutorial.md", "sh")[0].splitlines())
    _, applied = (subprocess.check_output(command, cwd=tmp_path, text=True) for command in commands)
    assert downloaded == applied == (tmp_path / "results/orders.csv").read_text()
    assert "Brighton,71452.2" in downloaded
