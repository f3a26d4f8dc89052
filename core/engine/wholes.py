"""Whole datasets for the Transformer. A join must match a sample against all of the other side, or miss most keys."""

from copy import copy
from dataclasses import replace
from pathlib import Path

import polars as pl

from ..recipes.recipe import Entry
from ..steps.hide import Show
from ..steps.selectors import Like
from ..storage import writers
from ..table import Table
from .cache import DiskCache, MemoryCache
from .keys import Keys
from .lineage import Lineage
from .runs import Run
from .staging import Staging
from .stepping import context_for

_DISK_BUDGET = 10 * 10**9
_TABLES_KEPT = 8


class Wholes:
    def __init__(self, folder: Path, staging: Staging, user: str) -> None:
        self._staging, self._user = staging, user
        self._disk = DiskCache(folder, _DISK_BUDGET)
        self._tables: MemoryCache[Table] = MemoryCache(_TABLES_KEPT)  # lazy, but they remember what was measured

    def for_user(self, user: str) -> "Wholes":
        own = copy(self)
        own._user = user
        return own

    def key(self, lineage: Lineage) -> str:
        return Keys(context_for(lineage, self._user)).along(lineage)[-1]

    def table(self, lineage: Lineage) -> Table:
        """A recipe's result is stored once. A source with no steps is read from its staged copy."""
        key = self.key(lineage)
        table = self._tables.find(key)
        has_steps = any(isinstance(node, Lineage) and node.recipe.entries for node in lineage.walk())
        if table is None or (has_steps and not self._disk.find(key)) or not _can_be_read(table):
            if not has_steps:
                table = Run(lineage, self._staging, user=self._user).table
            else:
                if not self._disk.find(key):
                    with self._disk.adding(key) as draft:
                        Run(lineage, self._staging, user=self._user).store(draft)
                table = writers.read_table(self._disk.folder / key)
            self._tables.add(key, table, 1)
        return table

    def before(self, lineage: Lineage, index: int) -> Table:
        """What a step is given, hidden columns too."""
        start = lineage.before(index)
        shown = (Entry(Show(col=(Like("*"),))),) if start.recipe.entries else ()
        return self.table(replace(start, recipe=replace(start.recipe, entries=start.recipe.entries + shown)))

    def purge(self) -> None:
        self._tables.purge()
        self._disk.purge()


def _can_be_read(table: Table) -> bool:
    """The cache may have been deleted or damaged since."""
    try:
        table.frame.head(1).collect()
    except (OSError, pl.exceptions.PolarsError):
        return False
    return True
