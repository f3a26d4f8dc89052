"""Where a result goes: a file on this machine or in a store, or a table in a database."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from ..errors import PrepworkError
from ..table import Table
from ..variables import Variables, filled, in_path
from . import writers
from .atomic import clear_drafts, replacing
from .connections import Connection, Connections
from .fence import Fence
from .places import Place
from .settings import Settings
from .source import PathLike, Source, place_of
from .stores import check_url, is_url, store


class Output(Settings):
    path: str = ""  # its ending names the format
    for_spreadsheets: bool = False
    connection: str | None = None
    table: str | None = None
    mode: Literal["create", "replace", "append", "upsert"] = "create"
    keys: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if bool(self.path) == bool(self.table) or (self.table and not self.connection):
            raise PrepworkError("An output needs a path, or else a connection and a table.")
        if self.path and (self.mode not in ("create", "replace") or self.keys):
            raise PrepworkError("A file is always replaced. Append, upsert and keys are for tables.")
        if self.mode == "upsert" and not self.keys:
            raise PrepworkError("An upsert needs the key columns by which rows are matched.")
        if self.path:
            writers.format_of(self.path)
        if is_url(self.path):
            check_url(self.path)
        return self

    def __str__(self) -> str:
        return self.path or f"{self.table} in {self.connection}"

    def resolved(self, variables: Variables, under: PathLike = ".") -> "Output":
        return self.but(path=place_of(filled(self.path, variables), under)) if self.path else self

    def connection_in(self, connections: Connections) -> Connection | None:
        return connections.get(self.connection) if self.connection else None

    @property
    def is_csv(self) -> bool:
        """Or the like: a file that is written row by row, with no look at the whole."""
        return bool(self.path) and self.format in ("csv", "tsv", "spreadsheet.csv")

    @property
    def replaces(self) -> bool:
        return bool(self.path) or self.mode == "replace"

    @property
    def for_rejects(self) -> "Output | None":
        """Beside a file."""
        path = self.path.rpartition(".")[0] + ".rejects.csv"
        return (
            Output(path=path, for_spreadsheets=self.for_spreadsheets, connection=self.connection) if self.path else None
        )

    @property
    def is_local(self) -> bool:
        return bool(self.path) and not is_url(self.path)

    @property
    def format(self) -> writers.Format:
        format = writers.format_of(self.path)
        return "spreadsheet.csv" if format == "csv" and self.for_spreadsheets else format


def check(output: Output, sources: Iterable[Source], connections: Connections, *, rejects: bool = False) -> None:
    """Refuses an output that cannot be written, or that would change what one of the sources reads."""
    sources = list(sources)
    if rejects and output.for_rejects:
        check(output.for_rejects, sources, connections)
    if output.is_local:
        _check_local(Path(output.path))
    connection = output.connection_in(connections)
    for source in sources:
        if output.table and connection and source.options.is_database and source.connection:
            from .databases.overlap import reads_table  # SQLAlchemy is slow to import

            if reads_table(source.connection, source.options, connection, output.table):
                raise PrepworkError(f"Cannot write {output}: it is a source, and sources are never changed.")
        elif output.path and not source.options.is_database:
            _check_not_in(output.path, source)


def check_bounds(output: Output, fence: Fence) -> None:
    for file in (output, output.for_rejects):
        if file and file.path:
            fence.check(file.path, file.connection)


def _check_not_in(location: str, source: Source) -> None:
    path = Path(location)
    files = [] if is_url(location) or source.is_remote or not path.exists() else source.present
    if (
        any(Path(file.location).exists() and path.samefile(file.location) for file in files)
        or location in source.places
    ):
        raise PrepworkError(f"Cannot write {location}: it is a source, and sources are never changed.")
    for place in source.places:
        if Place(filled(place, in_path(place) | dict(source.variables))).would_read(location):
            raise PrepworkError(f"Cannot write {location}: it would be read as part of the source {place}.")


def _check_local(path: Path) -> None:
    if not path.parent.is_dir():
        raise PrepworkError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if path.is_dir():
        raise PrepworkError(f"Cannot write {path}: it is a folder.")
    for lock in (f"~${path.name}", f".~lock.{path.name}#"):  # of Excel, and of LibreOffice
        if path.exists() and len(lock.encode()) < 255 and path.with_name(lock).exists():
            raise PrepworkError(
                f"Cannot write {path}: it is open in a spreadsheet. Close it, or if it is not, delete {lock}."
            )


@contextmanager
def drafting(location: str, connection: Connection | None) -> Iterator[Path]:
    """A path to write a file's content to. If all goes well, the file then appears whole."""
    if is_url(location):
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "draft")
            with store(location, connection) as files:
                if not files.exists(bucket := re.sub(r"(//[^/]*).*", r"\1", location)):
                    raise PrepworkError(f"Cannot write {location}: there is no bucket {bucket}.")
                files.put_file(Path(folder, "draft").as_posix(), location)
        return
    clear_drafts(Path(location).parent)
    try:
        with replacing(Path(location).resolve()) as draft:
            yield draft
    except PermissionError as error:
        why = "it is open in Excel or another program. Close it there" if error.filename2 else error.strerror
        raise PrepworkError(f"Cannot write {location}: {why or 'permission denied'}.") from error


Writer = Callable[[Table, Output, Connections, Callable[[int], None]], AbstractContextManager[list[str]]]


@contextmanager
def writing(
    table: Table, output: Output, connections: Connections, progress: Callable[[int], None]
) -> Iterator[list[str]]:
    """Gives notes for the user. A database's table is written at once, and a file is put in place on leaving."""
    if output.table:
        yield _write_table(table, output, connections, progress)
    else:
        with drafting(output.path, output.connection_in(connections)) as draft:
            yield writers.write(table, draft, output.format, progress)


def publish(
    table: Table,
    outputs: Sequence[Output],
    connections: Connections,
    writer: Writer,
    progress: Callable[[Output, int], None] = lambda *_: None,
    done: Callable[[Output], None] = lambda _: None,
) -> list[str]:
    """Returns notes for the user. Files are drafted first and put in place last, so most failures change nothing."""
    notes, drafts = [], []
    with ExitStack() as unfinished:
        for output in sorted(outputs, key=lambda output: bool(output.table)):
            drafted = unfinished.enter_context(ExitStack())
            found = drafted.enter_context(writer(table, output, connections, partial(progress, output)))
            notes += [f"{str(output).rpartition('/')[2]}: {note}" if outputs[1:] else note for note in found]
            if output.table:
                done(output)
            else:
                drafts.append((output, drafted))
        for output, drafted in sorted(drafts, key=lambda pair: pair[0].is_local):
            drafted.close()
            done(output)
    return notes


def publish_rejects(rejects: Table | None, outputs: Sequence[Output], connections: Connections, writer: Writer) -> None:
    """Also when there are none, so that last week's do not pass for this week's."""
    if rejects:
        beside = {str(own): own for output in outputs if (own := output.for_rejects)}
        publish(rejects, list(beside.values()), connections, writer)


def _write_table(table: Table, output: Output, connections: Connections, progress: Callable[[int], None]) -> list[str]:
    from .databases.connecting import TableName
    from .databases.writing import write_table

    connection, name = connections.get(output.connection or ""), TableName.of(output.table or "")
    try:
        return write_table(table, connection, name, output.mode, output.keys, progress)
    except PrepworkError as error:
        raise PrepworkError(f"Cannot write {output}: {error}") from error
