import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("clauses", "text", "expected"),
    [
        ("on: '.' with: '$$' global: true", "a.b.c", "a$b$c"),
        ("on: /(\\w)(\\d)/ with: '$2x$1'", "a1", "1xa"),
        ("on: 'A' with: '-' ignoreCase: true global: true", "aA", "--"),
        ("on: `{digit}+` with: '#' after: '=' global: true", "1=23;4", "1=#;#"),
        ("from: '(' to: ')' with: ''", "a (b) c", "a  c"),
        ("after: '(' before: ')' with: '…'", "a (b) c", "a (…) c"),
        ("after: '[' with: ''", "no bound", "no bound"),
        ("at: 1,3 with: '*'", "héllo", "h*lo"),
        ("on: /q(?!u)/ with: 'Q' global: true", "quiq", "quiQ"),
        ("on: 'x' with: ''", "x", None),
    ],
)
def test_replace(run, clauses, text, expected):
    assert run({"s": [text, None]}, f"replace col: s {clauses}")["s"] == [expected, None]


def test_replace_warns_of_matches_that_remain_only_if_global_was_left_out(run):
    assert run({"s": ["a-b-c"]}, "replace col: s on: '-' with: ''").warns("global: true")
    assert run({"s": ["a-b-c"]}, "replace col: s on: '-' with: '' global: false").warnings == []


@pytest.mark.parametrize(
    ("clauses", "text", "pieces"),
    [
        ("on: '-'", "a-b-c", ["a", "b-c"]),
        ("on: '-' limit: 3", "a--c", ["a", None, "c", None]),
        ("on: /\\s*;\\s*/ limit: 2", "a ; b;c;d", ["a", "b", "c;d"]),
        ("on: /(?=[A-Z])/ limit: 2", "AaBbCc", ["Aa", "Bb", "Cc"]),
        ("on: ',' quote: '\"' limit: 2", 'a,"b,c",d', ["a", '"b,c"', "d"]),
        ("positions: 2, 3", "abcde", ["ab", "c", "de"]),
        ("every: 2 limit: 2", "abc", ["ab", "c", None]),
        ("delimiters: '-', ':'", "a:b-c:d", ["a:b", "c", "d"]),
    ],
)
def test_split(run, clauses, text, pieces):
    assert run({"s": [text, None]}, f"split col: s {clauses}").rows == [["1", *pieces], ["2", *[None] * len(pieces)]]


@given(
    st.lists(st.text("ab ,1\n", max_size=8), min_size=1),
    st.sampled_from(["a+", "[ ,]", "a|ab", "(1) ?", "^a"]),
    st.integers(1, 3),
)
def test_polars_and_python_find_the_same_matches(run, texts, regex, limit):
    needs_python = f"(?:{regex})(?=|)"
    for step in (f"split col: s on: /%s/ limit: {limit}", "replace col: s on: /%s/ with: '<$0>' global: true"):
        assert (
            run({"s": texts}, step % regex, header_row=1).rows
            == run({"s": texts}, step % needs_python, header_row=1).rows
        )


def test_merge_keeps_the_separator_of_a_missing_cell(run):
    assert run("a,b,c\n1.50,,x\n", "merge col: a~c, '!' with: '-' as: 'm'")["m"] == ["1.50--x-!"]
