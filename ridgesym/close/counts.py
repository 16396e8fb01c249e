"""A rank or a whole number is a size letter. So no moment averages over one, and no real symbol is one."""

from __future__ import annotations

from ridgesym.close.equations import counts_in, linked
from ridgesym.close.motion import Ties
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    Dimension,
    Fold,
    Law,
    Statement,
    Symbol,
    Term,
    free_symbols,
    law_stated,
    outside_moments,
    ranks_named,
    size_letters,
    unfold,
)


def require_fixed_counts(moment: Term, statement: Statement, ties: Ties) -> None:
    """Raises Unsettled if givens lead from the noise, by way of a count, to something constant in it or in a law."""
    symbols = (symbol for each in (statement, *ties.givens) for symbol in free_symbols(each))
    sides = {letter for symbol in symbols for letter in size_letters(symbol)}
    fixed = sides.difference(rank.name for given in ties.givens for rank in ranks_named(given))

    def quantities(node: Statement | Term) -> set[Symbol | Dimension]:
        return {*free_symbols(node), *map(Dimension, set(size_letters(node)) - fixed)}

    models = {tie for tie, model in ties.models.items() if ties.laws.get(model.symbol, Law()) == Law()}
    relations = (it for it in ties.with_implied_equations if not (law_stated(it) or unfold(it) in models))
    links = [quantities(it) - (set(free_symbols(it)) - set(outside_moments(it))) for it in relations]
    noise = set(ties.randomness.symbols)
    laws = (given for given in ties.givens if law_stated(given))
    held = quantities(moment).union(*map(quantities, laws)) - noise
    for count in sorted({it for link in links for it in link if isinstance(it, Dimension)}, key=str):
        tied = linked(quantities(count), links)
        if tied & noise and tied & held:
            raise Unsettled(f"a given ties ${count}$ to the noise, so its distribution is not known")
    for operand in moment.children:
        if not ties.randomness.is_random(operand) and any(it.name not in sides for it in counts_in(operand)):
            raise Unsettled(f"nothing under ${moment}$ is known to be random, and a whole number cannot be")


def require_whole_ends(statement: Statement) -> None:
    """Raises Unsettled for a sum that runs to a real number, as one to m does after m := 2t."""
    for fold in (part for part in unfold(statement).walk() if isinstance(part, Fold)):
        for end in (it for it in (fold.lower, fold.upper) if any(symbol.is_scalar for symbol in free_symbols(it))):
            raise Unsettled(f"an index runs to ${end}$, which is not known to be a whole number")
