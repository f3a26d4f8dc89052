"""A table's columns as JSON, so that its computed rows can be stored and taken up again."""

from dataclasses import asdict
from typing import Any

import polars as pl

from .blending import Blended
from .cells import Booleans, Cells, Moments, Numbers
from .coding import Coding
from .context import Context
from .inference import Habits
from .table import Column, Table
from .texts import Evidence, Texts
from .types import DataType

Description = dict[str, Any]


def describe(table: Table) -> Description:
    """Types that were left to inference are inferred now."""
    columns = [{"name": c.name, "id": c.id, "cells": _describe(c.cells), "hidden": c.hidden} for c in table.columns]
    return {"columns": columns, "ids_used": table.ids_used}


def restore(rows: Coding, description: Description, context: Context) -> Table:
    columns = tuple(
        Column(c["name"], c["id"], _restore(c["cells"], rows, pl.col(c["id"])), c["hidden"])
        for c in description["columns"]
    )
    return Table(rows.frame, columns, context, ids_used=description["ids_used"], coded=rows)


def _describe(cells: Cells) -> Description:
    match cells:
        case Texts():
            settled = cells.declared or cells.known.inference.settled
            type, habits = cells.type.words if settled else None, asdict(cells.known.habits)
            return {"as": "text", "type": type, "fixed": cells.fixed, "habits": habits, "floating": cells.floating}
        case Numbers():
            return {"as": "number", "digits": cells.digits, "scale": cells.scale}
        case Moments():
            return {"as": "moment", "grain": cells.grain}
        case Blended():
            return {"as": "blend", "values": _describe(cells.values)}
    return {"as": "boolean"}


def _restore(cells: Description, rows: Coding, expr: pl.Expr) -> Cells:
    match cells["as"]:
        case "text":
            declared = DataType.named(cells["type"]) if cells["type"] else None
            habits = Habits(**cells.get("habits", {}))
            evidence = Evidence(rows, expr, None, habits)
            return Texts(expr, declared, cells["fixed"], floating=cells.get("floating", False), evidence=evidence)
        case "number":
            return Numbers(expr, cells["digits"], cells["scale"])
        case "moment":
            return Moments(expr, cells["grain"])
        case "blend":
            return Blended(expr, _restore(cells["values"], rows, expr))
    return Booleans(expr)
