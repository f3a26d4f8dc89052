import pytest
from playwright.sync_api import expect

from tests.waiting import wait_for

NAMES = ["Student", "Science", "Language"]
ALICE, BOB, CAROL = ["Alice", "140", "138"], ["Bob", "135", "145"], ["Carol", "150", "149"]
FRANK, JUDY = ["Frank", "122", "102"], ["Judy", "185", "135"]


def csv(*rows):
    return "".join(",".join(row) + "\n" for row in (NAMES, *rows))


@pytest.mark.parametrize(
    ("mode", "rows", "batches"),
    [
        ("Replace", [ALICE, BOB, CAROL, FRANK, JUDY], 2),
        pytest.param("Combine", [ALICE, BOB, FRANK, JUDY, ALICE, BOB, CAROL], 3, marks=pytest.mark.exhaustive),
    ],
)
def test_final_scores(user, workspace, wrangled, file, mode, rows, batches):
    first = wrangled(csv(ALICE, BOB), name="Dataset 1.csv")
    second = wrangled(csv(FRANK, JUDY), name="Dataset 2.csv", flow=1)

    def final_scores_are(rows, batches):
        wait_for(lambda: not any(job.active for job, _ in workspace.jobs.recent()[0]))
        user.open()
        user.click("Generated", "radio")
        user.click("Final Scores", "link")
        user.has_grid(NAMES, *rows)
        user.sees(f"Batches ({batches})")

    user.open(f"transformer?id={first.id}")
    user.click("Data Preparation")
    user.sees("Merge & Branch Out")
    user.click("Branch Out to Dataset")
    user.fill("Name", "Final Scores")
    user.page.get_by_text(mode, exact=True).click()
    user.sees("This can repeat rows")
    user.click("Apply")
    user.sees("Up to date")
    user.open(f"transformer?id={second.id}")
    user.enter("branch out")
    user.page.get_by_text("Combine with an existing dataset").click()
    user.choose("Dataset", "Final Scores")
    user.sees("Science (Number) goes to")
    user.click("Apply")
    user.sees("Up to date")
    final_scores_are([ALICE, BOB, FRANK, JUDY], 2)

    file(csv(ALICE, BOB, CAROL), "Dataset 1.csv")  # which the worker notices
    wait_for(lambda: workspace.jobs.recent()[0][0][0].trigger == "refresh")
    final_scores_are(rows, batches)

    user.open(f"transformer?id={first.id}")
    user.click("Run job")
    user.sees("Rows out")
    user.click("Open in Transformer")
    user.on_step(1, "Insert a step before step 1")
    user.enter("keep row: Science > 145")
    user.sees("Out of date")
    user.click("Run job")
    user.sees("Rows out")
    final_scores_are(rows, batches)

    user.open(f"transformer?id={first.id}")
    user.click("Publish edits")
    user.sees("Up to date")
    final_scores_are([CAROL, FRANK, JUDY] if mode == "Replace" else [ALICE, BOB, FRANK, JUDY, CAROL], batches)


@pytest.mark.exhaustive
def test_a_crosstab_its_batches_a_refresh_and_deleting_the_task(user, workspace, wrangled, file):
    editor = wrangled("g,k,n\na,x,1\na,y,2\n")
    user.open(f"transformer?id={editor.id}")
    user.enter("crosstab")
    user.choose("One row for each", "g")
    user.choose("One column for each value of", "k")
    user.choose("Value 1", "Sum of")
    user.choose("Column of value 1", "n")
    user.click("Apply")
    user.sees("Up to date")

    user.open("dataset_details?id=1")
    user.click("Refresh")
    user.page.get_by_text("One more file").click()
    user.upload(file("g,k,n,note\nb,x,5,late\n", "more.csv"))
    user.sees("New: note.")
    user.click("Refresh")
    user.open("dataset_details?id=3")
    table = ["g", "sum_n_x", "sum_n_y"], "a12", ["b", "5", ""]
    user.has_grid(*table)
    user.click("Suspend")
    user.has_grid(table[0])
    user.click("Restore")

    user.open(f"transformer?id={editor.id}")
    user.on_step(1, "Delete step 1")
    user.sees("Also delete its 1 batch (2 rows)")
    user.click("Delete the step")
    expect(user.steps).to_have_count(0)
    user.open("dataset_details?id=3")
    user.has_grid(*table)
