import pytest

from tests.clusters import cluster_of


@pytest.mark.exhaustive
def test_a_workspace_is_given_a_cluster_and_says_what_gathers_before_the_run(user, wrangled):
    editor = wrangled("n\n1\n3\n", "derive value: n / SUM(n) as: 'share'")
    with cluster_of(1) as cluster:
        user.open("connections")
        user.fill("Address of a Dask scheduler", cluster.address)
        user.click("Run them there")
        user.sees("Jobs run on the Dask cluster at")
        user.open(f"transformer?id={editor.id}")
        user.sees("Step 1 (derive) gathers all rows on one worker")
        user.click("Run job")
        user.sees("On the cluster at")
        assert user.download("Exact CSV").read_text() == "n,share\n1,0.25\n3,0.75\n"
    user.open("connections")
    user.click("Run them on this machine")
    user.sees("Jobs run on this machine.")
