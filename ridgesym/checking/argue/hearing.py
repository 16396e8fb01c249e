"""Trying one link: on its own first, and then on more and more of the facts, until it holds."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ridgesym.checking.argue.facts import Fact, Sort
from ridgesym.checking.argue.grounds import Grounds, Selection, is_background
from ridgesym.checking.argue.leniencies import LENIENCIES, ONE_UNKNOWN, LinkLeniency, merges_distinct_names
from ridgesym.checking.argue.reading import Context, Reading, read
from ridgesym.checking.argue.trials import Trial
from ridgesym.checking.outline.changes import changed_parts, differentials, may_not_exist
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import DERIVATIVES, variables_of
from ridgesym.checking.outline.spelling import Key, key_of
from ridgesym.checking.resolve.fitting import Fit
from ridgesym.checking.resolve.guises import Source
from ridgesym.close import Unsettled, averaged_symbols, close, has_operators, varied_by
from ridgesym.read import formula
from ridgesym.read.formula import FormulaError
from ridgesym.read.formula.meaning.attempt import HiddenDependence
from ridgesym.read.formula.names import base_letter, plain
from ridgesym.terms import (
    Claim,
    Definition,
    Fold,
    Optimiser,
    Relation,
    Statement,
    Term,
    free_symbols,
    law_stated,
    unfold,
    unquantified,
)

MOST_GROUNDS = 8
MOST_SINGLED_OUT = 4
MOST_CHANGED_PARTS = 3


@dataclass
class Hearing:
    link: Link
    fit: Fit | None = None
    error: FormulaError | None = None
    """Why the link cannot be read: alone if there is no fit, or else on some grounds."""
    held: Trial | None = None
    failed: list[Trial] = field(default_factory=list)
    """From the one with the fewest facts to those with all."""
    undecided: list[Trial] = field(default_factory=list)
    partial: list[Trial] = field(default_factory=list)
    """Trials of just the parts that the link changes, in which those differ."""
    excuse: Trial | None = None
    """A trial in which it holds, on a fact that has lapsed, was replaced or was flagged."""
    unread: list[Fact] = field(default_factory=list)
    """The facts that bear on it, and could not be read with it."""

    @property
    def trials(self) -> list[Trial]:
        return [*filter(None, [self.held]), *self.failed, *self.undecided]


class Court:
    """Hears links at one place in the argument."""

    def __init__(
        self,
        context: Context,
        earlier: Sequence[Statement] = (),
        *,
        may_vanish: bool = False,
        left: Term | None = None,
        own_links: Container[Link] = (),
        opens_all: bool = False,
        antecedents: Sequence[Fact] = (),
        supposed: Sequence[Fact] = (),
        parameters: Container[Key] = (),
    ) -> None:
        """`may_vanish` if the chain has a 0 for a side. `left` is how the link before has read the left side."""
        self.context, self._earlier, self._may_vanish, self._left = context, tuple(earlier), may_vanish, left
        self._own_links = own_links
        """Those of the chain. One that could not be checked is no ground for the next."""
        self._opens_all = opens_all
        """No name is left a bare letter, so that the claims of different links can be compared."""
        self._antecedents = antecedents
        """The statements from which an arrow, or an "if", leads to the chain."""
        self._supposed = tuple(supposed)
        """Every hypothesis before its arrow. A link is wrong only if it fails on them all."""
        self._parameters = parameters
        """The w of a chain that starts with J(w). It runs free, whatever value the text has found for it."""

    def hear_shapes(self, link: Link) -> Hearing:
        """A hearing in which nothing is tried."""
        try:
            return Hearing(link, self.context.fit(link))
        except FormulaError as error:
            return Hearing(link, error=error)

    def hear(self, link: Link, premises: Sequence[Fact] = (), *, briefly: bool = False) -> Hearing:
        """Each of `premises` is an equation from which the link may follow. `briefly` only asks for a quick proof."""
        hearing = self._hear_leniently(link, premises, briefly=briefly)
        beside = [it for it in self._antecedents if it.place == self.context.facts.place]
        if premises and beside[1:] and not hearing.held:
            # After "a = t, b = a ⟹" it may need them all, and is wrong only if it fails on them all.
            together = self._hear(link, beside, None, briefly=briefly)
            hearing = together if together.held or (together.undecided and not together.failed) else hearing
        if hearing.failed and not hearing.held and any(not (it.is_bound or it in premises) for it in self._supposed):
            hearing = self._on_all_that_is_supposed(hearing, premises, briefly=briefly)
        held = hearing.held
        if held and any(fact.head in self._parameters and fact.line and not fact.is_layout for fact in held.facts):
            return replace(hearing, held=None, excuse=held)
        unused = [it for it in self._antecedents if held and it not in held.reading.grounds.statements]
        if not (held and unused) or held.is_partial:
            return hearing
        claim, grounds = held.claim.connected(), held.reading.grounds
        if not ("proportional" in link.operators or any(map(has_operators, (claim.statement, *claim.givens)))):
            return hearing
        # It holds without what implies it, but may not with it: after y = 2x, a derivative in x moves y.
        grounds = grounds._replace(statements=(*grounds.statements, *unused), premises=(*grounds.premises, *unused))
        try:
            reading = read(self.context, held.reading.link, self.context.fit(held.reading.link), grounds)
        except FormulaError as error:
            return Hearing(link, hearing.fit, error)
        tied = [Trial(reading, each, self._earlier) for each in reading.relations]
        is_alike = any(it.has_atoms == held.has_atoms and not _changes_meaning(unused, it) for it in tied[:1])
        if is_alike or any(trial.is_provable for trial in tied):
            return hearing
        return Hearing(link, hearing.fit, undecided=tied)

    def _on_all_that_is_supposed(self, hearing: Hearing, premises: Sequence[Fact], *, briefly: bool) -> Hearing:
        whole = self._hear(hearing.link, list(dict.fromkeys((*premises, *self._supposed))), None, briefly=briefly)
        if whole.held:
            return whole
        if not whole.failed:
            return replace(hearing, failed=[], undecided=[*hearing.failed, *hearing.undecided, *whole.undecided])
        _merge(hearing, whole)
        return hearing

    def _hear_leniently(self, link: Link, premises: Sequence[Fact], *, briefly: bool) -> Hearing:
        hearing = self._hear(link, premises[:0], None, briefly=briefly)
        if not hearing.held and not briefly:
            self._hear_changed_parts(hearing)
        for premise in (None, *premises):
            is_explicit = bool(hearing.fit and not hearing.fit.parts) and not premise
            links = [link, premise.link] if premise else [link]
            variants: list[tuple[Sequence[Link] | None, LinkLeniency | None]] = [(links, None)] * bool(premise)
            is_misfit = not hearing.fit or bool(hearing.fit.strain)
            lenient = [it for it in LENIENCIES if not (is_explicit or briefly) and (is_misfit or not it.mends_shapes)]
            defined = self._defined_by_givens(links) if lenient else set()
            variants += [(each.transform(links, defined), each) for each in lenient]
            is_renamed = premise and any(meant and leniency is ONE_UNKNOWN for meant, leniency in variants)
            variants = variants[1:] if is_renamed else variants
            for meant, leniency in variants:
                if hearing.held and not (hearing.held.is_doubtful or is_by_custom(hearing.held, link)):
                    return hearing
                if meant:
                    assumed = (
                        [replace(premise, link=meant[1], guises={} if leniency else premise.guises)] if premise else []
                    )
                    is_renaming = leniency is ONE_UNKNOWN and not self._opens_all
                    is_doubtful = is_renaming and merges_distinct_names(links, meant, self.context.facts.given)
                    taken = ONE_UNKNOWN._replace(proves=False) if is_doubtful else leniency
                    other = self._hear(meant[0], assumed, taken, briefly=briefly)
                    if not (leniency and other.held) or leniency.suits(other.held.relation.left):
                        _merge(hearing, other)
            if premise and is_renamed and (not hearing.held or hearing.held.is_doubtful):
                # A liberty must cause no alarm. But the notation's formula for β̂ is no defence of a step that finds β̂.
                literal = self._hear(link, [premise], None, briefly=True).held
                if literal and not any(fact.line is None and fact.head for fact in literal.facts):
                    hearing.held = literal
        return hearing

    def _defined_by_givens(self, links: Sequence[Link]) -> set[Key]:
        """Without the minimiser that a question defines, which is the very unknown that a student solves for."""
        facts, given = self.context.facts, self.context.given
        sought = [it for it in given.definitions if self._opens_all and isinstance(unfold(it.body), Optimiser)]
        return {
            key.thing
            for link in links
            for name, key in link.names.items()
            if (isinstance(meaning := given.find(name.text), Definition) and meaning not in sought)
            or any(fact.source is Source.GIVEN and fact.head for fact in facts.own_meanings(key.thing))
        }

    def _hear_changed_parts(self, hearing: Hearing) -> None:
        """Inside what cannot be read or decided, such as an integral, a step may still be plain algebra."""
        link = hearing.link
        is_plain = hearing.failed and not hearing.undecided and not hearing.failed[0].relation.opaque
        parts = [] if is_plain or link.op != "=" or "lim" in link.operators else changed_parts(*link.sides)
        if not 0 < len(parts) <= MOST_CHANGED_PARTS or parts[0][0] is link.left:
            return
        inner = [Court(self.context)._hear(link.between(*pair), (), None, briefly=True) for pair in parts]
        # A hypothesis may hold at one point only, while an operator around the parts ranges over all.
        proofs = [it.held for it in inner if it.held and all(map(_holds_everywhere, it.held.facts))]
        failing = [it for it in inner if not it.held]
        if len(proofs) == len(parts) and not any(_is_at_one_place(proof.claim, link) for proof in proofs):
            if may_not_exist(link.left) or any(proof.relation.presumes_a_range for proof in proofs):
                return
            hearing.held = replace(max(proofs, key=lambda proof: len(proof.facts)), is_partial=True)
        elif len(failing) == 1 and not isinstance(hearing.error, HiddenDependence):
            hearing.partial = [replace(trial, is_partial=True) for trial in failing[0].failed[:2]]

    def _hear(self, link: Link, premises: Sequence[Fact], leniency: LinkLeniency | None, *, briefly: bool) -> Hearing:
        hearing = self.hear_shapes(link)
        if (fit := hearing.fit) is None:
            return hearing
        settled = link.things - {key.thing for key in fit.guises}
        bounds = [fact for fact in self._supposed if fact.is_bound]
        selection = Selection(self.context.facts, link, fit, premises, self._own_links, bounds)
        tried: set[Grounds] = set()
        claims: set[object] = set()

        def trials(grounds: Grounds, wider: Reading | None = None) -> list[Trial]:
            if grounds in tried:
                return []
            tried.add(grounds)
            try:
                reading = read(self.context, link, fit, grounds, wider)
            except FormulaError as error:
                hearing.error = hearing.error or error
                return []
            hearing.unread += reading.unread
            if (mark := (reading.relations[0].statements, reading.givens)) in claims:
                return []
            if grounds is not full and _hides_motion(reading, full):
                return []
            claims.add(mark)
            return [Trial(reading, each, self._earlier, leniency) for each in self._along_the_chain(reading.relations)]

        full, *others = islice(selection.all(), 1 if briefly or leniency else 2 if premises else MOST_GROUNDS)
        opens_names = link.varies and any(it.source is not Source.GIVEN for it in full.meanings)
        if premises and not _may_follow(link, full, settled):
            return hearing
        if premises:
            ladder = [full.keeping(*premises).unopened(), full.keeping(*premises, *full.laws)]
        else:
            ladder = [selection.varying(full)] if opens_names else [selection.bare(), selection.shallow(full)]
            ladder += [full.keeping(*full.laws)]
        ladder = ladder[-1:] if self._opens_all else ladder
        others = [each.keeping(*premises, *each.laws) for each in others]
        for grounds in (*ladder, *(each for each in others if each.may_balance(link))):
            if any(self._holds(trial, hearing, briefly=briefly) for trial in trials(grounds)):
                if grounds.is_outdated:
                    hearing.held, hearing.excuse = None, hearing.held
                return hearing
        if not (briefly or leniency or premises) and _may_follow(link, full, link.things_in(link.left) or link.things):
            self._try_statements(full, trials, hearing)
            kept = full.keeping(*full.laws)
            faults = (kept._replace(statements=(*kept.statements, fact)) for fact in selection.faults(full))
            for grounds in () if hearing.held else (*faults, *selection.lapsed(full)):
                hearing.excuse = hearing.excuse or next(filter(self._proves, trials(grounds)), None)
        return hearing

    def _try_statements(self, full: Grounds, trials: Callable[..., list[Trial]], hearing: Hearing) -> None:
        """What fails on all the facts fails on any few of them. What does not is proved on as few as will do."""
        others = [fact for fact in full.statements if not is_background(fact) and fact not in full.laws]
        on_all = trials(full)
        if all(trial.survives is False for trial in on_all):
            hearing.failed += on_all
            return
        for fact in others[: MOST_SINGLED_OUT if on_all[0].survives else 2]:
            for grounds in (full.keeping(fact).unopened(), full.keeping(fact, *full.laws)):
                if proof := next(filter(self._proves, trials(grounds, on_all[0].reading)), None):
                    hearing.held = proof
                    return
        any(self._holds(trial, hearing, briefly=len(others) > 1) for trial in on_all)

    def _proves(self, trial: Trial) -> bool:
        return trial.is_provable and not self._is_empty(trial)

    def _is_empty(self, trial: Trial) -> bool:
        is_plain = not trial.reading.fit.parts and all(it.source is Source.GIVEN for it in trial.facts)
        operates = any(type(node).__module__.endswith("operators") for node in trial.claim.statement.walk())
        leans = operates or not all(map(is_background, trial.facts))
        return leans and not (is_plain or self._may_vanish) and trial.is_vacuous

    def _holds(self, trial: Trial, hearing: Hearing, *, briefly: bool) -> bool:
        """Judge the trial, and file it with the hearing."""
        is_explicit = not trial.reading.fit.parts and all(it.source is Source.GIVEN for it in trial.reading.said)
        statements = [
            fact
            for fact in trial.reading.grounds.statements
            if not is_background(fact) and fact not in trial.reading.grounds.laws
        ]
        # The thorough search is slow, and slowest where equations are hard to meet. So a link gets it once.
        is_worth_it = not hearing.undecided and len(statements) <= 1 and not trial.has_atoms
        is_thorough = not briefly and (is_explicit or is_worth_it)
        if not (is_explicit and is_thorough) and trial.survives is False:
            hearing.failed.append(trial)
        elif not (is_thorough and (is_explicit or trial.survives or not statements)) and not trial.is_provable:
            hearing.undecided.append(trial)
        elif trial.judgement.verdict.holds and not self._is_empty(trial):
            hearing.held = trial
        elif trial.judgement.verdict.is_alarm:
            hearing.failed.append(trial)
        else:
            hearing.undecided.append(trial)
        return hearing.held is not None

    def _along_the_chain(self, relations: Sequence[formula.Reading]) -> Sequence[formula.Reading]:
        """A side means in this link what it meant in the one before."""
        return [each for each in relations if self._left and str(each.left) == str(self._left)] or relations


def _holds_everywhere(fact: Fact) -> bool:
    is_plain_name = fact.sort in (Sort.DEFINITION, Sort.DECOMPOSITION) and fact.opened_by is None and not fact.narrows
    return is_plain_name or (fact.is_bound and fact.line is None)


def _is_at_one_place(claim: Claim, link: Link) -> bool:
    """Whether a given says where a variable of the link stands. A strict bound holds as far as a derivative looks."""
    looks_far = not link.operators.isdisjoint(("int", "sup", "inf"))
    named = () if looks_far else variables_of(DERIVATIVES, *link.sides)
    varied = {key_of(name).letter for name in named or (link.names if looks_far or link.has_derivative else ())}
    varied = differentials(*link.sides) if link.operators == {"int"} and differentials(*link.sides) else varied
    return any(
        (looks_far or given.op not in ("<", ">", "!="))
        and not varied.isdisjoint(base_letter(plain(symbol.name)) for symbol in free_symbols(given))
        for given in map(unquantified, claim.connected().givens)
        if isinstance(given, Relation) and not law_stated(given)
    )


def _changes_meaning(premises: Sequence[Fact], trial: Trial) -> bool:
    """Whether something in the claim moves, or is random, through the premises alone."""
    claim, stated = trial.claim.connected(), [trial.reading.said[it] for it in premises if it in trial.reading.said]
    if not all(stated):
        return True  # One was taken for a definition, or is a given already.
    said = {statement for statements in stated for statement in statements}
    others = tuple(given for given in claim.givens if given not in said)
    try:
        tied, untied = close(claim), close(claim._replace(givens=others))
    except Unsettled:
        return True
    is_kept = set(map(unfold, tied.givens)).issuperset(map(unfold, untied.givens))
    made_random = set(tied.randomness.symbols).difference(untied.randomness.symbols)
    is_kept &= made_random.isdisjoint(averaged_symbols(claim.statement))
    return not is_kept or unfold(tied.statement) is not unfold(untied.statement) or tied.rivals != untied.rivals


def _hides_motion(reading: Reading, full: Grounds) -> bool:
    """Whether a name is left a bare letter, though its definition holds a variable or an index of the step."""
    closed = [fact for fact in full.meanings if fact not in reading.grounds.meanings]
    parts = list(reading.relations[0].statement.walk()) if closed else []
    moving = {base_letter(plain(variable.name)) for part in parts for variable, _ in varied_by(part)}
    has_folds = any(isinstance(part, Fold) for part in parts)
    moved: list[Fact] = []
    for fact in full.meanings:
        is_at_an_index = has_folds and _has_loose_index(fact)
        if is_at_an_index or not moving.isdisjoint(key.letter for key in fact.needs):
            moved.append(fact)
            moving.update(key.letter for key in fact.subjects)
    opened = reading.link.things.union(*(fact.needs for fact in reading.grounds.meanings))
    wholes = {key.whole for key in opened}
    return any(not wholes.isdisjoint(key.whole for key in fact.subjects) for fact in moved if fact in closed)


def _has_loose_index(fact: Fact) -> bool:
    """Whether it defines a plain name by an entry, as s = xᵢ² does."""
    is_plain = fact.head is not None and not (fact.head.places or fact.is_layout or fact.link.operators)
    return is_plain and any(key.places for key in fact.needs) and not fact.link.has_dots


def _may_follow(link: Link, grounds: Grounds, given: frozenset[Key]) -> bool:
    """No fact can bring in a name that it does not have itself."""
    facts = (*grounds.meanings, *(fact for fact in grounds.statements if not fact.is_bound))
    known = {key.letter.lower() for key in given.union(*(fact.link.things for fact in facts))}
    return all(key.letter.lower() in known for key in link.things)


def is_by_custom(trial: Trial, link: Link) -> bool:
    """Whether a link with a name on its left holds only by what the notation takes that or another name to mean."""
    return (
        link.head is not None
        and not trial.reading.grounds.premises
        and any(fact.line is None and fact.head and not _rests_on_own(trial, link) for fact in trial.facts)
    )


def _rests_on_own(trial: Trial, link: Link) -> bool:
    head = link.key(link.head).whole if link.head else None
    return any(it.line and it.head and it.head.whole == head and not it.is_layout for it in trial.facts)


def _merge(hearing: Hearing, other: Hearing) -> None:
    hearing.held = other.held or hearing.held
    hearing.fit = hearing.fit or (other.fit if other.trials else None)
    hearing.failed += other.failed
    hearing.undecided += other.undecided
    hearing.unread += other.unread
