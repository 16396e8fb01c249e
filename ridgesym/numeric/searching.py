"""Look for a counterexample."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations, product, takewhile

from flint import ctx

from ridgesym.close import Closed, Unsettled, close
from ridgesym.numeric import schedules
from ridgesym.numeric.descent import descended
from ridgesym.numeric.errors import NumericError, Obstacle, Undecided
from ridgesym.numeric.evaluation.scope import MOST_SIZE, TOO_LARGE
from ridgesym.numeric.figures import figures_in, is_cheap, special_values, telling_sizes
from ridgesym.numeric.findings import Finding
from ridgesym.numeric.hints import Hint, refutation_at
from ridgesym.numeric.instances.builder import LARGEST_REPAIRED, build, built
from ridgesym.numeric.instances.goals import Requirement, opposites
from ridgesym.numeric.instances.instance import Instance
from ridgesym.numeric.instances.recipes import Recipe, Style
from ridgesym.numeric.instances.sizes import sides_in
from ridgesym.numeric.outcomes import enumerations, needs_outcomes
from ridgesym.numeric.showing import counterexample
from ridgesym.numeric.shrinking import shrunk
from ridgesym.numeric.trials import BITS, Refutation, TrialOutcome, Trials
from ridgesym.terms import (
    Claim,
    Covariance,
    Differential,
    Expectation,
    Fold,
    Limit,
    Node,
    Optimisation,
    Statement,
    Term,
    remembered,
    unquantified,
)

_MOST_ENTRIES = 60_000
"""In all the instances of one search. Only givens that force large sizes come near it."""
_MOST_WORK = 100_000
"""Evaluated terms in one search. Only givens that are hard to meet come near it."""
_TOO_LONG = "the search for instances reached its step limit"
_LARGEST_FRAME = 64
"""Orthonormal columns, however few, are cut from a square matrix."""
_PATIENCE = 12
"""How many instances may be out of reach before any has been evaluated."""


def search(
    claim: Claim | Closed,
    *,
    thorough: bool = False,
    conditions: Iterable[Statement] = (),
    hints: Sequence[Hint] = (),
    seed: int = 0,
    shrink: bool = True,
    most_work: int = _MOST_WORK,
) -> Finding:
    """Try the claim on instances that meet its givens, its own conditions and `conditions`.

    A claim that is not closed yet is taken in its narrowest reading.
    `hints` give SymPy numbers for scalars, keyed by their LaTeX. They are tried, and never believed.

    >>> from ridgesym.terms import scalar
    >>> t = scalar("t")
    >>> search(Claim(t**2 >= 2 * t), thorough=True).counterexample.as_json()
    {'t': '1'}
    """
    try:
        closed = claim if isinstance(claim, Closed) else close(claim).narrowest()
    except Unsettled as refusal:
        return Finding(obstacle=str(refusal))
    earlier = tuple(conditions)

    def searched(
        claim: Closed, needed: Sequence[Statement] = (), more: Mapping[str, Term] | None = None, note: str = ""
    ) -> Finding:
        with ctx.workprec(BITS):
            run = _Search(Trials(claim, needed), most_work)
            found, recipe = run.first_refutation(thorough, hints, seed)
            if found:
                found = shrunk(found, recipe, run.trials) if shrink else found
                run.finding.counterexample = counterexample(found, run.trials, more, note)
            return run.concluded()

    is_confined = needs_outcomes(closed)
    finding = Finding() if is_confined else searched(closed, earlier)
    if is_confined or (thorough and closed.randomness.symbols and not (finding.trials or finding.counterexample)):
        before = finding
        for enumerated, more, note in enumerations(closed, earlier):
            finding = finding.joined(searched(enumerated, (), more, note))
            if finding.counterexample:
                break
        if not finding.counterexample and _lacks_a_size(
            before.sizes_built, finding.sizes_built[len(before.sizes_built) :]
        ):
            finding.trials, finding.obstacle = 0, finding.obstacle or before.obstacle
    if is_confined and not finding.sizes_built:
        finding.obstacle = "no distribution was found that keeps to the givens"
    return finding


def _lacks_a_size(allowed: Sequence[Mapping[str, int]], met: Sequence[Mapping[str, int]]) -> bool:
    """Whether a size was never above 1, though it may be. Two outcomes are too few for two uncorrelated entries."""
    wanted, reached = ({letter for sizes in each for letter in sizes if sizes[letter] > 1} for each in (allowed, met))
    return not wanted <= reached


@remembered
def _nesting(node: Node) -> int:
    is_costly = isinstance(node, Covariance | Differential | Expectation | Fold | Limit | Optimisation)
    return is_costly + max(map(_nesting, node.children), default=0)


class _Search:
    def __init__(self, trials: Trials, most_work: int) -> None:
        self.trials, self.finding = trials, Finding()
        self._most_work, self._last_work = most_work, trials.spec.setting.work + most_work
        self._errors: list[NumericError] = []
        self._obstacle: Obstacle | None = None
        self._entries = 0
        self._lacks_room = False

    def first_refutation(self, thorough: bool, hints: Sequence[Hint], seed: int) -> tuple[Refutation | None, Recipe]:
        """Beside it comes a recipe for more of its kind."""
        for recipe in chain(self._recipes(thorough, seed), self._within_reach(seed) if thorough else ()):
            if found := self._try(recipe):
                return found, recipe
        aimed = self._aimed(seed) if thorough and self.finding.trials and not self._is_spent() else ()
        hinted = (refutation_at(hint, self.trials) for hint in hints)
        return next(filter(None, chain(hinted, aimed)), None), Recipe((), Style.TINY)

    def _within_reach(self, seed: int) -> Iterator[Recipe]:
        if self._obstacle and self.trials.spec.letters and not self._is_tired():
            yield from schedules.smallest(len(self.trials.spec.letters), seed)

    def _is_tired(self) -> bool:
        return self.trials.spec.setting.work > self._last_work

    def _aimed(self, seed: int) -> Iterator[Refutation | None]:
        """Attack an inequality: build instances to meet its opposite, and walk others downhill."""
        trials, spec = self.trials, self.trials.spec
        for opposite, recipe in product(opposites(trials.statement), schedules.aimed(len(spec.letters), seed)):
            if self._is_tired():
                return
            with suppress(NumericError):
                yield self._record(build(spec, recipe, (*trials.conditions, opposite))).refutation
        if not Requirement(unquantified(trials.statement)).is_bound:
            return
        for recipe in schedules.starts(len(spec.letters), seed):
            with suppress(NumericError):
                yield descended(build(spec, recipe, trials.conditions), trials)

    def _recipes(self, thorough: bool, seed: int) -> Iterator[Recipe]:
        count = len(self.trials.spec.letters)
        yield from takewhile(lambda _: self.finding.sizes_built or not self._is_tired(), schedules.quick(count, seed))
        for recipe in schedules.orderings(count, seed):
            if self._is_spent() or (not thorough and self.finding.trials >= 2 and self._is_general()):
                self._lacks_room = self._is_tired() and bool(self.finding.sizes_built)
                return
            yield recipe
        yield from self._roomier(seed)
        if not thorough:
            return
        figures = figures_in((self.trials.statement, *self.trials.spec.requirements))
        usual = schedules.thorough(count, seed, _nesting(self.trials.statement))
        for recipe in chain(usual, schedules.with_figures(count, seed, special_values(figures))):
            if self._is_spent():
                return
            yield recipe
        if self.finding.trials and count:
            is_bound = Requirement(unquantified(self.trials.statement)).is_bound
            yield from self._large(telling_sizes(figures, for_a_bound=is_bound))

    def _large(self, sizes: Sequence[int]) -> Iterator[Recipe]:
        """As far as they are cheap. A draw that misses a given is not repaired at such sizes."""
        spec, budget = self.trials.spec, self._entries + _MOST_ENTRIES
        nodes = (self.trials.statement, *self.trials.conditions, *spec.requirements, *spec.symbols)
        if any(traits.orthonormal or traits.spectral for traits in spec.traits.values()):
            sizes = [size for size in sizes if size <= _LARGEST_FRAME]
        for recipe in schedules.large(len(spec.letters), sizes):
            with suppress(Obstacle):
                if self._entries < budget and not self._is_tired() and is_cheap(nodes, spec.sizer.sizes_for(recipe)):
                    yield recipe

    def _roomier(self, seed: int) -> Iterator[Recipe]:
        """Larger sizes, for as long as the conditions seem to hold in a special case at most."""
        if not self.finding.sizes_built or self._is_general():
            return
        sides = sides_in(self.trials.conditions)
        for recipe in dict.fromkeys(schedules.staircases(self.trials.spec.sizer, sides, seed)):
            if self._is_general():
                return
            if max(recipe.sizes) > MOST_SIZE or self._entries > _MOST_ENTRIES or self._is_tired():
                self._lacks_room = True
            else:
                yield recipe

    def _is_spent(self) -> bool:
        """Whether the budget is used up, or more trials could not even show where the conditions can be met."""
        if self._entries > _MOST_ENTRIES or self._is_tired():
            return True
        unreachable = sum(isinstance(error, Obstacle | Undecided) for error in self._errors)
        if not self.finding.sizes_built:
            return unreachable >= _PATIENCE
        stuck = self._obstacle is not None or (not self.finding.trials and unreachable >= _PATIENCE)
        return stuck and self._is_general()

    def _is_general(self) -> bool:
        """Whether the conditions are known to force no size to be 1, and no two to be equal."""
        letters = self.trials.spec.letters

        def freedoms(instances: list[dict[str, int]]) -> set[tuple[str, ...]]:
            above_one = {(letter,) for sizes in instances for letter in letters if sizes[letter] > 1}
            apart = {(a, b) for sizes in instances for a, b in combinations(letters, 2) if sizes[a] != sizes[b]}
            return {*above_one, *apart}

        allowed, defined = self.finding.sizes_built, self.finding.sizes_defined
        return bool(defined) and (len(allowed) == len(defined) or freedoms(allowed) <= freedoms(defined))

    def _try(self, recipe: Recipe) -> Refutation | None:
        spec, recipe = self.trials.spec, recipe._replace(most_work=min(recipe.most_work, self._most_work // 2))
        try:
            outcome = self._record(built(spec, recipe))
        except NumericError as error:
            self._errors.append(error.with_traceback(None))
            return None
        if not outcome.defined and max(recipe.sizes, default=0) <= LARGEST_REPAIRED:
            with suppress(NumericError):
                outcome = self._record(build(spec, recipe, self.trials.conditions))
        if isinstance(outcome.error, Obstacle) and recipe.style is Style.GENERIC:
            self._obstacle = outcome.error
        return outcome.refutation

    def _record(self, instance: Instance) -> TrialOutcome:
        outcome = self.trials.on(instance)
        self._entries += sum(value.rows * value.cols for value in instance.values.values())
        self.finding.sizes_built.append(dict(instance.sizes))
        self.finding.has_witness |= outcome.is_witness
        if outcome.defined:
            self.finding.sizes_defined.append(dict(instance.sizes))
        if outcome.error:
            self._errors.append(outcome.error)
        elif not outcome.refutation:
            self.finding.trials += 1
        return outcome

    def concluded(self) -> Finding:
        """Passes in special cases are worth nothing if the general case cannot be evaluated."""
        if self._lacks_room and not self._is_general():
            return Finding(self.finding.counterexample, obstacle=_TOO_LONG if self._is_tired() else TOO_LARGE)
        if self._obstacle:
            self.finding.trials = 0
        if not self.finding.trials and not self.finding.counterexample:
            telling = (error for error in self._errors if isinstance(error, Obstacle | Undecided))
            self.finding.obstacle = str(self._obstacle or next(telling, self._errors[0]))
        return self.finding
