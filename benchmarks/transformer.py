"""Times the Transformer in Chromium, from the click to the repaint, beside a bare Streamlit rerun.

uv run python -m benchmarks.transformer [--rows 3000000]

Each round selects something new, previews the first card, adds it and undoes it. Exits 0 if the targets hold.
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

import prepwork
from benchmarks.tickets import make_data
from tests.browser.driving import Server, User

TARGETS = {"Selection to suggestions": 150, "Card to preview": 250, "Add step": 250, "Undo": 250}
LONGER_RECIPE = 1.5
BARE_APP = "import streamlit as st\nst.header('Bare')\nst.button('Go')\nst.text(__import__('time').time())\n"

# What the page shows of each thing that is waited for. A time ends on the frame after all of them have changed.
SHOWN = {
    "cards": "part('cards')?.dataset.heading",
    "grid": "part('grid').dataset.version",
    "data": "part('grid').dataset.of",
    "recipe": "part('recipe')?.querySelectorAll('li').length",
    "bare": "document.querySelector('[data-testid=stText]').textContent",
}
WATCH = """() => {
    const host = (key) => [...document.querySelectorAll(`.st-key-${key} *`)].find((each) => each.shadowRoot)
    const part = (key) => host(key)?.shadowRoot.querySelector('.root')
    const shown = () => [%s]
    const before = shown()
    let started
    addEventListener('mouseup', (event) => (started = event.timeStamp), {capture: true, once: true})
    window.repainted = new Promise((done) => {
        const look = () => shown().every((now, at) => now !== undefined && now !== before[at])
            ? requestAnimationFrame(() => done(performance.now() - started)) : requestAnimationFrame(look)
        look()
    })
}"""
SCROLL = """async (grid, [down, across]) => {
    const frames = []
    let blank = 0
    for (let frame = 0; frame < 240; frame++) {
        grid.scrollBy(across, down)
        frames.push(await new Promise(requestAnimationFrame))
        const {left, top, width, height} = grid.getBoundingClientRect()
        blank += !grid.getRootNode().elementFromPoint(left + width / 2, top + height / 2).title
    }
    return [1000 * 239 / (frames.at(-1) - frames[0]), blank]
}"""


def recipe(steps):
    """It keeps the sample at 10,000 rows by 30 columns."""
    for number in range(steps // 5):
        extra = f"extra{number % 24}"
        yield f"derive value: ROUND(rate * {number + 2}, 2) as: 'scaled'"
        yield f"set col: {extra} value: MERGE([$col, '-{number}'])"
        yield "set col: rate value: scaled / 2 row: scaled < 0"
        yield f"replace col: {extra} on: 'v' with: 'w' global: true"
        yield "drop col: scaled"


def selections(user):
    """Each brings its target into sight, and returns the gesture."""

    def column(name):
        return user.header(name).locator("b").click

    def bar(name, place):
        return user.header(name).locator(".chart button").nth(place).click

    def part(name, which):
        return user.header(name).locator(f".bar .{which}").click

    def text(name, row, start, end):
        return partial(user.drag, *user.text_ends(user.cell(name, row), start, end))

    def whole_row(row):
        return user.page.locator(".st-key-grid").get_by_role("rowheader").nth(row).click

    yield from (
        partial(column, name) for name in ("ticket", "booked", "city", "state", "units", "rate", "extra1", "extra4")
    )
    yield from (
        partial(bar, *where) for where in (("city", 1), ("state", 0), ("rate", 3), ("booked", 2), ("extra0", 2))
    )
    yield from (partial(part, *where) for where in (("state", "missing"), ("units", "mismatched"), ("state", "valid")))
    spans = [
        ("booked", 1, 2, 3),
        ("booked", 2, 6, 10),
        ("extra2", 3, 0, 1),
        ("extra3", 4, 1, 3),
        ("extra4", 0, 1, 4),
        ("rate", 5, 0, 2),
    ]
    yield from (partial(text, *where) for where in spans)
    yield from (partial(whole_row, row) for row in (3, 8))


def timed(user, gesture, *awaited):
    user.page.evaluate(WATCH % ", ".join(SHOWN[name] for name in awaited))
    gesture()
    milliseconds = user.page.evaluate("Promise.race([repainted, new Promise((_, fail) => setTimeout(fail, 20000))])")
    user.settle()
    return milliseconds


def time_rounds(user, dataset):
    user.open(f"transformer?id={dataset.id}")
    user.sees("10,000 rows, 30 columns")
    page, times = user.page, defaultdict(list)
    for prepare in selections(user):
        measured = [
            timed(user, prepare(), "cards"),
            timed(user, page.locator(".st-key-cards li").first.click, "grid"),
            timed(user, page.get_by_role("button", name="Add step").click, "data", "recipe"),
            timed(user, page.get_by_role("button", name="Undo").click, "data", "recipe"),
        ]
        for label, milliseconds in zip(TARGETS, measured, strict=True):
            times[label].append(milliseconds)
    return times


def time_bare(browser, folder):
    (folder / "bare.py").write_text(BARE_APP)
    options = ["--server.headless=true", "--server.address=127.0.0.1", "--runner.postScriptGC=false"]
    command = ["-m", "streamlit", "run", "bare.py", *options, "--browser.gatherUsageStats=false"]
    with Server(command, folder, folder) as server, User(browser, server) as user:
        user.open()
        return [timed(user, user.page.get_by_role("button", name="Go").click, "bare") for _ in range(24)]


def time_scrolling(user, workspace, folder):
    make_data(folder / "wide.csv", 10_000, 300)
    user.open(f"transformer?id={workspace.datasets.wrangle(workspace.sources.add(folder / 'wide.csv').id, 'Wide').id}")
    for way, by in (("down, 3 rows a frame", [78, 0]), ("across, 40 pixels a frame", [0, 40])):
        rate, blank = user.page.get_by_role("grid").evaluate(SCROLL, by)
        print(f"Scrolling 10,000 x 300 {way}: {rate:.0f} frames a second, {blank} of 240 with cells still to come")


def figures(times):
    return statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]


def report(short, long, bare):
    print(f"{'Milliseconds, median / 95th percentile':40}{'25 steps':>12}{'100 steps':>12}{'ratio':>7}{'bare':>10}")
    holds = True
    for label, target in TARGETS.items():
        (median, worst), (longer, _) = figures(short[label]), figures(long[label])
        is_met = median < target and worst < 2 * target and longer <= LONGER_RECIPE * median
        usual, more, floor = ("{:.0f} / {:.0f}".format(*figures(each)) for each in (short[label], long[label], bare))
        print(f"{label:40}{usual:>12}{more:>12}{longer / median:7.2f}{floor:>10}{'' if is_met else '  MISSED'}")
        holds &= is_met
    return holds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        make_data(folder / "tickets.csv", rows)
        workspace = prepwork.Workspace(folder / "home")
        source = workspace.sources.add(folder / "tickets.csv")
        datasets = [workspace.datasets.wrangle(source.id, f"{steps} steps") for steps in (25, 100)]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        command = ["-c", "import prepwork; prepwork.main()", "--no-browser"]
        with Server(command, folder, folder / "home") as server, User(browser, server) as user:
            user.open(f"transformer?id={datasets[0].id}")
            user.page.get_by_text("Types are provisional").wait_for(state="detached", timeout=600_000)
            short_and_long = []
            for dataset, steps in zip(datasets, (25, 100), strict=True):
                workspace.edit(dataset.id).rewrite("\n".join(recipe(steps)))
                server.restart()  # so that the second gains nothing from the first
                short_and_long.append(time_rounds(user, dataset))
            time_scrolling(user, workspace, folder)
        return report(*short_and_long, time_bare(browser, folder))


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
