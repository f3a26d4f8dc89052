"""The one way in for any file. Its first bytes choose the reader, whatever it is called."""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ...errors import PrepworkError
from ...wording import listed
from ..options import FIXED, ReadOptions
from ..places import File
from . import archives, delimited, fixed_width, records
from .dialects import sniff
from .formats import reader_for
from .reading import Keep, Reading
from .text import Text

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Open it in a spreadsheet, and save it as .xlsx or .csv."
_NOT_READ = {
    rb"%PDF": "it is a PDF document, not a table.",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "it is a picture, not a table.",
    rb"SQLite format 3": "it is an SQLite database. Add it as a connection, and choose a table.",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|(?s:.{257})ustar[\0 ]": "it is an archive other than zip. Unpack it first.",
    rb"\{\\rtf": "it is a text document, not a table.",
}
_MARKUP = re.compile(rb"\s*(?:<(?:\?xml|!doctype|html|head|body|table|meta|style|div)\b|MIME-Version:)", re.IGNORECASE)


def read(file: File, options: ReadOptions, keep: Keep, most: int | None) -> Iterator[Reading]:
    size = file.status().size
    try:
        with file.open() as content, archives.naming_damage():
            for reading in _read(content, size, options, keep, most, depth=0):
                if not reading.complete and not reading.estimate:
                    reading.estimate = round(reading.rows * size / max(content.tell(), 1))
                yield reading
    except PrepworkError as error:
        raise PrepworkError(f"Cannot read {file.location}: {error}") from error
    except OSError as error:
        if not error.filename or str(error.filename).replace("\\", "/") != file.location:
            raise
        raise PrepworkError(f"Cannot read {file.location}: {error.strerror}.") from error


def is_read_from_disk(file: IO[bytes]) -> bool:
    return reader_for(_start(file)) is not None


def is_packed(file: IO[bytes]) -> bool:
    return _start(file).startswith((*archives.COMPRESSIONS, *archives.ZIP, _OLD_WORKBOOK))


def _read(
    file: IO[bytes], size: int, options: ReadOptions, keep: Keep, most: int | None, depth: int
) -> Iterator[Reading]:
    start = file.peek(512) if isinstance(file, io.BufferedReader) else _start(file)
    for signature, why in _NOT_READ.items():
        if re.match(signature, start):
            raise PrepworkError(why)
    if inner := archives.expanded(file, start, size):
        _check_depth(depth)
        yield from _read(inner, size, options, keep, most, depth + 1)
    elif reader := reader_for(start):
        with _on_disk(file, needed=depth > 0) as whole:
            yield reader(whole, keep, most)
    elif start.startswith((*archives.ZIP, _OLD_WORKBOOK)):
        with _on_disk(file, needed=depth > 0) as whole:
            yield from _read_container(whole, size, options, keep, most, depth)
    else:
        yield _read_text(Text(file, options.encoding), options, keep, most)


def _read_container(
    file: IO[bytes], size: int, options: ReadOptions, keep: Keep, most: int | None, depth: int
) -> Iterator[Reading]:
    from . import workbooks  # few runs need it

    if _start(file).startswith(archives.ZIP):
        with zipfile.ZipFile(file) as archive:
            archives.check_expansion(sum(entry.file_size for entry in archive.infolist()), size)
            if not archives.is_workbook(archive):
                _check_depth(depth)
                yield from _read_members(archive, size, options, keep, most, depth)
                return
    yield from workbooks.read(file, options, keep)


def _read_members(
    archive: zipfile.ZipFile, size: int, options: ReadOptions, keep: Keep, most: int | None, depth: int
) -> Iterator[Reading]:
    names, chosen = archives.members(archive, options.member)
    notes = []
    if options.member is None and len(names) > 1:
        left_out = [name for name in names if name not in chosen]
        notes = [f"it is stacked with the rest of its archive: {listed(chosen[1:])}."] * (len(chosen) > 1)
        notes += [f"beside it, left out as not data: {listed(left_out)}."] * bool(left_out)
    for name in chosen:
        try:
            with archive.open(name) as member:
                for reading in _read(member, size, options, keep, most, depth + 1):
                    reading.members, reading.found = names, reading.found.but(member=name)
                    reading.notes, notes = reading.notes + notes, []
                    if not reading.complete and not reading.estimate:
                        reading.estimate = round(reading.rows * archive.getinfo(name).file_size / max(member.tell(), 1))
                    yield reading
        except PrepworkError as error:
            raise PrepworkError(f"in {name}, {error}") from error


def _read_text(text: Text, options: ReadOptions, keep: Keep, most: int | None) -> Reading:
    if not (options.separator or options.widths):
        if records.START.match(text.first):
            return records.read(text, options, keep, most)
        if _MARKUP.match(text.first):
            raise PrepworkError(f"it is a web page or XML, whatever its name says. {_SAVE_AGAIN}")
    start = delimited.start_of(text, options.quotes)
    if options.widths or options.separator == FIXED:
        widths = options.widths or fixed_width.find_widths(start, surely=True)
        return fixed_width.read(text, widths, options, keep, most)
    dialect = sniff(start, options)
    if not (options.separator or dialect.is_delimited) and (widths := fixed_width.find_widths(start, surely=False)):
        return fixed_width.read(text, widths, options, keep, most)
    return delimited.read(text, dialect, options.quotes, keep, most)


def _check_depth(depth: int) -> None:
    if depth > 1:
        raise PrepworkError("it is an archive in an archive in an archive. Unpack it first.")


def _start(file: IO[bytes]) -> bytes:
    file.seek(0)
    start = file.read(512)
    file.seek(0)
    return start


@contextmanager
def _on_disk(file: IO[bytes], *, needed: bool) -> Iterator[IO[bytes]]:
    """For formats that are read from their end."""
    if not needed and isinstance(file, io.BufferedReader):
        file.seek(0)
        yield file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy
