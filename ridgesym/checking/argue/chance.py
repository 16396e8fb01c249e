"""Which names a document takes to be random, where it gives them no law."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ridgesym.checking.argue.facts import Fact, Facts
from ridgesym.checking.argue.meanings import Meanings
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import MOMENTS, operands
from ridgesym.checking.outline.spelling import Key, operator_name, parts_of
from ridgesym.checking.resolve.fitting import Fit
from ridgesym.checking.resolve.table import Table
from ridgesym.read.formula import Scope
from ridgesym.read.formula.syntax import Factors, Fenced, Name
from ridgesym.terms import Definition, Fixed, Random, Statement

_DEEPEST = 4


def random_and_fixed(
    table: Table, facts: Facts, link: Link, fit: Fit, used: Collection[Fact], scope: Scope
) -> Iterator[Statement]:
    """Estimates, what the document averages by itself, and what is defined from those, are random.

    The other names of a model or of the notation are then constants, and so are those that stand outside the moments.
    """
    customs, meanings = table.customs(facts.place).guises, Meanings(facts, [link], fit)
    parameters = facts.parameters

    def is_random(key: Key, depth: int = 0) -> bool:
        meaning = next((it for it in meanings.of(key)[:1] if it and not (it.is_layout or it.factors)), None)
        if meaning and meaning.link.has_moments:
            return False
        has_law = facts.any_statement(frozenset([key]), _is_law_of, key.whole)
        # Whoever writes E[β] of the coefficients goes on to say that it is β.
        kinds = {part.shape.is_vector for part in fit.parts if part.thing == key.whole and not part.symbol.is_scalar}
        usual = {it.shape.is_vector for it in customs.get(key.whole, ()) if it.shape and it.kind.is_array}
        is_constant = not meaning and key.whole in parameters and not kinds.isdisjoint(usual)
        if key.accent == "hat" or has_law or (table.is_averaged(key, facts.place) and not is_constant):
            return True
        return bool(meaning and depth < _DEEPEST and any(is_random(other, depth + 1) for other in meaning.needs))

    parts = [it for it in fit.parts if it.role not in ("count", "function")]
    parts = [it for it in parts if not isinstance(scope.get(it.spellings[0]), Definition) or it.role != "symbol"]
    random = [part for part in parts if is_random(part.thing) and part.thing not in (fact.head for fact in used)]
    # A moment is a constant, so a name that stands beside moments is one too.
    averaged = {id(node) for operand in operands(MOMENTS, *link.sides) for node in operand.walk()}
    beside = (node for node in parts_of(*link.sides) if isinstance(node, Name) and id(node) not in averaged)
    outside = {link.key(name).whole for name in beside} if _are_bracketed(link) else set()
    constants = outside.union(customs, *(fact.needs for fact in used if fact.head))
    yield from (Random(part.symbol) for part in random)
    yield from (Fixed(it.symbol) for it in parts if random and it not in random and it.thing.whole in constants)


def _are_bracketed(link: Link) -> bool:
    """Whether each moment plainly ends with its bracket, as that of E(a - b)(a - b)ᵀ does not."""
    products = (node.items for node in parts_of(*link.sides) if isinstance(node, Factors))
    rests = (
        items[at + 1 :]
        for items in products
        for at in range(len(items) - 1)
        if operator_name(*items[at : at + 2]) in MOMENTS
    )
    return all(isinstance(first, Fenced) and (first.opener == "[" or not others) for first, *others in rests)


def _is_law_of(fact: Fact, key: Key) -> bool:
    return fact.is_law and key in fact.subjects
