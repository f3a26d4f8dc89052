"""A cluster gives what one machine gives, however the rows are cut into parts."""

import gzip
import random

import polars as pl
import pytest

import prepwork
from prepwork import PrepworkError, ReadOptions
from prepwork.core.steps import STEPS
from tests.steps.test_properties import CELLS, TYPES

LEFT = "id,k,n\n" + "".join(
    f"{i},{['a', 'b', '', 'c', 'zz'][i * 7 % 5]}{i % 4 or ''},{i % 9}.{i % 2}0\n" for i in range(70)
)
RIGHT = "k,name\n" + "".join(f"{'abd'[i % 3]}{i % 5 or ''},the name of number {i}\n" for i in range(45))
ON = "join with: other row: current_dataset.k == other.k"


@pytest.mark.exhaustive
@pytest.mark.parametrize("verb", STEPS)
def test_every_step(both, file, verb):
    draw = random.Random(1)
    data = file({name: [draw.choice([*cells, None]) for _ in range(14)] for name, cells in CELLS.items()})
    others = {
        "regions": file("name,manager\nnorth,Kim\nnorth,Lee\n", "r.csv"),
        "archive": file("region\nwest\n", "a.csv"),
    }
    both(data, *TYPES, STEPS[verb].example(), others=others)


@pytest.mark.parametrize(
    "steps",
    [
        ["derive value: n * id as: 'x'", "aggregate value: SUM(x), LIST(id) group: k", "sort order: -sum_x"],
        ["window value: PREV(id), ROLLINGSUM(n, 1, 1) group: k order: -n", "keepone group: n which: last"],
        ["deduplicate col: k, n", "derive value: RAND(3) group: k", "fill col: k", "derive value: $sourcerownumber"],
        [f"{ON} type: outer", "derive value: ROWNUMBER() group: k order: n"],
        ["lookup with: other col: current_dataset.k key: other.k", "union with: other, other", "sort order: k"],
        ["lookup with: other col: current_dataset.k key: other.k fuzzy: 60", "pivot col: k value: SUM(n) group: name"],
        ["correct col: n row: k == 'a' from: '0.00' to: '1'", "rule minRows: 60", "complete col: id group: k"],
    ],
    ids=lambda steps: steps[0].split()[0],
)
def test_each_way_of_bringing_rows_together(both, file, steps):
    assert both(file(LEFT), *steps, others={"other": file(RIGHT, "other.csv")}).rows_out > 3


@pytest.mark.exhaustive
@pytest.mark.parametrize("size", ["200", "300"], ids=["shuffled", "broadcast"])
@pytest.mark.parametrize("type", ["inner", "left", "right", "outer", "leftOnly", "rightOnly", "unmatched"])
def test_every_join(both, file, monkeypatch, type, size):
    monkeypatch.setenv("PREPWORK_PART_BYTES", size)
    other = file(RIGHT if size == "200" else RIGHT[:200].rpartition("\n")[0], "other.csv")
    assert both(file(LEFT), f"{ON} type: {type}", others={"other": other}).rows_out


def test_a_type_is_judged_on_all_parts(both, file):
    days = ["03/04/2026"] * 40 + ["25/08/2026"]
    result = both(file({"day": days, "n": ["1"] * 40 + ["0.125"]}), "derive value: MONTH(day) + n")
    assert result.warnings == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_stretches_of_an_untidy_file_give_its_rows_their_numbers_and_its_notes(both, file, encoding):
    odd = [
        '7,"two\r\nlines",x',
        "",
        "8,short",
        '9,5" pipe,y',
        "1,2,3,4",
        "id,what,how",
        '3,"' + "long\n" * 60 + '",z',
        "",
    ]
    rows = [line for at in range(8) for line in (*(f"{n},plain,row" for n in range(at * 3)), *odd[at:], "")]
    text = "\r\n".join(["Weekly report", "", "id,what,how", *rows, "5,café crème,déjà vu", "Total,9,9"])
    result = both(file(text.encode(encoding)), "derive value: $sourcerownumber")
    assert len(result.warnings) >= 5


def test_files_of_several_kinds_are_stacked(both, file, tmp_path):
    values = [1.5] * 50 + [float("nan")]
    pl.DataFrame({"ID": range(51), "n": values}).write_parquet(tmp_path / "a.parquet", row_group_size=10)
    files = [tmp_path / "a.parquet", file(gzip.compress(LEFT.encode()), "b.gz"), file("id,new\n", "c.csv")]
    both(files[0], "derive value: n * ID")
    assert both(files, "derive value: MERGE([$filepath, $sourcerownumber])").rows_out == 121


def test_a_range_and_a_wrong_encoding_are_as_on_one_machine(both, file, cluster):
    assert both(file(LEFT), options=ReadOptions(range="A1:B30")).rows_out == 29
    with pytest.raises(PrepworkError, match='not utf-8 text after "70,"'):
        damaged = file(LEFT.encode() + b"70,\xff,1\n")
        prepwork.apply(damaged, options=ReadOptions(encoding="utf-8"), cluster=cluster.address)
