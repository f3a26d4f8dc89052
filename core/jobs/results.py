"""A finished job's folder: its rows, its profile, and the downloads made from them."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from ..errors import PrepworkError
from ..insight.bars import Distribution, bars
from ..insight.quality import Quality, quality
from ..storage import writers
from ..storage.atomic import replacing
from ..table import Table


@dataclass(frozen=True)
class Results:
    folder: Path

    @property
    def rows(self) -> Path:
        return self.folder / "rows.parquet"

    @property
    def values(self) -> Path:
        return self.folder / "values.arrow"

    @property
    def rejects(self) -> "Results":
        """The rows that its rules set aside, which can be downloaded like the others."""
        return Results(self.folder / "rejects")

    def table(self) -> Table:
        if not self.rows.exists():
            raise PrepworkError(f"This job's result is no longer in {self.folder}. Run the job again.")
        return writers.read_table(self.rows, self.values)

    def write_profile(self, rows: int) -> list[Quality]:
        table = self.table()
        columns = quality(table)
        spreads = (bars(table, column, rows).distribution for column in table.columns)
        profiles = [[asdict(counts), asdict(spread)] for counts, spread in zip(columns, spreads, strict=True)]
        with replacing(self.folder / "profile.json") as draft:
            draft.write_text(json.dumps(profiles), encoding="utf-8")
        return columns

    def profile(self) -> list[tuple[Quality, Distribution]]:
        stored = json.loads((self.folder / "profile.json").read_bytes())
        return [(Quality(**counts), Distribution(**spread)) for counts, spread in stored]

    def download_path(self, format: writers.Format) -> Path:
        return self.folder / f"download.{format}"

    def download(self, format: writers.Format, progress: Callable[[int], None] = lambda _: None) -> Path:
        """Made the first time that it is asked for."""
        path = self.download_path(format)
        if not path.exists():
            table = self.table()
            with replacing(path) as draft:
                writers.write(table, draft, format, progress)
        return path
