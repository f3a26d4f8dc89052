from datetime import timedelta

import pytest

from prepwork import PrepworkError
from prepwork.core.jobs import purging
from tests.servers import both_catalogs
from tests.team import FIRST, SECOND, make_team
from tests.waiting import wait_for

pytestmark = both_catalogs


@pytest.fixture
def built(workspace, work):
    source = workspace.sources.add(workspace.sources.receive("in.csv", "a,b\n1,2\n"))
    editor = workspace.edit(workspace.datasets.wrangle(source.id, "Flow").id)
    editor.add("branchout to: 'Out'")
    workspace.jobs.submit(editor.id)
    work(workspace)
    return workspace.datasets.get(editor.id)


def restore(workspace, name):
    workspace.trash.restore(next(trashed.id for trashed in workspace.trash.all() if trashed.name == name))


def test_a_flow_comes_back_whole_under_a_free_name(workspace, built):
    before = workspace.datasets.search(sort_by="name")[0], workspace.jobs.recent()
    workspace.flows.delete(built.flow_id)
    assert [(t.name, t.kind, t.datasets) for t in workspace.trash.all()] == [("Flow", "flow", ["in", "Out"])]
    assert [(row.name, row.in_flows) for row in workspace.datasets.search()[0]] == [("in.csv", 0)]
    assert workspace.jobs.recent() == ([], 0)
    workspace.flows.create("Flow")
    restore(workspace, "Flow")
    assert [flow.name for flow in workspace.flows.all()] == ["Flow", "Flow 2"]
    assert [(r.id, r.in_flows) for r in workspace.datasets.search(sort_by="name")[0]] == [
        (r.id, r.in_flows) for r in before[0]
    ]
    assert workspace.jobs.recent() == before[1]
    assert (
        workspace.jobs.head(before[1][0][0][0].id).rows
        == workspace.datasets.sample(workspace.branches.targets()[0].id).view.rows
        == 1
    )
    assert [standing.condition for standing in workspace.branches.standings(built.id).values()] == ["up to date"]
    assert workspace.trash.all() == []


def test_nothing_runs_for_what_is_in_the_trash(workspace, built, work):
    job = workspace.jobs.submit(built.id)
    workspace.datasets.delete(built.id)
    assert workspace.branches.refresh(built.input_id) == work(workspace) == []
    restore(workspace, "in")
    assert workspace.jobs.get(job.id).status == "cancelled"


def test_a_dataset_needs_its_flow_and_goes_for_good_with_it(workspace, built, home):
    workspace.datasets.delete(built.id)
    workspace.flows.delete(built.flow_id)
    with pytest.raises(PrepworkError, match="Restore that first"):
        restore(workspace, "in")
    workspace.trash.delete(workspace.trash.all()[0].id)
    assert workspace.trash.all() == [*home.glob("jobs/*"), *home.glob("batches/*")] == []
    assert workspace.datasets.sample(built.input_id).view.rows == 1


def test_restoring_makes_no_circle(workspace, built):
    above = workspace.datasets.wrangle(workspace.branches.targets()[0].id, built.flow_id, "above")
    workspace.edit(above.id).add("branchout to: 'Last'")
    workspace.datasets.delete(above.id)
    workspace.edit(built.id).swap(workspace.branches.targets()[0].id)
    with pytest.raises(PrepworkError, match="circle"):
        restore(workspace, "above")
    assert len(workspace.trash.all()) == 1


def test_the_worker_empties_what_has_been_there_long_enough(workspace, built, home, monkeypatch):
    workspace.datasets.delete(built.input_id, with_dependents=True)
    monkeypatch.setattr(purging, "KEPT_FOR", timedelta(0))
    with workspace.jobs.worker():
        wait_for(lambda: not list(home.glob("uploads/*")))
    assert workspace.trash.all() == []


def test_a_step_is_pointed_only_to_ones_own_trash(workspace, home):
    make_team(home)
    owner, member = workspace.as_user(FIRST), workspace.as_user(SECOND)
    ours, other = (owner.sources.add(owner.sources.receive(name, "a\n1\n")) for name in ("in.csv", "other.csv"))
    dataset = owner.datasets.wrangle(ours.id, "Flow")
    owner.sharing.share(owner.flows.get(dataset.flow_id), SECOND, "editor")
    editor = owner.edit(dataset.id)
    editor.add("sort order: a")
    step = editor.add("union with: other", datasets={"other": other.id})
    recipe = editor.state().recipe
    assert owner.trash.needed_by(recipe) == member.trash.needed_by(recipe) == set()
    owner.datasets.delete(other.id, with_dependents=True)
    assert (owner.trash.needed_by(recipe), member.trash.needed_by(recipe)) == ({step}, set())
