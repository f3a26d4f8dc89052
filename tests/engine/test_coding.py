"""A large file's columns are worked on once per distinct value, and a small one's row by row. Both give the same."""

import gc
import re
from random import Random

import pytest

from prepwork.core.steps import STEPS
from tests.steps.test_properties import CELLS, OTHERS, columns

random = Random(1)
ROWS = [[random.choice([*cells[:2] * 15, cells[-1], None]) for cells in CELLS.values()] for _ in range(1300)]
RECIPES = [
    *(step.example() for verb, step in STEPS.items() if verb not in ("header", "blocks", "liftcell", "metadata")),
    "set col: rep, region value: IFMISSING(UPPER(TRIM($col)), 'none')\ndeduplicate col: rep, region\nsort order: -rep",
    "sort order: -quantity, ordered, -id\nderive value: RANK() group: region order: -price, rep",
    "keep row: price != '1e2'\nset col: price value: price + 0\naggregate value: SUM(price) group: quantity, ordered",
    "set col: rep, sku value: FILL($col) group: region order: -price",
    "derive value: IFMISSING(NEXT(PREV(rep, 2)), 'none') group: region order: -price as: 'near'\nsort order: near",
    "set col: rep value: IFMISSING(rep, 'none')\nderive value: PREV(rep) as: 'a'\naggregate value: COUNT() group: a",
    "fill col: note group: rep order: sku acrossSources: true",
    "derive value: SUM(price) / ROLLINGSUM(price, 3) group: region order: ordered\ndeduplicate",
    "lookup with: regions col: current_dataset.region key: regions.name\nset col: manager value: IFMISSING($col, rep)",
    *(
        f"join with: archive row: current_dataset.region == archive.region type: {type}\nderive value: ISMISSING(sku)"
        for type in ("inner", "left", "outer")
    ),
]


@pytest.mark.parametrize("recipe", RECIPES)
def test_it_does_not_matter_how_the_rows_are_spread_over_files(run, file, recipe):
    def spread(*cuts):
        parts = zip((0, *cuts), (*cuts, None), strict=True)
        files = [file(columns(ROWS[start:end], start + 1), f"from {start} to {end}.csv") for start, end in parts]
        return run(files, recipe, others=OTHERS | {"archive": "region\nwest\nsouth\n"})

    assert spread(650) == spread() == spread(100)


@pytest.mark.parametrize("recipe", [r for r in RECIPES if re.search("group|dedup|archive|regions", r)])
def test_it_does_not_matter_whether_the_rows_fit_in_memory(run, monkeypatch, home, recipe):
    data, others = columns(ROWS[:900]), OTHERS | {"archive": "region\nwest\nsouth\n"}
    at_once = run(data, recipe, others=others)
    monkeypatch.setattr("prepwork.core.table.groups.parts_for", lambda size: 3)
    assert run(data, recipe, others=others) == at_once
    gc.collect()
    assert not list((home / "cache/spill").rglob("*.arrow"))


def test_a_value_that_no_row_has_any_longer_cannot_fail_a_step(run):
    data = {"s": ["ab", "a" * 40 + "!"] * 600}
    assert set(run(data, "keep row: s == 'ab'", "set col: s value: MATCHES(s, /^(?=a)(a|a)*b$/)")["s"]) == {"true"}


def test_a_column_that_stops_repeating_itself_and_one_that_comes_late_are_read_whole(run):
    lines = ["a,x"] * 270_000 + [f"{n},y,z" for n in range(1_050_000)] + ["a,x"] * 2_000_000
    result = run("\n".join(["id,kind", *lines]), "aggregate value: COUNTDISTINCT(id), COUNT() group: kind, column3")
    assert result.rows == [["x", None, "1", "2270000"], ["y", "z", "1050000", "1050000"]]
