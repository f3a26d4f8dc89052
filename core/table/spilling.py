"""Staying within memory. Polars spills sorts and joins to disk; work on groups is done in parts here."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path

import polars as pl

from ..errors import PrepworkError
from .sites import site

PLACE = "place among all"

_SETTING, _USUAL_MB, _LEAST_MB = "PREPWORK_MEMORY_MB", 2500, 10
_POLARS_SHARE = 0.4  # it passes its own budget by about as much again


def _budget_mb() -> int:
    given = os.environ.get(_SETTING) or str(_USUAL_MB)
    if not given.isdecimal() or int(given) < _LEAST_MB:
        raise PrepworkError(f'{_SETTING} must be a whole number of megabytes, {_LEAST_MB} or more, and is "{given}".')
    return int(int(given) * _POLARS_SHARE)


def parts_for(size: int) -> int:
    """Into how many parts to cut work that would take so many bytes. On a cluster it is in parts already."""
    return size // (_budget_mb() * 10**6) + 1 if site().is_here else 1


def spill_into(folder: Path) -> None:
    """It holds for all of this process's queries."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    wanted = {"POLARS_OOC_MEMORY_BUDGET_MB": str(_budget_mb()), "POLARS_OOC_SPILL_DIR": str(folder)}
    if not wanted.items() <= os.environ.items():
        room = shutil.disk_usage(folder).free // 10**6
        os.environ.update(wanted, POLARS_OOC_DISK_BUDGET_MB=str(room * 9 // 10))  # else a full disk is a panic
        pl.Config.reload_env_vars()


def clear_spills(folder: Path | None = None, process: int | None = None) -> None:
    """Of a process that ends without clearing up after itself; by default this one."""
    if base := folder or os.environ.get("POLARS_OOC_SPILL_DIR"):
        shutil.rmtree(Path(base, str(process or os.getpid())), ignore_errors=True)


class Scratch:
    """Files that last as long as the tables that read them."""

    @cached_property
    def _folder(self) -> Path:
        # Polars clears the folders of processes that have ended, even if they were killed.
        own = Path(os.environ.get("POLARS_OOC_SPILL_DIR") or tempfile.gettempdir(), str(os.getpid()))
        own.mkdir(mode=0o700, parents=True, exist_ok=True)
        weakref.finalize(self, shutil.rmtree, folder := tempfile.mkdtemp(dir=own), ignore_errors=True)
        return Path(folder)

    def in_parts(
        self,
        frame: pl.LazyFrame,
        groups: Sequence[pl.Expr],
        parts: int,
        compute: Callable[[pl.LazyFrame], pl.LazyFrame],
    ) -> pl.LazyFrame:
        """For a computation that looks only within groups. Its rows have a PLACE, which gives their order."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        part = pl.struct(key.alias(str(n)) for n, key in enumerate(groups)).hash() % parts
        given = frame.with_row_index(PLACE)
        files = pl.PartitionBy(folder / "given", key={"part": part}, include_key=False, approximate_bytes_per_file=None)
        given.sink_ipc(files, mkdir=True)
        found: list[Path] = []
        for own in (folder / "given").glob("*"):
            found.append(folder / f"{len(found)}.arrow")
            compute(pl.scan_ipc(sorted(own.iterdir()), glob=False, hive_partitioning=False)).sink_ipc(found[-1])
            shutil.rmtree(own)
        if not found:
            return compute(given).drop(PLACE)
        pl.scan_ipc(found, glob=False).sort(PLACE).drop(PLACE).sink_ipc(folder / "all.arrow")
        return pl.scan_ipc(folder / "all.arrow", glob=False)


def needed(frame: pl.LazyFrame, exprs: Iterable[pl.Expr]) -> pl.LazyFrame:
    """The columns that these read."""
    return frame.select(dict.fromkeys(name for expr in exprs for name in expr.meta.root_names()).keys())
