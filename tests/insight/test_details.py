from prepwork.core.insight.conditions import holds
from prepwork.core.insight.details import details


def test_patterns_and_the_cells_that_break_them(view):
    sample = view({"x": [*(f"AB-{n:04}" for n in range(24)), "ab-12"]})
    found = details(sample.profile("x"))
    assert (found.patterns.labels, found.patterns.counts) == (["AA-9999", "aa-99"], [24, 1])
    assert holds(sample.table, found.oddities["the cells unlike AA-9999"]).arg_true().to_list() == [24]


def test_statistics_and_outliers(view):
    sample = view({"x": [*range(1, 12), 500, "n/a"]})
    found = details(sample.profile("x"))
    assert (found.statistics["Median"], found.statistics["Highest"], found.outliers) == ("6.5", "500", [500])
    assert holds(sample.table, found.oddities["the outliers"]).arg_true().to_list() == [11]


def test_an_empty_column(view):
    assert details(view({"x": [None, None]}).profile("x")).frequent.counts == []
