import io
import json
import os
import socketserver
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from prepwork import PrepworkError
from prepwork.core.jobs import watching
from prepwork.core.jobs.schedules import next_time
from tests.waiting import wait_for

FIRST, SECOND = "name,n\nAlice,1\nBob,2\n", "name,n\nFrank,3\n"


@pytest.fixture
def scores(workspace, wrangled, work):
    """Two datasets that branch out into one. The first one's mode is given."""

    def make(mode="Replace"):
        first = wrangled(FIRST, f"branchout to: 'Scores' mode: {mode}", name="first.csv")
        second = wrangled(SECOND, "branchout to: 'Scores'", name="second.csv")
        for editor in (first, second):
            workspace.branches.publish(editor.id)
        work(workspace)
        return first

    return make


def contents(workspace, name="Scores"):
    """Its first column, and the sizes of its batches."""
    (target,) = (dataset for dataset in workspace.branches.targets() if dataset.name == name)
    names = workspace.datasets.sample(target.id).view.to_frame().to_series().to_list()
    return " ".join(names), [batch.rows for batch in workspace.branches.batches(target.id)]


def condition(workspace, editor):
    return next(iter(workspace.branches.standings(editor.id).values())).condition


@pytest.fixture
def rerun(workspace, work):
    return lambda editor: (workspace.jobs.submit(editor.id), work(workspace))[1]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [("Replace", ("Alice Bob Carol Frank", [3, 1])), ("Combine", ("Alice Bob Frank Alice Bob Carol", [2, 1, 3]))],
)
def test_only_new_content_changes_the_target(workspace, scores, rerun, file, home, mode, expected):
    first = scores(mode)
    file(FIRST + "Carol,4\n", "first.csv")
    for _ in range(2):
        rerun(first)
        assert contents(workspace) == expected
        file((FIRST + "Carol,4\n").replace(",", ";"), "first.csv")
    assert len(list(home.glob("batches/*/*"))) == len(expected[1])


def test_a_clock_in_the_recipe_is_no_new_data(workspace, wrangled, rerun, tmp_path):
    editor = wrangled(FIRST, "derive value: NOW()", "branchout to: 'Scores' mode: Combine")
    started = rerun(editor)[0].finished_at
    wait_for(lambda: datetime.now(UTC) > started + timedelta(seconds=1))
    os.utime(tmp_path / "input.csv")
    rerun(editor)
    assert contents(workspace)[1] == [2]


@pytest.mark.parametrize("mode", ["Replace", "Combine"])
def test_an_edit_waits_for_publishing_and_then_corrects_the_last_batch(workspace, scores, rerun, work, mode):
    first = scores(mode)
    first.add("drop col: n")
    assert condition(workspace, first) == "up to date"
    first.add("set col: name value: UPPER(name)", at=0)
    rerun(first)
    assert (contents(workspace)[0], condition(workspace, first)) == ("Alice Bob Frank", "out of date")
    workspace.branches.publish(first.id)
    work(workspace)
    assert (contents(workspace), condition(workspace, first)) == (("ALICE BOB Frank", [2, 1]), "up to date")


def test_a_refresh_uses_the_published_versions_upstream_too(workspace, wrangled, work, file):
    upstream = wrangled(FIRST)
    editor = workspace.edit(workspace.datasets.wrangle(upstream.id, "Other", "down").id)
    editor.add("branchout to: 'Scores'")
    workspace.branches.publish(editor.id)
    work(workspace)
    upstream.add("keep row: false")
    workspace.sources.relocate(1, file(SECOND, "next.csv"))
    work(workspace)
    assert (contents(workspace)[0], condition(workspace, editor)) == ("Frank", "out of date")


def test_a_failed_run_changes_nothing(workspace, wrangled, rerun, file, work):
    editor = wrangled(FIRST, "sort order: n", "branchout to: 'Scores'")
    rerun(editor)
    workspace.sources.relocate(1, file("name,m\nZoe,1\n", "next.csv"))
    (job,) = work(workspace)
    assert (job.status, contents(workspace), condition(workspace, editor)) == ("failed", ("Alice Bob", [2]), "failed")


