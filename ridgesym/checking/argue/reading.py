"""Reading a link together with some facts, as claims for the judge."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ridgesym.checking.argue.chance import random_and_fixed
from ridgesym.checking.argue.facts import Fact, Facts
from ridgesym.checking.argue.grounds import Grounds, Selection
from ridgesym.checking.argue.strays import OPERATING_MARK
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import DERIVATIVES, applications, applied, transpose_of, variables_of
from ridgesym.checking.outline.sites import Place
from ridgesym.checking.outline.spelling import Key, key_of
from ridgesym.checking.resolve.casting import NeededName, bound
from ridgesym.checking.resolve.fitting import DoesNotFit, Fit, Fitter
from ridgesym.checking.resolve.guises import Belief, Guise, Kind, Source, open_size
from ridgesym.checking.resolve.joint import Decomposed
from ridgesym.checking.resolve.table import Table
from ridgesym.read import formula
from ridgesym.read.formula import FormulaError, Scope, Unreadable
from ridgesym.read.formula.meaning.attempt import HiddenDependence
from ridgesym.read.formula.meaning.scope import Dependence, shape_of
from ridgesym.read.formula.names import base_letter, capitalised, plain
from ridgesym.read.formula.queries import factors_of, listed
from ridgesym.read.formula.syntax import Chain, Fenced, Name, Sign
from ridgesym.terms import (
    ONE,
    SCALAR,
    Claim,
    Decomposition,
    Definition,
    Form,
    Index,
    Ones,
    Rank,
    Shape,
    Statement,
    Symbol,
    Tabulate,
    Term,
    eq,
    free_symbols,
    has_moments,
    size_term,
)

_SQUARE = re.compile("symmetric|diagonal|invertible|idempotent|definite")
_PLACE = re.compile(r"\{?(?:[\d,+\- ]|[a-z](?![a-z]{2})|\\?m(?:ax|in))+\}?")
_PICKING_MARK = re.compile(r"_\{[(\[]|\b(?:max|min|med|median|mean|avg|sum)\b")


Fits: TypeAlias = dict[tuple[Link, Scope], Fit | FormulaError]


class Context(NamedTuple):
    """All that a link is read against."""

    table: Table
    facts: Facts
    given: Scope
    """The explicit givens."""
    fits: Fits
    """Those that were found at this place."""

    def fit(self, link: Link) -> Fit:
        """The shapes of a link on its own. Raises FormulaError if none fit."""
        if (link, self.given) not in self.fits:
            self.fits[link, self.given] = _best_fit(self.table, self.facts.place, self.given, link)
        fit = self.fits[link, self.given]
        if isinstance(fit, FormulaError):
            raise fit.with_traceback(None)
        return fit


def _best_fit(table: Table, place: Place, given: Scope, link: Link) -> Fit | FormulaError:
    try:
        fitter = Fitter(table, place, given, [link])
        return Fit({}, (), {}) if not fitter.names and _reads_plainly(link, fitter.scope) else fitter.best()
    except FormulaError as error:
        return error


def _reads_plainly(link: Link, scope: Scope) -> bool:
    """With no name to fit, the reading that comes next anyway shows that the shapes fit, and spreads no scalar."""
    with suppress(FormulaError):
        return not any(isinstance(part, Ones) for each in _relations(link, scope) for part in each.statement.walk())
    return False


@lru_cache(maxsize=8)
def _relations(link: Link, scope: Scope) -> tuple[formula.Reading, ...]:
    return formula.read_relation(link.left, link.op, link.right, scope, link.ranges)


@dataclass
class Reading:
    context: Context
    link: Link
    grounds: Grounds
    fit: Fit
    scope: Scope
    relations: tuple[formula.Reading, ...] = ()
    """The link in each way in which it can be read, the usual one first."""
    givens: tuple[Statement, ...] = ()
    said: dict[Fact, tuple[Statement, ...]] = field(default_factory=dict)
    """What each fact came to. One that is missing here could not be read with the link."""
    clash: FormulaError | None = None
    """Why a fact had to be left out, if its shapes and those of the link do not go together."""

    @property
    def unread(self) -> list[Fact]:
        return [fact for fact in self.grounds.facts if fact not in self.said]

    def belief_in(self, part: NeededName) -> Belief:
        """That from which the shape of a name comes."""
        key = next((key for key in self.fit.guises if key.thing == part.thing), part.thing)
        beliefs = self.context.table.ranking(key, self.context.facts.place)
        return next((it for it in beliefs if it.guise == self.fit.guises.get(key)), beliefs[0])


def read(context: Context, link: Link, fit: Fit, grounds: Grounds, wider: Reading | None = None) -> Reading:
    """Raises FormulaError if the link cannot be read on these grounds.

    `fit` is that of the link alone. A `wider` reading, on these facts and more, saves fitting them again.
    """
    scope = context.table.scope_for(link, context.given)
    reading = Reading(context, link, grounds, fit, scope)
    facts = list(grounds.facts)
    if wider:
        reading.fit, facts = wider.fit, [fact for fact in facts if fact in wider.said]
    elif not all(fact.is_bound and fact.link.things <= link.things for fact in facts):
        facts = _fitted_together(context, link, reading)
    heads = {fact.head for fact in facts} | {key for key, _ in grounds.borrowed}
    scope = bound((it for it in reading.fit.parts if it.role != "function" or it.thing not in heads), scope)
    for fact in facts:
        with suppress(FormulaError):
            before = scope.givens
            scope, meaning = _with_fact(fact, scope, reading)
            reading.said[fact] = (*meaning, *(given for given in scope.givens if given not in before))
    scope = scope.remembering(_made_from_their_letters(reading, scope))
    reading.relations = _relations(link, scope)
    _require_no_lost_part(reading, scope)
    is_random = has_moments(reading.relations[0].statement)
    chance = random_and_fixed(context.table, context.facts, link, reading.fit, reading.said, scope) if is_random else ()
    reading.scope, reading.givens = scope, (*scope.givens, *chance)
    return reading


def _require_no_lost_part(reading: Reading, scope: Scope) -> None:
    """A given before the decomposition has made σ₁ a plain symbol, which would have nothing to do with the matrix."""
    context, statement = reading.context, reading.relations[0].statement
    nodes = (statement, *Claim(statement, scope.givens).connected().givens)
    factors = {it for svd in scope.decompositions for it in (svd.left, svd.middle, svd.right)}
    for symbol in dict.fromkeys(it for node in nodes for it in free_symbols(node) if it not in factors):
        stem, _, script = symbol.name.partition("_")
        if context.given.find(symbol.name) is symbol and (not script or _PLACE.fullmatch(script)):
            key = key_of(Name(reading.link.sign, stem))
            meanings = context.facts.own_meanings(key.matrix if script else key.thing)
            is_a_part = bool(script) and plain(stem) in context.given.parts
            if is_a_part or any(fact.factors and fact.source is Source.GIVEN for fact in meanings):
                raise HiddenDependence(f"${symbol}$ may be a part of a decomposition", reading.link.sign)


def _made_from_their_letters(reading: Reading, scope: Scope) -> Iterator[Dependence]:
    """Where nothing declares or defines x̄ₙ, x₋₁, x₍₁₎ or x⁺, it is some function of x. But x₋ⱼ stays as xⱼ moves."""
    for part in reading.fit.parts:
        name = part.spellings[0]
        if part.role != "symbol" or scope.find(name) is not part.symbol:
            continue
        letter, picks = base_letter(plain(name)), _PICKING_MARK.search(name)
        whole = scope.find(letter)
        if whole is None and picks:
            whole = scope.find(capitalised(letter))
        if whole is None or not (OPERATING_MARK.search(name) or (picks and shape_of(whole) != SCALAR)):
            continue
        varied = variables_of(DERIVATIVES, *reading.link.sides)
        is_the_rest = any(it.sub and plain(name) == f"{plain(it.stem)}_{{-{it.sub.text}}}" for it in varied)
        if not is_the_rest and reading.belief_in(part).source < Source.STATED:
            yield Dependence(part.symbol, frozenset(free_symbols(whole)))


def _opened(context: Context, link: Link) -> Reading:
    fit = context.fit(link)
    return read(context, link, fit, next(Selection(context.facts, link, fit).all()).keeping())


def term_of(context: Context, link: Link) -> Term | None:
    """The left side with its names opened. None if it cannot be read, or if it has a name that nothing explains."""
    with suppress(FormulaError):
        reading = _opened(context, link)
        explained = {subject.whole for fact in reading.said for subject in fact.subjects}
        if all(key.whole in explained for key in reading.fit.guises):
            return reading.relations[0].left
    return None


def definition_of(context: Context, fact: Fact) -> Definition | None:
    with suppress(FormulaError):
        return _definition(fact, _opened(context, fact.link.between(fact.link.right, fact.link.right)).scope)[0]
    return None


def _fitted_together(context: Context, link: Link, reading: Reading) -> list[Fact]:
    """The facts whose shapes go with those of the link. The reading gets the fit of them all."""
    grounds, alone = reading.grounds, reading.fit
    facts = list(grounds.facts)
    while True:
        owners = {each: fact for fact in facts for each in _as_links(fact, link, grounds)}
        decomposed = _decomposed([fact for fact in facts if fact.factors], grounds)
        fitter = Fitter(context.table, context.facts.place, context.given, [link, *owners], decomposed)
        fitter.functions |= {fact.link.key(name) for fact in facts for name, _ in _own_arguments(fact)}
        theirs = {key: guise for fact in facts for key, guise in fact.guises.items()}
        heads = {key: guise for fact in facts for key, guise in fact.guises.items() if key.thing == fact.head}
        square = {**_square(facts, {**theirs, **alone.guises}), **heads}
        try:
            try:
                joint, _ = fitter.under({**theirs, **alone.guises, **square})
            except DoesNotFit:
                weak = {key: guise for key, guise in alone.guises.items() if key not in theirs}
                if all(theirs.get(key, guise) == guise for key, guise in alone.guises.items()):
                    raise
                joint, _ = fitter.under({**theirs, **weak, **square})
        except DoesNotFit as failure:
            if failure.link is link:
                raise failure.error from None
            reading.clash = reading.clash or failure.error
            facts.remove(owners[failure.link])
        else:
            reading.fit = replace(alone, guises=joint.guises, parts=joint.parts)
            return facts


def _square(facts: Sequence[Fact], guises: dict[Key, Guise]) -> dict[Key, Guise]:
    """What has an eigendecomposition is square."""
    wholes = [
        it.link.key(it.link.left) for it in facts if "eigendecomposition" in it.forms and isinstance(it.link.left, Name)
    ]
    sizes = {key: open_size(key) for key in wholes if not (key in guises and guises[key].shape)}
    return {key: Guise(Kind.MATRIX, Shape(size, size)) for key, size in sizes.items()}


def _own_arguments(fact: Fact) -> list[tuple[Name, Fenced]]:
    return applications(fact.link.left) if fact.head else []


def _as_links(fact: Fact, link: Link, grounds: Grounds) -> Iterator[Link]:
    """Equations that have the shapes that the fact implies."""
    own = fact.link
    if fact.factors or (fact.chain and not fact.chain.signs):
        is_square = bool(fact.chain and _SQUARE.search(fact.chain.after))
        yield from (own.between(name, transpose_of(name) if is_square else name) for name in listed(own.left))
    elif fact.chain and fact.is_law:
        moments = listed(last.body) if isinstance(last := factors_of(own.right)[-1], Fenced) else ()
        for subject in listed(own.left):
            yield from (own.between(moment, moment) for moment in moments[:1])
            yield from (own.between(applied("Cov", subject), moment) for moment in moments[1:2])
    elif not fact.chain:
        yield own
    for _, parameters in _own_arguments(fact):
        for name, bracket in applications(*link.sides):
            if link.key(name).thing == fact.head:
                yield from map(own.between, listed(parameters.body), listed(bracket.body))
    for key, relative in grounds.borrowed:
        if relative is fact and own.head:
            yield from (own.between(name, own.head) for name, its in link.names.items() if its.thing == key)


def _decomposed(facts: Sequence[Fact], grounds: Grounds) -> Decomposed:
    forms = tuple((fact.link, _form_of(fact, grounds)) for fact in facts)
    return Decomposed(frozenset(key for fact in facts for key in fact.subjects), forms)


def _form_of(fact: Fact, grounds: Grounds) -> Form:
    return grounds.form if grounds.form and grounds.form in fact.forms else fact.forms[0]


def _with_fact(fact: Fact, scope: Scope, reading: Reading) -> tuple[Scope, tuple[Statement, ...]]:
    link, grounds = fact.link, reading.grounds
    if fact.factors:
        scope = formula.decompose_as(link.left, link.right, _form_of(fact, grounds), scope)
        svd = scope.decompositions[-1]
        return (scope if grounds.rank is None else _at_full_rank(scope, svd, grounds.rank)), ()
    if fact.head:
        definition, scope = _definition(fact, scope)
        definition = _upright(definition, fact)
        given = reading.context.given.get(definition.name)
        if fact.head.places and isinstance(given, Symbol) and given.is_scalar:
            raise Unreadable(f"{given} is a given number, and has no entries", link.sign)
        return _defined(fact, definition, scope, reading), (definition,)
    chain = fact.chain or Chain(link.sides, (Sign(link.op, link.sign),), link.sign, ranges=link.ranges)
    return formula.assume(chain, scope), ()


def _at_full_rank(scope: Scope, svd: Decomposition, side: int) -> Scope:
    is_svd = svd.form != "eigendecomposition"
    return scope.assume(eq(Rank(svd.matrix), size_term(svd.matrix.shape[side]))) if is_svd else scope


def _definition(fact: Fact, scope: Scope) -> tuple[Definition, Scope]:
    *others, last = fact.bodies or (fact.link.right,)
    for body in others:
        with suppress(FormulaError):
            return formula.definition_and_scope(fact.link.left, body, scope)
    return formula.definition_and_scope(fact.link.left, last, scope)


def _upright(definition: Definition, fact: Fact) -> Definition:
    """A list is read as a row, but its name may be a column."""
    is_turned = (
        fact.is_layout and fact.kind is Kind.COLUMN and definition.body.shape.rows == ONE != definition.body.shape.cols
    )
    return Definition(definition.name, definition.parameters, definition.body.T) if is_turned else definition


def _defined(fact: Fact, definition: Definition, scope: Scope, reading: Reading) -> Scope:
    """The scope with the definition under each spelling of its name. Entries that are defined make up their vector."""
    assert fact.head
    things = {fact.head, *(key for key, relative in reading.grounds.borrowed if relative is fact)}
    scope = scope.define(definition)
    for part in reading.fit.parts:
        meaning = definition
        if part.thing == fact.head.whole and part.role == "symbol" and (index := _only_index(definition)):
            meaning = Definition(definition.name, (), Tabulate(definition.body, index, part.shape.rows))
        elif part.thing not in things:
            continue
        for spelling in part.spellings if part.shape.is_vector or meaning is definition else ():
            scope = scope.alias(spelling, meaning)
    return scope


def _only_index(definition: Definition) -> Index | None:
    match definition.parameters:
        case (Index() as index,) if definition.body.is_scalar:
            return index
    return None
