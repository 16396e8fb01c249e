"""A given may take yᵢ, x₁ or σ_max for a name of its own, while a step takes y, x or Σ for an array with that entry."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from ridgesym.checking.outline.spelling import Key, key_of
from ridgesym.read.formula import Scope
from ridgesym.read.formula.meaning.scope import shape_of
from ridgesym.read.formula.names import base_letter, capitalised, plain
from ridgesym.read.formula.syntax import Name
from ridgesym.terms import SCALAR, Claim, Decomposition, Definition, Opaque, Symbol, free_symbols, unfold
from ridgesym.terms.function_letters import letters_in

_PLACE = re.compile(r"[1-9][\d,]*|([a-z])(?:,?\1)?|\\?m(?:ax|in)|\(\w+\)")
_BINDING = re.compile(r"\\(?:i+nt|sum|prod)")
OPERATING_MARK = re.compile(r"\\bar|[_^]\{?\(?(?:[-+!]|\\(?:perp|parallel|setminus|backslash))|\^c")


class Stray(NamedTuple):
    whole: str
    """The plain name without its subscript."""
    has_two_places: bool = False
    is_marked: bool = False
    """It is like x⁺, x̄ₙ or f(x), which may be made from a number too."""


def strays_among(names: Iterable[Name], before: Scope, after: Scope) -> Iterator[Stray]:
    """The undeclared numbers with a place for a subscript that are not read as entries, and the letters with a mark."""
    for name in names:
        key, meaning = key_of(name), after.find(name.text) if name.text in after else after.family(name.bare)
        is_placed = name.sub is not None and not name.label and (key.places or _PLACE.fullmatch(key.label))
        is_an_entry = meaning is None and (name.bare in before or capitalised(name.stem) in before)
        is_a_number = meaning is None or shape_of(meaning) == SCALAR
        if is_placed and is_a_number and not is_an_entry and name.text not in before:
            yield Stray(plain(name.stem), _has_two_places(key))
    for new in (it for it in after.names if it not in before and re.search("[_^]", it) and OPERATING_MARK.search(it)):
        letter, meaning = base_letter(plain(new)), after.find(new)
        sources = free_symbols(meaning) if isinstance(meaning, Definition) else ()
        if all(base_letter(plain(it.name)) != letter for it in sources):
            yield Stray(letter, is_marked=True)
    stated = (*after.givens, *after.definitions)
    fresh = (it for it in stated if it not in before.givens and it not in before.definitions)
    calls = (part for it in fresh for part in it.walk() if isinstance(part, Opaque) and "(" in part.template)
    # In a = f(t), a t that is not declared yet is mere text.
    for call in (it for it in calls if not _BINDING.search(it.template)):
        yield from (Stray(letter, is_marked=True) for letter in letters_in(call.template.partition("(")[2]))


def _has_two_places(key: Key) -> bool:
    return key.places == 2 or len(key.label.replace(",", "")) == 2


def holds_a_whole(claim: Claim, strays: Collection[Stray]) -> bool:
    """Whether the claim has an array of which one of these may be an entry."""
    stated = (claim.statement, *claim.givens)
    parts = {part for each in (*stated, *map(unfold, stated)) for part in each.walk()}
    arrays = {plain(it.name) for it in parts if isinstance(it, Symbol) and not it.is_scalar}
    diagonals = {base_letter(plain(it.middle.name)) for it in parts if isinstance(it, Decomposition)}
    symbols = {plain(it.name) for it in parts if isinstance(it, Symbol)}
    return any(
        whole in (symbols if is_marked else arrays) or capitalised(whole) in (arrays if has_two_places else diagonals)
        for whole, has_two_places, is_marked in strays
    )
