"""Bounded caches, on disk and in memory. A key hashes all that its value depends on, so nothing is ever invalidated."""

import json
import os
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

import polars as pl

from ..storage.atomic import replacing

FLEETING = ".fleeting"  # the ending of what nobody will ask for again once it is out of use

_IN_USE_SECONDS = 3600
_SEALED = 1_000_000_000  # each file's modification time, until something else writes to it

Value = TypeVar("Value")


@cache
def engine_version() -> str:
    """A hash of the code itself, so that no change to it can meet a result from before."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return blake2b(b"".join(file.read_bytes() for file in files)).hexdigest() + pl.__version__


def digest(*parts: object) -> str:
    return blake2b(json.dumps(parts, default=str).encode(), digest_size=16).hexdigest()


def key_of(*parts: object) -> str:
    return digest(engine_version(), *parts)


class DiskCache:
    """A folder that can be deleted at any time, and that only its owner can read."""

    def __init__(self, folder: Path, budget: int, protected_seconds: int = _IN_USE_SECONDS) -> None:
        self.folder, self._budget, self._protected_seconds = folder, budget, protected_seconds
        self._held = self._unpruned = 0

    def find(self, name: str) -> Path | None:
        """None also if it was changed since it was added."""
        path = self.folder / name
        with suppress(FileNotFoundError):
            if path.stat().st_mtime == _SEALED:
                os.utime(path, (time.time(), _SEALED))
                return path
        return None

    @contextmanager
    def adding(self, name: str) -> Iterator[Path]:
        self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with replacing(self.folder / name, durable=False) as draft:
            yield draft
            os.utime(draft, (time.time(), _SEALED))
        self._unpruned += 1
        if self._unpruned * 100 > self._held:  # a look at every file after each new one would be quadratic
            self._prune()

    def purge(self, prefix: str = "") -> None:
        for path in self.folder.glob(f"{prefix}*"):
            with suppress(OSError):  # Windows keeps a file that is being read
                path.unlink()

    def _prune(self) -> None:
        """Least recently used first, sparing what a running job may still read."""
        files = []
        for entry in os.scandir(self.folder):
            with suppress(FileNotFoundError):
                found = entry.stat()
                files.append((max(found.st_atime, found.st_mtime), found.st_size, Path(entry.path)))
        self._held, self._unpruned = len(files), 0
        excess = sum(size for _, size, _ in files) - self._budget
        for used, size, path in sorted(files):
            abandoned = path.suffix in (".part", FLEETING) and used < time.time() - _IN_USE_SECONDS
            if abandoned or (excess > 0 and used < time.time() - self._protected_seconds):
                with suppress(OSError):
                    path.unlink()
                excess -= size


class MemoryCache(Generic[Value]):
    def __init__(self, budget: int) -> None:
        self._budget, self._used = budget, 0
        self._values: OrderedDict[str, tuple[Value, int]] = OrderedDict()
        self._lock = Lock()

    def find(self, key: str) -> Value | None:
        with self._lock:
            if key not in self._values:
                return None
            self._values.move_to_end(key)
            return self._values[key][0]

    def add(self, key: str, value: Value, size: int) -> None:
        with self._lock:
            self._used += size - self._values.pop(key, (value, 0))[1]
            self._values[key] = value, size
            while self._used > self._budget and len(self._values) > 1:
                self._used -= self._values.popitem(last=False)[1][1]

    def purge(self) -> None:
        with self._lock:
            self._values.clear()
            self._used = 0
