import pytest
from playwright.sync_api import expect

ORDERS = "shop,day,n\nA,2026-01-05,1\nb ,2026-02-05,2\nz,2026-03-05,3\n"
SHOPS = "Shop,city\na,Oslo\nb,Lima\nb,Cusco\nc,Pune\n"


@pytest.fixture
def editor(wrangled, user):
    editor = wrangled(ORDERS, name="orders.csv")
    user.open(f"transformer?id={editor.id}")
    return editor


def test_union(user, editor, workspace, file):
    workspace.sources.add(file("SHOP,day,qty\nq,2026-04-05,many\n", "more.csv"))
    user.enter("union")
    user.choose("Datasets to append", "more.csv · imported")
    user.sees('"SHOP" of more looks like "shop"')
    user.click("Match 1 near name")
    user.page.get_by_text("Adjust the columns of more").click()
    user.page.wait_for_timeout(700)  # it slides open
    user.choose("qty goes to", "n")
    user.sees("Mixes Number and Text")
    user.click("Add step")
    user.has_steps("Union with more, by name")
    rows = [line.replace(" ,", "·,").split(",") for line in ORDERS.splitlines()[1:]]
    user.has_grid(["shop", "day", "n"], *rows, ["q", "2026-04-05", "many"])

    user.on_step(1, "Edit step 1")
    user.click("Undo all adjustments")
    user.page.get_by_text("Only shared columns").click()
    user.settle()
    user.click("Save step")
    user.has_grid(["day"], *([f"2026-0{month}-05"] for month in range(1, 5)))


def test_join(user, editor, wrangled):
    wrangled(SHOPS, name="shops.csv", flow="Reference")
    user.click("Data Preparation")
    user.click("Join")
    user.choose("Join with", "shops · in flow Reference")
    user.sees("0 matched, 3 unmatched")
    for option in ("Ignore case", "Ignore spaces"):
        user.page.get_by_text(option).click()
        user.settle()
    user.sees("2 matched, 1 unmatched")
    user.sees('Unmatched: "z"')
    user.sees("3 matched, 1 unmatched")
    user.sees("2 matched rows become 3 (1.50 times as many)")
    user.choose("Columns to rename", "city of shops")
    user.fill("Name for city of shops", "town")
    user.click("Add step")
    user.has_steps("Left join with shops on shop = Shop")
    assert editor.sample().view.to_frame()["town"].to_list() == ["Oslo", "Lima", "Cusco", None]

    saved = editor.wrangle()
    user.on_step(1, "Edit step 1")
    user.click("Save step")
    expect(user.steps).to_have_count(1)
    assert editor.wrangle() == saved
    user.on_step(1, "Edit step 1")
    user.choose("Keep", "Unmatched only: of the other")
    user.click("Save step")
    user.has_grid(["Shop", "city"], ["c", "Pune"])


def test_a_range_join(user, editor, wrangled):
    wrangled(
        "season,first,last\nearly,2026-01-01,2026-01-31\nlate,2026-02-01,2026-02-28\n", name="seasons.csv", flow="R"
    )
    user.enter("join")
    user.choose("Join with", "seasons · in flow R")
    for number, sign, bound in ((1, "≥", "first"), (2, "≤", "last")):
        user.choose(f"Key {number} here", "day")
        user.choose(f"Comparison {number}", sign)
        user.choose(f"Key {number} there", bound)
    user.sees("2 matched, 1 unmatched")
    user.click("Add step")
    expect(user.steps).to_have_count(1)
    assert editor.sample().view.to_frame()["season"].to_list() == ["early", "late", None]


def test_lookup(user, editor, wrangled):
    wrangled(SHOPS, name="shops.csv", flow="Reference")
    user.enter("lookup")
    user.choose("Look up in", "shops · in flow Reference")
    user.page.get_by_text("Ignore spaces").click()
    user.sees("The first match is taken")
    user.click("Add step")
    user.sees("2 rows have no match")
    assert editor.sample().view.to_frame()["city"].to_list() == [None, "Lima", None]
    user.open()
    expect(user.page.get_by_role("row").filter(has_text="Reference").get_by_role("cell").nth(2)).to_have_text("2")


def test_swap_and_mending_what_it_broke(user, editor, workspace, file):
    workspace.sources.add(file("shop,day,qty\nq,soon,7\n", "next.csv"))
    user.enter("derive value: n * 2 as: 'twice'")
    user.click("Data Preparation")
    user.click("Swap")
    user.choose("Build it on", "next.csv · imported")
    user.sees('This would break. Step 1 (derive): no column "n"')
    user.click("Swap")
    user.sees('swapped from "orders.csv" to "next.csv"')
    user.choose("Use this column instead", "qty")
    user.click("Map the column")
    user.has_grid(["shop", "day", "n", "twice"], ["q", "soon", "7", "14"])


ABOUT = "source_system,source_author,source_date_create\nExcel,Joe Guy,12/9/15\n"
SALES = "key,region\n2,north\n1,south\n"


def test_metadata_in_one_step(user, wrangled, workspace, file):
    workspace.sources.add(file(ABOUT, "about.csv"))
    user.open(f"transformer?id={wrangled(SALES).id}")
    user.enter("Add metadata")
    user.choose("Columns to add", "Source file")
    user.choose("Every column of this one-row dataset", "about.csv · imported")
    user.click("Add step")
    about = ["input.csv", "Excel", "Joe Guy", "12/9/15"]
    names = ["key", "region", "source_file", *ABOUT.split("\n")[0].split(",")]
    user.has_grid(names, ["2", "north", *about], ["1", "south", *about])


@pytest.mark.exhaustive
def test_metadata_the_long_way(user, wrangled, workspace, file):
    workspace.sources.add(file(ABOUT, "about.csv"))
    user.open(f"transformer?id={wrangled(SALES).id}")
    user.enter("union")
    user.choose("Datasets to append", "about.csv · imported")
    user.click("Add step")
    user.enter("sort order: key")
    user.enter("window")
    user.choose("Fill the gaps in", "source_system")
    user.choose("Group by", "region")
    user.choose("Order by", "key")
    user.sees("changes no row, because the rows that have a value are in other groups of region")
    user.click("Fill up without grouping: 2 rows")
    user.click("Add step")
    user.enter("drop col: source_*")
    user.enter("rename col: window to: 'source_system'")
    user.enter("delete row: ISMISSING(key)")
    user.has_grid(["key", "region", "source_system"], ["1", "south", "Excel"], ["2", "north", "Excel"])


@pytest.mark.exhaustive
def test_a_typed_join_reopens_unchanged_and_a_lost_key_must_be_replaced(user, wrangled):
    other = wrangled("k,r,c\n1,a,x\n", name="o.csv")
    join = "join with: o col: c = o.c, current_dataset.k row: current_dataset.k == o.k && current_dataset.r == o.r"
    editor = wrangled("k,r\n1,a\n1,b\n", join)
    saved = editor.wrangle()
    user.open(f"transformer?id={editor.id}")
    user.on_step(1, "Edit step 1")
    user.click("Save step")
    user.has_grid(["c", "k"], "x1")
    assert editor.wrangle() == saved

    other.add("rename col: r to: 'region'")
    user.page.reload()
    user.sees('Step 1 of "o" took it away')
    user.click("Choose another column in its place")
    expect(user.page.get_by_role("button", name="Save step")).to_be_disabled()
    user.choose("Key 2 there", "region")
    user.click("Save step")
    user.has_grid(["c", "k"], "x1")
