import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import prepwork
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.catalog.tables import Record


def test_the_migrations_make_the_tables_that_the_code_declares(workspace, home):
    with Catalog(home / "catalog.sqlite").engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Record.metadata) == []
    assert "dataset" in Record.metadata.tables


def test_a_workspace_from_a_newer_version_is_refused(workspace, home):
    with closing(sqlite3.connect(home / "catalog.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(prepwork.PrepworkError, match="newer Prepwork"):
        prepwork.Workspace(home)
