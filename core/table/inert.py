"""Text that a spreadsheet will not run as a formula."""

import polars as pl

_FORMULA_START = r"^\s*[=+\-@]|^[\t\r]"


def inert(text: pl.Expr) -> pl.Expr:
    suspect = pl.when(text.str.contains(_FORMULA_START)).then(text)
    is_number = suspect.str.contains(r"^\s*[-+]?[$€£]?[0-9.,]*[0-9](?:[eE][-+]?[0-9]+)?\s?[%€]?\s*$")
    return pl.when(~is_number).then("'" + suspect).otherwise(text)


def inert_names(names: list[str]) -> list[str]:
    return pl.Series(names).str.replace(_FORMULA_START, "'$0").to_list()
