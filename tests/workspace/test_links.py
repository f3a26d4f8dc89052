import pytest

from prepwork import PrepworkError
from prepwork.core.insight.fills import fill_advice
from prepwork.core.recipes.wrangle import parse_step
from tests.waiting import wait_for

ORDERS, SHOPS = "shop,n\na,1\nb,2\n", "shop,city\na,Oslo\n"
LOOKUP = "lookup with: shops col: current_dataset.shop key: shops.shop"


def in_flows(workspace):
    return {row.name: row.in_flows for row in workspace.datasets.search()[0]}


def rows(editor):
    return editor.sample().view.to_frame().rows()


def test_using_a_dataset_of_another_flow_raises_its_count_until_the_step_goes(workspace, wrangled):
    wrangled(SHOPS, name="shops.csv")
    editor = wrangled(ORDERS, LOOKUP)
    assert in_flows(workspace) == {"shops.csv": 1, "shops": 2, "input.csv": 1, "input": 1}
    editor.delete(0)
    assert in_flows(workspace)["shops"] == 1
    editor.undo()
    assert in_flows(workspace)["shops"] == 2


def test_an_imported_dataset_is_wrapped_on_saving_and_not_on_previewing(workspace, wrangled, file):
    workspace.sources.add(file(SHOPS, "shops.csv"))
    editor = wrangled(ORDERS)
    editor.preview(LOOKUP)
    assert "shops" not in in_flows(workspace)
    editor.add(LOOKUP)
    editor.add("union with: shops")
    assert in_flows(workspace) == {"shops.csv": 1, "shops": 1, "input.csv": 1, "input": 1}


def test_a_step_follows_the_other_datasets_recipe_file_and_name(workspace, wrangled, file):
    shops, editor = wrangled(SHOPS, name="shops.csv"), wrangled(ORDERS, LOOKUP)
    shops.add("set col: city value: UPPER(city)")
    file(SHOPS + "b,Lima\n", "shops.csv")
    workspace.datasets.update(shops.id, name="Stores")
    assert rows(editor) == [("a", "OSLO", "1"), ("b", "LIMA", "2")]


def test_a_sample_is_matched_against_all_of_the_other_dataset(workspace, wrangled):
    big = wrangled({"shop": [f"s{n}" for n in range(30_000)] + ["b", "b"]}, "rename col: id to: 'at'", name="shops.csv")
    editor = wrangled(ORDERS, LOOKUP)
    assert rows(editor) == [("a", None, "1"), ("b", "30001", "2")]
    wizard = workspace.wizard(editor.id, at=0)
    step = parse_step(f"join with: {wizard.names.of(big.id)} row: current_dataset.shop == shops.shop")
    matches = wait_for(lambda: wizard.matches(step))
    assert (matches.left.matched, matches.left.examples, matches.right.unmatched) == (1, [["a"]], 30_000)
    assert (matches.pairs, matches.repeated, matches.most) == (2, 1, 2)


def test_a_join_that_multiplies_rows_keeps_the_sample_small(wrangled):
    wrangled({"k": "x" * 9000}, name="many.csv")
    sample = wrangled({"k": "x" * 9000}, "join with: many row: current_dataset.k == many.k").sample()
    assert (sample.view.rows, sample.facts.complete) == (50_000, False)


def test_keys_are_suggested_from_names_and_from_values(workspace, wrangled):
    other = wrangled("Customer ID,code,size\n1,p,5\n2,q,5\n3,r,6\n", name="other.csv")
    wizard = workspace.wizard(wrangled("customer_id,ref,qty\n1,q,9\n2,r,8\n").id)
    assert wizard.suggested_keys(other.id) == [("customer_id", "Customer ID"), ("ref", "code")]


def test_union_suggests_near_names_but_not_other_numbers(workspace, wrangled):
    other = wrangled("unit_price,Regoin,sales 2025\n1,n,3\n", name="other.csv")
    wizard = workspace.wizard(wrangled("Unit Price,Region,sales 2026\n1,n,3\n").id)
    suggestions = wizard.align(parse_step(f"union with: {wizard.names.of(other.id)}")).suggestions
    assert suggestions == [("other", "unit_price", "Unit Price"), ("other", "Regoin", "Region")]


def test_circles_are_refused_with_their_path(workspace, wrangled):
    first = wrangled(ORDERS, "branchout to: 'Saved'", name="first.csv")
    second = workspace.edit(workspace.datasets.wrangle(first.id, "Other", "second").id)
    for attempt in (lambda: first.add("union with: second"), lambda: first.swap(second.id)):
        with pytest.raises(PrepworkError, match="first → second → first"):
            attempt()
    third = workspace.edit(workspace.datasets.wrangle(workspace.branches.targets()[0].id, "Third", "third").id)
    workspace.jobs.run(first.id)
    with pytest.raises(PrepworkError, match="third → Saved → third"):
        third.add("branchout to: 'Saved'")
    assert len(first.state().recipe.entries) == 1


