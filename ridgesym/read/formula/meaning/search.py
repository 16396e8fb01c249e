"""Trying the choices that a formula leaves open, the usual ones first."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from itertools import count
from typing import TypeVar

from ridgesym.read.formula.errors import FormulaError, Misfit, UnknownNames, Unreadable
from ridgesym.read.formula.limits import MAX_ATTEMPTS
from ridgesym.read.formula.meaning.attempt import HiddenDependence
from ridgesym.read.formula.meaning.reader import Reader
from ridgesym.read.formula.meaning.scope import Scope
from ridgesym.read.formula.meaning.sizing import is_hole, without_holes
from ridgesym.read.formula.syntax import Expr, Garbled
from ridgesym.read.spans import Span
from ridgesym.terms import ONE, Node, ShapeError, Size, Term, size_letters

T = TypeVar("T")
N = TypeVar("N", bound=Node)


class _TooManyWays(Unreadable):
    pass


def first_reading(read: Callable[[Reader], T], scope: Scope, span: Span) -> T:
    return next(successes(read, scope, span))


def successes(read: Callable[[Reader], T], scope: Scope, span: Span, *, inferring: bool = False) -> Iterator[T]:
    """Read under each set of choices, the usual ones first. If none succeeds, raise the error of the usual one.

    Where the scope allows it, what is unreadable under every choice is then tried as an opaque atom.
    """
    try:
        yield from _successes(read, scope, span, inferring=inferring, hiding=False)
    except Unreadable as error:
        if not scope.allows_opaque or isinstance(error, UnknownNames | _TooManyWays):
            raise
        try:
            yield from _successes(read, scope, span, inferring=inferring, hiding=True)
        except Misfit:
            raise error from None


def _successes(read: Callable[[Reader], T], scope: Scope, span: Span, *, inferring: bool, hiding: bool) -> Iterator[T]:
    pending: deque[tuple[dict[Hashable, int], Mapping[Size, Size]]] = deque([({}, scope.sizes_from_zero)])
    tried: set[frozenset[tuple[Hashable, int]]] = set()
    errors: list[FormulaError] = []
    succeeded, kinds = False, _kinds_of_atoms({})
    for _ in range(MAX_ATTEMPTS):
        if not pending:
            break
        answers, from_zero = pending.popleft()
        if succeeded and _kinds_of_atoms(answers) != kinds:
            continue
        reader = Reader(scope, answers, inferring=inferring)
        reader.hides_unreadable, reader.from_zero = hiding, from_zero
        results: list[T] = []
        try:
            results.append(read(reader))
            raise_unknown(reader)
        except (FormulaError, ShapeError) as error:
            results.clear()
            errors.append(_explained(error, reader, span).with_traceback(None))
        if reader.seen_from_zero.keys() - from_zero.keys():
            # What was read before the 0 was met has to be counted anew.
            errors = errors if results else errors[:-1]
            pending.appendleft((answers, {**reader.seen_from_zero, **from_zero}))
            continue
        if not results and reader.unknown and not inferring and not answers:
            break
        if results:
            succeeded, kinds = True, _kinds_of_atoms(answers)
        yield from results
        for topic, question in reader.questions.items():
            is_idle = not results and not reader.bears_on_failure(topic, is_misfit=type(errors[-1]) is not Unreadable)
            is_needed = not succeeded and not isinstance(errors[-1], HiddenDependence)
            if topic not in answers and not is_idle and (is_needed or not question.only_if_needed):
                for more in ({**answers, topic: option} for option in range(1, question.options)):
                    if (key := frozenset(more.items())) not in tried:
                        tried.add(key)
                        pending.append((more, from_zero))
    if not succeeded:
        if pending and (not errors or isinstance(errors[0], Misfit)):
            raise _TooManyWays(f"none of the first {MAX_ATTEMPTS} ways to read this fits", span)
        raise errors[0]


def _kinds_of_atoms(answers: Mapping[Hashable, int]) -> dict[Hashable, int]:
    """The first shapes that fit the atoms hold for all readings."""
    return {topic: answer for topic, answer in answers.items() if isinstance(topic, tuple) and topic[0] == "atom"}


def raise_unknown(reader: Reader) -> None:
    if reader.unknown and not reader.inferring:
        raise _unknown(reader.unknown)


def _unknown(names: dict[str, Span]) -> UnknownNames:
    ordered = sorted(names, key=lambda name: names[name].start)
    return UnknownNames(tuple(ordered), names[ordered[0]])


def _explained(error: FormulaError | ShapeError, reader: Reader, span: Span) -> FormulaError:
    if reader.unknown and not reader.inferring:
        return _unknown(reader.unknown)
    if isinstance(error, Unreadable):
        return error
    if reader.doubts:
        return _unknown(reader.doubts)
    return Misfit(without_holes(str(error)), error.span if isinstance(error, Misfit) else span)


def place_of(*sides: Expr | Term | None) -> Span:
    """Of the first side that has one. A side that could not be parsed is the error, whatever the other holds."""
    written = [side for side in sides if isinstance(side, Expr)]
    for side in written:
        if isinstance(side, Garbled):
            raise side.error.with_traceback(None)
    return written[0].span


def sized(reader: Reader, node: N, span: Span) -> N:
    """With no hole left. An I or a 1 that nothing sizes has one reading for each size at hand."""
    holes = reader.holes
    if not holes.count:
        return node
    raise_unknown(reader)
    _name_open_sizes(reader)
    node = holes.final(node)
    letters = size_letters(node)
    for hole in filter(is_hole, letters):
        sizes = [ONE]
        if hole in holes.firm:
            at_hand = [Size.letter(letter) for letter in letters if not is_hole(letter)]
            sizes = list(dict.fromkeys(at_hand or reader.scope.sizes.values()))
            if not sizes:
                raise Unreadable("nothing says what size I or 1 has here: give it a subscript", span)
        holes.filled[hole] = sizes[reader.choose("the size left open", len(sizes))] if len(sizes) > 1 else sizes[0]
    return holes.final(node)


def _name_open_sizes(reader: Reader) -> None:
    """A size that no place fixes for an opaque atom may be any, so it gets a letter of its own."""
    holes = reader.holes
    sizes = (holes.size(size) for shape in reader.atom_shapes.values() for size in shape)
    letters = (letter for primes in count(1) if (letter := "m" + "'" * primes) not in reader.scope)
    for hole in dict.fromkeys(letter for size in sizes for letter in size.names if is_hole(letter)):
        holes.filled[hole] = Size.letter(next(letters))
