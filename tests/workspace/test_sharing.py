from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from prepwork import Connection, ForbiddenError, PrepworkError, Workspace
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.catalog.tables import Flow
from prepwork.core.errors import NotFoundError
from prepwork.core.jobs.home import Home
from prepwork.core.jobs.schedules import queue_scheduled
from tests.servers import both_catalogs
from tests.team import ADMIN, FIRST, SECOND, THIRD, make_team

pytestmark = both_catalogs

PAY = "name,pay\nsecret,7\n"


@pytest.fixture
def people(workspace, home):
    make_team(home)
    return [workspace.as_user(user) for user in (FIRST, SECOND, THIRD)]


def build(user, text, name, *steps, flow=None):
    source = user.sources.add(user.sources.receive(f"{name}.csv", text))
    editor = user.edit(user.datasets.wrangle(source.id, flow or name.title()).id)
    for step in steps:
        editor.add(step)
    dataset = user.datasets.get(editor.id)
    return SimpleNamespace(
        source=source, dataset=dataset, id=dataset.id, flow=user.flows.get(dataset.flow_id), editor=editor
    )


@pytest.fixture
def pay(people, workspace, work):
    """The first user's, with a Branch Out and a job."""
    made = build(first := people[0], PAY, "pay", "branchout to: 'Paid'")
    made.job = first.jobs.submit(made.id)
    assert [job.status for job in work(workspace)] == ["done", "done"]
    (made.target,) = first.branches.targets()
    made.batch, made.version = first.branches.batches(made.target.id)[0], first.datasets.get(made.id).version_id
    return made


def rows(user, dataset_id):
    return user.datasets.sample(dataset_id).view.to_frame().rows()


def looks(user, pay):
    return [
        *(lambda id=id: user.datasets.sample(id) for id in (pay.id, pay.source.id, pay.target.id)),
        lambda: user.datasets.usage(pay.id),
        lambda: user.sources.locations(pay.id),
        lambda: user.sources.survey(pay.id),
        lambda: user.edit(pay.id).state(),
        lambda: user.wizard(pay.id),
        lambda: user.outputs.of(pay.id),
        lambda: user.graph(pay.flow.id),
        lambda: user.export_flow(pay.flow.id),
        lambda: user.branches.standings(pay.id),
        lambda: user.jobs.head(pay.job.id),
        lambda: user.jobs.profile(pay.job.id),
        lambda: user.jobs.download(pay.job.id, "csv"),
        lambda: user.proofs.report(pay.job.id),
        lambda: user.proofs.trace(pay.job.id, 0, "pay"),
        lambda: user.proofs.find(pay.job.id, "secret"),
        lambda: user.proofs.find_now(pay.id, "secret"),
        lambda: user.proofs.rows_behind(pay.job.id, 1, "in"),
        lambda: user.compare(f"job:{pay.job.id}", f"version:{pay.version}"),
        lambda: user.compare(f"version:{pay.version}", f"version:{pay.version}"),
        lambda: user.copy_flow(pay.flow.id),
        lambda: user.datasets.wrangle(pay.id, "Mine"),
    ]


def changes(user, pay):
    return [
        lambda: user.edit(pay.id).add("drop col: pay", 0),
        lambda: user.edit(pay.id).undo(),
        lambda: user.edit(pay.id).sampler.draw("random"),
        lambda: user.datasets.update(pay.id, description="Changed"),
        lambda: user.datasets.wrangle(pay.id, pay.flow.id),
        lambda: user.flows.rename(pay.flow.id, "Changed"),
        lambda: user.flows.set_variables(pay.flow.id, {"a": 1}),
        lambda: user.flows.schedule(pay.flow.id, "0 0 1 1 *"),
        lambda: user.jobs.submit(pay.id),
        lambda: user.jobs.submit_flow(pay.flow.id),
        lambda: user.jobs.dismiss(pay.job.id),
        lambda: user.branches.suspend(pay.batch.id),
        lambda: user.branches.delete_batches([pay.batch.id]),
        lambda: user.datasets.delete(pay.target.id, with_dependents=True),
    ]


def for_the_owner(user, pay):
    return [
        lambda: user.sharing.share(pay.flow, THIRD, "viewer"),
        lambda: user.sharing.unshare(pay.flow, SECOND),
        lambda: user.sources.relocate(pay.source.id, user.sources.receive("pay.csv", "name,pay\nforged,1\n")),
        lambda: user.datasets.delete(pay.source.id, with_dependents=True),
        lambda: user.flows.delete(pay.flow.id),
    ]


def all_raise(error, calls):
    for call in calls:
        with pytest.raises(error) as refusal:
            call()
        assert "secret" not in str(refusal.value)


