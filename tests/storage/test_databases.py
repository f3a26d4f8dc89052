import sys
import threading
import time
from decimal import Decimal

import polars as pl
import pytest

import prepwork
from prepwork import Connection, Output, PrepworkError, ReadOptions
from tests.servers import PASSWORD, free_port, on
from tests.waiting import wait_for

ORDERS = "id,shop,amount,day,paid\n1,007,1.50,2026-01-13,yes\n2,café 😀,-20.25,2026-01-14,no\n"


def write(file, data, recipe="", **output):
    return prepwork.apply(file(data), recipe, Output(connection="db", table="result", **output))


@on("postgresql", "mysql")
def test_values_come_exactly(run, database):
    database(
        "CREATE TABLE t (id BIGINT PRIMARY KEY, wide DECIMAL(50,10), price DECIMAL(9,2), code TEXT, day DATE)",
        "INSERT INTO t VALUES (9223372036854775807, 1234567890123456789012345678901234567890.5, 0.10, '007', NULL)",
        """INSERT INTO t VALUES (9007199254740993, NULL, 0.20, 'a,"b"\n%s', '2026-03-04')""",
    )
    assert run([], connection="db", table="t").rows == [
        ["9007199254740993", None, "0.20", 'a,"b"\n%s', "2026-03-04"],
        ["9223372036854775807", "1234567890123456789012345678901234567890.5000000000", "0.10", "007", None],
    ]
    totals = run(
        [], "aggregate value: SUM(price), SUM(id)", connection="db", query="SELECT * FROM t WHERE code LIKE '%';"
    )
    assert totals.rows == [["0.3", "9232379236109516800"]]


@on("postgresql")
def test_what_no_machine_type_holds_is_kept(run, database):
    query = """SELECT 'NaN'::float8 AS f, 'infinity'::date AS d, '2026-01-01 09:00+09'::timestamptz AS t, true AS b,
        '{"a": 1.10}'::jsonb AS j, 0.1::float8 AS g, 1 AS g -- a comment"""
    result = run([], "derive value: HOUR(t) as: 'hour'", connection="db", query=query)
    assert result.rows == [["NaN", "infinity", "2026-01-01 00:00:00+00", "0", "true", '{"a": 1.10}', "0.1", "1"]]
    frame = prepwork.apply(options=ReadOptions(connection="db", query=query)).frame
    assert (frame.schema["g"], frame.schema["g_2"], frame.schema["b"]) == (pl.Float64, pl.Int64, pl.Boolean)


def test_one_column_keeps_its_missing_values_and_an_empty_table_its_names(run, database):
    database("CREATE TABLE t (a INTEGER)")
    assert (run([], connection="db", table="t").names, run([], connection="db", table="t").rows) == (["a"], [])
    database("INSERT INTO t VALUES (NULL), (1), (NULL)")
    assert run([], connection="db", table="t").rows == [[None], ["1"], [None]]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM t",
        "SELECT 1; DELETE FROM t",
        "SELECT 1) TO STDOUT; COMMIT; DELETE FROM t; COPY (SELECT 1",
        "WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone",
        "WITH x AS (SELECT 1) DELETE FROM t",
        "SELECT wipe()",
    ],
)
def test_a_query_cannot_write(run, database, query):
    database("CREATE TABLE t (a INTEGER)", "INSERT INTO t VALUES (1)")
    if database.kind == "postgresql":
        database("CREATE FUNCTION wipe() RETURNS int AS 'DELETE FROM t RETURNING a' LANGUAGE sql")
    if database.kind == "mysql":
        database("CREATE FUNCTION wipe() RETURNS int BEGIN DELETE FROM t; RETURN 1; END")
    with pytest.raises(PrepworkError):
        run([], connection="db", query=query)
    assert database("SELECT * FROM t") == [(1,)]


def test_a_sample_does_not_fetch_all_rows(workspace, database):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"
    query = "SELECT seq FROM seq_1_to_100000000000" if database.kind == "mysql" else endless
    dataset = workspace.sources.add(options=ReadOptions(connection="db", query=query))
    state = workspace.edit(workspace.datasets.wrangle(dataset.id, "Flow").id).state()
    assert "Sample: the first 10,000 rows" in state.end.caption(state.survey)


