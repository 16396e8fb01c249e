"""Dealings with a keeper that read much of its ledgers and depend on little: questions and errands.

To ask whether X has a law reads all that is stated of X, and so does adding a statement. A piece of work that does no
more need not be done again when another statement on X changes. Its questions are asked again, and its errands are run.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from ridgesym.checking.replay.ledgers import Keeper

Question = TypeVar("Question", bound=Callable[..., Hashable])
Errand = TypeVar("Errand", bound=Callable[..., None])


def question(function: Question) -> Question:
    """For an importable function of a keeper and hashable arguments. It reads only that keeper."""

    @wraps(function)
    def ask(keeper: Keeper, *arguments: Any) -> Hashable:
        screen = keeper.screen
        if screen.is_up or screen.has_writes:
            return function(keeper, *arguments)
        answer = screen.answers[ask, arguments] = screen.behind(function, keeper, *arguments)
        return answer

    return cast(Question, ask)


def errand(function: Errand) -> Errand:
    """For one that changes the keeper's ledgers and nothing else. Its arguments are new, or have been read."""

    @wraps(function)
    def run(keeper: Keeper, *arguments: Any) -> None:
        screen = keeper.screen
        if not screen.is_up:
            screen.errands.append((run, arguments))
        screen.behind(function, keeper, *arguments)

    return cast(Errand, run)
