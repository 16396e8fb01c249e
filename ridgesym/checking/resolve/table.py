"""The vote on what each name is. A statement, a custom and every formula nearby each have a say."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import (
    DERIVATIVES,
    LARGEST_SIZE,
    OPTIMA,
    factors_named,
    variables_of,
    varied_by_entry,
)
from ridgesym.checking.outline.sites import START, Entry, Expression, Place, SideStatement, Site
from ridgesym.checking.outline.spelling import Key, counts_in, is_constant, key_of
from ridgesym.checking.replay.citations import Citations
from ridgesym.checking.replay.ledgers import Keeper
from ridgesym.checking.resolve.customs import Customs, customs_of, declared_shape
from ridgesym.checking.resolve.guises import Belief, Guise, Kind, Source, unnamed
from ridgesym.checking.resolve.polls import Heard, Poll
from ridgesym.checking.resolve.usage import Hint, Usage
from ridgesym.read.formula import FormulaError, Scope
from ridgesym.read.formula.names import INDEX_LETTERS
from ridgesym.read.formula.queries import counters, listed, names_with_entry_zero
from ridgesym.read.formula.syntax import Chain, Name
from ridgesym.read.notation import Notation
from ridgesym.read.passages import ParsedGiven
from ridgesym.read.spans import Span
from ridgesym.terms import ONE, Shape, Size

STATED, STATED_ELSEWHERE, CUSTOM, STATED_IN_ANOTHER_FILE, OTHER_CUSTOM = 4.0, 1.5, 0.5, 0.45, 0.3
"""The weights of what is said of a name. A formula that bears a guise out weighs about 1, and less with distance."""

_FROM_AN_EXAMPLE = 0.1
_VOTES_HEARD, _VOTES_HEARD_FOR_ONE_HINT = 32, 48
"""On either side of a place."""
_NO_HINTS = dict.fromkeys(Hint, 0.0)
_ANY = {kind: Guise(kind) for kind in Kind}
_UNSAID = Belief(_ANY[Kind.SCALAR], 0, Source.UNKNOWN)
_weight: Callable[[tuple[object, float, object, object]], float] = itemgetter(1)


class _Statement(NamedTuple):
    place: Place
    bold: bool
    guise: Guise
    line: Span


class Table(Keeper):
    def __init__(self, entries: Sequence[Entry], notation: Notation, usages: Mapping[Link, Usage]) -> None:
        super().__init__()
        self._notation = notation
        self._polls: defaultdict[Key | Size, Poll] = defaultdict(Poll)
        self._stated: defaultdict[Key, list[_Statement]] = defaultdict(list)
        self._uses: defaultdict[int | None, Counter[str]] = defaultdict(Counter)
        self._customs = self.answering(Table._customs_of)
        self._beliefs = self.answering(Table._weighed)
        self._rankings = self.answering(Table._ranked)
        self._letters = self.answering(Table._tallied)
        self._functions = self.answering(Table._is_called)
        self._averaged = self.answering(Table._is_under_a_mean)
        self.citations = Citations()
        self._shared_rankings: dict[object, tuple[Belief, ...]] = {}
        self._scopes: dict[tuple[Scope, frozenset[str]], Scope] = {}
        sides = [side for entry in entries if isinstance(entry, Site | Expression) for side in entry.link.sides]
        self._counters = counters(sides) - INDEX_LETTERS
        if self._counters:
            self._counters -= {name.text for name in counts_in(*sides)}
        self._from_zero = names_with_entry_zero(sides)
        self.variables = {name.text for name in (*variables_of(DERIVATIVES | OPTIMA, *sides), *varied_by_entry(*sides))}
        told = (entry.link for entry in entries if isinstance(entry, Site) and entry.sign.kind == ":=")
        self.defined = {link.key(link.head).thing for link in told if link.head}
        """The names that the text defines with :=, which the reader's conventions then do not explain."""
        self._has_own_e = any(usages[it.link].has_own_e for it in entries if isinstance(it, Site | SideStatement))
        self._files = {it.place.section: it.span.source for it in entries if isinstance(it, Site | Expression)}
        declarations = list(self._declarations(entries))
        for entry in entries:
            if isinstance(entry, Site | Expression):
                self._hear(usages[entry.link], entry.place, entry.link.sign)
            if isinstance(entry, Site | SideStatement):
                self._hear_factors(entry.link, entry.place)
        self.customs(START)
        for link, place, line in declarations:
            with suppress(FormulaError):
                self._declare(link, place, line)

    @staticmethod
    def _declarations(entries: Sequence[Entry]) -> Iterator[tuple[Link | Chain, Place, Span]]:
        place = START
        for entry in entries:
            place = entry.place if isinstance(entry, Site | SideStatement | Expression) else place
            if isinstance(entry, Site) and entry.sign.kind == "in":
                yield entry.link.between(entry.run.sides[0], entry.link.right), place, entry.sign.span
            elif isinstance(entry, SideStatement) and any(sign.kind == "in" for sign in entry.chain.signs[:1]):
                yield entry.link, place, entry.span
            elif isinstance(entry, ParsedGiven):
                yield from ((it, place, entry.span) for it in entry.chains if it.signs and it.signs[0].kind == "in")

    def _hear(self, usage: Usage, place: Place, line: Span) -> None:
        for (key, hint), weight in usage.hints.items():
            self.vote(key, place, hint, weight, line)
        for uses in (self._uses[None], self._uses[place.section]):
            uses.update(usage.letters)

    def _hear_factors(self, link: Link, place: Place) -> None:
        """The three factors of X = U D Vᵀ are matrices."""
        for name in factors_named(link.right) if isinstance(link.left, Name) else ():
            if not link.key(name).places:
                self.vote(link.key(name), place, Guise(Kind.MATRIX), STATED_ELSEWHERE, link.sign)

    def _declare(self, link: Link | Chain, place: Place, line: Span) -> None:
        shape = Shape(*map(_within_reach, declared_shape(link)))
        for name in (item for item in listed(link.sides[0]) if isinstance(item, Name) and not is_constant(item)):
            key = link.key(name) if isinstance(link, Link) else key_of(name)
            self._stated[key.thing].append(_Statement(place, key.bold, Guise.of(shape), line))
            for usual in self.customs(place).guises.get(Key(key.letter), [])[:1] if not key.places else ():
                if usual.shape and usual.kind is Guise.of(shape).kind:
                    for customary, size in zip(usual.shape, shape, strict=True):
                        self.name_size(customary, place, size, STATED, line)
        for letter in (letter for size in shape for letter in size.names):
            self.vote(Key(letter), place, Hint.COUNT, STATED_ELSEWHERE, line)

    def scope_for(self, link: Link, given: Scope) -> Scope:
        """The givens, with what only the whole document shows: what counts iterations, starts at 0, or varies."""
        if (given, link.indices) not in self._scopes:
            scope = given.allowing_opaque().with_indices(link.indices).with_variables(self.variables)
            counting = self._counters - link.indices - set(given.sizes)
            self._scopes[given, link.indices] = scope.with_counters(counting).counting_from_zero(self._from_zero)
        return self._scopes[given, link.indices]

    def counting_as_the_text(self, given: Scope) -> Scope:
        """For reading a further given: where the text writes θ₀ for the first entry, its θ₁ is the second."""
        names = frozenset(name for name in self._from_zero if f"{name}_0" not in given)
        return given if names == given.from_zero else replace(given, from_zero=names)

    def vote(self, key: Key, place: Place, choice: Hint | Guise, weight: float, line: Span) -> None:
        self._polls[key.thing].add(place, key.bold, choice, weight, line)

    def name_size(self, customary: Size, place: Place, size: Size, weight: float, line: Span) -> None:
        """A vote that one of the notation's sizes goes by a letter of the document's."""
        if len(size.letters) == 1 and not size.letters[0][0].startswith("?") and customary.letters:
            self._polls[customary].add(place, False, size.letters[0][0], weight, line)

    def recount(self) -> None:
        for ledger in self.ledgers():
            ledger.clear()

    @cached_property
    def overall(self) -> object:
        """What it tells that is the same at every place."""
        return self._counters, self._from_zero, self.variables, self.defined, self._has_own_e

    def customs(self, place: Place) -> Customs:
        return self._customs[place.of_section]

    def _customs_of(self, place: Place) -> Customs:
        here = Counter({letter: 5 * count for letter, count in self._uses[place.section].items()})
        return customs_of(self._notation, self._uses[None] + here)

    def letters_for(self, customary: Size, place: Place) -> tuple[str, ...]:
        """What the document calls one of the notation's sizes, the likeliest first."""
        return self._letters[customary, place]

    def _tallied(self, asked: tuple[Size, Place]) -> tuple[str, ...]:
        customary, place = asked
        tally: Counter[str] = Counter()
        for letter, weight, _, _ in self._polls[customary].near(place, False, _VOTES_HEARD):
            tally[str(letter)] += weight  # type: ignore[assignment]
        usual = self.customs(place).letters.get(customary)
        return *(letter for letter, _ in tally.most_common()), *filter(None, [usual])

    def is_function(self, key: Key, place: Place) -> bool:
        """Whether a bracket after this name holds its argument."""
        return self._functions[key, place]

    def _is_called(self, asked: tuple[Key, Place]) -> bool:
        key, place = asked
        usual = Key(key.letter) in self.customs(place).functions or key.is_word
        return self._strength(key, Hint.FUNCTION, place) + CUSTOM * usual > 0

    def is_unit_vector(self, key: Key, place: Place) -> bool:
        """An eᵢ that is written as a vector, in a document that has no other use for e."""
        is_free = key.thing == Key("e", places=1) and not self._has_own_e
        return is_free and self.ranking(key, place)[0].guise.kind is Kind.COLUMN

    def is_averaged(self, key: Key, place: Place) -> bool:
        """Whether a mean or a variance is taken of just this name, here or nearby."""
        return self._averaged[key, place]

    def _is_under_a_mean(self, asked: tuple[Key, Place]) -> bool:
        key, place = asked
        return max(self._strength(each, Hint.RANDOM, place) for each in (key, key.whole, key._replace(places=1))) > 0.2

    def _strength(self, key: Key, hint: Hint, place: Place) -> float:
        return sum(map(_weight, self._polls[key.thing].near(place, key.bold, _VOTES_HEARD_FOR_ONE_HINT, only=hint)))

    def beliefs(self, key: Key, place: Place) -> Sequence[Belief]:
        """Every guise that the name may have here, the best supported first."""
        return self._beliefs[key, place]

    def ranking(self, key: Key, place: Place) -> Sequence[Belief]:
        """The beliefs, with weights that only tell whether each outweighs a custom. Most edits nearby leave it."""
        return self._rankings[key, place]

    def _ranked(self, asked: tuple[Key, Place]) -> tuple[Belief, ...]:
        """Equal rankings are one object, which then needs only one fingerprint."""
        ranks = tuple(
            [(guise, weight > CUSTOM, source, line) for guise, weight, source, line in self._supported(*asked)]
        )
        if (ranking := self._shared_rankings.get(ranks)) is None:
            ranking = self._shared_rankings[ranks] = tuple(
                Belief(guise, STATED if is_strong else CUSTOM, source, line) for guise, is_strong, source, line in ranks
            )
        return ranking

    def _weighed(self, asked: tuple[Key, Place]) -> tuple[Belief, ...]:
        return tuple(map(Belief._make, self._supported(*asked)))

    def _supported(self, key: Key, place: Place) -> list[tuple[Guise, float, Source, Span | None]]:
        """The fields of each belief, the best supported first."""
        by_kind = dict(_by_letter(key))
        hints = _NO_HINTS.copy()
        borne_out: dict[Guise, list[Heard]] = {}
        for vote in self._polls[key.thing].near(place, key.bold, _VOTES_HEARD):
            choice, weight, is_here, _ = vote
            if type(choice) is Hint:
                hints[choice] += weight
            elif type(choice) is Guise and not is_here:
                borne_out.setdefault(choice, []).append(vote)
        if hints[Hint.COUNT]:
            by_kind[Kind.COUNT] = hints[Hint.COUNT]
        as_array, as_scalar = hints[Hint.ARRAY], hints[Hint.SCALAR]
        said = {belief.guise: belief for belief in self._said(key, place)}
        found = []
        for guise in dict.fromkeys((*said, *map(_ANY.__getitem__, by_kind), *borne_out)):
            _, weight, source, line = said.get(guise, _UNSAID)
            kind, shape = guise
            weight = weight + by_kind.get(kind, 0) + (as_array if kind.is_array else as_scalar)
            if borne_out:
                own = borne_out.get(guise, [])
                votes = own + borne_out.get(_ANY[kind], []) if shape else own
                support = sum(map(_weight, votes))
                if len(own) > 1 and support > CUSTOM and source < Source.INFERRED:
                    source, line = Source.INFERRED, max(votes, key=_weight)[-1]
                weight += support
            found.append((guise, weight, source, line))
        return sorted(found, key=_weight, reverse=True)

    def _said(self, key: Key, place: Place) -> Iterator[Belief]:
        """What is said of the name, or else of its bare letter: β̂ has the shape of β. The weightiest comes last."""
        bare = Key(key.letter, bold=key.bold)
        if key != bare and not key.places and key.accent != "bar" and not key.label[:1].isdigit():
            for belief in self._said(bare, place):
                if belief.guise.kind is not Kind.COUNT:
                    yield Belief(belief.guise, min(belief.weight, CUSTOM) / 2, Source.UNKNOWN)
        for at, guise in enumerate(self.customs(place).guises.get(key.thing, ())):
            yield Belief(guise, OTHER_CUSTOM if at else CUSTOM, Source.CUSTOMARY)
        statements = self._stated.get(key.thing)
        if not statements:
            return
        alike = [vote for vote in statements if vote.bold == key.bold] or statements
        reached = place.formula + 1, place.section
        earlier = [vote for vote in alike if vote.place <= reached]
        for vote in earlier[-1:] or alike[:1]:
            is_in_force = bool(earlier) and vote.place.section == place.section
            is_remote = (
                not is_in_force and self._files.get(place.section, vote.line.source).path != vote.line.source.path
            )
            source = Source.UNKNOWN if is_remote else Source.STATED if earlier else Source.INFERRED
            weight = STATED if is_in_force else STATED_IN_ANOTHER_FILE if is_remote else STATED_ELSEWHERE
            if vote.guise.shape and any(not size.letters and size != ONE for size in vote.guise.shape):
                # An example in ℝ³ gives way to the general case without a word.
                yield Belief(Guise(vote.guise.kind), weight - _FROM_AN_EXAMPLE, source, vote.line)
            yield Belief(vote.guise, weight, source, vote.line)


def _within_reach(size: Size) -> Size:
    return unnamed(str(size.constant)) if size.constant > LARGEST_SIZE else size


def kind_by_letter(key: Key) -> Kind:
    return max(_by_letter(key), key=lambda pair: pair[1])[0]


def _by_letter(key: Key) -> Iterator[tuple[Kind, float]]:
    """Where all else is equal: what holds for matrices holds for scalars too, so a capital is a matrix first."""
    bold = 1.0 if key.bold else 0
    is_matrix = key.is_capital and not key.places
    yield Kind.SCALAR, 0.2 if is_matrix else 0.3
    if key.places == 2:
        return
    yield Kind.COLUMN, bold + (0.1 if is_matrix else 0.2)
    if not key.places:
        yield Kind.ROW, bold - 0.1
    yield Kind.MATRIX, bold + 0.3 if is_matrix else bold / 2 + 0.1
