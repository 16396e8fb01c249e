"""Which facts bear on a link."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ridgesym.checking.argue.facts import Age, Fact, Facts, Sort, kin
from ridgesym.checking.argue.meanings import Meanings
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import (
    DERIVATIVES,
    OPTIMA,
    applications,
    has_large_figure,
    is_atom,
    variables_of,
)
from ridgesym.checking.outline.phrases import occurrences
from ridgesym.checking.outline.spelling import Key, counts_in, names_within
from ridgesym.checking.replay.dealings import question
from ridgesym.checking.resolve.fitting import Fit
from ridgesym.checking.resolve.guises import Kind, Source
from ridgesym.terms import Form

MOST_STATEMENTS = 4
MOST_LAWS = 4
MOST_DEFINITIONS = 12


class Grounds(NamedTuple):
    """One set of facts on which to try a link."""

    meanings: tuple[Fact, ...] = ()
    """Definitions and decompositions, each after those that it needs."""
    statements: tuple[Fact, ...] = ()
    form: Form | None = None
    """The kind of SVD, where the document leaves that open."""
    rank: int | None = None
    """0 to give a decomposed matrix full row rank, and 1 for full column rank."""
    borrowed: tuple[tuple[Key, Fact], ...] = ()
    """Names that are read by the definition of a relative."""
    premises: tuple[Fact, ...] = ()
    """Those of the statements from which the link should follow."""
    is_outdated: bool = False
    """It takes a meaning that this very section has replaced."""

    @property
    def facts(self) -> tuple[Fact, ...]:
        return (*self.meanings, *self.statements)

    @property
    def laws(self) -> list[Fact]:
        return [fact for fact in self.statements if fact.is_law and fact.subjects]

    def unopened(self) -> Grounds:
        """Without the definitions, but for those that are explicit givens."""
        return self._replace(meanings=tuple(it for it in self.meanings if it.source is Source.GIVEN or it.factors))

    def may_balance(self, link: Link) -> bool:
        """Whether one side, with its names opened, has only letters that the other has or a statement ties to it."""
        left, right = (self.letters(link.things_in(side)) for side in link.sides)
        stated = self.letters(frozenset(key for it in self.statements if not it.is_bound for key in it.link.things))
        sizes = _letters(link.things_in(*counts_in(*link.sides))) | self._size_letters
        return right - left <= stated | sizes or left - right <= stated | sizes

    @property
    def _size_letters(self) -> set[str]:
        return {key.letter.lower() for it in self.facts for key, guise in it.guises.items() if guise.kind is Kind.COUNT}

    def letters(self, things: frozenset[Key]) -> set[str]:
        """Those that are left once these names are opened."""
        borrowed = dict(self.borrowed)
        for fact in reversed(self.meanings):
            opened = {key for key in things if borrowed.get(key) is fact or not fact.subjects.isdisjoint(kin(key))}
            things = (things - opened) | fact.needs if opened else things
        return _letters(things)

    def keeping(self, *statements: Fact) -> Grounds:
        """With just these statements, beside the bounds and the explicit givens."""
        return self._replace(statements=tuple(it for it in self.statements if is_background(it) or it in statements))


def _letters(things: frozenset[Key]) -> set[str]:
    return {key.letter.lower() for key in things}


def is_background(fact: Fact) -> bool:
    """Whether it is part of every reading."""
    return fact.source is Source.GIVEN or (fact.is_bound and fact.sort is Sort.HYPOTHESIS)


class Selection:
    """Picks the facts for one link. `premises` and `bounds` count whatever names they have."""

    def __init__(
        self,
        facts: Facts,
        link: Link,
        fit: Fit,
        premises: Sequence[Fact] = (),
        barred: Container[Link] = (),
        bounds: Sequence[Fact] = (),
    ) -> None:
        self._barred, self._bounds = barred, bounds
        self._facts, self._link, self._premises = facts, link, tuple(premises)
        links = (link, *(premise.link for premise in premises))
        self._things = facts.always_at_hand.union(*(each.things for each in links))
        sides = [side for each in links for side in each.sides]
        self._open = Meanings(facts, links, fit)
        points = {link.key(name).thing for _, bracket in applications(*sides) for name in names_within(bracket.body)}
        varied = {link.key(name).thing for name in variables_of(DERIVATIVES | OPTIMA, *sides)}
        self._varied = varied | {link.key(name).thing for name in variables_of(frozenset(["lim"]), *sides)}
        # The z of ∇f(z) may be a point that has a formula.
        self._variables = {key for key in varied if key not in points or not _has_formula(facts, key)}
        self._has_moments = any(each.has_moments for each in links)
        self._choices: dict[Key, list[Fact | None]] = {}
        """The meanings that are open for each name. None leaves it as it is."""

    def bare(self) -> Grounds:
        """No name is opened, but for what explicit givens define."""
        explicit = [fact for fact in self._meanings(self._things, {}) if fact.source is Source.GIVEN]
        return self._with_statements(explicit).keeping()

    def varying(self, full: Grounds) -> Grounds:
        """Under an operator, a name is a constant only if its definition does not hold the variable."""
        moving = {key.letter for key in self._varied}
        opened: list[Fact] = []
        for fact in full.meanings:
            letters = {key.letter for key in fact.link.things - fact.subjects}
            if fact.source is Source.GIVEN or fact.has_arguments or not moving or not moving.isdisjoint(letters):
                opened.append(fact)
                moving |= {key.letter for key in fact.subjects} if moving else set()
        borrowed = tuple(it for it in full.borrowed if it[1] in opened)
        return self._with_statements(opened)._replace(borrowed=borrowed).keeping()

    def shallow(self, full: Grounds) -> Grounds:
        """Only the names are opened that the step itself brings in or takes away."""
        link = self._link
        changed = {key.whole for key in link.things_in(link.left) ^ link.things_in(link.right)}
        opened = [it for it in full.meanings if it.source is Source.GIVEN or (it.head and it.head.whole in changed)]
        return self._with_statements(opened)._replace(borrowed=full.borrowed).keeping()

    def all(self) -> Iterator[Grounds]:
        """With every name opened: by its latest meaning first, and then by each other that is still open."""
        first = self._grounds({})
        yield from _with_forms(first)
        for key, options in list(self._choices.items()):
            for option in options[1:]:
                latest = options[0]
                grounds = self._grounds({key: option})
                is_replaced = bool(option and latest and self._open.replaces(latest, option))
                # A name that is put in other words, with the same letters behind it, has not changed its meaning.
                is_outdated = is_replaced and grounds.letters(frozenset([key])) != first.letters(frozenset([key]))
                yield from _with_forms(grounds._replace(is_outdated=is_outdated))

    def lapsed(self, full: Grounds) -> Iterator[Grounds]:
        """With one hypothesis that is no longer in force."""
        for fact in _lapsed_on(self._facts, self._reach(full.meanings)):
            kept = [it for it in full.keeping().statements if it.link.things != fact.link.things]
            yield full._replace(statements=(*kept, fact))

    def faults(self, full: Grounds) -> list[Fact]:
        return list(_fault_on(self._facts, self._reach(full.meanings)))

    def _grounds(self, picks: Mapping[Key, Fact | None]) -> Grounds:
        meanings = self._meanings(self._things, picks)
        for _ in range(2):
            # The names in a law have meanings too.
            statements = self._with_statements(meanings).statements
            meanings = self._meanings(self._things.union(*(it.link.things for it in statements)), picks)
        chosen = ((key, picks.get(key, options[0])) for key, options in self._choices.items() if options)
        borrowed = [
            (key, fact) for key, fact in chosen if fact and fact in meanings and fact in self._facts.relatives(key)
        ]
        return self._with_statements(meanings)._replace(borrowed=tuple(it for it in borrowed if it[0] != it[1].head))

    def _meanings(self, things: frozenset[Key], picks: Mapping[Key, Fact | None]) -> list[Fact]:
        found: dict[Fact, None] = {}

        def visit(key: Key, path: tuple[Fact, ...]) -> None:
            fact = picks.get(key, next(iter(self._options(key)), None))
            if fact is None or len(found) + len(path) >= MOST_DEFINITIONS:
                return
            opened = {subject for outer in path for subject in outer.subjects}
            taken = opened.union(*(other.subjects for other in found))
            if (
                taken.isdisjoint(fact.subjects)
                and opened.isdisjoint(fact.needs)
                and not _is_undone(self._facts, fact.subjects, fact.needs, fact.age)
            ):
                self._open.note(fact)
                for needed in sorted(fact.needs):
                    visit(needed, (*path, fact))
                found[fact] = None

        for key in sorted(things):
            visit(key, ())
        return list(found)

    def _options(self, key: Key) -> list[Fact | None]:
        if key not in self._choices and key not in self._variables:
            self._choices[key] = self._open.of(key)
        return self._choices.get(key, [])

    def _is_idle(self, fact: Fact) -> bool:
        """From another chapter only laws and plain bounds carry over, and what the link quotes."""
        if fact.source is Source.GIVEN:
            return False
        if self._open.is_remote(fact):
            is_plain = fact.is_bound and not has_large_figure(*fact.link.sides)
            return not (fact.is_law or is_plain or self._rewrites(fact))
        is_too_large = fact.is_large_size and not has_large_figure(*self._link.sides)
        return is_too_large or (fact.sort is Sort.RESULT and fact.link in self._barred)

    def _rewrites(self, fact: Fact) -> bool:
        """Whether the link takes away or brings in one side of this equation, word for word."""
        left, right = self._link.sides
        sides = (side for side in fact.link.sides if not is_atom(side) and not fact.chain)
        return any(occurrences(side, left) != occurrences(side, right) for side in sides)

    def _reach(self, meanings: Sequence[Fact]) -> frozenset[Key]:
        return self._things.union(*(fact.link.things for fact in meanings), *(fact.subjects for fact in meanings))

    def _with_statements(self, meanings: Sequence[Fact]) -> Grounds:
        things = self._reach(meanings)
        has_moments = self._has_moments or any(fact.link.has_moments for fact in meanings)
        defined = frozenset(fact.head for fact in meanings if fact.head)
        bearing = _bearing_on(self._facts, things, defined, has_moments, self._link.has_derivative)
        found = [fact for fact in bearing if not self._is_idle(fact)]
        found += [fact for fact in self._bounds if fact not in found]
        found += [fact for fact in _linked_givens(self._facts, things) if fact not in found]
        named = things.union(*(fact.link.things for fact in found))
        bounds = [it for it in _customary_bounds(self._facts, named) if it not in found]
        found.sort(key=lambda fact: not self._rewrites(fact))
        laws = [it for it in found if it.is_law and it.subjects][:MOST_LAWS]
        kept = laws + [it for it in found if not (is_background(it) or it in laws)][:MOST_STATEMENTS]
        statements = (*self._premises, *(it for it in (*found, *bounds) if is_background(it) or it in kept))
        return Grounds(tuple(meanings), tuple(dict.fromkeys(statements)), premises=self._premises)


@question
def _bearing_on(
    facts: Facts, things: frozenset[Key], defined: frozenset[Key], has_moments: bool, has_derivative: bool
) -> tuple[Fact, ...]:
    def bears(fact: Fact) -> bool:
        if fact.is_law and fact.subjects and fact.sort is Sort.HYPOTHESIS:
            is_about = not fact.subjects.isdisjoint(key.whole for key in things)
            return has_moments and is_about and not (fact.chain and fact.subjects <= defined)
        is_of_its_kind = (has_moments or not fact.is_law) and (has_derivative or not fact.link.has_derivative)
        return fact.sort not in (Sort.FAULT, Sort.TACIT) and is_of_its_kind and _speaks_of(facts, fact, things)

    return tuple(filter(bears, facts.statements(things)))


def _speaks_of(facts: Facts, fact: Fact, things: frozenset[Key]) -> bool:
    """Whether it speaks of these names alone, or would once one name is put in: X = QR, in the normal equations."""
    if _is_covered(fact, things):
        return True
    others = [key for key in fact.link.things if not _is_among(key, things)]
    if len(others) != 1 or fact.is_bound or fact.place.section != facts.place.section:
        return False
    return any(it.needs and all(_is_among(key, things) for key in it.needs) for it in facts.own_formulas(others[0])[:1])


@question
def _linked_givens(facts: Facts, things: frozenset[Key]) -> tuple[Fact, ...]:
    """The explicit givens that a chain of shared names leads to. Each counts, whatever the link holds."""
    givens: list[Fact] = []
    while new := [it for it in facts.statements(things) if it.source is Source.GIVEN and it not in givens]:
        givens += new
        things = things.union(*(it.link.things for it in new))
    return tuple(givens)


@question
def _customary_bounds(facts: Facts, things: frozenset[Key]) -> tuple[Fact, ...]:
    return tuple(it for it in facts.statements(things) if it.is_bound and it.line is None)


@question
def _lapsed_on(facts: Facts, things: frozenset[Key]) -> tuple[Fact, ...]:
    return tuple(it for it in facts.statements(things, lapsed=True) if _is_covered(it, things))[:2]


@question
def _fault_on(facts: Facts, things: frozenset[Key]) -> tuple[Fact, ...]:
    return tuple(it for it in facts.statements(things) if it.sort is Sort.FAULT and _is_covered(it, things))[:1]


@question
def _is_undone(facts: Facts, subjects: frozenset[Key], needs: frozenset[Key], age: Age) -> bool:
    """Of a definition. After e = y - Xb, a later y = Xβ + e makes e something else."""
    others = (other for key in needs for other in facts.own_formulas(key)[:1])
    later = (other for other in others if other.age > age)
    wholes = {key.whole for key in subjects}
    return any(not wholes.isdisjoint(key.whole for key in other.needs) for other in later)


@question
def _has_formula(facts: Facts, key: Key) -> bool:
    return any(fact.opened_by is None for fact in facts.own_meanings(key)[:1])


def _is_covered(fact: Fact, things: frozenset[Key]) -> bool:
    """Whether it speaks of these names alone, or of their entries."""
    return all(_is_among(key, things) for key in fact.link.things)


def _is_among(key: Key, things: frozenset[Key]) -> bool:
    wholes = _wholes(things)
    return key.whole in wholes or (bool(key.places) and key.matrix in wholes)


@lru_cache(maxsize=16)
def _wholes(things: frozenset[Key]) -> frozenset[Key]:
    return frozenset(whole for key in things for whole in (key.whole, *[key.matrix] * bool(key.places)))


def _with_forms(grounds: Grounds) -> Iterator[Grounds]:
    """An SVD of no stated kind may be of any. That its matrix has full rank goes without saying."""
    svd = next((it for it in grounds.meanings if it.forms and it.forms != ("eigendecomposition",)), None)
    if svd is None:
        yield grounds
        return
    for rank, form in product((None, 1, 0), svd.forms):
        if rank != 0 or form == "compact SVD":
            yield grounds._replace(form=form, rank=rank)
