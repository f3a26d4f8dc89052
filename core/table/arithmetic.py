"""Exact arithmetic.

Polars rounds a product to the larger scale, wraps integers and raises on a decimal overflow. So each result's size is
worked out from its operands' first, and only one that might pass 38 digits is checked row by row.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal

import polars as pl

from .cells import PRECISION, Numbers, exact_dtype, quotient, unless_cut_short

Cut = Callable[[pl.Expr, int], pl.Expr]

_FLOATS_ARE_WHOLE_FROM = 1e16
_ROW_COUNT_DIGITS = 10
# Decimal places that are kept even if a large value in the same column must then overflow.
_PROTECTED_SCALE = 18


def _room(digits: int, scale: int) -> tuple[int, int, bool]:
    """Digits and scale cut to fit 38 in all, and whether values might not fit then."""
    scale = min(scale, max(PRECISION - digits, _PROTECTED_SCALE))
    return min(digits, PRECISION - scale), scale, digits + scale > PRECISION


def _scale(numbers: Sequence[Numbers]) -> int | None:
    scales = [number.scale for number in numbers if number.scale is not None]
    return max(scales) if len(scales) == len(numbers) else None


def aligned(numbers: Sequence[Numbers], spare_digits: int = 0) -> list[Numbers]:
    """The numbers in one type that holds them all."""
    scale = _scale(numbers)
    if scale is None:
        return [Numbers(number.real(), scale=None) for number in numbers]
    digits, scale, guarded = _room(max(number.digits for number in numbers) + spare_digits, scale)
    dtype = exact_dtype(digits, scale)
    return [Numbers(number.expr.cast(dtype, strict=False), digits, scale, guarded) for number in numbers]


def comparable(a: Numbers, b: Numbers) -> tuple[pl.Expr, pl.Expr]:
    """Polars compares decimals of different scales exactly, so nothing needs to be cut to fit."""
    return (a.real(), b.real()) if _scale([a, b]) is None else (a.expr, b.expr)


def add(a: Numbers, b: Numbers) -> Numbers:
    a, b = aligned([a, b], spare_digits=1)
    if a.scale is None:
        return Numbers.floats(a.expr + b.expr)
    if not a.guarded:
        return a.at(a.expr + b.expr)
    largest = pl.lit(f"{'9' * a.digits}.{'9' * a.scale}").cast(pl.Decimal(PRECISION, a.scale))
    fits = ((a.expr < 0) != (b.expr < 0)) | (a.expr.abs() <= largest - b.expr.abs())
    return a.at(pl.when(fits).then(a.expr) + b.expr)


def negate(a: Numbers) -> Numbers:
    return Numbers(-a.expr, a.digits, a.scale)


def multiply(a: Numbers, b: Numbers) -> Numbers:
    if a.scale is None or b.scale is None:
        return Numbers.floats(a.real() * b.real())
    digits, scale, guarded = _room(a.digits + b.digits, a.scale + b.scale)
    if not guarded and scale == a.scale + b.scale:
        a, b = (a, b) if a.scale >= b.scale else (b, a)  # often it has the product's type already
        return Numbers(a.expr.cast(exact_dtype(digits, scale)) * b.expr, digits, scale)
    # The product takes the larger scale of the two. Widening the smaller number to it cannot overflow needlessly.
    dtype, estimate = pl.Decimal(PRECISION, scale), a.real() * b.real()
    left, right = (n.expr.cast(dtype, strict=False) if (n.scale or 0) > scale else n.expr for n in (a, b))
    fits, smaller = estimate.abs() < 10.0**digits * (1 - 1e-15), a.real().abs() <= b.real().abs()
    product = pl.coalesce(
        pl.when(fits & smaller).then(left).cast(dtype, strict=False) * right,
        pl.when(fits & ~smaller).then(right).cast(dtype, strict=False) * left,
    )
    return Numbers(unless_cut_short(product, estimate), digits, scale, guarded=True)


def divide(a: Numbers, b: Numbers) -> Numbers:
    if a.scale is None or b.scale is None:
        return Numbers.floats(quotient(a.real(), b.real()))
    if isinstance(b.constant, Decimal) and b.constant and Decimal(10**6) % b.constant == 0:
        return multiply(a, Numbers.of(1 / b.constant))  # so that cents / 100 still add up exactly
    # Whole numbers divide to the nearest float, so 0.3 / 0.1 is 3 and not just under it.
    shift = b.scale - a.scale
    return Numbers.floats(quotient(a.units() * 10.0 ** max(shift, 0), b.units() * 10.0 ** max(-shift, 0)))


def remainder(a: Numbers, b: Numbers) -> Numbers:
    """With the sign of the left side; missing unless both sides are whole."""
    left, right = (pl.when(n.expr == n.expr.floor()).then(n.expr).cast(pl.Int128, strict=False) for n in (a, b))
    digits = PRECISION if b.scale is None else b.digits
    rest = left.abs() % pl.when(right != 0).then(right.abs())
    return Numbers((rest * left.sign()).cast(exact_dtype(digits, 0), strict=False), digits)


def _half_away_from_zero(number: pl.Expr, places: int) -> pl.Expr:
    return number.round(places, mode="half_away_from_zero")


def rounded(a: Numbers, places: int, cut: Cut = _half_away_from_zero) -> Numbers:
    """Rounds the decimal as written, so the result is exact even if `a` is a float."""
    if places < 0:
        unit = Decimal(1).scaleb(-places)
        return multiply(rounded(multiply(a, Numbers.of(1 / unit)), 0, cut), Numbers.of(unit))
    if a.scale is None:
        places = min(places, _PROTECTED_SCALE)
        dtype, written = pl.Decimal(PRECISION, places), a.expr.cast(pl.String)
        fine = pl.when(a.expr.abs() < _FLOATS_ARE_WHOLE_FROM).then(written).cast(pl.Decimal(PRECISION, 21))
        exact = pl.coalesce(cut(fine, places).cast(dtype), written.cast(dtype, strict=False))
        return Numbers(exact, PRECISION - places, places, guarded=True)
    if places >= a.scale:
        return Numbers(a.expr, a.digits, a.scale)
    return Numbers(cut(a.expr, places).cast(exact_dtype(a.digits + 1, places)), a.digits + 1, places)


def summable(a: Numbers) -> Numbers:
    """In a type that holds any sum of them. If their total size would not fit even so, all are missing."""
    (a,) = aligned([a], spare_digits=_ROW_COUNT_DIGITS)
    return a.at(pl.when(a.real().abs().sum() < 10.0**a.digits * (1 - 1e-12)).then(a.expr)) if a.guarded else a


def total(a: Numbers) -> Numbers:
    """The sum of a group, missing if it has no numbers."""
    a = summable(a)
    found = pl.when(a.expr.count() > 0).then(a.expr.sum())
    return Numbers.floats(found) if a.scale is None else a.at(found)
