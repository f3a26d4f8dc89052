"""Made-up tickets with everyday dirt, and one task on them as a recipe and as SQL."""

import duckdb

RECIPE = [
    "delete row: state == 'void'",
    "set col: city value: UPPER(TRIM(city))",
    "derive value: units * rate as: 'amount'",
    "derive value: DATEFORMAT(booked, 'yyyy-MM') as: 'month'",
    "aggregate value: SUM(amount), COUNT() group: city, month",
    "sort order: city, month",
]
SQL = """
    SELECT upper(trim(city)), strftime(strptime(booked, '%d.%m.%Y'), '%Y-%m'),
        sum(try_cast(units AS INT) * rate::DECIMAL(9, 3)), count(*)
    FROM read_csv($1, all_varchar = true) WHERE state IS DISTINCT FROM 'void' GROUP BY ALL ORDER BY ALL
"""


def make_data(path, rows, columns=30, remarks=False):
    duckdb.sql("SET enable_progress_bar = false")
    filler = ", ".join(f"'v' || hash(i, {n}) % {10 ** (1 + n % 5)} AS extra{n}" for n in range(columns - 6))
    filler += ", 'Remark ' || hash(i, 'm') || ', as told by phone' AS remark" * remarks
    duckdb.sql(f"""COPY (
        SELECT i AS ticket, strftime(DATE '2023-01-01' + (hash(i, 'd') % 900)::INT, '%d.%m.%Y') AS booked,
            ['Oslo', ' oslo', 'Lima ', 'Pune', 'PUNE'][1 + (hash(i, 'c') % 5)::INT] AS city,
            ['paid', 'paid', 'void', NULL][1 + (hash(i, 's') % 4)::INT] AS state,
            if(hash(i, 'b') % 300 = 0, '?', (hash(i, 'u') % 40)::VARCHAR) AS units,
            ((hash(i, 'r') % 900000) / 1000)::DECIMAL(9, 3) AS rate, {filler}
        FROM range({rows}) t(i)) TO '{path}'""")
