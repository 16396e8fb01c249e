"""State that notes what is read of it, and what is written to it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Generic, Self, TypeAlias, TypeVar, cast
from weakref import ref

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
T = TypeVar("T")

Call: TypeAlias = tuple[Callable[..., Any], tuple[Any, ...]]
"""A function of a keeper, and its further arguments."""


class Screen:
    """While it is up, a keeper answers a question or runs an errand: see `dealings`."""

    def __init__(self) -> None:
        self.is_up = False
        self.turn_page()

    def turn_page(self) -> None:
        self.answers: dict[Call, Hashable] = {}
        self.errands: list[Call] = []
        self.has_writes = False
        self.is_breached = False
        """Whether something was written on one side of it, and then used on the other."""

    def behind(self, function: Callable[..., T], *arguments: object) -> T:
        was_up, self.is_up = self.is_up, True
        try:
            return function(*arguments)
        except BaseException:
            self.is_breached = True
            raise
        finally:
            self.is_up = was_up


class Ledger(Generic[K, V]):
    """A mapping that has a value for every key, and cannot be searched. Its values must not be changed in place.

    >>> squares = Ledger(lambda number: number**2)
    >>> squares[2] = squares[3] + 1
    >>> squares[2], squares.read, squares.written
    (10, {3: 9}, {2: 10})
    """

    def __init__(self, otherwise: Callable[[K], V]) -> None:
        self._otherwise = otherwise
        self._values: dict[K, V] = {}
        self.screen = Screen()
        self.turn_page()

    def __getitem__(self, key: K) -> V:
        value = self.unnoted(key)
        if key in self.written:
            self._note_crossing(key)
        else:
            self.read[key] = value
            if not self.screen.is_up:
                self.openly_read[key] = value
        return value

    def __setitem__(self, key: K, value: V) -> None:
        if key in self.written:
            self._note_crossing(key)
        self._values[key] = self.written[key] = value
        self.screen.has_writes = True
        if not self.screen.is_up:
            self.openly_written[key] = value

    def _note_crossing(self, key: K) -> None:
        if self.screen.is_up == (key in self.openly_written):
            self.screen.is_breached = True

    def unnoted(self, key: K) -> V:
        if key not in self._values:
            self._values[key] = self._otherwise(key)
        return self._values[key]

    def turn_page(self) -> None:
        """Forget what was noted so far."""
        self.read: dict[K, V] = {}
        """The values that were asked for before they were written."""
        self.written: dict[K, V] = {}
        self.openly_read: dict[K, V] = {}
        self.openly_written: dict[K, V] = {}
        """Those of the two that were so in front of the screen."""

    def clear(self) -> None:
        self._values.clear()
        self.turn_page()


class Keeper:
    """One whose state is in ledgers, and in attributes that are `Noted`."""

    def __init__(self) -> None:
        kind = type(self)
        self.screen = Screen()
        self.attributes = Ledger[str, Any](lambda name: vars(kind)[name].at_first)

    def screen_ledgers(self) -> None:
        """A keeper with questions or errands calls this once it has its ledgers."""
        for ledger in self.ledgers():
            ledger.screen = self.screen

    def answering(self, method: Callable[[Self, K], V]) -> Ledger[K, V]:
        """A ledger of what a method returns. It makes no cycle, so a document's syntax is freed with its keeper."""
        keeper = ref(self)
        return Ledger(lambda key: method(cast(Self, keeper()), key))

    def ledgers(self) -> Iterator[Ledger[Any, Any]]:
        return (each for each in vars(self).values() if isinstance(each, Ledger))


class Noted(Generic[V]):
    """An attribute of a `Keeper`."""

    def __init__(self, at_first: V) -> None:
        self.at_first = at_first

    def __set_name__(self, owner: type[Keeper], name: str) -> None:
        self._name = name

    def __get__(self, keeper: Keeper, owner: type[Keeper]) -> V:
        value: V = keeper.attributes[self._name]
        return value

    def __set__(self, keeper: Keeper, value: V) -> None:
        keeper.attributes[self._name] = value
