"""Line numbers in the reason of a step. They are filled in last, so a step need not be heard again when lines move."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from ridgesym.checking.replay.ledgers import Keeper, Noted
from ridgesym.checking.results import CheckedStep
from ridgesym.read.spans import Span

_BLANK = re.compile("\0cited [0-9]+\0")


def _in_words(span: Span) -> str:
    return span.in_words


class Citations(Keeper):
    _open = Noted[tuple[tuple[Callable[..., str], tuple[Span, ...]], ...]](())

    def of(self, *spans: Span, wording: Callable[..., str] = _in_words) -> str:
        """A blank, for what an importable function says of these spans: by default, the cell and the line of one."""
        if (wording, spans) not in self._open:
            self._open += ((wording, spans),)
        return _blank(self._open.index((wording, spans)))

    def filled_in(self, step: CheckedStep | None) -> CheckedStep | None:
        """This ends the work on one entry, and closes its blanks."""
        if not (cited := self._open):
            return step
        self._open = ()
        if step is None:
            return None
        words = {_blank(number): wording(*spans) for number, (wording, spans) in enumerate(cited)}
        reason = _BLANK.sub(lambda blank: words.get(blank[0], blank[0]), step.judgement.reason)
        return replace(step, judgement=replace(step.judgement, reason=reason))


def _blank(number: int) -> str:
    return f"\0cited {number}\0"
