"""The one rule by which a link that does not hold is flagged."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum, auto

from ridgesym.checking.argue.facts import Sort, link_of
from ridgesym.checking.argue.hearing import Court, Hearing
from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.spoiling import Spoiling, lone_letters
from ridgesym.checking.argue.trials import Trial
from ridgesym.checking.codes import Code
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import is_figure
from ridgesym.checking.outline.sites import Site
from ridgesym.checking.resolve.guises import Source
from ridgesym.checking.results import CheckedStep
from ridgesym.checking.weigh import verdicts
from ridgesym.checking.weigh.evidence import against_claim
from ridgesym.checking.weigh.misfits import NO_STRAIN
from ridgesym.checking.weigh.qualifiers import qualifier_of
from ridgesym.checking.weigh.shapes import against_shapes
from ridgesym.close import has_operators, recursions_in
from ridgesym.judge import Judgement, Verdict
from ridgesym.read.formula.names import base_letter, plain
from ridgesym.terms import free_symbols, size_letters, unfold


class Stance(Enum):
    """How much a link undertakes."""

    FITS = auto()
    """It is a definition or a hypothesis, and only its shapes can be wrong."""
    AGREES = auto()
    """It gives a name a value, which may follow from what came before or may be a new meaning."""
    HOLDS = auto()


class Scales:
    def __init__(self, record: Record, spoiling: Spoiling, *, is_question: bool) -> None:
        self._record, self._is_question = record, is_question
        self._spoiling = spoiling

    @property
    def _spoiled(self) -> frozenset[str]:
        return self._spoiling.letters

    def flag(
        self, site: Site, hearing: Hearing, court: Court, stance: Stance, *, after_flag: bool
    ) -> CheckedStep | None:
        """The alarm or the suspect, if there is one. `after_flag` if the link before it in its chain has one."""
        link, is_claim = hearing.link, stance is not Stance.FITS
        if not self._spoiled.isdisjoint(key.letter for key in link.things) or (not is_claim and is_figure(link.right)):
            return None
        if self._spoiled and self._has_spoiled_sizes(link):
            return None
        hearing = self._with_firm_definitions(self._with_firm_notation(hearing))
        qualifier = qualifier_of(site) if hearing.trials else ""
        is_settled = not (hearing.held or qualifier) and stance is not Stance.AGREES and self.is_settled(hearing)
        is_echo = hearing.excuse is not None and any(fact.sort is Sort.FAULT for fact in hearing.excuse.facts)
        if is_echo and (is_settled or not site.first):
            hearing = replace(hearing, excuse=None)
        step = verdicts.outright(hearing) if is_settled and (is_claim or not hearing.trials) else None
        evidence = None if step else against_shapes(site, hearing, court, is_claim=is_claim)
        if not (step or evidence or hearing.held) and is_claim:
            is_new_meaning = stance is Stance.AGREES
            evidence = against_claim(site, hearing, court, is_new_meaning=is_new_meaning, after_flag=after_flag)
        if evidence:
            evidence = evidence._replace(qualifier=qualifier) if evidence.trial else evidence
            step = verdicts.flagged(hearing, evidence, self._record.context, by_arrow=site.by_arrow)
        if step is None or not (step.judgement.is_cut_short or (step.verdict.is_flag and not self._is_spoiled(step))):
            return None
        if step.claim and self._is_explained_in_the_margin(site, link, court):
            return None
        return replace(step, echo=is_echo)

    def _is_explained_in_the_margin(self, site: Site, link: Link, court: Court) -> bool:
        """A remark beside a row, as "(σ = 1)", is heard after the whole chain, but may be the reason for a link."""
        record = self._record
        remarks = (link_of(chain) for chain in site.formula.chains if chain.aside and chain is not site.chain)
        facts = [record.statement(it, Sort.HYPOTHESIS, it.sign) for it in remarks if it.things & link.things]
        return bool(facts) and not record.is_fixed and court.hear(link, facts, briefly=True).held is not None

    def despite_unread_givens(self, site: Site, step: CheckedStep) -> CheckedStep:
        """An unread given takes nothing from a proof, unless it may confine, tie or shape a name or its field."""
        if not (self._spoiling and step.verdict.holds):
            return step
        link, claim = site.link, step.claim.connected() if step.claim else None
        varies = link.varies or link.has_moments
        varies = varies or (claim is not None and any(map(has_operators, (claim.statement, *claim.givens))))
        varies = varies or (claim is not None and bool(recursions_in(unfold(claim.statement))))
        varies = varies or not self._spoiling.unreal.isdisjoint(key.letter for key in link.things)
        doubted = (name for name, key in link.names.items() if key.letter in self._spoiled)
        varies = varies or not all(self._record.is_explicit(link.between(name, name)) for name in doubted)
        is_named = not self._spoiled.isdisjoint((*(key.letter for key in link.things), *link.taken_to_differ))
        if not (varies and (is_named or self._is_spoiled(step))):
            return step
        reason = "a given on one of its names could not be read, and may change what it means"
        return replace(step, judgement=Judgement(Verdict.UNREAD, reason, code=Code.MISSING_FACT))

    def _has_spoiled_sizes(self, link: Link) -> bool:
        """An unread "X square" bears on a step that writes out a size of X, or whose shapes hold two of them."""
        scope = self._record.given

        def sizes(names: Iterable[str]) -> set[str]:
            return {letter for name in names if (it := scope.find(name)) is not None for letter in size_letters(it)}

        doubted = sizes(name for name in scope.names if base_letter(plain(name)) in self._spoiled)
        held = sizes(spelling for name in link.names for spelling in (name.text, name.bare))
        return len(doubted & held) > 1 or not doubted.isdisjoint(lone_letters(link.text))

    def _is_spoiled(self, step: CheckedStep) -> bool:
        return bool(self._spoiling) and step.claim is not None and self._spoiling.reaches(step.claim)

    def _with_firm_notation(self, hearing: Hearing) -> Hearing:
        """In a direct question, what fits only against the notation does not fit."""
        fit = hearing.fit
        is_misfit = self._is_question and fit and fit.objection and fit.strain > NO_STRAIN and not hearing.link.head
        return Hearing(hearing.link, error=fit.objection) if fit and is_misfit else hearing

    def _with_firm_definitions(self, hearing: Hearing) -> Hearing:
        """In an answer, what fits only against a definition of its own does not fit."""
        readings = [trial.reading for trial in hearing.trials if self._record.is_fixed and not hearing.held]
        left_out = [fact for reading in readings for fact in reading.unread]
        is_own = all(fact.sort is Sort.DEFINITION and fact.place.section >= 0 for fact in left_out)
        if left_out and is_own and all(reading.clash for reading in readings):
            return Hearing(hearing.link, error=readings[0].clash)
        return hearing

    def is_settled(self, hearing: Hearing) -> bool:
        """Whether no text can bear on the link that we might have missed, so that to fail is to be wrong.

        That is so under explicit givens, and in an answer or a direct question whose names all have a meaning.
        """
        record, link = self._record, hearing.link
        if link.is_mended:
            return False
        if record.is_explicit(link):
            if hearing.failed and all(map(_has_a_new_symbol, hearing.failed)):
                return False  # A name that no given explains, as a′ beside a, was taken for a new symbol.
            return bool(link.names) or not any(free_symbols(trial.claim.statement) for trial in hearing.trials)
        if not (record.is_fixed or self._is_question):
            return False
        is_on_the_right = hearing.error and hearing.error.span.start > link.right.span.start
        if (
            record.is_fixed
            and link.head
            and is_on_the_right
            and record.is_explicit(link.between(link.right, link.right))
        ):
            return True  # Whatever it names, its right side does not fit.
        for reading in (trial.reading for trial in hearing.failed[-1:]):
            explained = {key.whole for fact in reading.said for key in fact.subjects}
            unexplained = (part for part in reading.fit.parts if part.thing.whole not in explained)
            if any(reading.belief_in(part).source is Source.UNKNOWN for part in unexplained):
                return False
        customs = record.table.customs(record.facts.place).guises
        return all(
            record.is_explicit(link.between(name, name)) or key.whole in customs or record.facts.meanings(key.thing)
            for name, key in link.names.items()
        )


def _has_a_new_symbol(trial: Trial) -> bool:
    held = free_symbols(trial.claim.statement)
    return any(part.symbol in held for part in trial.reading.fit.parts)
