"""The one way in for any file. Its first bytes choose the reader, whatever it is called."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import PrepworkError
from . import delimited, workbooks
from .source import Head, Reading, ReadOptions

EXTENSIONS = ("csv", "tsv", "txt", "psv", "tab", "dat", "xlsx", "xlsm", "xls", "xlsb", "ods")

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNREAD_SIGNATURES = {b"PAR1": "Parquet", b"%PDF": "PDF", b"\x1f\x8b": "gzip", b'{"': "JSON", b"[{": "JSON"}


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except PrepworkError as error:
        raise PrepworkError(f"Cannot read {path}: {error}") from error
    except OSError as error:
        if error.filename != str(path):
            raise
        raise PrepworkError(f"Cannot read {path}: {error.strerror}.") from error


def _is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        start = b"".join(file.read(64).split())
    for signature, format in _UNREAD_SIGNATURES.items():
        if start.startswith(signature):
            raise PrepworkError(f"it is a {format} file, and Prepwork reads delimited text and Excel workbooks.")
    return start.startswith(_WORKBOOK_SIGNATURES)


def stage(path: Path, options: ReadOptions, target: Path) -> Reading:
    """Parse the whole file into the Arrow file `target`."""
    with _naming(path):
        return (workbooks if _is_workbook(path) else delimited).stage(path, options, target)  # type: ignore[no-any-return]


def read_head(path: Path, options: ReadOptions, rows: int) -> Head | None:
    """The first rows, if this kind of file can give them without being read in full."""
    with _naming(path):
        return None if _is_workbook(path) else delimited.read_head(path, options, rows)
