"""All that is known about one run: what it read, its accounts, and how it differs from the last good one."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from pydantic import BaseModel

from ..errors import PrepworkError
from ..insight.drift import Change, Gaps, Signs, drift, gaps, result_signs, signs
from ..insight.quality import Quality
from ..steps.alias import Alias
from ..storage.source import Source
from ..wording import counted
from .accounts import Account, AccountedRun
from .cache import digest
from .lineage import Batches, Lineage
from .runs import Report


class SourceFile(BaseModel):
    location: str
    size: int | None = None
    modified: datetime | None = None


class Read(BaseModel):
    """What one recipe read from a source or from batches."""

    dataset: str
    identity: str
    files: list[SourceFile]
    signs: Signs
    gaps: Gaps = Gaps()


class Audit(BaseModel):
    started: datetime
    recipes: list[tuple[str, str]]  # each dataset's name and its Wrangle, this one's last
    steps: str  # a hash that only a person's edits change
    variables: dict[str, str]
    reads: dict[str, Read]
    accounts: list[Account]
    rows_in: int
    warnings: list[str]
    notes: list[str] = []  # those of the warnings that say how a source was read
    counts_totals: bool = False  # a source's row of totals went into the result
    result: Signs
    content: str = ""  # a hash of the result, if it is added to earlier ones
    is_compared: bool  # there was a good run before it
    changes: list[Change] = []

    @property
    def identities(self) -> dict[str, str]:
        return {key: read.identity for key, read in self.reads.items()}

    @property
    def holds(self) -> list[str]:
        return [change.what for change in self.changes if change.holds]


def key_in_audit(lineage: Lineage) -> str:
    return str(lineage.id or lineage.name)


def identity(root: Source | Batches | Lineage) -> str:
    """Changes whenever the rows may have."""
    if isinstance(root, Source):
        return digest([(file.location, root.identity(file)) for file in root.files], root.options.given())
    return digest([part.content for part in root.stored] if isinstance(root, Batches) else [])


def identities(lineage: Lineage) -> dict[str, str]:
    """An input that cannot be found has none."""
    found = {}
    for node in lineage.walk():
        if isinstance(node, Lineage) and not isinstance(node.input, Lineage):
            try:
                found[key_in_audit(node)] = identity(node.input)
            except PrepworkError:
                found[key_in_audit(node)] = ""
    return found


def audit(
    run: AccountedRun,
    read: dict[str, str],
    report: Report,
    columns: Sequence[Quality],
    last: Audit | None,
    *,
    replaces: bool,
) -> Audit:
    """Of a run that has been written. `read` are its `identities` from before it started."""
    lineages = [node for node in run.lineage.walk() if isinstance(node, Lineage)][::-1]
    made = Audit(
        started=run.context.now,
        recipes=[(lineage.name, lineage.recipe.to_wrangle()) for lineage in lineages],
        steps=digest(
            [[e.text for e in each.recipe.entries if e.enabled] for each in lineages], str(run.lineage.branch)
        ),
        variables=run.lineage.known_variables,
        reads={key_in_audit(lineage): _read(run, lineage, read, last) for lineage in run.sources},
        accounts=run.accounts,
        is_compared=last is not None,
        rows_in=report.rows_in,
        warnings=report.warnings,
        notes=run.notes,
        counts_totals=run.counts_totals,
        result=result_signs(report.rows_out, columns),
    )
    changes = list(_changes(last, made, replaces)) if last else []
    by_key = {key_in_audit(lineage): lineage for lineage in lineages}
    for change in (change for change in changes if change.lost and change.read):
        change.holds = not set(change.lost) <= _stood_in_for(by_key[change.read], made.reads[change.read])
    made.changes = sorted(changes, key=lambda change: not change.holds)
    return made


def _stood_in_for(lineage: Lineage, read: Read) -> set[str]:
    """Names that its recipe takes for one column, if each file has one of them."""
    found: set[str] = set()
    for step in (entry.step for entry in lineage.recipe.entries if entry.enabled):
        names = {step.to, *step.from_} if isinstance(step, Alias) else set()
        lacking = [set(read.gaps.lacking.get(name, ())) for name in names & read.signs.columns.keys()]
        found |= names if lacking and not set.intersection(*lacking) else set()
    return found


def _read(run: AccountedRun, lineage: Lineage, read: dict[str, str], last: Audit | None) -> Read:
    key = key_in_audit(lineage)
    before = last.reads.get(key) if last else None
    if before and before.identity == read[key]:
        columns = {n: c.model_copy(update={"unfit": c.mismatched}) for n, c in before.signs.columns.items()}
        return before.model_copy(update={"signs": Signs(rows=before.signs.rows, columns=columns)})
    is_unchanged = isinstance(lineage.input, Source) and identity(lineage.input) == read[key]
    survey = run.staging.surveyed(lineage.input) if isinstance(lineage.input, Source) and is_unchanged else None
    found = signs(*run.sources[lineage], before.signs if before else None, survey.signs if survey else None)
    return Read(
        dataset=lineage.name,
        identity=read[key],
        files=list(_files(lineage)),
        signs=found,
        gaps=run.gaps.get(lineage, Gaps()),
    )


def _files(lineage: Lineage) -> Iterator[SourceFile]:
    for file in lineage.input.files if isinstance(lineage.input, Source) else ():
        if isinstance(lineage.input, Source) and lineage.input.options.is_database:
            yield SourceFile(location=file.location)
        else:
            status = file.status()
            yield SourceFile(
                location=file.location, size=status.size, modified=datetime.fromtimestamp(status.modified, UTC)
            )


def _changes(last: Audit, new: Audit, replaces: bool) -> Iterator[Change]:
    """After an edit, the result is meant to differ."""
    said = set()
    for key, read in new.reads.items():
        old = last.reads.get(key, read)
        for change in (
            *drift(old.signs, read.signs, is_source=True),
            *gaps(old.signs, old.gaps, read.signs, read.gaps),
        ):
            said.add(change.what.partition(" in ")[0])
            yield change.model_copy(update={"what": f'In the source of "{read.dataset}": {change.what}', "read": key})
    if new.counts_totals and not last.counts_totals:
        yield Change(what="A source's row of totals went into the result, and none did the last time.", holds=True)
    is_same_recipe, rows, had = last.steps == new.steps, new.result.rows, last.result.rows
    if replaces and rows * 2 < had and (is_same_recipe or not rows or _sources_halved(last, new)):
        yield Change(what=f"The result has {counted(rows, 'row')}, and would replace one of {had:,}.", holds=True)
        said.add(f"{counted(rows, 'row')}, and {had:,} the last time.")
    for change in drift(last.result, new.result, is_source=False) if is_same_recipe else ():
        if change.what.partition(" in ")[0] not in said and not any(change.what.startswith(each) for each in said):
            yield Change(what=f"In the result: {change.what}", holds=change.holds)


def _sources_halved(last: Audit, new: Audit) -> bool:
    return any(read.signs.rows * 2 < last.reads[key].signs.rows for key, read in new.reads.items() if key in last.reads)