def test_every_job_reads_afresh_and_a_sample_when_asked(workspace, database, work):
    database("CREATE TABLE t (a INTEGER)", "INSERT INTO t VALUES (1)")
    dataset = workspace.sources.add(options=ReadOptions(connection="db", table="t"))
    editor = workspace.edit(workspace.datasets.wrangle(dataset.id, "Flow").id)
    editor.add("branchout to: 'Copy'")
    for rows in (1, 2):
        workspace.jobs.submit(editor.id)
        assert [job.rows_out for job in work(workspace)] == [rows, rows]
        database("INSERT INTO t VALUES (2)")
    assert editor.sample().view.rows == 1
    workspace.sources.reread(dataset.id)
    assert editor.sample().view.rows == 3
    assert workspace.datasets.search("db", kind="imported")[0][0].source == "db"


def test_the_browser_lists_tables_by_names_that_can_be_read(workspace, run, database):
    odd = "`a.b %`" if database.kind == "mysql" else '"a.b %"'
    database(
        f"CREATE TABLE {odd} (x INTEGER)", f"INSERT INTO {odd} VALUES (5)", f"CREATE VIEW v AS SELECT * FROM {odd}"
    )
    tables = workspace.connections.tables("db", workspace.connections.schemas("db")[0])
    assert [run([], connection="db", table=table).rows for table in tables] == [[["5"]]] * 2
    assert "2 tables" in workspace.connections.test("db")
    with pytest.raises(PrepworkError, match=r'no table "vv". Did you mean "v"'):
        run([], connection="db", table="vv")


