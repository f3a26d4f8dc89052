import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prepwork import PrepworkError
from prepwork.core.recipes.wrangle import parse_step
from prepwork.core.steps import STEPS
from prepwork.core.workspace.proofs import Edit, Members, Start
from tests.steps.test_declarations import ORDERS, OTHERS

SALES = "id,shop,qty\n1, a,2\n2,b,n/a\n2,b,n/a\n3,c,5\n4,a,7\n"
SHOPS = "shop,city\nA,Oslo\nB,Lima\nB,Pune\nZ,Bern\n"
RECIPE = [
    "total col: qty",
    "deduplicate",
    "set col: shop value: UPPER(TRIM(shop))",
    "join with: shops row: current_dataset.shop == shops.shop",
    "set col: qty value: qty * 10",
    "rename col: qty to: 'units'",
    "delete row: city == 'Pune'",
]


@pytest.fixture
def job(workspace, work):
    def run(editor, **options):
        workspace.jobs.submit(editor.id, **options)
        done = work(workspace)[-1]
        assert done.message == "Done"
        return done.id

    return run


@pytest.fixture
def sales(wrangled):
    wrangled(SHOPS, "set col: city value: PROPER(city)", name="shops.csv", flow="Shops")
    return wrangled(SALES, *RECIPE, name="sales.csv")


def of(kind, trace):
    return [event for event in trace.events if isinstance(event, kind)]


def test_the_accounts_give_each_steps_rows_and_follow_a_total(workspace, sales, job):
    account = workspace.proofs.report(id := job(sales)).audit.accounts[-1]
    assert account.inputs == [("sales.csv", 5)]
    assert [step.figures for step in account.steps[1::2]] == [
        {"in": 5, "removed": 1, "added": 0, "out": 4},
        {"in": 4, "removed": 1, "added": 1, "out": 4, "unmatched": 1, "from further matches": 1},
        {"in": 4, "removed": 0, "added": 0, "out": 4},
    ]
    assert [account.steps[4].figures[name] for name in ("qty became missing", "qty is mismatched")] == [2, 2]
    assert [step.totals for step in account.steps[2:6]] == [{"qty": "14"}, {"qty": "9"}, {"qty": "90"}, {"units": "90"}]
    assert workspace.proofs.rows_behind(id, 4, "removed").to_frame().rows() == [("3", "C", "5", "sales.csv", "5")]


def test_a_value_is_traced_through_edits_a_rename_and_a_join(workspace, sales, job):
    trace = workspace.proofs.trace(id := job(sales), 2, "units")
    [start], [edit] = of(Start, trace), of(Edit, trace)
    assert (start.place, start.cells["qty"]) == ("sales.csv, row 6", "7")
    assert (edit.step, edit.inputs, edit.value) == (5, {"qty": "7"}, "70")
    places = {start.place: start.columns for start in of(Start, workspace.proofs.trace(id, 1, "city"))}
    assert places == {"sales.csv, row 3": [], "shops.csv, row 3": ["city"]}


def test_a_total_lists_its_rows_and_each_can_be_traced_on(workspace, sales, job):
    sales.add("pivot col: city value: SUM(units)")
    [members] = of(Members, workspace.proofs.trace(job(sales), 0, "sum_units_Oslo"))
    assert (members.count, members.view.texts("units").to_list()) == (2, ["20", "70"])
    assert of(Edit, workspace.proofs.trace_member(members, 0, "shop"))[0].inputs == {"shop": " a"}


def test_a_cell_of_a_sample_is_traced_through_all_of_the_data(workspace, wrangled):
    editor = wrangled({"k": ["a", "b"] * 6000}, "aggregate value: COUNT() group: k")
    trace = workspace.proofs.trace_shown(editor.id, editor.state().end.view, 1, "row_count")
    assert (of(Members, trace)[0].count, trace.notes) == (6000, ["On all of the data this cell is 6000, and not 5000."])


def test_an_unpivoted_value_comes_from_its_own_column(workspace, wrangled, job):
    trace = workspace.proofs.trace(job(wrangled("k,jan,feb\na,1,1\n", "unpivot except: k")), 1, "value")
    assert of(Start, trace)[0].columns == ["feb"]


def test_a_changed_source_is_said_and_no_wrong_row_is_shown(workspace, sales, job, file):
    sales.add("branchout to: 'Kept'")
    id, [kept] = job(sales), workspace.branches.targets()

    def through_the_batch():
        return workspace.proofs.trace_shown(kept.id, workspace.datasets.sample(kept.id).view, 0, "shop")

    assert [start.cells["shop"] for start in of(Start, through_the_batch())] == [" a", "A"]
    file(SALES.replace("1, a", "9, z"), "sales.csv")
    with pytest.raises(PrepworkError, match='source of "sales" has changed since job'):
        workspace.proofs.trace(id, 0, "shop")
    assert [start.place for start in of(Start, through_the_batch())] == ["sales.csv, row 2"]
    assert "has changed since" in through_the_batch().notes[0]


