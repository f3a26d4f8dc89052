import csv
import io
from datetime import date, timedelta
from random import Random

import pytest

import prepwork
from prepwork import PrepworkError
from prepwork.core.catalog.tables import Status

RECIPE = "derive value: units * price as: 'amount'", "aggregate value: SUM(amount), MAX(day) group: region, store"


def week(number, rows=400, **columns):
    """Ordinary orders. Keywords replace a column by a function of each row."""
    random, monday = Random(number), date(2026, 3, 16) + timedelta(weeks=number)
    made = [
        {
            "order": 1000 * number + place,
            "day": f"{monday + timedelta(days=random.randrange(7)):%d/%m/%Y}",
            "store": f"{random.randrange(1, 60):03}",
            "region": random.choice(["North", "South", "East", "West"]),
            "units": random.randint(1, 9),
            "price": f"{random.lognormvariate(3, 0.6):.2f}",
            "note": random.choice(["", "", "", f"call {random.randrange(10**6)}"]),
        }
        for place in range(rows)
    ]
    return [row | {name: make(row) for name, make in columns.items()} for row in made]


def saved(rows, names=None, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, names or list(rows[0]), extrasaction="ignore", delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def some(name, value, every=20):
    return week(1, **{name: lambda row: value if row["order"] % every == 0 else row[name]})


NAMES = list(week(0)[0])
FAULTS = {
    "a column is lost": (saved(week(1), NAMES[:-1]), "Lost column", True),
    "a column is renamed": (saved(week(1)).replace("note", "Notes"), "renamed", True),
    "a column is added": (saved(week(1, discount=lambda _: 5)), "New column", False),
    "only the header": (saved([], NAMES), "0 rows", True),
    "cut off after a third": (saved(week(1)[:130]), "130 rows", False),
    "cut off after a few rows": (saved(week(1)[:20]), "would replace", True),
    "pasted twice": (saved(week(1) * 2), "800 rows", False),
    "some orders repeated": (saved(week(1) + week(1)[:15]), "no value twice", False),
    "dates become ISO": (saved(week(1, day=lambda row: "-".join(row["day"].split("/")[::-1]))), "They look like", True),
    "day and month swap": (saved(week(1, day=lambda r: r["day"][3:6] + r["day"][:3] + "2026")), '"day" is not', True),
    "dates become serials": (saved(week(1, day=lambda row: 46100 + row["order"] % 7)), "look like Number", True),
    "a year is mistyped": (saved(some("day", "24/03/2062", 200)), "spans", False),
    "decimal commas": (saved(week(1, price=lambda row: row["price"].replace(".", ","))), '"price" is not', True),
    "prices in cents": (saved(week(1, price=lambda row: row["price"].replace(".", ""))), "is typically", False),
    "some errors among the prices": (saved(some("price", "#REF!")), "#REF!", False),
    "some prices are missing": (saved(some("price", "")), "is missing in 20 rows", False),
    "refunds appear": (saved(some("units", -2)), "below 0", False),
    "a slipped decimal point": (saved(some("price", "45000.00", 400)), "reaches", False),
    "leading zeros are lost": (saved(week(1, store=lambda row: int(row["store"]))), "3 characters", False),
    "a new spelling of a region": (saved(some("region", "north ")), "new values", False),
    "a region is left out": (saved([row for row in week(1) if row["region"] != "East"]), "no longer has", False),
    "two columns change places": (
        saved(week(1, units=lambda r: r["region"], region=lambda r: r["units"])),
        "is not",
        True,
    ),
}


@pytest.fixture
def next_week(workspace, wrangled, work, file, tmp_path):
    editor = wrangled(saved(week(0)), *RECIPE)
    workspace.outputs.add(editor.id, tmp_path / "out.csv")

    def run(text=None):
        if text:
            file(text)
        workspace.jobs.submit(editor.id)
        return work(workspace)[-1]

    assert run().status == Status.DONE
    return run


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_flagged_or_held(next_week, tmp_path, fault):
    text, said, holds = FAULTS[fault]
    before, job = (tmp_path / "out.csv").read_text(), next_week(text)
    assert said in " ".join([job.message, *job.warnings])
    assert (job.status != Status.DONE) == holds == ((tmp_path / "out.csv").read_text() == before)


def test_twenty_ordinary_weeks_raise_no_hold_and_no_flag(next_week, workspace):
    for number in range(1, 21):
        names = NAMES[::-1] if number % 5 == 0 else NAMES
        job = next_week(saved(week(number, Random(number).randint(340, 460)), names, ";" if number == 7 else ","))
        assert (job.status, workspace.proofs.report(job.id).audit.changes) == (Status.DONE, [])


def test_an_accepted_job_publishes_the_rows_that_were_held_and_becomes_the_measure(
    next_week, workspace, work, file, tmp_path
):
    held = next_week(saved(week(1)[:5]))
    with pytest.raises(PrepworkError, match="it is held"):
        workspace.jobs.export(held.id, tmp_path / "early.csv")
    file(saved(week(2)[:6]))
    workspace.reviews.accept(held.id)
    assert work(workspace)[0].status == Status.DONE
    assert (tmp_path / "out.csv").read_text().count("\n") == 6
    assert next_week().status == Status.DONE


def test_a_rejected_or_overtaken_job_can_publish_nothing(next_week, workspace):
    rejected = next_week(saved(week(1)[:5]))
    workspace.reviews.reject(rejected.id)
    overtaken = next_week()
    assert (overtaken.status, next_week(saved(week(1))).status) == (Status.HELD, Status.DONE)
    for job in (rejected, overtaken):
        with pytest.raises(PrepworkError, match="is not held"):
            workspace.reviews.accept(job.id)


def test_a_batch_that_repeats_an_earlier_one_is_flagged(workspace, wrangled, work, file):
    editor = wrangled(saved(week(0)), "branchout to: 'All' mode: Combine")
    workspace.branches.publish(editor.id)
    for text in (saved(week(1)), saved(week(0))):
        work(workspace)
        file(text)
        workspace.branches.refresh(editor.id)
    assert work(workspace)[0].warnings == ["These are the very rows of batch 1, which now count twice."]


def test_a_flow_file_remembers_its_last_run(file, tmp_path):
    flow = file('[sources.a]\nfiles = ["input.csv"]\n[datasets.b]\nsource = "a"\noutputs = ["b.csv"]\n', "f.flow.toml")
    file(saved(week(0)))
    prepwork.run_flow_file(flow, out=tmp_path / "out")
    file(saved(week(1, price=lambda _: "tbd")))
    with pytest.raises(PrepworkError, match=r'Nothing was published.*"price" is not Number'):
        prepwork.run_flow_file(flow, out=tmp_path / "out")
    assert "tbd" not in (tmp_path / "out/b.csv").read_text()
    prepwork.run_flow_file(flow, out=tmp_path / "out", accept=True)
    assert "tbd" in (tmp_path / "out/b.csv").read_text()


def test_old_results_go_and_their_reports_stay(next_week, workspace):
    first, second = next_week(), next_week()
    workspace.reviews.keep(results=1, days=1)
    assert workspace.jobs.head(first.id).rows
    workspace.reviews.keep(results=1, days=0)
    with pytest.raises(PrepworkError, match="deleted for its age"):
        workspace.jobs.head(first.id)
    assert [path.name for path in (workspace.path / "jobs").iterdir()] == [str(second.id)]
    assert workspace.proofs.report(first.id).audit.result.rows


def test_a_new_file_that_names_a_column_otherwise_is_held_until_both_names_are_accepted(
    workspace, wrangled, work, file, tmp_path
):
    editor = wrangled("shop,amount\nA,1\n", "aggregate value: SUM(amount) group: shop")
    workspace.outputs.add(editor.id, tmp_path / "out.csv")

    def job():
        workspace.jobs.submit(editor.id)
        return work(workspace)[-1]

    job()
    workspace.sources.add_files(workspace.datasets.get(editor.id).input_id, [file("shop,in euros\nA,20\n", "feb.csv")])
    change = workspace.proofs.report((held := job()).id).audit.changes[0]
    assert (held.status, change.renamed) == (Status.HELD, {"amount": "in euros"})
    workspace.reviews.map_columns(change)
    assert (job().status, (tmp_path / "out.csv").read_text()) == (Status.DONE, "shop,sum_amount\nA,21\n")
    file("shop,amount\nA,300\n", "feb.csv")
    assert (job().status, (tmp_path / "out.csv").read_text()) == (Status.DONE, "shop,sum_amount\nA,301\n")


def test_a_row_of_totals_is_spoken_of_and_held_only_if_it_goes_into_the_result(workspace, wrangled, work, file):
    rows = "shop,n\nA,1\nB,2\nC,3\n"
    editor = wrangled(rows + "Summe,6\n", "delete row: shop == 'Summe'", "aggregate value: SUM(n)")
    workspace.jobs.submit_named("Flow", exports=True)
    assert work(workspace)[-1].warnings == []
    file(rows + "Total,6\n")
    workspace.jobs.submit_named("Flow", exports=True)
    assert (job := work(workspace)[-1]).status == Status.HELD
    assert (job.dataset_id, 'row 5 starts with "Total"' in " ".join(job.warnings)) == (editor.id, True)


def test_a_change_in_a_source_is_accepted_once_for_a_recipe_and_its_branch_out(
    workspace, wrangled, work, file, tmp_path
):
    editor = wrangled("a,b\n1,x\n", "branchout to: 'Kept'")
    workspace.outputs.add(editor.id, tmp_path / "out.csv")
    workspace.jobs.submit(editor.id)
    work(workspace)
    file("a\n2\n")
    workspace.branches.publish(editor.id)
    workspace.reviews.accept(work(workspace)[0].id)
    workspace.jobs.submit(editor.id)
    assert {job.status for job in work(workspace)} == {Status.DONE}


def test_a_branch_out_that_failed_on_a_refresh_is_announced_and_points_to_the_edits(workspace, wrangled, work, file):
    editor = wrangled("a,b\n1,x\n", "keep row: a > 0", "branchout to: 'Kept'")
    workspace.branches.publish(editor.id)
    work(workspace)
    file("c,b\n2,y\n")
    workspace.branches.refresh(editor.id)
    (failed,) = work(workspace)
    assert ([job.id for job, _ in workspace.jobs.failures()], workspace.branches.edited_since(failed)) == (
        [failed.id],
        None,
    )
    workspace.edit(editor.id).map_column(0, "a", "c")
    workspace.branches.publish(editor.id, entry_id := workspace.branches.edited_since(failed))
    assert (bool(entry_id), work(workspace)[0].status, workspace.jobs.failures()) == (True, Status.DONE, [])


def test_what_was_not_measured_is_not_said_to_have_changed(workspace, wrangled, work, file):
    def rows(count, month):
        return "day,code\n" + "".join(
            f"{1 + n % 3 + month * 4:02}/0{month}/2026,X{month}-{n:03}\n" for n in range(count)
        )

    editor = wrangled(rows(22, 1))
    for text in (rows(22, 1), rows(19, 3)):
        file(text)
        workspace.jobs.submit(editor.id)
        job = work(workspace)[-1]
    assert workspace.proofs.report(job.id).audit.changes == []
