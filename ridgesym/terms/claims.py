"""A claim: one statement under its givens. The package `close` settles what it means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ridgesym.terms.core import Dimension, Product, Relation, Statement, Symbol, Term
from ridgesym.terms.function_letters import function_letters
from ridgesym.terms.matrices import Rank
from ridgesym.terms.names import Definition, Named, counts_among, free_symbols, remembered, scope, size_letters, unfold
from ridgesym.terms.node import Node
from ridgesym.terms.opaque import opaque_atoms
from ridgesym.terms.operators import Covariance, Differential, Expectation
from ridgesym.terms.scripts import is_named_after
from ridgesym.terms.shapes import SCALAR
from ridgesym.terms.statements import Decomposition, Normal, Random, unquantified


class Claim(NamedTuple):
    """For all sizes and values that meet the givens and define both sides, the statement holds.

    Every index is bound, by a sum or a `ForAll`. A step that follows from an earlier equation has that
    equation among its givens.
    """

    statement: Statement
    givens: tuple[Statement, ...] = ()

    def connected(self) -> Claim:
        """Without the givens that no chain of shared symbols ties to the statement."""
        reached = set(_links(self.statement))
        letters = set(size_letters(self.statement))
        waiting = [given for given in dict.fromkeys(self.givens) if not isinstance(given, Definition)]
        kept: set[Statement] = set()

        def by_scripts() -> list[Statement]:
            """Where something moves or is averaged, a given on s bears on wₛ."""
            if not any(_varies_a_symbol(it) or has_moments(it) for it in (self.statement, *kept)):
                return []
            symbols = [link for link in reached if isinstance(link, Symbol)]
            return [given for given in waiting if given not in kept and _is_in_a_script(given, symbols)]

        while joining := [it for it in waiting if it not in kept and _joins(it, reached, letters)] or by_scripts():
            for given in joining:
                kept.add(given)
                reached.update(link for link in _links(given) if isinstance(link, Symbol))
                reached.update(ranks_named(given), _counts_beside(given, waiting))
                letters.update(size_letters(given))
        return Claim(self.statement, tuple(given for given in waiting if given in kept))


@remembered
def _links(node: Node) -> frozenset[Node]:
    letters = (part for part in node.walk() if isinstance(part, Dimension))
    # The givens on a variable bear on an optimum over it, a limit in it and a function of it.
    varied = (each for part in node.walk() for each in scope(part)[0] if isinstance(each, Symbol))
    # An opaque atom such as P(A) may hold no symbol, so its letters link it to its like.
    atoms = (Symbol(letter, SCALAR) for atom in opaque_atoms(node) for letter in function_letters(atom))
    return frozenset(free_symbols(node)).union(letters, varied, atoms)


@remembered
def _varies_a_symbol(node: Node) -> bool:
    is_binding = not isinstance(node, Definition) and any(isinstance(each, Symbol) for each in scope(node)[0])
    is_applied = isinstance(node, Named) and any(
        isinstance(slot, Symbol) and slot is not argument
        for slot, argument in zip(node.definition.parameters, node.arguments, strict=True)
    )
    return is_binding or is_applied or isinstance(node, Differential) or any(map(_varies_a_symbol, node.children))


def _counts_beside(given: Statement, givens: Sequence[Statement]) -> list[Dimension]:
    """A whole number that is the size of nothing links givens as a symbol does."""
    return counts_among([given], givens) if any(isinstance(link, Dimension) for link in _links(given)) else []


def _is_in_a_script(given: Statement, symbols: Sequence[Symbol]) -> bool:
    others = (link for link in _links(given) if isinstance(link, Symbol | Dimension))
    return any(is_named_after(symbol, other) for other in others for symbol in symbols)


def _joins(given: Statement, reached: set[Node], letters: set[str]) -> bool:
    if not reached.isdisjoint(_links(given)) or any(rank.name in letters for rank in ranks_named(given)):
        return True
    # Where either side speaks of sizes alone, shapes tie them too: XᵀX = I implies n ≥ d.
    sizes_alone = not free_symbols(given) or not any(isinstance(node, Symbol) for node in reached)
    return sizes_alone and not letters.isdisjoint(size_letters(given))


@remembered
def ranks_named(given: Statement) -> tuple[Dimension, ...]:
    """The letters that a given makes stand for a rank, as r of a compact SVD, or k in rank(A) = k."""
    if isinstance(given, Decomposition):
        return (given.rank,) if given.rank else ()
    inner = unquantified(given)
    if not (isinstance(inner, Relation) and inner.op == "=" and any(isinstance(it, Rank) for it in given.walk())):
        return ()
    sides = {letter for symbol in free_symbols(given) for letter in size_letters(symbol)}
    return tuple(part for part in unfold(given).walk() if isinstance(part, Dimension) and part.name not in sides)


@remembered
def has_moments(node: Node) -> bool:
    return isinstance(node, Expectation | Covariance) or any(map(has_moments, node.children))


@remembered
def outside_moments(node: Node) -> tuple[Symbol, ...]:
    """The free symbols that stand somewhere outside every expectation and covariance."""
    if not has_moments(node):
        return free_symbols(node)
    if isinstance(node, Expectation | Covariance):
        return ()
    children = (node.body,) if isinstance(node, Named) else node.children
    found = {symbol for child in children for symbol in outside_moments(child)}
    return tuple(symbol for symbol in free_symbols(node) if symbol in found)


class Law(NamedTuple):
    """What the givens say of a random symbol. None means that the moment is not given, and may be anything."""

    mean: Term | None = None
    covariance: Term | None = None
    gaussian: bool = False


def law_stated(given: Statement) -> tuple[Symbol, Law] | None:
    """The symbol that this given makes random, and what it says of it."""
    match given:
        case Normal(variable, mean, covariance):
            return variable, Law(mean, covariance, gaussian=True)
        case Random(variable):
            return variable, Law()
        case Relation(lhs, "=", rhs):
            match (rhs, lhs) if has_moments(rhs) else (lhs, rhs):
                case _, value if has_moments(value):
                    return None
                case Expectation(Symbol() as variable), mean:
                    return variable, Law(mean=mean)
                case Covariance(Symbol() as variable, other), covariance if other is variable:
                    return variable, Law(covariance=covariance)
    return None


def laws(givens: Sequence[Statement]) -> dict[Symbol, Law]:
    """The random symbols. Two of them may be dependent in any way, unless a given says otherwise."""
    found: dict[Symbol, Law] = {}
    for variable, new in filter(None, map(law_stated, givens)):
        old = found.get(variable, Law())
        found[variable] = Law(old.mean or new.mean, old.covariance or new.covariance, old.gaussian or new.gaussian)
    for variable, law in found.items():
        second_moment = Expectation(Product((variable, variable.T)))
        for given in givens:
            if isinstance(given, Relation) and given.fields[:2] == (second_moment, "=") and law.mean:
                found[variable] = law._replace(covariance=law.covariance or given.rhs - law.mean @ law.mean.T)
    return found
