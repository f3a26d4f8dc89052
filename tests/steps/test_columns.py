import pytest

from prepwork import PrepworkError

ABCD = "a,b,c,d\n1,2,3,4\n"


@pytest.mark.parametrize(
    ("step", "names"),
    [
        ("derive value: b + a", "a b column1 c d"),
        ("derive value: 1 as: 'a'", "a b c d a1"),
        ("window value: PREV(b), ROWNUMBER() order: d", "a b window window1 c d"),
        ("merge col: c, '-', a", "a b c column1 d"),
        ("split col: b on: '-' limit: 2", "a b1 b2 b3 c d"),
        ("split col: b on: '-' as: 'b', 'c'", "a b c1 c d"),
        ("drop col: b~c", "a d"),
        ("drop col: d, a action: Keep", "a d"),
        ("move col: d, b before: a", "d b a c"),
        ("move col: a after: c", "b c a d"),
        ("rename mapping: [a,'b'], [b,'a']", "b a c d"),
        ("rename col: a to: 'b'", "b1 b c d"),
        ("rename col: * type: upper prefix: 'x'", "xA xB xC xD"),
        ("aggregate value: SUM(a), COUNT() group: d", "d sum_a row_count"),
    ],
)
def test_names_and_places(run, step, names):
    assert run(ABCD, step).names == names.split()


def test_no_name_is_read_as_a_pattern(run):
    result = run("*,^a.*$,ab,row\n1,2,3,4\n", "set col: {^a.*$} value: $col + {*}", "sort order: {*}, row")
    assert (result.names, result.rows) == (["*", "^a.*$", "ab", "row"], [["1", "3", "3", "4"]])


def test_set_reads_the_table_as_it_was_and_leaves_other_rows_as_written(run):
    assert run("a,b\n1.50,10\n2.0,20\n", "set col: a, b value: $col + a row: b > 10").rows == [
        ["1.50", "10"],
        ["4", "22"],
    ]


def test_a_type_that_a_person_set_outlasts_a_rewrite(run):
    steps = "settype col: x type: 'String'", "set col: x value: TRIM(x)", "sort order: x"
    assert run({"x": ["9", "10"]}, *steps)["x"] == ["10", "9"]


def test_header_takes_a_row_and_keeps_those_above(run):
    result = run("a,b\nnote,x\nname,\nAnn,y\n", "header sourcerownumber: 3")
    assert (result.names, result.rows) == (["name", "b"], [["note", "x"], ["Ann", "y"]])


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("drop col: *", "no columns"),
        ("drop col: z*", "no column matches"),
        ("move col: a", "before"),
        ("aggregate value: a + SUM(b)", "many values in a group"),
        ("header sourcerownumber: 9", "no source row 9"),
        ("replace col: a on: 'x' with: '$5'", "no group"),
        ("split col: a positions: 3, 2", "higher than the last"),
        ("split col: a on: 'x' limit: 0", '"limit" should be greater'),
        ("derive value: 1 ass: 'x'", 'Did you mean "as"'),
        ("derve value: 1", 'Did you mean "derive"'),
        ("keep", 'needs "row"'),
    ],
)
def test_a_step_that_cannot_work_says_why(run, step, says):
    with pytest.raises(PrepworkError, match=says):
        run(ABCD, step)


def test_a_name_that_was_taken_is_reported_unless_nobody_chose_it(run):
    assert run(ABCD, "rename col: a to: 'b'").warns('called "b1"')
    assert run(ABCD, "window value: PREV(a), PREV(b)").warnings == []
