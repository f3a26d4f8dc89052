import csv
import io

from playwright.sync_api import expect

from prepwork.core.workspace.demo import messy_orders
from tests.browser.driving import User

PEOPLE = "id,name,city,score\n1,Ada Quill,Oslo,3\n2,Bo Ek,Lima,\n3,Cy de Vere,Oslo,=9\n"


def opened(user, wrangled, data, *steps):
    editor = wrangled(data, *steps)
    user.open(f"transformer?id={editor.id}")
    return editor


def test_the_demo_data_is_cleaned_with_the_mouse_alone(user, wrangled):
    opened(user, wrangled, messy_orders())
    fixes = "Repeated rows", "Stray spaces in region", "Mixed letter case in region", "Placeholders in quantity"
    for fix in (*fixes, "Mixed letter case in status"):
        user.click(f"Fix: {fix}")
    expect(user.page.get_by_text("wrong")).to_have_count(0)
    user.header("status").get_by_role("button", name="status: cancelled").click()
    user.take_card("Delete these rows")
    user.select_text("product", 1, 6, 9)
    user.take_card("Split at “ - ” into 2 columns")
    user.header("quantity").locator("b").click()
    user.header("unit_price").locator("b").click(modifiers=["Control"])
    user.take_card("Multiply them")
    user.click("Run job")
    user.sees("Rows out")

    raw = {row["order_id"]: row for row in csv.DictReader(io.StringIO(messy_orders().decode()))}
    wanted = [row for row in raw.values() if row["status"].lower() != "cancelled"]
    with user.download("Exact CSV").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["order_id"] for row in rows] == [row["order_id"] for row in wanted]
    for row, old in zip(rows, wanted, strict=True):
        assert row["region"] == old["region"].strip().title()
        assert [row["product1"], row["product2"]] == old["product"].split(" - ")
        if old["quantity"] == "n/a":
            assert row["quantity"] == row["product"] == ""
        else:
            assert float(row["product"]) == round(
                int(old["quantity"]) * float(old["unit_price"][1:].replace(",", "")), 2
            )


def test_previews_show_what_would_change_and_the_view_narrows_without_a_step(user, wrangled):
    editor, page = opened(user, wrangled, PEOPLE), user.page
    user.header("city").get_by_role("button", name="city: Oslo").click()
    expect(page.locator(".row.highlighted")).to_have_count(2)
    expect(user.header("name").get_by_title("Bo Ek: 1 row, 0 highlighted")).to_be_visible()
    user.click("Only the 2 highlighted rows")
    expect(page.get_by_role("rowheader")).to_have_text(["2", "4"])
    user.click("Only the 2 highlighted rows")
    page.get_by_text("Keep only these rows").click()
    expect(page.locator(".row.going")).to_have_text(["32Bo EkLima"])
    page.get_by_text("Make these cells missing").click()
    expect(page.locator(".cell.changed s")).to_have_text(["Oslo", "Oslo"])
    user.click("Clear the selection")
    user.header("city").locator("b").click()
    page.get_by_text("Delete the column").click()
    expect(page.locator(".head.going b")).to_have_text("city")
    user.click("Clear the selection")

    user.select_text("name", 0, 4, 9)
    user.sees("Extract the text after")
    user.select_text("name", 2, 6, 10)
    page.locator(".st-key-cards li").first.click()
    expect(page.locator(".cell.new")).to_have_text(["Quill", "Ek", "Vere"])
    user.click("Clear the selection")
    page.get_by_label("Search the cells").fill("LIMA")
    user.has_grid(["id", "name", "city", "score"], ["2", "Bo Ek", "Lima", ""])
    assert not editor.state().recipe.entries


