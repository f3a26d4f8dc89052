"""Angles, which are in radians."""

from collections.abc import Callable

import polars as pl

from ..registry import Real, function


def _declare(name: str, doc: str, gives: str, compute: Callable[[pl.Expr], pl.Expr]) -> None:
    def of(number: Real) -> Real:
        return compute(number)

    of.__doc__ = doc
    function(f"ROUND({name}(1{'/2' * (name == 'ATANH')}), 3)", gives, names=name, fails="it has no real result")(of)


_declare("SIN", "The sine.", "0.841", pl.Expr.sin)
_declare("COS", "The cosine.", "0.54", pl.Expr.cos)
_declare("TAN", "The tangent.", "1.557", pl.Expr.tan)
_declare("ASIN", "The angle with this sine.", "1.571", pl.Expr.arcsin)
_declare("ACOS", "The angle with this cosine.", "0", pl.Expr.arccos)
_declare("ATAN", "The angle with this tangent.", "0.785", pl.Expr.arctan)
_declare("SINH", "The hyperbolic sine.", "1.175", pl.Expr.sinh)
_declare("COSH", "The hyperbolic cosine.", "1.543", pl.Expr.cosh)
_declare("TANH", "The hyperbolic tangent.", "0.762", pl.Expr.tanh)
_declare("ASINH", "The inverse of SINH.", "0.881", pl.Expr.arcsinh)
_declare("ACOSH", "The inverse of COSH.", "0", pl.Expr.arccosh)
_declare("ATANH", "The inverse of TANH.", "0.549", pl.Expr.arctanh)
_declare("DEGREES", "Radians as degrees.", "57.296", pl.Expr.degrees)
_declare("RADIANS", "Degrees as radians.", "0.017", pl.Expr.radians)
