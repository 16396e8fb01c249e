"""Givens: shapes, relations, properties, definitions, decompositions and distributions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise

from ridgesym.close import recursions_in, speaks_of_chance
from ridgesym.read.formula.errors import FormulaError, Misfit, UnknownNames, Unreadable
from ridgesym.read.formula.leniencies import FIXED_ATOMS, ROUNDED
from ridgesym.read.formula.meaning.declarations import member_of, new_name, with_signature
from ridgesym.read.formula.meaning.decompositions import decompose_as, form_named, without_form
from ridgesym.read.formula.meaning.definitions import definition_and_scope
from ridgesym.read.formula.meaning.dependences import with_ties_of_a_name
from ridgesym.read.formula.meaning.distributions import (
    are_constant_laws,
    as_law,
    distributed,
    makes_random,
    symbols_listed,
)
from ridgesym.read.formula.meaning.ellipses import Run, with_runs
from ridgesym.read.formula.meaning.extents import extents, steps_beside
from ridgesym.read.formula.meaning.inference import implied_shapes
from ridgesym.read.formula.meaning.moments import conditions_in
from ridgesym.read.formula.meaning.properties import described, require_understood, speaks_of_independence
from ridgesym.read.formula.meaning.ranges import Range, ranges_beside, ranges_of
from ridgesym.read.formula.meaning.reader import Reader
from ridgesym.read.formula.meaning.readings import Reading, read_relation, read_term
from ridgesym.read.formula.meaning.recursions import (
    earlier_iterates,
    may_count,
    require_every_step,
    require_no_iterate,
    with_recursion,
    with_recursion_revised,
)
from ridgesym.read.formula.meaning.scope import OtherReading, Scope
from ridgesym.read.formula.meaning.search import first_reading, place_of
from ridgesym.read.formula.names import base_letter, is_capital, is_undefined_macro, is_usual_index
from ridgesym.read.formula.parsing.layout import parse, span_of_text
from ridgesym.read.formula.parsing.macros import Macros
from ridgesym.read.formula.queries import (
    factors_of,
    head_of,
    is_infinity,
    letter_of,
    listed,
    range_letters,
    subscript_letters,
    under_primes,
    under_scripts,
    unsigned,
)
from ridgesym.read.formula.shorthand import with_shorthand
from ridgesym.read.formula.syntax import Chain, Expr, Fenced, Name, Numeral, Operator, Raised, Sign
from ridgesym.read.spans import Span
from ridgesym.terms import (
    MIRRORED,
    ONE,
    SCALAR,
    Definition,
    Dimension,
    Index,
    Op,
    Power,
    ShapeError,
    Term,
    as_term,
    free_symbols,
    free_variables,
    size_of,
    unfold,
)

_COUNTS = frozenset("dijklmnpqrsKMN")
_OPENING = re.compile(r"(?:\b(?:and|where|with|let|assume|suppose|that|here|also)\b|[\s,.;])*", re.IGNORECASE)
_DELIMITED = re.compile(r"\s*\\[(\[](.*)\\[)\]]\s*", re.DOTALL)


def read_given(given: str | Span, scope: Scope, macros: Macros | None = None) -> Scope:
    """The scope with one more given. Any new name whose shape the given fixes is declared by it."""
    span = given if isinstance(given, Span) else span_of_text(given)
    if macros is None or not macros.apply_to(span.text):
        # On an error it is read again below, so that the error points into the user's own text.
        with suppress(FormulaError):
            return _with_plain_given(span.text, scope)
    return _assume_all(_parsed(span, macros or Macros()), scope, span)


def _parsed(span: Span, macros: Macros) -> tuple[Chain, ...]:
    found = _DELIMITED.fullmatch(span.text)
    return parse(Span(span.source, span.start + found.start(1), span.start + found.end(1)) if found else span, macros)


@lru_cache(maxsize=256)
def _with_plain_given(text: str, scope: Scope) -> Scope:
    return _assume_all(_parsed_without_macros(text), scope, span_of_text(text))


@lru_cache(maxsize=4096)
def _parsed_without_macros(text: str) -> tuple[Chain, ...]:
    return _parsed(span_of_text(text), Macros())


def _assume_all(chains: Sequence[Chain], scope: Scope, span: Span) -> Scope:
    if not chains:
        raise Unreadable("this given says nothing", span)
    if (declared := with_signature(chains, scope)) is not None:
        return declared
    require_plain_chains(chains)
    for before, chain in pairwise(chains):
        _require_no_selection(before, chain, scope)
    for chain in [part for whole in with_shorthand(chains) for part in (*whole.braces, whole)]:
        try:
            scope = assume(chain, scope)
        except UnknownNames as error:
            scope = assume(chain, _with_new_names(chain, scope, error))
    return scope


def require_plain_chains(chains: Sequence[Chain]) -> None:
    for before, chain in zip((None, *chains), chains, strict=False):
        _require_plain(before, chain)


def _require_plain(before: Chain | None, chain: Chain) -> None:
    """A given is used whole or not at all, so its chains must be joined by nothing but "and"."""
    if chain.connective not in ("", "and"):
        raise Unreadable("an implication cannot be a given", chain.span)
    for sign in chain.signs:
        if sign.note and "def" not in sign.note and not speaks_of_independence(sign.note.replace(",", "")):
            raise Unreadable("a mark may give this sign another meaning", sign.span)
    if not _OPENING.fullmatch(chain.before):
        raise Unreadable(f'the words "{chain.before}" are not understood', chain.span)
    require_understood(without_form(chain.after) if form_named(chain.after) else chain.after, chain)
    if (
        before
        and len(before.signs) == len(chain.signs) == 1
        and before.signs[0].kind[0] == chain.signs[0].kind[0] == "<"
    ):
        ends = before.sides[0], chain.sides[1]
        if all(isinstance(unsigned(end), Numeral) for end in ends) and not chain.before:
            raise Unreadable(
                "it is unclear whether both bounds hold for both names: give each its own line", chain.span
            )


def _require_no_selection(before: Chain, chain: Chain, scope: Scope) -> None:
    """|i - j| > 1 and (yᵢ > 0) pick the indices at which the chain before holds, and are no givens of their own."""
    indices = {it for side in before.sides for it in subscript_letters(side) if is_usual_index(it) and it not in scope}
    below = {it for side in chain.sides for it in subscript_letters(side)}
    letters = {letter_of(node) for side in chain.sides for node in side.walk()}
    is_clause = chain.aside or bool(before.after and not before.ranges and "for" in before.after.split())
    if indices & (below if is_clause else set()) or indices & (letters - below):
        raise Unreadable("this range is not understood", chain.span)


def _with_new_names(chain: Chain, scope: Scope, error: UnknownNames) -> Scope:
    """A new name has the shape that its use fixes, or else is a scalar if it looks like one."""
    one_sided = not chain.signs or chain.signs[0].kind not in MIRRORED
    left, right = (chain.sides[-1], None) if one_sided else chain.sides[:2]
    brackets = dict(_names_before_brackets(chain))
    for name in error.names:
        if name in brackets and not all(isinstance(it, Name | Numeral) for it in listed(brackets[name].body)):
            raise Unreadable(f"nothing says whether {name} is a function or a factor", brackets[name].span)
        scope = scope.with_function(name) if name in brackets else scope
    shapes = implied_shapes(left, right, scope)
    for name in (name for name in error.names if name not in brackets):
        looks_scalar = not is_capital(name) and "_" not in name and not (one_sided and len(name) == 1)
        is_alone = any(letter_of(side) == name for side in chain.sides)
        if (name not in shapes and not looks_scalar) or (is_undefined_macro(name) and not is_alone):
            raise error
        scope = scope.declare(name, shapes.get(name, SCALAR))
    return scope


def _names_before_brackets(chain: Chain) -> Iterator[tuple[str, Fenced]]:
    pairs = (pair for side in chain.sides for node in side.walk() for pair in pairwise(factors_of(node)))
    for head, following in pairs:
        name, bracket = under_primes(head)[0], under_scripts(following)
        if isinstance(name, Name) and isinstance(bracket, Fenced) and bracket.opener == "(":
            yield name.text, bracket


def assume(chain: Chain, scope: Scope) -> Scope:
    """The scope with a chain taken as given. A plain = with a new name on its left defines that name."""
    place_of(*chain.sides)
    try:
        if form := form_named(chain.after):
            if [sign.kind for sign in chain.signs] not in (["="], [":="], ["equiv"]):
                raise Unreadable(f"a {form} is one equation", chain.span)
            return described(
                chain, without_form(chain.after), decompose_as(chain.sides[0], chain.sides[1], form, scope)
            )
        scope = _with_counts(chain, scope)
        for (left, right), sign in zip(pairwise(chain.sides), chain.signs, strict=True):
            scope = _assume_one(left, sign, right, scope, chain.ranges)
        return described(chain, chain.after, scope)
    except ShapeError as error:
        raise Misfit(str(error), chain.span) from None


def _with_counts(chain: Chain, scope: Scope) -> Scope:
    """A new letter is a whole number if it is a rank or is compared with a size. It runs from 0, or from its bound."""
    letters = [letter_of(side) for side in chain.sides]
    firsts = [factors_of(side)[0] for side in chain.sides]
    kinds = [sign.kind for sign in chain.signs]
    is_rank = ":=" not in kinds and any(isinstance(first, Operator) and first.name == "rank" for first in firsts)
    is_bounded = {"=", ":="}.isdisjoint(kinds) and any(letter in scope.sizes for letter in letters)
    for at, letter in enumerate(letters if is_rank or is_bounded else ()):
        if letter in _COUNTS and letter not in scope:
            below = [(chain.sides[at - 1], kinds[at - 1])] if at and kinds[at - 1] in ("<", "<=") else []
            below += [(chain.sides[at + 1], kinds[at])] if kinds[at : at + 1] in ([">"], [">="]) else []
            if any(_is_positive_above(bound, strictly=len(kind) == 1, scope=scope) for bound, kind in below):
                scope = scope.with_sizes(letter)
            else:
                is_signed = any(not isinstance(it, Numeral) and letter_of(it) not in scope.sizes for it, _ in below)
                scope = scope.with_whole_number(letter, signed=is_signed)
    return scope


def _is_positive_above(bound: Expr, *, strictly: bool, scope: Scope) -> bool:
    if isinstance(bound, Numeral):
        return strictly or bound.value > 0
    return isinstance(scope.get(letter_of(bound)), Dimension)


def _assume_one(left: Expr, sign: Sign, right: Expr, scope: Scope, ranges: Sequence[Chain]) -> Scope:
    kind = "=" if sign.kind == "equiv" else sign.kind
    if kind in (":=", "=:"):
        return _defined(*((left, right) if kind == ":=" else (right, left)), scope, ranges)
    for one in with_runs((), listed(left)):
        item, its_ranges = (one.body, (*ranges, one.range)) if isinstance(one, Run) else (one, ranges)
        if kind == "sim":
            scope = distributed(item, right, scope)
            _require_whole(its_ranges, scope, read_term(item, scope) if its_ranges else None)
        elif kind == "in" and isinstance(right, Fenced):
            for op, end in _ends_of_interval(right):
                scope = _related(item, op, end, scope, its_ranges)
        elif kind == "in":
            scope = member_of(item, right, scope)
        elif kind in MIRRORED:
            for other in listed(right) if kind != "=" else (right,):
                scope = _related(item, kind, other, scope, its_ranges)
        else:
            raise Unreadable(f"{sign.span.text} cannot be a given", sign.span)
    return scope


def _defined(head: Expr, body: Expr, scope: Scope, ranges: Sequence[Chain]) -> Scope:
    require_no_iterate(head, scope)
    if recursion := with_recursion(head, body, scope):
        require_every_step(head, _ranges_in_a_given(ranges, recursion), ranges)
        return recursion
    definition, scope = definition_and_scope(head, body, scope)
    _require_whole(ranges, scope, definition.body if definition.parameters else None)
    _require_fit_to_replace(definition, scope, head.span)
    scope = scope.remembering(earlier_iterates(head, body, definition, scope)).define(definition)
    return with_recursion_revised(head, definition, scope)


def _require_fit_to_replace(definition: Definition, scope: Scope, span: Span) -> None:
    """Earlier givens get the value in the symbol's place, so it must keep what their reading relied on."""
    old, value = scope.find(definition.name), unfold(definition.body)
    is_condition = any(old in it.symbols & scope.random for it in scope.dependences)
    if is_condition and scope.random.isdisjoint(free_symbols(value)):
        raise Unreadable(f"a law is conditional on ${old}$, which this would leave no noise", span)
    if any(old in it.symbols and it.may_move == "a little" for it in scope.dependences):
        raise Unreadable(f"an earlier formula was worked out from what was given of ${old}$", span)
    steps = (each.body for it in scope.definitions for each in recursions_in(unfold(it.body)))
    if any(old in free_symbols(step) for step in steps) and may_count(value):
        raise Unreadable("this may make a recursion take another step each time", span)


def _ranges_in_a_given(ranges: Sequence[Chain], scope: Scope) -> list[Range]:
    """Of indices and of whole numbers alike."""
    letters = [letter for chain in ranges for letter in range_letters(chain)[:1]]

    def read(reader: Reader) -> list[Range]:
        return ranges_beside(reader, ranges) or ranges_of(reader, letters, ranges)

    return first_reading(read, scope, ranges[0].span) if ranges else []


def _require_whole(ranges: Sequence[Chain], scope: Scope, term: Term | None) -> None:
    """A definition or a law holds at every index, so it cannot be given for some alone."""
    for one in _ranges_in_a_given(ranges, scope):
        is_partial = bool(one.excluded) or one.lower not in (None, as_term(0), as_term(1)) or one.lower is one.upper
        index = Index(one.letter)
        if term is not None and one.upper:
            ends = {size for size, _ in extents(term, index)}
            ends |= {size.minus(ONE) for size in ends if one.lower is as_term(0)}
            is_partial = is_partial or (bool(ends) and size_of(one.upper) not in ends and not steps_beside(term, index))
        if is_partial or (one.upper and free_variables(one.upper)):
            raise Unreadable("a definition or a distribution for a part of a range is not known", ranges[0].span)


def _ends_of_interval(interval: Fenced) -> list[tuple[Op, Expr]]:
    ends = listed(interval.body)
    if len(ends) != 2 or interval.opener[0] not in "([":
        raise Unreadable("this set is not understood", interval.span)
    ops: tuple[Op, Op] = (">=" if interval.opener[0] == "[" else ">", "<=" if interval.opener in ("[", "(]") else "<")
    return [(op, end) for op, end in zip(ops, ends, strict=True) if not is_infinity(end)]


