from playwright.sync_api import expect


def test_a_job_is_compared_with_a_version_and_a_file(user, workspace, wrangled):
    editor = wrangled("id,name\n1,<i>ann</i>\n2,BO\n")
    job = workspace.jobs.run(editor.id)
    editor.add("set col: name value: UPPER(name)")

    user.open(f"compare?a=job:{job.id}&b=version:{editor.history.versions()[0].id}")
    user.click("Match by the likely key")
    user.sees("0 rows added, 0 removed, 1 changed and 1 the same")
    user.click("Changed cells (1)", role="tab")
    cells = user.page.get_by_role("table", name="Changed").get_by_role("cell")
    expect(cells).to_have_text(['"1"', "name", '"<i>ann</i>"', '"<I>ANN</I>"'])

    user.click("File", role="radio")
    user.sees("Choose both sides")
    user.click("Paste", role="radio")
    user.fill("Pasted text", "id,name\n2,BO\n1,<i>ann</i>\n")
    user.page.keyboard.press("Control+Enter")
    user.sees("Only the order of the rows differs")
