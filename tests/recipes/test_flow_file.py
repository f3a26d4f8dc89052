import pytest

import prepwork

FLOW = """\
format = 1
[sources.orders]
files = ["orders.csv"]
options = { separator = ";" }
[datasets.clean]
source = "orders"
recipe = "keep row: n > 1"
[datasets.total]
source = "clean"
recipe = "aggregate value: SUM(n)"
outputs = ["sums/total.csv"]
"""


@pytest.fixture
def run_flow(file, tmp_path):
    file("n;s\n1;a\n2;b\n3;c\n", "orders.csv")
    return lambda text, out="out": prepwork.run_flow_file(file(text, "x.flow.toml"), out=tmp_path / out)


def test_a_flow_file_runs_with_no_catalog(run_flow, tmp_path, home):
    run_flow(FLOW)
    assert (tmp_path / "out/sums/total.csv").read_text() == "sum_n\n5\n"
    assert not (home / "catalog.sqlite").exists()


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("format = 1", "format = 99", "newer Prepwork"),
        ("format = 1", "format 1", "not valid TOML"),
        ("outputs", "output", "datasets.total.output"),
        ('source = "orders"', 'source = "total"', "clean → total → clean"),
        ('source = "clean"', 'source = "claen"', 'Did you mean "clean"'),
        ("n > 1", "m > 1", 'In "clean": Step 1'),
        ("sums/total.csv", "../total.csv", "must stay under"),
    ],
)
def test_a_faulty_flow_file_says_where(run_flow, old, new, says):
    with pytest.raises(prepwork.PrepworkError, match=says):
        run_flow(FLOW.replace(old, new))


def test_an_output_never_overwrites_a_source(run_flow):
    with pytest.raises(prepwork.PrepworkError, match="it is a source"):
        run_flow(FLOW.replace("sums/total.csv", "orders.csv"), out=".")
