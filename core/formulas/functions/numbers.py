"""Arithmetic, rounding, and numbers as text."""

import math
import re
from dataclasses import replace
from decimal import Decimal

import polars as pl

from ...errors import PrepworkError
from ...table import Cells, Kind, Numbers, Texts, arithmetic
from ...table.number_formats import number_format
from ...table.types import NUMBER
from ...wording import counted
from ..registry import Boolean, Real, Text, Whole, function
from ..scope import Scope

_OUT_OF_DOMAIN = "it has no real result"


@function("0.1 + 0.2", "0.3")
def add(a: Numbers, b: Numbers) -> Numbers:
    """`a + b`, exactly."""
    return arithmetic.add(a, b)


@function("1 - 0.9", "0.1")
def subtract(a: Numbers, b: Numbers) -> Numbers:
    """`a - b`, exactly."""
    return arithmetic.add(a, arithmetic.negate(b))


@function("0.15 * 0.15", "0.0225")
def multiply(a: Numbers, b: Numbers) -> Numbers:
    """`a * b`, exactly."""
    return arithmetic.multiply(a, b)


@function("7 / 2", "3.5", fails="it divides by zero")
def divide(a: Numbers, b: Numbers) -> Numbers:
    """`a / b`, to about 16 digits."""
    return arithmetic.divide(a, b)


@function("-7 % 3", "-1", fails="it divides by zero or a side is not whole")
def mod(a: Numbers, b: Numbers) -> Numbers:
    """`a % b`: the remainder, with the sign of `a`."""
    return arithmetic.remainder(a, b)


@function("NEGATE(4)", "-4")
def negate(a: Numbers) -> Numbers:
    """`-a`."""
    return arithmetic.negate(a)


@function("ABS(-2.5)", "2.5")
def abs_(number: Numbers) -> Numbers:
    """The number without its sign."""
    return number.at(number.expr.abs())


@function("SIGN(-2.5)", "-1")
def sign(number: Real) -> Whole:
    """-1, 0 or 1."""
    return number.sign()


def _checked(places: int) -> int:
    if abs(places) > 30:
        raise PrepworkError("the number of places must be between -30 and 30.")
    return places


@function("ROUND(2.675, 2)", "2.68")
def round_(number: Numbers, places: int = 0) -> Numbers:
    """Rounds halves away from zero, on the decimal as written."""
    return arithmetic.rounded(number, _checked(places))


@function("TRUNC(-2.679, 2)", "-2.67")
def trunc(number: Numbers, places: int = 0) -> Numbers:
    """Cuts off further places."""
    return arithmetic.rounded(number, _checked(places), pl.Expr.truncate)


@function("FLOOR(-2.5)", "-3")
def floor(number: Numbers) -> Numbers:
    """The nearest whole number at or below."""
    return arithmetic.rounded(number.at(number.expr.floor()), 0)


@function("CEILING(2.1)", "3")
def ceiling(number: Numbers) -> Numbers:
    """The nearest whole number at or above."""
    return arithmetic.rounded(number.at(number.expr.ceil()), 0)


@function("ISEVEN(4)", "true")
def iseven(number: Numbers) -> Boolean:
    """Missing unless the number is whole."""
    return arithmetic.remainder(number, Numbers.of(Decimal(2))).expr == 0


@function("ISODD(-3)", "true")
def isodd(number: Numbers) -> Boolean:
    """Missing unless the number is whole."""
    return ~iseven(number)


@function("SQRT(6.25)", "2.5", fails=_OUT_OF_DOMAIN)
def sqrt(number: Real) -> Real:
    """The square root."""
    return number.sqrt()


@function("POW(2, -1)", "0.5", fails=_OUT_OF_DOMAIN)
def pow_(scope: Scope, number: Numbers, exponent: Numbers) -> Numbers:
    """The number to the power of the exponent: exact for squares and cubes, else to about 16 digits."""
    if exponent.constant == 2:
        return arithmetic.multiply(number, number)
    if exponent.constant == 3:
        return arithmetic.multiply(scope.keep(arithmetic.multiply(number, number)), number)
    return Numbers.floats(number.real().pow(exponent.real()))


@function("EXP(0)", "1", fails="it is too large")
def exp(exponent: Real) -> Real:
    """e to the power of the exponent."""
    return exponent.exp()


@function("LN(1)", "0", fails=_OUT_OF_DOMAIN)
def ln(number: Real) -> Real:
    """The natural logarithm."""
    return number.log()


@function("LOG(1000)", "3", fails=_OUT_OF_DOMAIN)
def log(number: Real, base: Real | None = None) -> Real:
    """The logarithm, to base 10 unless another is given."""
    exponent = number.log10() if base is None else pl.when(base > 0).then(number.log() / base.log())
    return exponent.round_sig_figs(15)  # else that of 1000 falls just short of 3


