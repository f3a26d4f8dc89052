from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import suggestions as benchmark
from prepwork.core.insight.suggestions import Selection, suggest
from prepwork.core.recipes.wrangle import parse_step, write_step

COLUMNS = {
    "numbers": [str(n * n / 4 - 30) for n in range(60)],
    "few numbers": ["1", "2", "2.0", "3", "n/a", *["1"] * 10],
    "money": [f"{n * 37},50 €" for n in range(40)],
    "huge": [f"{n}e300" for n in range(30)],
    "ids": [str(10**18 + n) for n in range(40)],
    "dates": [f"{13 + n % 15}/{1 + n % 12:02}/{2020 + n % 5}" for n in range(60)],
    "few dates": ["2026-01-01", "2026-01-02", "2026-01-02"],
    "far dates": ["0001-01-01", "2026-01-02", "2026-01-03", "9999-12-31"],
    "moments": [f"2026-03-01 {n % 24:02}:{n:02}:30" for n in range(60)],
    "times": [f"{n % 24:02}:{n:02}" for n in range(60)],
    "truths": ["yes", "no", "Yes", None],
    "texts": ["007", "7", "it's", "it's", " a", None],
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_bar_selects_exactly_the_rows_that_it_counts(view, kind):
    sample = view({"x y": COLUMNS[kind]})
    profile = sample.profile("x y")
    assert sum(profile.bars.distribution.counts) == profile.quality.valid
    for bars in [*((bar,) for bar in range(len(profile.bars.literals))), (0, len(profile.bars.literals) - 1)]:
        rows = Selection(("x y",), bars=bars).highlighted(sample)
        assert rows.to_list() == [bar in bars for bar in profile.bar_of_row]
        assert sum(profile.heights(rows)) == rows.sum()


def test_the_wanted_step_is_among_the_first_three_cards(workspace):
    assert benchmark.measure(benchmark.CASES / "selections_tuning.toml", workspace)


def test_a_second_selection_sharpens_the_first(view):
    sample = view({"x": ["A-12-7", "B-3-55", "C-4-6-81"]})

    def extracted(*spans):
        return suggest(sample, Selection(("x",), spans=spans))[0].effect.after.texts("x1").to_list()

    assert extracted((0, 5, 6), (2, 6, 8)) == ["7", "55", "81"]
    assert extracted((0, 5, 6), (2, 4, 5)) == ["7", "55", "6"]


def test_each_card_says_how_many_rows_it_affects(view):
    cards = suggest(view({"x": ["a", None, None, "b", "b"]}), Selection(("x",), part="missing"))
    extents = {card.idea.title: card.extent for card in cards}
    assert extents["Fill down"] == "2 rows"
    assert extents["Keep only the rows where it is missing"] == "removes 3 rows"


def test_a_deleted_row_is_named_by_its_values_so_that_next_weeks_stranger_stays(view, run):
    step = suggest(view("n,who\n1,Ann\n2,Bo\n3,Cy\n"), Selection(rows=(1,)))[0].idea.step
    assert run("n,who\n1,Ann\n2,Bo\n", write_step(step))["who"] == ["Ann"]
    assert run("n,who\n7,Di\n8,Ed\n", write_step(step))["who"] == ["Di", "Ed"]


@settings(max_examples=25)
@given(st.data(), st.lists(st.text("aB1 .-/\\[]'`{}$^é\n😀", min_size=1, max_size=9), min_size=2, max_size=4))
def test_any_selection_gives_cards_that_survive_as_text_and_do_what_they_showed(wrangled, data, cells):
    editor = wrangled({"x": cells}, name=f"{next(NUMBERS)}.csv", flow=f"{next(NUMBERS)}")
    sample = editor.state().end.view
    start = data.draw(st.integers(0, len(cells[0]) - 1))
    span = 0, start, data.draw(st.integers(start + 1, len(cells[0])))
    for selection in (
        Selection(("x",), spans=(span,)),
        Selection(("x",)),
        Selection(rows=(0,)),
        Selection(("id", "x")),
    ):
        for card in suggest(sample, selection, 3):
            again = editor.preview(parse_step(write_step(card.idea.step))).sample.view
            assert again.to_frame().equals(card.effect.after.to_frame())


NUMBERS = count()


def test_rows_of_a_sample_are_named_so_that_a_job_meets_no_others(wrangled, workspace, work):
    editor = wrangled({"region": ["N"] * 15_000 + ["S"] * 5_000, "day": [n % 7 for n in range(20_000)]})
    editor.sampler.draw("random")
    work(workspace)
    cards = suggest(editor.state().end.view, Selection(rows=tuple(range(13))))
    editor.add(next(card.idea.step for card in cards if card.idea.title == "Delete these rows"))
    workspace.jobs.submit(editor.id)
    assert work(workspace)[0].rows_out == 20_000 - 13

    editor.add("aggregate value: COUNT() group: region, day")
    assert "Delete this row" not in [card.idea.title for card in suggest(editor.state().end.view, Selection(rows=(1,)))]


def test_a_row_is_offered_as_the_header_only_if_the_step_would_take_that_one(view):
    sample = view("a,b,c\nx,y,z\n", "unpivot col: b, c")
    assert not any("header" in card.idea.title for card in suggest(sample, Selection(rows=(1,))))