def test_columns_and_cells_are_changed_in_place(user, wrangled):
    page = user.page
    opened(user, wrangled, PEOPLE)
    user.header("city").locator("b").dblclick()
    page.keyboard.type("town\n")
    user.has_steps("Rename city to town")
    user.header("town").locator("b").drag_to(user.header("id"), target_position={"x": 10, "y": 12})
    user.has_steps("Rename city to town", "Move town before id")
    user.cell("score", 1).dblclick()
    page.keyboard.type("7\n")
    user.sees("Correct score from missing to '7'")
    user.click("Menu of id")
    user.click("Hide", "menuitem")
    user.has_grid(
        ["town", "name", "score"], ["Oslo", "Ada Quill", "3"], ["Lima", "Bo Ek", "7"], ["Oslo", "Cy de Vere", "=9"]
    )
    user.click("Find a column")
    user.click("Show id", "menuitem")
    edge = user.header("town").locator(".handle").bounding_box()
    user.drag((edge["x"] + 2, edge["y"] + 9), (edge["x"] + 102, edge["y"] + 9))
    assert user.header("town").bounding_box()["width"] == 240

    user.click("Menu of name")
    user.click("New column by example", "menuitem")
    page.get_by_role("textbox", name="Ada Quill").press_sequentially("A. Quill\n")
    expect(page.locator(".cell.new").nth(1)).to_have_text("B. Ek")
    user.cell("name_new", 2).dblclick()
    page.keyboard.type("C. Vere\n")
    expect(page.locator(".cell.given")).to_have_text(["A. Quill", "C. Vere"])
    user.click("Add step")
    user.sees("Create name_new from MERGE(")


def test_the_keyboard_moves_copies_selects_and_completes(chromium, server, wrangled):
    with User(chromium, server, permissions=["clipboard-read", "clipboard-write"]) as user:
        opened(user, wrangled, PEOPLE)
        page = user.page

        def press(*keys):
            for key in keys:
                page.keyboard.press(key)
            user.settle()

        user.cell("id", 0).click()
        press("Control+End", "Shift+ArrowUp", "Shift+ArrowLeft", "Control+c")
        assert page.evaluate("navigator.clipboard.readText()") == "Lima\t\nOslo\t'=9"
        press("ArrowUp", "Control+Space")
        press("1")
        press("Control+Enter")
        expect(user.steps).to_have_count(1)
        press("Control+z")
        user.has_steps()
        press("/")
        page.keyboard.type("derive value: UPP")
        press("Tab")
        user.sees("UPPER(text)")
        page.keyboard.type("ci")
        press("Tab", ")", "Enter")
        user.has_steps("Create a column from UPPER(city)")


def test_a_new_sample_is_offered_and_drawn_and_the_place_is_kept(user, wrangled):
    columns = {f"c{column}": [row * (column + 1) for row in range(12_000)] for column in range(30)}
    page, grid = user.page, user.page.get_by_role("grid")
    opened(user, wrangled, columns, "sort order: id")
    user.sees("Sample: the first 10,000 of 12,000 rows")
    grid.evaluate("grid => grid.scrollTo(3000, 26 * 9000)")
    user.sees("225000")
    user.enter("rename col: c24 to: 'far'")
    user.sees("far")
    assert grid.evaluate("grid => [grid.scrollLeft, grid.scrollTop]") == [3000, 26 * 9000]

    user.enter("keep row: id > 9990")
    user.sees("Only 10 rows of the sample reach this step")
    user.click("Draw a new sample here")
    user.sees("2,010 rows, 31 columns · All of the data")
    user.steps.first.click()
    user.click("New sample")
    page.get_by_text("Matching a condition").click()
    user.fill("Rows where", "id > 11995")
    user.click("Draw")
    user.sees("5 of 12,000 rows, from the 5 where id > 11995")
    user.open(page.url.removeprefix(user.server.url))
    user.sees("After step 1 · 5 rows")

    user.click("History")
    page.get_by_text("2. Added: Sort by id").click()
    user.sees("+ Rename c24 to far")
    user.click("Restore version 2")
    user.has_steps("Sort by id")
