"""A given that leans on the text or on the notation is kept as a fact, and is read afresh in each step."""

from __future__ import annotations

from collections.abc import Sequence

from ridgesym.checking.argue.facts import Fact, Sort
from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.spoiling import Spoiling
from ridgesym.checking.argue.strays import strays_among
from ridgesym.checking.outline.spelling import Key, key_of, names_within, parts_of
from ridgesym.checking.replay.ledgers import Keeper, Noted
from ridgesym.checking.resolve.fitting import Fitter
from ridgesym.checking.resolve.guises import Source
from ridgesym.close import is_tie
from ridgesym.read.formula import Scope, Unreadable
from ridgesym.read.formula.names import base_letter, plain
from ridgesym.read.formula.syntax import Chain, Name
from ridgesym.read.spans import Span
from ridgesym.terms import Symbol, free_symbols


class Leaning(Keeper):
    described = Noted[frozenset[Key]](frozenset())
    """The names whose law or kind is only among these facts. A later given on them must be read with it."""
    _arrays = Noted[frozenset[Key]](frozenset())
    """The capitals that stand in no other givens."""
    _stated = Noted[frozenset[Key]](frozenset())
    """The names in those that are no definitions."""

    def __init__(self, record: Record, spoiling: Spoiling) -> None:
        super().__init__()
        self._record, self._spoiling = record, spoiling

    def leans(self, chains: Sequence[Chain], scope: Scope) -> bool:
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
                if is_misread or self._explains(key):
                    return True
        return False

    def take(self, chain: Chain, span: Span) -> None:
        record, fact = self._record, self._as_a_fact(chain, span)
        link, is_statement = fact.link, not (fact.factors or fact.head)
        if fact.head in self.described and not (fact.kind and fact.kind.is_array):
            # The law was read as one of the notation's vector, which this scalar is not.
            self._spoiling.letters |= {key.letter for key in link.things}
        unexplained = ((name, key) for name, key in link.names.items() if not self._explains(key))
        own = (name for name, key in unexplained if key.label or key.thing == fact.head)
        self._spoiling.strays |= set(strays_among(own, record.given, record.given))
        if is_statement and any(map(self._explains, link.things)):
            record.facts.always_at_hand |= link.things.union(
                Key(*it[:2]) for it in link.things if self._is_an_entry(it)
            )
        self._arrays |= {
            key.whole for name, key in link.names.items() if key.is_capital and name.text not in record.given
        }
        self._stated |= link.things if is_statement else frozenset()
        record.facts.add(fact)
        if chain.after or fact.is_law or link.has_moments:
            self.described |= {key_of(name).thing for name in names_within(chain.sides[0])}

    def link_up(self, span: Span) -> None:
        """A step finds its facts by its names. So those to which only another given leads must come with every step."""
        facts, scope = self._record.facts, self._record.given
        matrices = sorted(key_of(Name(span, stray.whole)).matrix for stray in self._spoiling.strays)
        if found := set(filter(self._explains, matrices)):
            facts.always_at_hand |= found
        if self._stated:
            ties = (*(it for it in scope.givens if is_tie(it) or free_symbols(it)[1:]), *scope.definitions)
            tied = {base_letter(plain(symbol.name)) for tie in ties for symbol in free_symbols(tie)}
            facts.always_at_hand |= {key for key in self._stated if key.letter in tied}

    def _as_a_fact(self, chain: Chain, span: Span) -> Fact:
        """An equation on a name that these facts explain already is no new definition."""
        record = self._record
        fact = record.fact_of(chain, span, Source.GIVEN)
        if fact is None:
            raise Unreadable("this cannot be a given", chain.span)
        if not fact.chain and not fact.factors:
            Fitter(record.table, record.facts.place, record.given, [fact.link]).best()
        if fact.head and (self._explains if chain.signs[0].kind == "=" else self._is_an_entry)(fact.head):
            return record.statement(fact.link, Sort.HYPOTHESIS, span, Source.GIVEN)
        return fact

    def _explains(self, key: Key) -> bool:
        """Whether one of these facts gives it a meaning, or has the matrix of which it is an entry."""
        meanings = self._record.facts.own_meanings(key.thing)
        return any(fact.source is Source.GIVEN for fact in meanings) or self._is_an_entry(key)

    def _is_an_entry(self, key: Key) -> bool:
        return key.label.replace(",", "").isdigit() and Key(key.letter, key.accent) in self._arrays