def test_what_is_not_shared_is_not_there_although_it_is_cached(people, pay, workspace):
    for other in (people[1], workspace.as_user(ADMIN)):
        all_raise(NotFoundError, looks(other, pay) + changes(other, pay) + for_the_owner(other, pay))
        assert other.datasets.search() == other.jobs.recent() == ([], 0)
        lists = (
            other.flows.all(),
            other.datasets.labels(),
            other.branches.batches(pay.target.id),
            other.branches.targets(),
        )
        assert not any(lists)
        assert other.flows.create("Pay").name == "Pay"


def test_no_step_swap_or_version_reaches_it(people, pay):
    own = build(people[1], "name\nsecret\n", "own").editor
    all_raise(
        PrepworkError,
        [
            lambda: own.add("union with: pay"),
            lambda: own.add("union with: other", datasets={"other": pay.id}),
            lambda: own.rewrite("union with: Paid"),
            lambda: own.preview_swap(pay.source.id),
            lambda: own.swap(pay.id),
            lambda: own.restore(pay.version),
            lambda: own.history.compare(pay.version, pay.version),
            lambda: people[1].wizard(own.id).other(pay.id),
        ],
    )
    own.add("branchout to: 'Paid'", datasets={"Paid": pay.target.id})
    assert own.state().recipe.datasets["Paid"] != pay.target.id


def test_a_viewer_looks_an_editor_changes_and_the_owner_decides(people, pay):
    first, second, third = people
    assert first.sharing.share(pay.flow, SECOND.upper(), "viewer") == []
    for look in looks(second, pay):
        look()
    all_raise(ForbiddenError, changes(second, pay) + for_the_owner(second, pay))
    all_raise(
        ForbiddenError,
        [lambda: build(second, PAY, "own").editor.add("branchout to: 'x'", datasets={"x": pay.target.id})],
    )
    first.sharing.share(pay.flow, SECOND, "editor")
    for change in changes(second, pay):
        change()
    all_raise(ForbiddenError, for_the_owner(second, pay))
    assert rows(first, pay.source.id) == [("secret", "7")]
    assert SECOND in {version.who for version in pay.editor.history.versions()}
    assert first.jobs.recent()[0][0][0].created_by == SECOND
    assert ([trashed.deleted_by for trashed in first.trash.all()], second.trash.all()) == ([SECOND], [])
    assert third.datasets.search()[1] == 0


def test_unsharing_takes_back_the_sources_and_what_was_made_of_them(people, pay, workspace, work):
    first, second, _ = people
    first.sharing.share(pay.flow, "*", "viewer")
    assert [(s.member, s.through) for s in first.sharing.shares(pay.source)] == [("*", "Pay")]
    built = second.datasets.wrangle(pay.source.id, "Mine")
    editor = second.edit(built.id)
    editor.add("branchout to: 'Copy'")
    done = second.jobs.submit(built.id)
    work(workspace)
    waiting = second.jobs.submit(built.id)
    first.sharing.unshare(pay.flow, "*")
    all_raise(NotFoundError, [*looks(second, pay), editor.state, lambda: second.jobs.download(done.id, "csv")])
    first.sources.relocate(pay.source.id, first.sources.receive("pay.csv", "name,pay\nlater,8\n"))
    assert {job.status for job in work(workspace) if job.created_by == SECOND} == {"failed"}
    assert "not shared with you" in second.jobs.get(waiting.id).message
    assert rows(second, second.branches.targets()[0].id) == [("secret", "7")]
    assert rows(first, pay.target.id) == [("later", "8")]
    editor.swap(build(second, PAY, "own").source.id)
    assert editor.state().broken is None


def test_a_join_added_later_shows_nothing_until_its_side_is_shared(people, pay, workspace, work, home):
    first, second, _ = people
    staff = build(first, "name,desk\nsecret,1\n", "staff")
    first.sharing.share(staff.flow, SECOND, "editor")
    staff.editor.add("lookup with: other col: current_dataset.name key: other.name", datasets={"other": pay.source.id})
    job = first.jobs.submit(staff.id)
    work(workspace)
    assert rows(first, staff.id) == [("secret", "7", "1")]
    state = second.edit(staff.id).state()
    assert (state.end.names, "not shared with you" in str(state.broken)) == (["name", "desk"], True)
    all_raise(NotFoundError, [lambda: second.jobs.head(job.id), lambda: second.proofs.report(job.id)])
    assert second.jobs.recent() == ([], 0)
    make_team(home, folders=[str(home.parent)])
    steering = [
        lambda: second.outputs.add(staff.id, home.parent / "out.csv"),
        lambda: second.flows.set_variables(staff.flow.id, {"a": 1}),
    ]
    all_raise(ForbiddenError, steering)
    assert "pay.csv" not in {node.name for node in second.graph(staff.flow.id)[0]}
    assert [dataset.name for dataset in first.sharing.withheld(staff.flow)] == ["pay.csv"]
    first.sharing.share_withheld(staff.flow)
    assert rows(second, staff.id) == second.jobs.head(job.id).to_frame().rows() == [("secret", "7", "1")]
    assert first.sharing.withheld(staff.flow) == []
    for change in steering:
        change()


