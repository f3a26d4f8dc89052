"""JSON, Parquet, fixed width and archives."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xlsxwriter import Workbook

import prepwork
from prepwork import PrepworkError
from prepwork.core.storage.readers import archives

RECORDS = [{"name": "Zoë", "n": 1}, {"name": "Ann", "n": 2}]
CSV = "name,n\nZoë,1\nAnn,2\n".encode()


def zipped(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name.replace("_", "."), data)
    return content.getvalue()


def parquet(frame):
    frame.write_parquet(content := io.BytesIO())
    return content.getvalue()


def workbook():
    with Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([("name", "n"), ("Zoë", 1), ("Ann", 2)]):
            sheet.write_row(number, 0, row)
    return content.getvalue()


FORMS = {
    "array": json.dumps(RECORDS, indent=2).encode(),
    "utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "lines": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
    "one after another": "".join(json.dumps(record, indent=1) for record in RECORDS).encode(),
    "wrapped": json.dumps({"result": {"items": RECORDS}}).encode(),
    "columns": '{"name": ["Zoë", "Ann"], "n": [1, 2]}'.encode(),
    "indexed columns": '{"name": {"0": "Zoë", "1": "Ann"}, "n": {"0": 1, "1": 2}}'.encode(),
    "rows": '[["name", "n"], ["Zoë", 1], ["Ann", 2]]'.encode(),
    "parquet": parquet(pl.DataFrame(RECORDS)),
    "workbook": workbook(),
    "csv": CSV,
}


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, bz2.compress, lzma.compress, lambda data: zipped(data_bin=data)]
)
@pytest.mark.parametrize("form", FORMS)
def test_the_content_tells_the_format_whatever_the_name(run, form, pack):
    result = run(pack(FORMS[form]))
    assert (result.names, result.rows, result.warnings) == (["name", "n"], [["Zoë", "1"], ["Ann", "2"]], [])


def test_json_loses_no_digit_key_or_nested_value(run):
    late = (
        '{"id": 40017700123456789012341, "p": 1.50, "a": {"b": {"c": true}, "l": [1.10, {"é": null}]}, "x": 1, "x": 2}'
    )
    result = run('{"id": "007", "a": "none"}\n' * 60_000 + late)
    assert dict(zip(result.names, result.rows[-1], strict=True)) == {
        "id": "40017700123456789012341",
        "a": None,
        "p": "1.50",
        "a.b.c": "true",
        "a.l": '[1.10,{"é":null}]',
        "x": "1",
        "x_2": "2",
    }
    assert result.rows[0][:2] == ["007", "none"]
    assert run(late, flatten=False)["a"] == ['{"b":{"c":true},"l":[1.10,{"é":null}]}']


def test_what_stands_beside_the_records_is_reported_and_can_be_chosen(run):
    document = json.dumps({"page": 1, "errors": [{"code": 7}], "data": RECORDS})
    assert run(document).warns('taken from "data". Left out beside that: page and errors')
    assert run(document, records="errors").rows == [["7"]]
    assert run(document, records=".").names == ["page", "errors", "data"]


def test_a_json_array_may_span_blocks(run):
    assert len(run(json.dumps(RECORDS * 30_000, indent=4)).rows) == 60_000


def test_parquet_keeps_its_types_and_every_value(run, file):
    frame = pl.DataFrame(
        {
            "*": [1, None],
            "real": [0.1, 1e300],
            "day": [date(2026, 3, 4), None],
            "flag": [True, False],
            "price": [Decimal("1.50"), Decimal("0.10")],
            "odd": [float("nan"), 1.5],
            "huge": pl.Series([2**64 - 1, 1], dtype=pl.UInt64),
            "small": pl.Series([0.1, None], dtype=pl.Float32),
            "at": pl.Series([datetime(2026, 1, 1, 23, tzinfo=UTC), None]).dt.convert_time_zone("Asia/Tokyo"),
            "tags": [["a"], None],
        }
    )
    assert run(parquet(frame), "set col: at value: HOUR(at)").rows[0] == [
        *("1", "0.1", "2026-03-04", "true", "1.50", "NaN", "18446744073709551615", "0.1", "23", '["a"]')
    ]
    assert prepwork.apply(file(parquet(frame))).frame[:, :4].equals(frame[:, :4])
    mixed = run([file(parquet(frame[:, :3]), "a.parquet"), file("day,real\nsoon,2.50\n")])
    assert mixed.rows[::2] == [["1", "0.1", "2026-03-04"], [None, "2.50", "soon"]]


REPORT = """\
Stock on hand

