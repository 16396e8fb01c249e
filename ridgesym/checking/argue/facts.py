"""What a document has stated so far, and what the notation adds where the document is silent."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import (
    MOMENTS,
    applications,
    has_large_figure,
    is_layout,
    lone_operands,
    operands,
)
from ridgesym.checking.outline.sites import START, Place
from ridgesym.checking.outline.spelling import Key, names_within
from ridgesym.checking.replay.dealings import errand, question
from ridgesym.checking.replay.ledgers import Keeper, Ledger, Noted, Screen
from ridgesym.checking.resolve.guises import Guise, Kind, Source
from ridgesym.read.formula.queries import factors_of, head_of
from ridgesym.read.formula.syntax import Chain, Expr, Name
from ridgesym.read.spans import Span
from ridgesym.terms import MIRRORED, Form

MOST_MEANINGS = 3
MOST_LAYOUTS = 2
MOST_STATEMENTS = 12
"""How many are remembered of each name, beside its laws, its bounds and the explicit givens."""
_FORMULAS_RECENT = 3


class Sort(Enum):
    DEFINITION = auto()
    DECOMPOSITION = auto()
    HYPOTHESIS = auto()
    RESULT = auto()
    """A claim that could not be checked."""
    FAULT = auto()
    """A claim that was flagged. What follows from it is no second mistake."""
    TACIT = auto()
    """That a gradient vanishes, which authors go on from without saying so."""


class Age(NamedTuple):
    """The later a fact was stated, the larger."""

    place: Place
    earlier: int
    """Tells apart those of one place."""


_BEFORE_ALL = Age(START, -1)


@dataclass(frozen=True, eq=False)
class Fact:
    link: Link
    sort: Sort
    source: Source
    place: Place
    line: Span | None
    """None for the notation."""
    chain: Chain | None = None
    """How it is written, for a law or a property, which are no relations."""
    bodies: tuple[Expr, ...] = ()
    """Of a definition, the sides of its chain. The first that can be read counts."""
    factors: tuple[Name, ...] = ()
    forms: tuple[Form, ...] = ()
    guises: Mapping[Key, Guise] = field(default_factory=dict)
    narrows: bool = False
    """Its names were in use before, so it picks out a case, and lapses with its section."""
    opened_by: frozenset[Key] | None = None
    """For a name that was in use without a formula, the names that call for this one: Q and R, for X = QR."""
    sentence: Span | None = None
    """The one sentence that it is confined to."""
    age: Age = _BEFORE_ALL

    @cached_property
    def head(self) -> Key | None:
        name = self.link.head if self.sort is Sort.DEFINITION else None
        return self.link.key(name).thing if name else None

    @cached_property
    def is_layout(self) -> bool:
        """Whether it only lists the entries of a name, and so says nothing of where that comes from."""
        return self.head is not None and is_layout(self.link.right)

    @cached_property
    def is_alias(self) -> bool:
        """Whether it is the notation's word that Y is y."""
        return self.line is None and self.head is not None and isinstance(self.link.right, Name)

    @cached_property
    def has_arguments(self) -> bool:
        return self.head is not None and not isinstance(self.link.left, Name) and any(applications(self.link.left))

    @cached_property
    def kind(self) -> Kind | None:
        """Of the name that it defines."""
        return next((guise.kind for key, guise in self.guises.items() if key.thing == self.head), None)

    @cached_property
    def is_law(self) -> bool:
        return self.link.has_moments or bool(self.chain and self.chain.signs and self.chain.signs[0].kind == "sim")

    @cached_property
    def is_bound(self) -> bool:
        """Whether it only says where one number lies, as λ > 0 does."""
        return self.link.op == "!=" or (self.link.op != "=" and self.link.is_between_atoms)

    @cached_property
    def is_large_size(self) -> bool:
        """Whether it says of a size that it is more than instances can have, as n = 500 does."""
        is_of_a_size = self.link.is_between_atoms and any(it.kind is Kind.COUNT for it in self.guises.values())
        return is_of_a_size and has_large_figure(*self.link.sides)

    @cached_property
    def subjects(self) -> frozenset[Key]:
        """The names that it explains."""
        link = self.link
        if self.head:
            return frozenset([self.head])
        if self.factors:
            return frozenset(link.key(name).matrix for name in self.factors)
        if link.op == "!=" or self.sort is not Sort.HYPOTHESIS or not (self.is_law or self.is_bound):
            return frozenset()
        names = names_within(*operands(MOMENTS, link.left)) if link.has_moments else names_within(link.left)
        wholes = frozenset(link.key(name).whole for name in names)
        if (len(wholes) == 1 and len(factors_of(link.left)) == 2) or not link.has_moments:
            return wholes
        return frozenset(link.key(name).whole for name in lone_operands(MOMENTS, link.left))

    @cached_property
    def needs(self) -> frozenset[Key]:
        """The names through which it explains them."""
        link, head = self.link, head_of(self.link.left)
        if self.head and head:
            names = link.things_in(link.right) - link.things_in(*head.arguments)
            return frozenset(key for key in names if not (self.is_layout and key[:2] == self.head[:2]))
        return link.things_in(link.left) if self.factors else link.things


