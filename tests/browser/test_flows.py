from playwright.sync_api import expect

from tests.waiting import wait_for


def test_a_flow_is_drawn_run_scheduled_exported_imported_copied_and_deleted(user, workspace, wrangled, file, tmp_path):
    wrangled("k,v\na,1\n", name="reference.csv", flow="Reference")
    lookup = "lookup with: reference col: current_dataset.k key: reference.k"
    orders = wrangled("k,n\na,2\n", lookup, "branchout to: 'Saved'", name="orders.csv", flow="Weekly")
    user.open("flows?id=2")
    user.sees("Branch Out: not run yet")
    user.click("Run all")
    expect(user.page.get_by_text("Done")).to_have_count(2)

    user.open("flows?id=2")
    user.click("Schedule")
    user.fill("Run at (cron)", "30 7 * * 1-5")
    user.click("Save")
    user.sees("Next:")
    with user.page.expect_download() as download:
        user.click("Export")
    download.value.save_as(tmp_path / download.value.suggested_filename)
    user.click("Import a flow file")
    user.page.locator("input[type=file]").set_input_files(tmp_path / "Weekly.flow.toml")
    user.fill("Folder of its source files", str(tmp_path))
    user.click("Import")
    user.sees("Saved 2")
    user.click("Rename")
    user.fill("Name", "Monthly")
    user.click("Save")
    user.click("Copy")
    user.sees("Monthly copy")
    user.click("Delete")
    user.sees('Delete the flow "Monthly copy"?')
    user.click("Cancel")
    user.click("Delete")
    user.click("Delete the flow")
    user.sees('Moved "Monthly copy" to the trash')
    user.click("Trash", "link")
    user.click("Restore")
    user.sees("The trash is empty")
    assert [flow.name for flow in workspace.flows.all()] == ["Monthly", "Monthly copy", "Reference", "Weekly"]

    file("key,n\na,2\n", "orders.csv")
    user.open("flows?id=2")
    user.page.get_by_role("link", name="orders Broken").click()
    user.sees('The source "orders.csv" has changed')
    assert f"id={orders.id}" in user.page.url
    wait_for(workspace.jobs.failures)
    user.open()
    user.sees('The refresh of "orders" failed')
    user.click("Dismiss")
    expect(user.page.get_by_role("alert")).to_have_count(0)
