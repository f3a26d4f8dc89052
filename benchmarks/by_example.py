"""How many cases By example solves from one example, and from at most two.

uv run python -m benchmarks.by_example [FILE ...] [--verbose]

The first row is the first example. If any row is then wrong, the second is the first row that is offered, or else the
first that is wrong. A case is solved when every row is right.
"""

import argparse
import statistics
import time
import tomllib
from pathlib import Path

import polars as pl

from prepwork.core.errors import PrepworkError
from prepwork.core.insight.examples import by_example
from prepwork.core.steps.derive import Derive
from prepwork.core.table import ORIGIN, Context, Table

GOAL = 0.85


def table_of(columns):
    """From lists of text by name, with types left to inference."""
    stored = {name: f"f{place}" for place, name in enumerate(columns)}
    frame = pl.DataFrame({stored[name]: pl.Series(cells, dtype=pl.String) for name, cells in columns.items()})
    frame = frame.select(pl.all().replace("", None), *(pl.lit(None, type).alias(name) for name, type in ORIGIN.items()))
    return Table.of_text(frame.lazy(), stored, Context())


def derived(table, formula):
    after = Derive.model_validate({"value": formula, "as": "the result"}).apply(table)
    return after.texts().collect()["the result"].fill_null("").to_list()


def attempt(case, times):
    """How many examples solved it, if two did, and an account of each try."""
    *inputs, wanted = zip(*case["rows"], strict=True)
    table, examples, account = table_of(dict(zip(case["columns"], inputs, strict=False))), {0: wanted[0]}, []
    for used in (1, 2):
        started = time.perf_counter()
        try:
            guess = by_example(table, examples)
        except PrepworkError as error:
            guess = None
            account.append(str(error))
        times.append(time.perf_counter() - started)
        got = derived(table, guess.formula) if guess else [wanted[0]] + [None] * (len(wanted) - 1)
        wrong = [row for row, value in enumerate(got) if value != wanted[row]]
        if guess:
            slips = [f"{case['rows'][row]} gave {got[row]!r}" for row in wrong[:1]]
            account.append("  ".join([f"{list(examples.values())}", guess.formula, *slips]))
        if not wrong:
            return used, account
        row = ((guess.doubtful if guess else []) + wrong)[0]
        examples[row] = wanted[row]
    return None, account


def measure(path, verbose):
    cases, times, solved = tomllib.loads(path.read_text(encoding="utf-8"))["case"], [], []
    for case in cases:
        used, account = attempt(case, times)
        solved.append(used)
        if verbose:
            print(f"{'ok  ' if used else 'FAIL'} {case['name']}:", *account[-1 if used else 0 :], sep="\n       ")
    one, two = solved.count(1), len(cases) - solved.count(None)
    print(f"{path.name}: {one}/{len(cases)} from one example, {two}/{len(cases)} ({two / len(cases):.0%}) from two")
    print(f"  median {statistics.median(times) * 1000:.0f} ms, slowest {max(times) * 1000:.0f} ms")
    print("  failed:", "; ".join(case["name"] for case, used in zip(cases, solved, strict=True) if not used) or "none")
    return two / len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--verbose", action="store_true", help="show the formulas")
    arguments = parser.parse_args()
    files = arguments.files or sorted(Path(__file__).with_name("cases").glob("examples_*.toml"))
    raise SystemExit(min(measure(path, arguments.verbose) for path in files) < GOAL)


if __name__ == "__main__":
    main()
