import pytest
from playwright.sync_api import expect
from xlsxwriter import Workbook

from tests.servers import PASSWORD, on


@pytest.fixture(autouse=True)
def password(monkeypatch):
    """Before the server starts."""
    monkeypatch.setenv("PREPWORK_PASSWORD_SHOP", PASSWORD)


def test_sheets_are_stacked_or_imported_apart_and_a_doubt_takes_one_click(user, tmp_path, workspace):
    with Workbook(path := tmp_path / "stores.xlsx") as book:
        for name in ("Quay", "Mill"):
            sheet = book.add_worksheet(name)
            for number, row in enumerate([["Report"], [], ["day", "sold"], ["01/02/2026", 5], ["Total", 5]]):
                sheet.write_row(number, 0, row)
    user.open("import_data")
    user.upload(path)
    user.sees('Skipped above it: "Report"')
    user.choose("Sheet", "All sheets")
    user.fill("Range", "A3:B4")
    user.page.keyboard.press("Enter")
    user.has_grid(["day", "sold", "sheet"], ["01/02/2026", "5", "Quay"], ["01/02/2026", "5", "Mill"])
    user.page.get_by_text("A dataset for each sheet").click()
    user.settle()
    user.click("Import and wrangle")
    user.click("Month first")
    user.has_steps("Read day as Date/time (MM/dd/yyyy)")
    imported = workspace.datasets.search(kind="imported", sort_by="name", descending=False)[0]
    assert [workspace.datasets.get(row.id).options for row in imported] == [
        {"sheet": name, "range": "A3:B4"} for name in ("Mill", "Quay")
    ]


def test_pasted_text_and_a_pattern(user, file, tmp_path):
    user.open("import_data")
    user.click("Paste", "radio")
    user.fill("Pasted text", "a\tb\n1\t<b>")
    user.page.keyboard.press("Control+Enter")
    user.has_grid(["a", "b"], ["1", "<b>"])
    file("n\n1\n", "sales_north.csv"), file('{"n": 2}', "sales_south.json")
    user.click("This machine", "radio")
    user.fill("Folder, file or pattern", str(tmp_path / "sales_{region}.*"))
    user.page.keyboard.press("Enter")
    user.has_grid(["n", "region"], ["1", "north"], ["2", "south"])


@on("postgresql")
def test_from_a_new_connection_to_a_published_table(database, user, tmp_path):
    database("CREATE TABLE orders (id int PRIMARY KEY, price numeric(9,2))", "INSERT INTO orders VALUES (1, 1.50)")
    user.open("connections")
    user.click("Add a connection")
    for label, value in (database.connection.given() | {"name": "shop"}).items():
        if label != "kind":
            user.fill(label.title(), str(value))
    user.page.keyboard.press("Enter")
    user.click("Test", within=user.page.get_by_role("dialog"))
    user.sees("Connected. Its default schema has 1 table.")
    user.click("Save")

    user.open("import_data")
    user.click("Connection", "radio")
    user.choose("Connection", "shop · PostgreSQL")
    user.choose("Table", "orders")
    user.has_grid(["id", "price"], ["1", "1.50"])
    user.click("Import and wrangle")
    user.click("Outputs")
    user.fill("Path", str(tmp_path / "orders.xlsx"))
    user.click("Add output")
    user.choose("Write to", "shop")
    user.fill("Table", "orders")
    user.click("Add output")
    user.sees("it is a source")
    user.fill("Table", "clean")
    user.click("Add output")
    user.click("Close")
    user.click("Run job")
    user.sees("Wrote clean in shop")
    expect(user.page.get_by_text("p@ss")).to_have_count(0)
    assert (database("SELECT price::text FROM clean"), (tmp_path / "orders.xlsx").exists()) == ([("1.5",)], True)
