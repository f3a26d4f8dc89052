"""On a server, files are read and written only in the administrator's folders."""

import pytest

from prepwork import ForbiddenError, PrepworkError
from tests.team import FIRST, SECOND, make_team

CSV = "a,b\n1,2\n"


@pytest.fixture
def home(tmp_path, home, monkeypatch):
    """Inside the open folder, which is the harder case."""
    (tmp_path / "open").mkdir()
    monkeypatch.setenv("PREPWORK_HOME", str(tmp_path / "open/home"))
    make_team(tmp_path / "open/home", folders=[str(tmp_path / "open")])
    return tmp_path / "open/home"


@pytest.fixture
def member(workspace):
    return workspace.as_user(FIRST)


@pytest.fixture
def barred(workspace, file, tmp_path):
    """Files that exist, by paths that must not reach them."""
    other = workspace.as_user(SECOND)
    incoming = other.sources.receive("theirs.csv", CSV)
    upload = other.sources.locations(other.sources.add(incoming).id)[0].path
    (tmp_path / "open/link.csv").symlink_to(outside := file(CSV, "outside.csv"))
    (tmp_path / "open/up").symlink_to(tmp_path)
    inside = ["../outside.csv", "link.csv", "up/outside.csv", "l*.csv", "*/uploads/*/*.csv", "${x=../outside}.csv"]
    return [outside, incoming, upload, file(CSV, "open/.hidden.csv"), *(f"{tmp_path}/open/{name}" for name in inside)]


def test_sources_stay_inside(member, barred, file, tmp_path):
    allowed = member.sources.add(file(CSV, "open/data.csv"))
    for place in [*barred, "s3://bucket/data.csv"]:
        for use in (
            member.sources.add,
            lambda p: member.sources.relocate(allowed.id, p),
            lambda p: member.compare(p, p),
        ):
            with pytest.raises(ForbiddenError):
                use(place)
    folder = member.sources.browse(str(tmp_path / "open"))
    assert (folder.folders, folder.files) == ([], [str(tmp_path / "open/data.csv")])
    with pytest.raises(ForbiddenError, match="only in"):
        member.sources.browse(str(tmp_path))
    assert member.sources.received(barred[1].parent.name) is None


def test_a_flow_file_has_no_more_rights_than_its_importer(member, barred, workspace, work, tmp_path):
    for place in barred:
        text = f"format = 1\n[sources.s]\nfiles = ['{place}']\n[datasets.d]\nsource = 's'\nrecipe = ''\n"
        flow = member.import_flow(text, tmp_path / "open")
        (dataset,) = member.flows.datasets(flow.id)
        with pytest.raises(ForbiddenError):
            member.datasets.sample(dataset.id)
        assert [location.size for location in member.sources.locations(dataset.id)] == [None]
        member.jobs.submit_flow(flow.id)
        assert "out of bounds" in work(workspace)[0].message
        member.datasets.delete(dataset.input_id, with_dependents=True)
    member.trash.empty()
    assert barred[2].read_text() == CSV


def test_neither_a_variable_nor_a_later_link_leads_out(member, workspace, file, work, tmp_path):
    outside, source = file("a,b\nsecret,0\n", "outside.csv"), file(CSV, "open/data.csv")
    dataset = member.datasets.wrangle(member.sources.add(f"{tmp_path}/open/${{name=data}}.csv").id, "Flow")
    (tmp_path / "open/out").mkdir()
    member.outputs.add(dataset.id, f"{tmp_path}/open/out/${{to=result}}.csv")
    member.flows.set_variables(dataset.flow_id, {"name": "data", "to": "result"})

    def run(**variables):
        member.jobs.submit_flow(dataset.flow_id, variables)
        return work(workspace)[0].message

    assert run() == "Done"
    assert "out of bounds" in run(name="../outside")
    assert "out of bounds" in run(to="../../outside")
    for link in (tmp_path / "open/out/result.csv", source):
        link.rename(kept := tmp_path / "kept")
        link.symlink_to(outside)
        assert "out of bounds" in run()
        kept.replace(link)
    assert outside.read_text() == "a,b\nsecret,0\n"


def test_outputs_stay_inside_and_off_other_peoples_sources(member, workspace, file, tmp_path, home):
    theirs = file(CSV, "open/theirs.csv")
    workspace.as_user(SECOND).sources.add(theirs)
    dataset = member.datasets.wrangle(member.sources.add(member.sources.receive("a.csv", CSV)).id, "Flow")
    for path in (tmp_path / "out.csv", f"{tmp_path}/open/../out.csv", home / "out.csv", "s3://bucket/out.csv"):
        with pytest.raises(ForbiddenError):
            member.outputs.add(dataset.id, path)
    with pytest.raises(PrepworkError, match="it is a source"):
        member.outputs.add(dataset.id, theirs)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"members": [], "administrators": []}, "List who may enter"),
        ({"members": ["*"]}, "neither an email address"),
        ({"folders": ["data"]}, "full path"),
        ({"folder": []}, 'Did you mean "folders"'),
    ],
)
def test_a_mistake_in_the_teams_file_lets_nobody_in(workspace, home, settings, cause):
    make_team(home, **settings)
    with pytest.raises(PrepworkError, match=cause):
        workspace.as_user(FIRST)
