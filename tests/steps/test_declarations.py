import pytest

from prepwork.core.recipes.forms import form_values, step_from_form
from prepwork.core.recipes.search import search_steps
from prepwork.core.recipes.wrangle import parse_step, write_step
from prepwork.core.steps import STEPS

ORDERS = """\
ordered,region,rep,sku,quantity,price,note,tags,Jan Sales,Jan Profit
13/01/2026,north,Ann,BK-1,2,1.50,gift ref 12,"[1,2]",5,1
14/01/2026,south,,TL-2,1,2.25,late,[],6,2
17/01/2026,south,,TL-3,3,2.00,none,,7,3
"""
OTHERS = {"regions": "name,manager\nnorth,Kim\n", "archive": ORDERS}
OWN = [verb for verb, step in STEPS.items() if not step.wizard]


@pytest.mark.parametrize("verb", STEPS)
def test_the_example_runs_and_survives_text_and_form(run, verb):
    step = parse_step(STEPS[verb].example())
    assert step.verb == verb
    assert step.summary()
    assert parse_step(write_step(step)) == step
    assert step_from_form(type(step), form_values(step)) == step
    assert run(ORDERS, write_step(step), others=OTHERS).rows


@pytest.mark.parametrize("verb", sorted(set(STEPS) - {"header", "union"}))
def test_the_example_runs_on_no_rows(run, verb):
    assert run(ORDERS, "keep row: false", STEPS[verb].example(), others=OTHERS).rows == []


@pytest.mark.parametrize(
    ("query", "verb"),
    [("New formula", "derive"), ("window", "window"), ("fill down", "fill"), ("dedupe", "deduplicate"),
     ("set", "set"), ("Group by", "aggregate"), ("dateadd", "derive"), ("renmae", "rename"),
     ("carry forward", "fill"), ("days between two dates", "derive"), ("count rows", "aggregate"), ("append", "union"),
     ("last 4 characters", "derive"), ("parse dates", "settype"), ("rows in another dataset", "join")],
)  # fmt: skip
def test_the_search_knows_what_people_call_a_step(query, verb):
    assert search_steps(query)[0].step.verb == verb
