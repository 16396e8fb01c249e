"""What each piece of work on a document has read, written and found."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from ridgesym.checking.outline.sites import Entry
from ridgesym.checking.replay.addresses import Addresses, Labels
from ridgesym.checking.replay.ledgers import Call, Keeper
from ridgesym.checking.replay.packing import Packed, Packing
from ridgesym.judge import CutShort
from ridgesym.judge.session import current_session
from ridgesym.read.document.blocks import Block

T = TypeVar("T")

_TOO_LARGE = RecursionError, ValueError
"""What a formula raises that is too deep, or has a number with too many digits to print."""


class _Account(NamedTuple):
    asked: Packed
    """The keys that were read of each ledger, and the questions to each keeper."""
    answers: str
    """A fingerprint."""
    outcome: Packed
    """What was written to each ledger, the errands of each keeper, and the result."""


class _Page(NamedTuple):
    inputs: str
    """A fingerprint."""
    accounts: tuple[_Account, ...]
    """The first is of all reads and writes, and is quick to compare. A second has questions and errands for some."""


class Books:
    """The keepers that a piece of work deals with."""

    def __init__(self, *keepers: Keeper) -> None:
        self.keepers = keepers
        self.ledgers = [ledger for keeper in keepers for ledger in keeper.ledgers()]

    def turn_page(self) -> None:
        for ledger in self.ledgers:
            ledger.turn_page()
        for keeper in self.keepers:
            keeper.screen.turn_page()


@dataclass
class Journal:
    """It is changed in place by each check, also by one that is cancelled.

    >>> from ridgesym.checking.walk import Walk
    >>> from ridgesym.read.document import scan
    >>> from ridgesym.read.notation import load_notation
    >>> from ridgesym.read.passages import passages
    >>> journal = Journal()
    >>> for text in ("So $a b = b a$.", "A new start.\\n\\nSo $a b = b a$."):
    ...     [step] = Walk(load_notation("none")).run(passages(scan(text, "notes.md")), journal=journal)
    ...     print(step.verdict, step.sign.line)
    proved 1
    proved 3
    """

    labels: Labels = field(default_factory=Labels)
    pages: dict[Hashable, _Page] = field(default_factory=dict)


class Working:
    """Does each piece of work, and keeps no journal."""

    def result_of(self, work: Callable[[], T], task: str, entry: Entry, inputs: object, books: Books) -> T:
        """`work` must depend on `inputs` and `books` alone, and change nothing but those books."""
        return work()

    def finish(self) -> None:
        """All work on the document is done."""


class Replaying(Working):
    def __init__(self, journal: Journal, blocks: Sequence[Block], entries: Sequence[Entry]) -> None:
        self._packing = Packing(Addresses(blocks, entries, journal.labels))
        self._pages, self._idle = journal.pages, set(journal.pages)
        journal.labels = self._packing.addresses.labels

    def result_of(self, work: Callable[[], T], task: str, entry: Entry, inputs: object, books: Books) -> T:
        current_session().stop_if_cancelled()
        packing = self._packing
        name = task, packing.addresses.of_part(entry)
        self._idle.discard(name)
        try:
            fingerprint = packing.of(inputs)
        except _TOO_LARGE:
            return work()
        if (page := self._pages.get(name)) and page.inputs == fingerprint:
            for account in page.accounts:
                with suppress(KeyError, *_TOO_LARGE):
                    if self._would_read_the_same(account, books):
                        return cast(T, self._replayed(account, books))
        books.turn_page()
        cuts = CutShort.count
        result = work()
        if CutShort.count == cuts:
            with suppress(*_TOO_LARGE):
                self._pages[name] = self._page(fingerprint, books, result)
        return result

    def _page(self, inputs: str, books: Books, result: object) -> _Page:
        ledgers, screens = books.ledgers, [keeper.screen for keeper in books.keepers]
        accounts = [self._account([it.read for it in ledgers], [], ([it.written for it in ledgers], [], result))]
        if any(it.answers or it.errands for it in screens) and not any(it.is_breached for it in screens):
            outcome = [it.openly_written for it in ledgers], [it.errands for it in screens], result
            accounts.append(self._account([it.openly_read for it in ledgers], [it.answers for it in screens], outcome))
        return _Page(inputs, tuple(accounts))

    def _account(
        self, read: Sequence[dict[Any, Any]], answered: Sequence[dict[Call, Any]], outcome: object
    ) -> _Account:
        packing = self._packing
        answers = packing.of([answer for each in (*read, *answered) for answer in each.values()])
        asked = packing.packed(([*map(list, read)], [*map(list, answered)]))
        return _Account(asked, answers, packing.packed(outcome))

    def _would_read_the_same(self, account: _Account, books: Books) -> bool:
        if not books.keepers:
            return True
        read, questions = self._packing.unpacked(account.asked)
        answers = [ledger.unnoted(key) for ledger, keys in zip(books.ledgers, read, strict=True) for key in keys]
        return account.answers == self._packing.of(answers + _called(questions, books))

    def _replayed(self, account: _Account, books: Books) -> object:
        changes, errands, result = self._packing.unpacked(account.outcome)
        _called(errands, books)
        for ledger, written in zip(books.ledgers, changes, strict=True):
            for key, value in written.items():
                ledger[key] = value
        return result

    def finish(self) -> None:
        for name in self._idle:
            del self._pages[name]


def _called(calls: Sequence[Sequence[Call]], books: Books) -> list[object]:
    of_each = zip(books.keepers, calls, strict=False)
    return [function(keeper, *arguments) for keeper, some in of_each for function, arguments in some]
