"""Text in other forms: code points, Base64, sounds and Japanese scripts."""

from base64 import b64decode
from typing import Literal

import polars as pl

from ...similarity import sounds
from ...table.json_text import dumps
from ..distinct import per_distinct
from ..registry import Boolean, Items, Text, Whole, function

Script = Literal["HiraganaToKatakana", "KatakanaToHiragana", "FullwidthToHalfwidth", "HalfwidthToFullwidth"]


@function("CHAR(8364)", "€", fails="there is no such character")
def char(code: Whole) -> Text:
    """The character with this code point."""
    return per_distinct(chr, pl.when(code.is_between(0, 0x10FFFF), ~code.is_between(0xD800, 0xDFFF)).then(code))


@function("UNICODE('€5')", "8364")
def unicode(text: Text) -> Whole:
    """The code point of the first character."""
    return per_distinct(ord, text.str.head(1), dtype=pl.Int64())


@function("BASE64ENCODE('é')", "w6k=")
def base64encode(text: Text) -> Text:
    """The text's UTF-8 in Base64."""
    return text.str.encode("base64")


@function("BASE64DECODE('w6k=')", "é", fails="it is not the Base64 of any text")
def base64decode(text: Text) -> Text:
    """The text that Base64 stands for."""

    def decoded(code: str) -> str | None:
        try:
            return b64decode(code, validate=True).decode()
        except ValueError:
            return None

    return per_distinct(decoded, text)


@function("DOUBLEMETAPHONE('Smith')", '["SM0","XMT"]')
def doublemetaphone(text: Text) -> Items:
    """Two codes for how the text may sound in English."""
    return per_distinct(lambda value: dumps(list(sounds(value))), text)


@function("DOUBLEMETAPHONEEQUALS('Smith', 'Schmidt')", "true")
def doublemetaphoneequals(a: Text, b: Text) -> Boolean:
    """Whether the texts share one of those codes."""
    return per_distinct(lambda x, y: x == y or bool({*sounds(x)} & {*sounds(y)} - {""}), a, b, dtype=pl.Boolean())


@function("TRANSLITERATE('ひらがな', HiraganaToKatakana)", "ヒラガナ")
def transliterate(text: Text, form: Script) -> Text:
    """Japanese in another script: HiraganaToKatakana, KatakanaToHiragana, FullwidthToHalfwidth or the reverse."""
    import jaconv  # few recipes need it

    if "width" in form:
        widths = jaconv.z2h if form == "FullwidthToHalfwidth" else jaconv.h2z
        return per_distinct(lambda value: widths(value, ascii=True, digit=True), text)
    return per_distinct(jaconv.hira2kata if form == "HiraganaToKatakana" else jaconv.kata2hira, text)
