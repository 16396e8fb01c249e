"""The letters of the givens that could not be used. A step that is linked to them gets no alarm, and seldom a proof."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from ridgesym.checking.argue.record import Record
from ridgesym.checking.argue.strays import Stray, holds_a_whole
from ridgesym.checking.outline.spelling import Key, key_of, names_within, parts_of
from ridgesym.checking.replay.ledgers import Keeper, Noted
from ridgesym.checking.resolve.guises import Source
from ridgesym.read.formula import Scope, head_of
from ridgesym.read.formula.names import base_letter, plain
from ridgesym.read.formula.syntax import Name, Raised
from ridgesym.read.passages import ParsedGiven
from ridgesym.terms import Claim, Definition, Dimension, Symbol, free_symbols

_OTHER_FIELD = re.compile(r"\\mathb[bf]\s*\{?[CFHK]\b|\\CC?\b|ℂ|(?i:complex|hermitian|unitary)")
_LONE_LETTER = re.compile(r"\\[A-Za-z]+|(?<![A-Za-z])[A-Za-z](?![A-Za-z])")


def lone_letters(text: str) -> set[str]:
    return set(map(plain, _LONE_LETTER.findall(text)))


def names_in(given: ParsedGiven) -> list[Name]:
    return [name for chain in given.chains for name in names_within(*chain.sides)]


class Spoiling(Keeper):
    letters = Noted[frozenset[str]](frozenset())
    """Those in givens that could not be read, of the names defined from them, and of what those names are made from."""
    unreal = Noted[frozenset[str]](frozenset())
    """Those of them that may be no real numbers, so that no proof reaches them."""
    strays = Noted[frozenset[Stray]](frozenset())
    _without_symbol = Noted[frozenset[Key]](frozenset())
    """The names that a given has used with no symbol behind them, as e is used in e⁴."""

    def __init__(self, record: Record) -> None:
        super().__init__()
        self._record = record

    def __bool__(self) -> bool:
        return bool(self.letters or self.strays)

    def reaches(self, claim: Claim) -> bool:
        """Through a symbol of the claim, of its definitions, or of the givens that bear on it."""
        claim = claim.connected()
        parts = (part for each in (claim.statement, *claim.givens) for part in each.walk())
        names = (part.name for part in parts if isinstance(part, Symbol | Definition | Dimension))
        is_named = not self.letters.isdisjoint(base_letter(plain(name)) for name in names)
        return is_named or holds_a_whole(claim, self.strays)

    def note_unread(self, given: ParsedGiven) -> None:
        names = names_in(given)
        # Words, and the formulas among them, are in no chain.
        in_words = lone_letters(given.span.text)
        matrices = (key_of(name).matrix.letter for name in names if name.sub)
        self._spoil_with_sources({key_of(name).letter for name in names}.union(matrices, in_words))
        self.unreal |= in_words if _OTHER_FIELD.search(given.span.text) else set()

    def note_read(self, given: ParsedGiven, before: Scope, described: Collection[Key]) -> None:
        """`before` holds the givens before it, and `described` the names whose law is only among the facts."""
        self._note_late_symbols(given, described)
        chain = given.chains[0]
        if not self.letters or len(chain.sides) != 2 or chain.signs[0].kind == "in":
            return
        defined = head_of(chain.sides[0]) if chain.signs[0].kind == ":=" else None
        names = names_in(given)
        letters = {key_of(name).letter for name in names}
        new = (name for name in names if name.text not in before or (defined and name is defined.node))
        if any(key_of(name).letter in self.letters for name in new):
            self.letters |= letters
        elif defined and not self.letters.isdisjoint(letters):
            self.letters |= {key_of(defined.node).letter}

    def _spoil_with_sources(self, letters: Iterable[str]) -> None:
        scope, facts = self._record.given, self._record.facts
        waiting = sorted(letters)
        while waiting:
            self.letters |= {letter := waiting.pop()}
            named = (it for it in scope.definitions if base_letter(plain(it.name)) == letter)
            sources = {base_letter(plain(symbol.name)) for it in named for symbol in free_symbols(it.body)}
            meanings = (fact for fact in facts.own_meanings(Key(letter)) if fact.source is Source.GIVEN)
            sources.update(key.letter for fact in meanings for key in fact.needs)
            waiting += sorted(sources - self.letters)

    def _note_late_symbols(self, given: ParsedGiven, described: Collection[Key]) -> None:
        """A given that was read before a letter became a symbol may have meant that symbol."""
        scope = self._record.given
        parts = [part for chain in given.chains for part in parts_of(*chain.sides)]
        names = (it for it in parts if isinstance(it, Name))
        keys = (key_of(it) for it in names if it.text in scope or key_of(it) in described)
        self.letters |= {key.letter for key in keys if key in self._without_symbol}
        bases = (it.base for it in parts if isinstance(it, Raised) and isinstance(it.base, Name))
        self._without_symbol |= {key_of(it) for it in bases if it.text == "e" and "e" not in scope}.difference(
            described
        )
