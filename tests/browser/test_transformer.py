import pytest
from playwright.sync_api import expect

from prepwork.core.steps import STEPS
from tests.browser.driving import User
from tests.steps.test_declarations import ORDERS, OWN

SORT, KEEP, RENAME = "Sort by x", "Keep rows where x > 1", "Rename x to y"


@pytest.fixture
def editor(wrangled, user):
    editor = wrangled("x,s\n3,a\n1,b\n2,c\n", "sort order: x", "rename col: x to: 'y'")
    user.open(f"transformer?id={editor.id}")
    return editor


def test_steps_can_be_viewed_inserted_edited_moved_disabled_and_deleted(user, editor):
    user.click("input.csv")
    user.has_grid(["x", "s"], "3a", "1b", "2c")
    user.on_step(2, "Insert a step before step 2")
    user.enter("keep row: x > 1")
    user.has_steps(SORT, KEEP, RENAME)
    user.has_grid(["x", "s"], "2c", "3a")

    user.on_step(2, "Edit step 2")
    user.fill("Keep rows where", "x < 3")
    user.has_grid(["x", "s"], "1b", "2c")
    user.click("Save step")
    user.on_step(3, "Move step 3 up")
    user.sees('no column "x"')
    expect(user.page.get_by_role("button", name="Run job").locator("visible=true")).to_be_disabled()
    user.on_step(2, "Disable step 2")
    user.has_grid(["x", "s"], "1b", "2c")
    user.on_step(1, "Delete step 1")
    user.has_steps(RENAME, "Keep rows where x < 3")
    user.page.keyboard.press("Control+z")
    user.has_steps(SORT, RENAME, "Keep rows where x < 3")
    user.click("Redo")
    user.steps.nth(1).drag_to(user.steps.nth(0))
    user.has_steps("Keep rows where x < 3", RENAME)


@pytest.mark.parametrize("part", [0, *(pytest.param(n, marks=pytest.mark.exhaustive) for n in range(1, 5))])
def test_every_steps_form_reopens_with_the_step_as_it_was(user, wrangled, part):
    editor = wrangled(ORDERS)
    for verb in list(OWN)[part::5]:
        editor.add(STEPS[verb].example())
        before = editor.wrangle()
        user.open(f"transformer?id={editor.id}")
        user.on_step(1, "Edit step 1")
        user.click("Save step")
        expect(user.steps).to_have_count(1)
        assert editor.wrangle() == before
        editor.delete(0)


def test_forms_with_columns_patterns_and_lists(user, editor):
    user.enter("replace")
    user.choose("Columns", "s")
    user.fill("Find", "[ab]")
    user.choose("Kind of pattern for Find", "Regex")
    user.fill("Replace with", "z")
    user.click("Add step")
    user.enter("group by")
    user.choose("One row for each", "s")
    user.choose("Value 1", "Sum of")
    user.choose("Column of value 1", "y")
    user.choose("Value 2", "Count of rows")
    user.fill("Name of value 2", "rows")
    user.click("Add step")
    user.has_grid(["s", "sum_y", "rows"], "z42", "c21")


def test_a_doubtful_date_is_settled_from_its_header(user, wrangled):
    editor = wrangled("due,n\n01/02/2026,1\n")
    user.open(f"transformer?id={editor.id}")
    user.sees("1 note on the source")
    user.click("Type of due: Text")
    user.choose("Type", "Date/time")
    user.choose("Format", "MM/dd/yyyy")
    user.click("Add step")
    user.has_steps("Read due as Date/time (MM/dd/yyyy)")
    expect(user.page.get_by_text("1 note on the source")).to_have_count(0)


def test_a_stale_window_cannot_overwrite_another(user, editor, chromium):
    with User(chromium, user.server) as other:
        other.open(f"transformer?id={editor.id}")
        other.on_step(1, "Delete step 1")
        other.has_steps(RENAME)
    user.on_step(1, "Delete step 1")
    user.sees("changed elsewhere")
    user.has_steps(RENAME)