def test_undo_cannot_bring_a_circle_back(wrangled):
    a, b = wrangled(ORDERS, name="a.csv"), wrangled(ORDERS, "union with: a", name="b.csv")
    b.delete(0)
    a.add("union with: b")
    with pytest.raises(PrepworkError, match="circle"):
        b.undo()


def test_deleting_the_other_side_breaks_only_its_step(workspace, wrangled):
    shops, editor = wrangled(SHOPS, name="shops.csv"), wrangled(ORDERS, "sort order: n", LOOKUP)
    with pytest.raises(PrepworkError, match='depend on it: "input"'):
        workspace.datasets.delete(shops.id)
    workspace.datasets.delete(shops.id, with_dependents=True)
    assert (
        str(editor.state().broken) == 'Step 2 (lookup): no dataset "shops". It was deleted, or is not shared with you.'
    )


def test_a_swap_shows_what_would_break_and_then_follows_the_new_source(workspace, wrangled):
    editor = wrangled({"d": ["13/02/2026"], "n": [1]}, "derive value: MONTH(d) as: 'm'", "sort order: n", "drop col: n")
    new = wrangled({"d": ["02/13/2026", "03/04/2026"], "qty": [2, 1]}, name="new.csv")
    swap = editor.preview_swap(new.id)
    assert [name for name, *_ in swap.differences] == ["d", "n", "qty"]
    assert [error.index for error in swap.broken] == [1, 2]
    editor.swap(new.id)
    assert 'swapped from "input.csv" to "new"' in editor.why_broken(editor.state())
    assert in_flows(workspace) | {"new": 2, "input.csv": 0} == in_flows(workspace)
    editor.map_column(1, "n", "qty")
    new.add("drop col: id")
    assert rows(editor) == [("03/04/2026", "3"), ("02/13/2026", "2")]
    editor.undo()
    editor.undo()
    assert rows(editor) == [("1", "13/02/2026", "2")]


@pytest.mark.parametrize(
    ("change", "blamed"),
    [
        (lambda up, file: up.add("rename col: twice to: 'x'"), 'Step 2 of "input" took it away: Rename twice to x.'),
        (lambda up, file: up.replace(0, "derive value: 1 as: 'other'"), 'an edit to "input"'),
        (lambda up, file: file("store,n\na,1\n"), 'The source "input.csv" has changed'),
    ],
)
def test_a_broken_step_names_the_upstream_change(workspace, wrangled, file, change, blamed):
    upstream = wrangled(ORDERS, "derive value: n * 2 as: 'twice'")
    editor = workspace.edit(workspace.datasets.wrangle(upstream.id, "Other", "down").id)
    editor.add("sort order: shop, twice")
    change(upstream, file)
    assert blamed in editor.why_broken(editor.state())


@pytest.mark.parametrize(
    ("window", "why", "cure"),
    [
        (
            "FILL(s) group: g order: k",
            "other groups of g than those that lack one, and in this order",
            "Fill up without grouping: 2 rows",
        ),
        ("FILL(s) order: k", "the values come after the gaps", "Fill up: 2 rows"),
    ],
)
def test_a_fill_that_changes_nothing_is_explained_and_cured(wrangled, window, why, cure):
    table = wrangled({"k": [2, 1, None], "g": ["a", "b", None], "s": [None, None, "Excel"]}).sample().table()
    advice = fill_advice(parse_step(f"window value: {window}"), table)
    assert (why in advice.why, advice.cure) == (True, cure)
    assert fill_advice(advice.step, table) is None


def test_a_sample_never_shows_a_matched_row_as_unmatched(wrangled):
    wrangled({"k": range(5, 12_003)}, name="other.csv")
    editor = wrangled({"k": range(12_000)})
    join = "join with: other col: other.k row: current_dataset.k == other.k type: "
    assert editor.preview(join + "rightOnly").sample.view.to_frame()["k"].to_list() == ["12000", "12001", "12002"]
    outer = editor.preview(join + "outer")
    assert (outer.sample.view.rows, "A job adds them" in outer.warnings[0]) == (10_000, True)


def test_a_column_lost_on_the_other_side_is_traced_there(wrangled):
    shops, editor = wrangled(SHOPS, name="shops.csv"), wrangled(ORDERS, LOOKUP)
    shops.add("rename col: shop to: 'store'")
    assert 'Step 1 of "shops" took it away' in editor.why_broken(editor.state())
