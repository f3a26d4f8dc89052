STEP = "correct col: n from: 'l2' to: '12' row: who == 'Bo'"


def test_only_the_cell_with_the_old_value_changes(run):
    result = run("who,n\nAnn,l2\nBo,l2\nBo,5\n", STEP)
    assert (result["n"], result.warnings) == (["l2", "12", "5"], [])


def test_a_run_says_if_that_is_no_cell_or_several(run):
    assert run("who,n\nBo,5\n", STEP).warns("no cell fits any more")
    assert run("who,n\nBo,l2\nBo,l2\n", STEP).warns("2 rows fit")


def test_the_new_value_is_read_in_the_columns_format(run):
    steps = "correct col: d to: '03/04/2026' row: n == 2", "derive value: MONTH(d) as: 'm'"
    assert run("n,d\n1,25/01/2026\n2,\n", *steps)["m"] == ["1", "4"]


def test_a_cell_of_another_form_leaves_the_column_its_type(run):
    steps = "correct col: n from: '1' to: '52,000' row: k == 'a'", "aggregate value: SUM(n)"
    result = run("k,n\na,1\nb,2\n", *steps)
    assert (result.rows, result.warns("not a number in 1 row")) == ([["2"]], True)
