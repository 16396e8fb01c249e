"""A recursion takes the same step each time, so no chain of givens may lead from it to the counter, as ηk = 1 does.

Only what cannot amount to an equation is let through: strict bounds, bounds on iterates alone, and one other bound.
"""

from __future__ import annotations

from collections.abc import Sequence

from ridgesym.close.equations import counts_in, linked, pins_nothing
from ridgesym.close.namesakes import namesakes
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    Dimension,
    Node,
    Recurrence,
    Relation,
    Statement,
    Symbol,
    Term,
    free_symbols,
    remembered,
    size_letters,
    unfold,
    unquantified,
)
from ridgesym.terms.scripts import letters_in_scripts


@remembered
def recursions_in(node: Node) -> tuple[Recurrence, ...]:
    """For an unfolded node."""
    inner = [each for child in node.children for each in recursions_in(child)]
    return tuple(dict.fromkeys([node, *inner] if isinstance(node, Recurrence) else inner))


def require_even_steps(statement: Statement, givens: Sequence[Statement]) -> None:
    """Raises Unsettled if a step may not be the same each time."""
    stated = [unfold(each) for each in (statement, *givens)]
    # A given may hold the only iterate, as a = w₂ does.
    for recursion in dict.fromkeys(it for each in stated for it in recursions_in(each)):
        symbols = {symbol for each in stated for symbol in free_symbols(each)}
        counters = _counters(recursion, stated, symbols)
        numbers = {count for given in givens for count in counts_in(given) if count.name not in counters}
        is_used = recursion in recursions_in(stated[0])
        # Between whole numbers, two strict bounds can make an equation.
        binding = (given for given in givens if not (pins_nothing(given) and free_symbols(given)))
        links = {given: _held(given, numbers, is_used=is_used) for given in binding}
        letters: list[Symbol | Dimension] = [*symbols, *numbers]
        named = [{letter, each} for letter in letters for each in namesakes([letter], symbols)]
        parts: list[Symbol | Dimension] = [*free_symbols(recursion.body), *counts_in(recursion.body)]
        for part in (it for it in parts if it is not recursion.variable):
            reached = linked({part}, (*links.values(), *named))
            counted = [it for it, held in links.items() if held & reached and _holds_counter(it, counters)]
            if counted and (counted[1:] or not _is_one_sided(counted[0], part, counters)):
                raise Unsettled(f"the given ${counted[0]}$ may make a recursion take another step each time")


def may_count_steps(value: Term, recursion: Recurrence) -> bool:
    """Whether a term may change from one step of the recursion to the next."""
    return _holds_counter(value, _counters(recursion, [value], set(free_symbols(value))))


def _counters(recursion: Recurrence, stated: Sequence[Node], symbols: set[Symbol]) -> set[str]:
    """The letter in the name of the earlier iterate, and each whole number that is neither a size nor in the step."""
    sizes = {letter for each in (recursion.body, *symbols) for letter in size_letters(each)}
    # A counter that starts at 0 is kept as a size that is greater by 1.
    own = {name for it in letters_in_scripts(recursion.variable) for name in (it, f"({it}+1)", f"{it}^+")}
    return own | {letter for each in stated for letter in size_letters(each)} - sizes


def _held(given: Statement, numbers: set[Dimension], *, is_used: bool) -> set[Symbol | Dimension]:
    """What a given links. It reaches into an iterate only if it is no bound, and the claim itself holds the iterate."""
    symbols = free_symbols(given) if is_used and not _is_weak_bound(given) else _outside_iterates(unfold(given))
    holders = symbols if recursions_in(unfold(given)) else (given,)
    return {*symbols, *(it for it in numbers if any(it.name in size_letters(holder) for holder in holders))}


def _holds_counter(given: Statement | Term, counters: set[str]) -> bool:
    """As a number, in a shape, in an iterate, or in a name such as aₖ."""
    symbols = free_symbols(given)
    is_named = not counters.isdisjoint((*size_letters(given), *(symbol.name for symbol in symbols)))
    return is_named or bool(recursions_in(unfold(given)) or namesakes([*map(Dimension, counters)], symbols))


def _is_weak_bound(given: Statement) -> bool:
    inner = unquantified(given)
    return isinstance(inner, Relation) and inner.op in ("<=", ">=")


def _is_one_sided(given: Statement, symbol: Symbol | Dimension, counters: set[str]) -> bool:
    """Whether it only bounds the symbol, as the hypothesis of an induction does. (g - wₖ)² ≤ 0 is an equation."""
    if not _is_weak_bound(given):
        return pins_nothing(given)
    sides = unquantified(unfold(given)).children
    others = [side for side in sides if side is not symbol]
    shows_counter = any(count.name in counters for count in _counts_beside_iterates(unfold(given)))
    if others[1:] or shows_counter or any(map(_outside_iterates, others)):
        return False
    return all(free_symbols(side) or counts_in(side) for side in others)


def _counts_beside_iterates(node: Node) -> list[Dimension]:
    if isinstance(node, Dimension):
        return [node]
    inside = () if isinstance(node, Recurrence) else node.children
    return [count for child in inside for count in _counts_beside_iterates(child)]


@remembered
def _outside_iterates(node: Node) -> tuple[Symbol, ...]:
    """The free symbols of an unfolded node, but for those that stand in iterates alone."""
    if not recursions_in(node):
        return free_symbols(node)
    inside = () if isinstance(node, Recurrence) else node.children
    return tuple(dict.fromkeys(symbol for child in inside for symbol in _outside_iterates(child)))
