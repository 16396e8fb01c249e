"""What a failure rests on that the document does not say."""

from __future__ import annotations

from collections.abc import Iterator

from ridgesym.checking.argue.facts import Sort
from ridgesym.checking.argue.grounds import is_background
from ridgesym.checking.argue.hearing import Hearing
from ridgesym.checking.argue.reading import Context
from ridgesym.checking.argue.trials import Trial
from ridgesym.checking.outline.spelling import parts_of
from ridgesym.checking.resolve.fitting import Fitter
from ridgesym.checking.resolve.guises import Source
from ridgesym.checking.weigh.evidence import SlipEvidence
from ridgesym.read.formula.meaning.unknown_functions import are_arbitrary
from ridgesym.read.formula.syntax import Name
from ridgesym.terms import ONE
from ridgesym.terms.opaque import opaque_atoms


def guesses(hearing: Hearing, evidence: SlipEvidence, context: Context, *, by_arrow: bool) -> Iterator[str]:
    """Each in words that follow "unless"."""
    trial = evidence.trial
    if evidence.qualifier:
        yield f'"{evidence.qualifier}" makes it true'
    if hearing.link.is_mended:
        yield "its stray bracket is meant otherwise"
    if trial:
        yield from guesses_in(trial, hearing)
        yield from _of_unopened_names(hearing, context)
        yield from () if evidence.slip else _of_ties_between_the_sides(hearing, context)
        for part in trial.reading.fit.parts:
            is_wide = part.shape.cols != ONE and part.role == "symbol"
            is_unusual = is_wide and (part.shape.rows == ONE or not part.thing.is_capital)
            if is_unusual and trial.reading.belief_in(part).source < Source.STATED:
                yield f"${part.spellings[0]}$ is a column"
        if trial.is_partial:
            yield "what stands around these parts makes up for it"
        if trial.leniency:
            yield f"it is not so that {trial.leniency.description}"
        for fact in (fact for fact in trial.facts if fact.line and not is_background(fact)):
            if fact in trial.reading.grounds.premises and not by_arrow:
                yield f"it is not meant to follow from {context.table.citations.of(fact.link.sign)}"
            elif fact.head and not evidence.slip and fact.place.section != context.facts.place.section:
                name = fact.link.left.span.text.strip()
                yield f"${name}$ no longer means what {context.table.citations.of(fact.link.sign)} says"
    yield from _of_shapes(hearing, evidence, context, least=Source.CUSTOMARY if trial else Source.INFERRED)
    if not evidence.is_firm:
        yield "the text grants something that makes it true"


def guesses_in(trial: Trial, hearing: Hearing) -> Iterator[str]:
    context = trial.reading.context
    atoms = [atom for node in (trial.claim.statement, *trial.claim.connected().givens) for atom in opaque_atoms(node)]
    if atoms and not are_arbitrary(trial.claim, context.given):
        yield from (f"${atom}$ has a meaning that makes it true" for atom in atoms)
    for fact in trial.facts:
        if fact.link.is_mended:
            yield f"the stray bracket of {context.table.citations.of(fact.link.sign)} is meant otherwise"
        elif fact.line is None and not (fact.is_bound or fact.is_alias):
            yield f"the notation is wrong to take ${fact.link.text}$"
        elif fact.sort is Sort.TACIT:
            yield f"it is not meant to follow from {context.table.citations.of(fact.link.sign)}"
    for fact in hearing.unread:
        if fact.line:
            yield f"{context.table.citations.of(fact.line)}, which could not be used here, makes it true"
    for flagged in filter(None, (context.facts.misdefined[key] for key in sorted(hearing.link.things))):
        yield f"{context.table.citations.of(flagged)}, once mended, makes it true"
    if hearing.undecided:
        yield "it holds on facts with which it could not be decided"


def _of_unopened_names(hearing: Hearing, context: Context) -> Iterator[str]:
    opened = {fact for trial in hearing.trials for fact in trial.reading.said}
    for key in sorted(hearing.link.things) if hearing.error else ():
        for fact in context.facts.own_meanings(key)[:1]:
            if fact.opened_by is None and fact not in opened:
                yield f"{context.table.citations.of(fact.link.sign)}, which could not be used here, makes it true"


def _of_ties_between_the_sides(hearing: Hearing, context: Context) -> Iterator[str]:
    """An equation that was not used, and has a name of just the one side and a name of just the other."""
    link = hearing.link
    left, right = (link.things_in(side) for side in link.sides)
    used = {fact for trial in hearing.failed for fact in trial.reading.said}
    for lapsed in (False, True):
        for fact in context.facts.statements(left - right, lapsed=lapsed):
            if fact.line and fact not in used and not fact.link.things.isdisjoint(right - left):
                yield f"{context.table.citations.of(fact.line)} makes it true"


def _of_shapes(hearing: Hearing, evidence: SlipEvidence, context: Context, least: Source) -> Iterator[str]:
    """Names in the part that does not fit come first, and of those the vectors and matrices."""
    trial, fault = evidence.trial, evidence.error.span if evidence.error else hearing.link.sign
    within = (it for it in parts_of(*hearing.link.sides) if fault.start <= it.span.start < fault.end)
    at_fault = {it.text for it in within if isinstance(it, Name)}
    names = Fitter(context.table, context.facts.place, context.given, [hearing.link]).names
    defined = {subject for fact in (trial.facts if trial else ()) for subject in fact.subjects}
    arrays = {key for key in names.values() if context.table.ranking(key, context.facts.place)[0].guise.kind.is_array}
    for name, key in sorted(names.items(), key=lambda pair: (pair[0].text not in at_fault, pair[1] not in arrays)):
        if defined.isdisjoint((key.thing, key.whole, key.matrix)):
            known = (context.table.ranking(each, context.facts.place)[0].source for each in (key, key.whole))
            if max(known) < least and not context.facts.is_defined(key.thing):
                yield f"${name.text}$ is something other than it is taken for"
