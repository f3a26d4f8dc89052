import re
import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.by_example import derived, table_of
from prepwork.core.errors import PrepworkError
from prepwork.core.insight.examples import by_example
from prepwork.core.insight.examples.texts import CASES, Operations
from prepwork.core.recipes.wrangle import parse_step

NAMES = ["Ada Lovelace", "Alan Turing", "Grace Brewster Hopper"]


@pytest.mark.parametrize(
    ("cells", "output", "formula"),
    [
        (NAMES, "A. Lovelace", "MERGE([LEFT(x, 1), '. ', WORD(x, -1)])"),
        (NAMES, "alovelace@corp.example", "LOWER(MERGE([LEFT(x, 1), WORD(x, -1), '@corp.example']))"),
        (["2026-03-04", "2025-12-25"], "4 Mar 2026", "DATEFORMAT(x, 'd MMM yyyy')"),
        (["03/04/2026", "01/02/2025"], "March 4", "DATEFORMAT(PARSEDATE(x, ['M/d/yyyy']), 'MMMM d')"),
        (["1234.5", "7"], "$1,234.50", "NUMFORMAT(x, '$#,##0.00')"),
        (["0.256", "0.5"], "26%", "NUMFORMAT(x, '0%')"),
        (["42", "1234"], "00042", "PAD(x, 5, '0')"),
        (["(415) 555-0132", "212.555.0187"], "4155550132", r"SUBSTITUTE(x, /\D/, '')"),
        (["/a/b/c.txt", "/d/e.csv"], "c.txt", "TEXTAFTER(x, '/', -1)"),
        (["Hinge (brass)", "Stop (cast iron) big"], "brass", "PIECE(TEXTAFTER(x, '('), ')', 1)"),
    ],
)
def test_one_example_gives_a_formula_that_a_person_would_write(cells, output, formula):
    assert by_example(table_of({"x": cells}), {0: output}).formula == formula


def test_the_row_that_is_offered_settles_the_doubt():
    table = table_of({"born": ["1990-11-23", "1985-12-14", "2001-03-05", "1999-10-30"]})
    assert by_example(table, {0: "23/11/1990"}).doubtful[0] == 2
    guess = by_example(table, {0: "23/11/1990", 2: "5/3/2001"})
    assert (guess.formula, guess.doubtful) == ("DATEFORMAT(born, 'd/M/yyyy')", [])


def test_a_row_without_a_result_is_offered_wherever_it_is():
    emails = [f"user{n}@site{n}.example" for n in range(5000)]
    emails[10], emails[4321] = None, "unknown"
    assert by_example(table_of({"email": emails}), {0: "site0.example"}).doubtful[0] == 4321


def test_empty_rows_stay_empty():
    table = table_of({"name": [*NAMES, None]})
    assert derived(table, by_example(table, {0: "A. Lovelace"}).formula) == [
        "A. Lovelace",
        "A. Turing",
        "G. Hopper",
        "",
    ]


def test_a_missing_part_takes_its_separator_along():
    table = table_of({"street": ["1 Elm St", "9 Oak Rd", "4 Ash Way"], "flat": ["Apt 4", None, "Unit B"]})
    guess = by_example(table, {0: "1 Elm St, Apt 4", 1: "9 Oak Rd"})
    assert derived(table, guess.formula)[2] == "4 Ash Way, Unit B"


def test_inputs_are_found_among_many_columns_that_share_a_little_by_chance():
    others = {f"mail {n}": [f"u{n + row}@host{n}.com" for row in range(3)] for n in range(100)}
    table = table_of(others | {"First {name}": ["Ada", "Alan", "Grace"], "last": ["King", "Turing", "Hopper"]})
    guess = by_example(table, {2: "ghopper1@corp.com"})
    assert guess.formula == r"LOWER(MERGE([LEFT({First {name\}}, 1), last, '1@corp.com']))"


def test_only_selected_columns_are_read():
    table = table_of({"a": ["ann", "bo"], "b": ["ann", "cy"]})
    assert by_example(table, {0: "ANN"}, ["b"]).formula == "UPPER(b)"


def test_columns_that_steps_computed_are_inputs_too():
    table = parse_step("derive value: DATE(2026, m, 9) as: 'due'").apply(table_of({"m": ["3", "11"]}))
    assert by_example(table, {0: "Mar 9"}, ["due"]).formula == "DATEFORMAT(due, 'MMM d')"


@pytest.mark.parametrize(
    ("examples", "columns", "message"),
    [
        ({}, [], "Type the result"),
        ({0: ""}, [], "Type the result"),
        ({3: "Ada"}, [], "no row 4"),
        ({0: "Ada"}, ["nmae"], 'Did you mean "name"'),
        ({0: "a" * 201}, [], "200 characters"),
        ({0: "1815"}, [], 'No formula was found that makes "1815"'),
        ({0: "yes", 1: "yes"}, [], "No formula was found"),
        ({0: "LOVELACE", 1: "TURNIG", 2: "HOPPER"}, [], '"TURNIG" and the other examples, which suggest "TURING"'),
    ],
)
def test_what_cannot_be_done_is_explained(examples, columns, message):
    with pytest.raises(PrepworkError, match=message):
        by_example(table_of({"name": NAMES}), examples, columns)


@pytest.mark.parametrize("cell", ["a" * 1000, "1, " * 333, "x y" * 100_000], ids=["letters", "numbers", "too long"])
def test_long_and_repetitive_text_does_not_hang(cell):
    started = time.process_time()
    with suppress(PrepworkError):
        by_example(table_of({name: [cell] * 20 for name in "abcdefghijkl"}), {0: cell[:200], 1: cell[1:200]})
    assert time.process_time() - started < 10


@given(st.lists(st.text("aBßİ019٣² .,-/'\\$%{}\n", min_size=1, max_size=12), min_size=2, max_size=4), st.data())
def test_any_formula_gives_the_examples(cells, data):
    start, end = sorted(data.draw(st.tuples(st.integers(0, 6), st.integers(0, 12))))
    suffix, case = data.draw(st.text("a0'\\ ", max_size=2)), data.draw(st.sampled_from([str, str.upper, str.title]))
    examples = {row: case(cells[row][start:end]) + suffix for row in range(data.draw(st.integers(1, 2)))}
    table = table_of({"it's {x}": cells})
    try:
        guess = by_example(table, examples)
    except PrepworkError:
        return
    assert derived(table, guess.formula)[: len(examples)] == list(examples.values())
    assert set(guess.doubtful) <= set(range(len(examples), len(cells)))


def test_each_kind_of_operation_gives_in_python_what_its_formula_gives():
    cells = ("id=007 ada_KING-Lovelace (x1)", '"Café, 12.5 <b>a@b.example</b>"', " 42 ", "orderDate/1234-5678", "-")
    outputs = ("007 Ada King", "adaKing", "0042", "or****5678", "ab__")
    kinds = {}
    for output in outputs:
        search = Operations((output,) * len(cells))
        for offers in (search.cuts, search.fields, search.rewrites, search.edits, search.slices):
            for operation in (*CASES, *search.paddings, *offers(cells)):
                kinds.setdefault(re.sub(r"'.*?'|/.+?/|`.*?`|\d+", "", operation.template), operation)
    assert len(kinds) > 25
    table = table_of({"x": cells})
    for operation in kinds.values():
        formula = operation.around("x")
        assert [value or "" for value in derived(table, formula)] == list(operation.on(cells)), formula
