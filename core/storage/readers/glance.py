"""A quick look at where a large block's quotes stand. It spares the usual blocks being cut into rows by `Quoting`,
which is ten times slower, and leaves all others to that."""

import numpy as np
from numpy.typing import NDArray

from .quoting import Block

_QUOTE, _RETURN, _NEWLINE, _SPACE = b'"\r\n '
_STAND_INS = [bytes([code]) for code in range(1, 9)]


def _are_paired(data: NDArray[np.uint8], quotes: NDArray[np.intp], is_edge: NDArray[np.bool_]) -> bool:
    """Whether each opens or closes a cell, or is half of a doubled one."""
    may_adjoin = is_edge | (np.arange(256) == _QUOTE)
    beside = (data.take(places) for places in (quotes[::2] - 1, quotes[1::2] + 1))
    return len(quotes) % 2 == 0 and all(may_adjoin.take(each).all() for each in beside)


def glance(block: bytes, separator: str) -> Block | None:
    """None if it has a badly closed quote, a quote after a space, or a row that ends in a carriage return alone."""
    data = np.frombuffer(block, np.uint8)  # it ends in a line end, which index -1 therefore finds before its start
    if not block.endswith(b"\n"):
        return None
    is_edge = np.zeros(256, bool)
    is_edge[[ord(separator), _RETURN, _NEWLINE]] = True
    quotes = np.flatnonzero(data == _QUOTE) if b'"' in block else np.empty(0, np.intp)
    returns = np.flatnonzero(data == _RETURN) if b"\r" in block else np.empty(0, np.intp)
    lone_returns = returns[data.take(returns + 1) != _NEWLINE]
    if not len(lone_returns) and _are_paired(data, quotes, is_edge):
        return Block(block, longest=len(block) * bool(len(quotes)), lines=int(np.count_nonzero(data == _NEWLINE)))
    starts = quotes[data[quotes - 1] != _QUOTE]  # of runs of quotes
    ends = quotes[data[quotes + 1] != _QUOTE] + 1
    odd, at_edge = (ends - starts) % 2 == 1, is_edge[data[starts - 1]]
    # An odd run at a cell's start turns quoting on or off. Any other odd run leaves it off: it closes, or is text.
    turns = np.cumsum(odd & at_edge)
    inside_after = (turns - np.maximum.accumulate(np.where(odd & ~at_edge, turns, 0))) % 2 == 1
    inside = np.concatenate(([False], inside_after))  # before each run, and at the end
    closes, is_text = (inside[:-1] | at_edge) & ~inside_after, ~inside[:-1] & ~at_edge
    if not is_edge[data[ends[closes]]].all() or (data[starts[is_text] - 1] == _SPACE).any():
        return None
    if not inside[np.searchsorted(starts, lone_returns)].all():
        return None
    breaks = np.flatnonzero(data == _NEWLINE)
    runs_before = np.searchsorted(starts, breaks)
    row_ends, broken = breaks[~inside[runs_before]], runs_before[inside[runs_before]]
    end = int(row_ends[-1]) + 1 if len(row_ends) else 0
    broken = broken[broken < len(starts)]
    longest = int((starts[broken] - ends[broken - 1]).max(initial=0))
    places = quotes[np.repeat(is_text, ends - starts)]
    if not len(places := places[places < end]):
        return Block(block[:end], block[end:], longest)
    if not (free := next((mark for mark in _STAND_INS if mark not in block and mark != separator.encode()), None)):
        return None
    masked = data[:end].copy()
    masked[places] = ord(free)
    return Block(masked.tobytes(), block[end:], longest, (), free.decode(), np.searchsorted(row_ends, places).tolist())
