"""Values that are nearly the same: for Standardize, and for fuzzy joins and lookups.

Values whose digits differ are never alike, since `Store 12` is no misspelling of `Store 13`.
"""

import operator
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase
from typing import Literal

import polars as pl

Method = Literal["edit distance", "fingerprint", "n-gram", "sound"]

_TEXT, _FOLDED, _DIGITS, _EDITS = map(pl.col, ("text", "folded", "digits", "edits"))
_LONGEST = 60  # characters of a value from which pieces are taken
_PIECES = (3, 6)  # long ones are rare, and short ones outlast more typos
_CANDIDATES = 200  # for each value
_FEW = 1000  # with no more values to match than this, each is tried
_AT_ONCE = 5000


@dataclass(frozen=True)
class Cluster:
    """Values with their numbers of rows. The first is the most frequent, and so the likely spelling."""

    values: tuple[str, ...]
    rows: tuple[int, ...]


@lru_cache(maxsize=1 << 17)
def sounds(text: str) -> tuple[str, str]:
    from metaphone import doublemetaphone

    first, second = doublemetaphone(text[:1000])
    return first, second or first


def _described(values: pl.Series) -> pl.DataFrame:
    """Folded, a value has no capitals, accents or punctuation. Its fingerprint also forgets the order of its words."""
    plain = _TEXT.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"[\u0300-\u036f'’`.]", "")
    words = plain.str.replace_all("ß", "ss").str.extract_all(r"[\p{L}\p{M}\p{N}]+[+#]*")
    folded = values.to_frame("text").lazy().with_row_index("id").with_columns(words=words)
    described = folded.select(
        "id",
        "text",
        folded=pl.coalesce(pl.col("words").list.join(" ").replace("", None), _TEXT),
        fingerprint=pl.coalesce(
            pl.col("words").list.unique().list.sort().list.join(" ").replace("", None), _TEXT
        ).hash(),
        digits=_TEXT.str.extract_all(r"(?:^\s*-)?\d+").list.join(" ").hash(),
    )
    letters = (
        _FOLDED.str.contains(letter, literal=True).cast(pl.Int32) * 2**bit for bit, letter in enumerate(ascii_lowercase)
    )
    return described.with_columns(
        length=_FOLDED.str.len_chars().cast(pl.Int32), letters=pl.sum_horizontal(letters)
    ).collect()


def _pieces(values: pl.DataFrame) -> pl.DataFrame:
    padded = values.lazy().select("id", "digits", text=("  " + _FOLDED.str.head(_LONGEST) + "  "))
    starts = padded.with_columns(start=pl.int_ranges(_TEXT.str.len_chars() - 2)).explode("start")
    sized = (starts.select("id", piece=_TEXT.str.slice("start", size).hash() ^ _DIGITS) for size in _PIECES)
    return pl.concat(sized).collect()


class _Index:
    """Finds the values worth comparing with another: those that share its rarest pieces, or its words."""

    def __init__(self, values: pl.DataFrame) -> None:
        other = pl.col("id").alias("other").sort().head(_CANDIDATES)
        self._by_words = values.group_by("fingerprint", "digits").agg(other)
        self._by_digits = values.select("digits", other="id") if values.height <= _FEW else None
        if self._by_digits is None:
            pieces = pl.concat(map(_pieces, values.iter_slices(_AT_ONCE)))
            self._by_piece = pieces.group_by("piece").agg(other, size=pl.len()).sort("piece")

    def candidates(self, ours: pl.DataFrame) -> pl.DataFrame:
        if self._by_digits is not None:
            return ours.join(self._by_digits, on="digits").select("id", "other")
        pieces, known = _pieces(ours), self._by_piece
        at = known["piece"].search_sorted(pieces["piece"]).clip(0, known.height - 1)
        shared = pieces.with_columns(at=at, size=known["size"].gather(at)).filter(
            known["piece"].gather(at) == pieces["piece"]
        )
        rarest = shared.sort("id", "size", "at").filter(
            pl.col("size").cum_sum().over("id") - pl.col("size") < _CANDIDATES
        )
        found = [
            rarest.with_columns(known["other"].gather(rarest["at"])),
            ours.join(self._by_words, on=["fingerprint", "digits"]),
        ]
        return pl.concat(each.select("id", "other").explode("other") for each in found)


