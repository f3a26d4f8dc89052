"""What an imported dataset points at."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from uuid import uuid4

from ..errors import PrepworkError
from ..variables import Variables, filled
from .connections import Connection, Connections
from .fence import Fence
from .options import ReadOptions
from .places import File, Place
from .readers import files
from .readers.reading import Keep, Reading
from .stores import check_url, is_url

PathLike = str | os.PathLike[str]

DATABASE = "db://"


def place_of(given: PathLike, under: PathLike = ".") -> str:
    """A URL as it is, and a path in full with forward slashes."""
    if is_url(text := os.fspath(given)):
        return text
    return Path(os.path.abspath(Path(under, Path(text).expanduser()))).as_posix()  # noqa: PTH100


@dataclass(frozen=True)
class Source:
    """Files that are stacked by column name; or, as the options say, a table or a query in a database."""

    places: tuple[str, ...]
    options: ReadOptions
    connections: Connections
    imported: datetime | None = None
    # A database cannot say whether it has changed. What was fetched serves only those who ask with the same token.
    as_of: str = field(default_factory=lambda: uuid4().hex, compare=False)
    variables: Variables = field(default_factory=dict)  # for its places
    fence: Fence = field(default_factory=Fence, compare=False)

    def __post_init__(self) -> None:
        if bool(self.places) == self.options.is_database:
            raise PrepworkError("Name at least one file to read, or else a table or a query in a database.")
        for place in filter(is_url, self.places):
            check_url(place)

    @cached_property
    def connection(self) -> Connection | None:
        return self.connections.get(self.options.connection) if self.options.connection else None

    @property
    def is_remote(self) -> bool:
        return self.options.is_database or any(map(is_url, self.places))

    @cached_property
    def files(self) -> Sequence[File]:
        """Those that match now. A database stands as one file."""
        if self.options.is_database:
            return [File(f"{DATABASE}{self.options.connection}/{self.options.table or 'query'}")]
        found: list[File] = []
        for text in (filled(place, self.variables) for place in self.places):
            place = Place(text, self.connection if is_url(text) else None)
            self.fence.check(text, place.connection)
            seen = set() if place.is_one_file else {file.location for file in found}  # patterns may overlap
            for file in (file for file in place.files(self.as_of) if file.location not in seen):
                self.fence.check(file.location, place.connection, named=f"A file that {text} leads to")
                found.append(file)
        return found

    @property
    def present(self) -> Sequence[File]:
        """Its files, or none where they cannot be found."""
        with suppress(PrepworkError):
            return self.files
        return []

    def without_files(self) -> "Source":
        """For another machine, which is told each file to read, and may lack this one's list of connections."""
        alone = replace(self)
        vars(alone)["connection"] = self.connection
        return alone

    def identity(self, file: File) -> object:
        """Changes whenever the content may have."""
        return repr((self.connection, self.as_of) if self.options.is_database else file.status())

    def read(self, file: File, keep: Keep, most: int | None = None) -> Iterator[Reading]:
        """Each table in one of its files. Given `most`, a reader may stop once it has that many rows."""
        if self.connection and self.options.is_database:
            from .databases.reading import read  # SQLAlchemy is slow to import

            return iter([read(self.connection, self.options, keep, most)])
        return files.read(file, self.options, keep, most)
