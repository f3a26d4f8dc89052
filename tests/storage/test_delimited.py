import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prepwork import PrepworkError
from prepwork.core.storage.readers import delimited
from prepwork.core.storage.readers.quoting import Quoting

CLEAN = "name,city,amount\nRenée,Orléans,1.50\nJosé,Málaga,007\n"
ROWS = [["Renée", "Orléans", "1.50"], ["José", "Málaga", "007"]]
# Enough that the file takes the fast path, and that what follows is past all that detection looks at.
LARGE = "n,item,stock\n" + "1,plain item with a long name,5\n" * 50_000


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ", ").replace("Málaga", '"Málaga"'),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN + ",,\n,,\n",
        CLEAN.rstrip(),
        "Sales, by city\n\n" + CLEAN.replace(",", ";"),
        "Sales,,\nJanuary,,\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(run, content):
    result = run(content)
    assert (result.names, result.rows) == (["name", "city", "amount"], ROWS)


def test_a_clean_file_gets_no_warning(run):
    assert run(CLEAN).warnings == run(LARGE).warnings == []


@pytest.mark.parametrize(
    "start", ["n,item,stock\n", LARGE, LARGE.replace(",5", ",", 1)], ids=["small", "large", "gaps"]
)
@pytest.mark.parametrize(
    ("lines", "rows", "warning"),
    [
        ('2,3" nail,9\n3,7" pipe,4\n', [["2", '3" nail', "9"], ["3", '7" pipe', "4"]], None),
        ('2,"two\nlines",9\n3,"",4\n', [["2", "two\nlines", "9"], ["3", None, "4"]], None),
        ('2,"open,9\n3,"nut",4\n', [["2", '"open', "9"], ["3", "nut", "4"]], "not properly closed"),
        ('2,"5" x"y",9\n', [["2", '"5" x"y"', "9"]], "not properly closed"),
        ("2,a,9\r3,b,4\n", [["2", "a", "9"], ["3", "b", "4"]], None),
        ("2,short\n", [["2", "short", None]], "fewer cells"),
        ("2,a,9\n3,b,4\n4,long,9,extra\n", [["4", "long", "9", "extra"]], "more cells"),
        ("2,a,9\n\n3,b,4\n", [["2", "a", "9"], ["3", "b", "4"]], "1 blank row"),
    ],
)
def test_no_row_or_character_is_lost(run, start, lines, rows, warning):
    result = run(start + lines)
    assert result.rows[-len(rows) :] == rows
    assert result.warns(warning) if warning else not result.warnings


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
def test_a_first_accent_on_the_last_line_comes_out_right(run, encoding):
    assert run((LARGE + "2,crème brûlée,1\n").encode(encoding)).rows[-1][1] == "crème brûlée"


def test_a_large_file_keeps_its_row_numbers_below_a_title(run):
    result = run("\ufeffStock\r\n\r\n" + LARGE.replace("\n", "\r\n") + "\r\n2,last,1", "derive value: $sourcerownumber")
    assert (result.names[:3], result.rows[0][3], result.rows[-1]) == (
        ["n", "item", "stock"],
        "4",
        ["2", "last", "1", "50005"],
    )


@given(
    st.lists(
        st.lists(st.text(' ,;"\n\rab1é', max_size=6), min_size=3, max_size=3).filter(lambda row: "".join(row).strip()),
        min_size=1,
    )
)
def test_what_the_csv_module_writes_reads_back(run, rows):
    text = io.StringIO()
    csv.writer(text).writerows([["a", "b", "c"], *rows])
    result = run(text.getvalue(), separator=",", header_row=1, encoding="utf-8")
    assert result.rows == [[cell or None for cell in row] for row in rows]


@given(st.binary(max_size=60) | st.text(' ,;"\n\r\t1a', max_size=40))
def test_any_bytes_give_a_table_or_a_clear_error(run, content):
    try:
        assert run(content).names
    except PrepworkError as error:
        assert "Cannot read" in str(error)


def test_names_are_made_distinct_and_a_missing_header_is_noticed(run):
    assert run("a,a,,b\n1,2,3,4\n").names == ["a", "a_2", "column3", "b"]
    result = run("Ann,1.5\nBob,2.5\n")
    assert (result.names, len(result.rows), result.warns("looks like data")) == (["column1", "column2"], 2, True)
    assert run("country,2024,2025\nPeru,1.5,2\n").names == ["country", "2024", "2025"]


def test_one_column_keeps_its_commas_and_its_missing_values(run):
    assert run('amount\n"1,5"\n\n"2,5"\n').rows == [["1,5"], [None], ["2,5"]]


def test_files_are_stacked_by_name(run, file):
    result = run([file("a,b\n1,2\n", "jan.csv"), file("B,c,a\n3,4,5\n", "q[1].csv")])
    assert result.rows == [["1", "2", None], ["5", "3", "4"]]
    assert result.warns('jan.csv: it lacks "c"')


@pytest.mark.parametrize(
    ("content", "says"), [(b"", "empty"), (b"\x89PNG\r\n\x1a\n\0\0\0\r" * 9, "picture"), (b"PK\x03\x04..", "damaged")]
)
def test_a_file_that_is_no_table_is_refused_by_name(run, content, says):
    with pytest.raises(PrepworkError, match=f"input.csv.*{says}"):
        run(content)


def test_quoted_line_breaks_may_fall_on_the_edge_of_a_block(run):
    result = run("n,note\n" + '1,"a\r\nb ""c""\n\nd"\n2,5" pipe\n' * 60_000)
    assert result.rows == [["1", 'a\r\nb "c"\n\nd'], ["2", '5" pipe']] * 60_000
    assert not result.warnings


