import random
import string

import polars as pl
import pytest

from prepwork import PrepworkError
from prepwork.core.similarity import clusters, similar_pairs


def found(values, method="edit distance"):
    counts = pl.DataFrame({"text": values, "rows": range(len(values), 0, -1)})
    return [list(cluster.values) for cluster in clusters(counts, method)]


@pytest.mark.parametrize(
    ("method", "alike"),
    [
        ("fingerprint", ["Berg, Anna", "anna  BERG", "Ánna Berg."]),
        ("n-gram", ["New York", "NewYork"]),
        ("sound", ["Philip Meyer", "Fillip Maier"]),
        ("edit distance", ["Scooter", "Scoter", "Socoter", "scooter "]),
    ],
)
def test_each_method_brings_its_kind_together_and_no_more(method, alike):
    apart = ["Mum's Shoulders", "Dad's Shoulders", "Store 12", "Store 13", "Van", "-", "?", "C++", "C#", "5", "-5"]
    assert found([*alike, *apart], method) == [alike]


def test_typos_form_no_chain():
    assert found(["carton", "cartoon", "cartoons!s", "balloons"]) == [["carton", "cartoon"]]


def test_typos_are_found_among_many_values():
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(300)]
    names = pl.Series(sorted({f"{chance.choice(words)} {chance.choice(words)} Ltd" for _ in range(5000)}))
    typos = {name[:place] + "x" + name[place + 1 :]: name for name in names[:300] if (place := chance.randrange(15))}
    pairs = similar_pairs(pl.Series(list(typos)), names, 90)
    assert set(typos.items()) <= set(pairs.select("ours", "theirs").rows())


SHOPS = {"shops": "name,city,size\nHarbour Stores,Oslo,5\nHarbor Store,Oslo,6\nHarbour Stores,Lima,7\nMill 2,Pune,8\n"}
ORDERS = {"shop": ["harbour stores", "Harbor Store", "Mill 3", None], "city": ["Lima", "Oslo", "Pune", "Oslo"]}


def test_a_fuzzy_lookup_takes_the_best_match_and_shows_its_score(run):
    keys = "col: current_dataset.shop, current_dataset.city key: shops.name, shops.city"
    result = run(ORDERS, f"lookup with: shops {keys} fuzzy: 80 default: 'none'", others=SHOPS)
    assert result.names[3:] == ["name", "size", "match_score"]
    assert [row[3:] for row in result.rows] == [
        ["Harbour Stores", "7", "99"],
        ["Harbor Store", "6", "100"],
        *[["none", "none", None]] * 2,
    ]


def test_a_fuzzy_join_keeps_every_match(run):
    result = run(ORDERS, "join with: shops row: current_dataset.shop == shops.name fuzzy: 85 type: left", others=SHOPS)
    assert result["size"] == [*"567567", None, None]
    assert result["match_score"][:6] == ["99", "85", "99", "85", "100", "85"]


def test_a_join_finds_each_contained_term_once(run):
    step = "join with: terms row: MATCHES(current_dataset.s, terms.term) ignoreCase: true type: outer"
    result = run(
        {"s": ["Late, late and a.b", "axb"]}, step, others={"terms": "term,n\na.b,1\nLATE,2\nlat,3\nlost,4\n,5\n"}
    )
    assert list(zip(result["id"], result["n"], strict=True)) == [
        *zip("1112", [*"123", None], strict=True),
        (None, "4"),
        (None, "5"),
    ]


def test_an_empty_end_of_a_range_can_be_open_but_a_mismatched_one_is_not(run):
    bands = {"bands": "name,low,high\nsmall,,10\nlarge,10,\n" + "none,0,0\n" * 9 + "odd,?,?\n"}
    step = "join with: bands row: current_dataset.x >= bands.low && current_dataset.x < bands.high unbounded: bands.low"
    assert run({"x": [-5.5, 10, None]}, step + ", bands.high type: left", others=bands)["name"] == [
        "small",
        "large",
        None,
    ]
    assert run({"x": [-5.5, 10]}, step, others=bands)["name"] == ["small"]
    with pytest.raises(PrepworkError, match="no end of a range"):
        run({"x": [1]}, step + ", bands.name", others=bands)
