"""Givens that say in which space a symbol lies."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

from ridgesym.read.formula.errors import Misfit, Unreadable
from ridgesym.read.formula.meaning.indices import real_space
from ridgesym.read.formula.meaning.reader import Reader
from ridgesym.read.formula.meaning.readings import read_term
from ridgesym.read.formula.meaning.scope import Scope
from ridgesym.read.formula.meaning.search import first_reading
from ridgesym.read.formula.meaning.symbols import known
from ridgesym.read.formula.names import base_letter
from ridgesym.read.formula.queries import as_new_name, letter_of, listed
from ridgesym.read.formula.syntax import Chain, Expr, Mark, Name, Raised, Script, Terms
from ridgesym.read.spans import Span
from ridgesym.terms import Definition, Op, Shape, Symbol, free_symbols, free_variables, relate

_HALF_LINES: dict[str, Op] = {"0": ">=", "+": ">=", ">=0": ">=", "++": ">", ">0": ">"}
_WHOLE_NUMBERS = {"N": "N", r"\mathbb{N}": "N", "Z": "Z", r"\mathbb{Z}": "Z"}


@lru_cache(maxsize=4096)
def new_name(expr: Expr, scope: Scope) -> Name | None:
    """The expression as a name, if it is one that means nothing yet."""
    name = as_new_name(expr)
    try:
        if name is None or known(Reader(scope, {}), name) is not None:
            return None
    except Unreadable:
        # An indicator, say, which is an atom and no name.
        return None
    with suppress(Unreadable):
        # X' and X^+ have a meaning without being names.
        return None if name is not expr and read_term(expr, scope) else name
    return name


def member_of(item: Expr, space: Expr, scope: Scope) -> Scope:
    """The scope with an item in ℕ, ℤ, ℝ, ℝ₊, ℝⁿ or ℝ^{n×d}."""
    sign = None
    match space:
        case Raised(_, base, Mark(_, "+")):
            sign, space = _HALF_LINES["++"], base
        case Name(span, stem, Script(text, _), "") if text in _HALF_LINES and (text != "0" or base_letter(stem) == "N"):
            is_positive = text == "+" and base_letter(stem) == "N"
            sign, space = ">" if is_positive else _HALF_LINES[text], Name(span, stem)
    for side in space.exponent.walk() if isinstance(space, Raised) else ():
        _require_untied(letter_of(side), scope, side.span)
    scope = _with_sizes_of(space, scope)
    numbers, letter = _WHOLE_NUMBERS.get(letter_of(space)), letter_of(item)
    if numbers and letter:
        _require_untied(letter, scope, item.span)
        if sign == ">" or (numbers, sign) == ("N", None):
            return scope.with_sizes(letter)
        return scope.with_whole_number(letter, signed=sign is None)
    shape = first_reading(lambda reader: real_space(reader, space), scope, space.span)
    scope = _declared(item, shape, scope).with_stated_shape(shape)
    return scope.assume(relate(read_term(item, scope), sign, 0)) if sign else scope


def _require_untied(letter: str, scope: Scope, span: Span) -> None:
    """A whole number is a new letter, which would have nothing to do with what earlier givens made of the old."""
    old = scope.get(letter)
    is_tied = any(old in (symbols := free_symbols(given)) and symbols[1:] for given in scope.givens)
    if is_tied or (isinstance(old, Definition) and free_symbols(old)):
        raise Unreadable(f"declare {letter} a whole number before the given that ties it", span)


def with_signature(chains: Sequence[Chain], scope: Scope) -> Scope | None:
    """The scope with the unknown functions of f, g: ℝⁿ → ℝ. None if the chains say anything else."""
    if [[sign.kind for sign in chain.signs] for chain in chains] != [[], ["to"]] or any(
        it.after or it.before for it in chains
    ):
        return None
    names, space = [as_new_name(item) for item in listed(chains[0].sides[0])], chains[1].sides[1]
    scope = _with_sizes_of(space, scope)
    shape = first_reading(lambda reader: real_space(reader, space), scope, space.span)
    for name in names:
        if name is None:
            return None
        scope = scope.with_function(name.text, shape, fixed=True)
    return scope


def _with_sizes_of(space: Expr, scope: Scope) -> Scope:
    """A whole number that is only part of a side, as in k + 1, may still be 0."""
    nodes = list(space.exponent.walk()) if isinstance(space, Raised) else []
    added = {id(part) for node in nodes if isinstance(node, Terms) for part in node.walk()}
    letters = (letter_of(node) for node in nodes if id(node) not in added or letter_of(node) not in scope.sizes)
    return scope.with_sizes(*(letter for letter in letters if letter not in ("", "x")))


def _declared(item: Expr, shape: Shape, scope: Scope) -> Scope:
    """What already has that shape as a definition, a part or a transpose stays what it is."""
    if name := new_name(item, scope):
        return scope.declare(name.text, shape)
    present = read_term(item, scope)
    if present.shape == shape and not isinstance(present, Symbol) and free_variables(present):
        return scope
    if name := as_new_name(item):
        return scope.declare(name.text, shape)
    raise Misfit(f"this is {present.shape}, not {shape}", item.span)
