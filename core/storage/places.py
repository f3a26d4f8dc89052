"""Where a source's files are: a file, a folder or a pattern, on this machine or in an object store."""

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import IO, Any

from ..errors import PrepworkError, SourceMissingError
from ..wording import listed
from .connections import Connection
from .patterns import EXTENSIONS, NamePattern, data_files, extension, has_wildcards, is_hidden, natural
from .stores import is_url, store

MOST_FILES = 20_000

_MOST_LOOKED_AT = 200_000
_LISTING_SECONDS = 60


@dataclass(frozen=True)
class Status:
    size: int
    modified: float
    version: str  # changes whenever the content may have


@dataclass(frozen=True)
class File:
    location: str  # with forward slashes on Windows too
    parts: Mapping[str, str] = field(default_factory=dict)  # of its name, which become columns
    notes: tuple[str, ...] = ()
    connection: Connection | None = None
    listed: Status | None = None  # in a store

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]

    def status(self) -> Status:
        if self.listed:
            return self.listed
        path = Path(self.location)
        if not path.is_file():
            problem = "is not a plain file" if path.exists() else "is missing: it was moved, renamed or deleted"
            raise SourceMissingError(f"The source {path} {problem}.")
        found = path.stat()
        return Status(found.st_size, found.st_mtime, f"{path.resolve()} {found.st_mtime_ns} {found.st_ctime_ns}")

    def status_now(self) -> Status:
        """A store is asked again."""
        return _list_store.__wrapped__(self.location, 1, self.connection, None)[""] if self.listed else self.status()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.listed:
            with store(self.location, self.connection) as files, files.open(self.location, block_size=1 << 22) as file:
                yield file
        else:
            with Path(self.location).open("rb") as file:
                yield file


@dataclass(frozen=True)
class Place:
    text: str
    connection: Connection | None = None

    @cached_property
    def _split(self) -> tuple[str, str]:
        """What exists, and the pattern below that. A name is itself if there is such a file, whatever it looks like."""
        names, kept = self.text.rstrip("/").split("/"), 0
        while kept < len(names) and (not has_wildcards(names[kept]) or self._exists("/".join(names[: kept + 1]))):
            kept += 1
        return "/".join(names[:kept]) or "/", "/".join(names[kept:])

    def _exists(self, location: str) -> bool:
        return not is_url(location) and os.path.lexists(location)

    @property
    def is_one_file(self) -> bool:
        return not self._split[1] and not (self.text.endswith("/") if is_url(self.text) else Path(self.text).is_dir())

    def files(self, as_of: str = "") -> list[File]:
        """A store is asked once a minute for each `as_of`, since every repaint would wait for it."""
        base, pattern = self._split[0], NamePattern(self._split[1] or "*")
        found: Mapping[str, Status | None]
        if is_url(base):
            found = _list_store(base, pattern.depth, self.connection, (as_of, time.time() // _LISTING_SECONDS))
        else:
            found = {"": None} if self.is_one_file else dict.fromkeys(_list_folder(Path(base), pattern.depth))
        if "" in found:
            return [File(base, connection=self.connection, listed=found[""])]
        names = sorted((name for name in found if not is_hidden(name) and pattern.matches(name)), key=natural)
        chosen = names if self._split[1] else data_files(names)
        if not chosen:
            raise SourceMissingError(f"No file {'matches' if self._split[1] else 'to read is at'} {self.text}.")
        if len(chosen) > MOST_FILES:
            raise PrepworkError(f"{self.text} matches {len(chosen):,} files, and the limit is {MOST_FILES:,}.")
        left_out = sorted(name for name in set(names) - set(chosen) if extension(name))
        notes = {chosen[0]: [f"beside it, left out as not data: {listed(left_out)}."]} if left_out else {}
        for name in filter(pattern.is_ambiguous, chosen):
            taken = listed(f'{part} is "{text}"' for part, text in (pattern.parts(name) or {}).items())
            notes.setdefault(name, []).append(f"its name fits the pattern in several ways. As it was read, {taken}.")
        return [
            File(f"{base.rstrip('/')}/{n}", pattern.parts(n) or {}, tuple(notes.get(n, ())), self.connection, found[n])
            for n in chosen
        ]

    def would_read(self, location: str) -> bool:
        """Whether a file written there would be read as part of this, links followed."""
        base, pattern = self._split
        if is_url(location) != is_url(base):
            return False
        pairs = {(location, base)}
        if not is_url(location):
            target, real = Path(location), Path(base).resolve().as_posix()
            pairs |= {(path.as_posix(), real) for path in (target.resolve(), target.parent.resolve() / target.name)}
        for written, folder in pairs:
            name = written.removeprefix(folder.rstrip("/") + "/")
            is_data = name != written and not is_hidden(name) and (pattern or extension(name) in EXTENSIONS)
            if written == folder or (is_data and NamePattern(pattern or "*").matches(name)):
                return True
        return False


def _list_folder(base: Path, depth: int | None) -> Iterator[str]:
    """A folder that cannot be opened is an error: its files would be missed in silence."""

    def refuse(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            raise PrepworkError(f"Cannot open {error.filename}: {error.strerror}.")

    seen, entries = set(), 0
    for folder, inner, names in os.walk(base, onerror=refuse, followlinks=True):
        above, real = Path(folder).relative_to(base).parts, Path(folder).resolve()
        inner[:] = [] if real in seen or len(above) + 1 == depth else [name for name in inner if not is_hidden(name)]
        if (entries := entries + len(names) + len(inner)) > _MOST_LOOKED_AT:
            raise PrepworkError(f"{base} holds over {_MOST_LOOKED_AT:,} files. Start the pattern in a deeper folder.")
        if real not in seen:
            yield from ("/".join([*above, name]) for name in names)
        seen.add(real)


@lru_cache(maxsize=256)
def _list_store(base: str, depth: int | None, connection: Connection | None, _when: object) -> dict[str, Status]:
    """By their names below `base`. If it is a file itself, that has the empty name."""
    with store(base, connection) as files:
        key, itself = base.partition("://")[2], files.info(base)
        found: dict[str, Any] = (
            {key: itself} if itself["type"] == "file" else files.find(base, maxdepth=depth, detail=True)
        )
    return {
        name.removeprefix(key).lstrip("/"): Status(
            info["size"], info["LastModified"].timestamp(), f"{name} {info['ETag']}"
        )
        for name, info in found.items()
        if not name.endswith("/")
    }
