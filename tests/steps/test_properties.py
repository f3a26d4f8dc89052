"""What holds for every step, tried on each one's example."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prepwork.core.recipes.recipe import Recipe
from prepwork.core.recipes.wrangle import parse_step, write_step
from prepwork.core.steps import STEPS
from prepwork.core.steps.step import RowByRow

CELLS = {
    "ordered": ["13/01/2026", "28/02/2026", "soon"],
    "region": ["north", "south", " North"],
    "rep": ["Ann", "007", "é"],
    "sku": ["BK-1", "TL-22-x", "none"],
    "quantity": ["1", "3", "n/a"],
    "price": ["1.50", "-2.255", "1e2"],
    "note": ["gift ref 12", 'a "b"; c d', " "],
    "tags": ["[1, 2.0]", "[]", "{"],
    "Jan Sales": ["5", "0.10"],
    "Jan Profit": ["1", "x"],
}
# Frozen, as a recipe has them, so that each part of a split reads its text alike.
TYPES = ["settype col: * type: 'String'", "settype col: ordered type: 'Datetime','dd/MM/yyyy'"]
TYPES += ["settype col: quantity, price, Jan* type: 'Float'"]
OTHERS = {"regions": "name,manager\nnorth,Kim\nnorth,Lee\n", "archive": "region\nwest\n"}

rows = st.lists(st.tuples(*(st.sampled_from([*cells, None]) for cells in CELLS.values())), min_size=2, max_size=6)
examples = [step.example() for step in STEPS.values()]


def columns(rows, first=1):
    return {"id": range(first, first + len(rows))} | dict(zip(CELLS, zip(*rows, strict=True), strict=True))


def by_row(verb):
    """Less those whose result names the row's place, or adds rows of its own."""
    return isinstance(parse_step(STEPS[verb].example()).locality(), RowByRow) and verb not in ("metadata", "union")


@pytest.mark.parametrize("verb", [*filter(by_row, STEPS)])
@settings(max_examples=4)
@given(rows, st.integers(1, 5))
def test_a_row_by_row_step_gives_the_same_on_any_split(run, verb, rows, cut):
    cut = min(cut, len(rows) - 1)
    whole, first, second = (
        run(part, *TYPES, STEPS[verb].example(), others=OTHERS).rows
        for part in (columns(rows), columns(rows[:cut]), columns(rows[cut:], cut + 1))
    )
    assert whole == first + second


# These rewrite the columns that they name, or make a new table.
REWRITING = {"aggregate", "pivot", "header", "blocks", "cleannames", "complete", "union"}


@given(rows, st.lists(st.sampled_from([STEPS[verb].example() for verb in sorted(set(STEPS) - REWRITING)]), max_size=3))
def test_columns_that_no_step_writes_come_out_unchanged(run, rows, steps):
    data = columns(rows) | {"kept": [" 007 ", "1.50", "NA", None, "1e3", '"'][: len(rows)]}
    working = []
    for step in steps:
        working += (
            [step]
            if not any(set(parse_step(step).mentions()[0]) & parse_step(s).mentions()[0] for s in working)
            else []
        )
    result = run(data, *TYPES, *working, others=OTHERS)
    assert result["kept"] == [data["kept"][int(id) - 1] for id in result["id"]]


names = st.text(min_size=1, max_size=5).filter(lambda name: not any(0xD800 <= ord(c) < 0xE000 for c in name))


@given(st.lists(st.sampled_from(examples), max_size=6), names, names)
def test_text_to_steps_to_text_is_stable(steps, a, b):
    from_odd_names = [
        STEPS["mapvalues"](col=a, mapping=((a, b), (b, "")), default=b),
        STEPS["unpivot"](except_=(a, b), as_=(b,)),
        STEPS["comment"](comment=a),
        STEPS["groupvalue"](col=a, group=(b,), as_=a),
    ]
    recipe = Recipe.from_wrangle("\n".join([*steps, *map(write_step, from_odd_names)]))
    again = Recipe.from_wrangle(recipe.to_wrangle())
    assert again.to_wrangle() == recipe.to_wrangle()
    assert [entry.step for entry in again.entries] == [*map(parse_step, steps), *from_odd_names]
