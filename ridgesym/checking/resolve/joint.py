"""The sizes that several links force on one set of parts. A fact is read once, however many steps it bears on."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.spelling import Key, is_constant, is_place, key_of, parts_of
from ridgesym.checking.resolve.casting import NeededName, bound
from ridgesym.checking.resolve.guises import is_customary, open_size
from ridgesym.read.formula import FormulaError, Scope, decompose_as
from ridgesym.read.formula.meaning.inference import Relating, Unifier
from ridgesym.read.formula.meaning.sizing import has_hole, is_hole
from ridgesym.read.formula.queries import is_numeral, subscript_items
from ridgesym.read.formula.syntax import Name
from ridgesym.terms import Form, Ones, Size


class Decomposed(NamedTuple):
    """The factors of some decompositions, which take their shapes from the matrix and not from the table."""

    factors: frozenset[Key] = frozenset()
    forms: tuple[tuple[Link, Form], ...] = ()

    def explains(self, name: Name, key: Key) -> bool:
        is_part = name.sub is not None and all(map(is_place, subscript_items(name.sub))) and not key.is_capital
        is_entry = len(digits := key.label.replace(",", "")) == 2 and digits.isdigit()
        return key.whole in self.factors or ((is_part or is_entry) and Key(*key[:2]).matrix in self.factors)

    def declared_in(self, scope: Scope) -> Scope:
        for link, form in self.forms:
            with suppress(FormulaError):
                scope = decompose_as(link.left, link.right, form, scope)
        return scope


NOTHING_DECOMPOSED = Decomposed()


class _Demands(NamedTuple):
    """What one link, read alone, makes of the holes in its parts."""

    sizes: tuple[tuple[Size, Size], ...]
    has_ones: bool


class JointSizes:
    def __init__(
        self, scope: Scope, parts: Sequence[NeededName], decomposed: Decomposed, apart: Collection[str]
    ) -> None:
        self._given, self._parts, self._decomposed, self._apart = scope, parts, decomposed, apart
        self._unifier = _unifier(parts)
        self._added = 0

    def size(self, size: Size) -> Size:
        return self._unifier.size(size)

    def add(self, link: Link) -> bool:
        """Whether the link spreads a scalar over a vector. If it does not fit with those before, this raises."""
        written = Relating(link.left, link.op, link.right, link.ranges)
        letters = {key.letter.lower() for key in link.things}
        has_factors = not letters.isdisjoint(key.letter.lower() for key in self._decomposed.factors)
        if has_factors:
            letters |= {key.letter.lower() for whole, _ in self._decomposed.forms for key in whole.things}
        parts = tuple(
            part
            for part in self._parts
            if part.thing.letter.lower() in letters or part.role == "count" or part.spellings[0] in self._apart
        )
        demands = _demands(written, self._given, parts, self._decomposed if has_factors else NOTHING_DECOMPOSED)
        if isinstance(demands, FormulaError):
            raise demands.with_traceback(None)
        self._added += 1
        has_ones = demands.has_ones
        if not self._unifier.equate((hole, self._kept_apart(size)) for hole, size in demands.sizes):
            # Beside the others it may be read in another way.
            has_ones = any(isinstance(node, Ones) for node in self._unifier.add(written, self._scope).walk())
        return has_ones and not _writes_ones(link)

    def _kept_apart(self, size: Size) -> Size:
        """The reader numbers its own holes anew for each link."""
        own = [letter for letter, _ in size.letters if is_hole(letter) and letter[1] not in "0!"]
        return size.replaced({letter: open_size(self._added, letter) for letter in own})

    @cached_property
    def _scope(self) -> Scope:
        return self._decomposed.declared_in(bound(self._parts, self._given))


@lru_cache(maxsize=4096)
def _demands(
    written: Relating, given: Scope, parts: tuple[NeededName, ...], decomposed: Decomposed
) -> _Demands | FormulaError:
    unifier = _unifier(parts)
    try:
        relation = unifier.add(written, decomposed.declared_in(bound(parts, given)))
    except FormulaError as error:
        return error.with_traceback(None)
    sizes = ((hole, unifier.size(hole)) for hole in _open_sizes(parts))
    return _Demands(tuple(it for it in sizes if it[0] != it[1]), any(isinstance(it, Ones) for it in relation.walk()))


def _open_sizes(parts: Sequence[NeededName]) -> list[Size]:
    return list(dict.fromkeys(size for part in parts for size in part.shape if has_hole(size)))


def _unifier(parts: Sequence[NeededName]) -> Unifier:
    """No array may become a smaller kind, and the notation's sizes are known to differ."""
    sizes = _open_sizes(parts)
    return Unifier(sizes, list(filter(is_customary, sizes)))


def _writes_ones(link: Link) -> bool:
    return any(
        is_numeral(node, 1) or (isinstance(node, Name) and (is_constant(node) or key_of(node).accent == "bar"))
        for node in parts_of(*link.sides)
    )