def _scored(ours: pl.DataFrame, theirs: pl.DataFrame, least: int, most_edits: int = 10**6) -> pl.DataFrame:
    """The `id` and `other` of each pair that is alike enough, with its `edits` and its `score`."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cpdist

    def both(column: str) -> tuple[pl.Expr, pl.Expr]:
        return pl.lit(ours[column]).gather("id"), pl.lit(theirs[column]).gather("other")

    length, same_words = pl.max_horizontal(both("length")), operator.eq(*both("fingerprint"))
    allowed = (length * (100 - least) // 100).clip(0, most_edits)
    # An edit changes the length by one at most, and which letters there are by two. That rules out most pairs.
    letters_apart = operator.xor(*both("letters")).bitwise_count_ones()
    is_close = (operator.sub(*both("length")).abs() <= allowed) & (letters_apart <= 2 * allowed)
    score = pl.when(operator.eq(*both("text"))).then(100).otherwise((100 * (length - _EDITS) // length).clip(0, 99))
    index, (a, b), found = _Index(theirs), (side["folded"].to_numpy() for side in (ours, theirs)), []
    for start in range(0, max(ours.height, 1), _AT_ONCE):
        pairs = index.candidates(ours.slice(start, _AT_ONCE)).lazy().filter(is_close | same_words).unique().collect()
        edits = pl.Series(cpdist(a[pairs["id"]], b[pairs["other"]], scorer=OSA.distance, workers=-1), dtype=pl.Int32)
        alike = pairs.with_columns(edits=pl.when(same_words).then(0).otherwise(edits)).filter(allowed >= _EDITS)
        found.append(alike.with_columns(score=score.cast(pl.Int64)))
    return pl.concat(found)


def similar_pairs(ours: pl.Series, theirs: pl.Series, least: int) -> pl.DataFrame:
    """Of two sets of distinct texts. The `score` is 100 for the same text, and else the share of characters that
    need no edit, at most 99. What a value matches does not depend on our other values."""
    pairs = _scored(_described(ours), _described(theirs), least)
    return pl.DataFrame(
        {"ours": ours.gather(pairs["id"]), "theirs": theirs.gather(pairs["other"]), "score": pairs["score"]}
    )


def clusters(counts: pl.DataFrame, method: Method, edits: int = 2) -> list[Cluster]:
    """From each distinct `text` with its number of `rows`. Those with the most rows come first."""
    counts = counts.sort("rows", "text", descending=[True, False])
    values = _described(counts["text"])
    keys = _nearest(values, edits) if method == "edit distance" else _keys(values, method)
    grouped = counts.group_by(keys.alias("key"), values["digits"]).agg("text", "rows").filter(_TEXT.list.len() > 1)
    ordered = grouped.sort(pl.col("rows").list.sum(), _TEXT.list.first(), descending=[True, False])
    return [Cluster(tuple(texts), tuple(rows)) for texts, rows in ordered.select("text", "rows").iter_rows()]


def _keys(values: pl.DataFrame, method: Method) -> pl.Series:
    def pairs_of_letters(text: str) -> str:
        text = text.replace(" ", "")
        return "".join(sorted({text[place : place + 2] for place in range(max(len(text) - 1, 1))}))

    def sound(text: str) -> str:
        return " ".join(sounds(word)[0] or word for word in text.split())

    if method == "fingerprint":
        return values["fingerprint"]
    return pl.Series(list(map(sound if method == "sound" else pairs_of_letters, values["folded"])), dtype=pl.String)


def _nearest(values: pl.DataFrame, edits: int) -> pl.Series:
    """Each value joins the nearest more frequent one that has joined none itself, so that no chain of typos forms."""
    pairs = _scored(values, values, 66, edits).filter(pl.col("id") != pl.col("other"))
    both = pairs.select("edits", rarer=pl.max_horizontal("id", "other"), commoner=pl.min_horizontal("id", "other"))
    leaders = list(range(values.height))
    for rarer, commoner in both.sort("rarer", "edits", "commoner").select("rarer", "commoner").iter_rows():
        if leaders[rarer] == rarer and leaders[commoner] == commoner:
            leaders[rarer] = commoner
    return pl.Series(leaders, dtype=pl.Int64)
