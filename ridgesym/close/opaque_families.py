"""The symbol of each opaque atom. Atoms that differ only in an index are the entries or columns of one symbol."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, product
from math import ceil, log10
from typing import Any, NamedTuple, TypeAlias, cast

import sympy

from ridgesym.close.refusal import Unsettled
from ridgesym.terms import At, Covariance, Differential, Expectation, Limit, Node, Optimisation, made_up
from ridgesym.terms.core import (
    Entry,
    Index,
    Number,
    Statement,
    Symbol,
    Term,
    as_term,
    size_of,
    size_term,
)
from ridgesym.terms.matrices import Column, Tabulate
from ridgesym.terms.names import free_symbols, free_variables, substitute, unfold
from ridgesym.terms.opaque import PI, Opaque, as_one_atom, atoms_in, with_fixed_atoms
from ridgesym.terms.operators import Fold
from ridgesym.terms.shapes import ONE, Shape, Size
from ridgesym.terms.statements import ForAll, Random

_Ranges: TypeAlias = Mapping[Index, tuple[Term, Term]]


_PLACES = (Index(made_up(r"\cdot")), Index(made_up(r"\ast")))


_SPARE_DIGITS = 1


def around_pi(statements: Iterable[Statement]) -> tuple[Term, Term]:
    """Bounds that are finer than all the figures of the statements together, so that they pass for π."""
    figures = (part.value for each in statements for part in each.walk() if isinstance(part, Number))
    bits = sum(max(abs(it.numerator), it.denominator).bit_length() for it in figures)
    scale = 10 ** max(5, 2 * ceil(bits * log10(2)) + _SPARE_DIGITS)
    below = int(sympy.floor(sympy.pi.evalf(scale.bit_length()) * scale))
    return Number(Fraction(below, scale)), Number(Fraction(below + 1, scale))


class NoFamily(Exception):
    """An atom has more indices than a matrix has room for, or runs over no size."""


class _Axis(NamedTuple):
    size: Size
    first: Size


class Symbols:
    """Gives each atom its symbol."""

    def __init__(self, random: set[Opaque], around_pi: tuple[Term, Term]) -> None:
        self.random, self._around_pi = random, around_pi
        self.givens: list[Statement] = []
        """What is known of the symbols that were put in."""
        self._symbols: dict[tuple[Opaque, tuple[_Axis, ...]], Symbol] = {}
        self._collapsed: list[Opaque] = []
        """The terms that have become one atom each, since an atom in them has no family."""

    def put_in_goal(self, statement: Statement, ranges: _Ranges) -> Statement:
        """What holds for any value of an atom holds at each index, so the goal may forget that it has one."""
        with suppress(NoFamily):
            return self.put_in(statement, ranges)  # type: ignore[no-any-return]
        assert isinstance(statement, ForAll)
        return ForAll(self.put_in_goal(statement.body, ranges), statement.index, statement.lower, statement.upper)

    def put_in(self, node: Any, ranges: _Ranges) -> Any:
        if not atoms_in(node):
            return node
        if isinstance(node, Opaque):
            return self._term(node, ranges)
        if not isinstance(node, Fold | ForAll | Tabulate):
            before = len(self._collapsed)
            inner = node.map(lambda child: self.put_in(child, ranges))
            if not any(self._changes(node, atom) for atom in self._collapsed[before:]):
                return inner
            if isinstance(node, Differential | At):
                return self._as_one_symbol(node, ranges)
            raise Unsettled(f"a sum in ${node}$ cannot be followed term by term")
        ends = (as_term(1), size_term(node.size)) if isinstance(node, Tabulate) else (node.lower, node.upper)
        try:
            return node.map(lambda child: self.put_in(child, {**ranges, node.index: ends}))
        except NoFamily:
            if isinstance(node, ForAll):
                raise
            return self._as_one_symbol(node, ranges)

    def _as_one_symbol(self, term: Term, ranges: _Ranges) -> Term:
        self._collapsed.append(atom := as_one_atom(term))
        if not self.random.isdisjoint(atoms_in(term)):
            self.random.add(atom)
        return self._term(atom, ranges)

    def _changes(self, operator: Node, collapsed: Opaque) -> bool:
        """What becomes a symbol only now would pass for a constant under the operator around it."""
        if isinstance(operator, Expectation | Covariance):
            return bool(free_symbols(collapsed)) and collapsed not in self.random
        if isinstance(operator, Differential | At | Limit | Optimisation):
            return operator.variable in free_symbols(collapsed)
        return False

    def _term(self, atom: Opaque, ranges: _Ranges) -> Term:
        random = atom in self.random
        atom = cast(Opaque, with_fixed_atoms(unfold(atom), lambda _: True))
        indices = [it for it in free_variables(atom) if isinstance(it, Index) and it in ranges]
        family, axes, places = self._member(atom, ranges) or self._founder(atom, indices, ranges)
        symbol = self._symbol(family, axes)
        if atom is PI:
            self.givens += [symbol > self._around_pi[0], symbol < self._around_pi[1]]
        elif random:
            self.givens.append(Random(symbol))
        at = [_counted_from_one(place, axis) for place, axis in zip(places, axes, strict=True)]
        if not at:
            return symbol
        if atom.is_scalar:
            return Entry(symbol, at[0], at[1] if at[1:] else as_term(1))
        return Column(symbol, at[0]) if atom.shape.cols == ONE else Column(symbol, at[0]).T

    def _member(self, atom: Opaque, ranges: _Ranges) -> tuple[Opaque, tuple[_Axis, ...], Sequence[Term]] | None:
        """The widest family that holds the atom, at places that its own subscripts keep within range."""
        families = [key for key in self._symbols if key[0].template == atom.template and key[1]]
        # An index that the goal has forgotten is not the one of that name that a sum binds here.
        families = [key for key in families if ranges.keys().isdisjoint(free_variables(key[0]))]
        for family, axes in sorted(families, key=lambda key: -len(key[1])):
            options = [[at for at, size in _subscripts(atom) if _Axis(size, ONE) == axis] for axis in axes]
            for places in product(*(dict.fromkeys(option) for option in options)):
                if substitute(family, dict(zip(_PLACES, places, strict=False))) is atom:
                    return family, axes, places
        return None

    def _founder(
        self, atom: Opaque, indices: Sequence[Index], ranges: _Ranges
    ) -> tuple[Opaque, tuple[_Axis, ...], Sequence[Term]]:
        if len(indices) > (2 if atom.is_scalar else 1 if atom.shape.is_vector else 0):
            raise NoFamily
        family = substitute(atom, dict(zip(indices, _PLACES, strict=False)))
        assert isinstance(family, Opaque)
        return family, tuple(_axis(atom, index, ranges[index]) for index in indices), indices

    def _symbol(self, family: Opaque, axes: tuple[_Axis, ...]) -> Symbol:
        if (family, axes) not in self._symbols:
            sizes = [*(size for size in family.shape if size != ONE), *(axis.size for axis in axes), ONE, ONE]
            shape = Shape(*sizes[:2]) if axes else family.shape
            name, taken = str(family), {symbol.name for symbol in self._symbols.values()}
            name = name if family is PI else made_up(name, is_shown=True)
            name = next(it for primes in count() if (it := name + "'" * primes) not in taken)
            self._symbols[family, axes] = Symbol(name, shape)
        return self._symbols[family, axes]


def _subscripts(atom: Opaque) -> Iterator[tuple[Term, Size]]:
    """Each place in the arguments, with the size that it lies within."""
    for node in atom.walk():
        if isinstance(node, Entry):
            yield from zip((node.row, node.col), node.matrix.shape, strict=True)
        elif isinstance(node, Column):
            yield node.place, node.matrix.shape.cols


def _axis(atom: Opaque, index: Index, ends: tuple[Term, Term]) -> _Axis:
    for place, size in _subscripts(atom):
        if place is index:
            return _Axis(size, ONE)
    first, last = map(size_of, ends)
    if first is None or last is None or first.letters:
        raise NoFamily
    first = first if first.constant < 1 else ONE
    size = last.minus(first).plus(ONE)
    if size.at(dict.fromkeys(dict(size.letters), 1)) < 1 or any(times < 0 for _, times in size.letters):
        size = Size(max(size.constant, 1), tuple(part for part in size.letters if part[1] > 0))
    return _Axis(size, first)


def _counted_from_one(place: Term, axis: _Axis) -> Term:
    return place if axis.first == ONE else place + (1 - axis.first.constant)