def test_a_missing_row_is_found_with_what_decided_it(workspace, sales, job):
    id = job(sales)

    def turns(*value, **row):
        return [
            [(t.step, t.removed, t.added, t.values, t.instead) for t in f.turns]
            for f in workspace.proofs.find(id, *value, **row)[0]
        ]

    assert turns("order 3") == [[(4, 1, 0, {"shop": "C"}, None)]]
    assert turns("n/a") == [[(4, 0, 1, {}, None), (7, 1, 0, {"city": "Pune"}, None)], [(2, 1, 0, {}, 3)]]
    assert turns("bern") == [[(4, 1, 0, {"shop": "Z"}, None)]]
    assert turns(row=6, file="sales") == [[]]
    assert workspace.proofs.find(id, "nowhere") == ([], 0)


def test_the_report_is_one_file_in_which_text_stays_text(workspace, wrangled, job):
    report = workspace.proofs.report(job(wrangled("<script>x</script>,n\n1,2\n", "keep row: n > 1")))
    assert "&lt;script&gt;x" in report.to_html()
    assert not any(sign in report.to_html() for sign in ("<script", "src=", "href="))
    assert json.loads(report.to_json())["audit"]["accounts"][0]["steps"][0]["figures"]["out"] == 1


@pytest.mark.parametrize("verb", sorted(STEPS))
def test_every_step_is_accounted_for_and_traced(workspace, wrangled, file, job, verb):
    for name in parse_step(STEPS[verb].example()).datasets():
        workspace.sources.add(file(OTHERS[name], f"{name}.csv"))
    id = job(wrangled(ORDERS, STEPS[verb].example()))
    result = workspace.jobs.head(id)
    assert workspace.proofs.report(id).audit.accounts[-1].rows_out == result.rows
    for name in result.table.names[::4]:
        trace = workspace.proofs.trace(id, 0, name)
        assert (trace.value, trace.notes) == (result.texts(name)[0], [])
        assert of(Start, trace) or of(Members, trace)


ROWS = st.lists(st.tuples(st.sampled_from(["a", "b", "c", "a;b", ""]), st.integers(0, 3)), min_size=1, max_size=4)
RECIPES = st.lists(
    st.sampled_from(
        [
            "keep row: n > 0",
            "delete row: k == 'a'",
            "deduplicate col: k",
            "splitrows col: k on: ';'",
            "sort order: -n",
            "set col: n value: n + 1",
            "keepone group: n which: last",
            "union with: other",
            "rule col: k filled: true onFail: reject",
            "aggregate value: SUM(n) group: k as: 'n'",
            *(
                f"join col: current_dataset.* with: other row: current_dataset.k == other.k type: {type}"
                for type in ("inner", "left", "outer", "leftOnly")
            ),
        ]
    ),
    min_size=1,
    max_size=4,
)


@settings(max_examples=18)
@given(ROWS, RECIPES)
def test_over_random_recipes_every_row_is_accounted_for(tmp_path_factory, run, work, file, rows, steps):
    from prepwork import Workspace

    workspace = Workspace(tmp_path_factory.mktemp("home"))
    data, other = "k,n\n" + "".join(f"{k},{n}\n" for k, n in rows), "k,n\na,1\na,2\nz,3\n"
    workspace.sources.add(file(other, "other.csv"))
    editor = workspace.edit(workspace.datasets.wrangle(workspace.sources.add(file(data, "own.csv")).id, "Flow").id)
    editor.rewrite("\n".join(["settype col: k type: 'String'", *steps]))
    id = workspace.jobs.submit(editor.id).id
    work(workspace)
    proofs, result = workspace.proofs, workspace.jobs.head(id)

    # The accounts add up, are what each part of the recipe really gives, and open as many rows as they say.
    account, before = proofs.report(id).audit.accounts[-1], len(rows)
    for step in account.steps:
        figures = step.figures
        assert figures["in"] == before == figures["out"] + figures["removed"] - figures["added"]
        assert (before := figures["out"]) == editor.sample(step.number).frame.height
        assert all(
            proofs.rows_behind(id, step.number, name).rows == figures[name]
            for name in ("removed", "added")
            if figures[name]
        )

    # Each row of the result traces to rows that give its value.
    traced = []
    for place, value in enumerate(result.texts("n")):
        trace = proofs.trace(id, place, "n")
        starts, groups = [s for s in of(Start, trace) if s.columns], of(Members, trace)
        raised = sum(edit.summary.startswith("Set n") for edit in of(Edit, trace))
        inputs = groups[0].view.texts("n") if groups else [start.cells["n"] for start in starts]
        assert value is None or int(value) == sum(int(n) for n in inputs if n) + raised
        traced += [start.row for start in starts if start.file.endswith("own.csv")]

    # Each copy of a source row is in the result, or one step removed it.
    for number in range(2, len(rows) + 2):
        [fate], _ = proofs.find(id, row=number, file="own.csv")
        if not any(turn.groups for turn in fate.turns):
            assert fate.in_result == traced.count(number) == 1 + sum(turn.added - turn.removed for turn in fate.turns)
        assert fate.in_result or fate.turns[-1].removed
