"""Bounds may amount to an equation, as (a - t)² ≤ 0 and a ≤ t ≤ b ≤ a do. One that can hold strictly does not."""

from __future__ import annotations

from collections.abc import Iterator

from ridgesym.close.motion import Motion, Ties
from ridgesym.terms import (
    Claim,
    Determinant,
    ForAll,
    MinOver,
    Relation,
    Statement,
    conditions,
    eq,
    law_stated,
    norm,
    unfold,
)


def tight_bounds(ties: Ties, motion: Motion) -> Iterator[Claim]:
    """For each weak bound between what moves and what rests, the claim that it is always tight."""
    for given in filter(motion.reaches, ties.givens):
        stated = law_stated(given)
        variance = [] if stated is None or stated[1].covariance is None else [stated[1].covariance >= 0]
        for bound in (given, *conditions(unfold(given)), *variance):
            equation = _as_an_equation(bound)
            is_open = equation is not None and equation not in ties.givens and motion.reaches(bound)
            if equation is not None and is_open and not motion.is_all_that_stands_in(bound):
                yield Claim(equation, tuple(ties.givens))


def _as_an_equation(bound: Statement) -> Statement | None:
    """A bound for every index is tight if it is at one."""
    match bound:
        case Relation(lhs, "<=" | ">=", rhs):
            # Between matrices, equality in one direction may be enough.
            return eq(Determinant(lhs - rhs), 0) if lhs.shape.is_square and not lhs.is_scalar else eq(lhs, rhs)
        case ForAll(body, index, lower, upper) if isinstance(inner := _as_an_equation(body), Relation):
            return eq(MinOver(norm(inner.lhs - inner.rhs, "F") ** 2, index, lower, upper), 0)
    return None
