"""Bytes to blocks of whole lines in UTF-8, so that no file needs to fit in memory."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from ...errors import PrepworkError

LONGEST_LINE = 50_000_000

_FIRST_BLOCK, _LARGEST_BLOCK = 1 << 20, 1 << 24
_AS_IT_IS = ("ascii", "utf-8", "utf-8-sig")
_USUAL = 2.5  # how much likelier Windows-1252 is than a few accents can show
_CONTEXT = 2000  # bytes before the first accent that help to tell its encoding


class Text:
    """As long as a file is plain ASCII, its encoding is open: the first accent may be on the last line."""

    def __init__(self, file: IO[bytes], encoding: str | None, *, starts: bool = True) -> None:
        self._file, self._given = file, encoding
        self.encoding = encoding or "ascii"
        self.ended = False  # the last block has been handed out
        self._blocks = self._cut()
        self.first = next(self._blocks).removeprefix(codecs.BOM_UTF8 * starts)

    def __iter__(self) -> Iterator[bytes]:
        """The blocks after the first."""
        return self._blocks

    @property
    def notes(self) -> list[str]:
        if self._given or self.encoding.startswith(("ascii", "utf")):
            return []
        return [f"it is not UTF-8, and was read as {self.encoding}. If accents look wrong, set the encoding."]

    def _cut(self) -> Iterator[bytes]:
        rest, size, decoder = b"", _FIRST_BLOCK, None
        while not self.ended:
            data = self._read(size)
            self.ended = len(data) < size
            if self.encoding == "ascii" and not self._given and (not data.isascii() or b"\0" in data[:_CONTEXT]):
                self.encoding = self._detect(data)
            size = min(size * 4, _LARGEST_BLOCK)
            if self.encoding not in _AS_IT_IS:
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                with self._decoding(data):
                    data = decoder.decode(data, self.ended).encode()
            end = len(data) if self.ended else data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1
            block, rest = (rest + data[:end], data[end:]) if end or self.ended else (b"", rest + data)
            if len(rest) > LONGEST_LINE:
                raise PrepworkError(f"it has a line of more than {LONGEST_LINE:,} characters, which is the limit.")
            if not decoder and not block.isascii():
                with self._decoding(block):
                    block.decode()
            if block or self.ended:
                yield block

    def _read(self, size: int) -> bytes:
        """On to the end of the line, where that can be found ahead: it spares copying the block."""
        if isinstance(self._file, io.BufferedReader) and self._file.seekable():
            start = self._file.tell()
            self._file.seek(size, io.SEEK_CUR)
            size += len(self._file.readline(1 << 16))
            self._file.seek(start)
        return self._file.read(size)

    @contextmanager
    def _decoding(self, data: bytes) -> Iterator[None]:
        try:
            yield
        except UnicodeError as error:
            before = data[: getattr(error, "start", 0)][-60:].decode(self.encoding, "ignore").splitlines()[-1:]
            place = f'after "{before[0]}"' if before else "from its start"
            raise PrepworkError(f"it is not {self.encoding} text {place}. Set the encoding.") from None

    def _detect(self, data: bytes) -> str:
        import chardet  # slow to import, and plain ASCII has no need of it

        accent = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
        start = max((accent.start() if accent else 0) - _CONTEXT, 0) // 4 * 4  # keeps UTF-16 in step
        era = chardet.EncodingEra.MODERN_WEB
        guesses = chardet.detect_all(data[start:], ignore_threshold=True, encoding_era=era, compat_names=False)
        best = max(guesses, key=lambda guess: guess["confidence"] * (_USUAL if guess["encoding"] == "cp1252" else 1))
        if best["encoding"]:
            return best["encoding"]
        raise PrepworkError("it is neither text nor any other kind of table that Prepwork reads.")
