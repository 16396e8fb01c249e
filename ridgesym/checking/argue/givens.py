"""The explicit givens of a document."""

from __future__ import annotations

from dataclasses import replace

from ridgesym.checking import steps
from ridgesym.checking.argue.leaning import Leaning
from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.solving import Solving
from ridgesym.checking.argue.spoiling import Spoiling, names_in
from ridgesym.checking.argue.strays import strays_among
from ridgesym.checking.codes import Code
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.spelling import key_of, names_within
from ridgesym.checking.results import CheckedStep, Role
from ridgesym.judge import Code as JudgeCode
from ridgesym.judge import CutShort, Judgement, Verdict, contradictory
from ridgesym.read.formula import FormulaError, Misfit, Scope, UnknownNames, head_of, read_given
from ridgesym.read.formula.meaning.givens import require_plain_chains
from ridgesym.read.formula.shorthand import with_shorthand
from ridgesym.read.formula.syntax import Name
from ridgesym.read.passages import ParsedGiven
from ridgesym.read.spans import Span
from ridgesym.terms import Add, Statement, Symbol


class Givens:
    def __init__(self, record: Record, solving: Solving) -> None:
        self._record, self._solving = record, solving
        self.spoiling = Spoiling(record)
        self.leaning = Leaning(record, self.spoiling)
        self._places: dict[Statement, tuple[Span, int]] = {}
        """Where each given stands, and how many steps come before it."""
        self._alone: Scope | None = None
        """Since one of them leant on the text or the notation: what the givens would say by themselves."""

    def state(self, given: ParsedGiven, steps_so_far: int = 0) -> CheckedStep | None:
        """Take a given in. Only one that cannot be used makes a step."""
        record = self._record
        before = record.given
        try:
            self._take(given)
        except Exception as error:
            self.spoiling.note_unread(given)
            if not isinstance(error, FormulaError):
                raise
            is_misfit = isinstance(error, Misfit)
            verdict, code = (Verdict.ILL_FORMED, Code.MISFIT) if is_misfit else (Verdict.UNREAD, Code.UNREADABLE)
            judgement = Judgement(verdict, error.reason, code=code)
            return steps.as_typed(given.span, error.span, given.span.text, judgement, Role.HYPOTHESIS)
        self.spoiling.note_read(given, before, self.leaning.described)
        self.leaning.link_up(given.span)
        for statement in record.given.givens:
            self._places.setdefault(statement, (given.span, steps_so_far))
        chain = given.chains[0]
        if len(chain.sides) == 2 and (head := head_of(chain.sides[0])) and len(head.arguments) == 1:
            self._solving.conclude(chain.sides, Link(chain.sides[0], "=", chain.sides[1], given.span), is_named=True)
        return None

    def _take(self, given: ParsedGiven) -> None:
        record, names = self._record, names_in(given)
        if self._settles_a_scalar(given):
            return
        try:
            scope = read_given(given.span, record.table.counting_as_the_text(record.given), given.macros)
        except FormulaError as error:
            customs = record.table.customs(record.facts.place).guises
            keys = (key_of(name) for name in names if name.text not in record.given and name.bare not in record.given)
            is_explained = any(key.whole in customs or record.facts.own_meanings(key.thing) for key in keys)
            is_relation = all(chain.signs and not chain.after for chain in given.chains)
            if record.is_fixed or not (isinstance(error, UnknownNames) or (is_explained and is_relation)):
                raise
            require_plain_chains(given.chains)
        else:
            if not self.leaning.leans(given.chains, scope):
                related = [it for it in given.chains if it.signs and it.signs[0].kind != "in"]
                written = (name for chain in related for name in names_within(*chain.sides))
                self.spoiling.strays |= set(strays_among(written, record.given, scope) if related else ())
                record.given = scope
                record.facts.given |= {key_of(name).thing for name in names if name.text in scope}
                return
            self._alone = self._alone or scope
        for chain in with_shorthand(given.chains):
            self.leaning.take(chain, given.span)

    def _settles_a_scalar(self, given: ParsedGiven) -> bool:
        """After E[ε] = 0, the notation's vector ε is meant, until y := a + ε defines a scalar by it."""
        before, record = self._alone, self._record
        if before is None:
            return False
        try:
            scope = self._alone = read_given(given.span, before, given.macros)
        except FormulaError:
            self._alone = None
            return False
        added = [each for each in scope.definitions if each not in before.definitions and isinstance(each.body, Add)]
        summands = [term for each in added for term in each.body.children if isinstance(term, Symbol)]
        if not any(term.is_scalar and term in before.random and term.name not in record.given for term in summands):
            return False
        record.given, self._alone = scope, None
        record.facts.given |= {key_of(Name(given.span, name)).thing for name in scope.names}
        return True

    def with_contradiction(self, found: list[CheckedStep]) -> list[CheckedStep]:
        """The steps, and one for the first given with which nothing meets the givens. Later steps only echo that."""
        givens = tuple(given for given in self._record.given.givens if given in self._places)
        if not givens:
            return found
        witnessed = (
            step.claim for step in found if step.claim and (step.verdict.holds or step.judgement.counterexample)
        )
        met = {given for claim in witnessed for given in claim.connected().givens}
        try:
            if met.issuperset(givens) or not contradictory(givens):
                return found
            last = next(given for count, given in enumerate(givens, 1) if contradictory(givens[:count]))
        except CutShort as cause:
            span, _ = self._places[givens[-1]]
            return [*found, steps.as_typed(span, span, span.text, Judgement.cut_short(cause), Role.HYPOTHESIS)]
        span, at = self._places[last]
        reason = "nothing meets this given together with those before it"
        judgement = Judgement(Verdict.ILL_FORMED, reason, code=JudgeCode.CONTRADICTORY_GIVENS)
        return [
            *found[:at],
            steps.as_typed(span, span, str(last), judgement, Role.HYPOTHESIS),
            *(replace(step, echo=True) if _rests_on(step, last) else step for step in found[at:]),
        ]


def _rests_on(step: CheckedStep, given: Statement) -> bool:
    return step.verdict is Verdict.ILL_FORMED and step.claim is not None and given in step.claim.connected().givens
