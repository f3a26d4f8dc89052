import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-c", "import prepwork; prepwork.main()"]


@pytest.fixture
def prepwork(tmp_path):
    return lambda *words: subprocess.run(
        [*COMMAND, *map(str, words)], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )


def test_apply_writes_csv_to_standard_output_and_warnings_to_standard_error(prepwork, file):
    done = prepwork("apply", file("a;b\né;0\n"), "--recipe", file("derive value: 1 / b as: 'c'", "r.wrangle"))
    assert (done.returncode, done.stdout) == (0, "a,b,c\né,0,\n")
    assert done.stderr == "Warning: Step 1 (derive): 1 / b is missing in 1 row, because it divides by zero.\n"


@pytest.mark.parametrize(
    ("words", "status", "says"),
    [
        (["apply", "nowhere.csv"], 1, "nowhere.csv is missing"),
        (["apply", "input.csv", "--recipe", "nowhere"], 1, "nowhere: No such file"),
        (["apply", "input.csv", "-o", "out.doc"], 1, "must end in"),
        (["apply", "input.csv", "-o", "no/out.csv"], 1, "does not exist"),
        (["apply", "input.csv", "--encoding", "klingon"], 1, "No encoding"),
        (["run", "Nothing"], 1, "no flow or dataset"),
        (["apply"], 2, "Usage"),
    ],
)
def test_a_failure_has_a_message_and_a_status(prepwork, file, words, status, says):
    file("a,b\n1,2\n")
    done = prepwork(*words)
    assert (done.returncode, done.stdout) == (status, "")
    assert says in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("target", ["Flow", "Flow/input"])
def test_run_takes_a_flow_or_a_dataset_from_the_catalog(prepwork, wrangled, workspace, tmp_path, target):
    wrangled("a,b\n1,2\n3,4\n", "keep row: a > 1")
    done = prepwork("run", target, "--out", "results")
    assert "2 rows in, 1 out" in done.stdout
    assert (tmp_path / "results/input.csv").read_text() == "a,b\n3,4\n"
    assert workspace.jobs.recent()[1] == 1


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(file, tmp_path):
    reader, terminal = os.openpty()
    words = ["apply", file("a,b\n1,2\n"), "-o", tmp_path / "out.csv"]
    subprocess.run([*COMMAND, *words], stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
    assert "1 row written" in os.read(reader, 100_000).decode()


def test_importing_claims_no_other_name_and_apply_needs_no_catalog_or_app(file, tmp_path):
    file("a,b\n1,2\n")
    program = "import prepwork, sys; prepwork.apply('input.csv'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"core", "pages", "streamlit", "sqlalchemy"} & set(loaded.stdout.split())


def test_read_options_variables_and_connections_from_the_command(prepwork, file):
    source = file("Title\nA  1,5\nB  2,5\nend\n", "in_05.txt"), file("derive value: column2 * $rate", "r.wrangle")
    assert prepwork("connections", "add", "db", "sqlite", "--database", "a.db").stdout == "Saved.\n"
    options = ["--widths", "3,3", "--range", "A2:B3", "--header-row", 0, "--decimal", ",", "--recipe", source[1]]
    output = ["--out-connection", "db", "--out-table", "t", "--mode", "upsert", "--key", "column1"]
    done = prepwork("apply", "in_${month}.txt", "--set", "month=05", "--set", "rate=2", *options, *output)
    assert (done.returncode, done.stderr) == (0, "")
    assert "1 table" in prepwork("connections", "test", "db").stdout
    assert prepwork("apply", "--connection", "db", "--table", "t").stdout.splitlines()[1:] == ["A,1.5,3", "B,2.5,5"]
    assert prepwork("connections").stdout.startswith("db: sqlite")
    assert prepwork("connections", "remove", "db").returncode == 0
    assert 'No connection "db"' in prepwork("apply", "--connection", "db", "--table", "t").stderr


def test_standard_input_is_a_file_like_any_other():
    assert subprocess.check_output([*COMMAND, "apply", "-"], input=b'[{"a": 1}]') == b"a\n1\n"


def test_a_job_is_reported_traced_and_searched(prepwork, wrangled):
    wrangled("id,qty\n7,0\n8,2\n", "delete row: qty == 0", "set col: qty value: qty * 10")
    assert "job 1," in prepwork("run", "Flow").stdout
    assert json.loads(prepwork("job", "report", 1).stdout)["audit"]["rows_in"] == 2
    assert prepwork("job", "report", 1, "--html").stdout.lower().startswith("<!doctype html>")
    assert prepwork("job", "rows", 1, 1, "removed").stdout.splitlines()[1] == "7,0,input.csv,2"
    assert 'qty: "2" → "20"' in prepwork("job", "trace", 1, 1, "qty").stdout
    assert "row 2: It is not in the result: step 1" in prepwork("job", "find", 1, "7").stdout
    assert "row 3: It is in 1 row" in prepwork("job", "find", 1, "--row", 3).stdout
    assert "no row 2" in prepwork("job", "trace", 1, 2, "qty").stderr


def test_a_backup_is_restored_into_another_workspace(prepwork, wrangled, tmp_path, monkeypatch):
    wrangled({"x": [1]})
    assert "Saved" in prepwork("backup", tmp_path / "a.zip").stdout
    monkeypatch.setenv("PREPWORK_HOME", str(tmp_path / "other"))
    assert "Restored" in prepwork("restore", tmp_path / "a.zip").stdout
    assert "1 row in" in prepwork("run", "Flow").stdout


def test_a_held_run_fails_the_command_until_it_is_accepted(prepwork, wrangled, file, tmp_path):
    wrangled("id,qty\n7,0\n8,2\n")
    prepwork("run", "Flow", "--out", "results")
    file("id,note\n9,new\n")
    for job, decision in ((2, ["reject", 2]), (3, ["accept", 3, "--out", "results"])):
        held = prepwork("run", "Flow", "--out", "results")
        assert (held.returncode, (tmp_path / "results/input.csv").read_text()) == (1, "id,qty\n7,0\n8,2\n")
        assert f"prepwork job accept {job}" in held.stderr
        assert prepwork("job", *decision).returncode == 0
    assert (tmp_path / "results/input.csv").read_text() == "id,note\n9,new\n"
    assert prepwork("job", "keep", 1, 0).returncode == 0
    assert "deleted for its age" in prepwork("diff", "job:1", "job:3").stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named(file):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*COMMAND, "apply", file("a\n" + "1\n" * 50_000)], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr[:24]) == (1, b"Error: The disk is full.")


def test_a_wrong_memory_setting_is_named(prepwork, file, monkeypatch):
    monkeypatch.setenv("PREPWORK_MEMORY_MB", "2GB")
    assert "PREPWORK_MEMORY_MB must be a whole number" in prepwork("apply", file("a\n1\n")).stderr
