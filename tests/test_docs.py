import re
from decimal import Decimal
from pathlib import Path

import pytest

import prepwork
from docs.make_reference import PATH, reference

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.fixture
def folder(file, tmp_path, monkeypatch):
    file("region,quantity,price\nnorth,2,0.75\nnorth,1,3\n", "orders.csv")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_reference_is_current():
    assert PATH.read_text(encoding="utf-8") == reference(), "run: uv run python -m docs.make_reference"


def test_the_python_examples_run(folder):
    for example in blocks("python.md", "python"):
        exec(example, {})
    assert (folder / "kept.parquet").exists()
    assert (folder / "clean.xlsx").exists()


def test_the_flow_file_example_runs(folder, file):
    prepwork.run_flow_file(file(blocks("command.md", "toml")[0], "example.flow.toml"))
    assert (folder / "revenue.csv").read_text() == "region,revenue\nnorth,4.5\n"


def test_both_ways_to_insert_metadata_fill_every_row(run):
    about = {"about": "source_system,source_author,source_date_create\nExcel,Joe Guy,12/9/15\n"}
    results = [run("key,region\n2,n\n1,s\n", way, others=about) for way in blocks("combining.md", "wrangle")]
    assert [result["source_system"] for result in results] == [["Excel", "Excel"]] * 2


def test_the_rules_example_runs(run):
    assert run("quantity\n2\n0\n", *blocks("checking.md", "wrangle")).rows == [["2"]]


def test_the_example_team_lets_in_whom_it_lists(workspace, home):
    (home / "team.toml").write_text(blocks("deployment.md", "toml")[1])
    admitted = [workspace.admits(email) for email in ("a@example.com", "guest@example.org", "a@example.org")]
    assert admitted == [True, True, False]


def test_the_tutorials_recipe_gives_its_figure():
    examples = ROOT / "examples"
    recipe, others = (examples / "revenue.txt").read_text(), {"stores": examples / "stores.csv"}
    result = prepwork.apply(examples / "orders.csv", recipe, others=others)
    assert (result.frame.row(0), result.warnings) == (("Brighton", Decimal("71452.2")), [])


def test_links_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
