from playwright.sync_api import expect

CSV = "a,b\n1,2\n"


def column(user, number):
    return user.page.locator(f"table tbody td:nth-child({number}) > :is(a, span)").locator("visible=true")


def test_the_list_filters_searches_sorts_and_leads_on(user, workspace, wrangled, file):
    wrangled(CSV, name="orders.csv")
    workspace.sources.add(file(CSV, "stock.csv"), name="stock", folder="Depot")
    user.open()
    user.click("Name")
    expect(column(user, 2)).to_have_text(["orders", "orders.csv", "stock.csv"])
    expect(column(user, 3)).to_have_text(["1", "1", "0"])
    expect(column(user, 4)).to_have_text(["Flow", "This machine", "This machine"])
    user.click("Imported", "radio")
    expect(column(user, 1)).to_have_text(["Imported", "Imported"])
    user.choose("Folder", "Depot")
    expect(column(user, 2)).to_have_text(["stock.csv"])
    user.open()
    user.page.get_by_placeholder("Search").fill("flow")
    expect(column(user, 2)).to_have_text(["orders"])
    user.click("orders", "link")
    user.has_grid(["a", "b"], "12")


def test_a_file_on_this_machine_is_imported_described_wrangled_and_deleted(user, file, tmp_path):
    source = file("Report\n\na;b\n1;2\n", "report.csv")
    user.open("import_data")
    user.click("This machine", "radio")
    user.fill("Folder, file or pattern", str(tmp_path))
    user.page.keyboard.press("Enter")
    user.settle()
    user.choose("Files", "report.csv")
    user.has_grid(["a", "b"], "12")
    user.sees('Skipped above it: "Report"')
    user.click("Not now", "radio")
    user.click("Import")
    user.click("report.csv", "link")
    user.sees(str(source))
    user.fill("Name", "Monthly report")
    user.click("Save")
    user.click("Add to a flow")
    user.click("Add")
    user.has_grid(["a", "b"], "12")

    user.open("dataset_details?id=1")
    user.click("Delete")
    user.sees("• Monthly report")
    user.click("Delete 2 datasets")
    user.sees("Load the demo flow")
    assert source.exists()


def test_a_missing_source_can_be_pointed_elsewhere(user, wrangled, file, tmp_path):
    editor = wrangled(CSV, "drop col: b")
    (tmp_path / "input.csv").unlink()
    user.open(f"transformer?id={editor.id}")
    user.sees(f"{tmp_path / 'input.csv'} is missing")
    user.click("Point input.csv at another file", "link")
    user.click("Change the source")
    user.upload(file("a,b\n5,6\n", "new.csv"))
    user.click("Use this source")
    user.open(f"transformer?id={editor.id}")
    user.has_grid(["a"], "5")


def test_a_dead_link_says_so(user):
    for path in ("transformer?id=99", "dataset_details?id=x", "jobs?id=" + "9" * 30):
        user.open(path)
        user.sees("Go to Datasets")
