"""The user fixture fails a test whose page runs a script that throws, or asks anything of another host."""

from playwright.sync_api import expect

NAME = "![x](http://localhost:9/x.png) **b** <i>n</i>"
CELL = "<img src=//localhost:9 onerror=boom()>"
LINK = "<b>y</b> [z](//localhost:9)"


def test_users_text_stays_text_on_every_page_and_chart(user, workspace, wrangled):
    editor = wrangled({NAME: [CELL, f" {LINK}", LINK, "1"]}, f"derive value: {{{NAME}}} * 2")
    other = wrangled({NAME: [CELL, "other"]}, name="other.csv", flow=NAME)
    workspace.datasets.update(editor.id, name=NAME, folder=CELL, description=NAME)
    workspace.datasets.update(other.id, name=LINK)
    editor.add(f"join with: {{{LINK}}} row: current_dataset.{{{NAME}}} == {{{LINK}}}.{{{NAME}}} type: left")
    job, page, own = workspace.jobs.run(editor.id), user.page, f"?id={editor.id}"
    joining = f"join{own}&step={editor.state().recipe.entries[1].id}"

    def shows_it_as_text(text="x.png) **b** <i>"):
        user.sees(text)
        expect(page.locator("img[src*=localhost], a[href*=':9'], i:text-is('n'), strong:text-is('b')")).to_have_count(0)

    wizards = [f"{name}{own}" for name in ("union", "lookup", "swap", "branch_out", "standardize")]
    for path in ("", "flows", f"dataset_details{own}", "jobs", *wizards, joining, f"jobs?id={job.id}"):
        user.open(path)
        shows_it_as_text()
    expect(page.locator(".ytick", has_text="<b>y</b> [z]").first).to_be_visible()
    user.click("Row accounts", "tab")
    shows_it_as_text()
    user.click("Find a row", "tab")
    user.fill("A value in the row", CELL)
    user.click("Find")
    user.click("Rows", "tab")
    page.get_by_role("gridcell", name=CELL).first.click()
    user.click("Trace the cell")
    expect(page.get_by_role("dialog")).to_contain_text(CELL)
    shows_it_as_text()
    page.set_content(workspace.proofs.report(job.id).to_html())
    shows_it_as_text()

    user.open(f"transformer{own}")
    user.sees(f"Stray spaces in {NAME}")
    user.header(NAME).locator(".chart button", has_text="<img").click()
    user.click("Column details")
    expect(page.locator(".ytick", has_text="<img src=").first).to_be_visible()
    page.keyboard.press("Escape")
    user.click("By example")
    shows_it_as_text(CELL)
    user.click("Cancel")
    user.click("History")
    shows_it_as_text(f"Create a column from {{{NAME}}}")
