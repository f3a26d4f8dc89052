"""Lines up parts and constant text into whole outputs, and ranks the results by how they do on the other rows."""

import heapq
import math
import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from ...formulas.spelling import quote
from .likeness import ranked_terms
from .parts import Part
from .sample import TOKEN, Sample
from .terms import Term, Values, shared_start

_PER_PART = 0.6
_MOST_PLACES = 400
_MOST_LINKS = 120  # that are ranked on the other rows
_SLACK = 3.0  # how much dearer than the cheapest a line-up may be, before other rows have their say
_MOST_LUCK = 5.0
_MOST_TERMS = 32  # in a formula
_KEPT = 24  # line-ups from each place

Place = tuple[int, ...]  # how far into each output


@dataclass(frozen=True, eq=False)
class Candidate:
    terms: tuple[Term, ...]
    cost: float
    values: Values

    def oddness(self, place: int) -> float:
        """How unlike the examples its result is in that row of the sample."""
        return sum(term.oddness[place] for term in self.terms if term.oddness)


@dataclass(frozen=True, eq=False)
class _Link:
    start: Place
    end: Place
    cost: float
    part: Part | None
    text: str = ""  # without a part, a constant
    around: tuple[str, str] = ("", "")  # a part's separators, which are left out where it is missing


def candidates(sample: Sample, parts: list[Part]) -> list[Candidate]:
    """The best first. Each gives all examples."""
    first, last = (0,) * len(sample.outputs), tuple(map(len, sample.outputs))
    slack = _SLACK + math.log(len(sample.given) or 1)  # for `_luck` to overturn
    links = _promising(list(_links(sample.outputs, parts)), first, last, slack)
    ranked = cache(lambda part: ranked_terms(part, sample))
    onward = {last: [Candidate((), 0, ("",) * len(sample.rows))]}
    for place in sorted(links, key=sum, reverse=True):
        offers = []
        for link in links[place]:
            if link.part:
                fee = link.cost - link.part.cost
                terms = [(term.cost + fee, _optional(term, *link.around)) for term in ranked(link.part)]
            else:
                terms = [(link.cost, Term(quote(link.text), 0, (link.text,) * len(sample.rows)))]
            offers += [
                (cost + rest.cost + _friction(term, rest.terms), term, rest)
                for rank, (cost, term) in enumerate(terms, 1)
                for rest in onward.get(link.end, [])[: _KEPT * 2 // rank]
                if (term.columns or not rest.terms or rest.terms[0].columns) and len(rest.terms) < _MOST_TERMS
            ]
        distinct: dict[tuple[object, ...], Candidate] = {}
        for cost, term, rest in heapq.nsmallest(_KEPT * 4, offers, key=operator.itemgetter(0)):
            values = tuple(map(operator.add, term.values, rest.values))
            date = next((found[0] for other in (term, *rest.terms) if (found := _date_of(other))), "")
            columns = term.columns.union(*(other.columns for other in rest.terms))
            distinct.setdefault((values, date, columns), Candidate((term, *rest.terms), cost, values))
        onward[place] = list(distinct.values())[:_KEPT]
    lucks = {found: _luck(found, sample) for found in onward.get(first, []) if _is_credible(found, len(first))}
    likely = [replace(found, cost=found.cost + luck) for found, luck in lucks.items() if luck <= _MOST_LUCK]
    return sorted(likely, key=lambda found: found.cost)


def _luck(candidate: Candidate, sample: Sample) -> float:
    """The more columns there are, the likelier that one has a character or two of the output by chance."""
    taken: Counter[frozenset[str]] = Counter()
    for term in candidate.terms:
        if term.columns:
            text = "".join(term.values[: len(sample.outputs)])
            is_plain = term.is_cut and term.cost < 2 and (text.isalpha() or not term.made)  # an initial, a whole cell
            varies = len(set(filter(None, term.values))) > 1 or not term.made
            taken[term.columns] += (len(text) + 2 * is_plain) * varies
    return math.log(len(sample.given)) * sum((1, 1, 0.5, 0.2, 0)[min(size, 4)] for size in taken.values())


def _is_credible(candidate: Candidate, examples: int) -> bool:
    """A constant is no answer, nor is one with a letter or a digit that the row happens to have too."""
    taken = sum(len(max(term.values[:examples], key=len)) for term in candidate.terms if term.columns)
    seams = (a.values[0][-1:] + b.values[0][:1] for a, b in pairwise(candidate.terms) if not (a.columns and b.columns))
    return taken > 1 or (taken == 1 and not any(map(_is_one_token, seams)))


def _links(outputs: Values, parts: list[Part]) -> Iterator[_Link]:
    """Every step from a place that can be reached, the nearest first."""
    last, price = tuple(map(len, outputs)), _Prices(outputs[0], parts)
    by_initial = defaultdict(list)
    for part in sorted(parts, key=lambda part: part.cost):
        by_initial[part.values[0][:1]].append(part)

    optional = sorted((part for part in parts if not all(part.values)), key=lambda part: part.cost)[:8]

    @cache
    def fitting(place: Place) -> list[Part]:
        likely = [part for initial in dict.fromkeys([outputs[0][place[0] :][:1], ""]) for part in by_initial[initial]]
        return [part for part in likely if all(map(str.startswith, outputs, part.values, place))][:60]

    def steps(place: Place) -> Iterator[_Link]:
        for part in fitting(place):
            end = tuple(at + len(value) for at, value in zip(place, part.values, strict=True))
            is_initial = len(part.values[0]) == 1 and part.values[0].isalpha() and part.cost < 1.5
            seam = 0 if is_initial else _seam(outputs, end)
            yield _Link(place, end, part.cost + _PER_PART + seam + (not all(part.values)), part)
        for part in optional:
            yield from _with_separators(outputs, place, part)
        rests = [output[at:] for output, at in zip(outputs, place, strict=True)]
        shared = rests[0][: shared_start(rests)]
        for size in range(1, len(shared) + 1):
            end = tuple(at + size for at in place)
            if (end == last and any(place)) or fitting(end) or (optional and size < 4):
                yield _Link(place, end, price.of(place[0], end[0]) + 2 * _seam(outputs, end), None, shared[:size])

    waiting = [(0, (0,) * len(outputs))]
    seen: set[Place] = set()
    while waiting and len(seen) < _MOST_PLACES:
        _, place = heapq.heappop(waiting)
        if place not in seen:
            seen.add(place)
            for link in steps(place):
                yield link
                heapq.heappush(waiting, (sum(link.end), link.end))


def _with_separators(outputs: Values, place: Place, part: Part) -> Iterator[_Link]:
    """A part that some examples lack, with the marks before or after it that they lack too."""
    value, rest = next(
        (value, output[at:]) for value, output, at in zip(part.values, outputs, place, strict=True) if value
    )
    if found := re.match(rf"(\W{{0,3}}){re.escape(value)}(\W{{0,3}})", rest):
        for after in (found[2][:size] for size in range(not found[1], len(found[2]) + 1)):
            texts = [own and found[1] + own + after for own in part.values]
            if all(map(str.startswith, outputs, texts, place)):
                end = tuple(at + len(text) for at, text in zip(place, texts, strict=True))
                yield _Link(place, end, part.cost + _PER_PART + 1.5, part, around=(found[1], after))


def _is_one_token(pair: str) -> bool:
    return len(pair) == 2 and (pair.isdigit() or (pair.isalpha() and not (pair[0].islower() and pair[1].isupper())))


def _seam(outputs: Values, place: Place) -> float:
    """People seldom join two things in the middle of a word or a number."""
    return 0.5 * _is_one_token(outputs[0][max(place[0] - 1, 0) : place[0] + 1])


class _Prices:
    """Of constant text. A word that the row could have supplied most likely did come from it."""

    def __init__(self, output: str, parts: list[Part]) -> None:
        self._output = output
        self._supplied: dict[str, float] = {}
        for part in sorted(parts, key=lambda part: -part.cost):
            if part.cost <= (4 if len(part.values[0]) > 2 else 2.5 - part.values[0].isdigit()):
                self._supplied[part.values[0]] = part.cost + _PER_PART + 0.5
        self._made, self._word = cache(self._cost_to_make), cache(self._of_word)

    def of(self, start: int, end: int) -> float:
        return 0.2 + sum(map(self._word, TOKEN.findall(self._output, start, end)))

    def _of_word(self, word: str) -> float:
        plain = (2 + 0.6 * len(word)) if word.isdigit() else (1.2 + 0.3 * len(word))
        # Any word can be spelled from enough scraps, so only capitals count as made of more than two parts.
        made = self._made(word, 4 if word.isupper() else 2)
        if made < 10:
            return max(plain, made + (0 if len(word) == 1 and word.isdigit() else 2))
        return plain + 2 * any(len(text) > 3 and text in word for text in self._supplied)

    def _cost_to_make(self, word: str, most_parts: int) -> float:
        heads = (size for size in range(1, len(word) + 1) if most_parts and word[:size] in self._supplied)
        costs = (self._supplied[word[:size]] + self._made(word[size:], most_parts - 1) for size in heads)
        return min(costs, default=math.inf) if word else 0


def _promising(links: list[_Link], first: Place, last: Place, slack: float) -> dict[Place, list[_Link]]:
    """Those on the cheapest ways through, by where they start."""
    to: defaultdict[Place, float] = defaultdict(lambda: math.inf, {first: 0})
    onward: defaultdict[Place, float] = defaultdict(lambda: math.inf, {last: 0})
    for link in links:
        to[link.end] = min(to[link.end], to[link.start] + link.cost)
    for link in reversed(links):
        onward[link.start] = min(onward[link.start], link.cost + onward[link.end])
    through = {link: to[link.start] + link.cost + onward[link.end] for link in links}
    kept = defaultdict(list)
    for link in heapq.nsmallest(_MOST_LINKS, links, key=lambda link: round(through[link], 6)):
        if through[link] < onward[first] + slack:
            kept[link.start].append(link)
    return kept


def _optional(term: Term, before: str, after: str) -> Term:
    if not before + after:
        return term
    items = filter(None, [before and quote(before), term.formula, after and quote(after)])
    formula = f"IF(ISMISSING({term.formula}), '', MERGE([{', '.join(items)}]))"
    return Term(formula, term.cost, tuple(value and before + value + after for value in term.values), term.columns)


def _date_of(term: Term) -> tuple[str, str] | None:
    """Also through a change of letter case."""
    return term.made[1].date if term.made else term.date


def _friction(term: Term, rest: tuple[Term, ...]) -> float:
    """An output seldom says one thing twice, or reads one date in two ways."""
    cost, date = 0.0, _date_of(term)
    for other in rest:
        if term.columns and term.columns == other.columns:
            if (other_date := _date_of(other)) and date:
                cost += 1.5 * (date[0] != other_date[0] or date[1][0] == other_date[1][0])
            else:
                cost += 1.5 * (term.values == other.values) + 0.3 * (bool(date) != bool(other_date))
    return cost