def _is_power(expr: Expr, scope: Scope) -> bool:
    """Whether it is like eᵃ for a declared a, which is no new name."""
    if isinstance(expr, Raised) and isinstance(expr.exponent, Name) and not new_name(expr.exponent, scope):
        with suppress(FormulaError, ShapeError):
            term = read_term(expr, scope)
            return letter_of(expr.base) == "e" or (isinstance(term, Power) and term.shape.is_square)
    return False


def _related(left: Expr, op: Op, right: Expr, scope: Scope, ranges: Sequence[Chain]) -> Scope:
    head = head_of(left)
    if (
        op == "="
        and head
        and new_name(head.node, scope)
        and base_letter(head.name) != "E"
        and not _is_power(left, scope)
    ):
        return with_ties_of_a_name(head, scope, _defined(left, right, scope, ranges))
    for side, other in ((left, right), (right, left)):
        if op != "=" and isinstance(other, Numeral) and (name := new_name(side, scope)) and not is_capital(name.text):
            scope = scope.declare(name.text, SCALAR)
    if op == "=" and (with_law := _with_conditional_moment(left, right, scope, ranges)):
        return with_law
    reading, *others = read_relation(left, op, right, scope, ranges)
    if op == "=" and makes_random(reading.left, reading.right, scope) and not scope.rests_on(reading.left):
        return _defined(left, right, scope, ranges)
    statements = [as_law(statement, scope) for statement in reading.statements]
    for statement in statements:
        scope = scope.noting_counts(statement, dict(reading.from_zero))
    scope = scope.with_other_readings(_other_readings(reading, others))
    return scope.remembering(reading.dependences).assume(*statements)


