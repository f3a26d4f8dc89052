import pytest

from prepwork.core.insight.suggestions import faults

MESSY = {
    "Stray spaces in x": ([" a", "b\u00a0", "c"], ["a", "b", "c"]),
    "Mixed letter case in x": (["Oslo", "OSLO", "oslo", "Lima"], ["Oslo", "Oslo", "Oslo", "Lima"]),
    "Mixed letter case in x ": (["McKay", "McKay", "mckay", "USA"], ["McKay", "McKay", "McKay", "USA"]),
    "Mixed letter case in x  ": (
        ["Sales", "Sales", "sales", "HR", "Legal"],
        ["Sales", "Sales", "Sales", "HR", "Legal"],
    ),
    "Placeholders in x": (["1", "N/A", "-", "4", "5"], ["1", None, None, "4", "5"]),
    "Near-duplicate spellings in x": ([*["Bicycle"] * 5, "Bycycle", "Car"], [*["Bicycle"] * 6, "Car"]),
    "Mixed date formats in x": (
        ["2026-03-04", "25/03/2026", "02/04/2026", "Mar 7, 2026", "soon"],
        ["2026-03-04", "2026-03-25", "2026-04-02", "2026-03-07", "soon"],
    ),
}
CLEAN = {
    "countries": ["Zambia"] * 6 + ["Gambia", "Iran", "Iran", "Iran", "Iraq", "Austria", "Australia"],
    "codes": ["NA", "NO", "SE", "None"],
    "grades": ["A+", "A-", "A", "A", "A", "A", "C++", "C#"],
    "stores": ["Store 12"] * 5 + ["Store 13", "Plan A", "Plan A", "Plan A", "Plan B"],
    "tokens": ["aBcD", "AbcD", "xYzw", "qRst"],
    "firms": ["Total", "NASA", "Acme", "eBay", "Quill & Co"],
    "prose": ["Late again.", "ok, thanks for the help", "All is well"],
    "dates": ["4 Mar 2026", "14 March 2026", "1 Apr 2026"],
    "versions": ["1.2.3", "1.10.2", "10.1.12"],
}


@pytest.mark.parametrize("title", MESSY)
def test_each_fault_comes_with_the_step_that_mends_it(wrangled, title):
    editor = wrangled({"x": MESSY[title][0]})
    [fault] = faults(editor.state().end.view)
    assert fault.title == title.strip()
    editor.add(fault.step)
    assert editor.state().end.view.texts("x").to_list() == MESSY[title][1]
    assert not faults(editor.state().end.view)


def test_rows_that_are_no_data(wrangled):
    editor = wrangled("item,kind,n\npen,a,1\nink,b,2\nitem,kind,n\nnib,a,3\nnib,a,3\nTotal,,9\n")
    found = faults(editor.state().end.view)
    assert [fault.title for fault in found] == ["Repeated header rows", "A totals row", "Repeated rows"]
    for fault in found:
        editor.add(fault.step)
    assert editor.state().end.view.texts("item").to_list() == ["pen", "ink", "nib"]


def test_the_order_of_day_and_month_is_never_guessed(view):
    titles = [fault.title for fault in faults(view({"x": ["2026-03-04", "01/02/2026", "03/04/2026"]}))]
    assert titles == ["Mixed date formats in x, read day first", "Mixed date formats in x, read month first"]


@pytest.mark.parametrize("kind", CLEAN)
def test_clean_data_has_none(view, kind):
    assert faults(view({"x": CLEAN[kind]})) == []


def test_rows_that_are_alike_by_chance_are_no_repeats(view):
    assert faults(view("smokes,region\n" + "yes,north\nno,north\nno,south\nyes,south\nno,east\n" + "no,east\n")) == []
