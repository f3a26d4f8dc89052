"""Read options as the inputs of a form hold them."""

import re
from collections.abc import Mapping
from typing import Any

from ..storage.options import ReadOptions
from ..storage.patterns import NamePattern
from ..wording import listed

ALL_SHEETS = "All sheets"
_OF_THE_SOURCE = ("connection", "table", "query")


def to_form(options: ReadOptions) -> dict[str, Any]:
    sheets = [options.sheet] if isinstance(options.sheet, str) else list(options.sheet or ())
    return options.model_dump(exclude=set(_OF_THE_SOURCE)) | {
        "sheet": sheets,
        "skip_sheets": list(options.skip_sheets),
        "widths": ", ".join(map(str, options.widths)),
        "range": options.range or "",
        "records": options.records or "",
        "fill_merged": bool(options.fill_merged),
    }


def from_form(start: ReadOptions, values: Mapping[str, Any]) -> ReadOptions:
    """What was not touched stays exactly as it started."""
    sheets, before = values["sheet"], to_form(start)
    meant = dict(values) | {
        "sheet": sheets if sheets[1:] else next(iter(sheets), None),
        "widths": re.findall(r"[^\s,;]+", values["widths"]),
        "range": values["range"].strip() or None,
        "records": values["records"].strip() or None,
    }
    return start.but(**{name: meant[name] for name in values if values[name] != before[name]})


def sheets_in_words(options: ReadOptions) -> str:
    sheets = to_form(options)["sheet"]
    chosen = ALL_SHEETS if "*" in sheets else ", ".join(sheets)
    return f"{chosen} but {listed(options.skip_sheets)}" if chosen and options.skip_sheets else chosen


def at(options: ReadOptions, where: ReadOptions) -> ReadOptions:
    """The same way of reading, at another connection, table or query."""
    return options.but(**{name: getattr(where, name) for name in _OF_THE_SOURCE})


def for_each_sheet(options: ReadOptions, sheets: list[str]) -> dict[str, ReadOptions]:
    """For a dataset of each sheet that these options would stack."""
    wanted = [NamePattern(name) for name in to_form(options)["sheet"] or ["*"]]
    chosen = (name for name in sheets if any(pattern.matches(name) for pattern in wanted))
    return {name: options.but(sheet=name, skip_sheets=()) for name in chosen if name not in options.skip_sheets}
