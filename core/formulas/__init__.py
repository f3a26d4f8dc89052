"""Formulas: text, to a syntax tree, to typed cells."""

from . import functions
from .grouping import GroupScope
from .ordering import Ordering, SortKey
from .patterns import Pattern
from .registry import FUNCTIONS
from .scope import Scope

__all__ = ["FUNCTIONS", "GroupScope", "Ordering", "Pattern", "Scope", "SortKey", "functions"]
