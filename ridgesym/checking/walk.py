"""The walk through a document, which runs the passes: outline, resolve, and then argue and weigh for each relation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeVar

from ridgesym.checking import steps
from ridgesym.checking.argue.facts import Sort
from ridgesym.checking.argue.givens import Givens
from ridgesym.checking.argue.reading import term_of
from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.solving import Solving
from ridgesym.checking.codes import Code
from ridgesym.checking.outline.sites import Entry, Expression, Lost, PassedOver, SideStatement, Site, outline
from ridgesym.checking.questions import question_step
from ridgesym.checking.relations import Relations
from ridgesym.checking.replay.journal import Books, Journal, Replaying, Working
from ridgesym.checking.replay.ledgers import Keeper
from ridgesym.checking.resolve.guises import Source
from ridgesym.checking.resolve.table import Table
from ridgesym.checking.resolve.voting import resolve
from ridgesym.checking.results import CheckedStep
from ridgesym.checking.weigh.forms import by_form
from ridgesym.checking.weigh.habits import Habits
from ridgesym.errors import InputError
from ridgesym.judge import Judgement, Verdict, cut_short_by
from ridgesym.read.document.blocks import Block, Prose
from ridgesym.read.formula import FormulaError, Macros, Scope, is_range, speaks_of_independence
from ridgesym.read.notation import Notation, load_notation
from ridgesym.read.passages import Formula, ParsedGiven
from ridgesym.read.spans import Source as Text
from ridgesym.read.spans import Span
from ridgesym.terms import Term

FORMULAS_SKIMMED = 300
"""How far back, in the chapters before one that is checked, its facts may stand."""

T = TypeVar("T")
AnyEntry = TypeVar("AnyEntry", Site, SideStatement, Expression)


@lru_cache(maxsize=16)
def _independent_by_custom(given: Scope, letters: frozenset[str]) -> Scope:
    """Walks start from the very same scope, so that what is remembered of one serves the next."""
    return replace(given, independent_by_custom=letters)


class Walk:
    def __init__(self, notation: Notation, *, fixed: bool = False, question: bool = False) -> None:
        """In a `question`, a relation in the notation's symbols is a claim, as one in explicit givens always is."""
        self.mentions: list[tuple[Formula, Term | None]] = []
        """The formulas that hold no relation. Only a walk with fixed givens reads them."""
        self.passed_over: list[PassedOver] = []
        self._notation = notation
        self._record = Record(Table((), notation, {}), is_fixed=fixed)
        self._solving = Solving(self._record)
        self._givens = Givens(self._record, self._solving)
        self._relations = Relations(self._record, self._solving, self._givens.spoiling, is_question=question)
        self._chains = 0
        self._working = Working()
        self._habits = Habits((), self._working)

    @classmethod
    def fixed(cls, givens: Iterable[str]) -> Walk:
        """A walk under these givens alone. The text cannot redefine or narrow them, and its directives do nothing."""
        walk = cls(load_notation("none"), fixed=True)
        for line in givens:
            span = Span(Text("given", line), 0, len(line))
            if fault := walk._givens.state(ParsedGiven(span, Macros())):
                raise InputError(f"the given {line} cannot be used: {fault.judgement.reason}")
        return walk

    @property
    def scope(self) -> Scope:
        """The explicit givens."""
        return self._record.given

    def recall(self, other: Walk) -> None:
        """Take over the names that the text defined in another walk. They are read afresh under these givens."""
        for fact in other._record.facts.definitions():
            if not self._record.is_given(fact.link):
                self._record.facts.add(replace(fact, guises={}, place=fact.place._replace(section=-1)))

    def run(
        self, blocks: Sequence[Block], wanted: Callable[[Text], bool] = lambda _: True, journal: Journal | None = None
    ) -> list[CheckedStep]:
        """`blocks` come from `passages`. What stands in a file that is not `wanted` is only skimmed for its facts.

        The `journal` of an earlier walk through this document saves work, and changes no result.
        """
        record = self._record
        if not record.is_fixed and not any(speaks_of_independence(block.span.text) for block in blocks):
            record.given = _independent_by_custom(record.given, self._notation.noisy_letters)
        entries = outline(blocks, obeys_directives=not record.is_fixed)
        asked = [it.place.formula for it in entries if isinstance(it, Site) and wanted(it.sign.span.source)]
        near = range(min(asked, default=0) - FORMULAS_SKIMMED, max(asked, default=0) + 1)
        working = self._working = Working() if journal is None else Replaying(journal, blocks, entries)
        record.table = resolve(entries, self._notation, record.given, wanted, working)
        self._habits = Habits(entries, working)
        self._books = Books(*self.keepers)
        found: list[CheckedStep] = []
        for entry in entries:
            try:
                if isinstance(entry, Site | SideStatement | Expression) and not wanted(entry.span.source):
                    if entry.place.formula in near:
                        self._skim(entry)
                    continue
                found += filter(None, [record.table.citations.filled_in(self._enter(entry, len(found)))])
            except Exception as error:
                # One formula must never cost the user the verdicts on all others.
                span = entry.sign if isinstance(entry, PassedOver) else entry.span
                text = entry.link.text if isinstance(entry, Site) else span.text
                found.append(steps.as_typed(span, span, text, Judgement.cut_short(cut_short_by(error))))
        working.finish()
        self._chains += max((entry.run.number for entry in entries if isinstance(entry, Site)), default=0)
        return found if record.is_fixed else self._givens.with_contradiction(found)

    @property
    def keepers(self) -> Sequence[Keeper]:
        """All that one entry leaves for another is with these."""
        record, relations = self._record, self._relations
        of_the_record = record, record.facts, record.table, record.table.citations
        of_the_givens = self._givens.spoiling, self._givens.leaning
        return *of_the_record, *of_the_givens, self._solving, relations, relations.implication

    def _replayed(self, work: Callable[[AnyEntry], T], entry: AnyEntry) -> T:
        facts = self._record.facts
        inputs = self._record.table.overall, facts.customary, self._record.awaiting, facts.place, facts.sentence, entry
        return self._working.result_of(partial(work, entry), work.__name__, entry, inputs, self._books)

    def _skim(self, entry: Site | SideStatement | Expression) -> None:
        if isinstance(entry, Site):
            self._record.reach(entry.place, entry.formula.sentence)
            self._replayed(self._relations.skim, entry)
        elif isinstance(entry, SideStatement):
            self._enter(entry, 0)

    def _enter(self, entry: Entry, steps_so_far: int) -> CheckedStep | None:
        record = self._record
        match entry:
            case Site():
                record.reach(entry.place, entry.formula.sentence)
                step = self._replayed(self._relations.step_for, entry)
                if isinstance(step, PassedOver):
                    self.passed_over.append(step)
                    return None
                step = step if record.is_fixed else by_form(entry, step, self._habits)
                connective = entry.chain.connective if entry.first and entry.chain.connective != "and" else ""
                sides = entry.link.left.span, entry.link.right.span
                return replace(step, chain=self._chains + entry.run.number, connective=connective, sides=sides)
            case Expression(link, formula, place):
                record.reach(place, formula.sentence)
                if entry.question_mark:
                    return question_step(record.context, link, entry.question_mark)
                if formula.display or link.operators:
                    self._replayed(self._go_on_from, entry)
                if record.is_fixed:
                    self.mentions.append((formula, term_of(record.context, link)))
            case SideStatement():
                record.reach(entry.place._replace(formula=entry.place.formula + 1), record.facts.sentence)
                self._replayed(self._remark, entry)
            case ParsedGiven():
                return self._givens.state(entry, steps_so_far)
            case Prose(span, text) if not record.is_fixed:
                record.hear_words(text, span)
            case PassedOver():
                self.passed_over.append(entry)
            case Lost(span, reason):
                return steps.as_typed(span, span, span.text, Judgement(Verdict.UNREAD, reason, code=Code.UNREADABLE))
        return None

    def _go_on_from(self, expression: Expression) -> None:
        link = expression.link
        self._record.note(link)
        self._solving.conclude([link.left], link, is_named=expression.formula.display)

    def _remark(self, remark: SideStatement) -> None:
        """Beside a formula, only a new name can be defined. What else is said there narrows the case."""
        record, link = self._record, remark.link
        is_in_words = not remark.chain.span.source.path
        with suppress(FormulaError):
            fact = None if is_range(remark.chain) else record.fact_of(remark.chain, remark.span, Source.STATED, link)
            if fact is None or (fact.head and record.is_given(link)):
                return
            is_helper = fact.sort is not Sort.HYPOTHESIS and (
                remark.is_condition or fact.factors or record.is_new(link)
            )
            if is_helper or is_in_words or (remark.is_condition and not record.is_fixed):
                record.facts.add(fact)
                record.foreseen[link.left] = True
