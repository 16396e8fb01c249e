"""The explicit givens of a document."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from ridgesym.checking import steps
from ridgesym.checking.argue.facts import Sort
from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.solving import Solving
from ridgesym.checking.argue.strays import Stray, strays_among
from ridgesym.checking.codes import Code
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.spelling import Key, key_of, names_within, parts_of
from ridgesym.checking.replay.ledgers import Keeper, Noted
from ridgesym.checking.resolve.fitting import Fitter
from ridgesym.checking.resolve.guises import Source
from ridgesym.checking.results import CheckedStep, Role
from ridgesym.close import is_tie
from ridgesym.judge import Code as JudgeCode
from ridgesym.judge import CutShort, Judgement, Verdict, contradictory
from ridgesym.read.formula import FormulaError, Misfit, Scope, UnknownNames, Unreadable, head_of, read_given
from ridgesym.read.formula.names import base_letter, plain
from ridgesym.read.formula.shorthand import with_shorthand
from ridgesym.read.formula.syntax import Chain, Name, Raised
from ridgesym.read.passages import ParsedGiven
from ridgesym.read.spans import Span
from ridgesym.terms import Add, Definition, Statement, Symbol, free_symbols

_OTHER_FIELD = re.compile(r"\\mathb[bf]\s*\{?[CFHK]\b|\\CC?\b|ℂ|(?i:complex|hermitian|unitary)")
_LONE_LETTER = re.compile(r"\\[A-Za-z]+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])")


def lone_letters(text: str) -> set[str]:
    return set(map(plain, _LONE_LETTER.findall(text)))


class Givens(Keeper):
    spoiled = Noted[frozenset[str]](frozenset())
    """The letters in givens that could not be read, and the names defined from them."""
    unreal = Noted[frozenset[str]](frozenset())
    """Those of them that may be no real numbers, so that no proof reaches them."""
    described = Noted[frozenset[Key]](frozenset())
    """The names whose law or kind is only among the facts. A later given on them must be read with it."""
    _arrays = Noted[frozenset[Key]](frozenset())
    """The capitals that stand in givens, but only in those that are facts."""
    _stated = Noted[frozenset[Key]](frozenset())
    """The names in those facts that are no definitions."""
    strays = Noted[frozenset[Stray]](frozenset())
    without_symbol = Noted[frozenset[Key]](frozenset())
    """The names that a given has used with no symbol behind them, as e is used in e⁴."""

    def __init__(self, record: Record, solving: Solving) -> None:
        super().__init__()
        self._record, self._solving = record, solving
        self._places: dict[Statement, tuple[Span, int]] = {}
        """Where each given stands, and how many steps come before it."""
        self._alone: Scope | None = None
        """Since one of them leant on the text or the notation: what the givens would say by themselves."""

    def state(self, given: ParsedGiven, steps_so_far: int = 0) -> CheckedStep | None:
        """Take a given in. Only one that cannot be used makes a step."""
        record = self._record
        before, names = record.given, [name for chain in given.chains for name in names_within(*chain.sides)]
        try:
            self._take(given)
        except Exception as error:
            self.spoiled |= {key_of(name).letter for name in names}
            self.spoiled |= {key_of(name).matrix.letter for name in names if name.sub}
            # Words, and the formulas among them, are in no chain.
            self.spoiled |= lone_letters(given.span.text)
            self._spoil_sources()
            self.unreal |= lone_letters(given.span.text) if _OTHER_FIELD.search(given.span.text) else set()
            if not isinstance(error, FormulaError):
                raise
            is_misfit = isinstance(error, Misfit)
            verdict, code = (Verdict.ILL_FORMED, Code.MISFIT) if is_misfit else (Verdict.UNREAD, Code.UNREADABLE)
            judgement = Judgement(verdict, error.reason, code=code)
            return steps.as_typed(given.span, error.span, given.span.text, judgement, Role.HYPOTHESIS)
        self._note_late_symbols(given)
        self._link_facts(given.span)
        for statement in record.given.givens:
            self._places.setdefault(statement, (given.span, steps_so_far))
        chain = given.chains[0]
        if self.spoiled and len(chain.sides) == 2 and chain.signs[0].kind != "in":
            self._pass_on_spoiling(chain, names, before)
        if len(chain.sides) == 2 and (head := head_of(chain.sides[0])) and len(head.arguments) == 1:
            self._solving.conclude(chain.sides, Link(chain.sides[0], "=", chain.sides[1], given.span), is_named=True)
        return None

    def _link_facts(self, span: Span) -> None:
        """A step finds its facts by its names. So those to which only another given leads must come with every step."""
        facts, scope = self._record.facts, self._record.given
        matrices = sorted(key_of(Name(span, stray.whole)).matrix for stray in self.strays)
        if found := set(filter(self._is_known_by_a_fact, matrices)):
            facts.restricted |= found
        if self._stated:
            ties = (it for it in (*scope.givens, *scope.definitions) if is_tie(it) or isinstance(it, Definition))
            tied = {base_letter(plain(symbol.name)) for tie in ties for symbol in free_symbols(tie)}
            facts.restricted |= {key for key in self._stated if key.letter in tied}

    def _pass_on_spoiling(self, chain: Chain, names: Sequence[Name], before: Scope) -> None:
        """A name that is defined from a spoiled one is spoiled. So is all that a spoiled name is first set against."""
        defined = head_of(chain.sides[0]) if chain.signs[0].kind == ":=" else None
        letters = {key_of(name).letter for name in names}
        is_new = (name for name in names if name.text not in before or (defined and name is defined.node))
        if any(key_of(name).letter in self.spoiled for name in is_new):
            self.spoiled |= letters
        elif defined and not self.spoiled.isdisjoint(letters):
            self.spoiled |= {key_of(defined.node).letter}

    def _spoil_sources(self) -> None:
        """What is said of a defined name is said of all that it is made from."""
        scope, facts = self._record.given, self._record.facts
        waiting = sorted(self.spoiled)
        while waiting:
            letter = waiting.pop()
            named = (it for it in scope.definitions if base_letter(plain(it.name)) == letter)
            sources = {base_letter(plain(symbol.name)) for it in named for symbol in free_symbols(it.body)}
            meanings = (fact for fact in facts.own_meanings(Key(letter)) if fact.source is Source.GIVEN)
            sources.update(key.letter for fact in meanings for key in fact.needs)
            waiting += sorted(sources - self.spoiled)
            self.spoiled |= sources

    def _note_late_symbols(self, given: ParsedGiven) -> None:
        """A given that was read before a letter became a symbol may have meant that symbol."""
        scope = self._record.given
        parts = [part for chain in given.chains for part in parts_of(*chain.sides)]
        names = (it for it in parts if isinstance(it, Name))
        keys = (key_of(it) for it in names if it.text in scope or key_of(it) in self.described)
        self.spoiled |= {key.letter for key in keys if key in self.without_symbol}
        bases = (it.base for it in parts if isinstance(it, Raised) and isinstance(it.base, Name))
        self.without_symbol |= {key_of(it) for it in bases if it.text == "e" and "e" not in scope} - self.described

    def _take(self, given: ParsedGiven) -> None:
        """A given that leans on the text or on the notation is a fact, and is read afresh in each step."""
        record = self._record
        names = [name for chain in given.chains for name in names_within(*chain.sides)]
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
        else:
            if not self._leans(given.chains, scope):
                related = (it for it in given.chains if it.signs and it.signs[0].kind != "in")
                written = (name for chain in related for name in names_within(*chain.sides))
                self.strays |= set(strays_among(written, record.given, scope))
                record.given = scope
                record.facts.given |= {key_of(name).thing for name in names if name.text in scope}
                return
            self._alone = self._alone or scope
        for chain in with_shorthand(given.chains):
            fact = record.fact_of(chain, given.span, Source.GIVEN)
            if fact is None:
                raise Unreadable("this cannot be a given", chain.span)
            if not fact.chain and not fact.factors:
                Fitter(record.table, record.facts.place, record.given, [fact.link]).best()
            is_plain = bool(fact.head) and chain.signs[0].kind == "="
            if fact.head and (self._is_known_by_a_fact if is_plain else self._is_an_entry)(fact.head):
                fact = record.statement(fact.link, Sort.HYPOTHESIS, given.span, Source.GIVEN)
            elif fact.head in self.described and not (fact.kind and fact.kind.is_array):
                self.spoiled |= {key.letter for key in fact.link.things}
            unknown_names = (it for it, key in fact.link.names.items() if not self._is_known_by_a_fact(key))
            loose = (it for it in unknown_names if fact.link.key(it).label or fact.link.key(it).thing == fact.head)
            self.strays |= set(strays_among(loose, record.given, record.given))
            if not (fact.factors or fact.head) and any(map(self._is_known_by_a_fact, fact.link.things)):
                wholes = (Key(key.letter, key.accent) for key in fact.link.things if self._is_an_entry(key))
                record.facts.restricted |= fact.link.things.union(wholes)
            unknown = (key for name, key in fact.link.names.items() if name.text not in record.given)
            self._arrays |= {key.whole for key in unknown if key.is_capital}
            self._stated |= frozenset() if fact.factors or fact.head else fact.link.things
            record.facts.add(fact)
            if chain.after or fact.is_law or fact.link.has_moments:
                self.described |= {key_of(name).thing for name in names_within(chain.sides[0])}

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

    def _leans(self, chains: Sequence[Chain], scope: Scope) -> bool:
        """Whether it has a name that no given declares, but that the text defines or the table knows for an array."""
        record = self._record
        for chain in (chain for chain in chains if not chain.signs or chain.signs[0].kind != "in"):
            written = (node for node in parts_of(*chain.sides) if isinstance(node, Name))
            if any(key_of(name).thing in self.described and name.bare not in record.given for name in written):
                return True
            is_bound = bool(chain.signs) and chain.signs[0].kind in ("<", "<=", ">", ">=", "!=")
            for name in (name for name in names_within(*chain.sides) if name.text not in record.given):
                key, meaning = key_of(name), scope.get(name.text)
                belief = record.table.ranking(key.whole, record.facts.place)[0]
                is_known = belief.source > Source.UNKNOWN or bool(record.facts.own_meanings(key.thing))
                is_taken_for_scalar = isinstance(meaning, Symbol) and meaning.is_scalar and not is_bound
                is_misread = meaning is None and bool(record.facts.own_meanings(key.thing))
                is_misread = is_misread or (is_known and is_taken_for_scalar and belief.guise.kind.is_array)
                if is_misread or self._is_known_by_a_fact(key):
                    return True
        return False

    def _is_known_by_a_fact(self, key: Key) -> bool:
        """Whether an earlier given that is a fact explains it, or has the matrix of which it is an entry."""
        meanings = self._record.facts.own_meanings(key.thing)
        return any(fact.source is Source.GIVEN for fact in meanings) or self._is_an_entry(key)

    def _is_an_entry(self, key: Key) -> bool:
        return key.label.replace(",", "").isdigit() and Key(key.letter, key.accent) in self._arrays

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
