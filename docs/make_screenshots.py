"""Follows the tutorial in a browser, and takes its screenshots: uv run python -m docs.make_screenshots"""

import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driving import Server, User

ROOT = Path(__file__).parents[1]
FIXES = "Repeated rows", "Stray spaces in region", "Mixed letter case in region", "Placeholders in quantity"


def follow(user, screenshots):
    """Returns the downloaded result."""

    def shoot(name):
        user.page.get_by_test_id("stToast").wait_for(state="hidden")
        user.page.wait_for_timeout(500)
        user.page.screenshot(path=screenshots / f"{name}.png")

    user.open("import_data")
    user.upload(ROOT / "examples/orders.csv", ROOT / "examples/stores.csv")
    user.fill("Flow name", "Weekly orders")
    shoot("import")
    user.click("Import and wrangle")

    for fix in (*FIXES, "Mixed letter case in status"):
        user.click(f"Fix: {fix}")
    user.header("status").get_by_role("button", name="status: cancelled").click()
    user.page.locator("li").get_by_text("Delete these rows", exact=True).click()
    user.settle()
    shoot("transformer")
    user.click("Add step: Delete these rows")
    user.enter("derive value: quantity * unit_price as: 'total'")

    user.click("Data Preparation")
    user.click("Lookup")
    user.choose("Look up in", "stores · in flow Weekly orders")
    user.settle()
    shoot("lookup")
    user.click("Add step")
    user.enter("aggregate value: SUM(total) group: town as: 'revenue'")

    user.click("Run job")
    user.sees("Rows out")
    user.click("Row accounts", "tab")
    shoot("job")
    return user.download("Exact CSV").read_text()


def main():
    os.environ["LOGNAME"] = "analyst"  # whom a job's page names
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        command = ["-m", "streamlit", "run", "app.py", "--server.headless=true"]
        with Server(command, ROOT, home) as server, User(browser, server) as user:
            print(follow(user, ROOT / "docs/images"))


if __name__ == "__main__":
    main()
