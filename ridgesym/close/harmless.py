"""The one list of the givens that may hold something that moves. Beside any other, the step is not settled.

| a given that holds the variable, what follows it, or a symbol whose law shifts | is harmless beside |
|---|---|
| says how a symbol moves, as `motion` lists, or declares it fixed or random | any operator |
| a law or the independence of the variable or of a symbol at rest, or a model such as y = Xθ + ε | any operator |
| speaks of the variable and its sizes alone | any operator |
| any other inequality | an optimum, which it confines. A derivative or a function, if it can hold strictly. |
| an equation that may name a point, as `points` lists | a derivative or a function |
| any other equation, if none of its other symbols is linked to the objective | an optimum, which it confines |

A symbol whose law shifts may stand only in declarations, and in means and models that are defined wherever it is.
No law may say more of a derived symbol than its equation does. A matrix that a given needs to be symmetric must stay so
by its form. Under a limit, no part of a given may cease to exist.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ridgesym.close.constraints import keeps_its_sign, may_pin, stays_symmetric
from ridgesym.close.equations import is_tie, jumps_in, linked, pins_nothing, resolved
from ridgesym.close.motion import Motion, Ties, speaks_of_a_point
from ridgesym.close.namesakes import namesakes
from ridgesym.close.points import open_equations, rival_reading
from ridgesym.close.randomness import averaged_symbols, parameters_of, randomness_of
from ridgesym.close.refusal import Unsettled
from ridgesym.close.second_laws import with_second_laws
from ridgesym.close.tight_bounds import tight_bounds
from ridgesym.terms import (
    Claim,
    Consequence,
    Decomposition,
    Definition,
    Fixed,
    Independent,
    Limit,
    Optimisation,
    Product,
    Property,
    Random,
    Relation,
    Statement,
    Symbol,
    Term,
    conditions,
    free_symbols,
    gaps_in,
    law_stated,
    outside_moments,
    substitute,
    unfold,
    unquantified,
)
from ridgesym.terms.opaque import atoms_at_rest, atoms_in


def require_harmless_givens(ties: Ties, motion: Motion, operator: Term, body: Term) -> list[Claim]:
    """Raises Unsettled otherwise, and returns the rival readings. `body` has the known values put in."""
    is_local = not isinstance(operator, Limit | Optimisation)
    if is_local and _has_nothing_to_drag(ties, motion, body):
        return []
    beside = _Beside(ties, motion, operator, body)
    for symbol in beside.following_a_law():
        raise Unsettled(f"nothing says how ${symbol}$ depends on ${motion.variables[0]}$, on which a law does")
    for given in beside.harmful():
        raise Unsettled(f"it is not clear what the given ${given}$ makes move with ${motion.variables[0]}$")
    return [*filter(None, [rival_reading(ties, motion, body)]), *tight_bounds(ties, motion)] if is_local else []


def _has_nothing_to_drag(ties: Ties, motion: Motion, body: Term) -> bool:
    """The body holds the variable alone, and no given speaks of a function at another place."""
    may_move_a_function = atoms_in(body) and any(atoms_at_rest(given, motion.moving) for given in ties.givens)
    return motion.is_all_that_stands_in(body) and not may_move_a_function


def moving_with(variable: Symbol, givens: Iterable[Statement]) -> set[Symbol]:
    """Every symbol whose value or whose law may change with the variable, data and the variable itself among them."""
    stated = [given for given in givens if not isinstance(given, Definition | Consequence)]
    ties = Ties(stated, randomness_of(None, stated))
    motion = ties.motion((variable,), (), (), with_data=False, confining=False)
    beside = _Beside(ties, motion, variable, variable)
    unclear = {it for given in (*beside.harmful(), *open_equations(ties, motion)) for it in free_symbols(given)}
    links = (set(free_symbols(given)) for given in stated if not _is_inequality(given))
    return motion.moving | beside.shifted | linked(unclear, links)


class _Beside:
    def __init__(self, ties: Ties, motion: Motion, operator: Term, body: Term) -> None:
        self._ties, self._motion, self._operator, self._body = ties, motion, operator, unfold(body)
        self.shifted = self._shifted()

    def harmful(self) -> Iterator[Statement]:
        ties, motion = self._ties, self._motion
        second = set(with_second_laws(ties.laws, ties.randomness))
        for given in ties.with_implied_equations:
            is_second_law = (stated := law_stated(given)) is not None and stated[0] in second
            is_reached = motion.reaches(given) or not self.shifted.isdisjoint(free_symbols(given))
            is_harmless = not is_reached or (self._is_listed(given) and not self._may_cease(given))
            if is_second_law or not is_harmless:
                yield given

    def following_a_law(self) -> list[Symbol]:
        """The symbols of the body that a limit takes along with their law, or that are named after such a one."""
        shown = set(free_symbols(self._body)) - self._motion.moving
        parameters = (it for law in self._ties.laws.values() for it in parameters_of(law))
        found = namesakes(self.shifted, shown).difference(self.shifted, parameters)
        if isinstance(self._operator, Limit):
            found |= self.shifted.intersection(shown, outside_moments(self._body))
        return sorted(found, key=str)

    def _shifted(self) -> set[Symbol]:
        """The random symbols that have a law, or a mean in a given, in which something moves or shifts."""
        ties, motion = self._ties, self._motion
        averaging = (given for given in ties.confining(motion) if given not in ties.models)
        shifted = {symbol for given in averaging for symbol in averaged_symbols(given)} & {*ties.randomness.symbols}
        stated = filter(None, map(law_stated, ties.givens))
        moments = [(symbol, moment) for symbol, law in stated for moment in law[:2] if moment is not None]
        shifted.update(symbol for symbol, moment in moments if motion.reaches(moment))
        rests_on = (*moments, *ties.randomness.derived)
        while new := {symbol for symbol, term in rests_on if not shifted.isdisjoint(free_symbols(term))} - shifted:
            shifted |= new
        return shifted

    def _is_listed(self, given: Statement) -> bool:
        ties, motion = self._ties, self._motion
        if isinstance(given, Fixed | Random):
            return True
        if isinstance(given, Independent):
            values = dict(ties.randomness.derived)
            followers = motion.moving.difference(motion.variables)
            return not any(it in followers or (it in values and motion.reaches(values[it])) for it in given.variables)
        symmetric = (matrix for each in (given, *conditions(unfold(given))) for matrix in _symmetric_in(each))
        if not isinstance(self._operator, Optimisation) and not all(map(self._stays_symmetric, symmetric)):
            return False
        if not self._leaves_shifted_laws_free(given):
            return False
        if stated := law_stated(given):
            follows = stated[0] in motion.moving and stated[0] not in motion.variables
            return given in ties.givens and (not follows or stated[0] in dict(ties.randomness.derived))
        if not motion.reaches(given):
            return True
        if given in motion.spent or motion.is_all_that_stands_in(given):
            return True
        if not isinstance(self._operator, Limit | Optimisation):
            meant = substitute(unfold(given), resolved(motion.values))
            # Nothing shows whether a bound on an atom is tight.
            atoms = () if motion.is_all_that_stands_in(self._body) else atoms_in(meant)
            unsure = (it for it in (*jumps_in(meant), *atoms) if motion.reaches(it))
            breaks = [*(meant for _ in unsure), *ties.gaps(given, motion)]
            return is_tie(given) or (_is_inequality(given) and all(map(motion.is_all_that_stands_in, breaks)))
        return isinstance(self._operator, Optimisation) and self._confines(given)

    def _leaves_shifted_laws_free(self, given: Statement) -> bool:
        """A symbol whose law shifts may stand in a mean or a model, but under no moment and in no condition."""
        stated, whole = law_stated(given), unfold(given)
        if self.shifted.isdisjoint(free_symbols(given)):
            return True
        if stated is None and whole not in self._ties.models:
            return False
        parts = [whole] if stated is None else [it for it in stated[1][:2] if it is not None]
        confined = (*conditions(whole), *([] if stated is None else filter(None, [stated[1].covariance])))
        held = {it for part in parts for it in averaged_symbols(part)}.union(*map(free_symbols, confined))
        return self.shifted.isdisjoint(held) and not list(gaps_in(whole, self.shifted, self._ties.is_symmetric))

    def _stays_symmetric(self, matrix: Term) -> bool:
        """Else M = Mᵀ is an equation that ties the variable to the rest of M."""
        motion = self._motion
        meant = substitute(matrix, resolved(motion.values))
        moving = [it for it in (meant.factors if isinstance(meant, Product) else (meant,)) if motion.reaches(it)]
        is_scaled = meant.is_scalar or all(it.is_scalar and motion.is_all_that_stands_in(it) for it in moving)
        return is_scaled or motion.is_all_that_stands_in(meant) or stays_symmetric(meant, self._ties, motion)

    def _confines(self, given: Statement) -> bool:
        """An equation may instead move its other symbols, so none of them may be linked to the objective."""
        motion, shown = self._motion, set(free_symbols(self._body))
        if not is_tie(given) or speaks_of_a_point(given, motion.variables):
            return True
        if not motion.variables[0].is_scalar and may_pin(given, motion.variables[0]):
            return True  # It is no constraint, and stands only beside w = argmin over w.
        links = (set(free_symbols(it)) for it in self._ties.givens if not (motion.reaches(it) or _is_inequality(it)))
        held = linked(set(free_symbols(given)) - motion.moving, links)
        is_apart = held.isdisjoint(shown) and not namesakes(held, shown - motion.moving)
        return is_apart and not motion.moving.isdisjoint(shown)

    def _may_cease(self, given: Statement) -> bool:
        """Whether a root, a gap or a variance in it may drag something along on the way to the limit."""
        ties, motion, body = self._ties, self._motion, self._body
        if not isinstance(self._operator, Limit):
            return False
        signs = (it for it in conditions(unfold(given)) if _is_bound(it) and it not in conditions(body))
        gaps = (gap for gap in ties.gaps(given, motion) if gap not in body.walk())
        if any(motion.reaches(part) and not motion.is_all_that_stands_in(part) for part in (*signs, *gaps)):
            return True
        if (stated := law_stated(given)) is None or stated[1].covariance is None:
            return False
        covariance = substitute(unfold(stated[1].covariance), resolved(motion.values))
        return not keeps_its_sign(covariance, ties, motion, positive=motion.variables)


def _symmetric_in(given: Statement) -> Sequence[Term]:
    """The matrices that a given or a condition makes symmetric."""
    inner = unquantified(unfold(given))
    if stated := law_stated(inner):
        return [] if stated[1].covariance is None else [stated[1].covariance]
    if isinstance(inner, Property):
        return [inner.matrix] if inner.quality == "symmetric" else []
    if isinstance(inner, Decomposition):
        return [inner.matrix] if inner.form == "eigendecomposition" else []
    is_order = isinstance(inner, Relation) and inner.op not in ("=", "!=") and inner.lhs.shape.is_square
    return [side for side in inner.children if isinstance(side, Term)] if is_order else []


def _is_inequality(given: Statement) -> bool:
    return pins_nothing(given) or (isinstance(inner := unquantified(given), Relation) and inner.op != "=")


def _is_bound(condition: Statement) -> bool:
    inner = unquantified(condition)
    return isinstance(inner, Relation) and inner.op != "!="
