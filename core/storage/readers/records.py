"""JSON and JSON Lines. Python's parser reads them, since Polars' turns long numbers into floats."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import polars as pl

from ...errors import PrepworkError
from ...matching import did_you_mean, distinct_names, free_name
from ...table import json_text
from ...table.table import MOST_COLUMNS
from ...wording import listed
from ..options import ReadOptions
from .gathering import Gathering
from .layout import find_layout, rows_needed
from .reading import CHUNK_ROWS, Keep, Reading, column_names, field, numbered
from .text import Text

# After a comment it is no valid JSON, but that should be said, and not the file taken for CSV.
START = re.compile(rb'\s*(?:(?://|/\*|#|```).*\n\s*){0,20}(?:\{\s*["}]|\[\s*(?:[\[{"]|\]\s*$|-?[0-9.]+\s*,))')

_BETWEEN = re.compile(r"[\s\x1e]*")
_DEEPEST_RECORDS = 4
_USUAL_NAMES = ("data", "results", "items", "records", "rows", "value", "features")
_BATCH = 1000  # more records at once only keep Python's garbage collector busy

Path = tuple[str, ...]


def read(text: Text, options: ReadOptions, keep: Keep, most: int | None) -> Reading:
    values = _values(text)
    start = list(islice(values, 2))
    found: dict[str, object] = {"encoding": text.encoding}
    notes: list[str] = []
    records: Iterable[Any] = chain(start, values)
    if options.records is not None:
        records = (record for value in records for record in _records_at(value, options.records))
    elif len(start) == 1:
        path = _records_path(start[0])
        records, found["records"] = _records_at(start[0], ".".join(path)), ".".join(path) or None
        if beside := _beside(start[0], path):
            notes.append(f'its rows are taken from "{".".join(path)}". Left out beside that: {listed(beside)}.')
    records = iter(records)
    head = list(islice(records, rows_needed(options)))
    if not head:
        raise PrepworkError("it has no records.")
    if all(isinstance(record, list) for record in head):
        return _read_rows(head, records, options, keep, found, notes)
    positions: dict[Path, int] = {}
    rest, rows, complete = chain(head, records), 0, True
    frames = (_frame(batch, positions, flatten=options.flatten) for batch in iter(lambda: [*islice(rest, _BATCH)], []))
    while parts := list(islice(frames, (most or CHUNK_ROWS) // _BATCH + 1)):
        keep(chunk := numbered(pl.concat(parts, how="diagonal").rechunk(), rows + 1))
        rows += chunk.height
        if most is not None and rows > most and not text.ended:
            complete = False
            break
    names = column_names(".".join(path) for path in positions)
    if not names:
        raise PrepworkError("its records are empty.")
    return Reading(
        format="JSON",
        names=names,
        rows=rows,
        found=ReadOptions.model_validate(found),
        notes=notes + text.notes,
        complete=complete,
    )


def _values(text: Text) -> Iterator[Any]:
    """Each value at the top. One that spans blocks is tried again when there is four times as much of it."""
    pending, lines, tried = "", 0, 0
    for block in chain([text.first], text):
        pending, place = pending + json_text.mended(block.decode()), 0
        if len(pending) < 4 * tried and not text.ended:
            continue
        while (place := _BETWEEN.match(pending, place).end()) < len(pending):  # type: ignore[union-attr]
            try:
                value, place = json_text.DECODER.raw_decode(pending, place)
            except RecursionError:
                raise json_text.too_deep() from None
            except json.JSONDecodeError as error:
                cut_off = error.pos >= len(pending.rstrip()) or error.msg.startswith("Unterminated")
                if cut_off and not text.ended:
                    break
                cause = "it ends too early, as a file does that was cut off" if cut_off else error.msg.lower()
                raise PrepworkError(f"it is not valid JSON at line {lines + error.lineno:,}: {cause}.") from None
            yield value
        lines, pending = lines + pending.count("\n", 0, place), pending[place:]
        tried = len(pending)


def _is_list_of_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict | list) for item in value[:100])


def _records_path(document: Any) -> Path:
    """To the likeliest list of records in an object, as in `{"data": [...], "meta": ...}`."""
    level: list[tuple[Path, Any]] = [((), document)]
    for _ in range(_DEEPEST_RECORDS):
        level = [((*path, k), v) for path, value in level if isinstance(value, dict) for k, v in value.items()]
        if lists := [
            (path, value)
            for path, value in level
            if _is_list_of_records(value) or (value == [] and path[-1].lower() in _USUAL_NAMES)
        ]:
            return max(lists, key=lambda found: (found[0][-1].lower() in _USUAL_NAMES, len(found[1])))[0]
    return ()


def _beside(document: Any, path: Path) -> list[str]:
    return [key for key in document if key != path[0]] + _beside(document[path[0]], path[1:]) if path else []


def _records_at(value: Any, path: str) -> list[Any]:
    if isinstance(value, list) and path.strip("."):  # pages
        return [record for page in value for record in _records_at(page, path)]
    records = _as_records(_at(value, path))
    names = value.get("columns") if isinstance(value, dict) else None
    if isinstance(names, list) and all(isinstance(row, list) and len(row) == len(names) for row in records):
        return [
            dict(zip(distinct_names(json_text.as_cell(n) or "" for n in names), row, strict=True)) for row in records
        ]
    return records


def _at(value: Any, path: str) -> Any:
    """A key may have dots of its own. A dot alone is the whole."""
    while path.strip("."):
        keys = list(value) if isinstance(value, dict) else []
        key = max((key for key in keys if f"{path}.".startswith(f"{key}.")), key=len, default=None)
        if key is None:
            raise PrepworkError(f'it has no "{path}" to take records from.{did_you_mean(path, keys)}')
        value, path = value[key], path[len(key) + 1 :]
    return value


def _as_records(value: Any) -> list[Any]:
    """Also from an object of columns, or one of records under their ids."""
    if not isinstance(value, dict) or len(value) < 2:
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if not all(isinstance(part, dict) and part.keys() & parts[0].keys() for part in parts):
        return [value]
    if all(list(part) == list(map(str, range(len(parts[0])))) for part in parts):  # as pandas writes by default
        return _as_records({name: list(part.values()) for name, part in value.items()})
    name = free_name("key", {key for part in parts for key in part})
    return [{name: key} | part for key, part in value.items()]


def _read_rows(
    head: list[Any], rest: Iterable[Any], options: ReadOptions, keep: Keep, found: dict[str, object], notes: list[str]
) -> Reading:
    """Lists of cells are read as a sheet's rows are."""

    def cells(row: Any) -> list[str]:
        return [json_text.as_cell(cell) or "" for cell in (row if isinstance(row, list) else [row])]

    gathering = Gathering(find_layout(list(map(cells, head)), options), one_column=max(map(len, head)) == 1)
    gathering.add_rows(map(cells, chain(head, rest)), keep)
    return gathering.reading("JSON", found, notes)


