import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import prepwork
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.catalog.tables import Record
from prepwork.core.jobs.home import Home
from tests.servers import both_catalogs, empty_catalog


@both_catalogs
def test_the_migrations_make_the_tables_that_the_code_declares(workspace, home):
    with Catalog(Home.at(home).catalog).engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Record.metadata) == []
    assert "dataset" in Record.metadata.tables


@both_catalogs
def test_a_workspace_from_a_newer_version_is_refused_untouched(wrangled, home):
    def files():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file() and "-shm" not in path.name}

    wrangled({"x": [1]})
    with (engine := Catalog(Home.at(home).catalog).engine).begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = files()
    with pytest.raises(prepwork.PrepworkError, match="newer Prepwork"):
        prepwork.Workspace(home)
    assert files() == before
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT * FROM alembic_version").all() == [("9999",)]


@both_catalogs
def test_odd_ids_and_text_are_no_trouble(workspace, wrangled, work):
    with pytest.raises(prepwork.PrepworkError, match="no job"):
        workspace.jobs.get(2**40)
    editor = wrangled("a,b\n" + "x,1\n" * 999 + "y\0z,2\n")
    assert workspace.datasets.update(editor.id, name="a\0b", description="c\0d").name == "a b"
    workspace.jobs.submit(editor.id)
    assert [job.status for job in work(workspace)] == ["done"]


def test_a_directory_opens_only_with_its_own_catalog(postgresql_server, file, tmp_path, monkeypatch):
    def refused(name):
        with pytest.raises(prepwork.PrepworkError, match="do not belong together"):
            prepwork.Workspace(tmp_path / name)

    prepwork.Workspace(tmp_path / "laptop")
    with empty_catalog(postgresql_server) as url:
        monkeypatch.setenv("PREPWORK_CATALOG", url)
        refused("laptop")
        prepwork.Workspace(tmp_path / "server").sources.add(file("a,b\n1,2\n"))
        refused("another")
        monkeypatch.delenv("PREPWORK_CATALOG")
        refused("server")
        monkeypatch.setenv("PREPWORK_CATALOG", url)
        assert prepwork.Workspace(tmp_path / "server").datasets.search()[1] == 1


@pytest.mark.parametrize("url", ["mysql://me:secret@host/db", "postgresql://me:secret@host:port/db", "secret"])
def test_a_wrong_setting_is_named_but_not_repeated(url, monkeypatch):
    monkeypatch.setenv("PREPWORK_CATALOG", url)
    with pytest.raises(prepwork.PrepworkError, match="Write PREPWORK_CATALOG like") as refusal:
        prepwork.Workspace()
    assert "secret" not in str(refusal.value)
