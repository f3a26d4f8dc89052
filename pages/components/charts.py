"""Plotly figures of a profile."""

import html
from collections.abc import Sequence

import plotly.graph_objects as go

from core.insight.bars import Distribution
from core.insight.quality import Quality
from core.workspace.proofs import ADDED, REMOVED, Account

_COLOURS = {"valid": "#2a9d8f", "mismatched": "#d6453d", "missing": "#8a979d"}
CONFIG = {"displayModeBar": False}


def _label(text: str, longest: int) -> str:
    """Plotly renders a subset of HTML in labels."""
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def _rows_of_bars(figure: go.Figure, labels: Sequence[str], longest: int = 22) -> None:
    """By position, since labels may repeat once they are shortened, or look like numbers."""
    ticks = [_label(label, longest) for label in labels]
    figure.update_yaxes(tickvals=list(range(len(labels))), ticktext=ticks, autorange="reversed", showgrid=False)


def _whole_ticks(most: int) -> dict[str, int]:
    """For an axis that counts rows. Plotly would divide a short one into halves."""
    return {"dtick": 1 if most <= 6 else 2} if most <= 12 else {}


def _finished(figure: go.Figure, height: int) -> go.Figure:
    figure.update_layout(height=height, margin={"l": 0, "r": 8, "t": 4, "b": 0}, dragmode=False, bargap=0.15)
    return figure


def quality_chart(columns: Sequence[Quality]) -> go.Figure:
    figure = go.Figure(
        layout={"barmode": "stack", "legend": {"orientation": "h", "traceorder": "normal", "y": 1, "yanchor": "bottom"}}
    )
    for part, colour in _COLOURS.items():
        counts = [getattr(column, part) for column in columns]
        figure.add_bar(x=counts, name=part, orientation="h", marker_color=colour, hovertemplate="%{x:,}")
    _rows_of_bars(figure, [column.name for column in columns])
    figure.update_xaxes(_whole_ticks(max((c.valid + c.mismatched + c.missing for c in columns), default=0)))
    return _finished(figure, 70 + 22 * len(columns))


def box_chart(box: Sequence[float], outliers: Sequence[float]) -> go.Figure:
    figures = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), ([figure] for figure in box), strict=True))
    figure = go.Figure(go.Box(y=[0], orientation="h", marker_color=_COLOURS["valid"], hoverinfo="x", **figures))
    figure.add_scatter(
        x=outliers, y=[0] * len(outliers), mode="markers", marker_color=_COLOURS["mismatched"], hoverinfo="x"
    )
    return _finished(figure.update_layout(showlegend=False, yaxis_visible=False), 90)


def distribution_chart(spread: Distribution, of: int | None = None) -> go.Figure:
    """With `of`, each bar says which share of that it is."""
    bars = {"marker_color": _COLOURS["valid"], "customdata": [_label(label, 80) for label in spread.labels]}
    ticks = _whole_ticks(max(spread.counts, default=0))
    if spread.is_histogram:
        figure = go.Figure(go.Bar(y=spread.counts, hovertemplate="%{customdata}: %{y:,}<extra></extra>", **bars))
        places = list(range(0, len(spread.labels), len(spread.labels) // 4 + 1))
        figure.update_yaxes(ticks).update_xaxes(
            tickvals=places, ticktext=[_label(spread.labels[place].partition(" to ")[0], 16) for place in places]
        )
    else:
        template = "%{customdata}: %{x:,}<extra></extra>"
        figure = go.Figure(go.Bar(x=spread.counts, orientation="h", hovertemplate=template, **bars))
        _rows_of_bars(figure.update_xaxes(ticks), spread.labels)
        if of:
            shares = [
                f"{count / of:.{0 if 0.01 <= count / of <= 0.99 or count == of else 2}%}" for count in spread.counts
            ]
            figure.update_traces(text=shares, textposition="auto", textangle=0).update_xaxes(visible=False)
            return _finished(figure, 10 + 24 * len(shares))
    return _finished(figure, 200)


def waterfall_chart(account: Account) -> go.Figure:
    """From the rows that were read to those of the result, with a bar for each removal and each addition."""
    inputs = account.inputs if len(account.inputs) <= 8 else [("All sources", sum(rows for _, rows in account.inputs))]
    bars = [(name, rows, "relative") for name, rows in inputs]
    for step in account.steps:
        moves = (-step.figures[REMOVED], step.figures[ADDED])
        bars += [(f"{step.number}. {step.summary}", rows, "relative") for rows in moves if rows]
    labels, counts, measures = zip(*bars, ("Result", account.rows_out, "total"), strict=True)
    colours = {"increasing": "#2882e6", "decreasing": _COLOURS["mismatched"], "totals": _COLOURS["valid"]}
    figure = go.Figure(
        go.Waterfall(
            x=counts,
            measure=measures,
            orientation="h",
            text=[f"{rows:,}" for rows in counts],
            textposition="auto",
            textangle=0,
            hoverinfo="skip",
            connector_line={"color": _COLOURS["missing"], "width": 1},
            **{f"{part}_marker_color": colour for part, colour in colours.items()},
        )
    )
    _rows_of_bars(figure, labels, longest=48)
    figure.update_xaxes(_whole_ticks(max(map(abs, counts))))
    return _finished(figure, 40 + 30 * len(labels))
