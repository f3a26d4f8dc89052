"""A job's report, as JSON or as one HTML file that needs nothing else."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from xml.etree.ElementTree import Element, tostring

from pydantic import BaseModel

from ..engine.accounts import ADDED, IN, OUT, REMOVED, Account, StepAccount
from ..engine.audit import Audit
from ..wording import counted, file_size

_STYLE = """
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #1d2a30; font: 15px/1.45 system-ui, sans-serif }
h2 { margin-top: 2rem; font-size: 1.15rem } h3 { font-size: 1rem }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem .3rem 0; border-bottom: 1px solid #dbe2e5; text-align: left; vertical-align: top }
td { overflow-wrap: break-word } th, small { color: #5c6b72; font-weight: 400 } small { display: block }
pre { padding: .7rem; background: #f2f5f6; white-space: pre-wrap; overflow-wrap: anywhere }
.holds { color: #b3261e; font-weight: 600 } .fall { display: flex; width: 12rem; height: .9rem; margin-top: .25rem }
.kept { background: #2a9d8f } .added { background: #2882e6 } .removed { background: #d6453d }
"""


class JobReport(BaseModel):
    job: int
    dataset: str
    status: str
    run_by: str
    accepted_by: str | None
    version: int  # of the recipe
    edited_by: str
    edited_at: datetime
    written: list[str]
    audit: Audit

    def to_json(self) -> str:
        return self.model_dump_json(indent=2)

    def to_html(self) -> str:
        audit, title = self.audit, f"Job {self.job}: {self.dataset}"
        facts = {
            "Status": self.status.capitalize() + (f", accepted by {self.accepted_by}" if self.accepted_by else ""),
            "Run": f"{_moment(audit.started)} by {self.run_by}",
            "Recipe": f"Version id {self.version}, saved {_moment(self.edited_at)} by {self.edited_by}",
            "Rows": f"{audit.rows_in:,} in, {audit.result.rows:,} out",
            "Variables": ", ".join(f"{name} = {value}" for name, value in audit.variables.items()),
            "Wrote": ", ".join(self.written),
        }
        files = (
            [
                read.dataset,
                file.location,
                "" if file.size is None else file_size(file.size),
                _moment(file.modified),
                read.identity[:12],
            ]
            for read in audit.reads.values()
            for file in read.files
        )
        columns = ([name, c.type[0], f"{c.mismatched:,}", f"{c.missing:,}"] for name, c in audit.result.columns.items())
        changes = [_tag("li", change.what, **{"class": "holds" * change.holds}) for change in audit.changes]
        body = [
            _tag("h1", title),
            _tag("table", *(_tag("tr", _tag("th", name), _tag("td", fact)) for name, fact in facts.items() if fact)),
            *_section(
                "Since the last good run", changes, "Nothing stands out." if audit.is_compared else "This is the first."
            ),
            *_section(
                "Warnings and rules", [_tag("li", warning) for warning in audit.warnings], "None was raised or broken."
            ),
            _tag("h2", "Sources"),
            _table(["Read by", "File", "Size", "Changed", "Identity"], files),
            _tag("h2", "Row accounts"),
            *(part for account in audit.accounts for part in _account(account)),
            _tag("h2", "The result's columns"),
            _table(["Column", "Type", "Mismatched", "Missing"], columns),
            _tag("h2", "Recipes"),
            *(part for name, text in audit.recipes if text for part in (_tag("h3", name), _tag("pre", text))),
        ]
        head = _tag("head", _tag("meta", charset="utf-8"), _tag("title", title), _tag("style", _STYLE))
        return "<!doctype html>\n" + tostring(
            _tag("html", head, _tag("body", *body), lang="en"), "unicode", method="html"
        )


def details(step: StepAccount) -> list[str]:
    """What else a step's account holds, in words."""
    counts = (
        f"{name}: {counted(rows, 'row')}"
        for name, rows in step.figures.items()
        if name not in (IN, REMOVED, ADDED, OUT)
    )
    return [*counts, *(f"sum of {name}: {total or 'none'}" for name, total in step.totals.items())]


def _account(account: Account) -> list[Element]:
    most = max([1, *(step.figures[OUT] + step.figures[REMOVED] for step in account.steps)])

    def fall(step: StepAccount) -> Element:
        parts = {
            "kept": step.figures[OUT] - step.figures[ADDED],
            ADDED: step.figures[ADDED],
            REMOVED: step.figures[REMOVED],
        }
        bars = (_tag("span", style=f"width:{rows / most:.2%}", **{"class": name}) for name, rows in parts.items())
        return _tag("div", *bars, **{"class": "fall"})

    inputs: list[list[str | Element]] = [[name, "", "", "", f"{rows:,}", ""] for name, rows in account.inputs]
    steps: list[list[str | Element]] = [
        [
            _tag("div", f"{step.number}. {step.summary}", *(_tag("small", line) for line in details(step))),
            *(f"{step.figures[name]:,}" for name in (IN, REMOVED, ADDED, OUT)),
            fall(step),
        ]
        for step in account.steps
    ]
    return [_tag("h3", account.dataset), _table(["", "In", "Removed", "Added", "Out", ""], inputs + steps)]


def _section(title: str, items: Sequence[Element], otherwise: str) -> list[Element]:
    return [_tag("h2", title), _tag("ul", *items) if items else _tag("p", otherwise)]


def _table(headings: Sequence[str], rows: Iterable[Sequence[str | Element]]) -> Element:
    lines = (_tag("tr", *(_tag("td", cell) for cell in row)) for row in rows)
    return _tag("table", _tag("tr", *(_tag("th", heading) for heading in headings)), *lines)


def _tag(name: str, /, *children: str | Element, **attributes: str) -> Element:
    """Text stays text, whatever it holds."""
    element = Element(name, attributes)
    element.text = "".join(child for child in children if isinstance(child, str))
    element.extend([child for child in children if not isinstance(child, str)])
    return element


def _moment(moment: datetime | None) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC" if moment else ""
