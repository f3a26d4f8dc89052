"""Web and IP addresses."""

from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import parse_qsl

import polars as pl

from ...table.json_text import dumps
from ...table.semantic import IP_ADDRESS
from ..distinct import per_distinct
from ..registry import Entries, Text, Whole, function

_EXAMPLE = "'https://a.b.example.co.uk:8080/x?q=red%20hat'"
_NO_ADDRESS = "it is no IP address"


@function(f"HOST({_EXAMPLE})", "a.b.example.co.uk")
def host(url: Text) -> Text:
    """The host's name, in small letters. The scheme is optional."""
    start, end = r"^(?:[A-Za-z][A-Za-z0-9+.-]*:)?//(?:[^\s/?#@]*@)?", r"\.?(?::[0-9]*)?(?:[/?#]|$)"
    url = url.str.strip_chars().str.to_lowercase()
    named = url.str.extract(rf"{start}([\w-]+(?:\.[\w-]+)*|\[[0-9a-f:]+\]){end}")
    return pl.coalesce(named, url.str.extract(rf"^(?:[^\s/?#@]*@)?([\w-]+(?:\.[\w-]+)+){end}"))  # N/A is no host


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList  # it takes a while to load the list that it comes with

    return PublicSuffixList(only_icann=True)


def _part(name: str, doc: str, gives: str, pick: Callable[[list[str], int], list[str]]) -> None:
    def of_host(name: str) -> str:
        labels = name.split(".")
        suffix = (_public_suffixes().publicsuffix(name) or "").count(".") + 1 if labels[1:] else 0
        return ".".join(pick(labels, len(labels) - suffix))

    def part(url: Text) -> Text:
        name = host(url)
        return per_distinct(of_host, pl.when(~name.str.contains(r"^(?:[0-9.]+$|\[)")).then(name))

    part.__doc__ = doc
    function(f"{name}({_EXAMPLE})", gives, names=name)(part)


_part("SUBDOMAIN", "What stands before the domain.", "a.b", lambda labels, end: labels[: max(end - 1, 0)])
_part("DOMAIN", "The name before the public suffix.", "example", lambda labels, end: labels[:end][-1:])
_part("SUFFIX", "The public suffix.", "co.uk", lambda labels, end: labels[end:])


@function(f"URLPARAMS({_EXAMPLE})", '{"q":"red hat"}')
def urlparams(url: Text) -> Entries:
    """The query as an object of decoded texts. A repeated name takes its last value."""
    query = url.str.extract(r"^[^?#]*\??([^#]*)")
    return per_distinct(lambda text: dumps(dict(parse_qsl(text, keep_blank_values=True))), query)


@function("IPTOINT('1.2.3.4')", "16909060", fails=_NO_ADDRESS)
def iptoint(address: Text) -> Whole:
    """An IPv4 address as a number."""
    parts = pl.when(address.str.contains(f"^{IP_ADDRESS}$")).then(address).str.split_exact(".", 3).struct
    a, b, c, d = (parts.field(f"field_{place}").cast(pl.Int64) for place in range(4))
    return ((a * 256 + b) * 256 + c) * 256 + d


@function("IPFROMINT(16909060)", "1.2.3.4", fails=_NO_ADDRESS)
def ipfromint(number: Whole) -> Text:
    """A number as an IPv4 address."""
    number = pl.when(number.is_between(0, 2**32 - 1)).then(number)
    return pl.concat_str([number // 256**place % 256 for place in (3, 2, 1, 0)], separator=".")
