"""One relation, from its role to its verdict and the fact that it leaves."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ridgesym.checking import steps
from ridgesym.checking.argue import signs
from ridgesym.checking.argue.abbreviations import abbreviation
from ridgesym.checking.argue.facts import Fact, Sort
from ridgesym.checking.argue.hearing import Court, Hearing, is_by_custom
from ridgesym.checking.argue.implications import Implication
from ridgesym.checking.argue.laws import as_gradients
from ridgesym.checking.argue.reading import definition_of
from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.roles import Purpose, extends_a_premise, is_premise, part_of, states_a_value
from ridgesym.checking.argue.solving import Solving
from ridgesym.checking.argue.spoiling import Spoiling
from ridgesym.checking.argue.trials import Trial
from ridgesym.checking.codes import Code
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import MOMENTS, is_atom, is_zero, lone_operands
from ridgesym.checking.outline.sites import PassedOver, Site
from ridgesym.checking.outline.spelling import Key, names_within
from ridgesym.checking.replay.ledgers import Keeper, Ledger, Noted
from ridgesym.checking.resolve.guises import Source
from ridgesym.checking.results import CheckedStep, Role
from ridgesym.checking.weigh import verdicts
from ridgesym.checking.weigh.scales import Scales, Stance
from ridgesym.judge import Verdict
from ridgesym.read.formula.queries import head_of
from ridgesym.read.formula.syntax import Name
from ridgesym.read.formula.writing import spelling
from ridgesym.read.prose import Cue
from ridgesym.read.spans import Span
from ridgesym.terms import Statement, Term

MOST_CONDITIONS = 20


class _Outcome(NamedTuple):
    """What later links need to know of a step."""

    verdict: Verdict
    code: str
    role: Role
    conditions: tuple[Statement, ...]
    right: Term | None
    focus: Span


class Relations(Keeper):
    _previous = Noted[Site | None](None)
    _antecedents = Noted[tuple[Fact, ...]](())

    def __init__(self, record: Record, solving: Solving, spoiling: Spoiling, *, is_question: bool) -> None:
        super().__init__()
        self._record, self._solving, self._is_question = record, solving, is_question
        self._scales = Scales(record, spoiling, is_question=is_question)
        self._outcomes = Ledger[Site, _Outcome | None](lambda _: None)
        self.implication = Implication(record.facts)

    def step_for(self, site: Site) -> CheckedStep | PassedOver:
        self.implication.reach(site)
        if site.sign.kind == "!=" and site.cue is not Cue.SUPPOSE and not site.is_antecedent:
            return PassedOver(site.span, "≠ is a remark")
        if site.is_trailing_bound and self._record.is_explicit(site.link) and not self._record.has_meaning(site.link):
            return PassedOver(site.span, "it is a condition on the relation before it")
        if site.first:
            self._antecedents = tuple(self._solving.antecedents(site))
        court = self._court(site)
        if site.is_relation:
            step = self._relation(site, court)
        elif limit := signs.as_limit(site):
            step = self._claim(site, court.hear(limit), court)
        elif restated := self._restated(site, court):
            step = restated
        elif isinstance(other := signs.step_for(site, self._record), PassedOver):
            return other
        else:
            step = other
        step = self._with_echo(site, self._scales.despite_unread_givens(site, step))
        found = step.judgement
        self._outcomes[site] = _Outcome(found.verdict, found.code, step.role, found.conditions, step.right, step.focus)
        self._record.note(site.link)
        if not (site.after or site.chain.aside or site.is_braced):
            is_named = (self._outcomes[site.run.sites[0]] or step).role is Role.DEFINITION
            self._solving.conclude(site.run.sides, site.link, is_named=is_named)
            self._previous = site
            self._join_ends(site)
        return step

    def skim(self, site: Site) -> None:
        """Take in what a relation states by its form alone, for a chapter that nobody asked about."""
        record = self._record
        if site.sign.kind == "sim" and is_atom(site.link.left):
            record.learn_law(site, site.link)
        elif site.is_relation and site.first:
            match part_of(site, record, self._solving):
                case Purpose.DECOMPOSES, _:
                    record.learn_decomposition(site)
                case Purpose.DEFINES | Purpose.NAMES, link:
                    record.learn_definition(site, link)
                case Purpose.SUPPOSES, link:
                    record.learn_hypothesis(site, link)
        record.note(site.link)

    def _join_ends(self, last: Site) -> None:
        """What a chain of equations says in the end is a fact, also if a link on the way could not be checked."""
        sites = last.run.sites
        made = [self._outcomes[site] for site in sites]
        if last.is_lone or any(site.sign.kind != "=" for site in sites) or not (made[0] and all(made)):
            return
        verdicts = {step.verdict for step in made if step}
        ends = last.link.between(sites[0].link.left, last.link.right)
        is_open = Verdict.UNREAD in verdicts and not any(verdict.is_flag for verdict in verdicts)
        if is_open and made[0].role is not Role.DEFINITION and self._record.fit(ends):
            self._learn_result(ends)

    def _learn_result(self, link: Link) -> None:
        """The value of a moment of the noise is its law, however the text has come by it."""
        is_law = link.has_moments and states_a_value(link, self._record)
        self._record.facts.add(self._record.statement(link, Sort.HYPOTHESIS if is_law else Sort.RESULT, link.sign))

    def _court(self, site: Site) -> Court:
        before = site.before or (self._previous if site.by_arrow else None)
        run = before.run.sites[: before.position + 1] if before else []
        sound = [step for each in run if (step := self._outcomes[each]) and step.verdict.holds]
        conditions = dict.fromkeys(condition for step in sound for condition in step.conditions)
        last = self._outcomes[site.before] if site.before else None
        return Court(
            self._record.context,
            tuple(conditions)[-MOST_CONDITIONS:],
            may_vanish=any(map(is_zero, site.run.sides)),
            own_links=[each.link for each in site.run.sites],
            left=last.right if last and (last.verdict.holds or last.code == Code.ONE_SIDED) else None,
            opens_all=self._record.is_fixed,
            antecedents=self._antecedents,
            supposed=self.implication.supposed,
            parameters=self._parameters(site),
        )

    def _parameters(self, site: Site) -> set[Key]:
        """The arguments of the function with which a chain starts, if the document varies them."""
        head, record = head_of(site.run.sides[0]), self._record
        names = names_within(*head.arguments) if head and not (site.first or record.is_fixed) else ()
        return {site.link.key(name).thing for name in names if name.text in record.table.variables}

    def _relation(self, site: Site, court: Court) -> CheckedStep:
        record = self._record
        purpose, link = part_of(site, record, self._solving)
        match purpose:
            case Purpose.DECOMPOSES:
                record.learn_decomposition(site)
                return steps.assumed(link, "a decomposition", Code.DEFINITION, Role.DEFINITION)
            case Purpose.DEFINES:
                return self._define(site, court.hear_shapes(link), court, is_told=True)
            case Purpose.SUPPOSES:
                return self._suppose(site, court.hear(link, briefly=True), court)
        premises = self._solving.premises(site)
        if purpose is Purpose.CLAIMS:
            hearing = court.hear(link, premises)
            return (not hearing.held and self._up_to_a_constant(site, court)) or self._claim(site, hearing, court)
        if premises or record.could_follow(link):
            return self._name(site, court.hear(link, premises), court)
        return self._define(site, court.hear_shapes(link), court, is_told=False)

    def _flag(self, site: Site, hearing: Hearing, court: Court, stance: Stance) -> CheckedStep | None:
        before = self._outcomes[site.before] if site.before else None
        return self._scales.flag(site, hearing, court, stance, after_flag=bool(before and before.verdict.is_flag))

    def _claim(self, site: Site, hearing: Hearing, court: Court) -> CheckedStep:
        """A link that does not hold is a hypothesis after all if it has the form of one, and no slip shows in it."""
        record, link, held = self._record, hearing.link, hearing.held
        is_supposed = is_premise(site, hearing, record, self._solving)
        if site.before and (before := self._outcomes[site.before]):
            is_supposed = extends_a_premise(site, record, after_hypothesis=before.role is Role.HYPOTHESIS)
        if held and not (is_supposed and _restates_custom(held, link)):
            step = self._flag(site, hearing, court, Stance.HOLDS) or self._both_ways(site, held)
            if step.premises and site.first:
                record.facts.add(record.statement(link, Sort.RESULT, link.sign))
            return step
        if not held and (naming := abbreviation(site, record, court)):
            record.learn_definition(site, naming)
            if record.is_fixed and (named := court.hear(link).held):
                return steps.judged(link, named)  # An answer's chain needs this link.
            return steps.assumed(
                link, f"it defines ${naming.left.span.text.strip()}$", Code.DEFINITION, Role.DEFINITION
            )
        is_law = link.has_moments and not link.between(link.right, link.right).has_moments
        may_be_a_slip = not (record.is_explicit(link) or held or is_law)
        is_asked = not (site.leads_on or link.has_zero_side)
        is_weighed = not is_supposed or (is_asked if self._is_question else may_be_a_slip)
        flag = self._flag(site, hearing, court, Stance.HOLDS) if is_weighed else None
        if is_supposed and flag is None and not held and (onward := self._from_the_row_above(site)):
            flag = self._flag(site, court.hear(onward), court, Stance.HOLDS)
        if is_supposed and flag is None:
            return self._suppose(site, hearing, court)
        step = flag or verdicts.unread(hearing)
        if flag and flag.claim:
            record.facts.add(record.statement(link, Sort.FAULT, link.sign))
        elif not flag and (step.claim or hearing.fit):
            self._learn_result(link)
        return step

    def _from_the_row_above(self, site: Site) -> Link | None:
        """Rows of one display that repeat their left side are a chain of their right sides."""
        above, link = self._previous, site.link
        if not (above and site.first and above.formula is site.formula and not site.chain.connective):
            return None
        is_plain = all(
            it.sign.kind == "=" and not (it.chain.after or it.link.ranges) for it in (*above.run.sites, site)
        )
        is_repeated = is_plain and spelling(above.run.sides[0]) == spelling(link.left)
        return link.between(above.link.right, link.right) if is_repeated else None

    def _restated(self, site: Site, court: Court) -> CheckedStep | None:
        """The verdict on a law or a proportionality, if the equations that it stands for decide it."""
        if (link := signs.as_equations(site, self._record)) is None:
            return None
        hearing = court.hear(link)
        step = self._flag(site, hearing, court, Stance.HOLDS) if hearing.trials else None
        if step or not hearing.held:
            return step
        return replace(steps.judged(link, hearing.held), read_as=site.link.text)

    def _up_to_a_constant(self, site: Site, court: Court) -> CheckedStep | None:
        """The verdict on a link that ends in a constant of no set value, if the gradients of its sides decide it."""
        record, typed = self._record, site.link

        def is_loose(name: Name) -> bool:
            letter = typed.key(name).letter.lower()
            return letter in ("const", "constant") or (letter == "c" and record.is_new(typed.between(name, name)))

        if site.first or record.is_fixed or (link := as_gradients(typed, site.run.sides[0], is_loose)) is None:
            return None
        hearing = court.hear(link)
        if hearing.held:
            step = steps.judged(link, hearing.held)
            reason = "; ".join(filter(None, ["read so that its last term is any constant", step.judgement.reason]))
            return replace(step, judgement=replace(step.judgement, reason=reason), left=None, right=None)
        flag = self._flag(site, hearing, court, Stance.AGREES) if hearing.trials else None
        return flag if flag and flag.verdict is Verdict.SUSPECT else None

    def _name(self, site: Site, hearing: Hearing, court: Court) -> CheckedStep:
        """A value for a name follows from what came before, is a slip away from that, or is a new meaning."""
        record, link, held = self._record, hearing.link, hearing.held
        assert link.head
        head = link.key(link.head).thing
        is_usual = held is not None and is_by_custom(held, link) and not record.has_meaning(link)
        if held and not is_usual:
            step = self._flag(site, hearing, court, Stance.HOLDS) or self._both_ways(site, held)
            is_stale = all(it.place.section != site.place.section for it in record.facts.own_formulas(head))
            if is_stale and not record.is_given(link) and not is_atom(link.right):
                record.learn_definition(site, link)
            return step
        if is_usual:
            # The usual formula is right, unless the objective above it calls for another.
            against = [trial for trial in hearing.failed if any(fact.sort is Sort.TACIT for fact in trial.facts)]
            hearing = replace(hearing, held=None, failed=against)
        grounds = [trial.reading.grounds for trial in hearing.trials]
        is_known = any(each.premises or any(head in fact.subjects for fact in each.meanings) for each in grounds)
        if grounds and (is_known or site.by_arrow):
            stance = Stance.HOLDS if site.by_arrow and record.is_fixed else Stance.AGREES
            if flag := self._flag(site, hearing, court, stance):
                if flag.claim:
                    record.learn_definition(site, link)
                else:
                    record.facts.misdefined[head] = link.sign
                return flag if flag.claim else replace(flag, role=Role.DEFINITION)
        is_recent = any(fact.place.section == site.place.section for fact in record.facts.own_meanings(head)[:1])
        is_worked_on = is_recent and not site.is_lone and bool(hearing.undecided)
        if (site.by_arrow or is_worked_on) and grounds and not is_usual:
            record.learn_definition(site, link)
            return verdicts.unread(hearing)
        return self._define(
            site, Hearing(link, hearing.fit, None if hearing.fit else hearing.error), court, is_told=False
        )

    def _define(self, site: Site, hearing: Hearing, court: Court, *, is_told: bool) -> CheckedStep:
        """A definition is assumed even if it cannot be read. Only shapes that do not fit make it wrong."""
        record = self._record
        if flag := self._flag(site, hearing, court, Stance.FITS):
            assert hearing.link.head
            record.facts.misdefined[hearing.link.key(hearing.link.head).thing] = site.link.sign
            return replace(flag, role=Role.DEFINITION)
        step = steps.assumed(site.link, "a definition", Code.DEFINITION, Role.DEFINITION)
        fact = record.learn_definition(site, hearing.link, is_told=is_told)
        definition = definition_of(record.context, fact) if record.is_fixed else None
        return step if definition is None else steps.with_definition(step, definition)

    def _suppose(self, site: Site, hearing: Hearing, court: Court) -> CheckedStep:
        """What holds anyway is proved, whatever words bring it in."""
        record, link, held = self._record, hearing.link, hearing.held
        is_setting = link.is_between_atoms and not (
            held and not held.facts and (record.is_fixed or record.is_explicit(link))
        )
        if held and not (is_setting or _restates_custom(held, link) or record.foreseen[link.left]):
            return steps.judged(link, held)
        if flag := self._flag(site, hearing, court, Stance.FITS):
            return replace(flag, role=Role.HYPOTHESIS)
        self.implication.suppose(site, record.learn_hypothesis(site, link))
        trial = next(iter(hearing.trials), None) if record.is_fixed else None
        return replace(steps.assumed(link, "a hypothesis", Code.HYPOTHESIS, Role.HYPOTHESIS, trial), premises=())

    def _both_ways(self, site: Site, trial: Trial) -> CheckedStep:
        """The step for a link that holds. After ⟺ the row before must also follow from it."""
        record, link, previous = self._record, site.link, self._previous
        step = steps.judged(link, trial)
        if site.chain.connective != "iff" or not site.first or previous is None or not step.premises:
            return step
        parts = self.implication.parts
        context = record.context._replace(facts=record.facts.without_equations(*parts))
        court = Court(context, may_vanish=True)
        row = record.statement(link, Sort.HYPOTHESIS, link.sign)
        backs = [court.hear(each, [row]) for each in dict.fromkeys((previous.link, *(fact.link for fact in parts)))]
        back = next((each for each in backs if not each.held), backs[0])
        if back.held:
            is_tested = back.held.judgement.verdict is Verdict.TESTED
            return replace(step, judgement=back.held.judgement) if is_tested else step
        if others := [fact for fact in parts if fact.link is not previous.link]:
            # In "c > 0, a < b ⟺ ac < bc", the first part may be a condition on both sides.
            back = Court(context, may_vanish=True, supposed=others).hear(previous.link, [row])
        if (
            not (back.held or site.is_one_of_several)
            and self._scales.is_settled(back)
            and (alarm := verdicts.outright(back))
            and alarm.verdict.is_alarm
        ):
            reason = "it follows from the row before, but that row does not follow from it"
            judgement = replace(alarm.judgement, reason=reason, code=Code.NOT_REVERSIBLE)
            return replace(
                alarm, sign=step.sign, focus=step.focus, judgement=judgement, left=step.left, right=step.right
            )
        reason = "it follows from the row before, and the way back is not decided"
        return replace(
            step, judgement=replace(step.judgement, verdict=Verdict.UNREAD, reason=reason, code=Code.MISSING_FACT)
        )

    def _with_echo(self, site: Site, step: CheckedStep) -> CheckedStep:
        """One wrong side breaks two links. If it does not fit, or the sides around it agree, the second is an echo."""
        before = self._outcomes[site.before] if site.before else None
        if not (site.before and before and before.verdict.is_flag and step.verdict.is_flag) or step.echo:
            return step
        if step.claim is None and step.focus == before.focus:
            return replace(step, echo=True)
        first, link = site.before.link, site.link
        if "=" not in (first.op, link.op) or first.right is not link.left:
            return step
        outer = replace(link, left=first.left, op=link.op if first.op == "=" else first.op)
        return replace(step, echo=self._court(site.before).hear(outer, briefly=True).held is not None)


def _restates_custom(trial: Trial, link: Link) -> bool:
    """Whether it holds by the notation alone, and is about one name: then the document now says so itself."""
    subjects = lone_operands(MOMENTS, link.left) or names_within(link.left)
    is_about_one = len({link.key(name).letter for name in subjects}) == 1 or not link.has_moments
    customs = [fact for fact in trial.facts if fact.source is Source.CUSTOMARY]
    return is_about_one and any(not it.is_bound or trial.claim.statement in trial.reading.said[it] for it in customs)
