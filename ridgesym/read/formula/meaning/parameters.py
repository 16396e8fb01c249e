"""A parameter that stands in for a whole number or an entry is a new symbol, and nothing moves with it.

So a function takes another argument only if nothing in its body rests on the old meaning. That is checked where the
function is used, since the given that ties them may come after the definition.
"""

from __future__ import annotations

from collections.abc import Iterator

from ridgesym.close import Unsettled, averaged_symbols, counts_in, is_tie, linked, moving_with, namesakes
from ridgesym.close.equations import squeezed
from ridgesym.read.formula.meaning.attempt import HiddenDependence
from ridgesym.read.formula.meaning.scope import Scope
from ridgesym.read.spans import Span
from ridgesym.terms import (
    Claim,
    Dimension,
    Entry,
    Named,
    Node,
    Statement,
    Symbol,
    Term,
    free_symbols,
    law_stated,
    rational,
    size_letters,
    size_of,
    unfold,
)


def require_free_parameters(statement: Statement, scope: Scope, span: Span) -> None:
    if not any(definition.parameters for definition in scope.definitions):
        return
    nodes = (statement, *Claim(statement, scope.givens).connected().givens)
    for name in dict.fromkeys(part for node in nodes for part in node.walk() if isinstance(part, Named)):
        body = name.definition.body
        for parameter, argument in zip(name.definition.parameters, name.arguments, strict=True):
            number, entry = scope.get(parameter.name), scope.entries_as_parameters.get(parameter.name)
            if isinstance(number, Term) and size_of(unfold(number)) is not None:
                is_tied = argument is not number and (follows_a_count(body, number, scope) or _is_a_side(number, body))
            else:
                is_tied = entry is not None and argument is not entry and _follows_an_entry(body, entry, scope)
            if is_tied:
                raise HiddenDependence(f"it is not clear what else in ${name}$ changes with ${parameter}$", span)


def follows_a_count(body: Term, number: Term, scope: Scope) -> bool:
    """m does after m = 2k, and so does an array with m entries."""
    averaged = set(averaged_symbols(body))
    averaged = linked(averaged, (set(free_symbols(given)) for given in scope.givens if is_tie(given)))
    givens = (*scope.givens, *squeezed(scope.givens))
    ties = [_letters(it) for it in givens if is_tie(it) or ((law := law_stated(it)) and law[0] in averaged)]
    own, letters = _letters(number), _letters(body).union(*ties)
    symbols = [it for it in letters if isinstance(it, Symbol)]
    reached: set[Symbol | Dimension] = set()
    wider = own
    while wider != reached:
        reached = linked(wider, ties)
        sizes = {it.name for it in reached - own if isinstance(it, Dimension)}
        wider = reached.union(namesakes(reached - own, symbols), (it for it in symbols if sizes & {*size_letters(it)}))
    return not (reached - own).isdisjoint({*_letters(body), *map(Dimension, size_letters(body))})


def _is_a_side(number: Term, body: Term) -> bool:
    return any(not set(size_letters(number)).isdisjoint(size_letters(symbol)) for symbol in free_symbols(body))


def _letters(node: Node) -> set[Symbol | Dimension]:
    return {*free_symbols(node), *counts_in(node)}


def _follows_an_entry(body: Term, entry: Term, scope: Scope) -> bool:
    """‖x‖ does with x₁, and x₂ does not."""
    try:
        moving = {it for array in free_symbols(entry) for it in moving_with(array, scope.givens)}
    except Unsettled:
        return True
    return not moving.intersection(free_symbols(body)).isdisjoint(_beside(unfold(body), unfold(entry)))


def _beside(node: Node, entry: Term) -> Iterator[Symbol]:
    """The symbols of a node, but for the array where only another of its entries is taken."""
    if isinstance(node, Symbol):
        yield node
    elif not _is_another_entry(node, entry):
        for child in node.children:
            yield from _beside(child, entry)


def _is_another_entry(node: Node, entry: Term) -> bool:
    match node, entry:
        case Entry(Symbol() as array, row, col), Entry(whole, its_row, its_col) if array is whole:
            places = ((rational(row), rational(its_row)), (rational(col), rational(its_col)))
            return any(None not in pair and pair[0] != pair[1] for pair in places)
    return False
