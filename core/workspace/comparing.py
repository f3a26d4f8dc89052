"""Comparing files, job results and recipe versions. The catalog is imported only for a side that needs it."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ..engine.staging import Staging
from ..engine.wholes import Wholes
from ..errors import NotFoundError, PrepworkError, StepError
from ..insight.diff import Diff, compare, shared_names
from ..jobs.home import Home
from ..storage.fence import Fence
from ..table import Context, Table
from .standalone import Files, ReadOptions, source_of

if TYPE_CHECKING:
    from .jobs import Jobs
    from .parts import Parts

Keys = str | Sequence[str]


def reference(given: object) -> tuple[str, int] | None:
    """The kind and the id, if it is `job:ID` or `version:ID`."""
    match = re.fullmatch(r"(job|version):([0-9]{1,18})", given) if isinstance(given, str) else None
    return (match[1], int(match[2])) if match else None


@dataclass(frozen=True)
class Side:
    table: Table
    notes: list[str] = field(default_factory=list)  # on how its files were read


@dataclass(frozen=True)
class Sides:
    a: Side
    b: Side

    @property
    def shared_names(self) -> list[str]:
        return shared_names(self.a.table, self.b.table)

    def diff(self, keys: Keys = (), *, exact: bool = False) -> Diff:
        found = compare(self.a.table, self.b.table, [keys] if isinstance(keys, str) else keys, exact=exact)
        return replace(found, warnings=list(dict.fromkeys([*self.a.notes, *self.b.notes, *found.warnings])))


def diff(a: Files, b: Files, keys: Keys = (), *, exact: bool = False, options: ReadOptions | None = None) -> Diff:
    """What changes from A to B. Each is a file, `job:ID` or `version:ID`; `options` say how to read the files.

    Rows are matched by the key columns, or with none as a multiset. With `exact`, 1.50 differs from 1.5.
    """
    if reference(a) or reference(b):
        from .workspace import Workspace

        return Workspace().compare(a, b, keys, exact=exact, options=options)
    home = Home.at()
    with ThreadPoolExecutor(2) as pool:
        sides = Sides(*pool.map(lambda files: _read(files, options, home, Staging(home.staged), Fence()), (a, b)))
    return sides.diff(keys, exact=exact)


def _read(files: Files, options: ReadOptions | None, home: Home, staging: Staging, fence: Fence) -> Side:
    loaded = staging.load(replace(source_of(files, options, home), fence=fence), Context())
    return Side(loaded.table, loaded.notes)


class Comparing:
    def __init__(self, parts: "Parts", jobs: "Jobs") -> None:
        self._parts, self._jobs = parts, jobs

    def diff(
        self, a: Files, b: Files, keys: Keys = (), *, exact: bool = False, options: ReadOptions | None = None
    ) -> Diff:
        """As `prepwork.diff`, with the jobs and versions of this workspace."""
        return self.sides(a, b, options).diff(keys, exact=exact)

    def sides(self, a: Files, b: Files, options: ReadOptions | None = None) -> Sides:
        return Sides(self._side(a, options), self._side(b, options))

    def job_choices(self, including: int | None = None) -> dict[int, str]:
        """Recent jobs that have a result, each with a label."""
        jobs = {job.id: f"Job {job.id}: {name}" for job, name in self._jobs.recent(limit=200)[0] if job.has_result}
        return jobs | ({including: f"Job {including}"} if including and including not in jobs else {})

    def version_choices(self, dataset_id: int, including: int | None = None) -> dict[int, str]:
        """A recipe's recent versions, each with a label."""
        from .history import History

        versions = History(self._parts, dataset_id).versions(most=200)
        labels = {v.id: f"Version {v.number}{' (current)' * v.is_current}: {v.what}" for v in versions}
        is_unlisted = including and including not in labels and self.dataset_of(including) == dataset_id
        return labels | ({including: "The version in the link"} if including and is_unlisted else {})

    def dataset_of(self, version_id: int) -> int:
        from ..catalog.catalog import find
        from ..catalog.tables import RecipeVersion

        with self._parts.catalog.reading() as session:
            if version := find(session, RecipeVersion, version_id):
                return version.dataset_id
        raise NotFoundError(f"There is no version:{version_id}. Its dataset may have been deleted.")

    def _side(self, given: Files, options: ReadOptions | None) -> Side:
        match reference(given):
            case "job", id:
                return Side(self._jobs.head(id, self._jobs.get(id).rows_out or 0).table)
            case "version", id:
                return Side(self._run(id))
        fence = self._parts.fence if self._parts.catalog.sight.member else Fence()
        return _read(given, options, self._parts.home, self._parts.staging, fence)

    def _run(self, version_id: int) -> Table:
        """On today's data. The result is cached, so trying another key does not run the recipe again."""
        from ..jobs.lineages import Lineages

        parts, dataset_id = self._parts, self.dataset_of(version_id)
        with parts.catalog.reading() as session:
            lineage = Lineages(session, parts.home, {str(dataset_id): version_id}).of(dataset_id)
        try:
            return Wholes(parts.home.wholes, parts.staging, parts.user).table(lineage)
        except StepError as error:
            raise PrepworkError(f'In version:{version_id} of "{lineage.name}": {error}') from error
