"""A claim about noise as one about two or three outcomes, in which each moment is a weighted sum.

Every given on a random symbol is then met on every outcome, and any function of it can be averaged. For a ≥ 0 with
E[a] = c, the new givens are a ≥ 0, a⁽²⁾ ≥ 0 and p a + (1 - p) a⁽²⁾ = c. Outside a moment, a symbol means the first
outcome. Gaussian symbols stay as they are, and are independent of the others.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from ridgesym.close import Closed, Randomness
from ridgesym.terms import (
    Add,
    Covariance,
    Expectation,
    Independent,
    Law,
    Normal,
    Product,
    Random,
    Relation,
    Statement,
    Symbol,
    Term,
    as_term,
    conditions,
    free_symbols,
    has_moments,
    law_stated,
    laws,
    outside_moments,
    scalar,
    substitute,
    unfold,
    unquantified,
)

_CHANCE = scalar(r"\Pr(1)")
_CHANCES: tuple[tuple[Term, ...], ...] = (
    (_CHANCE, 1 - _CHANCE),
    tuple(as_term(Fraction(share, 4)) for share in (1, 2, 1)),
)
_MOST_OUTCOMES = 9


class Enumerated(NamedTuple):
    claim: Closed
    shown: dict[str, Term]
    """The values that follow from the others, by name."""
    note: str


def confining(closed: Closed) -> list[Statement]:
    """The givens that a distribution must be built for. An equation with a symbol that can absorb it is none."""
    return [given for given in closed.support if set(outside_moments(given)).isdisjoint(closed.randomness.entangled)]


def needs_outcomes(closed: Closed) -> bool:
    """Whether noise that is built from its moments alone could break a given that bears on the statement."""
    if not closed.randomness.symbols or not (givens := confining(closed)):
        return False
    if has_moments(closed.statement) or not closed.randomness.is_random(closed.statement):
        return True
    # A step from one equation to the next is about a single outcome, as is any given that a Gaussian cannot keep to.
    relations = (given for given in map(unquantified, givens) if isinstance(given, Relation))
    is_step = any(given.op == "=" and free_symbols(given)[1:] for given in relations)
    return not is_step and not _confines_a_gaussian(closed)


def _confines_a_gaussian(closed: Closed) -> bool:
    gaussian = {given.variable for given in closed.givens if isinstance(given, Normal)}
    derived = dict(closed.randomness.derived)
    return any(gaussian.intersection(outside_moments(substitute(given, derived))) for given in confining(closed))


def enumerations(closed: Closed, earlier: Sequence[Statement]) -> Iterator[Enumerated]:
    """None where a Gaussian is confined, or where a symbol's law cannot be set apart from the others."""
    randomness, stated = closed.randomness, laws(closed.givens)
    derived = dict(randomness.derived)
    symbols = [
        s for s, law in stated.items() if not law.gaussian and s not in derived and s not in randomness.entangled
    ]
    apart = [symbol for given in closed.givens if isinstance(given, Independent) for symbol in given.variables]
    is_tangled = any(stated[symbol] != Law() for symbol in randomness.entangled) or not set(apart).isdisjoint(
        (*derived, *randomness.entangled)
    )
    # An operator in a random symbol would have to follow it to each outcome.
    is_tangled |= any(getattr(node, "variable", None) in symbols for node in unfold(closed.statement).walk())
    if not symbols or is_tangled or _confines_a_gaussian(closed):
        return
    # Each symbol that must be independent of some other has outcomes of its own. The rest share those of the first.
    axes = [[symbol] for symbol in symbols if symbol in apart] or [[]]
    axes[0] += [symbol for symbol in symbols if symbol not in apart]
    for chances in _CHANCES:
        if len(chances) ** len(axes) <= _MOST_OUTCOMES:
            yield _Enumeration(closed, axes, chances).enumerated(earlier)


class _Enumeration:
    def __init__(self, closed: Closed, axes: Sequence[Sequence[Symbol]], chances: Sequence[Term]) -> None:
        self._closed, self._chances, self._is_product = closed, chances, len(axes) > 1
        self._laws = laws([unfold(given) for given in closed.givens])
        self._values = {symbol: self._values_of(symbol) for axis in axes for symbol in axis}
        self._gaussian = [symbol for symbol, law in self._laws.items() if law.gaussian]
        self._outcomes = [
            (
                Product(tuple(chances[place] for place in places)),
                {s: self._values[s][place] for axis, place in zip(axes, places, strict=True) for s in axis},
            )
            for places in product(range(len(chances)), repeat=len(axes))
        ]

    def _values_of(self, symbol: Symbol) -> list[Term]:
        """A mean that is more than a letter is met by the last value, so that the others stay free."""
        values: list[Term] = [symbol, *(Symbol(_name(symbol, k), symbol.shape) for k in range(1, len(self._chances)))]
        mean = self._laws[symbol].mean
        if mean is not None and not isinstance(mean, Symbol):
            others = Add(tuple(Product(pair) for pair in zip(self._chances[:-1], values, strict=False)))
            values[-1] = Add((mean, -others)) / self._chances[-1]
        return values

    def enumerated(self, earlier: Sequence[Statement]) -> Enumerated:
        closed = self._closed
        statement = self._expanded(unfold(closed.statement))
        needed = (*(self._expanded(unfold(each)) for each in (*closed.conditions, *earlier)), *conditions(statement))
        givens = [each for given in closed.givens if given not in closed.consequences for each in self._givens(given)]
        if _CHANCE in self._chances:
            givens = [_CHANCE > 0, _CHANCE < 1, *givens]
        claim = Closed(statement, tuple(dict.fromkeys(givens)), needed, Randomness(tuple(self._gaussian)))
        last = len(self._chances) - 1
        shown = {_name(symbol, last): values[last] for symbol, values in self._values.items()}
        names = " and ".join(map(str, self._values))
        chances = ", ".join(("Pr(1)", "1 - Pr(1)") if _CHANCE in self._chances else ("1/4", "1/2", "1/4"))
        how = ", independently where the givens say so" if self._is_product else ""
        return Enumerated(claim, shown, f"the values of {names} are taken with probabilities {chances}{how}")

    def _givens(self, given: Statement) -> Iterator[Statement]:
        if isinstance(given, Independent):
            yield Independent(tuple(symbol for symbol in given.variables if symbol in self._gaussian))
        elif given in confining(self._closed):
            pointwise = substitute(unfold(given), dict(self._closed.randomness.derived))
            yield from (self._expanded(pointwise, outcome) for _, outcome in self._outcomes)
        elif not isinstance(given, Random):
            stated = law_stated(given)
            is_gaussian = stated and stated[0] in self._gaussian and not isinstance(given, Normal)
            yield given if is_gaussian else self._expanded(unfold(given))

    def _expanded(self, node: Any, outcome: Mapping[Symbol, Term] | None = None) -> Any:
        """The node on one outcome, by default the first, with each moment written as a sum over all."""
        if not has_moments(node):
            return substitute(node, outcome) if outcome else node
        match node:
            case Expectation(operand):
                total = Add(tuple(Product((p, self._expanded(operand, each))) for p, each in self._outcomes))
                return Expectation(total) if set(outside_moments(total)).intersection(self._gaussian) else total
            case Covariance(left, right):
                mixed, first, second = map(Expectation, (Product((left, right.T)), left, right))
                return Add((self._expanded(mixed), -Product((self._expanded(first), self._expanded(second).T))))
        return node.map(lambda child: self._expanded(child, outcome))


def _name(symbol: Symbol, place: int) -> str:
    return f"{{{symbol.name}}}^{{({place + 1})}}"
