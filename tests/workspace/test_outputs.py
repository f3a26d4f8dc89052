import os

import pytest

import prepwork
from prepwork import Output, PrepworkError
from tests.servers import on

DATA = "name,n\n=cmd,1\nZoë,2\n"


def test_each_job_writes_the_saved_outputs(workspace, wrangled, work, tmp_path):
    editor = wrangled(DATA, "keep row: n > 0")
    workspace.datasets.wrangle(editor.id, 1)  # being read by another does not stop a dataset's outputs
    for name in ("a.csv", "a.xlsx", "a.parquet", "a.jsonl", "a.csv"):
        workspace.outputs.add(editor.id, tmp_path / name)
    workspace.outputs.add(editor.id, Output(path=str(tmp_path / "b.csv"), for_spreadsheets=True))
    workspace.jobs.submit_flow(1)
    assert [len(job.written) for job in work(workspace)] == [5, 0]
    for name in ("a.csv", "a.xlsx", "a.parquet", "a.jsonl"):
        assert prepwork.apply(tmp_path / name).frame.rows() == [("=cmd", 1), ("Zoë", 2)]
    assert (tmp_path / "b.csv").read_text(encoding="utf-8").startswith("\ufeffname,n\n'=cmd")


@on("sqlite")
def test_a_failing_output_leaves_the_files_as_they_were(workspace, wrangled, database, file, tmp_path):
    editor, old = wrangled(DATA), file("old", "out.csv")
    database("CREATE TABLE taken (a)")
    workspace.outputs.add(editor.id, old)
    workspace.outputs.add(editor.id, Output(connection="db", table="taken"))
    with pytest.raises(PrepworkError, match="exists already"):
        workspace.jobs.run(editor.id)
    assert (old.read_text(), list(tmp_path.glob(".*"))) == ("old", [])


def test_no_source_is_overwritten_even_one_imported_later(workspace, wrangled, file, home):
    editor, target = wrangled(DATA), file("a\n1\n", "later.csv")
    for refused, why in ((target.with_name("input.csv"), "it is a source"), (home / "x.csv", "inside the workspace")):
        with pytest.raises(PrepworkError, match=why):
            workspace.outputs.add(editor.id, refused)
    workspace.outputs.add(editor.id, target)
    workspace.sources.add(target)
    with pytest.raises(PrepworkError, match="it is a source"):
        workspace.jobs.run(editor.id)
    assert target.read_text() == "a\n1\n"


def test_a_file_that_is_open_in_excel_is_named(file, monkeypatch):
    source, target, lock = file(DATA), file("old", "out.xlsx"), file("", "~$out.xlsx")
    with pytest.raises(PrepworkError, match=r"out.xlsx: it is open in a spreadsheet"):
        prepwork.apply(source, "", target)
    lock.unlink()

    def as_on_windows(draft, path):
        if path == target:
            raise PermissionError(13, "Access is denied", str(draft), None, str(path))
        return os.replace(draft, path)  # noqa: PTH105

    monkeypatch.setattr(type(target), "replace", as_on_windows)
    with pytest.raises(PrepworkError, match=r"out.xlsx: it is open in Excel"):
        prepwork.apply(source, "", target)
    assert target.read_text() == "old"


@on("sqlite")
def test_options_and_outputs_travel_in_a_flow_file(workspace, database, file, tmp_path):
    options = prepwork.ReadOptions(header_row=2, decimal=",", range="A1:B3")
    source = workspace.sources.add(file("Title;\nname;n\nAnn;1.000\nTotal;1.000\n"), options)
    dataset = workspace.datasets.wrangle(source.id, "Flow")
    workspace.outputs.add(dataset.id, tmp_path / "clean.jsonl")
    workspace.outputs.add(dataset.id, Output(connection="db", table="t", mode="upsert", keys=["name"]))
    text = workspace.export_flow(dataset.flow_id)
    assert str(tmp_path) not in text
    prepwork.run_flow_file(file(text, "a.flow.toml"), out=tmp_path / "out")
    assert (tmp_path / "out/clean.jsonl").read_text() == '{"name":"Ann","n":1000}\n'
    assert database("SELECT * FROM t") == [("Ann", 1000)]
    (copy,) = (d for d in workspace.flows.datasets(workspace.import_flow(text, tmp_path).id) if d.input_id)
    assert list(map(str, workspace.outputs.of(copy.id))) == ["t in db"]


def test_outputs_are_marked_once_their_data_has_changed(workspace, wrangled, work, file, tmp_path):
    editor = wrangled("a\n1\n")
    workspace.outputs.add(editor.id, tmp_path / "out.csv")

    def problems():
        return [node.problem for node in workspace.graph(workspace.datasets.get(editor.id).flow_id)[0] if node.problem]

    workspace.jobs.submit(editor.id)
    work(workspace)
    assert problems() == []
    file("a\n22\n")
    assert problems() == ["Outputs: out of date"]
