import csv
import io
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

import prepwork
from prepwork.core.catalog.catalog import Catalog
from prepwork.core.jobs import queue
from prepwork.core.jobs.home import Home
from prepwork.core.jobs.tasks import Performance

pytest_plugins = ["tests.servers"]

settings.register_profile(
    "quick", max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@dataclass
class Output:
    names: list
    rows: list
    warnings: list

    def __getitem__(self, name):
        return [row[self.names.index(name)] for row in self.rows]

    def warns(self, text):
        return any(text in warning for warning in self.warnings)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PREPWORK_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PREPWORK_CATALOG", raising=False)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")  # a second guard: each test names its endpoint and keys
    return tmp_path / "home"


@pytest.fixture
def workspace(home):
    return prepwork.Workspace(home)


@pytest.fixture
def file(tmp_path):
    """Writes text, bytes or a dict of columns, in which None is a missing cell."""

    def write(content, name="input.csv"):
        if isinstance(content, dict):
            text = io.StringIO()
            # Numbered, so that a row of missing cells is no blank row.
            columns = {"id": range(1, len(next(iter(content.values()))) + 1)} | content
            csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
            content = text.getvalue()
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def run(file):
    """Applies steps to data as `prepwork apply` does, and parses the CSV that comes out."""

    def run(data, *steps, others=None, **options):
        out = io.BytesIO()
        source = file(data) if isinstance(data, str | bytes | dict) else data
        named = {name: file(content, f"{name}.csv") for name, content in (others or {}).items()}
        result = prepwork.apply(source, "\n".join(steps), out, others=named, options=prepwork.ReadOptions(**options))
        names, *rows = csv.reader(io.StringIO(out.getvalue().decode(), newline=""))
        assert result.rows_out == len(rows)
        return Output(names, [[cell or None for cell in row] for row in rows], result.warnings)

    return run


@pytest.fixture
def compute(run):
    """A formula's value for each row of the given columns."""
    return lambda formula, **columns: run(columns or {"x": [1]}, f"derive value: {formula} as: 'result'")["result"]


@pytest.fixture
def wrangled(workspace, file):
    """Imports data into a flow, new unless one is given, adds steps, and returns the editor."""

    def make(data, *steps, name="input.csv", flow="Flow"):
        imported = workspace.sources.add(file(data, name))
        editor = workspace.edit(workspace.datasets.wrangle(imported.id, flow).id)
        for step in steps:
            editor.add(step)
        return editor

    return make


@pytest.fixture
def work():
    """Does a workspace's queued jobs in this process, which is far quicker than a worker, and returns them."""

    def work(workspace):
        home, done = Home.at(workspace.path), []
        catalog = Catalog(home.catalog)
        while job := queue.claim(catalog):
            Performance(home, catalog, job.id).perform()
            done.append(workspace.jobs.get(job.id))
        return done

    return work