def test_a_result_stays_hidden_when_what_it_read_is_deleted_for_good(people, pay, workspace, work):
    first, second, _ = people
    own = build(second, "name\nx\n", "own")
    second.sharing.share(own.flow, FIRST, "editor")
    first.edit(own.id).add("union with: other", datasets={"other": pay.id})
    job = first.jobs.submit(own.id)
    work(workspace)
    first.datasets.delete(pay.source.id, with_dependents=True)
    first.trash.empty()
    assert first.jobs.head(job.id).rows == 2
    all_raise(NotFoundError, [lambda: second.jobs.head(job.id)])


def test_a_generated_dataset_is_shared_without_what_made_it(people, pay):
    first, second, _ = people
    first.sharing.share(pay.target, SECOND, "viewer")
    assert (
        [row.name for row in second.datasets.search()[0]]
        == [node.name for node in second.graph(pay.flow.id)[0]]
        == ["Paid"]
    )
    trace = second.proofs.trace_shown(pay.target.id, second.datasets.sample(pay.target.id).view, 0, "pay")
    assert trace.value == "7"
    assert len(trace.events) == 1
    assert trace.notes[0].startswith("The trace ends at a batch")


def test_only_ones_own_datasets_go_along(people, pay):
    first, second, third = people
    first.sharing.share(pay.source, SECOND, "viewer")
    built = second.datasets.wrangle(pay.source.id, "Mine")
    assert [dataset.name for dataset in second.sharing.share(built, THIRD, "viewer")] == ["pay.csv"]
    all_raise(NotFoundError, [lambda: rows(third, built.id)])
    first.datasets.delete(pay.source.id, with_dependents=True)
    assert second.datasets.get(built.id)
    first.trash.restore(first.trash.all()[0].id)
    assert rows(second, built.id) == [("secret", "7")]


def test_a_schedule_has_the_rights_of_whoever_set_it(people, pay, workspace, work, home):
    def fire():
        with Catalog(Home.at(home).catalog).writing() as session:
            queue_scheduled(session, Home.at(home), session.get(Flow, pay.flow.id), datetime.now(UTC))
        return work(workspace)[-1]

    first, second, _ = people
    first.sharing.share(pay.flow, SECOND, "editor")
    second.flows.schedule(pay.flow.id, "0 0 1 1 *")
    assert (fire().status, fire().created_by) == ("done", SECOND)
    make_team(home, members=[FIRST])
    assert fire().message == f"This job runs for {SECOND}, who is no longer a member."
    all_raise(ForbiddenError, [lambda: Workspace(home, SECOND)])
    workspace.sharing.hand_over(SECOND, FIRST)
    assert fire().status == "done"


def test_a_laptops_workspace_is_handed_over_to_a_member(workspace, home, work):
    made = build(workspace, PAY, "pay")
    make_team(home)
    first = workspace.as_user(FIRST)
    assert first.datasets.search()[1] == 0
    assert workspace.sharing.hand_over(workspace.user, FIRST) == 3
    assert rows(first, made.id) == [("secret", "7")]


def test_some_things_are_for_an_administrator_or_the_machine(people, workspace, tmp_path, home):
    first, shop = people[0], Connection(name="shop", kind="sqlite", database=str(tmp_path / "shop.db"))
    workspace.as_user(ADMIN).connections.save(shop)
    assert first.connections.all() == [shop]
    all_raise(
        ForbiddenError,
        [
            lambda: first.connections.save(shop, replace=True),
            lambda: first.connections.test(shop),
            lambda: first.connections.delete("shop"),
            lambda: first.reviews.keep(1, 0),
            lambda: first.backup(tmp_path / "all.zip"),
            lambda: first.restore(tmp_path / "all.zip"),
            lambda: first.sharing.hand_over(SECOND, FIRST),
            lambda: first.as_user(SECOND),
        ],
    )
    flow = first.flows.create("Flow")
    make_team(home, webhooks=["https://hooks.example.com"])
    first.flows.schedule(flow.id, webhook="https://hooks.example.com/a")
    with pytest.raises(PrepworkError, match="has not listed this address"):
        first.flows.schedule(flow.id, webhook="https://hooks.example.com.example.org/a")
    with pytest.raises(PrepworkError, match="not a member"):
        first.sharing.share(flow, "someone@example.org", "viewer")
