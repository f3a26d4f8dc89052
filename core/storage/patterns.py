"""Paths that stand for many files: `sales_{region}_*.csv`, `2026/**/*.xlsx`, or a folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from ..errors import PrepworkError

# Each format in readers/formats/ adds its own.
EXTENSIONS = {
    *("csv", "tsv", "psv", "tab", "xlsx", "xlsm", "xls", "xlsb", "ods", "json", "jsonl", "ndjson"),
    *("gz", "bz2", "xz", "zip", "txt", "dat", "prn"),
}

_PROSE = ("txt",)  # beside other data, most likely a read-me
_WILDCARD = re.compile(r"(\*\*/|\*|\?|\{[^{}/]+\})")
_MOST_WILDCARDS = 8


def has_wildcards(place: str) -> bool:
    return bool(_WILDCARD.search(place))


def is_hidden(name: str) -> bool:
    """Also what Excel leaves beside an open workbook, and macOS in an archive."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in name.split("/"))


def extension(name: str) -> str:
    return PurePosixPath(name).suffix.lower().lstrip(".")


def data_files(names: Sequence[str]) -> list[str]:
    """Those of a folder's or an archive's files that are meant when all of it is named."""
    known = [name for name in names if extension(name) in EXTENSIONS]
    return [name for name in known if extension(name) not in _PROSE] or known


def natural(name: str) -> list[str | int]:
    """A sort key that puts week 2 before week 10."""
    return [int(piece) if place % 2 else piece for place, piece in enumerate(re.split("([0-9]+)", name.casefold()))]


@dataclass(frozen=True)
class NamePattern:
    """Letter case does not count, so that `MAY.CSV` is not missed."""

    text: str

    def __post_init__(self) -> None:
        if len(self._pieces) // 2 > _MOST_WILDCARDS:
            raise PrepworkError(f"{self.text} has more than {_MOST_WILDCARDS} wildcards.")

    @cached_property
    def _pieces(self) -> list[str]:
        return _WILDCARD.split(re.sub(r"\*\*+(?!/)", "*", self.text))

    @property
    def depth(self) -> int | None:
        return None if "**/" in self.text else self.text.count("/") + 1

    def _match(self, name: str, reluctance: str) -> re.Match[str] | None:
        meanings = {"**/": "(?:.*/)?", "*": f"[^/]*{reluctance}", "?": "[^/]"}
        regex = "".join(
            meanings.get(piece, f"([^/]+{reluctance})") if place % 2 else re.escape(piece)
            for place, piece in enumerate(self._pieces)
        )
        return re.fullmatch(regex, name, re.IGNORECASE | re.DOTALL)

    def parts(self, name: str) -> dict[str, str] | None:
        """The text of each `{part}`, or None if the name does not match. Earlier parts take as much as they can."""
        match, names = self._match(name, ""), [piece[1:-1] for piece in self._pieces[1::2] if piece[0] == "{"]
        return dict(zip(names, match.groups(), strict=True)) if match else None

    def matches(self, name: str) -> bool:
        return self.parts(name) is not None

    def is_ambiguous(self, name: str) -> bool:
        return len({match.groups() for reluctance in ("", "?") if (match := self._match(name, reluctance))}) > 1
