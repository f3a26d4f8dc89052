import pytest
from playwright.sync_api import expect

from prepwork.core.steps import STEPS


@pytest.mark.exhaustive
def test_every_form_opens_and_asks_for_what_it_lacks(user, wrangled):
    user.open(f"transformer?id={wrangled({'x': ['a']}).id}")
    for step in (step for step in STEPS.values() if not step.wizard):
        user.page.get_by_label("Step box").fill(step.verb)
        user.page.get_by_label("Step box").press("Enter")
        expect(user.page.locator(".st-key-side strong").first).to_have_text(step.title)
        expect(user.page.get_by_text("Something unexpected")).to_have_count(0)
        user.page.get_by_role("button", name="Cancel").click()


def test_clusters_are_reviewed_and_saved_as_a_plain_step(user, wrangled):
    editor = wrangled({"by": ["Scooter", "Scooter", "Scoter", "Car", "Car", "Carr", "Care"]})
    user.open(f"transformer?id={editor.id}")
    user.enter("misspellings")
    user.choose("Column", "by")
    user.sees("2 clusters among 5 values")
    user.click("Merge all")
    user.click("Remove Care · 1")
    user.fill("Spelling", "Kick scooter")
    user.page.keyboard.press("Enter")
    user.settle()
    user.click("Add step")
    assert editor.sample().view.to_frame()["by"].to_list() == [*["Kick scooter"] * 3, *["Car"] * 3, "Care"]
    user.on_step(1, "Edit step 1")
    user.sees("3 clusters among 5 values")


def test_conditions_variables_a_warnings_rows_and_the_recipe_as_text(user, wrangled):
    user.open(f"transformer?id={wrangled({'n': [0, 5, 20]}, 'derive value: 10 / n').id}")
    user.click("Show rows", "link")
    user.has_grid(["id", "n"], ["1", "0"])
    user.click("Close")
    user.click("Data Preparation")
    user.click("Variables")
    user.fill("Name 1", "large")
    user.fill("Value 1", "10")
    user.click("Save")
    user.enter("Conditions")
    user.fill("If", "n > $large")
    user.fill("Then", "very big")
    user.fill("Otherwise", "small")
    user.click("Add step")
    user.click("As text")
    expect(box := user.page.get_by_role("textbox", name="Recipe")).not_to_be_empty()
    text = box.input_value()
    user.fill("Recipe", text.replace("10 / n", "n + 1") + "filter col: column2 exactly: 'very big' action: Keep")
    user.click("Save")
    user.has_grid(["id", "n", "column2", "column1"], ["3", "20", "very big", "21"])
    user.click("Run job")
    user.fill("large", "1")
    user.click("Run")
    user.sees("With large = 1")
    expect(user.page.get_by_test_id("stMetric").last).to_have_text("Rows out2")
