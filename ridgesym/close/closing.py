"""The closing pass.

Input: a claim as it was read. Output: a `Closed` claim that means the same, and whose meaning can be read off its form:

- The random symbols are those of `laws(givens)`. Every other symbol is a constant.
- No symbol under a moment is defined by an equation: E[y] has become E[Xθ + ε]. Nor has one a law
  with a random mean.
- As the variable of a derivative, a limit or an optimum moves, every other symbol and every law stays as it is.
- The `subject_to` of an optimum is its whole constraint.
- Every defined name means what `unfold` makes of it, and no opaque atom is left.
- `conditions` holds all that the statement needs in order to be defined. They speak of the outcome at hand,
  and the givens of every outcome.

Where the givens leave one of these open, the pass raises `Unsettled`. It does so while atoms still show their
arguments, so that f(a) = t ties a to t by the same rules as a³ = t does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ridgesym.close.counts import require_whole_ends
from ridgesym.close.domains import index_conditions
from ridgesym.close.equations import counts_in, squeezed
from ridgesym.close.hierarchies import residuals
from ridgesym.close.motion import Ties
from ridgesym.close.opaque import fixed_throughout, without_opaque
from ridgesym.close.opaque_motion import with_stated_values
from ridgesym.close.operators import Rewriter, has_operators
from ridgesym.close.randomness import Randomness, averaged_symbols, is_about_outcomes, randomness_of
from ridgesym.close.recursions import recursions_in, require_even_steps
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    Claim,
    Consequence,
    Covariance,
    Definition,
    Expectation,
    Fixed,
    Opaque,
    Optimisation,
    Presumed,
    Random,
    Statement,
    Symbol,
    as_term,
    conditions,
    free_symbols,
    free_variables,
    has_moments,
    laws,
    outside_moments,
    substitute,
    unfold,
)
from ridgesym.terms.opaque import atoms_in, may_depend


@dataclass(frozen=True)
class Closed:
    """For all sizes and values that meet the givens and the conditions, the statement holds."""

    statement: Statement
    givens: tuple[Statement, ...]
    conditions: tuple[Statement, ...]
    randomness: Randomness
    provisos: tuple[Statement, ...] = ()
    """The conditions under which an equation could be solved. Unless the givens guarantee them, nothing is settled."""
    source: Claim | None = None
    """The claim that it was made from."""
    consequences: tuple[Statement, ...] = ()
    """Those of the givens that follow from the others. An instance need not be built to meet them."""
    rivals: tuple[Claim, ...] = ()
    """Each gives the statement another meaning, if it holds. Unless all are refuted, nothing is settled."""

    @property
    def support(self) -> tuple[Statement, ...]:
        """The givens that confine the values of random symbols. They hold on every outcome."""
        return tuple(
            given
            for given in self.givens
            if is_about_outcomes(given, self.randomness) and given not in self.consequences
        )

    def about(self, statement: Statement) -> Closed:
        """Another statement under the same givens. It must be made of parts of this one, as a condition is."""
        needed = _conditions_of(statement)
        return replace(self, statement=statement, conditions=needed, provisos=(), source=None, rivals=())

    def assuming(self, statements: Iterable[Statement]) -> Closed:
        """With more givens, which say nothing on what is random or what moves."""
        return replace(self, givens=tuple(dict.fromkeys((*self.givens, *statements))), source=None)

    def narrowest(self) -> Closed:
        """The reading in which each doubtful symbol is a constant. What refutes it refutes every reading."""
        if not self.randomness.doubtful or self.source is None:
            return self
        fixed = map(Fixed, self.randomness.doubtful)
        return close(self.source._replace(givens=(*self.source.givens, *fixed))).narrowest()


def close(claim: Claim | Closed) -> Closed:
    """A claim that is closed already comes back as it is."""
    return claim if isinstance(claim, Closed) else _with_atoms_closed(Claim(claim.statement, tuple(claim.givens)))


@lru_cache(maxsize=256)
def _with_atoms_closed(claim: Claim) -> Closed:
    """Remembered, since one step is tried, judged and searched for a slip in turn."""
    if not any(map(atoms_in, (claim.statement, *claim.givens))):
        return _closed(claim)
    seen = _closed(with_stated_values(fixed_throughout(claim)))
    if (proviso := next(filter(atoms_in, seen.provisos), None)) is not None:
        raise Unsettled(f"an equation among the givens says how its symbols move only if ${proviso}$")
    # An atom may be noise of its own, so the means are looked at once more.
    plain = _closed(without_opaque(_as_claim(seen, claim)), moments_only=True)
    either = (*seen.randomness.doubtful, *plain.randomness.doubtful)
    doubtful = tuple(symbol for symbol in plain.randomness.symbols if symbol in either)
    in_arguments = (condition for condition in seen.conditions if not atoms_in(condition))
    return replace(
        plain,
        conditions=tuple(dict.fromkeys((*plain.conditions, *in_arguments))),
        randomness=plain.randomness._replace(doubtful=doubtful),
        provisos=seen.provisos,
        source=claim,
        rivals=seen.rivals,
    )


def _as_claim(closed: Closed, source: Claim) -> Claim:
    """With the declarations that closing drops, and without those that it draws from the equations."""
    randomness = closed.randomness
    drawn = {*dict(randomness.derived), *randomness.entangled}
    if any(may_depend(atom, set()) for atom in atoms_in(closed.statement)):
        # In E[f̂(a)] - f(a), the atom is what varies, and not a.
        arguments = set(outside_moments(closed.statement)).difference(averaged_symbols(_blanked(closed.statement)))
        drawn.update(arguments.intersection(randomness.doubtful))
    unsaid = set(map(Random, drawn)).difference(source.givens)
    stated = (Consequence(it) if it in closed.consequences else it for it in closed.givens if it not in unsaid)
    return Claim(closed.statement, (*stated, *(given for given in source.givens if isinstance(given, Fixed))))


def _blanked(node: Any) -> Any:
    """With 0 for each atom."""
    if isinstance(node, Opaque):
        return as_term(0, node.shape)
    return node.map(_blanked) if atoms_in(node) else node


def _closed(claim: Claim, *, moments_only: bool = False) -> Closed:
    stated = dict.fromkeys(claim.givens)
    givens = tuple(given for given in stated if not isinstance(given, Definition | Consequence | Presumed))
    givens += tuple(squeezed(givens))
    require_even_steps(claim.statement, givens)
    require_whole_ends(claim.statement)
    split = residuals(givens if has_moments(claim.statement) else ())
    givens += tuple(given for given in split.givens if given not in givens)
    randomness = randomness_of(claim.statement, givens)
    ties, provisos, rivals = Ties(givens, randomness), list[Statement](), list[Claim]()

    def closed(statement: Statement, *, is_given: bool = True) -> Statement:
        if has_operators(statement):
            rewriter = Rewriter(ties, statement, split.values, moments_only=moments_only)
            statement = rewriter.closed_statement(is_given=is_given)
            provisos.extend(rewriter.provisos)
            rivals.extend(rewriter.rivals)
        return statement

    statement = closed(claim.statement, is_given=False)
    closed_givens = [closed(given) for given in givens if not isinstance(given, Fixed)]
    if has_operators(claim.statement) or recursions_in(unfold(claim.statement)) or sum(map(has_operators, givens)) > 1:
        for given in givens:
            _require_open_constraints(given, closed)
    consequences = []
    for given in claim.givens:
        # It was found in a reading of its own, so it counts only if that had the same symbols random.
        if isinstance(given, Consequence):
            with suppress(Unsettled):
                known = closed(given.body)
                makes_random = set(laws([known])).difference(randomness.symbols)
                if known not in closed_givens and not makes_random and _reads_alike(given.body, givens, randomness):
                    consequences.append(known)
    known_laws = laws(closed_givens) if randomness.symbols else {}
    closed_givens += [Random(symbol) for symbol in randomness.symbols if symbol not in known_laws]
    closed_givens += consequences
    needed = _conditions_of(statement)
    unindexed = [it for it in needed if all(isinstance(each, Symbol) for each in free_variables(it))]
    # A bound may be tight just where the statement is defined.
    rivals = [rival._replace(givens=(*rival.givens, *unindexed)) for rival in rivals]
    if randomness.symbols and has_moments(statement):
        _require_one_kind_of_outcome(statement, needed, closed_givens, randomness)
    return Closed(
        statement,
        tuple(dict.fromkeys(closed_givens)),
        needed,
        randomness,
        tuple(dict.fromkeys(provisos)),
        claim,
        tuple(consequences),
        tuple(dict.fromkeys(rivals)),
    )


def _require_open_constraints(given: Statement, closed: Callable[[Statement], Statement]) -> None:
    """After x ≥ t, the c of c = min over x rests on t. But what moves and is random was settled without that."""
    if any(isinstance(part, Optimisation) for part in unfold(given).walk()):
        meant = closed(given)
        shown = {*outside_moments(given), *counts_in(given)}
        for hidden in (it for it in (*free_symbols(meant), *counts_in(meant)) if it not in shown):
            if any(hidden in limit.walk() for limit in _constraints_in(meant)):
                raise Unsettled(f"the given ${given}$ rests on ${hidden}$ through a constraint that it does not show")


def _constraints_in(statement: Statement) -> Iterator[Statement]:
    return (it for part in unfold(statement).walk() if isinstance(part, Optimisation) for it in part.subject_to)


def _reads_alike(statement: Statement, givens: Sequence[Statement], randomness: Randomness) -> bool:
    if not has_moments(statement):
        return True
    there = randomness_of(statement, givens).symbols
    return all(symbol in there for symbol in averaged_symbols(statement) if symbol in randomness.symbols)


def _conditions_of(statement: Statement) -> tuple[Statement, ...]:
    return (*index_conditions(statement), *conditions(statement))


def _require_one_kind_of_outcome(
    statement: Statement, needed: Sequence[Statement], givens: Sequence[Statement], randomness: Randomness
) -> None:
    """In √a E[a |a|], the condition a ≥ 0 is on the outcome at hand, and must not be taken to hold of all."""
    averaged = set(averaged_symbols(statement)).intersection(randomness.symbols)
    moments = (node for node in unfold(statement).walk() if isinstance(node, Expectation | Covariance))
    throughout = {*map(unfold, givens), *(each for moment in moments for each in conditions(moment))}
    for condition in needed:
        sources = outside_moments(substitute(unfold(condition), dict(randomness.derived)))
        if unfold(condition) not in throughout and not averaged.isdisjoint(sources):
            raise Unsettled(f"the condition ${condition}$ picks out some outcomes, while a mean is taken over all")
