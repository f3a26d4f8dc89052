"""The review of clusters behind a Standardize step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from uuid import uuid4

from ..errors import PrepworkError
from ..similarity import Cluster, Method, clusters
from ..steps.standardize import Standardize
from ..table import Table

__all__ = ["Decision", "Method", "Review"]


@dataclass
class Decision:
    proposed: tuple[str, ...]
    values: list[str]  # as the person has corrected them
    spelling: str
    accepted: bool = False
    key: str = field(default_factory=lambda: uuid4().hex)

    def correct(self, values: list[str], spelling: str) -> bool:
        """Whoever corrects a cluster wants it. Returns whether anything changed."""
        if (values, spelling) == (self.values, self.spelling):
            return False
        self.values, self.spelling, self.accepted = values, spelling, True
        return True


@dataclass
class Review:
    """Of one column, over all rows. What was accepted outlasts a change of method."""

    table: Table
    column: str
    existing: Standardize | None = None
    decisions: list[Decision] = field(default_factory=list)
    search: tuple[Method, int] | None = None

    def __post_init__(self) -> None:
        text = self.table.text(self.column).alias("text")
        self._counts = self.table.frame.select(text).drop_nulls().group_by("text").len("rows").collect()
        self.rows: dict[str, int] = dict(self._counts.sort("rows", "text", descending=[True, False]).iter_rows())
        saved: dict[str, list[str]] = {}
        for old, new in self.existing.mapping if self.existing and self.existing.col == self.column else ():
            saved.setdefault(new, [new]).append(old)
        self.decisions = [Decision(tuple(values), values, spelling, True) for spelling, values in saved.items()]

    def find(self, method: Method, edits: int = 2) -> None:
        if self.search != (method, edits):
            self.search, kept = (method, edits), [decision for decision in self.decisions if decision.accepted]
            settled = {value: decision.spelling for decision in kept for value in decision.values}
            found = (_open(cluster, settled) for cluster in clusters(self._counts, method, edits))
            self.decisions = kept + [decision for decision in found if decision]

    def commonest(self, most: int) -> list[str]:
        return list(islice(self.rows, most))

    def label(self, value: str) -> str:
        """Spaces at its ends would not show."""
        return f"{value if value == value.strip() else repr(value)} · {self.rows.get(value, 0):,}"

    def remaining(self) -> list[str]:
        """The values that there will be, the most frequent first."""
        mapping = dict(self._pairs())
        return list(dict.fromkeys(mapping.get(value, value) for value in self.rows))

    def accept_all(self) -> None:
        for decision in self.decisions:
            decision.accepted = True

    def add(self) -> None:
        """An empty cluster, for values that no method brings together."""
        self.decisions.insert(0, Decision((), [], "", True))

    def _pairs(self) -> list[tuple[str, str]]:
        accepted = (decision for decision in self.decisions if decision.accepted and decision.spelling)
        return [(value, each.spelling) for each in accepted for value in each.values if value != each.spelling]

    def step(self) -> Standardize | None:
        pairs = self._pairs()
        mapping = dict(pairs)
        if chained := next((new for new in mapping.values() if new in mapping), None):
            raise PrepworkError(f'"{chained}" is one cluster\'s spelling, and becomes "{mapping[chained]}" in another.')
        return Standardize(col=self.column, mapping=tuple(dict.fromkeys(pairs))) if pairs else None


def _open(cluster: Cluster, settled: dict[str, str]) -> Decision | None:
    """Values that are not settled yet join the spelling of those that are."""
    spelling = next((settled[value] for value in cluster.values if value in settled), cluster.values[0])
    rest: Sequence[str] = [value for value in cluster.values if value not in settled and value != spelling]
    return Decision((spelling, *rest), [spelling, *rest], spelling) if rest else None
