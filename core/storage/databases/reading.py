"""A table or a query, streamed as the database spells its values. Only text holds them all: `NaN`, `infinity`,
`0000-00-00`, a decimal of 60 digits, or a word in a column of numbers in SQLite."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import polars as pl
import sqlalchemy as sa

from ...errors import PrepworkError
from ...table.types import BOOLEAN, DATETIME, NUMBER, TEXT
from ...wording import listed
from ..connections import Connection
from ..options import ReadOptions
from ..readers.delimited import parse
from ..readers.formats.parquet import fits_natively
from ..readers.reading import CHUNK_ROWS, Keep, Native, Reading, column_names, field, numbered
from .connecting import TableName, check_exists, connected, execute, identifier

Sort = Literal["whole", "real", "decimal", "boolean", "moment", "text"]
Fetched = tuple[Sequence[Any], Iterator[pl.DataFrame]]  # a cursor's description, and its rows

_MYSQL_FLOAT = 4
_CHUNK_BYTES = 1 << 24
_DECLARED = {"whole": NUMBER, "real": NUMBER, "decimal": NUMBER, "boolean": BOOLEAN, "moment": DATETIME, "text": TEXT}
_TYPE_CODES: dict[str, dict[Sort, tuple[int, ...]]] = {
    "postgresql": {
        "whole": (20, 21, 23),
        "real": (700, 701),
        "decimal": (1700,),
        "boolean": (16,),
        "moment": (1082, 1083, 1114, 1184),
        "text": (19, 25, 1042, 1043),
    },
    "mysql": {
        "whole": (1, 2, 3, 8, 9, 13),
        "real": (4, 5),
        "decimal": (0, 246),
        "moment": (7, 10, 11, 12, 14),
        "text": (15, 252, 253, 254),
    },
    "sqlite": {},
}


def statement_for(database: sa.Connection, options: ReadOptions) -> str:
    """A table is read in the order of its primary key, so that its rows come in the same order each time."""
    if options.query:
        if not re.match(r"(?is)(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*+(?:select|with|values|table)\b", options.query):
            raise PrepworkError("A query can only read: it must start with SELECT or WITH.")
        return re.sub(r";[;\s]*(?:--[^\n']*\s*)*$", "", options.query.strip())
    table = TableName.of(options.table or "")
    check_exists(database, table)
    key = sa.inspect(database).get_pk_constraint(table.name, table.schema)["constrained_columns"]
    order = ", ".join(identifier(database, column) for column in key)
    columns = "*"
    if short := _short_floats(database, options):
        names = (identifier(database, name) for name in short)
        columns = ", ".join(
            f"{n} + 0e0 AS {n}" if is_short else n for n, is_short in zip(names, short.values(), strict=True)
        )
    return f"SELECT {columns} FROM {table.sql(database)}" + (f" ORDER BY {order}" if order else "")


def _short_floats(database: sa.Connection, options: ReadOptions) -> dict[str, bool]:
    """For each column of a table that has any, whether it is a FLOAT, of which MySQL would send only 6 digits."""
    if database.dialect.name != "mysql" or not options.table:
        return {}
    table = TableName.of(options.table)
    columns = sa.inspect(database).get_columns(table.name, table.schema)
    short = {column["name"]: isinstance(column["type"], sa.FLOAT) for column in columns}
    return short if any(short.values()) else {}


def read(connection: Connection, options: ReadOptions, keep: Keep, most: int | None) -> Reading:
    with connected(connection) as database:
        fetch = _copy if connection.kind == "postgresql" else _fetch
        statement, short = statement_for(database, options), _short_floats(database, options).values()
        description, chunks = fetch(database, statement, most and most + 1)
        sorts = {code: sort for sort, codes in _TYPE_CODES[connection.kind].items() for code in codes}
        known = {position: sorts[column[1]] for position, column in enumerate(description) if column[1] in sorts}
        native: dict[int, Native] = {p: sort for p, sort in known.items() if sort in ("whole", "real")}
        truths = [pl.col(field(p)).replace({"t": "true", "f": "false"}) for p in known if known[p] == "boolean"]
        floats = [pl.col(field(p)).cast(pl.Float32).cast(pl.String) for p, is_short in enumerate(short) if is_short]
        cut = [f'"{column[0]}"' for column in description if connection.kind == "mysql" and column[1] == _MYSQL_FLOAT]
        rows = 0
        for chunk in chunks:
            native = {position: sort for position, sort in native.items() if _fits(chunk[field(position)], sort)}
            keep(numbered(chunk.with_columns(*truths, *floats), rows + 1))
            rows += chunk.height
    return Reading(
        format="database",
        names=column_names(column[0] for column in description),
        rows=rows,
        complete=most is None or rows <= most,
        notes=[f"MySQL sends only 6 digits of {listed(cut)}. Add 0e0 to a FLOAT in the query, for all."] * bool(cut),
        native=native,
        declared={position: _DECLARED[sort].words for position, sort in known.items()},
    )


def _fits(texts: pl.Series, sort: Native) -> bool:
    """Whether a machine type holds them all. MySQL may pad a number with zeros, which would be lost."""
    dtype = pl.Int64() if sort == "whole" else pl.Float64()
    values = texts.cast(dtype, strict=False)
    lossless = values.null_count() == texts.null_count() and not texts.str.contains("^0[0-9]").any()
    return lossless and pl.select(fits_natively(pl.lit(values), dtype)).item()


def _copy(database: sa.Connection, statement: str, limit: int | None) -> Fetched:
    driver: Any = database.connection.driver_connection
    with driver.cursor("described") as cursor:  # declaring it runs nothing, and takes one query and no more
        description = cursor.execute(statement).description
    if not description:
        raise PrepworkError("The query gives no columns.")

    def chunks() -> Iterator[pl.DataFrame]:
        query = f"SELECT * FROM ({statement}\n) AS sample LIMIT {limit}" if limit else statement
        block = bytearray()
        with driver.cursor().copy(f"COPY ({query}\n) TO STDOUT (FORMAT csv)") as rows:
            for row in rows:
                block += row
                if len(block) > _CHUNK_BYTES:
                    yield parse(bytes(block), ",", len(description))
                    block.clear()
        yield parse(bytes(block), ",", len(description))

    return description, chunks()


def _fetch(database: sa.Connection, statement: str, limit: int | None) -> Fetched:
    driver: Any = database.connection.driver_connection
    if database.dialect.name == "mysql":
        from pymysql.cursors import SSCursor

        if limit:  # around the query, a LIMIT would make MariaDB forget its ORDER BY
            execute(database, f"SET sql_select_limit = {limit}")
        driver.decoders, cursor = {}, driver.cursor(SSCursor)
    else:
        cursor = driver.cursor()
    cursor.execute(statement)
    if not cursor.description:
        raise PrepworkError("The query gives no columns.")

    def chunks() -> Iterator[pl.DataFrame]:
        while rows := cursor.fetchmany(limit or CHUNK_ROWS):
            yield pl.DataFrame(_texts(field(i), values) for i, values in enumerate(zip(*rows, strict=True)))
            if limit:
                return

    return cursor.description, chunks()


def _texts(name: str, values: Sequence[Any]) -> pl.Series:
    if not set(map(type, values)) <= {str, type(None)}:
        values = [v if v is None else v.hex() if isinstance(v, bytes) else _spelled(v) for v in values]
    return pl.Series(name, values, pl.String).replace("", None)


def _spelled(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
