import xlsxwriter
from playwright.sync_api import expect

import prepwork
from tests.workspace.test_drift import saved, week
from tests.workspace.test_proofs import SALES


def test_a_value_is_traced_through_a_join_and_a_branch_out_to_its_sheet_and_row(user, workspace, wrangled, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "shops.xlsx") as book:
        sheet = book.add_worksheet("North")
        for place, row in enumerate([["Our shops"], [], ["shop", "city"], ["b", "LIMA"], ["c", "OSLO"]]):
            sheet.write_row(place, 0, row)
    workspace.sources.add(tmp_path / "shops.xlsx", name="shops")
    join = "join with: shops row: current_dataset.shop == shops.shop"
    editor = wrangled(SALES, join, "set col: city value: PROPER(city)", "branchout to: 'Sold'", name="sales.csv")
    [job] = workspace.jobs.wait(workspace.branches.publish(editor.id))

    user.open(f"dataset_details?id={workspace.jobs.target(job).id}")
    user.page.get_by_role("gridcell", name="Oslo").click()
    user.click("Trace the cell")
    for words in ("shops.xlsx, sheet North, row 5", 'city: "OSLO" → "Oslo"', "sales.csv, row 5", "A batch of Sold"):
        expect(user.page.get_by_role("dialog")).to_contain_text(words)


def test_a_removed_row_is_found_and_its_figure_opens_it(user, workspace, wrangled):
    job = workspace.jobs.run(wrangled("order,qty\n10441,2\n10442,0\n", "delete row: qty == 0").id)
    user.open(f"jobs?id={job.id}")
    user.click("Find a row", "tab")
    user.fill("A value in the row", "order 10442")
    user.click("Find")
    user.sees("step 1 of input removed it")
    user.sees('It had qty = "0"')

    user.click("Row accounts", "tab")
    expect(user.page.locator(".waterfalllayer .point")).to_have_count(3)
    user.page.get_by_role("table", name="Row accounts").get_by_role("link", name="1", exact=True).first.click()
    expect(user.page.get_by_role("dialog").get_by_role("gridcell")).to_have_text(["10442", "0", "input.csv", "3"])
    user.page.keyboard.press("Escape")
    assert "Delete rows where qty == 0" in user.download("HTML").read_text()


def test_a_drifted_file_is_held_until_it_is_accepted(user, workspace, wrangled, file, tmp_path):
    editor, out = wrangled(saved(week(0))), tmp_path / "out.csv"
    workspace.outputs.add(editor.id, prepwork.Output(path=str(out)))
    workspace.jobs.run(editor.id)
    file(saved(week(1, price=lambda _: "tbd")))
    user.open(f"transformer?id={editor.id}")
    user.click("Run job")
    user.sees("Held: nothing was published")
    assert "tbd" not in out.read_text()

    user.open()
    user.sees('"price" is not Number')
    user.click("Review")
    user.click("Accept and publish")
    user.sees("Accepted by")
    assert "tbd" in out.read_text()