def test_columns_match_by_type_and_none_is_dropped_in_silence(workspace, scores, wrangled, work):
    scores()
    third = wrangled("Name ,n,note,secret\nJudy,high,x,y\n", "hide col: secret", name="third.csv")
    wizard = workspace.wizard(third.id)
    third.add("branchout to: 'Scores'")
    target, step = workspace.branches.targets()[0], third.state().recipe.entries[1].step
    placements = wizard.placements(step, wizard.target_columns(target.id))
    assert [(p.name, p.choices, p.suggested) for p in placements] == [
        ("Name", ["name"], "name"),
        ("n", ["name"], None),
        ("note", ["name"], None),
    ]
    workspace.branches.publish(third.id)
    assert "only columns of the same type" in work(workspace)[0].message
    third.replace(1, "branchout to: 'Scores' match: [Name,'name'], [n,'level']")
    workspace.branches.publish(third.id)
    work(workspace)
    last = workspace.datasets.sample(target.id).view.to_frame().row(-1, named=True)
    assert last == {"name": "Judy", "n": None, "level": "high", "note": "x"}


def test_a_crosstab_makes_a_dataset_and_leaves_the_recipes_data(workspace, wrangled, rerun):
    editor = wrangled("g,k,n\na,x,1\na,y,2\n", "crosstab to: 'Table' group: g col: k value: SUM(n)")
    assert rerun(editor)[-1].rows_out == 2
    sample = workspace.datasets.sample(workspace.branches.targets()[0].id)
    assert sample.view.to_frame().to_dicts() == [{"g": "a", "sum_n_x": "1", "sum_n_y": "2"}]


def test_batches_can_be_suspended_restored_and_deleted_and_outlast_their_task(workspace, scores, rerun, file, work):
    first = scores()
    ours, theirs = workspace.branches.batches(workspace.branches.targets()[0].id)
    workspace.branches.suspend(ours.id)
    assert contents(workspace)[0] == "Frank"
    workspace.branches.delete_batches([theirs.id])
    assert contents(workspace) == ("", [2])
    workspace.branches.suspend(ours.id, False)
    first.delete(0)
    assert workspace.sources.relocate(1, file(SECOND, "next.csv")) == []
    workspace.datasets.delete(first.id)
    assert contents(workspace) == ("Alice Bob", [2])


def test_a_refresh_runs_each_dependent_task_once_and_in_order(workspace, wrangled, work):
    source = wrangled(FIRST, "branchout to: 'Late'", "branchout to: 'Early'")
    workspace.branches.publish(source.id)
    work(workspace)
    both = wrangled("name,n\nZoe,9\n", "union with: Early, Late", "branchout to: 'Scores' mode: Combine", name="z.csv")
    workspace.branches.publish(both.id)
    work(workspace)
    workspace.sources.add_files(1, [workspace.sources.receive("more.csv", io.BytesIO(SECOND.encode()))])
    assert [job.dataset_id for job in work(workspace)] == [source.id, source.id, both.id]
    assert contents(workspace)[1] == [5, 7]


def test_a_new_version_of_an_upload_keeps_its_location_and_its_date(workspace):
    def upload(text):
        return workspace.sources.receive("week.csv", io.BytesIO(text.encode()))

    dataset = workspace.sources.add(upload(FIRST))
    workspace.sources.relocate(dataset.id, upload(SECOND))
    now = workspace.datasets.get(dataset.id)
    assert (now.files, now.updated_at, workspace.datasets.sample(dataset.id).view.rows) == (
        dataset.files,
        dataset.updated_at,
        1,
    )


