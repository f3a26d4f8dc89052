import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from pages.server.sign_in import check_reach
from tests.browser.driving import Server, User
from tests.browser.test_guard import UPGRADE
from tests.servers import free_port
from tests.team import FIRST, SECOND, make_team, provider

ROOT = Path(__file__).parents[2]
APP = ["-m", "streamlit", "run", "app.py", "--server.headless=true"]
PAGES = [path.stem for path in ROOT.glob("pages/[!_]*.py")]


@pytest.fixture
def server(home, tmp_path):
    make_team(home)
    with provider(tmp_path / "secrets.toml") as url:
        command = [*APP, f"--secrets.files={tmp_path / 'secrets.toml'}"]
        yield Server(command, ROOT, home, provider=url)


@pytest.fixture
def private(server, workspace, work):
    """The first user's dataset and its job."""
    first = workspace.as_user(FIRST)
    source = first.sources.add(first.sources.receive("Payroll.csv", "name,pay\nconfidential,7\n"))
    dataset = first.datasets.wrangle(source.id, "Payroll")
    job = first.jobs.submit(dataset.id)
    work(workspace)
    return first.datasets.get(dataset.id), job


def routes(job):
    return [f"/download/{job.id}/{format}" for format in ("csv", "xlsx", "report.html", "report.json")]


def test_a_stranger_gets_no_page_and_no_route_even_from_a_cold_server(server, private, chromium):
    dataset, job = private
    with server, User(chromium, server) as user:
        assert user.page.goto(f"{server.url}transformer?id={dataset.id}").status == 401
        forged = '_streamlit_user={"is_logged_in": true, "email": "first@example.com"}'
        for path in ["/", "/media/a.csv", *(f"/{page}" for page in PAGES), *routes(job)]:
            assert server.status(path) == server.status(path, Cookie=forged) == 401
        assert (server.status("/upload?name=a.csv", "PUT"), server.status("/_stcore/stream", **UPGRADE)) == (401, 403)
        assert (server.status("/health", Host="monitor"), server.status(Host="evil.example")) == (200, 403)
        for email, why in (("a@example.org", "is not a member here"), ("unverified@example.com", "no verified email")):
            user.sign_in(email)
            user.sees(why)
            assert {server.status(path, Cookie=user.cookie) for path in routes(job)} == {403}
            user.page.get_by_role("link", name="Sign out").click()
            user.sees("for its team only")


def test_a_second_user_reaches_the_first_ones_data_only_while_it_is_shared(server, private, chromium, home, file):
    dataset, job = private
    with server, User(chromium, server) as first, User(chromium, server) as second:
        first.sign_in(FIRST, f"transformer?id={dataset.id}")
        first.has_grid(["name", "pay"], ["confidential", "7"])
        second.sign_in(SECOND, "import_data")
        second.upload(file("name\nown\n", "own.csv"))
        second.click("Import and wrangle")
        second.has_grid(["name"], ["own"])
        ids = {"jobs": job.id, "flows": dataset.flow_id}
        for page in PAGES:
            second.open(f"{page}?id={ids.get(page, dataset.id)}&a=job:{job.id}&b=version:{dataset.version_id}")
            expect(second.page.get_by_text("confidential").or_(second.page.get_by_text("Payroll"))).to_have_count(0)
            if page not in ("datasets", "import_data", "connections", "trash", "account"):
                second.sees("have been deleted")
        statuses = [{server.status(path, Cookie=user.cookie) for path in routes(job)} for user in (first, second)]
        assert statuses == [{200}, {404}]
        assert server.status(routes(job)[0], Cookie=first.cookie, Origin="http://evil.example") == 403

        first.open(f"flows?id={dataset.flow_id}")
        first.click("Share")
        first.fill("Email address", SECOND)
        first.click("Share")
        first.sees("viewer")
        second.open(f"transformer?id={dataset.id}")
        second.has_grid(["name", "pay"], ["confidential", "7"])
        second.enter("drop col: pay")
        second.sees("Only an editor can do that")
        assert server.status(routes(job)[0], Cookie=second.cookie) == 200

        first.click("Remove")
        second.enter("drop col: name")
        second.sees("not be shared with you")
        expect(second.page.get_by_text("confidential")).to_have_count(0)
        first.open(f"transformer?id={dataset.id}")
        make_team(home, members=[SECOND])
        with first.page.expect_response(lambda response: response.status == 403):  # as it tries to connect again
            first.page.get_by_label("Step box").fill("drop col: pay")
        assert server.status(routes(job)[0], Cookie=first.cookie) == 403
        second.open("account")
        second.page.get_by_role("button", name="Sign out").click()
        second.sees("for its team only")


@pytest.mark.parametrize(
    ("has_team", "option", "what_to_set"),
    [
        (False, "--browser.serverAddress=prepwork.example.com", "list who may enter in team.toml"),
        (True, "--secrets.files=none.toml", "Sign-in lacks redirect_uri"),
    ],
)
def test_without_sign_in_a_server_does_not_start(home, has_team, option, what_to_set):
    if has_team:
        make_team(home)
    command = [sys.executable, *APP, option, f"--server.port={free_port()}"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ, capture_output=True, text=True, timeout=60)
    assert (done.returncode, what_to_set in done.stderr, "Traceback" in done.stderr) == (1, True, False)


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.1", None])
def test_any_address_but_loopback_needs_a_team(address):
    with pytest.raises(Exception, match="needs sign-in"):
        check_reach(address, ["localhost"], has_team=False)
    check_reach(address, ["localhost"], has_team=True)
