"""The record of a step, for each way in which it can end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ridgesym.checking.argue.facts import Fact, Sort
from ridgesym.checking.argue.given_indices import overlooked_index
from ridgesym.checking.argue.other_readings import fails_a_rival, may_hold_otherwise
from ridgesym.checking.argue.reading import Reading
from ridgesym.checking.argue.trials import Trial
from ridgesym.checking.codes import Code
from ridgesym.checking.outline.links import Link
from ridgesym.checking.resolve.guises import Belief, Source, in_words
from ridgesym.checking.results import Assumption, CheckedStep, Role
from ridgesym.close import has_operators
from ridgesym.judge import Judgement, Verdict
from ridgesym.read.spans import Span
from ridgesym.terms import Claim, Definition, eq, free_symbols

MOST_SHOWN = 400


def as_typed(sign: Span, focus: Span, text: str, judgement: Judgement, role: Role = Role.CLAIM) -> CheckedStep:
    text = " ".join(text.split())
    return CheckedStep(sign, focus, text if len(text) <= MOST_SHOWN else text[:MOST_SHOWN] + "…", judgement, role=role)


def typed(link: Link, verdict: Verdict, reason: str, code: str, focus: Span | None = None) -> CheckedStep:
    return as_typed(link.sign, focus or link.right.span, link.text, Judgement(verdict, reason, code=code))


def assumed(link: Link, reason: str, code: str, role: Role, trial: Trial | None = None) -> CheckedStep:
    judgement = Judgement(Verdict.ASSUMED, reason, code=code)
    return replace(shown(link, trial, judgement) if trial else typed(link, Verdict.ASSUMED, reason, code), role=role)


def with_definition(step: CheckedStep, definition: Definition) -> CheckedStep:
    name, body = definition(), definition.body
    return replace(step, read_as=str(definition), claim=Claim(eq(name, body)), left=name, right=body)


def judged(link: Link, trial: Trial) -> CheckedStep:
    judgement = trial.judgement
    if doubt := _doubt(trial):
        judgement = Judgement(Verdict.UNREAD, doubt, code=Code.MISSING_FACT)
    elif judgement.verdict.holds and fails_a_rival(trial):
        reason = "it is not shown for both sides on which a fraction of matrices may divide"
        judgement = Judgement(Verdict.UNREAD, reason, code=Code.ONE_SIDED)
    elif judgement.verdict.holds:
        cases = (fact for fact in trial.facts if (_is_premise(fact) or fact.narrows) and not fact.is_bound)
        lines = [fact.line for fact in cases if fact.line]
        given = trial.reading.context.table.citations.of(*lines, wording=_given_lines) if lines else ""
        lenient = f"read so that {trial.leniency.description}" if trial.leniency else ""
        partly = "the sides differ only in these parts" * trial.is_partial
        mended = "read without its stray bracket" * link.is_mended
        judgement = replace(
            judgement, reason="; ".join(filter(None, [partly, given, lenient, mended, judgement.reason]))
        )
    return shown(link, trial, judgement)


def _given_lines(*spans: Span) -> str:
    lines = sorted({span.line for span in spans})
    return f"given line{'s' * (len(lines) > 1)} {', '.join(map(str, lines))}"


def _doubt(trial: Trial) -> str | None:
    """Why the judge's verdict on this reading is none on the step."""
    verdict = trial.judgement.verdict
    doubtful = [it for it in (*trial.relation.leniencies, trial.leniency) if it and not it.proves]
    if verdict.holds and doubtful:
        return f"it holds only if {doubtful[0].description}"
    left_out = [fact for fact in trial.reading.unread if fact.source is Source.GIVEN]
    if left_out and (verdict.is_alarm or (verdict.holds and has_operators(trial.claim.statement))):
        return "a given on one of its names could not be read with it, and may change what it means"
    if (verdict.holds or verdict.is_alarm) and (letter := overlooked_index(trial)):
        return f"a given speaks of ${letter}$, but only a range beside the step can confine an index"
    if verdict.is_alarm and may_hold_otherwise(trial):
        return "it may hold if a given with two readings is meant in the less usual one"
    return None


def shown(link: Link, trial: Trial, judgement: Judgement) -> CheckedStep:
    """The step as this trial has read it."""
    premises = tuple(said for fact in trial.facts if _is_premise(fact) for said in trial.reading.said[fact])
    shown = [
        str(it) for fact in trial.facts if _is_premise(fact) and not fact.is_bound for it in trial.reading.said[fact]
    ]
    statement = trial.claim.statement
    return CheckedStep(
        link.sign,
        link.right.span,
        r",\; ".join(shown) + rf" \implies {statement}" if shown else str(statement),
        judgement,
        trial.claim,
        role=Role.CONSEQUENCE if premises else Role.CLAIM,
        left=None if trial.is_partial else trial.relation.left,
        right=None if trial.is_partial else trial.relation.right,
        premises=premises,
        rests_on=tuple(fact.line for fact in trial.facts if fact.line and fact.source is not Source.GIVEN),
        assumptions=tuple(assumptions(trial.reading, trial.facts, trial.claim)),
    )


def _is_premise(fact: Fact) -> bool:
    is_statement = fact.sort not in (Sort.DEFINITION, Sort.DECOMPOSITION)
    return is_statement and fact.line is not None and fact.source is not Source.GIVEN


def _why(belief: Belief) -> str:
    if belief.line:
        return "says so" if belief.source is Source.STATED else "needs it"
    return "the notation says so" if belief.source is Source.CUSTOMARY else "guessed from its use"


def assumptions(reading: Reading, facts: Iterable[Fact], claim: Claim) -> Iterator[Assumption]:
    used = {symbol for node in (claim.statement, *claim.connected().givens) for symbol in free_symbols(node)}
    for part in reading.fit.parts:
        if part.role == "symbol" and part.symbol in used:
            belief = reading.belief_in(part)
            yield Assumption(part.spellings[0], in_words(part.shape), _why(belief), belief.line)
    for fact in facts:
        if fact.line is None:
            said = reading.said[fact][0]
            name, meaning = (said.name, said.body) if isinstance(said, Definition) else (fact.link.left.span.text, said)
            yield Assumption(name.strip(), f"${meaning}$", "the notation says so")
        if fact.factors and len(fact.forms) > 1:
            rank = "" if reading.grounds.rank is None else ", at full rank"
            yield Assumption(
                fact.link.left.span.text.strip(),
                f"taken apart by a {reading.grounds.form}{rank}",
                "no kind of SVD is named",
            )
