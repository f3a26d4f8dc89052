"""Times every step and function, on few and on many distinct values, and lists those far behind their family.

uv run python -m benchmarks.language [--rows 1000000] [--only REGEX]

Each time is that of planning the step on a table in memory, and computing its rows and warnings. A function's example
is rewritten to read columns. Types are set beforehand, as a recipe has them frozen.
"""

import argparse
import re
import statistics
import time
from collections import defaultdict
from typing import get_args, get_origin

import polars as pl

from docs.make_reference import family
from prepwork.core.engine.stepping import collect_with
from prepwork.core.formulas import FUNCTIONS
from prepwork.core.formulas.nodes import Call, items
from prepwork.core.formulas.parser import parse_formula
from prepwork.core.formulas.registry import Boolean, Entries, Items, Real, Text, Whole
from prepwork.core.recipes.wrangle import parse_step
from prepwork.core.steps import STEPS
from prepwork.core.steps.step import RowByRow
from prepwork.core.table import Cells, Context, DataType, Moments, Numbers, Others, Table

COLUMN_FOR = {Text: "note", Cells: "price", Numbers: "price", Real: "price", Whole: "quantity", Moments: "ordered"}
COLUMN_FOR |= {Boolean: "paid", Items: "tags", Entries: "extra"}
# Where the kinds of the arguments do not tell what a fair input is.
FORMULAS = {
    "IF": "IF(paid, price, 0)",
    "CASE": "CASE([quantity > 2, 'a', paid, 'b', 'c'])",
    "PARSEDATE": "PARSEDATE(ordered, 'dd/MM/yyyy')",
    "PARSEARRAY": "PARSEARRAY(tags)",
    "PARSEOBJECT": "PARSEOBJECT(extra)",
    "ARRAYLEN": "ARRAYLEN(tags)",
    "IPTOINT": "IPTOINT(ip)",
    "IPFROMINT": "IPFROMINT(id)",
    "CONVERTTIMEZONE": "CONVERTTIMEZONE(ordered, 'Europe/London', 'Asia/Tokyo')",
    **{name: f"{name}(ordered, 'Europe/Paris')" for name in ("CONVERTFROMUTC", "CONVERTTOUTC")},
    "LCM": "LCM(id, quantity)",
    **{name: f"{name}(url)" for name in ("HOST", "SUBDOMAIN", "DOMAIN", "SUFFIX", "URLPARAMS")},
    **{f"ARRAY{name}": f"ARRAY{name}([tags, tags])" for name in ("CONCAT", "UNIQUE", "INTERSECT", "ZIP", "CROSS")},
    **{f"LIST{name}": f"LIST{name}(tags)" for name in ("SUM", "AVERAGE", "MIN", "MAX", "MODE", "VAR", "STDEV")},
}
OTHER_STEPS = {"blocks": "blocks row: $sourcerownumber == 9 label: none"}
# Why these may be over ten times slower than the median of their family.
REASONS = {
    "complete": "it sorts the table, and the median step across rows moves none",
    "sort": "likewise",
    "keepone": "likewise",
    "rolling": "it sorts the rows, and adds up each frame",
    "splitrows": "it makes five rows of each",
    "flatten": "it makes three rows of each",
    "generate": "it makes two rows of each, after counting them",
    "extractkv": "it cuts each cell, matches each piece and writes JSON",
    "unnest": "Python parses each distinct cell, since Polars' parser rewrites numbers",
    "DOUBLEMETAPHONE": "the algorithm is in Python, once for each distinct value",
}
TYPES = {"ordered": ["Datetime", "dd/MM/yyyy"], "paid": ["Bool"], "tags": ["Array"], "extra": ["Map"]}
TYPES |= {name: ["Float"] for name in ("id", "quantity", "price", "Jan Sales", "Jan Profit")}


def table_of(frame, context):
    stored = {name: f"f{place}" for place, name in enumerate(frame.columns)}
    frame = frame.cast(pl.String).rename(stored).with_columns(file=pl.lit("a"), sheet=pl.lit(None, pl.String))
    table = Table.of_text(frame.with_columns(row=pl.int_range(pl.len()) + 2).lazy(), stored, context)
    return table.assume({name: DataType.named(TYPES.get(name, ["String"])) for name in stored})