def test_ditto_marks_that_merge_two_rows_are_reported(run):
    assert run('n,city,x\n1,Oslo,5\n2,",6\n3,",7\n').warns(
        "seems to hold whole rows; if it should not, read quotes as plain text: row 3"
    )


def test_a_separator_in_doubt_is_reported(run):
    assert run("a;b,c\n1;2,3\n4;5,6\n").warns("both semicolons and commas")
    assert run("a b c\n1 2 3\n4 5 6\n").warns("Check the separator")
    assert run("a b c\n1 2 3\n4 5 6\n", separator="space").names == ["a", "b", "c"]


def test_a_decimal_mark_and_an_order_of_dates_settle_what_values_cannot(run):
    data, steps = "qty;price;day\n1.234;2,50;01/02/2026\n", ("set col: qty value: qty * 1", "derive value: MONTH(day)")
    assert run(data).warns('"qty" has values such as "1.234", whose point may mark thousands')
    assert run(data, *steps, decimal=",", first="day").rows == [["1234", "2,50", "01/02/2026", "2"]]
    assert run(data, *steps, decimal=".", first="month").rows == [["1.234", "2,50", "01/02/2026", "1"]]


@pytest.mark.parametrize("size", [0, delimited.WORTH_A_GLANCE], ids=["as if large", "small"])
@settings(max_examples=200)
@given(st.lists(st.sampled_from(['"', '""', ",", "\n", "\r", "\r\n", " ", "a", "é"]), max_size=25).map("".join))
def test_polars_reads_any_text_as_the_grammar_says(run, monkeypatch, size, text):
    monkeypatch.setattr(delimited, "WORTH_A_GLANCE", size)
    quoting = Quoting(",")
    rows = [quoting.split(row.rstrip("\r\n"))[0] for row in quoting.rows(text)]
    expected = [{i: cell for i, cell in enumerate(row) if cell} for row in rows if row[0].strip() or any(row[1:])]
    result = run("x,y\n" + text, separator=",", header_row=1, encoding="utf-8")
    assert [{i: cell for i, cell in enumerate(row) if cell} for row in result.rows] == expected


def test_a_totals_row_is_kept_and_reported(run):
    result = run(CLEAN + "Total,,8.50\n")
    assert (len(result.rows), result.warns('row 4 starts with "Total"')) == (3, True)


def test_a_header_in_another_letter_case_fits_a_recipe_with_no_frozen_types(run):
    result = run("QTY,TOTAL\n2,x\n", "derive value: qty * 2 as: 'total'", "sort order: total")
    assert (result.names, result.rows) == (["qty", "total", "TOTAL"], [["2", "4", "x"]])


@pytest.mark.parametrize("name", ["Hélène", "£1.50", "Søren", "Muñoz"])
def test_a_lone_western_accent_is_not_taken_for_another_encoding(run, name):
    assert run(f"item,name\nTea,{name}\n".encode("cp1252"))["name"] == [name]


@pytest.mark.parametrize("values", [["12,50", "13,75"], ["1,234.50", "15.00"], ["Smith, John", "Doe, Jane"]])
def test_one_column_of_values_with_commas_stays_one(run, values):
    assert run("\n".join(["value", *values]))["value"] == values


@pytest.mark.parametrize("text", ["a@x.com\nb@y.com\nc@z.org", "A1001\nA1002\nA1003", "Ann,2019\nBob,2018\nCy,2015"])
def test_a_first_row_like_the_others_is_no_header(run, text):
    assert len(run(text).rows) == 3


def test_a_label_with_its_value_is_no_header_and_a_repeated_header_is_reported(run):
    result = run("Account:,12345678\nDate,Amount\n2026-01-02,5\n2026-01-03,6\n")
    assert (result.names, result.warns("Account: 12345678")) == (["Date", "Amount"], True)
    assert run("id,amount\n1,5\nid,amount\n2,6\n").warns("the header again, and is kept as data: row 3")


def test_a_range_that_the_file_has_outgrown_is_reported(run):
    assert not run("id,n\n1,5\n2,6\nTotal,11\n", range="A1:B3").warnings
    assert run("id,n\n1,5\n2,6\n3,7\nTotal,18\n", range="A1:B3").warns("go on below the range, from row 4")


def test_other_ways_of_quoting_can_be_chosen(run):
    assert run('id\tname\n1\t"Heroes\n2\tPipe 5"\n', quotes="none")["name"] == ['"Heroes', 'Pipe 5"']
    assert run('id,"\\"x\\""\n1,"say \\"hi\\", C:\\\\"\n', quotes="backslash")['"x"'] == ['say "hi", C:\\']


def test_signs_of_decimal_commas_raise_a_doubt(run):
    assert run("item;n\nA;1.500\nB;750\n").warns("may mark thousands")


def test_stacked_files_with_other_decimal_marks_are_each_read_in_their_own_way(run, file):
    us = file("n,x,day\n1.250,0.5,03/25/2026\n2,1,03/04/2026\n", "us.csv")
    de = file("n;x;day\n2.000;12,50;25/03/2026\n3;1;03/04/2026\n", "de.csv")
    result = run([us, de], "derive value: n + x + MONTH(day) as: 'sum'")
    assert (result["n"], result["sum"]) == (["1.250", "2", "2.000", "3"], ["4.75", "6", "2015.5", "8"])
    assert result.warns("Each is read in its own way in n, x and day")


def test_blank_rows_can_be_kept(run):
    assert run("a,b\n1,2\n\n3,4\n", keep_blank_rows=True).rows == [["1", "2"], [None, None], ["3", "4"]]