Item          Bin   Unit price
------------- ---- -----------
hose clip     007     1,200.50
wing nut, M6             -3.00
Zoë's hinge   12          0.10
"""


@pytest.mark.parametrize(
    "text", [REPORT, REPORT.replace("\n", "\r\n"), REPORT.replace("--", "  ").replace("- ", "  ").replace("-\n", "\n")]
)
def test_fixed_width_columns_are_found(run, text):
    result = run(text)
    assert result.names == ["Item", "Bin", "Unit price"]
    assert result.rows == [
        ["hose clip", "007", "1,200.50"],
        ["wing nut, M6", None, "-3.00"],
        ["Zoë's hinge", "12", "0.10"],
    ]
    assert result.warns("cut into columns")


def test_widths_can_be_given_and_names_with_spaces_are_one_column(run):
    assert run("00120260304Ann\n00220260305Bo\n", widths=[3, 8, 2], header_row=0).rows[0] == ["001", "20260304", "Ann"]
    assert run("full name\nAnna Berg\nJohn Hall\nMary King\n").names == ["full name"]


def test_an_archives_files_are_stacked_or_chosen(run):
    content = zipped(b_csv="n,name\n3,Bo\n", a_csv=CSV, README_txt="Hello.")
    result = run(content, "derive value: ENDSWITH($filepath, '!/b.csv') as: 'b'")
    assert (result["n"], result["b"]) == (["1", "2", "3"], ["false", "false", "true"])
    assert result.warns("left out as not data: README.txt")
    assert run(content, member="b.csv").rows == [["3", "Bo"]]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b'[{"a": 1},\n{"a": ', "line 2: it ends too early"),
        (b'{"a": 1}\n{a: 2}\n', "not valid JSON at line 2"),
        (b"[]", "no records"),
        (b'{"a":' * 150 + b"1" + b"}" * 150, "nested more than 100"),
        (b"[" * 100_000, "nested more than 100"),
        (FORMS["parquet"][:-20], "Parquet file that is damaged"),
        (FORMS["workbook"][:-200], "damaged or cut off"),
        (gzip.compress(CSV * 99)[:-20], "damaged or cut off"),
        (gzip.compress(b""), "empty"),
        (zipped(a_csv=CSV).replace(b"PK\x01\x02\x14\x03\x14\0\0", b"PK\x01\x02\x14\x03\x14\0\1"), "password"),
        (zipped(a_zip=zipped(b_zip=zipped(c_csv=CSV))), "archive in an archive"),
        (gzip.compress(CSV * 200_000), "expands to over"),
        (zipped(a_csv=CSV * 200_000), "expands to over"),
        (b"<html><table><tr><td>1</td></tr></table></html>", "web page"),
        (b"%PDF-1.7\n", "PDF"),
        (b"SQLite format 3\0", "Add it as a connection"),
        (bytes(range(256)) * 9, "neither text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_by_name_and_leaves_nothing(run, home, monkeypatch, content, says):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED", 2 * 10**6)
    with pytest.raises(PrepworkError, match=f"input.csv: .*{says}"):
        run(content)
    assert not list(home.glob("cache/staged/*"))


@settings(max_examples=150)
@given(st.sampled_from([*FORMS.values(), gzip.compress(CSV), zipped(a_csv=CSV), REPORT.encode()]), st.data())
def test_a_damaged_file_gives_a_table_or_a_clear_error(run, content, data):
    start = data.draw(st.integers(0, len(content)))
    damaged = content[:start] + data.draw(st.binary(max_size=4)) + content[start + data.draw(st.integers(0, 9)) :]
    try:
        assert run(damaged).names
    except PrepworkError as error:
        assert "Cannot read" in str(error)


def test_shapes_that_services_and_pandas_give(run):
    pages = [{"page": 1, "results": RECORDS[:1]}, {"page": 2, "results": RECORDS[1:]}]
    split = {"columns": ["name", "n"], "data": [["Zoë", 1], ["Ann", 2]]}
    assert run(json.dumps(pages), records="results")["name"] == run(json.dumps(split))["name"] == ["Zoë", "Ann"]
    with pytest.raises(PrepworkError, match="no records"):
        run('{"results": [], "links": [{"rel": "self"}]}')


def test_a_reports_title_is_not_cut_into_its_columns(run):
    result = run(
        "ACME LTD   STOCK REPORT   PAGE 1\n\n"
        "ITEM   NAME         QTY\nA1     Bolt, M6      10\nA2     Nut           20\n"
    )
    assert (result.names, result.warns('"ACME LTD   STOCK REPORT   PAGE 1"')) == (["ITEM", "NAME", "QTY"], True)


def test_floats_add_up_exactly_and_text_stays_text(run, file):
    source = file(parquet(pl.DataFrame({"x": [0.1] * 1000, "code": ["12"] * 1000})))
    assert run(source, "aggregate value: SUM(x), SUM(x + 0.2)").rows == [["100", "300"]]
    assert prepwork.apply(source).frame.dtypes == [pl.Float64, pl.String]


def test_half_an_emoji_in_json_is_no_failure(run):
    result = run(r'{"a": "x\ud83d", "b": "\ud83d\ude00\\ud83d", "l": "[\"\\ude00\"]"}', "flatten col: l")
    assert result.rows == [["x\ufffd", "😀\\ud83d", "\ufffd"]]
