"""Steps for text that is selected inside cells."""

from collections.abc import Iterator, Sequence

from ...formulas import Pattern
from ...formulas.spelling import quote, quote_column
from ...steps.countpattern import CountPattern
from ...steps.derive import Derive
from ...steps.extract import Extract
from ...steps.extractlist import ExtractList
from ...steps.replace import Replace
from ...steps.split import Split
from ...steps.splitrows import SplitRows
from ...steps.textformat import TextFormat
from ...wording import counted
from ..conditions import is_one_of
from ..profile import Profile
from .finders import Finder, Picked, finders, named, shapes
from .for_rows import filters, value_ideas
from .ideas import Idea

_CELLS_TRIED = 60
_LONGEST_TRIED = 400
_MOST_CUTS = 20


def text_ideas(profile: Profile, spans: Sequence[tuple[int, int, int]]) -> Iterator[Idea]:
    picks = [Picked(profile.texts[row], start, end) for row, start, end in spans]
    pieces = list(dict.fromkeys(pick.text for pick in picks))
    if not any(pick.left or pick.right for pick in picks):
        yield from value_ideas(profile, is_one_of(profile.name, list(map(quote, pieces))), pieces)
    elif not any(character.isalnum() for piece in pieces for character in piece):
        yield from _symbol_ideas(profile, picks, pieces)
    else:
        if len(pieces) == 1:
            yield from _literal_ideas(profile, picks)
        yield from _piece_ideas(profile, picks)


def split_ideas(profile: Profile, on: Pattern, words: str, score: float) -> Iterator[Idea]:
    """Cells with the same number of pieces are records, and those with any number are lists."""
    name, cuts = profile.name, profile.texts.drop_nulls().str.count_matches(on.regex)
    most, usual = int(cuts.sort()[-1]), int(cuts.value_counts(name="rows")["rows"].sort()[-1]) / len(cuts)
    is_list = most > 1 and usual < 0.6 and on.source != " "
    into = counted(min(most, _MOST_CUTS) + 1, "column")
    yield Idea(
        score - 0.03 * is_list, f"Split at {words} into {into}", Split(col=name, on=on, limit=min(most, _MOST_CUTS))
    )
    if most > 1:
        yield Idea(score - 0.2, f"Split at the first {words.removeprefix('a ')}", Split(col=name, on=on))
    yield Idea(score - (0 if is_list else 0.35), f"Split into rows at {words}", SplitRows(col=name, on=on, trim=True))


def _symbol_ideas(profile: Profile, picks: list[Picked], pieces: list[str]) -> Iterator[Idea]:
    name, words = profile.name, " and ".join(map(named, pieces))
    on = Pattern("|".join(Pattern(piece).regex for piece in pieces), "regex") if pieces[1:] else Pattern(pieces[0])
    is_inside = all(pick.left and pick.right for pick in picks)
    in_number = all(pick.left[-1:].isdigit() and pick.right[:1].isdigit() for pick in picks)
    is_bracket = any(character in "()[]{}\"'" for character in "".join(pieces))
    yield Idea(0.85 + 0.1 * (in_number or not is_inside), f"Remove {words}", Replace(col=(name,), on=on, global_=True))
    if is_inside:
        yield from split_ideas(profile, on, words, 0.9)
    elif not "".join(pieces).strip():
        yield Idea(1, "Trim spaces", TextFormat(col=(name,), type="trimwhitespace"))
    else:
        at_edge = Pattern(f"^(?:{on.regex})" if not picks[0].left else f"(?:{on.regex})$", "regex")
        yield Idea(0.8, f"Remove {words} only at that end", Replace(col=(name,), on=at_edge, global_=True))
        yield from _containing(profile, on, words, 0.7)
    if is_bracket:
        yield Idea(
            0.82,
            "Remove brackets and quotes",
            Replace(col=(name,), on=Pattern(r"""[()\[\]{}"]""", "regex"), global_=True),
        )
    if in_number or not is_inside:
        digits = Replace(col=(name,), on=Pattern(r"\D", "regex"), global_=True)
        is_amount = profile.texts.str.contains(r"\d[.,]\d{1,2}\b").any()
        amount = Replace(col=(name,), on=Pattern(r"[^\d.()-]", "regex"), global_=True)
        if profile.texts.str.contains(r"\d").all() and not profile.texts.str.contains(r",\d{1,2}\b").any():
            yield Idea(
                0.75, "Keep only the number" if is_amount else "Keep only the digits", amount if is_amount else digits
            )
    yield Idea(0.72, f"Count {words}", CountPattern(col=name, on=on))
    yield Idea(0.5, f"Replace {words} with…", Replace(col=(name,), on=on, global_=True), open_ended=True)


