import io
import shutil

import pytest

import prepwork
from prepwork.core.storage.options import ReadOptions
from prepwork.core.workspace.reading_form import sheets_in_words
from tests.servers import both_catalogs

pytestmark = both_catalogs

CSV = "a,b\n1,2\n"


def listed(workspace, text="", **query):
    rows, _ = workspace.datasets.search(text, **{"sort_by": "name", "descending": False} | query)
    return [(row.name, row.kind, row.in_flows, row.source) for row in rows]


def test_the_list_tells_flows_and_sources(workspace, file):
    orders = workspace.sources.add(file(CSV, "orders.csv"))
    workspace.sources.add(workspace.sources.receive("unused.csv", io.BytesIO(CSV.encode())))
    weekly = workspace.flows.create("Weekly")
    first = workspace.datasets.wrangle(orders.id, weekly.id)
    workspace.datasets.wrangle(orders.id, weekly.id)
    workspace.datasets.wrangle(orders.id, "Audit", "audit")
    workspace.datasets.wrangle(first.id, "Report", "report")
    assert listed(workspace) == [
        ("audit", "wrangled", 1, "Audit"),
        ("orders", "wrangled", 2, "Weekly"),
        ("orders 2", "wrangled", 1, "Weekly"),
        ("orders.csv", "imported", 2, "This machine"),
        ("report", "wrangled", 1, "Report"),
        ("unused.csv", "imported", 0, "Uploaded"),
    ]
    assert [row[0] for row in listed(workspace, kind="imported", sort_by="in_flows")] == ["unused.csv", "orders.csv"]


def test_search_and_folders(workspace, file):
    for name, folder in (("Été 100%", "Sales/2026"), ("winter", "Sales"), ("other", "Sales team")):
        workspace.sources.add(file(CSV), name=name, folder=folder)
    assert workspace.datasets.folders() == ["Sales", "Sales team", "Sales/2026"]
    assert len(listed(workspace, folder="Sales")) == 2
    assert [row[0] for row in listed(workspace, "ÉTÉ") + listed(workspace, "%")] == ["Été 100%"] * 2
    assert workspace.datasets.wrangle(1, "Flow").folder == "Sales/2026"


def test_last_updated(workspace, wrangled, file):
    editor = wrangled(CSV)

    def times():
        return [workspace.datasets.get(id).updated_at for id in (1, editor.id)]

    imported, opened = times()
    file("a,b\n3,4\n")
    workspace.jobs.run(editor.id)
    workspace.datasets.update(1, name="input.csv")
    assert times() == [imported, opened]
    workspace.edit(editor.id)
    assert (times()[0], times()[1] > opened) == (imported, True)
    workspace.datasets.update(1, description="From the shop")
    assert times()[0] > imported


def test_new_files_are_compared_with_the_source_if_it_can_be_read(workspace, file):
    dataset, new = workspace.sources.add(old := file(CSV)), file("c,a\n1,2\n", "new.csv")
    assert workspace.sources.column_changes(dataset.id, [new]) == (["b"], ["c"])
    old.unlink()
    assert workspace.sources.column_changes(dataset.id, [new]) == ([], [])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, ""),
        ({"sheet": ["North", "2026*"]}, "North, 2026*"),
        ({"sheet": ["*", "North"]}, "All sheets"),
        ({"sheet": "*", "skip_sheets": ["Notes"]}, "All sheets but Notes"),
    ],
)
def test_sheets_in_words(options, words):
    assert sheets_in_words(ReadOptions(**options)) == words


def test_a_missing_source_is_named_and_can_be_pointed_elsewhere(workspace, wrangled, tmp_path):
    editor = wrangled(CSV, "drop col: b")
    moved = (tmp_path / "input.csv").rename(tmp_path / "moved.csv")
    with pytest.raises(prepwork.PrepworkError, match=r"input\.csv is missing"):
        editor.state()
    workspace.sources.relocate(1, moved)
    assert editor.sample().view.to_frame().rows() == [("1",)]


def test_deleting_names_what_depends_on_it_and_spares_the_users_file(workspace, wrangled, tmp_path, home):
    editor = wrangled("a,b\nsecret,2\n")
    workspace.datasets.wrangle(editor.id, "Other", "report")
    workspace.jobs.run(editor.id)
    with pytest.raises(prepwork.PrepworkError, match='"input" and "report"'):
        workspace.datasets.delete(1)
    workspace.datasets.delete(1, with_dependents=True)
    assert listed(workspace) == []
    workspace.trash.empty()
    assert (tmp_path / "input.csv").read_text() == "a,b\nsecret,2\n"
    assert [
        path for path in home.rglob("*") if path.is_file() and path.stat().st_size and "catalog" not in path.name
    ] == []


def test_an_upload_stays_inside_the_workspace_and_moves_with_it(workspace, home, tmp_path):
    dataset = workspace.sources.add(workspace.sources.receive("../../evil.csv", io.BytesIO(CSV.encode())))
    assert workspace.sources.locations(dataset.id)[0].path.is_relative_to(home / "uploads")
    moved = prepwork.Workspace(shutil.copytree(home, tmp_path / "elsewhere"))
    shutil.rmtree(home / "uploads")
    assert moved.datasets.sample(dataset.id).view.rows == 1
    moved.datasets.delete(dataset.id)
    moved.trash.empty()
    assert list((moved.path / "uploads").iterdir()) == []


def test_an_unreadable_file_makes_no_dataset(workspace, file):
    with pytest.raises(prepwork.PrepworkError, match="empty"):
        workspace.sources.add(file(""))
    assert listed(workspace) == []


def test_another_decimal_mark_overrides_the_types_that_were_frozen(workspace, wrangled, tmp_path):
    editor = wrangled({"x": ["1.234"]}, "set col: x value: x + 0")
    workspace.sources.relocate(
        editor.state().dataset.input_id, tmp_path / "input.csv", prepwork.ReadOptions(decimal=",")
    )
    assert editor.sample().view.to_frame()["x"].to_list() == ["1234"]
