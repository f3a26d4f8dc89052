"""By example: from the wanted output of a row or two, a formula for all rows.

`sample` picks the columns and rows to work on. `parts` finds what can be cut from them that the outputs hold, with
the operations in `texts`, and from `dates` and `numbers`. `joining` lines parts up into whole outputs which `likeness`
helps to rank. `writing` spells the result, and `guess` has the engine confirm it.
"""

from .guess import Guess, by_example

__all__ = ["Guess", "by_example"]
