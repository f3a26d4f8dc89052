"""Plotly figures of a profile."""

import html
from collections.abc import Sequence

import plotly.graph_objects as go

from core.insight.profile import Distribution, Quality

_COLOURS = {"valid": "#2a9d8f", "mismatched": "#d6453d", "missing": "#8a979d"}
CONFIG = {"displayModeBar": False}


def _label(text: str, longest: int) -> str:
    """Plotly renders a subset of HTML in labels."""
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False)


def _rows_of_bars(figure: go.Figure, labels: Sequence[str]) -> None:
    """By position, since labels may repeat once they are shortened, or look like numbers."""
    ticks = [_label(label, 22) for label in labels]
    figure.update_yaxes(tickvals=list(range(len(labels))), ticktext=ticks, autorange="reversed", showgrid=False)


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
    return _finished(figure, 70 + 22 * len(columns))


def distribution_chart(spread: Distribution) -> go.Figure:
    bars = {"marker_color": _COLOURS["valid"], "customdata": [_label(label, 80) for label in spread.labels]}
    if spread.is_histogram:
        figure = go.Figure(go.Bar(y=spread.counts, hovertemplate="%{customdata}: %{y:,}<extra></extra>", **bars))
        places = list(range(0, len(spread.labels), len(spread.labels) // 4 + 1))
        figure.update_xaxes(tickvals=places, ticktext=[_label(spread.labels[place], 12) for place in places])
    else:
        template = "%{customdata}: %{x:,}<extra></extra>"
        figure = go.Figure(go.Bar(x=spread.counts, orientation="h", hovertemplate=template, **bars))
        _rows_of_bars(figure, spread.labels)
    return _finished(figure, 200)
