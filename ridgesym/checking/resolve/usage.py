"""What the way in which a name is written gives away about it, before any shape is known."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import (
    DERIVATIVES,
    MOMENTS,
    OPTIMA,
    applications,
    has_matrix_signs,
    is_atom,
    lone_operands,
    operands,
    transposed,
    variables_of,
)
from ridgesym.checking.outline.spelling import Key, counts_in, key_of, neighbours, parts_of
from ridgesym.read.formula.queries import as_name, factors_of, is_numeral, listed, under_scripts, unsigned
from ridgesym.read.formula.syntax import Expr, Fenced, Listing, Name, Primed, Raised, Ratio, Terms


class Hint(Enum):
    ARRAY = auto()
    SCALAR = auto()
    COUNT = auto()
    FUNCTION = auto()
    RANDOM = auto()

    __hash__ = object.__hash__  # As for `Kind`.


class Usage(NamedTuple):
    """What one link shows of its names. It holds no syntax, so it is cheap to keep for the next check."""

    hints: dict[tuple[Key, Hint], float]
    letters: list[str]
    """Of the names that are neither entries nor functions."""
    names: int
    has_own_e: bool


def usage_in(link: Link) -> Usage:
    hints = _strongest_hints(link)
    called = {key for (key, hint), weight in hints.items() if hint is Hint.FUNCTION and weight > 0}
    plain = ((name, key) for name, key in link.names.items() if not key.places and key not in called)
    letters = [name.stem if name.stem.startswith("\\var") else key.letter for name, key in plain]
    has_own_e = Key("e") in link.things or (link.head is not None and link.key(link.head).whole == Key("e"))
    return Usage(hints, letters, len(link.names), has_own_e)


def _strongest_hints(link: Link) -> dict[tuple[Key, Hint], float]:
    """A weight of 1 is as good as certain for this one formula."""
    found: dict[tuple[Key, Hint], float] = {}
    for expr, hint, weight in _hints(link):
        if (name := as_name(expr)) and abs(weight) > abs(found.get((link.key(name), hint), 0)):
            found[link.key(name), hint] = weight
    return found


def _hints(link: Link) -> Iterator[tuple[Expr, Hint, float]]:
    sides = link.sides
    called = {id(name) for name, _ in applications(*sides)}
    # φᵀ(x) may be the value of a function, but xᵀ(A + B) is a product.
    at_a_point = {id(name) for name, of in applications(*sides) if is_atom(of.body) or isinstance(of.body, Listing)}
    for node in parts_of(*sides):
        yield from _by_marks(node, called if isinstance(node, Primed) else at_a_point)
    for first, second in neighbours(parts_of(*sides)):
        if transposed(first) is not None and id(second) not in called:
            yield second, Hint.ARRAY, 0.7
        elif (
            isinstance(base := under_scripts(first), Name)
            and link.key(base).is_capital
            and id(second) not in called
            and not link.key(base).places
        ):
            # Scalars are written in front.
            yield second, Hint.ARRAY, 0.3
        yield from ((each, Hint.FUNCTION, -1) for each in (first, second) if id(each) not in called)
    for name, bracket in applications(*sides):
        # Nobody brackets a single name, or a list, just to multiply by it.
        if bracket.condition or is_atom(bracket.body) or isinstance(bracket.body, Listing):
            yield name, Hint.FUNCTION, 1.5
    arguments = [item for _, bracket in applications(*sides) for item in listed(bracket.body) if isinstance(item, Name)]
    for name in (*arguments, *variables_of(DERIVATIVES | OPTIMA, *sides)):
        # In f(a) = Σ aᵢ², the aᵢ are the entries of a.
        if (key := link.key(name)).thing._replace(places=1) in link.things and not key.places:
            yield name, Hint.ARRAY, 0.7
    for name in lone_operands(DERIVATIVES, *sides):
        yield name, Hint.FUNCTION, 0.3
    yield from ((name, Hint.RANDOM, 1) for name in lone_operands(MOMENTS, *sides))
    yield from ((name, Hint.COUNT, 2) for name in counts_in(*sides))
    yield from ((each, Hint.SCALAR, 1) for each in operands(frozenset(["log", "sqrt"]), *sides))
    yield from ((each, Hint.ARRAY, 1) for each in operands(frozenset(["tr", "det", "rank"]), *sides))
    if not has_matrix_signs(*sides):
        yield from ((name, Hint.SCALAR, 0.05) for name in link.names)


def _by_marks(node: Expr, called: set[int]) -> Iterator[tuple[Expr, Hint, float]]:
    if (base := transposed(node)) is not None and id(base) not in called:
        # A prime may also mark a second value.
        yield from ((each, Hint.ARRAY, 0.6 if isinstance(node, Primed) else 1) for each in _summands(base))
    match node:
        case Terms(_, items) if any(map(_is_matrix_times_vector, items)):
            yield from ((unsigned(item), Hint.ARRAY, 0.3) for item in items)
        case Terms(_, items) if any(isinstance(it, Name) and key_of(it).letter == "I" for it in map(unsigned, items)):
            names = (name for item in items for name in factors_of(unsigned(item))[-1:] if isinstance(name, Name))
            yield from ((name, Hint.ARRAY, 1) for name in names if key_of(name).is_capital)
        case Fenced(_, r"\|" | r"\langle", body):
            yield from ((each, Hint.ARRAY, 1) for item in listed(body) for each in _summands(item))
        case Ratio(_, _, bottom):
            yield from ((each, Hint.SCALAR, 0.5) for each in factors_of(bottom))
        case Raised(_, base, exponent) if is_numeral(exponent, 2):
            yield base, Hint.SCALAR, 0.3


def _is_matrix_times_vector(term: Expr) -> bool:
    """As A x is, while xᵀA x is a number."""
    factors = factors_of(unsigned(term))
    names = [as_name(factor) for factor in factors[-2:]]
    rows = (as_name(base) for base in map(transposed, factors) if base is not None)
    if any(row and not key_of(row).is_capital for row in rows):
        return False
    return [name and key_of(name).is_capital and not key_of(name).places for name in names] == [True, False]


def _summands(expr: Expr) -> list[Expr]:
    inner = expr.body if isinstance(expr, Fenced) and expr.opener in ("(", "[") else expr
    return [unsigned(item) for item in inner.items] if isinstance(inner, Terms) else [inner]
