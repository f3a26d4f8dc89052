from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from prepwork import PrepworkError

FORMATS = ["dd/MM/yyyy HH:mm:ss", "M/d/yy h:mm:ss a", "EEEE, MMMM d yyyy 'at' H.m.s", "yyyyMMddHHmmss"]


@given(
    st.lists(st.datetimes(datetime(1969, 1, 1), datetime(2068, 12, 31)), min_size=1, max_size=5),
    st.sampled_from(FORMATS),
)
def test_a_date_that_is_written_in_a_format_reads_back(compute, moments, format):
    texts = [f"{moment:%Y-%m-%d %H:%M:%S}" for moment in moments]
    assert compute(f'PARSEDATE(DATEFORMAT(d, "{format}"), "{format}")', d=texts) == texts


@pytest.mark.parametrize("text", ["01/02/20", "31/02/2020", "01/02/2020 x", "1/2/20201"])
def test_a_date_must_fit_its_format_wholly(compute, text):
    assert compute("PARSEDATE(d, 'dd/MM/yyyy')", d=[text]) == [None]


def test_iso_spellings_mix_and_offsets_keep_their_instant(compute):
    texts = [
        "2026-01-02",
        "2026-01-02 03:04",
        "2026-01-02T03:04:05.5",
        "2026-01-02T03:04:05+01:00",
        "2026-01-02T03:04Z",
    ]
    expected = ["00:00:00", "03:04:00", "03:04:05.500", "02:04:05", "03:04:00"]
    assert compute("DATEADD(d, 0, day)", d=texts) == [f"2026-01-02 {clock}" for clock in expected]


def test_trifactas_own_date_type_works(run):
    steps = "settype col: d type: 'Datetime','mm-dd-yy','mm*dd*yyyy'", "derive value: MONTH(d) as: 'month'"
    assert run({"d": ["01-02-2026", "03/04/2026"]}, *steps)["month"] == ["1", "3"]


@pytest.mark.parametrize(("format", "advice"), [("yyyy-mm-dd", "Write MM"), ("YYYY-MM", "yyyy for the year")])
def test_a_common_slip_in_a_format_is_refused(compute, format, advice):
    with pytest.raises(PrepworkError, match=advice):
        compute(f"DATEFORMAT(d, '{format}')", d=["2026-01-02"])


def test_values_from_differently_formatted_columns_keep_their_text_and_meaning(run):
    data = {"eu": ["03/04/2026", None, "25/12/2026"], "us": [None, "03/04/2026", "12/25/2026"]}
    result = run(data, "derive value: COALESCE([eu, us]) as: 'd'", "derive value: MONTH(d) as: 'month'")
    assert result["d"] == ["03/04/2026", "03/04/2026", "25/12/2026"]
    assert result["month"] == ["4", "3", "12"]


def test_a_computed_number_in_a_comma_column_is_not_read_as_thousands(run):
    result = run({"x": ["1.000,5", "2,5"]}, "set col: x value: 1.234 row: id == 2", "aggregate value: SUM(x)")
    assert result.rows == [["1001.734"]]


GERMAN = {"x": ["1.234,56", "1.000", "3,75"]}


@pytest.mark.parametrize(
    "step", ["set col: x value: TRIM($col)", "replace col: x on: 'q' with: ''", "set col: x value: '1.000' row: true"]
)
def test_text_that_a_step_leaves_as_it_was_keeps_its_format(run, step):
    assert run(GERMAN, "keep row: id == 2", step, "aggregate value: SUM(x), SUM(NUMVALUE(x))").rows == [["1000"] * 2]


def test_untouched_dates_keep_their_order_when_others_are_rewritten(run):
    steps = "replace col: d on: '31/01' with: '01/31'", "derive value: MONTH(d) as: 'month'"
    assert run({"d": ["31/01/2024", "02/03/2024"]}, *steps)["month"] == [None, "3"]


def test_text_in_a_formula_is_read_in_the_format_that_it_meets(run):
    assert run(GERMAN, "keep row: x >= '1.000'")["id"] == ["1", "2"]
    assert run({"d": ["31/01/2024", "02/03/2024"]}, "keep row: d > '01/02/2024'")["id"] == ["2"]


def test_a_computed_number_is_written_with_its_columns_comma(run):
    assert run(GERMAN, "set col: x value: x * 0.3 row: id == 3")["x"] == ["1.234,56", "1.000", "1,125"]
