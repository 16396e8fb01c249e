"""An equation that only says where a variable stands, as λ = σ²/α² does beside the slope of the risk in λ.

Its other symbols stay still. That is the one reading only if letting them move has no meaning. Given t = ab, it has one
for t - ab, which is then 0 at every t. It has none for the risk, which takes many values at one λ.

Two forms of equation may name a point, and only beside givens that leave their symbols room. Any other is refused.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ridgesym.close.equations import counts_in, is_tie, linked, pins_nothing, solved_for
from ridgesym.close.motion import Motion, Ties
from ridgesym.close.namesakes import namesakes
from ridgesym.close.randomness import averaged_symbols, speaks_of_chance
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    Add,
    Claim,
    Column,
    Decomposition,
    Dimension,
    Entry,
    Identity,
    Index,
    Neg,
    Node,
    Norm,
    Part,
    Power,
    Product,
    Property,
    PseudoInverse,
    Quotient,
    Rank,
    Relation,
    Statement,
    Symbol,
    Term,
    Trace,
    Transpose,
    as_term,
    eq,
    free_symbols,
    free_variables,
    is_nought,
    law_stated,
    made_up,
    rational,
    substitute,
    unfold,
    unquantified,
)

_IN_A_FACTOR = (Symbol, Dimension, Product, Transpose, Entry, Column, Norm, Part)
_IN_AN_ARRAY = (Symbol, Dimension, Product, Transpose, Add, Neg, Quotient, Power, PseudoInverse, Identity, Part)


def open_equations(ties: Ties, motion: Motion) -> list[Statement]:
    """Those that hold what moves, say of no symbol how it moves, and speak of more than the variable alone."""
    return [tie for tie in ties.confining(motion) if is_tie(tie) and not motion.is_all_that_stands_in(tie)]


def rival_reading(ties: Ties, motion: Motion, body: Term) -> Claim | None:
    """That the body, or a part of the equation, has one value wherever that puts the variable in one place.

    None if no equation bears on the body. Raises Unsettled if one is not plainly the name of a point.
    """
    if not (equations := open_equations(ties, motion)):
        return None
    body = substitute(unfold(body), {it: as_term(1) for it in free_variables(body) if isinstance(it, Index)})
    givens = [unfold(given) for given in ties.with_implied_equations if given not in motion.spent]
    links = [_at_rest(given, motion) for given in givens if speaks_of_chance(given) or not pins_nothing(given)]
    links += [_at_rest(given, motion) for given in ties.models]
    tie = unfold(equations[0])
    held = linked(_at_rest(tie, motion), links)
    further = [given for given in givens if given is not tie and not held.isdisjoint(free_symbols(given))]
    parts = _free_parts(tie, motion)
    is_hidden = held.intersection(averaged_symbols(body)) or namesakes(held, free_symbols(body)) - held
    if equations[1:] or not parts or is_hidden or not all(_leaves_room(given, tie, ties) for given in further):
        raise Unsettled("an equation among the givens may move its symbols together, or only name a point")
    if held.isdisjoint(free_symbols(body)):
        return None
    twins: dict[Term, Term] = {
        it: Symbol(made_up(f"{it.name} elsewhere"), it.shape) for it in held if isinstance(it, Symbol)
    }
    changes = (part - substitute(part, twins) for part in (body, *parts))
    elsewhere = (substitute(given, twins) for given in (tie, *further))
    return Claim(eq(Product(tuple(map(_size, changes))), 0), (*ties.givens, *elsewhere))


def _at_rest(given: Statement, motion: Motion) -> set[Symbol | Dimension]:
    return {*(set(free_symbols(given)) - motion.moving), *counts_in(given)}


def _free_parts(tie: Statement, motion: Motion) -> Sequence[Term]:
    """What must each take several values at one point, if the equation has a form that may name one.

    That is the factors of λ α² = c σ², which share no symbol, or the whole arrays in XᵀX w = Xᵀy, which has w's shape.
    """
    if not isinstance(tie, Relation) or not any(it.shape == tie.lhs.shape for it in _held(tie, motion.variables)):
        return ()
    still = [symbol for symbol in free_symbols(tie) if symbol not in motion.moving]
    if any((solution := solved_for(symbol, tie)) and not solution.divisors for symbol in still):
        return ()
    if not tie.lhs.is_scalar:
        is_plain = all(_is_made_of(side, _IN_AN_ARRAY) for side in (tie.lhs, tie.rhs))
        # x = A⁻¹b solves for x, but x = Av may be a change of variables.
        is_solved = tie.lhs in motion.variables and any(map(_is_inverse, tie.walk()))
        is_change = any(symbol.shape == tie.lhs.shape for symbol in still) and not is_solved
        return still if is_plain and not is_change and len(free_symbols(tie)) > 2 else ()
    factors = [it for side in (tie.lhs, tie.rhs) for it in _factors(side)]
    symbols = [symbol for factor in factors for symbol in free_symbols(factor)]
    parts = [factor for factor in factors if _held(factor, still)]
    is_plain = all(_is_made_of(it, _IN_A_FACTOR) and not is_nought(it) for it in factors)
    return parts if is_plain and parts[1:] and len(symbols) == len(set(symbols)) else ()


def _held(node: Term | Statement, symbols: Collection[Symbol]) -> list[Symbol]:
    return [symbol for symbol in free_symbols(node) if symbol in symbols]


def _factors(term: Term) -> list[Term]:
    match term:
        case Product() | Quotient() | Neg() if all(isinstance(it, Term) and it.is_scalar for it in term.children):
            return [factor for it in term.children if isinstance(it, Term) for factor in _factors(it)]
        case Power(base, exponent) if rational(exponent):
            return _factors(base)
    return [term]


def _is_made_of(term: Term, kinds: tuple[type[Term], ...]) -> bool:
    if isinstance(term, Symbol | Part) or rational(term) is not None or is_nought(term):
        return True
    return isinstance(term, kinds) and all(_is_made_of(it, kinds) for it in term.children if isinstance(it, Term))


def _is_inverse(node: Node) -> bool:
    return isinstance(node, PseudoInverse) or (isinstance(node, Power) and rational(node.exponent) == -1)


def _leaves_room(given: Statement, tie: Statement, ties: Ties) -> bool:
    """Whether a further given is of a kind that cannot single out a symbol of the equation."""
    if pins_nothing(given):
        return True
    match inner := unquantified(given):
        case Decomposition() | Property(Symbol(), "symmetric") | Relation(Rank(Symbol())):
            return True
        case Relation(Symbol(), ">=", bound) if is_nought(bound):
            return True
    # Data may say where an array stands, as y does in w = X⁺y.
    if isinstance(tie, Relation) and not tie.lhs.is_scalar:
        is_model = inner in ties.models
        return is_model or (speaks_of_chance(inner) and not is_tie(inner))
    stated = law_stated(inner)
    return not _held(tie, ties.randomness.symbols) and bool(stated or inner in ties.models)


def _size(change: Term) -> Term:
    return change if change.is_scalar else Trace(change.T @ change)
