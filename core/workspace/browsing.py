"""Picking files that are already on this machine, or in a store."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..errors import PrepworkError
from ..storage.fence import Fence
from ..storage.patterns import EXTENSIONS, extension, has_wildcards, is_hidden, natural
from ..storage.source import place_of
from ..storage.stores import SCHEME, is_url


@dataclass(frozen=True)
class Folder:
    place: str
    folders: list[str]
    files: list[str]


def typed_place(text: str) -> str:
    """A path as people paste it: Windows copies it in quotes."""
    return place_of(text.strip().strip("\"'") or "~")


def name_of(place: str) -> str:
    return place.rstrip("/").rpartition("/")[2]


def parent_of(place: str) -> str:
    if is_url(place):
        return SCHEME + place.removeprefix(SCHEME).rstrip("/").rpartition("/")[0]
    return Path(place).parent.as_posix()


def names_files(place: str) -> bool:
    """Whether it is a file or a pattern, and no folder to look into."""
    if is_url(place):
        return has_wildcards(place) or extension(place) in EXTENSIONS
    return Path(place).is_file() or (has_wildcards(place) and not Path(place).is_dir())


def listed_folder(place: str, is_folder: Mapping[str, bool]) -> Folder:
    """The folders and the data files, hidden ones aside."""
    shown = sorted((e for e in is_folder if not is_hidden(name_of(e)) and e.rstrip("/") != place), key=natural)
    files = [entry for entry in shown if not is_folder[entry] and extension(entry) in EXTENSIONS]
    return Folder(place, [entry for entry in shown if is_folder[entry]], files)


def browse(place: str, fence: Fence) -> Folder:
    if is_url(place):
        raise PrepworkError("To read from a store, choose Connection above.")
    fence.check(place)
    entries = {}
    try:
        for entry in (entry for entry in Path(place).iterdir() if fence.allows(entry.as_posix())):
            with suppress(OSError):
                entries[entry.as_posix()] = entry.is_dir()
    except OSError as error:
        raise PrepworkError(f"Cannot open {place}: {error.strerror}.") from error
    return listed_folder(place, entries)
