import pytest

from prepwork.core.errors import PrepworkError

PATHS = ["a/b/c", "é/", "plain", None]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("PIECE(x, '/', 1)", ["a", "é", "plain", None]),
        ("PIECE(x, '/', 2)", ["b", None, None, None]),
        ("PIECE(x, '/', -2)", ["b", "é", None, None]),
        ("TEXTBEFORE(x, '/')", ["a", "é", None, None]),
        ("TEXTBEFORE(x, '/', 2)", ["a/b", None, None, None]),
        ("TEXTBEFORE(x, '/', -1)", ["a/b", "é", None, None]),
        ("TEXTAFTER(x, '/')", ["b/c", None, None, None]),
        ("TEXTAFTER(x, '/', -1)", ["c", None, None, None]),
        ("TEXTAFTER(x, '/', -2)", ["b/c", None, None, None]),
        ("TEXTAFTER(x, 'la')", [None, None, "in", None]),
        ("TEXTAFTER(x, '.')", [None, None, None, None]),
        (r"NTHMATCH(x, /\w+/, -1)", ["c", "é", "plain", None]),
        (r"NTHMATCH(x, /(\w)\//, 2)", ["b/", None, None, None]),
        (r"NTHMATCH(x, /(?<=\/)\w/, -2)", ["b", None, None, None]),
    ],
)
def test_pieces_count_from_either_end(compute, formula, expected):
    assert compute(formula, x=PATHS) == expected


def test_any_run_of_whitespace_separates_words(compute):
    names = [" Ada \t King-Noel  Lovelace ", "élise", " ", None]
    assert compute("WORD(x, 2)", x=names) == ["King-Noel", None, None, None]
    assert compute("INITIALS(x, '.')", x=names) == ["A.K.L", "é", None, None]


@pytest.mark.parametrize("formula", ["TEXTAFTER('a/b', '/', -1)", "TEXTBEFORE('b/c', '/')", "PIECE('a b', ' ', 2)"])
def test_written_text_gives_the_same_in_every_row(compute, formula):
    assert compute(formula, x=[1, 2]) == ["b", "b"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [("WORD(x, 0)", "first is number 1"), ("TEXTAFTER(x, '/', 0)", "first is number 1"), ("PIECE(x, '', 1)", "empty")],
)
def test_what_names_no_piece_is_refused(compute, formula, message):
    with pytest.raises(PrepworkError, match=message):
        compute(formula, x=PATHS)