@on("postgresql", "mysql")
def test_a_dropped_connection_is_named_and_leaves_nothing(database, tmp_path, home):
    def drop():
        if database.kind == "postgresql":
            where = "query LIKE 'COPY%' AND datname = current_database()"
            wait_for(lambda: database(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {where}"))
        else:
            found = wait_for(
                lambda: database("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT seq%'")
            )
            database(f"KILL {found[0][0]}")

    slow = {
        "postgresql": "SELECT generate_series(1, 9999), pg_sleep(20)",
        "mysql": "SELECT seq, sleep(1) FROM seq_1_to_20",
    }
    (thread := threading.Thread(target=drop)).start()
    with pytest.raises(PrepworkError, match='Connection "db"'):
        prepwork.apply(options=ReadOptions(connection="db", query=slow[database.kind]), output=tmp_path / "out.csv")
    thread.join()
    assert not list(tmp_path.glob("*.csv")) + list(home.glob("cache/staged/*"))


@on("postgresql", "mysql")
def test_a_password_comes_from_secrets_and_is_kept_nowhere(workspace, database, home, tmp_path, monkeypatch):
    database("CREATE TABLE t (a INTEGER)")
    monkeypatch.delenv("PREPWORK_PASSWORD_DB")
    with pytest.raises(PrepworkError, match="Set PREPWORK_PASSWORD_DB"):
        workspace.connections.test("db")
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/secrets.toml").write_text(f'PREPWORK_PASSWORD_DB = "{PASSWORD}"')
    monkeypatch.chdir(tmp_path)
    source = workspace.sources.add(options=ReadOptions(connection="db", table="t"))
    dataset = workspace.datasets.wrangle(source.id, "Flow")
    workspace.outputs.add(dataset.id, Output(connection="db", table="copy"))
    assert workspace.jobs.run(dataset.id).written == ["copy in db"]
    kept = [workspace.export_flow(dataset.flow_id).encode(), *(f.read_bytes() for f in home.rglob("*") if f.is_file())]
    assert not any(b"p@ss" in content or b"p%40ss" in content for content in kept)


@on("postgresql", "mysql")
def test_a_server_without_tls_is_refused_if_that_is_asked_for(workspace, database):
    with pytest.raises(PrepworkError, match=r"(SSL|ssl).*allow this connection without trusted TLS"):
        workspace.connections.test(database.connection.but(tls=True))


def test_tls_is_asked_for_unless_the_database_is_local_or_a_person_waives_it():
    remote = Connection(name="db", kind="postgresql", host="db.example.com", database="d", user="u")
    variants = remote, remote.but(host="127.0.0.1.example.com"), remote.but(host="localhost"), remote.but(tls=False)
    assert [connection.insists_on_tls for connection in variants] == [True, True, False, False]


def test_a_bad_connection_gets_a_quick_clear_message(workspace, monkeypatch):
    nobody = Connection(name="far", kind="postgresql", host="127.0.0.1", port=free_port(), database="d", user="u")
    started = time.monotonic()
    with pytest.raises(PrepworkError, match=r'Connection "far".*refused'):
        workspace.connections.test(nobody)
    assert time.monotonic() - started < 10
    with pytest.raises(PrepworkError, match="no password") as caught:
        nobody.but(host="postgresql://u:hunter2@127.0.0.1/d")
    assert "hunter2" not in str(caught.value)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(PrepworkError, match=r'postgresql extra. Run: pip install "psycopg\[binary\][^"]*"$'):
        workspace.connections.test(nobody)


def test_each_mode(file, run, database):
    def rows():
        return run([], "derive value: amount * 1", "drop col: amount, paid", connection="db", table="result").rows

    write(file, ORDERS, keys=["id"])
    assert rows() == [["1", "007", "1.5", "2026-01-13"], ["2", "café 😀", "-20.25", "2026-01-14"]]
    with pytest.raises(PrepworkError, match="exists already"):
        write(file, ORDERS)
    write(file, "ID,amount,shop\n3,7,012\n", mode="append")
    write(file, "id,amount\n1,9.99\n4,0\n", mode="upsert", keys=["id"])
    assert [row[:3] for row in rows()[::2]] == [["1", "007", "9.99"], ["3", "012", "7"]]
    assert not write(file, ORDERS, "keep row: id == 2", mode="replace").warnings
    assert len(rows()) == 1
    assert "made anew" in write(file, 'odd %s name,"x""y"\n1,:a\n', mode="replace").warnings[0]
    assert database("SELECT * FROM result") == [(1, ":a")]


def test_long_numbers_and_mismatched_values_survive_a_new_table(file, run, database):
    data = {
        "parcel": ["40017700123456789012341"] * 10,
        "rate": ["0.1234567890123456789"] * 10,
        "n": [*"123456789", "?"],
    }
    assert '"n" is written as text' in write(file, data).warnings[-1]
    assert run([], connection="db", table="result").rows[-1] == ["10", data["parcel"][0], data["rate"][0], "?"]


@on("postgresql", "mysql")
@pytest.mark.parametrize(
    ("type", "value"),
    [("DECIMAL(9,2)", "1.005"), ("INTEGER", "1.5"), ("INTEGER", "n/a"), ("INTEGER", "00501"),
     ("DATE", "2026-01-01 10:00"),
     ("VARCHAR(3)", "abcd"), ("SMALLINT", "70000"), ("FLOAT4", "123456789")],
)  # fmt: skip
def test_a_value_is_never_changed_to_fit_a_column(file, database, type, value):
    database(f"CREATE TABLE result (id INTEGER, x {type})")
    with pytest.raises(PrepworkError, match="Cannot write result in db"):
        write(file, {"x": [value]}, mode="append")
    assert database("SELECT * FROM result") == []


@pytest.mark.parametrize("mode", ["append", "replace", "upsert"])
def test_a_late_failure_changes_nothing(file, database, mode):
    database(
        "CREATE TABLE result (id INTEGER PRIMARY KEY, x DECIMAL(3,1) NOT NULL)", "INSERT INTO result VALUES (0, 1)"
    )
    with pytest.raises(PrepworkError, match="Cannot write"):
        write(file, {"x": [2] * 20_001 + [None]}, mode=mode, keys=["id"])
    assert database("SELECT * FROM result") == [(0, Decimal(1))]


def test_an_upsert_needs_a_sound_key(file, database):
    for data, problem in (("id,x\n1,a\n1.0,b\n", "repeated in 1 row"), ("id,x\n1,a\n,b\n", "missing in 1 row")):
        with pytest.raises(PrepworkError, match=problem):
            write(file, data, mode="upsert", keys=["id"])
    write(file, "k,x\na,1\nA,2\n", mode="upsert", keys=["k"])
    assert len(database("SELECT * FROM result")) == 2
    with pytest.raises(PrepworkError, match="no primary key or unique index on x"):
        write(file, "k,x\na,1\n", mode="upsert", keys=["x"])


@pytest.mark.parametrize("source", [{"table": "result"}, {"query": "SELECT r.a FROM result r"}, {"table": "shown"}])
def test_a_source_table_is_never_written(workspace, database, source, monkeypatch):
    database("CREATE TABLE result (a INTEGER)", "CREATE VIEW shown AS SELECT a FROM result")
    monkeypatch.setenv("PREPWORK_PASSWORD_TWIN", PASSWORD)
    workspace.connections.save(database.connection.but(name="twin"))
    options = ReadOptions(connection="twin", **source)
    with pytest.raises(PrepworkError, match="it is a source"):
        prepwork.apply(options=options, output=Output(connection="db", table="result", mode="replace"))
    prepwork.apply(options=options, output=Output(connection="db", table="results"))


@on("mysql")
def test_a_float_keeps_all_of_its_digits(run, database):
    database("CREATE TABLE t (id INT, x FLOAT)", "INSERT INTO t VALUES (1, 1234567.5), (2, 0.1)")
    assert run([], connection="db", table="t")["x"] == ["1234567.5", "0.1"]
    assert run([], connection="db", query="SELECT x FROM t; -- all").warns("only 6 digits")