def _literal_ideas(profile: Profile, picks: list[Picked]) -> Iterator[Idea]:
    """What nearly every cell has is noise or a separator. What some have says something about them."""
    name, pick = profile.name, picks[0]
    on, words, times = Pattern(pick.text), named(pick.text), profile.texts.str.count_matches(pick.text, literal=True)
    share = (times > 0).sum() / times.count()
    is_common, is_spaced = share >= 0.6, pick.text != pick.text.strip() or not pick.text[-1].isalnum()
    is_number = not any(character.isalpha() for character in pick.text)
    removal = 0.96 if is_common and not is_number else 0.93 if is_spaced else 0.55 if is_number else 0.7
    yield Idea(removal, f"Remove {words}", Replace(col=(name,), on=on, global_=True))
    if is_common and pick.left and pick.right and not is_number:
        yield from split_ideas(profile, on, words, 0.97 if is_spaced else 0.75)
    if share < 1:
        recurs = (times > 0).sum() > 1 or len(picks) > 1
        yield from _containing(profile, on, words, 0.6 if is_number or not recurs else 0.88)
    repeats = len({p.cell for p in picks}) < len(picks) or (times > 1).sum() > (times > 0).sum() / 5
    yield Idea(0.98 if repeats and not is_number else 0.45, f"Count {words}", CountPattern(col=name, on=on))
    yield Idea(0.52, f"Replace {words} with…", Replace(col=(name,), on=on, global_=True), open_ended=True)


def _containing(profile: Profile, on: Pattern, words: str, score: float) -> Iterator[Idea]:
    exact = profile.texts.str.contains(on.regex).sum()
    in_any_case = profile.texts.str.contains(on.ignoring_case(True).regex).sum() > exact
    condition = f"MATCHES({quote_column(profile.name)}, {on}{', true' * in_any_case})"
    yield from filters(condition, f"the rows with {words}", keep=score - 0.01, delete=score)
    yield Idea(score - 0.3, f"Mark the rows with {words}", Derive(value=condition, as_=f"{profile.name}_flag"))


def _piece_ideas(profile: Profile, picks: list[Picked]) -> Iterator[Idea]:
    name, distinct = profile.name, profile.texts.drop_nulls().unique(maintain_order=True)
    cells = [cell[:_LONGEST_TRIED] for cell in distinct.gather_every(len(distinct) // _CELLS_TRIED + 1)]
    found = finders(picks, cells)
    # Whoever takes in the space or the brackets around a piece means to be rid of it.
    has_trimmings = not all(pick.text[0].isalnum() or pick.text[0] in "#@$€£-+" for pick in picks)
    has_trimmings |= picks[0].text[-1] in " :-_/"
    for place, finder in enumerate(found[:3]):
        score = 0.92 - 0.14 * place - 0.3 * max(0.6 - finder.score, 0)
        yield Idea(score, f"Extract {finder.words}", Extract(col=name, **finder.clauses))
        if place < 2:
            removal = Replace(col=(name,), global_=False if finder.on else None, **finder.clauses)
            yield Idea(score + (0.02 if has_trimmings else -0.18), f"Remove {finder.words}", removal)
    for shape in shapes(picks[0].text):
        if all((pick.start, pick.end) in shape.spans(pick.cell) for pick in picks):
            yield from _every_match(name, shape, picks, cells)
            break
    edge = picks[0].start or picks[0].end
    if len({len(cell) for cell in cells}) == 1 and not (picks[0].left and picks[0].right):
        yield Idea(0.76, f"Split after character {edge}", Split(col=name, positions=(edge,)))


def _every_match(name: str, shape: Finder, picks: list[Picked], cells: list[str]) -> Iterator[Idea]:
    most = max(len(shape.spans(cell)) for cell in (*cells, picks[0].cell))
    if most > 1 and not picks[0].text.isalpha():
        score = 0.95 if len({pick.cell for pick in picks}) < len(picks) else 0.6
        each = shape.words.removeprefix("the ")
        yield Idea(
            score, f"Extract all {each}, to columns", Extract(col=name, on=shape.on, limit=min(most, _MOST_CUTS))
        )
        yield Idea(score - 0.02, f"Count all {each}", CountPattern(col=name, on=shape.on))
        yield Idea(score - 0.04, f"Extract all {each}, to an array", ExtractList(col=name, on=shape.on))
        yield Idea(score - 0.06, f"Remove all {each}", Replace(col=(name,), on=shape.on, global_=True))
