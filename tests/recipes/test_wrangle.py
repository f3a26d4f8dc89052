import pytest
from hypothesis import given
from hypothesis import strategies as st

from prepwork import PrepworkError
from prepwork.core.formulas import Pattern, SortKey
from prepwork.core.recipes.recipe import Recipe
from prepwork.core.recipes.wrangle import parse_step, write_step
from prepwork.core.steps import STEPS

names = st.text(min_size=1) | st.sampled_from(["true", "*", "a~b", "-x", "{a}", "a\\", "col", "2020", "a\\n"])


@given(names, names, st.text(), st.booleans())
def test_any_name_or_text_survives_wrangle(column, other, text, descending):
    for step in (
        STEPS["replace"](col=(column, other), on=Pattern(other), with_=text),
        STEPS["rename"](mapping=((column, other),)),
        STEPS["sort"](order=(SortKey(column, descending), SortKey(None))),
    ):
        assert parse_step(write_step(step)) == step


def test_spelling_is_free():
    step = parse_step("DERIVE as:'u' type:single VALUE:a > 1 ? b : value")
    assert write_step(step) == "derive value: a > 1 ? b : value as: 'u'"
    assert parse_step("rename type: header").verb == "header"
    assert parse_step(r"replacepatterns col: a on: /a\/b/i").on == Pattern("a/b", "regex", ignore_case=True)


TEXT = """\
settype col: sold type: 'Datetime','dd/MM/yyyy' inferred: true
split col: sku on: '-'
settype col: sku2 type: 'Float' inferred: true
// disabled: drop col: sold
settype col: sku1 type: 'String'
"""


def test_a_recipe_survives_text_and_json():
    recipe = Recipe.from_wrangle("// a comment\r\n\r\n" + TEXT)
    assert [entry.enabled for entry in recipe.entries] == [True, False, True]
    assert recipe.to_wrangle() == TEXT
    assert Recipe.from_json(recipe.to_json()) == recipe


def test_an_error_names_its_line():
    with pytest.raises(PrepworkError, match="line 3"):
        Recipe.from_wrangle("deduplicate\n\nkeep row: (1")
