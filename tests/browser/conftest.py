import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.driving import Server, User

_FLAGS = ["--disable-background-networking", "--disable-gpu", "--disable-software-rasterizer"]


def pytest_collection_modifyitems(items):
    """On a busy machine a repaint can take an element from under the pointer. The summary counts each second try."""
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def chromium():
    """Debian's, a `CHROMIUM` of your choice, or the one that `playwright install chromium` fetches."""
    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed: run `uv run playwright install chromium`")
        yield browser


@pytest.fixture
def server(home):
    """A cold server, started as a checkout's README allows."""
    with Server(
        ["-m", "streamlit", "run", "app.py", "--server.headless=true"], Path(__file__).parents[2], home
    ) as server:
        yield server


@pytest.fixture
def user(chromium, server):
    with User(chromium, server) as user:
        yield user
