"""Slips that show against the document's own habits. To see them takes no fact and no proof.

A text that writes `(XᵀX)⁻¹ Xᵀ` on nine lines and `(XᵀX) Xᵀ` on one has most likely lost an inverse there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from ridgesym.checking.outline.patterns import is_derivative
from ridgesym.checking.outline.phrases import ANY_NAME, INVERSE, SQUARE, TRANSPOSE, Phrase, Words, phrases_in
from ridgesym.checking.outline.sites import Entry, Expression, Site
from ridgesym.checking.replay.journal import Books, Working
from ridgesym.read.formula.syntax import Expr
from ridgesym.read.spans import Span

_LOST = {INVERSE: "an inverse", SQUARE: "a square", TRANSPOSE: "a transpose"}
_OTHER_SIGN = {"+": "-", "-": "+"}
_TAKE_NO_SCRIPT = ("+", "-", "(", "/", "|", r"\|", "frac")
_LONGEST_PHRASE = 150
_OUTNUMBERING = 4
"""A slip may be copied. But then the usual way must be this many times as common."""
_ENOUGH = 3
"""Of uses times names beyond the first: a long phrase need occur only once, and a short one three times."""


class Lapse(NamedTuple):
    span: Span
    text: str


class _Use(NamedTuple):
    side: Expr
    number: int
    """Among the phrases of the side."""
    site: Site | Expression

    @property
    def span(self) -> Span:
        return phrases_in(self.side)[self.number][1]


class Habits:
    def __init__(self, entries: Sequence[Entry], working: Working) -> None:
        self._entries = [entry for entry in entries if isinstance(entry, Site | Expression)]
        self._working = working

    @cached_property
    def _phrases(self) -> dict[Expr, list[Phrase]]:
        found: dict[Expr, list[Phrase]] = {}
        for entry in self._entries:
            sides = new_sides(entry)
            phrases = self._working.result_of(partial(_phrases_of, sides), "phrases", entry, sides, Books())
            found.update(zip(sides, phrases, strict=True))
        return found

    @cached_property
    def _uses(self) -> dict[Words, list[_Use]]:
        uses: defaultdict[Words, list[_Use]] = defaultdict(list)
        for entry in self._entries:
            for side in new_sides(entry):
                for words, number in {it.words: at for at, it in enumerate(self._phrases[side])}.items():
                    uses[words].append(_Use(side, number, entry))
        return dict(uses)

    def lapse_in(self, site: Site, *, is_claim: bool) -> Lapse | None:
        """A part that is written so only here, and elsewhere with one mark more or with one other sign."""
        may_lack_a_square = not (site.link.has_zero_side or is_derivative(*site.run.sides))
        for side in new_sides(site):
            for number, phrase in sorted(enumerate(self._phrases[side]), key=lambda it: len(it[1].words)):
                for words, difference in _mended(phrase, may_lack_a_square=may_lack_a_square):
                    if not (others := self._uses.get(words)):
                        continue
                    if any(use.side is side for use in others):
                        continue  # Whoever writes both in one breath means both.
                    repeats = sum(use.side is not side for use in self._uses.get(phrase.words, ()))
                    if len(others) >= _OUTNUMBERING * repeats and _is_a_habit(others, phrase, is_claim=is_claim):
                        usual = min(others, key=lambda use: abs(use.site.place.formula - site.place.formula)).span
                        written = " ".join(usual.text.replace("&", " ").split())
                        span = _Use(side, number, site).span
                        return Lapse(span, f"{usual.in_words} has ${written}$, and {difference}")
        return None


def new_sides(entry: Site | Expression) -> list[Expr]:
    return [*entry.link.sides] if isinstance(entry, Site) and entry.first else [entry.link.right]


def _phrases_of(sides: Sequence[Expr]) -> list[list[Phrase]]:
    return [[phrase for phrase, _ in phrases_in(side)] for side in sides]


def _mended(phrase: Phrase, *, may_lack_a_square: bool) -> Iterator[tuple[Words, str]]:
    """Residuals add up to 0 without their square, a derivative loses it, and a mean is taken with it and without."""
    words = phrase.words
    marks = [mark for mark in phrase.marks if mark != SQUARE or (may_lack_a_square and "<E>" not in words[:2])]
    for at in phrase.open_at if len(words) <= _LONGEST_PHRASE and "<int>" not in words else ():
        word, rest = words[at], words[at + 1 :]
        if word in _OTHER_SIGN and words[at - 1] not in ("frac", "/"):
            yield (*words[:at], _OTHER_SIGN[word], *rest), "this has another sign"
        elif words[at - 1 : at + 1] == (ANY_NAME, TRANSPOSE):
            yield (*words[:at], *rest), "this has a transpose more"
        elif word not in _TAKE_NO_SCRIPT and word[0] not in "^<" and not (rest and rest[0][0] == "^"):
            may_be_a_call = rest[:1] == ("(",) and word != ")"
            for mark in (mark for mark in marks if mark == INVERSE or not may_be_a_call):
                yield (*words[:at], word, mark, *rest), f"this lacks {_LOST[mark]}"


def _is_a_habit(uses: Sequence[_Use], phrase: Phrase, *, is_claim: bool) -> bool:
    """Two definitions may differ by one mark on purpose, as cases do. So a single use counts only against a claim."""
    return len(uses) * (phrase.names - 1) >= _ENOUGH and (len(uses) > 1 or is_claim)