def orders(rows, distinct):
    """Regions and reps stay few, since steps such as pivot make a column of each."""
    row = pl.int_range(rows)
    n = (row.hash(1) % distinct).cast(pl.Int64)
    return pl.select(
        id=n,
        ordered=(pl.date(2020, 1, 1) + pl.duration(days=n % 3000)).dt.strftime("%d/%m/%Y"),
        region=pl.lit(pl.Series(["north", "south", "east", "west"])).gather(row.hash(2) % 4),
        rep=pl.when(row % 7 > 0).then(pl.format("rep {}", n % 30)),
        sku=pl.format("BK-{}", n),
        quantity=n % 3 + 1,
        price=pl.format("{}.{}5", n // 10, n % 10),
        note=pl.format("gift for Ann ref {}", n),
        tags=pl.format("[{},2,5.5]", n),
        extra=pl.format('{{"a":{},"b":"x"}}', n),
        url=pl.format("https://shop.site{}.co.uk/a?q={}", n, n),
        ip=pl.format("10.{}.{}.{}", n // 65536 % 256, n // 256 % 256, n % 256),
        paid=n % 2 == 0,
        **{"Jan Sales": n, "Jan Profit": n % 100},
    )


class Reference(Others):
    def __init__(self, frame):
        regions = pl.DataFrame({"name": ["north", "south", "east"], "manager": ["Kim", "Lee", "Max"]})
        self._tables = {"regions": table_of(regions, Context()), "archive": table_of(frame, Context())}

    def whole(self, name):
        return self._tables[name]


def on_columns(function):
    example = function.example[0]
    call = next(
        n
        for n in parse_formula(example).walk()
        if isinstance(n, Call) and n.name in FUNCTIONS and FUNCTIONS[n.name].body is function.body
    )
    arguments = []
    for argument, parameter in zip(call.arguments, function.parameters, strict=False):
        wanted = parameter.annotation
        wanted = get_args(wanted)[0] if type(None) in get_args(wanted) else wanted
        if get_origin(wanted) is list and get_args(wanted)[0] in COLUMN_FOR:
            arguments.append(f"[{', '.join([COLUMN_FOR[get_args(wanted)[0]]] * len(items(argument)))}]")
        else:
            arguments.append(COLUMN_FOR.get(wanted) or example[argument.start : argument.end])
    return f"{function.name}({', '.join(arguments)})"


def cases():
    for verb, step in STEPS.items():
        text = OTHER_STEPS.get(verb, step.example())
        yield "Steps row by row" if parse_step(text).locality() == RowByRow() else "Steps across rows", verb, text
    for name, function in FUNCTIONS.items():
        formula = FORMULAS.get(name) or on_columns(function)
        verb = "aggregate" if function.reach == "aggregate" else "derive"
        more = {"row": "", "aggregate": " group: rep"}.get(function.reach, " group: rep order: ordered")
        yield family(function), name, f"{verb} value: {formula}{more}"


def seconds(frame, others, text):
    table = table_of(frame, Context(others=others))
    started = time.perf_counter()
    after = parse_step(text).apply(table)
    collect_with(after.texts() if after.columns != table.columns else after.frame, after.findings)
    return time.perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    frames = {"few": orders(arguments.rows, 100).cast(pl.String), "many": orders(arguments.rows, 10**9).cast(pl.String)}
    others, times = {kind: Reference(frame) for kind, frame in frames.items()}, defaultdict(dict)
    for group, name, text in cases():
        if re.search(arguments.only, f"{group} {name}"):
            for kind, frame in frames.items():
                times[group, kind][name] = seconds(frame, others[kind], text)
            print(
                f"{name:26}{times[group, 'few'][name]:7.2f} s{times[group, 'many'][name]:7.2f} s   {text[:90]}",
                flush=True,
            )
    unexplained = set()
    for (group, kind), found in times.items():
        median = statistics.median(found.values())
        slow = {name: time / median for name, time in found.items() if time > 10 * median}
        behind = "; ".join(f"{name} {ratio:.0f}x ({REASONS.get(name, 'NO REASON')})" for name, ratio in slow.items())
        unexplained |= slow.keys() - REASONS.keys()
        print(
            f"{group}, {kind}: median {median:.2f} s, slowest {max(found.values()):.2f} s. Over 10x: {behind or 'none'}"
        )
    raise SystemExit(bool(unexplained))


if __name__ == "__main__":
    main()
