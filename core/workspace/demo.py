"""A flow on made-up, messy orders, so that a newcomer has something real to look at."""

import csv
import io
from datetime import date, timedelta
from random import Random

from .datasets import Dataset
from .workspace import Workspace

_CLEAN = """\
deduplicate
delete row: LOWER(status) == 'cancelled'
set col: region value: PROPER(TRIM(region))
split col: product on: ' - ' as: 'category', 'item'
set col: channel value: FILL(channel) group: store order: order_id
derive value: ROUND(quantity * unit_price, 2) as: 'total'
derive value: DATEFORMAT(ordered, 'yyyy-MM') as: 'month'"""
_SUMMARISE = """\
aggregate group: month, region value: SUM(total), COUNT() as: 'revenue', 'orders'
sort order: month, region"""

_PRODUCTS = {
    "Garden - Hose": 24.9,
    "Garden - Rake": 17.5,
    "Kitchen - Kettle": 39.99,
    "Kitchen - Knife set": 119.0,
    "Office - Desk": 1249.0,
    "Office - Lamp": 45.25,
}
_STORES = {"007": "north", "012": "north", "031": "south", "044": "east", "058": "west", "120": "west"}


def messy_orders(rows: int = 2400) -> bytes:
    """With leading zeros, stray spaces, mixed case, day-first dates, money as text, gaps, n/a and repeated rows."""
    random, text = Random(7), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["order_id", "ordered", "store", "region", "channel", "product", "quantity", "unit_price", "status"]
    )
    for number in range(rows):
        store, product = random.choice(list(_STORES)), random.choice(list(_PRODUCTS))
        region = _STORES[store]
        row = [
            10_001 + number,
            f"{date(2026, 1, 2) + timedelta(days=number * 178 // rows):%d/%m/%Y}",
            store,
            random.choice([region.title(), region.title(), region, region.upper(), f" {region.title()} "]),
            ("online" if store < "040" else "counter") if number < 30 or random.random() < 0.7 else "",
            product,
            "n/a" if random.random() < 0.015 else random.randint(1, 12),
            f"${_PRODUCTS[product]:,.2f}",
            random.choices(["shipped", "open", "Cancelled", "cancelled", ""], [70, 15, 3, 6, 6])[0],
        ]
        writer.writerows([row] * (2 if random.random() < 0.02 else 1))
    return text.getvalue().encode()


def load_demo(workspace: Workspace) -> Dataset:
    """Returns the dataset to open first."""
    upload = workspace.sources.receive("orders.csv", io.BytesIO(messy_orders()))
    orders, flow = workspace.sources.add(upload, folder="Demo"), workspace.flows.create("Demo: shop orders")
    clean = workspace.datasets.wrangle(orders.id, flow.id, "Clean orders")
    summary = workspace.datasets.wrangle(clean.id, flow.id, "Revenue by month")
    for dataset, steps in ((clean, _CLEAN), (summary, _SUMMARISE)):
        editor = workspace.edit(dataset.id)
        for step in steps.splitlines():
            editor.add(step)
    return clean