@function("ROUND(PI(), 4)", "3.1416")
def pi() -> Real:
    """3.14159..."""
    return pl.lit(math.pi)


@function("NUMFORMAT(-1234.5, '$#,##0.00')", "-$1,234.50")
def numformat(scope: Scope, number: Numbers, format: str, group: str = ",", point: str = ".") -> Text:
    """The number as text. `0` is a required digit, `#` an optional one, `,` groups by three and `%` is per cent."""
    layout = re.fullmatch(r"([^#0]*?)([#0,]*)(?:\.([#0]*))?([^#0]*)", format)
    if not layout or not (layout[2] or layout[3]):
        raise PrepworkError(f'"{format}" is not a number format. Write one like #,##0.00.')
    before, whole, fraction, after = layout.groups("")
    if "%" in format:
        number = scope.keep(arithmetic.multiply(arithmetic.rounded(number, 16), Numbers.of(Decimal(100))))
    number = scope.keep(replace(arithmetic.rounded(number, len(fraction)), guarded=False))
    parts = scope.keep(Texts(number.at(number.expr.abs()).text())).expr.str.splitn(".", 2).struct
    left = parts.field("field_0").str.strip_chars_start("0").str.zfill(whole.count("0"))
    right = parts.field("field_1").fill_null("").str.pad_end(fraction.count("0"), "0")
    if "," in whole:
        left = left.str.reverse().str.replace_all(r"\d{3}", "$0,").str.strip_suffix(",").str.reverse()
        left = left.str.replace_all(",", group, literal=True)
    digits = (left + pl.when(right != "").then(point + right).otherwise(pl.lit(""))).replace("", "0")
    return pl.when(number.expr < 0).then(pl.lit("-" + before)).otherwise(pl.lit(before)) + digits + after


@function("NUMVALUE('1.234,5 €', '.', ',')", "1234.5", fails="it is not a number")
def numvalue(scope: Scope, text: Cells, group: str | None = None, point: str | None = None) -> Cells:
    """A number from text, ignoring spaces, currency signs and `group`. A trailing `%` divides by 100."""
    own = number_format((text.type.kind.family is Kind.NUMBER and text.type.format) or "#,##0.00")
    group = own.group if group is None else group
    point = point or ("," if group == "." else "." if group == "," else own.point)
    plain = text.text().str.replace_all(r"[\s\p{Sc}]", "")
    if group == point:
        raise PrepworkError("the group mark and the decimal mark must differ.")
    if group:
        marks = [pl.escape_regex(mark) for mark in (group, point)]
        plain = pl.when(~plain.str.contains(f"{marks[1]}.*{marks[0]}")).then(
            plain
        )  # as in 1.234,56 with a decimal point
        scope.warn(
            plain.str.contains(rf"{marks[0]}[0-9]{{1,2}}(?:$|[^0-9{marks[0]}])"),
            lambda rows: (
                f'in {counted(rows, "row")}, "{group}" in {text.label} looks like a decimal mark, and is ignored.'
            ),
        )
        plain = plain.str.replace_all(group, "", literal=True)
    plain = plain.str.replace(point, ".", literal=True).str.replace("%$", "e-2")
    return scope.keep(Texts(plain, NUMBER)).read(Kind.NUMBER)


@function("LCM(4, -6)", "12", fails="a side is not whole")
def lcm(scope: Scope, a: Whole, b: Whole) -> Numbers:
    """The least common multiple, which is never negative."""

    def common(pairs: pl.Series) -> pl.Series:
        import numpy as np  # slow to import

        return pl.Series(np.gcd(*(side.to_numpy() for side in pairs.struct.unnest().fill_null(1)))).replace(0, 1)

    divisor = pl.struct(a=a, b=b).map_batches(common, return_dtype=pl.Int64, is_elementwise=True)
    return abs_(scope.keep(arithmetic.multiply(Numbers(a // divisor, digits=19), Numbers(b, digits=19))))


@function("RAND(7) < 1", "true", reach="frame", reads_clock=True)
def rand(scope: Scope, seed: int | None = None) -> Real:
    """A random number from 0 up to 1. With a seed, each row gets the same one in every run."""
    salt = hash((scope.table.context.now, scope.table.ids_used)) if seed is None else seed
    return (pl.int_range(pl.len()).hash(salt % 2**63).hash() // 2**11).cast(pl.Float64) / 2.0**53


@function("RANDBETWEEN(3, 3)", "3", reach="frame", reads_clock=True, fails="the first number is the higher")
def randbetween(scope: Scope, lowest: Whole, highest: Whole) -> Whole:
    """A random whole number, both ends included."""
    span = highest.cast(pl.Int128) - lowest + 1
    return pl.when(span > 0).then((rand(scope) * span.cast(pl.Float64)).floor().cast(pl.Int128) + lowest)
