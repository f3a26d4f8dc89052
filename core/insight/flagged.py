"""The rows that a warning counts."""

import re
from collections.abc import Sequence

import polars as pl

from ..errors import PrepworkError
from ..table import Finding
from .view import View

MOST_ROWS = 1000


def flagged(findings: Sequence[Finding], warning: str) -> View:
    """The first of them, as they were when the step met them."""
    showable = [finding for finding in findings if finding.rows]
    for finding, count in zip(showable, pl.collect_all(finding.count for finding in showable), strict=True):
        if finding.rows and finding.said(count) == warning:
            rows = finding.rows()
            return View(rows.with_rows(rows.frame.head(MOST_ROWS)))
    raise PrepworkError("These rows cannot be shown: the data has changed since, or the warning is about no rows.")


def counts_rows(warning: str) -> bool:
    """Whether it is worth offering to show them. A note from reading a file has named its rows already."""
    return bool(re.search(r"\b\d[\d,]* rows?\b", warning)) and not re.search(r": row \d", warning)
