import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from prepwork.core.formulas import Pattern
from prepwork.core.formulas.matcher import Matcher

TEXT = st.text("ab.(é\n", min_size=1, max_size=8)
BOUND = st.none() | st.text("ab.(", min_size=1, max_size=2).map(Pattern)
BOUNDED = st.builds(Matcher, st.none(), BOUND, BOUND, st.booleans(), st.booleans())
PLACED = st.builds(Matcher, at=st.lists(st.integers(0, 9), min_size=2, max_size=2).map(sorted).map(tuple))


@settings(max_examples=200)
@given(BOUNDED | PLACED, st.lists(TEXT, min_size=1, max_size=8))
def test_bounds_and_positions_give_the_same_in_polars_as_in_python(matcher, texts):
    text = pl.col("text")
    found = pl.DataFrame({"text": texts}).select(all=matcher.all(text), new=matcher.replace(text, "X", every=True))
    assert found["all"].to_list() == [[each[0] for *_, each in matcher.find(cell) if each[0]] for cell in texts]
    assert found["new"].to_list() == [matcher.replaced(cell, "X", every=True) for cell in texts]
