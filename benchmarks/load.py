"""Ten members edit in Chromium on a team's server, first alone and then while two jobs run on two workers.

uv run python -m benchmarks.load [--sessions 10] [--rounds 12] [--pause 5]

Each adds a step every `pause` seconds, timed from Enter to the repaint. Exits 0 if nobody saw an error or another's
state. The browsers run on the same machine, and take their share of it.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import prepwork
from benchmarks.tickets import RECIPE, make_data
from tests.browser.driving import Server, User
from tests.team import FIRST, make_team, provider

TIME_EDITS = """() => {
    const host = () => [...document.querySelectorAll('.st-key-recipe *')].find((each) => each.shadowRoot)
    const steps = () => host()?.shadowRoot.querySelectorAll('li').length
    window.times = []
    addEventListener('keydown', ({key, timeStamp}) => {
        const before = steps()
        const look = () => steps() > before ? times.push(performance.now() - timeStamp) : setTimeout(look, 10)
        if (key === 'Enter') look()
    }, {capture: true})
}"""


def wrangled(member, path):
    return member.datasets.wrangle(member.sources.add(path).id, "Tickets").id


def edit(users, numbers, pause, between):
    for number in numbers:
        for place, user in enumerate(users):
            started, box = time.monotonic(), user.page.get_by_label("Step box")
            expect(user.steps).to_have_count(number)
            box.fill(f"derive value: units * {number + 2} as: 'of{place}_{number}'")
            box.press("Enter")
            between()
            time.sleep(max(pause / len(users) - (time.monotonic() - started), 0))
    times = []
    for place, user in enumerate(users):
        user.has_steps(*(f"Create of{place}_{n} from units * {n + 2}" for n in range(numbers.stop)))
        expect(user.page.locator("[data-testid=stAlertContentError], [data-testid=stException]")).to_have_count(0)
        user.page.wait_for_function(f"times.length === {len(numbers)}")
        times += user.page.evaluate("times.splice(0)")
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"{len(times)} edits: median {median:.0f} ms, 95th percentile {high:.0f} ms, worst {max(times):.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--pause", type=float, default=5)
    options = parser.parse_args()
    expect.set_options(timeout=60_000)
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory()))
        make_team(home := folder / "home", folders=[str(folder)])
        make_data(folder / "large.csv", 3_000_000, 12)
        workspace, runner = prepwork.Workspace(home), prepwork.Workspace(home, FIRST)
        large = [wrangled(runner, folder / "large.csv") for _ in range(2)]
        for id in large:
            runner.edit(id).rewrite("\n".join(RECIPE[:4]))
            runner.jobs.run(id)
        url = running.enter_context(provider(secrets := folder / "secrets.toml"))
        command = ["-m", "streamlit", "run", "app.py", "--server.headless=true", f"--secrets.files={secrets}"]
        server = running.enter_context(Server(command, Path(__file__).parents[1], home, provider=url))
        command = [sys.executable, "-c", "import prepwork; prepwork.main()", "worker"]
        worker = subprocess.Popen(command, env=os.environ | {"PREPWORK_HOME": str(home)}, stderr=subprocess.DEVNULL)
        running.callback(worker.wait)
        running.callback(worker.terminate)
        browser = running.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        users = [running.enter_context(User(browser, server)) for _ in range(options.sessions)]
        for place, user in enumerate(users):
            make_data(path := folder / f"{place}.csv", 10_000 + place)
            id = wrangled(workspace.as_user(email := f"member{place}@example.com"), path)
            user.sign_in(email, f"transformer?id={id}")
            user.sees(f"{10_000 + place:,} rows")
            user.page.evaluate(TIME_EDITS)
        jobs = {id: [] for id in large}

        def keep_two_running():
            for id, own in jobs.items():
                if not own or not runner.jobs.get(own[-1]).active:
                    own.append(runner.jobs.submit(id).id)

        print("With no job:  ", edit(users, range(options.rounds), options.pause, lambda: None))
        later = range(options.rounds, 2 * options.rounds)
        print("With two jobs:", edit(users, later, options.pause, keep_two_running))
        ended = runner.jobs.wait([runner.jobs.get(id) for own in jobs.values() for id in own])
        print(f"{len(ended)} jobs of 3,000,000 rows: median {statistics.median(job.seconds for job in ended):.1f} s")
        for place, user in enumerate(users):
            user.sees(f"{10_000 + place:,} rows")


if __name__ == "__main__":
    main()
