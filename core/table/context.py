"""What a run gives its steps besides their own table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ..errors import PrepworkError
from .spilling import Scratch

if TYPE_CHECKING:
    from .table import Table


class Others:
    """The other datasets that a recipe's steps may name."""

    most_rows: int | None = None  # in a sample, how many a step should stop at
    is_sample = False  # whether the step's own table lacks rows

    def whole(self, name: str) -> "Table":
        raise PrepworkError(f'no dataset "{name}".')

    def sample(self, name: str) -> "Table":
        """As much of the dataset as the run has of its own source."""
        return self.whole(name)

    def all_own_rows(self, table: "Table") -> "Table":
        """The step's own table, as a job would have it."""
        return table

    def stopped_short(self) -> None:
        """A step has left rows out to keep within `most_rows`."""


@dataclass(frozen=True)
class Context:
    """What a run fixes for all of its steps."""

    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    user: str = ""
    imported: Mapping[str, datetime] = field(default_factory=dict)  # when each source file was, by its path
    variables: Mapping[str, str] = field(default_factory=dict)
    others: Others = field(default_factory=Others)
    scratch: Scratch = field(default_factory=Scratch, compare=False)
