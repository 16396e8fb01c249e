"""The one function that judges a step: its meaning, its conditions, quick trials, a proof, and the thorough search."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ridgesym.close import (
    Closed,
    Unsettled,
    averaged_symbols,
    close,
    only_pairwise,
    presumed_symbols,
    without_presumptions,
    without_priors,
)
from ridgesym.judge.domains import algebraic, collapse, forced_equation, is_sign_condition
from ridgesym.judge.spectra import require_symmetry
from ridgesym.judge.verdicts import Code, Judgement, Verdict
from ridgesym.numeric import Finding, search
from ridgesym.numeric.hints import Hint
from ridgesym.prove import CutShort, Proof, contradictory, guaranteed, prove
from ridgesym.terms import Claim, Statement, eq, free_symbols, opaque_atoms

_STEPS_AT_FIRST = 4_000
"""Enough for 98 in 100 proofs. A proof that fails costs more than the search that shows why."""
_MOST_GUESSES_PROVED = 3
_STEPS_A_GUESS = 30_000
_WORK_A_GUESS = 4_000


def narrowed(claim: Claim, earlier: Sequence[Statement]) -> tuple[Claim, tuple[Statement, ...]]:
    """The givens and earlier conditions that are connected to the statement."""
    earlier = [condition for condition in earlier if not opaque_atoms(condition)]
    connected = Claim(claim.statement, (*claim.givens, *earlier)).connected().givens
    givens = set(claim.givens)
    return (
        Claim(claim.statement, tuple(given for given in connected if given in givens)),
        tuple(condition for condition in connected if condition not in givens),
    )


def decide(claim: Claim, earlier: Sequence[Statement] = ()) -> Judgement:
    """Judge in this very process, with no limit on time, and by every given of the claim."""
    try:
        closed = close(claim)
        _require_one_meaning(closed)
        judgement = _Step(closed, earlier).judgement()
        if judgement.verdict.holds:
            require_symmetry(closed, judgement)
        if judgement.verdict.holds and (presumed := presumed_symbols(closed)):
            judgement = decide(without_presumptions(claim, presumed), earlier)
            if not judgement.verdict.holds:
                raise Unsettled(f"it holds if the entries of ${presumed[0]}$ are independent, which nothing says")
        return judgement
    except Unsettled as refusal:
        return Judgement(Verdict.UNREAD, str(refusal), code=Code.UNSETTLED)


def _require_one_meaning(closed: Closed) -> None:
    for proviso in closed.provisos:
        if not guaranteed(proviso, closed):
            raise Unsettled(f"an equation among the givens says how its symbols move only if ${proviso}$")
    for rival in closed.rivals:
        if not search(rival, shrink=False, most_work=_WORK_A_GUESS).counterexample:
            raise Unsettled("the givens may move their symbols together, or only name a point")


class _Step:
    def __init__(self, closed: Closed, earlier: Sequence[Statement]) -> None:
        needed = dict.fromkeys((*earlier, *closed.conditions))
        self.unmet = tuple(condition for condition in needed if not guaranteed(condition, closed))
        averaged = set(averaged_symbols(closed.statement)).intersection(closed.randomness.symbols)
        on_noise = [each for each in self.unmet if closed.randomness.is_random(each) and averaged]
        inherited = (each for each in earlier if each in self.unmet)
        self.widest = replace(closed, conditions=tuple(dict.fromkeys((*closed.conditions, *inherited))))
        self._support = [each for each in on_noise if is_sign_condition(each) and averaged & {*free_symbols(each)}]
        self._closed = closed
        self.tried = closed.narrowest()
        """The reading that instances are built for. Only the narrowest may raise an alarm."""

    def judgement(self) -> Judgement:
        finding, is_thorough = self._first_finding()
        if self._closed.randomness.doubtful and not finding.counterexample and not self._is_general(finding):
            self.tried = self._closed
            finding, is_thorough = self._first_finding()
        if finding.counterexample:
            return self._refuted(finding)
        if not self._is_general(finding):
            return self._without_domain(finding) if finding.sizes_built else self._without_instance(finding)
        try:
            outcome = prove(self.widest, _STEPS_AT_FIRST)
            if not outcome and not is_thorough:
                finding, is_thorough = self._search(thorough=True), True
            if finding.counterexample:
                return self._refuted(finding)
            outcome = outcome or prove(self.widest)
        except CutShort:
            if (finding := self._search(thorough=True)).counterexample:
                return self._refuted(finding)
            raise
        if isinstance(outcome, Proof):
            rules = tuple(map(str, outcome.rules))
            return Judgement(Verdict.PROVED, conditions=self.unmet, rules=rules, trials=finding.trials)
        if outcome.hints:
            finding = self._search(thorough=True, hints=outcome.hints)
        if self.tried is not self._closed and not finding.counterexample:
            self.tried = self._closed
            finding = self._search(thorough=True)
        if finding.counterexample:
            return self._refuted(finding)
        if not finding.trials:
            return self._unread(f"no proof was found, and it cannot be tested: {finding.obstacle}", Code.UNTESTABLE)
        if (symbol := only_pairwise(self._closed.statement, self._closed.givens)) is not None:
            reason = f"no proof was found, and no trial makes ${symbol}$ independent of the others only one at a time"
            return self._unread(reason, Code.UNTESTABLE)
        reason = f"no proof was found: {outcome.reason}"
        return Judgement(Verdict.TESTED, reason, self.unmet, trials=finding.trials, code=Code.NO_PROOF)

    def _search(self, *, thorough: bool = False, hints: Sequence[Hint] = ()) -> Finding:
        tried = self.tried.assuming(self._support) if self._support else self.tried
        return search(replace(tried, conditions=self.unmet), thorough=thorough, hints=hints)

    def _first_finding(self) -> tuple[Finding, bool]:
        """That of the quick search or, if it neither refutes the step nor finds it defined, of the thorough one."""
        finding = self._search()
        if finding.counterexample or self._is_general(finding):
            return finding, False
        return self._search(thorough=True), True

    def _is_general(self, finding: Finding) -> bool:
        """Whether both sides are defined on some instance, and not only at special sizes."""
        return finding.has_witness and not collapse(self.tried, finding)

    def _unread(self, reason: str, code: Code) -> Judgement:
        return Judgement(Verdict.UNREAD, reason, self.unmet, code=code)

    def _refuted(self, finding: Finding) -> Judgement:
        if doubtful := self.tried.randomness.doubtful:
            return self._unread(
                f"it depends on whether ${'$ or $'.join(map(str, doubtful))}$ is random", Code.UNSETTLED
            )
        if (source := self._closed.source) and (held := without_priors(source)) and survives_quick_trials(held):
            return self._unread("it may be meant at a fixed value of what has a prior", Code.UNSETTLED)
        found, trials = finding.counterexample, finding.trials
        return Judgement(Verdict.REFUTED, "", self.unmet, found, trials=trials, code=Code.COUNTEREXAMPLE)

    def _without_instance(self, finding: Finding) -> Judgement:
        if contradictory(self._closed.givens):
            return Judgement(Verdict.ILL_FORMED, "the givens contradict one another", code=Code.CONTRADICTORY_GIVENS)
        reason = finding.obstacle or "no instance was found that meets the givens"
        return Judgement(Verdict.UNREAD, reason, code=Code.NO_INSTANCE)

    def _without_domain(self, finding: Finding) -> Judgement:
        if not collapse(self.tried, finding):
            return self._unread(f"no instance was found that defines it: {finding.obstacle}", Code.NO_INSTANCE)
        settled = algebraic(self.unmet) if self._are_sizes_settled() else ()
        if settled and settled != self.unmet:
            finding = search(self.tried.about(settled[0]), conditions=settled, thorough=True)
        if settled and (fault := collapse(self.tried, finding)):
            code = Code.SIZES_COLLAPSE if finding.sizes_defined else Code.DEFINED_NOWHERE
            return Judgement(Verdict.ILL_FORMED, f"its conditions {fault}", self.unmet, code=code)
        if contradictory((*self._closed.givens, *self.unmet)):
            reason = "its conditions can never be met"
            return Judgement(Verdict.ILL_FORMED, reason, self.unmet, code=Code.DEFINED_NOWHERE)
        return self._unread("no general instance was found that meets its conditions", Code.NO_INSTANCE)

    def _are_sizes_settled(self) -> bool:
        """A condition such as n > 30d holds only past the sizes that are tried. So trials cannot rule it out."""
        if not (counts := tuple(each for each in self.unmet if not free_symbols(each))):
            return True
        finding = search(self.tried.about(counts[0]), conditions=counts, thorough=True)
        if (forced := forced_equation(self.tried, finding)) is None:
            return True
        confined = self._closed.assuming(counts)
        return contradictory(confined.givens) or (bool(finding.sizes_defined) and guaranteed(forced, confined))


def first_provable(candidates: Iterable[Claim]) -> Claim | None:
    """For guesses, of which nearly all are false. A proof that fails is slow, so only a few are attempted."""
    plausible = ((claim, closed) for claim in candidates if (closed := _plausible(claim)))
    for claim, closed in islice(plausible, _MOST_GUESSES_PROVED):
        if isinstance(prove(closed, _STEPS_A_GUESS), Proof):
            return claim
    return None


def _plausible(claim: Claim) -> Closed | None:
    with suppress(Unsettled):
        closed = close(claim)
        if _survives(closed.narrowest()):
            _require_one_meaning(closed)
            return closed
    return None


def survives_quick_trials(claim: Claim) -> bool | None:
    """None if nothing could be tried."""
    with suppress(Unsettled):
        return _survives(close(claim).narrowest())
    return None


def _survives(closed: Closed) -> bool | None:
    finding = search(closed, shrink=False, most_work=_WORK_A_GUESS)
    if finding.counterexample:
        return False
    return True if finding.trials and not collapse(closed, finding) else None


def is_guaranteed(claim: Claim) -> bool:
    """Whether a short search proves it. No instance is tried."""
    with suppress(Unsettled):
        closed = close(claim)
        _require_one_meaning(closed)
        return guaranteed(closed.statement, closed)
    return False


def are_contradictory(givens: tuple[Statement, ...]) -> bool:
    with suppress(Unsettled):
        return contradictory(close(Claim(eq(0, 0), givens)).givens)
    return False
