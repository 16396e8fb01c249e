"""The votes on one name, and how much each weighs at a place."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import TypeAlias

from ridgesym.checking.outline.sites import Place
from ridgesym.checking.resolve.guises import Guise
from ridgesym.checking.resolve.usage import Hint
from ridgesym.read.spans import Span

_HALF_DISTANCE = 6.0
_FROM_ANOTHER_SECTION = _IN_ANOTHER_FONT = 0.4

Choice: TypeAlias = Hint | Guise | str
"""A hint, a guise, or the letter of a size."""
Heard: TypeAlias = tuple[Choice, float, bool, Span]
"""A vote at some place: its choice, its weight there, whether it was cast there, and its line."""


class Poll:
    """Votes are plain tuples, since a check of a long document goes through them a million times."""

    def __init__(self) -> None:
        self._formulas: list[int] = []
        self._votes: list[tuple[float, int, bool, Choice, float, Span]] = []

    def add(self, place: Place, bold: bool, choice: Choice, weight: float, line: Span) -> None:
        formula, section = place
        at = bisect_right(self._formulas, formula)
        self._formulas.insert(at, formula)
        self._votes.insert(at, (float(formula), section, bold, choice, float(weight), line))

    def near(self, place: Place, bold: bool, reach: int, only: Hint | None = None) -> list[Heard]:
        """Of so many votes on either side of a place."""
        at = bisect_left(self._formulas, place.formula)
        here, this_section = float(place.formula), place.section
        return [
            (
                choice,
                weight
                / (1.0 + (formula - here if formula > here else here - formula) / _HALF_DISTANCE)
                * (1.0 if section == this_section else _FROM_ANOTHER_SECTION)
                * (1.0 if is_bold == bold else _IN_ANOTHER_FONT),
                formula == here and section == this_section,
                line,
            )
            for formula, section, is_bold, choice, weight, line in self._votes[max(0, at - reach) : at + reach]
            if only is None or choice is only
        ]
