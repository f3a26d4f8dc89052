"""Errors whose message is written for the user: the place, the cause and the next move."""

from collections.abc import Iterator
from contextlib import contextmanager

_SHOWN_AROUND = 60
_DISK_FULL = "No space left on device", "not enough space on the disk", "out-of-core disk budget", "or disk is full"


class PrepworkError(Exception):
    """Something that the user can put right. It is shown as it is, never as a traceback."""

    def __str__(self) -> str:
        """Without the expression that Polars adds to an error on its way out of a query."""
        return super().__str__().partition("\n\nThis error occurred in the following expression")[0]


class NotFoundError(PrepworkError):
    """A dataset, flow or job that does not exist, or no longer does."""


class ForbiddenError(PrepworkError):
    """Something that this user may not do on a team's server."""


class CatalogError(PrepworkError):
    """The catalog's database is away, full or damaged. It says nothing about any dataset."""


class ConflictError(PrepworkError):
    """The recipe was changed elsewhere since this editor last looked."""


class SourceMissingError(PrepworkError):
    """A source file is not where its dataset points."""


class MissingColumnError(PrepworkError):
    def __init__(self, column: str, hint: str, dataset: str | None = None) -> None:
        self.column, self.hint, self.dataset = column, hint, dataset  # None is the step's own input
        whose = f'"{dataset}" has ' if dataset else ""
        super().__init__(f'{whose}no column "{column}".{hint}')


class IncompleteError(PrepworkError):
    """A step that still lacks something it needs, as every form does at first."""


class PlacedError(PrepworkError):
    """An error at a known place in a formula or a line of Wrangle."""

    def __init__(self, cause: str, text: str, start: int, end: int) -> None:
        left = max(start - _SHOWN_AROUND, 0)
        shown = " ".join(text[left : end + _SHOWN_AROUND].replace("\t", " ").splitlines())
        self.cause = cause
        self.pointer = f"{shown}\n{' ' * (start - left)}{'^' * max(end - start, 1)}"
        super().__init__(f"{cause}\n{self.pointer}")


class StepError(PrepworkError):
    """A step that does not fit its input. `index` counts from 0."""

    def __init__(self, index: int, verb: str, cause: PrepworkError) -> None:
        self.index = index
        self.cause = cause
        super().__init__(f"Step {index + 1} ({verb}): {cause}")

    @property
    def lost(self) -> MissingColumnError | None:
        """The lack of a column, if that is the cause."""
        lack = self.cause.__cause__ if isinstance(self.cause, PlacedError) else self.cause
        return lack if isinstance(lack, MissingColumnError) else None


@contextmanager
def placed(text: str, start: int, end: int) -> Iterator[None]:
    """Point errors that have no place yet at this stretch of the text."""
    try:
        yield
    except PlacedError:
        raise
    except PrepworkError as error:
        raise PlacedError(str(error), text, start, end) from error


def is_full_disk(error: BaseException) -> bool:
    return any(words in str(error) for words in _DISK_FULL)


def explain(error: BaseException) -> str:
    """Any failure as a message for the user."""
    if isinstance(error, PrepworkError):
        return str(error)
    if is_full_disk(error):
        return "The disk is full. Make room on the workspace's disk and on the output's, and try again."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "This machine ran out of memory."
    first_line = str(error).partition("\n")[0]
    return f"Something unexpected went wrong ({type(error).__name__}: {first_line})."
