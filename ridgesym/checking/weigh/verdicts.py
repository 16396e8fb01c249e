"""From a hearing in which a link did not hold to its step."""

from __future__ import annotations

from dataclasses import replace

from ridgesym.checking import steps
from ridgesym.checking.argue.hearing import Hearing
from ridgesym.checking.argue.reading import Context
from ridgesym.checking.codes import Code
from ridgesym.checking.results import CheckedStep
from ridgesym.checking.weigh.evidence import SlipEvidence
from ridgesym.checking.weigh.guesses import guesses, guesses_in
from ridgesym.checking.weigh.wants import wanted_given
from ridgesym.judge import Judgement, Verdict
from ridgesym.read.formula import Misfit
from ridgesym.read.spans import Span


def outright(hearing: Hearing) -> CheckedStep | None:
    """The alarm on a link whose names are all explained, if it fails under every reading and none rests on a guess."""
    link = hearing.link
    if hearing.undecided or hearing.excuse:
        return None
    if not hearing.failed:
        error = hearing.error
        is_misfit = isinstance(error, Misfit)
        return (
            steps.typed(link, Verdict.ILL_FORMED, error.reason, Code.MISFIT, error.span)
            if error and is_misfit
            else None
        )
    fullest = max(len(trial.facts) for trial in hearing.failed)
    trials = [trial for trial in hearing.failed if len(trial.facts) == fullest]
    trial = next((each for each in trials if each.judgement.counterexample), trials[0])
    is_guessed = any(not text.startswith("the notation") for text in guesses_in(trial, hearing))
    return steps.judged(link, trial) if trial.judgement.verdict.is_alarm and not is_guessed else None


def flagged(hearing: Hearing, evidence: SlipEvidence, context: Context, *, by_arrow: bool) -> CheckedStep:
    link, trial, error = hearing.link, evidence.trial, evidence.error
    guess = next(guesses(hearing, evidence, context, by_arrow=by_arrow), "")
    if error:
        reason = f"{error.reason}, unless {guess}" if guess else error.reason
        verdict, code = (Verdict.SUSPECT, Code.LIKELY_MISFIT) if guess else (Verdict.ILL_FORMED, Code.MISFIT)
        step = steps.typed(link, verdict, reason, code, evidence.refit.span if evidence.refit else error.span)
        return replace(step, advice=(evidence.text,), refit=evidence.refit.typed) if evidence.refit else step
    assert trial
    step = steps.judged(link, trial)
    if not step.verdict.is_alarm:
        return step if step.judgement.is_cut_short else unread(hearing)
    if not guess:
        return step
    reason = f"this step is false, unless {guess}"
    judgement = replace(step.judgement, verdict=Verdict.SUSPECT, reason=reason, code=Code.LIKELY_SLIP)
    return replace(step, judgement=judgement, advice=(evidence.text,))


def _last_line(*spans: Span) -> str:
    return str(max(span.line for span in spans))


def unread(hearing: Hearing) -> CheckedStep:
    link = hearing.link
    judged = [trial for trial in hearing.undecided if trial.is_judged]
    if judged and judged[-1].judgement.verdict is Verdict.UNREAD:
        return steps.judged(link, judged[-1])
    for trial in (it for it in hearing.failed if it.is_judged and not (hearing.undecided or hearing.excuse)):
        if trial.judgement.verdict.is_alarm and (withheld := steps.judged(link, trial)).verdict is Verdict.UNREAD:
            return withheld
    if not hearing.trials:
        error = hearing.error
        is_misfit = isinstance(error, Misfit)
        reason = f"{error.reason}, but a letter may mean something else here" if error and is_misfit else str(error)
        return steps.typed(
            link,
            Verdict.UNREAD,
            reason,
            Code.UNSURE_SHAPES if is_misfit else Code.UNREADABLE,
            error.span if error else None,
        )
    if hearing.excuse:
        cited = [fact.line for fact in hearing.excuse.facts if fact.line and not fact.is_bound] or [link.sign]
        line = hearing.excuse.reading.context.table.citations.of(*cited, wording=_last_line)
        reason, code = f"it holds only if line {line} still does", Code.LAPSED_FACT
    elif hearing.undecided and not any(trial.judgement.verdict.holds for trial in judged):
        reason, code = "it could be neither proved nor refuted on the facts that bear on it", Code.MISSING_FACT
    elif judged:
        reason, code = "as read, both sides are 0, so that nothing is checked", Code.VACUOUS
    else:
        reason, code = "it needs a fact that was not found, and nothing points at a slip", Code.MISSING_FACT
    step = steps.shown(link, hearing.excuse or hearing.trials[-1], Judgement(Verdict.UNREAD, reason, code=code))
    return replace(step, wanted=tuple(filter(None, [wanted_given(hearing)])))
