"""The equations that a row of a solution may go on from."""

from __future__ import annotations

from collections.abc import Sequence

from ridgesym.checking.argue.facts import Fact, Sort
from ridgesym.checking.argue.record import Record
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import (
    OPTIMA,
    applied,
    is_derivative,
    is_zero,
    objective_in,
    variables_of,
    zero_at,
)
from ridgesym.checking.outline.sites import Site
from ridgesym.checking.outline.spelling import names_within
from ridgesym.checking.replay.ledgers import Keeper, Noted
from ridgesym.read import prose
from ridgesym.read.formula.queries import head_of
from ridgesym.read.formula.syntax import Expr, Script

FORMULAS_AN_EQUATION_LASTS = 4
FORMULAS_A_SUPPOSITION_LASTS = 2


class Solving(Keeper):
    gradient = Noted[Fact | None](None)
    """That the last derivative vanishes, as its author worked it out."""
    objective = Noted[Fact | None](None)
    """That the last objective is stationary."""

    def __init__(self, record: Record) -> None:
        super().__init__()
        self._record = record

    def premises(self, site: Site) -> list[Fact]:
        """The nearest first."""
        record, link = self._record, site.link
        opens_a_row = site.first or bool(site.before and site.before.zeroes_a_derivative)
        if not opens_a_row or not (link.op == "=" or site.by_arrow):
            return []
        letters = {key.letter for key in link.things}
        found = [
            fact
            for fact in filter(None, [record.facts.last_equation()])
            if self._is_near(fact, 1 if site.by_arrow else FORMULAS_AN_EQUATION_LASTS)
            and (site.by_arrow or (len(letters & {key.letter for key in fact.link.things}) > 1 and not fact.is_law))
        ]
        is_solving = not (link.has_derivative or link.has_moments or letters.isdisjoint(record.variables))
        is_told = record.is_fixed or not record.is_explicit(link) or prose.sets_to_zero(site.formula.lead)
        if is_solving and is_told and (site.is_lone or link.head):
            objective = self.objective if link.head or record.is_fixed else None
            # A new section may solve the last objective, but J(β) = … in it is a new one.
            if objective and objective.place.section != site.place.section and self._states_an_objective(link):
                objective = None
            tacit = filter(None, (self.gradient, objective))
            found += (fact for fact in tacit if record.is_fixed or self._is_near(fact, 2 * FORMULAS_AN_EQUATION_LASTS))
        return found

    def _states_an_objective(self, link: Link) -> bool:
        head = head_of(link.left)
        arguments = link.things_in(*head.arguments) if head and not self._record.is_fixed else ()
        return any(key.letter in self._record.variables for key in arguments)

    def antecedents(self, site: Site) -> list[Fact]:
        """All that a chain is stated under: what stands before its arrow, and what has just been supposed."""
        recent = self._record.facts.last_hypotheses()
        supposed = [fact for fact in recent if self._is_near(fact, FORMULAS_A_SUPPOSITION_LASTS)]
        return list(dict.fromkeys((*supposed, *(self.premises(site)[:1] if site.by_arrow else ()))))

    def _is_near(self, fact: Fact, formulas: int) -> bool:
        facts = self._record.facts
        is_in_reach = fact.place.section == facts.place.section or (fact.sort is Sort.TACIT and fact is self.objective)
        return is_in_reach and facts.is_within(fact, formulas) and not facts.has_lapsed(fact)

    def conclude(self, sides: Sequence[Expr], link: Link, *, is_named: bool) -> None:
        """Note what later rows may go on from, after a chain with these sides."""
        record = self._record
        worked = [side for side in sides if not is_zero(side)]
        if worked and is_derivative(*worked):
            vanishes = link.between(worked[-1], zero_at(worked[-1]))
            if len(worked) < len(sides):
                record.facts.add(record.statement(vanishes, Sort.HYPOTHESIS, link.sign))
            self.gradient = record.statement(vanishes, Sort.TACIT, link.sign)
        elif worked and ((objective := objective_in(worked[-1])) is not worked[-1] or is_named):
            self._note_objective(objective, sides, link)

    def _note_objective(self, objective: Expr, sides: Sequence[Expr], link: Link) -> None:
        """A scalar function of one vector is there to be minimised."""
        record, head = self._record, head_of(sides[0])
        arguments = names_within(*head.arguments) if head else []
        defined = [fact.head for fact in record.facts.customary if fact.head]
        estimated = {key.letter for key in defined if key.accent} - {key.letter for key in defined if not key.accent}
        for name in variables_of(OPTIMA, *sides) or arguments or names_within(objective):
            key = link.key(name)
            if not key.places and (name in arguments or key.letter in record.variables | estimated):
                # Under a root, only a scalar fits.
                fit = record.fit(link.between(applied("sqrt", objective), objective))
                stationary = link.between(applied("nabla", objective, Script(name.text, name)), zero_at(objective))
                is_vector = fit and (key not in fit.guises or fit.guises[key].kind.is_array)
                if is_vector and not stationary.has_moments and record.fit(stationary):
                    record.variables |= {key.letter}
                    self.objective = record.statement(stationary, Sort.TACIT, link.sign)
                return