def _frame(batch: list[Any], positions: dict[Path, int], *, flatten: bool) -> pl.DataFrame:
    """An object inside a record gives columns such as `address.city`. A list stays JSON text."""
    columns: dict[str, pl.Series] = {}

    def spread(objects: list[dict[str, Any]], above: Path) -> None:
        if len(above) > json_text.DEEPEST:
            raise json_text.too_deep()
        keys = dict.fromkeys(chain.from_iterable(objects))
        if len(keys) + len(columns) > MOST_COLUMNS:
            raise PrepworkError(f"its keys would make over {MOST_COLUMNS:,} columns. Choose not to flatten it.")
        for key in keys:
            path, values = (*above, key), [item.get(key) for item in objects]
            kinds = set(map(type, values))
            if flatten and dict in kinds and any(inner := [v if type(v) is dict else {} for v in values]):
                spread(inner, path)
                values = [None if type(value) is dict else value for value in values]
                if kinds <= {dict, type(None)}:
                    continue
            if kinds & {dict, list, bool}:
                values = [json_text.as_cell(value, len(path)) for value in values]
            name = field(positions.setdefault(path, len(positions)))
            columns[name] = pl.Series(name, values, pl.String)

    spread([record if isinstance(record, dict) else {"value": record} for record in batch], ())
    filled = [column.replace("", None) for column in columns.values()]
    return pl.DataFrame(filled or [pl.Series(field(0), [None] * len(batch), pl.String)])