@pytest.fixture
def quickly(monkeypatch):
    monkeypatch.setattr(watching, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(watching, "QUIET_SECONDS", 1)


def test_the_worker_notices_a_changed_file_once_it_is_quiet(workspace, scores, file, quickly):
    scores("Combine")
    with workspace.jobs.worker():
        for more in range(1, 16):  # for longer than the quiet time
            file(FIRST + "Carol,4\n" * more, "first.csv")
            threading.Event().wait(0.1)
        wait_for(lambda: len(contents(workspace)[1]) > 2)
    assert contents(workspace)[1] == [2, 1, 17]


@pytest.fixture
def inboxes(monkeypatch):
    """A webhook and a mail server on loopback."""
    received = {}

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            received["hook"] = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(204)
            self.end_headers()

    class Mail(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 go on\r\n")
                    received["mail"] = b"".join(iter(self.rfile.readline, b".\r\n")).decode()
                self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")

    with HTTPServer(("127.0.0.1", 0), Hook) as hook, socketserver.TCPServer(("127.0.0.1", 0), Mail) as mail:
        for server in (hook, mail):
            threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("PREPWORK_SMTP_URL", f"smtp://127.0.0.1:{mail.server_address[1]}")
        yield f"http://127.0.0.1:{hook.server_port}/hook", received


def test_a_failed_refresh_is_listed_and_told_until_it_is_mended(workspace, scores, file, tmp_path, inboxes, quickly):
    scores()
    webhook, received = inboxes
    workspace.flows.schedule(1, webhook=webhook, email="team@example.com")
    with workspace.jobs.worker():
        (tmp_path / "first.csv").unlink()
        wait_for(lambda: len(received) == 2)
        assert [(job.trigger, name) for job, name in workspace.jobs.failures()] == [("refresh", "first")]
        file(FIRST, "first.csv")
        wait_for(lambda: not workspace.jobs.failures())
    assert "first.csv is missing" in received["hook"]["text"]
    assert "To: team@example.com" in received["mail"]


def test_a_schedule_runs_what_was_last_run_by_a_person(workspace, wrangled, quickly, monkeypatch):
    editor = wrangled(FIRST, "keep row: n > 1")
    due = workspace.flows.schedule(1, "30 7 * * 1-5", "Europe/Paris").next_run_at
    editor.add("keep row: false")
    monkeypatch.setattr(watching, "now", lambda: due + timedelta(days=14))
    with workspace.jobs.worker():
        wait_for(lambda: any(job.has_result for job, _ in workspace.jobs.recent()[0]))
    assert [(job.trigger, job.rows_out) for job, _ in workspace.jobs.recent()[0]] == [("schedule", 1)]
    assert workspace.flows.get(1).next_run_at > due + timedelta(days=14)


def test_a_schedule_keeps_to_its_zones_clock():
    times = [next_time("30 7 * * *", "Europe/Paris", datetime(2026, 3, day, tzinfo=UTC)) for day in (28, 29)]
    assert [f"{time:%H:%M}" for time in times] == ["06:30", "05:30"]
    with pytest.raises(PrepworkError, match="no schedule"):
        next_time("61 * * * *", "UTC", times[0])


@pytest.fixture
def months(workspace, wrangled, work, file):
    """A Combine task with a batch for January and one for February, and a way to publish it."""
    editor = wrangled("k\njan\n", "branchout to: 'Scores' mode: Combine")

    def publish():
        workspace.branches.publish(editor.id)
        return work(workspace)

    publish()
    workspace.sources.relocate(1, file("k\nfeb\n", "feb.csv"))
    work(workspace)
    return editor, publish


def test_an_edit_never_overwrites_a_batch_of_other_data(workspace, months):
    editor, publish = months
    workspace.branches.delete_batches([2])
    editor.add("set col: k value: UPPER(k)", at=0)
    publish()
    assert contents(workspace)[0] == "jan FEB"


def test_a_swap_adds_a_batch_and_undoing_it_adds_none(workspace, months, file):
    editor, publish = months
    editor.swap(workspace.sources.add(file("k\nmar\n", "mar.csv")).id)
    publish()
    editor.undo()
    publish()
    assert contents(workspace)[0] == "jan feb mar"


def test_a_task_that_returns_to_its_old_target_brings_it_up_to_date(workspace, months, work, file):
    editor, publish = months
    editor.replace(0, "branchout to: 'Other' mode: Combine")
    publish()
    workspace.sources.relocate(1, file("k\nmar\n", "mar.csv"))
    work(workspace)
    editor.undo()
    publish()
    assert (contents(workspace)[0], contents(workspace, "Other")[0]) == ("jan feb mar", "feb mar")


def test_an_edit_upstream_corrects_a_combining_task_downstream(workspace, months, work):
    editor, publish = months
    below = workspace.edit(workspace.datasets.wrangle(workspace.branches.targets()[0].id, "Below").id)
    below.add("branchout to: 'All' mode: Combine")
    workspace.branches.publish(below.id)
    work(workspace)
    editor.add("set col: k value: UPPER(k)", at=0)
    publish()
    assert contents(workspace, "All")[0] == "jan FEB"


def test_changed_columns_are_reported_and_an_omitted_one_cannot_slip_in(workspace, wrangled, rerun, file):
    editor = wrangled("k,n,ssn\na,1,x\n", "branchout to: 'Scores' mode: Combine omit: ssn")
    rerun(editor)
    file("n,ssn,k\n1,x,a\n")
    assert rerun(editor)[0].message.startswith("The data has not changed")
    file("k,m,ssn\nb,1,x\n")
    held = rerun(editor)[0]
    assert held.warnings == ['In the source of "input": Seemingly renamed: "n" to "m".']
    [accepted] = workspace.jobs.wait([workspace.reviews.accept(held.id)])
    assert [warning[-2] for warning in accepted.warnings[1:]] == ["m", "n"]
    file("k,m,social\nc,1,x\n")
    with pytest.raises(PrepworkError, match='no column "ssn"'):
        workspace.jobs.wait(workspace.branches.refresh(1))
