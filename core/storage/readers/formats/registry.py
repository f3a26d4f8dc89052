"""What a format declares: how its files start, and what they are called."""

from collections.abc import Callable
from typing import IO, TypeVar

from ...patterns import EXTENSIONS
from ..reading import Keep, Reading

# Takes a file on disk, whatever it came from, and a number of rows after which it may stop.
Reader = Callable[[IO[bytes], Keep, int | None], Reading]
SomeReader = TypeVar("SomeReader", bound=Reader)

_READERS: dict[bytes, Reader] = {}


def file_format(signature: bytes, *extensions: str) -> Callable[[SomeReader], SomeReader]:
    """The extensions only say which files of a folder or an archive are data."""

    def register(reader: SomeReader) -> SomeReader:
        _READERS[signature] = reader
        EXTENSIONS.update(extensions)
        return reader

    return register


def reader_for(start: bytes) -> Reader | None:
    return next((reader for signature, reader in _READERS.items() if start.startswith(signature)), None)
