"""`prepwork diff`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from .terminal import option, warn

if TYPE_CHECKING:
    from ..insight.diff import Diff


def diff(
    a: Annotated[str, typer.Argument(metavar="A", help="The old side: a file, job:ID or version:ID.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The new side, likewise.")],
    keys: Annotated[list[str] | None, option("Match rows by this column. Repeatable.", "COLUMN", "--key")] = None,
    exact: Annotated[bool, option("Compare text, so that 1.50 differs from 1.5.", None, "--exact")] = False,
    show: Annotated[int, typer.Option(min=0, metavar="N", help="How many differences of each kind to print.")] = 10,
) -> None:
    """Compare two files, job results or recipe versions. The exit status is 0 if they are equal."""
    from ..workspace.comparing import diff

    found = diff(a, b, keys or (), exact=exact)
    warn(found.warnings)
    print(found.verdict, *found.remarks, sep="\n")
    _print_details(found, show)
    raise typer.Exit(0 if found.equal else 1)


def _print_details(found: "Diff", most: int) -> None:
    if columns := found.columns:
        _print_table("By column", len(columns), columns[0].HEADINGS, [column.line for column in columns])
    for title, cells in ("Changed cells", found.changed), ("Written differently", found.written_differently):
        _print_table(title, cells.height, found.headings, found.lines(cells, most))
    for title, rows in ("Added rows", found.added), ("Removed rows", found.removed):
        _print_table(title, len(rows), ["Row", *rows.table.names], rows.lines(most))


def _print_table(title: str, total: int, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    from ..insight.diff import escaped

    if not rows:
        return
    lines = [list(map(escaped, line)) for line in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}" + f", the first {len(rows):,} of {total:,}" * (len(rows) < total))
    for line in lines:
        print("  " + "  ".join(map(str.ljust, line, widths)).rstrip())
