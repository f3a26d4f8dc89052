import pytest

import prepwork

DATA = {"x": [3, 1, 2]}


def steps(editor):
    return [entry.text if entry.enabled else None for entry in editor.state().recipe.entries]


def test_every_change_is_saved_and_can_be_undone_and_redone_after_a_restart(wrangled, home):
    editor = wrangled(DATA)
    history = [steps(editor)]
    for change in (
        lambda: editor.add("sort order: x"),
        lambda: editor.add("keep row: x > 1", at=0),
        lambda: editor.replace(1, "sort order: -x"),
        lambda: editor.move(1, 0),
        lambda: editor.enable(0, False),
        lambda: editor.delete(1),
    ):
        change()
        history.append(steps(editor))
    assert history[4:] == [["sort order: -x", "keep row: x > 1"], [None, "keep row: x > 1"], [None]]
    for expected in reversed(history[:-1]):
        editor = prepwork.Workspace(home).edit(editor.id)
        editor.undo()
        assert steps(editor) == expected
    assert not editor.state().can_undo
    editor.redo()
    assert steps(editor) == history[1]
    editor.add("deduplicate")
    assert not editor.state().can_redo


def test_a_preview_tells_the_effect_and_saves_nothing(wrangled):
    editor = wrangled(DATA)
    assert editor.preview("keep row: x > 1").effect.summary == "leaves 2 of 3 rows"
    assert editor.preview("set col: x value: 1").effect.summary == "changes 2 cells"
    assert (
        editor.preview("split col: x on: '-'").effect.summary == "adds x1 and x2; x2 is missing in every row; removes x"
    )
    assert editor.preview("sort order: x").effect.summary == "reorders the rows"
    assert steps(editor) == []


def test_a_broken_recipe_opens_up_to_the_break_and_does_not_run(workspace, wrangled):
    editor = wrangled(DATA, "keep row: x > 1", "rename col: x to: 'y'", "sort order: y")
    editor.delete(1)
    state = editor.state()
    assert (state.broken.index, state.end.view.rows) == (1, 2)
    with pytest.raises(prepwork.PrepworkError, match=r'Step 2 \(sort\): no column "y"'):
        workspace.jobs.submit(editor.id)


def test_two_editors_never_overwrite_each_other(workspace, wrangled):
    first = wrangled(DATA, "sort order: x")
    second = workspace.edit(first.id)
    first.add("keep row: x > 1", at=0)
    with pytest.raises(prepwork.ConflictError):
        second.delete(0)
    assert len(steps(second)) == 2


def test_next_months_file_cannot_change_what_the_dates_mean(workspace, wrangled, file):
    editor = wrangled({"d": ["13/02/2026"]}, "derive value: MONTH(d) as: 'month'")
    file({"d": ["01/02/2026", "02/13/2026"]})
    job = workspace.jobs.run(editor.id)
    assert workspace.jobs.head(job.id).to_frame()["month"].to_list() == ["2", None]
    assert '"d" is not a date in 1 row' in job.warnings[0]
    editor.undo()
    assert "dd/MM/yyyy" in editor.wrangle()


def test_a_job_freezes_the_types_of_written_text_without_troubling_the_editor(workspace, wrangled, file):
    editor = wrangled({"s": ["on 13/02/2026"]}, "replace col: s on: 'on ' with: ''", "derive value: MONTH(s) as: 'm'")
    workspace.jobs.run(editor.id)
    file({"s": ["on 01/02/2026"]})
    editor.add("drop col: id")
    assert editor.sample().view.to_frame()["m"].to_list() == ["2"]


def test_an_inferred_integer_takes_decimals_later(wrangled, file):
    editor = wrangled({"x": [1]}, "aggregate value: SUM(x)")
    file({"x": [1, "12.50"]})
    assert editor.sample().view.to_frame().item() == "13.5"


def test_a_header_in_another_letter_case_changes_nothing(workspace, wrangled, file):
    editor = wrangled("sold,n\n13/02/2026,1\n", "derive value: MONTH(sold) as: 'm'")
    file("SOLD,N\n01/02/2026,1\n")
    sample, job = editor.state().end, workspace.jobs.run(editor.id)
    assert sample.view.to_frame().equals(workspace.jobs.head(job.id).to_frame())
    assert sample.view.to_frame().to_dicts() == [{"sold": "01/02/2026", "m": "2", "n": "1"}]


def test_a_recipe_is_edited_as_text_in_one_change_and_keeps_its_steps_identities(wrangled):
    editor = wrangled({"x": [1, 2]}, "keep row: x > 0", "branchout to: 'Out'", "derive value: x + 1 as: 'y'")
    before, text = editor.state().recipe, editor.wrangle()
    assert (editor.rewrite(text), editor.state().recipe) == ([], before)
    editor.rewrite("// Only large ones\n" + text.replace("x > 0", "x > 1").replace("'Out'", "'Out' mode: Combine"))
    after = editor.state().recipe
    assert [entry.id for entry in after.entries[1:]] == [entry.id for entry in before.entries]
    assert (after.entries[0].step.summary(), editor.sample().view.rows) == ("// Only large ones", 1)
    with pytest.raises(prepwork.PrepworkError, match="line 2"):
        editor.rewrite("drop col: x\nkeep row: (")
    editor.undo()
    assert editor.wrangle() == text


def test_a_pasted_recipe_does_not_bring_another_datasets_date_order(wrangled):
    european = wrangled({"d": ["13/02/2026"]}, "derive value: MONTH(d) as: 'm'", name="eu.csv")
    american = wrangled({"d": ["02/13/2026", "01/02/2026"]}, name="us.csv")
    assert "are not taken" in american.rewrite(european.wrangle())[0]
    assert american.sample().view.to_frame()["m"].to_list() == ["2", "1"]


def test_the_rows_behind_a_warning_can_be_shown_from_a_sample_and_from_a_job(workspace, wrangled):
    editor = wrangled({"n": [0, *[1] * 10_000, 0]}, "derive value: 1 / n")
    (warning,) = editor.state().end.facts.warnings[0]
    assert editor.flagged(0, warning).to_frame().rows() == [("1", "0")]
    job = workspace.jobs.run(editor.id)
    assert "missing in 2 rows, because it divides by zero" in job.warnings[0]
    assert workspace.jobs.flagged(job.id, job.warnings[0]).to_frame()["id"].to_list() == ["1", "10002"]
