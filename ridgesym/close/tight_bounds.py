"""Bounds may amount to an equation, as (a - t)² ≤ 0 and a ≤ t ≤ b ≤ a do. One that can hold strictly does not."""

from __future__ import annotations

from collections.abc import Iterator

from ridgesym.close.motion import Motion, Ties
from ridgesym.terms import (
    Claim,
    ForAll,
    Relation,
    Statement,
    Symbol,
    Term,
    conditions,
    eq,
    free_variables,
    law_stated,
    unfold,
)


def tight_bounds(ties: Ties, motion: Motion, body: Term) -> Iterator[Claim]:
    """For each weak bound between what moves and what rests, the claim that it is tight wherever `body` is defined."""
    defined = [it for it in conditions(body) if all(isinstance(each, Symbol) for each in free_variables(it))]
    for given in filter(motion.reaches, ties.givens):
        stated = law_stated(given)
        variance = [] if stated is None or stated[1].covariance is None else [stated[1].covariance >= 0]
        for bound in (given, *conditions(unfold(given)), *variance):
            equation = _as_an_equation(bound)
            is_open = equation is not None and equation not in ties.givens and motion.reaches(bound)
            if equation is not None and is_open and not motion.is_all_that_stands_in(bound):
                yield Claim(equation, (*ties.givens, *defined))


def _as_an_equation(bound: Statement) -> Statement | None:
    match bound:
        case Relation(lhs, "<=" | ">=", rhs):
            return eq(lhs, rhs)
        case ForAll(body, index, lower, upper) if (inner := _as_an_equation(body)) is not None:
            return ForAll(inner, index, lower, upper)
    return None
