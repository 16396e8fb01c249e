"""Givens that tie symbols together, and solving them for one symbol."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    ONE,
    Add,
    Decomposition,
    Dimension,
    Entry,
    ForAll,
    Function,
    Neg,
    Power,
    Product,
    Property,
    PseudoInverse,
    Quotient,
    Rank,
    Relation,
    Statement,
    Symbol,
    Tabulate,
    Term,
    as_term,
    conditions,
    eq,
    free_symbols,
    law_stated,
    rational,
    remembered,
    size_term,
    substitute,
    unfold,
    unquantified,
)
from ridgesym.terms.sequences import Cases

T = TypeVar("T")


class Solution(NamedTuple):
    symbol: Symbol
    value: Term
    divisors: tuple[Term, ...] = ()
    """The equation fixes the symbol only where these are invertible."""


@remembered
def is_tie(given: Statement) -> bool:
    """Whether it is an equation or a decomposition. That A + tB is symmetric is one, and the law E[ε] = 0 is not."""
    inner = unquantified(given)
    if isinstance(inner, Property):
        return inner.quality != "invertible" and len(free_symbols(inner)) > 1
    is_equation = isinstance(inner, Relation) and inner.op == "=" and not law_stated(inner)
    return is_equation or isinstance(inner, Decomposition)


@remembered
def as_definition(given: Statement) -> Solution | None:
    """The given, if it reads `y = …` or `yᵢ = …` for every i, with no y on the right."""
    match given:
        case Relation(Symbol() as symbol, "=", value) if symbol not in free_symbols(value):
            return Solution(symbol, value)
        case ForAll(Relation(Entry(Symbol() as symbol, row, _), "=", value), index, lower, upper):
            rows, cols = symbol.shape
            is_whole = row is index and cols == ONE and lower is as_term(1) and upper is size_term(rows)
            if is_whole and symbol not in free_symbols(value):
                return Solution(symbol, Tabulate(value, index, rows))
    return None


def squeezed(givens: Sequence[Statement]) -> list[Statement]:
    """The equations that pairs of bounds make, as a ≤ b and b ≤ a do, unless they are given already."""
    ordered = list(filter(None, map(_as_equations, givens)))
    found = (upward for at, (upward, downward) in enumerate(ordered) if (downward, upward) in ordered[:at])
    return [equation for equation in found if equation not in givens]


@remembered
def _as_equations(given: Statement) -> tuple[Statement, ...]:
    """For a ≤ b or b ≥ a, the equations a = b and b = a."""
    if isinstance(given, ForAll):
        return tuple(ForAll(it, given.index, given.lower, given.upper) for it in _as_equations(given.body))
    if not (isinstance(given, Relation) and given.op in ("<=", ">=")):
        return ()
    low, high = (given.lhs, given.rhs) if given.op == "<=" else (given.rhs, given.lhs)
    return eq(low, high), eq(high, low)


def solved_for(symbol: Symbol, given: Statement) -> Solution | None:
    """Undoes the sums and the factors around a symbol that occurs once: `A w + b = c` gives w = A⁻¹(c - b)."""
    if (defined := as_definition(given)) and defined.symbol is symbol:
        return defined
    if not isinstance(given, Relation):
        return None
    side, value = (given.lhs, given.rhs) if symbol in free_symbols(given.lhs) else (given.rhs, given.lhs)
    divisors: list[Term] = []
    while side is not symbol:
        holders = [child for child in side.children if symbol in free_symbols(child)]
        if len(holders) != 1:
            return None
        match side:
            case Neg(operand):
                side, value = operand, -value
            case Add(terms):
                side = next(term for term in terms if term in holders)
                value = Add((value, *(Neg(term) for term in terms if term is not side)))
            case Quotient(top, bottom) if top in holders:
                side, value = top, Product((bottom, value))
            case Product((*factors, last)) if last in holders and last.shape == side.shape and factors:
                divisors.append(Product(tuple(factors)) if factors[1:] else factors[0])
                side, value = last, Product((divisors[-1].inv, value))
            case _:
                return None
    return None if symbol in free_symbols(value) else Solution(symbol, value, tuple(divisors))


def resolved(values: Mapping[Symbol, Term]) -> dict[Symbol, Term]:
    """The same values, with each symbol that has one put into the others."""
    current = dict(values)
    for symbol in values:
        value = current[symbol]
        if symbol in free_symbols(value):
            raise Unsettled(f"the givens define ${symbol}$ in terms of itself")
        current = {other: substitute(term, {symbol: value}) for other, term in current.items()}
    return current


def linked(start: set[T], groups: Iterable[set[T]]) -> set[T]:
    """With the members of every group that a chain of shared members leads to."""
    waiting = list(groups)
    while reached := [group for group in waiting if group & start and group - start]:
        start = start.union(*reached)
    return start


@remembered
def counts_in(node: Any) -> tuple[Dimension, ...]:
    """The size letters that stand in it as numbers."""
    return tuple(part for part in unfold(node).walk() if isinstance(part, Dimension))


def jumps_in(given: Statement) -> Iterator[Term]:
    """The parts whose value may jump. With one, a strict bound can be an equation, as rank(x - ty) < 1 is."""
    for part in (it for it in unfold(given).walk() if isinstance(it, Term)):
        is_stepped = isinstance(part, Cases) or (isinstance(part, Function) and part.name == "sign")
        if isinstance(part, Power) and rational(part.exponent) is None:
            is_stepped = not (isinstance(part.base, Symbol) or (rational(part.base) or 0) > 0)
        if is_stepped or (isinstance(part, Rank | PseudoInverse) and not isinstance(part.children[0], Symbol)):
            yield part


def pins_nothing(given: Statement) -> bool:
    """Whether it holds near each value at which it does, as a strict bound and invertibility do."""
    match unquantified(given):
        case Property(_, "invertible") | Relation(_, "<" | ">" | "!="):
            needed = map(unquantified, conditions(unfold(given)))
            is_closed = any(isinstance(it, Relation) and it.op in ("<=", ">=") for it in needed)
            return not (is_closed or list(jumps_in(given)))
    return False
