import io

import pytest

import prepwork
from tests.clusters import cluster_of
from tests.servers import PASSWORD


@pytest.fixture(scope="session")
def cluster():
    with cluster_of(2, PREPWORK_PASSWORD_LAKE=PASSWORD) as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setenv("PREPWORK_PART_BYTES", "200")


@pytest.fixture
def both(cluster):
    """Applies steps here and on the cluster, which must give the same bytes, counts and warnings."""

    def both(source, *steps, **how):
        here, there = io.BytesIO(), io.BytesIO()
        result = prepwork.apply(source, "\n".join(steps), here, **how)
        assert prepwork.apply(source, "\n".join(steps), there, cluster=cluster.address, **how) == result
        assert there.getvalue() == here.getvalue()
        return result

    return both
