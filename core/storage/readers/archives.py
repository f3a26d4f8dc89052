"""Compressed files and zip archives, which are read as they expand and never unpacked to disk."""

import bz2
import errno
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from ...errors import PrepworkError
from ...matching import did_you_mean
from ...wording import file_size, listed
from ..patterns import NamePattern, data_files, is_hidden, natural

ALWAYS_ALLOWED = 250 * 10**6
MOST_EXPANSION = 200
ZIP = (b"PK\x03\x04", b"PK\x05\x06")
COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\0": lzma.open,
}

_OF_WORKBOOKS = ("[Content_Types].xml", "content.xml", "xl/workbook.xml")


def check_expansion(expanded: int, size: int) -> None:
    if expanded > max(ALWAYS_ALLOWED, size * MOST_EXPANSION):
        raise PrepworkError(
            f"it expands to over {file_size(ALWAYS_ALLOWED)} and over {MOST_EXPANSION} times its size, which is the "
            "limit. If you trust it, unpack it first."
        )


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        NotImplementedError,
        UnicodeError,
        OSError,
    ) as error:
        if isinstance(error, OSError) and error.errno != errno.EINVAL:  # which is a seek to before the file's start
            raise
        raise PrepworkError(f"it is a compressed file or a workbook that is damaged or cut off ({error}).") from None


class _Limited(io.RawIOBase):
    def __init__(self, inner: IO[bytes], size: int) -> None:
        self._inner, self._size = inner, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._inner.readinto(buffer)  # type: ignore[attr-defined]
        except OSError as error:
            raise error if error.errno else EOFError(error) from None
        check_expansion(self._inner.tell(), self._size)
        return count


def expanded(file: IO[bytes], start: bytes, size: int) -> IO[bytes] | None:
    """What is inside, if the file is compressed. It cannot be wound back."""
    opener = next((opener for signature, opener in COMPRESSIONS.items() if start.startswith(signature)), None)
    return cast(IO[bytes], io.BufferedReader(_Limited(opener(file), size))) if opener else None


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return any(name in archive.namelist() for name in _OF_WORKBOOKS)


def members(archive: zipfile.ZipFile, wanted: str | None) -> tuple[list[str], list[str]]:
    """All of its files, and those to read."""
    names = sorted({e.filename for e in archive.infolist() if not (e.is_dir() or is_hidden(e.filename))}, key=natural)
    if wanted is None:
        chosen = data_files(names) or names[: len(names) == 1]
    else:
        chosen = [wanted] if wanted in names else list(filter(NamePattern(f"**/{wanted}").matches, names))
    if not chosen:
        holds = f" It holds {listed(names)}." if names else ""
        raise PrepworkError(f"it has no {wanted or 'data file'} in it.{did_you_mean(wanted or '', names) or holds}")
    if any(archive.getinfo(name).flag_bits & 1 for name in chosen):
        raise PrepworkError("it is protected by a password. Unpack it first.")
    return names, chosen
