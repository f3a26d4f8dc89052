"""The real app in a real browser, for tests and benchmarks."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from http.client import HTTPConnection

from playwright.sync_api import expect

from tests.servers import free_port
from tests.waiting import wait_for

expect.set_options(timeout=20_000)

_TEXT_ENDS = """(cell, [start, end]) => {
    const all = new Range()
    all.selectNodeContents(cell)
    const {left, width, top, height} = all.getBoundingClientRect()
    return [start, end].map((at) => [left + (width * at) / cell.textContent.length, top + height / 2])
}"""


class Server:
    def __init__(self, arguments, folder, home, python=sys.executable, provider=None):
        self.port, self.provider = free_port(), provider
        self.url = f"http://127.0.0.1:{self.port}/"
        self._command = [python, *arguments]
        self._options = {"cwd": folder, "stdout": subprocess.DEVNULL}
        self._options["env"] = os.environ | {"PREPWORK_HOME": str(home), "STREAMLIT_SERVER_PORT": str(self.port)}

    def __enter__(self):
        self._process = subprocess.Popen(self._command, **self._options)
        wait_for(self._is_up)
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.wait(30)

    def restart(self):
        self.__exit__()
        self.__enter__()

    def status(self, path="/", method="GET", **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
            return connection.getresponse().status
        finally:
            connection.close()

    def _is_up(self):
        assert self._process.poll() is None, "the server ended"
        with suppress(OSError):
            return self.status("/_stcore/health") == 200


class User:
    """Fails on leaving if a script threw, or if the page asked anything of another host."""

    def __init__(self, browser, server, **options):
        self.server, self._problems = server, []
        self.context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        self.context.on("request", self._check_request)
        self.page = self.context.new_page()
        self.page.on("pageerror", self._problems.append)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        assert not self._problems, self._problems

    def _check_request(self, request):
        if not request.url.startswith((self.server.url, self.server.provider or "blob:", "blob:", "data:")):
            self._problems.append(request.url)

    def open(self, path=""):
        self.page.goto(self.server.url + path)
        self.page.get_by_role("heading").or_(self.page.get_by_role("alert")).first.wait_for()
        self.settle()

    def sign_in(self, email, path=""):
        self.page.goto(self.server.url + path)
        self.page.get_by_role("link", name="Sign in").click()
        self.page.get_by_label("Email").fill(email)
        self.page.keyboard.press("Enter")
        self.page.wait_for_url(self.server.url + path)

    @property
    def cookie(self):
        return "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in self.context.cookies())

    def settle(self):
        self.page.wait_for_timeout(350)  # a live input waits 250 ms before it sends
        self.page.locator("[data-test-script-state=notRunning]").wait_for()

    def click(self, name, role="button", within=None):
        """By its accessible name, which may start with an icon's."""
        scope = within or self.page
        scope.get_by_role(role, name=re.compile(rf"(^|icon ){re.escape(name)}$")).locator("visible=true").last.click()
        self.settle()

    def fill(self, label, text):
        self.page.get_by_role("textbox", name=label, exact=True).last.fill(text)
        self.settle()

    def choose(self, label, *options):
        for option in options:
            self.page.get_by_role("combobox", name=re.compile(rf"(^|\. ){re.escape(label)}$")).last.click()
            self.page.keyboard.type(option)
            self.page.get_by_role("option", name=option, exact=True).first.click()
            self.settle()
            if self.page.get_by_role("listbox").locator("visible=true").count():
                self.page.keyboard.press("Escape")

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def upload(self, *paths):
        self.page.locator("input[type=file]").last.set_input_files(paths)
        self.page.get_by_role("grid").first.wait_for()
        self.settle()

    def enter(self, text):
        """Into the step box: Wrangle adds the step, and a search opens the first form found."""
        self.page.get_by_label("Step box").fill(text)
        self.page.get_by_label("Step box").press("Enter")
        self.settle()

    def on_step(self, number, button):
        self.steps.nth(number - 1).hover()
        self.click(button)

    @property
    def steps(self):
        return self.page.locator("li[draggable] .summary")

    def has_steps(self, *summaries):
        expect(self.steps).to_have_text(list(summaries))

    def has_grid(self, names, *rows):
        grid = self.page.get_by_role("grid").locator("visible=true").last
        expect(grid.locator("[role=columnheader]:not(.going) b")).to_have_text(names)
        cells = grid.locator(".row:not(.going) [role=gridcell]:not(.going)")
        expect(cells).to_have_text([cell for row in rows for cell in row])

    def header(self, name):
        """It is brought into sight first, since the grid draws no others."""
        title = self.page.locator(".st-key-grid .head").filter(has=self.page.get_by_title(name, exact=True))
        grid = self.page.locator(".st-key-grid").get_by_role("grid")
        for left in range(0, 6000, 400):
            if title.count():
                break
            grid.evaluate("(grid, left) => grid.scrollLeft = left", left)
            self.page.wait_for_timeout(120)
        grid.evaluate("(grid, left) => grid.scrollLeft = left - 200", float(self._left(title).removesuffix("px")))
        self.settle()
        return title

    @staticmethod
    def _left(header):
        """From its own style: a repaint may have taken it out of the page since it was found."""
        return header.evaluate("head => head.style.left")

    def cell(self, name, row):
        """Of the Transformer. The first row is 0."""
        left = self._left(self.header(name))
        return self.page.locator(f'.st-key-grid .row[aria-rowindex="{row + 2}"] .cell[style^="left:{left};"]')

    def text_ends(self, cell, start, end):
        """Where on the screen these characters of a cell begin and end."""
        return cell.evaluate(_TEXT_ENDS, [start, end])

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    def select_text(self, name, row, start, end):
        self.drag(*self.text_ends(self.cell(name, row), start, end))
        self.settle()

    def take_card(self, title):
        self.page.locator("li").get_by_text(title, exact=True).click()
        self.click(f"Add step: {title}")

    def download(self, name):
        with self.page.expect_download(timeout=120_000) as download:
            self.page.get_by_role("link", name=re.compile(rf"^(download( icon)? )?{name}$")).locator(
                "visible=true"
            ).click()
        return download.value.path()