def _other_readings(usual: Reading, others: Sequence[Reading]) -> Iterator[OtherReading]:
    """A given is taken at its word, so none that rounds a figure, fixes an atom or only excuses a step counts."""
    for other in others:
        liberties = set(other.leniencies).difference(usual.leniencies)
        if all(it.proves for it in liberties) and liberties.isdisjoint((ROUNDED, FIXED_ATOMS)):
            pairs = zip(usual.statements, other.statements, strict=False)
            yield from (OtherReading(*pair, is_rival=other.statements in usual.rivals) for pair in pairs)


def _with_conditional_moment(left: Expr, right: Expr, scope: Scope, ranges: Sequence[Chain]) -> Scope | None:
    """E[ε | X] = 0 is read as for a constant X, and holds at every value of a random one."""
    written = conditions_in((left, right))
    if len(written) != 1 or not (named := symbols_listed(written[0], scope)):
        return None
    as_constants = scope.retract(
        *(it for it in scope.givens if speaks_of_chance(it) and named.intersection(free_symbols(it)))
    )
    reading = read_relation(left, "=", right, as_constants, ranges)[0]
    statements = [as_law(it, scope) for it in reading.statements]
    if not are_constant_laws(statements, named, scope):
        return None
    return scope.remembering(it._replace(is_at_every_value=True) for it in reading.dependences).assume_given(
        named, *statements
    )
