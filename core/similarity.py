"""Values that are nearly the same: for Standardize, and for fuzzy joins and lookups.

Values whose digits differ are never alike, since `Store 12` is no misspelling of `Store 13`.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import polars as pl

Method = Literal["edit distance", "fingerprint", "n-gram", "sound"]

_TEXT, _FOLDED, _DIGITS = pl.col("text"), pl.col("folded"), pl.col("digits")
_LONGEST = 60  # characters of a value from which pieces are taken
_PIECES = (3, 6)  # long ones are rare, and short ones outlast more typos
_CANDIDATES = 200  # for each value
_FEW = 1000  # with no more values to match than this, each is tried
_AT_ONCE = 20_000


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
    return folded.select(
        "id",
        "text",
        folded=pl.coalesce(pl.col("words").list.join(" ").replace("", None), _TEXT),
        fingerprint=pl.coalesce(pl.col("words").list.unique().list.sort().list.join(" ").replace("", None), _TEXT),
        digits=_TEXT.str.extract_all(r"(?:^\s*-)?\d+").list.join(" ").hash(),
    ).collect()


def _pieces(values: pl.DataFrame) -> pl.LazyFrame:
    padded = values.lazy().select("id", "digits", text=("  " + _FOLDED.str.head(_LONGEST) + "  "))
    starts = padded.with_columns(start=pl.int_ranges(_TEXT.str.len_chars() - 2)).explode("start")
    sized = (starts.select("id", piece=_TEXT.str.slice("start", size).hash() ^ _DIGITS) for size in _PIECES)
    return pl.concat(sized)


def _candidates(ours: pl.DataFrame, theirs: pl.DataFrame, index: pl.DataFrame | None) -> pl.LazyFrame:
    """For each of our values, those of theirs that share its rarest pieces, or its words."""
    left, right = ours.lazy(), theirs.lazy().rename({"id": "other"})
    if index is None:
        return left.select("id", "digits").join(right.select("other", "digits"), on="digits").drop("digits")
    shared = _pieces(ours).join(index.lazy(), on="piece").sort("id", "size", "piece")
    rarest = shared.filter(pl.col("size").cum_sum().over("id") - pl.col("size") < _CANDIDATES)
    same_words = right.group_by("fingerprint", "digits").agg(pl.col("other").sort().head(_CANDIDATES))
    found = [rarest, left.join(same_words, on=["fingerprint", "digits"])]
    return pl.concat(each.select("id", "other").explode("other") for each in found).unique()


def _scored(ours: pl.DataFrame, theirs: pl.DataFrame, least: int) -> pl.DataFrame:
    """The `id` and `other` of each pair that scores enough, with the `edits` between them."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cpdist

    index = None
    if theirs.height > _FEW:
        holders = (
            _pieces(theirs).group_by("piece").agg(other=pl.col("id").unique().sort().head(_CANDIDATES), size=pl.len())
        )
        index = holders.collect()
    a, b = (side["folded"].to_numpy() for side in (ours, theirs))
    lengths = [side["folded"].str.len_chars().cast(pl.Int64) for side in (ours, theirs)]
    found = []
    for start in range(0, max(ours.height, 1), step := _AT_ONCE if index is not None else _AT_ONCE // 5):
        pairs = _candidates(ours.slice(start, step), theirs, index).collect()

        def same(column: str, pairs: pl.DataFrame = pairs) -> pl.Series:
            return ours[column].gather(pairs["id"]) == theirs[column].gather(pairs["other"])

        edits = cpdist(a[pairs["id"]], b[pairs["other"]], scorer=OSA.distance, workers=-1)
        length = pl.max_horizontal(lengths[0].gather(pairs["id"]), lengths[1].gather(pairs["other"]))
        pairs = pairs.with_columns(
            edits=pl.when(same("fingerprint")).then(0).otherwise(pl.Series(edits, dtype=pl.Int64))
        )
        score = pl.when(same("text")).then(100).otherwise((100 * (length - pl.col("edits")) // length).clip(0, 99))
        found.append(pairs.with_columns(score=score).filter(pl.col("score") >= least))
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
    pairs = _scored(values, values, least=66).filter(pl.col("edits") <= edits, pl.col("id") != pl.col("other"))
    both = pairs.select("edits", rarer=pl.max_horizontal("id", "other"), commoner=pl.min_horizontal("id", "other"))
    leaders = list(range(values.height))
    for rarer, commoner in both.sort("rarer", "edits", "commoner").select("rarer", "commoner").iter_rows():
        if leaders[rarer] == rarer and leaders[commoner] == commoner:
            leaders[rarer] = commoner
    return pl.Series(leaders, dtype=pl.Int64)