def link_of(chain: Chain) -> Link:
    """Its first link. A name with a property in words stands on both sides."""
    kind = chain.signs[0].kind if chain.signs else ""
    right, sign = (chain.sides[1], chain.signs[0].span) if chain.signs else (chain.sides[0], chain.span)
    return Link(chain.sides[0], kind if kind in MIRRORED else "=", right, sign, chain.ranges)


def _age(fact: Fact) -> Age:
    return fact.age


@lru_cache(maxsize=1024)
def kin(key: Key) -> tuple[Key, ...]:
    """The names whose meaning may explain this one: for xᵢ also x and X, and for x also xᵢ."""
    if key.places:
        return key, key.whole, key.matrix, key.whole._replace(places=3 - key.places)
    numbered = [Key(key.letter, key.accent).matrix] if key.label[:1].isalnum() and len(key.label) == 1 else []
    return key, key._replace(places=1), *numbered


class Facts(Keeper):
    given = Noted[frozenset[Key]](frozenset())
    """The names that explicit givens explain."""
    always_at_hand = Noted[frozenset[Key]](frozenset())
    """The names by which each step looks for facts, beside its own. Explicit givens may link them to any."""
    _latest = Noted[tuple[Fact, ...]](())
    """The last few equations, the latest first."""
    _recent = Noted[tuple[Fact, ...]](())
    """The statements of the last few formulas, in their order."""
    _clock = Noted(Age(START, 0))
    _general_since = Noted(Age(START, 0))

    def __init__(self) -> None:
        super().__init__()
        self.place = START
        self.sentence: Span | None = None
        self.customary: tuple[Fact, ...] = ()
        self.misdefined = Ledger[Key, Span | None](lambda _: None)
        """Where the latest definition of a name was flagged, and so is no fact."""
        self._meanings = Ledger[Key, tuple[Fact, ...]](lambda _: ())
        self._definitions = Ledger[Fact, bool](lambda _: False)
        self._statements = Ledger[Key, tuple[Fact, ...]](lambda _: ())
        self._estimates = Ledger[str, tuple[Key, ...]](lambda _: ())
        """For each letter, the names with a hat that have been given a meaning."""
        self._with_laws = Ledger[Place, frozenset[Key]](lambda _: frozenset())
        """The names that have been given a law, by section."""
        self._nearness = Ledger[tuple[Place, Place, int], bool](lambda it: it[1].formula - it[0].formula <= it[2])
        self._hidden: tuple[Fact, ...] = ()
        self.screen_ledgers()

    def reach(self, place: Place, sentence: Span | None) -> None:
        self.place, self.sentence = place, sentence
        if place > self._clock.place:
            self._clock = Age(place, 0)
            self._recent = tuple(it for it in self._recent if self.is_within(it, _FORMULAS_RECENT))

    def is_within(self, fact: Fact, formulas: int) -> bool:
        return self._nearness[fact.place, self.place, formulas]

    def add(self, fact: Fact) -> Fact:
        """The fact as it is kept, with its age."""
        self._clock = Age(self._clock.place, self._clock.earlier + 1)
        fact = replace(fact, age=self._clock)
        self._keep(fact)
        return fact

    @errand
    def _keep(self, fact: Fact) -> None:
        if fact.sort in (Sort.DEFINITION, Sort.DECOMPOSITION):
            self._definitions[fact] = True
            for subject in fact.subjects:
                self._give_meaning(subject, fact)
            return
        for subject in fact.subjects if fact.is_law else ():
            # A name that is given a law is random in its own right, whatever formula it had.
            self._meanings[subject] = tuple(it for it in self._meanings[subject] if it.opened_by is not None)
            self._with_laws[fact.place.of_section] |= {subject}
        for key in {key.whole for key in fact.link.things}:
            others = [other for other in self._statements[key] if not _replaces(fact, other)]
            lasting = {other for other in others if other.source is Source.GIVEN}
            lasting.update([other for other in others if key in other.subjects][:MOST_STATEMENTS])
            self._statements[key] = (
                fact,
                *(it for at, it in enumerate(others, 1) if at < MOST_STATEMENTS or it in lasting),
            )
        self._recent += (fact,)
        if not fact.is_bound:
            self._latest = (fact, *self._latest[:3])

    @question
    def last_equation(self) -> Fact | None:
        return next(iter(self._latest), None)

    def _give_meaning(self, subject: Key, fact: Fact) -> None:
        self.misdefined[subject] = None
        if subject.accent == "hat" and not subject.places and subject not in self._estimates[subject.letter]:
            self._estimates[subject.letter] += (subject,)
        older = [other for other in self._meanings[subject] if other.link.text != fact.link.text]
        if older and older[0] is self._meanings[subject][0] and not (fact.narrows or fact.is_layout):
            # What was found of the old meaning says nothing of the new.
            self._drop([other for other in self._statements[subject.whole] if other.sort is not Sort.HYPOTHESIS])
        layouts = [other for other in (fact, *older) if other.is_layout][:MOST_LAYOUTS]
        formulas = [other for other in (fact, *older) if not other.is_layout][:MOST_MEANINGS]
        self._meanings[subject] = tuple(other for other in (fact, *older) if other in layouts or other in formulas)

    def _drop(self, statements: Collection[Fact]) -> None:
        for key in {key.whole for fact in statements for key in fact.link.things}:
            self._statements[key] = tuple(it for it in self._statements[key] if it not in statements)
        self._recent = tuple(it for it in self._recent if it not in statements)

    @property
    def parameters(self) -> set[Key]:
        """The names from which the notation's meanings are built, and that it gives no meaning or law themselves."""
        explained = {key for fact in self.customary if fact.head or fact.is_law for key in fact.subjects}
        return {key for fact in self.customary if fact.head for key in fact.needs} - explained

    @property
    def data(self) -> set[Key]:
        """The names from which the notation builds its estimates."""
        estimates = (fact for fact in self.customary if fact.head and fact.head.accent)
        return {key for fact in estimates for key in fact.needs if not key.accent}

    def given_laws_here(self) -> set[Key]:
        """The plain names to which this section has given a law."""
        subjects = self._with_laws[self.place.of_section]
        return {key for key in subjects if not (key.accent or key.is_capital or key in self.parameters)}

    @question
    def last_hypotheses(self) -> tuple[Fact, ...]:
        """In the order in which they were stated."""
        recent = self._recent[-MOST_STATEMENTS:]
        return tuple(fact for fact in recent if fact.sort is Sort.HYPOTHESIS and fact.source is not Source.GIVEN)

    def definitions(self) -> list[Fact]:
        """In their order. This is for a walk that keeps no journal."""
        return list(self._definitions.written)

    def without_equations(self, *others: Fact) -> Facts:
        """A view without the last few equations, and without these facts."""
        facts = copy(self)
        facts._hidden = (*self._latest, *others)
        facts.screen = Screen()  # Its answers are not ours, so it reads the ledgers openly.
        return facts

    def withdraw(self, fact: Fact) -> None:
        """Drop a hypothesis, and what was found since."""
        gone = {fact, *(it for it in self._recent if it.sort is Sort.RESULT and it.age > fact.age)}
        self._drop(gone)
        self._latest = tuple(other for other in self._latest if other not in gone)

    def end_special_cases(self) -> None:
        self._general_since = Age(self._clock.place, self._clock.earlier + 1)

    def has_lapsed(self, fact: Fact) -> bool:
        if fact.sentence is not None and fact.sentence != self.sentence:
            return True
        return fact.narrows and (fact.place.section != self.place.section or fact.age < self._general_since)

    def own_meanings(self, key: Key) -> list[Fact]:
        """The document's definitions that explain a name, the latest first."""
        found = (fact for other in kin(key) for fact in self._meanings[other] if _explains(fact, other, key))
        return sorted({fact for fact in found if not self.has_lapsed(fact)}, key=_age, reverse=True)

    @question
    def is_defined(self, key: Key) -> bool:
        """By the document itself."""
        return bool(self.own_meanings(key))

    @question
    def has_formula(self, key: Key) -> bool:
        return bool(self.own_formulas(key))

    @question
    def is_explained(self, key: Key) -> bool:
        """By the document or the notation, under its own label or another."""
        return bool(self.meanings(key) or self.relatives(key))

    def meanings(self, key: Key) -> list[Fact]:
        """The document's own formulas or, if it has none, those of the notation."""
        return self.own_formulas(key) or self.customary_meanings(key) or self.own_meanings(key)

    def customary_meanings(self, key: Key) -> list[Fact]:
        """None if the document gives the name a law or a bound."""
        if self._is_spoken_of(key.whole):
            return []
        customs = (fact for fact in self.customary if fact.head or fact.factors)
        found = (fact for fact in customs if any(it in fact.subjects and _explains(fact, it, key) for it in kin(key)))
        # Where ε is defined as a residual, y = Xβ + ε is no model.
        models = (fact for fact in found if not any(map(self.has_formula, fact.opened_by or ())))
        return [fact for fact in models if self.given.isdisjoint(fact.subjects) and not fact.is_alias]

    @question
    def alias(self, key: Key) -> Fact | None:
        """That a name is its twin in the other case, if the document explains only that, or prefers it."""
        for fact in self.customary if key.whole not in self.given and not self._is_spoken_of(key.whole) else ():
            if fact.is_alias and fact.head == key.whole:
                [twin] = fact.needs
                is_explained = (
                    self.has_formula(twin) or self._is_spoken_of(twin) or self.has_formula(twin._replace(places=1))
                )
                if twin not in self.given and (is_explained or self.customary_meanings(twin)):
                    return fact
        return None

    def own_formulas(self, key: Key) -> list[Fact]:
        """Those that do more than list its entries."""
        return [fact for fact in self.own_meanings(key) if not fact.is_layout]

    def relatives(self, key: Key) -> list[Fact]:
        """The definitions of the same estimate under another label: β̂, for an undefined β̂ᵣ. The latest first."""
        if key.places or not (key.accent == "hat" or key.label) or key.label[:1].isdigit():
            return []
        others = self._estimates[key.letter]
        found = (fact for other in others if not (key.label and other.label) for fact in self.own_formulas(other)[:1])
        labelled = self.meanings(key._replace(accent="hat")) if key.label and not key.accent else []
        return [*labelled[:1], *sorted(found, key=_age, reverse=True)]

    @question
    def _is_spoken_of(self, key: Key) -> bool:
        about = (fact for fact in self._statements[key] if key in fact.subjects)
        return key in self.given or any(not self.has_lapsed(fact) for fact in about)

    def statements(self, things: frozenset[Key] | set[Key], *, lapsed: bool = False) -> list[Fact]:
        """Those that mention any of these names, the latest first."""
        wholes = {whole for key in things for whole in (key.whole, *[key.matrix] * key.places)}
        found = {fact for key in wholes for fact in self._statements[key] if fact not in self._hidden}
        own = sorted((fact for fact in found if self.has_lapsed(fact) == lapsed), key=_age, reverse=True)
        return own if lapsed else [*own, *self._customary_statements(wholes)]

    @question
    def any_statement(self, things: frozenset[Key], test: Callable[..., bool], *arguments: Hashable) -> bool:
        """Whether one on these names passes an importable test."""
        return any(test(fact, *arguments) for fact in self.statements(things))

    def _customary_statements(self, wholes: set[Key]) -> Iterator[Fact]:
        for fact in self.customary:
            bears = fact.sort is Sort.HYPOTHESIS and not wholes.isdisjoint(fact.link.things)
            if bears and not any(self._is_spoken_of(key) or self.has_formula(key) for key in fact.subjects):
                yield fact


def _explains(fact: Fact, subject: Key, key: Key) -> bool:
    """Only a decomposition gives σᵢ a meaning through Σ, and only a vector or a matrix has entries."""
    if subject == key or fact.factors:
        return subject == key or bool(key.places or key.label)
    guise = next((guise for other, guise in fact.guises.items() if other.thing == subject), None)
    if subject.places:
        return not key.places
    return bool(key.places) and (guise is None or guise.kind.is_array) and (subject == key.whole or key.places == 2)


def _replaces(new: Fact, old: Fact) -> bool:
    """λ > 0 takes the place of λ = 0, and a second law of ε that of the first."""
    if new.link.is_between_atoms and old.link.is_between_atoms:
        return new.link.things == old.link.things and new.place != old.place
    if new.is_law and old.is_law and new.subjects and new.subjects == old.subjects:
        return bool(new.chain) or (not old.chain and _shape_of(new.link.left) == _shape_of(old.link.left))
    return new.link.text == old.link.text


def _shape_of(moment: Expr) -> list[str]:
    return [getattr(node, "name", type(node).__name__) for node in moment.walk() if not isinstance(node, Name)]
