import shutil

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import prepwork
from prepwork.core.steps.derive import Derive
from prepwork.core.workspace.demo import messy_orders
from tests.waiting import wait_for

STEPS = [
    "deduplicate col: store, product, quantity",
    "delete row: status == 'cancelled'",
    "keep row: quantity > 3 || ISMISSING(channel)",
    "set col: region value: PROPER(TRIM(region))",
    "set col: unit_price value: unit_price * 1.075 row: store == '007'",
    "set col: ordered value: IF(quantity > 9, DATEADD(ordered, 1, month), ordered)",
    "replace col: product on: / - .*/ with: ''",
    "derive value: ROUND(quantity * unit_price / 3, 2)",
    "derive value: DATEFORMAT(ordered, 'MM/dd/yyyy')",
    "window value: FILL(channel), SUM(unit_price), RANK() group: store order: -ordered",
    "sort order: -unit_price, ordered",
    "settype col: quantity type: 'String'",
    "merge col: store, ordered with: ' '",
]


@pytest.fixture
def computed(monkeypatch):
    """The names of the columns that derive steps compute from now on."""
    names, apply = [], Derive.apply
    monkeypatch.setattr(Derive, "apply", lambda step, table: names.append(step.as_) or apply(step, table))
    return names


@pytest.fixture
def ten_steps(wrangled):
    return wrangled({"s0": [1, 2]}, *(f"derive value: s{n - 1} + 1 as: 's{n}'" for n in range(1, 11)))


def test_the_sample_and_the_job_give_the_same_rows(workspace, wrangled, tmp_path):
    editor = wrangled(messy_orders(), *STEPS)
    job = workspace.jobs.run(editor.id)
    result = pl.read_csv(workspace.jobs.export(job.id, tmp_path / "out.csv"), infer_schema=False)
    assert result.height > 100
    assert editor.sample().view.to_frame().equals(result)


@given(st.lists(st.sampled_from(STEPS), max_size=5))
def test_any_recipe_gives_the_same_rows_as_a_sample_and_as_its_text(wrangled, run, steps):
    editor = wrangled(messy_orders(200), *steps)
    sample = [list(row) for row in editor.sample().view.to_frame().rows()]
    assert sample == run(messy_orders(200), editor.wrangle()).rows == run(messy_orders(200), *steps).rows


def test_editing_step_9_of_10_does_not_recompute_steps_1_to_8(ten_steps, computed):
    ten_steps.replace(8, "derive value: s8 * 100 as: 's9'")
    assert ten_steps.sample().view.to_frame()["s10"].to_list() == ["901", "1001"]
    assert computed == ["s9", "s10"]


def test_undo_and_looking_at_a_step_compute_nothing(ten_steps, computed):
    ten_steps.undo()
    assert ten_steps.sample().view.table.names[-1] == "s9"
    assert ten_steps.sample(3).view.table.names[-1] == "s3"
    assert computed == []


def test_a_sample_survives_a_restart_on_disk(ten_steps, computed, home):
    expected = ten_steps.state().end.view.to_frame()
    assert prepwork.Workspace(home).edit(ten_steps.id).sample().view.to_frame().equals(expected)
    assert computed == []


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda cache: [f.write_bytes(b"x") for f in cache.rglob("*") if f.is_file()]]
)
def test_the_cache_can_be_lost_at_any_time(ten_steps, home, damage):
    ten_steps.state()
    damage(home / "cache")
    workspace = prepwork.Workspace(home)
    assert workspace.edit(ten_steps.id).state().end.view.rows == workspace.jobs.run(ten_steps.id).rows_out == 2


def test_a_changed_file_or_upstream_recipe_shows_at_once(workspace, wrangled, file):
    upstream = wrangled({"x": [1]})
    downstream = workspace.edit(workspace.datasets.wrangle(upstream.id, "Other").id)
    assert downstream.sample().view.to_frame()["x"].to_list() == ["1"]
    file({"x": [2]})
    upstream.add("set col: x value: x * 10")
    assert downstream.sample().view.to_frame()["x"].to_list() == ["20"]


def test_a_large_file_is_sampled_without_being_read_and_its_types_settle_later(workspace, wrangled):
    editor = wrangled({"d": ["01/02/2026"] * 200_000 + ["13/02/2026"]}, "derive value: COUNT() as: 'n'")
    state = editor.state()
    assert (state.end.view.rows, state.survey, list(state.end.doubts)) == (10_000, None, ["d"])
    assert "provisional" in state.end.caption()
    assert "cover the sample only" in state.end.caption()
    with workspace.jobs.worker():
        assert wait_for(lambda: editor.state().survey).rows == 200_001
    assert "'Datetime','dd/MM/yyyy'" in editor.wrangle()
    assert not editor.state().end.doubts
