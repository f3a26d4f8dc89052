import pytest

from prepwork import PrepworkError

ROWS = 25_000
DATA = {
    "kind": ["rare" if n % 5000 == 4999 else "usual" for n in range(ROWS)],
    "n": ["?" if n == 24_000 else n for n in range(ROWS)],
    "note": [None if n % 2 else "x" for n in range(ROWS)],
}


@pytest.fixture
def editor(wrangled):
    return wrangled(DATA, "hide col: id")


@pytest.fixture
def drawn(editor, workspace, work):
    def draw(*arguments, **options):
        editor.sampler.draw(*arguments, **options)
        assert editor.sampler.standing().job.active
        assert [job.message for job in work(workspace)] == ["Done"]
        return editor.state().end

    return draw


def test_a_random_sample_is_from_all_rows_in_their_order(drawn):
    sample = drawn("random")
    rows = sample.frame["row"]
    assert (rows.n_unique(), rows.is_sorted(), round((rows > ROWS / 2).mean(), 1)) == (10_000, True, 0.5)
    assert sample.caption().startswith("10,000 rows, 3 columns and 1 hidden · Sample: 10,000 of 25,000 rows, at random")


def test_rare_values_and_rare_problems_are_drawn(drawn):
    assert (drawn("stratified", column="kind").view.texts("kind") == "rare").sum() == 5
    problems = drawn("problems").view
    assert "?" in problems.texts("n")
    assert problems.texts("note").null_count() == 9_999


def test_later_steps_work_on_it_and_earlier_ones_outdate_it(editor, drawn, workspace, work):
    assert drawn("matching", condition="kind == 'rare'").frame.height == 5
    editor.add("derive value: MERGE([id, kind]) as: 'both'")
    workspace.jobs.submit(editor.id)
    assert work(workspace)[0].rows_out == ROWS
    assert editor.state().end.view.texts("both")[0] == "5000rare"
    assert editor.sample(0).frame.height == 10_000

    editor.add("delete row: id == 5000", 0)
    assert (editor.sampler.standing().is_lost, editor.state().end.frame.height) == (True, 9_999)
    editor.sampler.draw_again()
    work(workspace)
    assert editor.state().end.frame.height == 4
    editor.sampler.use_first_rows()
    assert editor.state().end.frame.height == 9_999


def test_a_small_result_is_shown_whole_with_its_true_totals(editor, drawn):
    editor.add("aggregate value: COUNT() group: kind")
    sample = drawn("first")
    assert sample.view.to_frame().rows() == [("usual", "24995"), ("rare", "5")]
    assert sample.caption().endswith("All of the data")


def test_datasets_built_on_it_do_not_take_its_sample(editor, drawn, workspace):
    drawn("matching", condition="kind == 'rare'")
    assert workspace.edit(workspace.datasets.wrangle(editor.id, "Next").id).state().end.frame.height == 10_000


def test_a_bad_condition_is_refused_at_once(editor):
    with pytest.raises(PrepworkError, match='Did you mean "kind"'):
        editor.sampler.draw("matching", condition="kinds == 1")
    assert editor.sampler.standing().job is None
