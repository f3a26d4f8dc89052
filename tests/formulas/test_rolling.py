import statistics
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PLAIN = {
    "ROLLINGSUM(x, {})": sum,
    "ROLLINGAVERAGE(x, {})": statistics.mean,
    "ROLLINGMAX(x, {})": max,
    "ROLLINGMODE(x, {})": lambda values: min(statistics.multimode(values)),
    "ROLLINGVAR(x, {})": statistics.pvariance,
    "ROLLINGKTHLARGESTUNIQUE(x, 2, {})": lambda values: [None, *sorted(set(values))][-2],
}
numbers = st.sampled_from([None, *map(Decimal, ["0.1", "0.2", "-3", "100000.07"])])
tables = st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 6), numbers), min_size=1, max_size=12)


@settings(max_examples=30)
@given(tables, st.integers(-1, 4), st.integers(-1, 4), st.booleans())
def test_each_frame_agrees_with_plain_python(run, rows, before, after, by_days):
    reach = f"{before}, {after}" + ", day" * by_days
    groups, days, values = zip(*rows, strict=True)
    data = {"g": groups, "day": [date(2026, 1, 1) + timedelta(day) for day in days], "x": values}
    result = run(data, f"window value: {', '.join(f.format(reach) for f in PLAIN)} group: g order: day")
    for own, got in enumerate(result.rows):
        group = sorted((i for i in range(len(rows)) if groups[i] == groups[own]), key=days.__getitem__)
        apart = {i: days[i] - days[own] if by_days else group.index(i) - group.index(own) for i in group}
        frame = [values[i] for i in group if (before < 0 or apart[i] >= -before) and (after < 0 or apart[i] <= after)]
        frame = [value for value in frame if value is not None]
        expected = [compute(frame) if frame else None for compute in PLAIN.values()]
        assert [cell and float(cell) for cell in got[4:]] == [
            e if e is None else pytest.approx(float(e)) for e in expected
        ]
        assert (got[4] and Decimal(got[4])) == expected[0]


def test_a_row_with_no_date_is_in_no_frame_of_days(run):
    data = {"day": ["2026-01-31", None, "2026-02-28"], "x": [1, 2, 4]}
    assert run(data, "rolling col: x unit: month before: 1 order: day as: 'y'")["y"] == ["1", None, "5"]


def test_before_and_after_follow_a_descending_order(run):
    data = {"day": ["2026-01-01", "2026-01-02", "2026-01-03"]}
    frames = (run(data, f"rolling col: id order: -day unit: {unit} before: 1 as: 'y'")["y"] for unit in ("row", "day"))
    assert list(frames) == [["3", "5", "3"]] * 2
