"""One attempt to read a step: the choices that it makes where notation is ambiguous, and what it meets on the way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, TypeVar, cast

from ridgesym.read.formula.errors import Unreadable
from ridgesym.read.formula.leniencies import OTHER_DEFINITION, Leniency
from ridgesym.read.formula.meaning.scope import Dependence, Meaning, Scope, shape_of
from ridgesym.read.formula.meaning.sizing import Holes, is_open
from ridgesym.read.formula.names import base_letter, is_capital, plain
from ridgesym.read.formula.syntax import Expr
from ridgesym.read.spans import Span
from ridgesym.terms import ONE, SCALAR, Definition, Index, Shape, ShapeError, Size, Symbol, Term, resized, size_letters

_USUALLY_SCALAR = frozenset([*"acknpst", r"\lambda", r"\sigma", r"\tau", r"\gamma", r"\rho", r"\kappa", r"\pi", r"\nu"])

ENTRYWISE_BARS = "bars act on each entry"

M = TypeVar("M", bound=Meaning | None)


class HiddenDependence(Unreadable):
    """The shapes fit, so an option that is tried only when nothing else fits is no way out."""


class Ambiguity(NamedTuple):
    options: int
    only_if_needed: bool
    """The later options are tried only when the first does not fit."""
    places: list[Span | None]
    """The expressions that were being read when it came up."""


class Attempt(ABC):
    def __init__(self, scope: Scope, answers: Mapping[Hashable, int], *, inferring: bool = False) -> None:
        self.scope = scope
        self.answers = answers
        self.inferring = inferring
        """Unknown names are given shapes, and are no error."""
        self.not_scalars: frozenset[str] = frozenset()
        self._opened: dict[Definition, Definition] = {}
        self.questions: dict[Hashable, Ambiguity] = {}
        self._tossed: set[Hashable] = set()
        self.place: Span | None = None
        """The innermost expression that is being read."""
        self.failed_at: Span | None = None
        self.is_excused = False
        self.is_defining = False
        """Only the steps that use the name will show which shape fits."""
        self.reaches_past_a_bracket = False
        """A derivative takes in more than the bracket that follows it."""
        self.leniencies: dict[Leniency, None] = {}
        self.dependences: list[Dependence] = []
        self.sides: tuple[Expr, ...] = ()
        """All that is being read, for the choices that look beyond their own place."""
        self.hides_unreadable = False
        """Any piece that cannot be read is an opaque atom. This is tried only when nothing reads without it."""
        self.atom_shapes: dict[str, Shape] = {}
        """The shapes that opaque atoms take from their places, by the function's name or the piece's spelling."""
        self.from_zero: Mapping[Size, Size] = scope.sizes_from_zero
        """The sizes whose entries are counted from 0, each with the number that its last entry goes by."""
        self.seen_from_zero: dict[Size, Size] = {}
        self.holes = Holes()
        self.bound: dict[str, Term] = {}
        """The indices and variables of the operators around the present place, by plain name."""
        self._bound_as: dict[str, Term] = {}
        """The same by their spellings."""
        self.ends: dict[Index, Size | None] = {}
        """The size to which an index is known to run."""
        self.limits: dict[Index, tuple[Term | None, Term | None]] = {}
        """What is written of where an index starts and stops."""
        self.gaps: dict[Index, Size] = {}
        """The free indices that a sum leaves out, each with the size that the sum runs over."""
        self.unknown: dict[str, Span] = {}
        self.stand_ins: dict[str, Symbol] = {}
        self.unknown_sizes: dict[str, Size] = {}
        self.doubts: dict[str, Span] = {}
        """Names that were taken for something customary. If the shapes then clash, they were something else."""

    @abstractmethod
    def term(self, expr: Expr) -> Term: ...

    def choose(self, topic: Hashable, options: int = 2, *, only_if_needed: bool = False) -> int:
        """Which of several sensible options this attempt takes, the usual one being 0. Others take the rest."""
        self.questions.setdefault(topic, Ambiguity(options, only_if_needed, [])).places.append(self.place)
        return min(self.answers.get(topic, 0), options - 1)

    def tosses(self, topic: Hashable) -> bool:
        """A choice between two options, for neither of which there is a custom. A proof must hold under both."""
        self._tossed.add(topic)
        return bool(self.choose(topic))

    @property
    def departures(self) -> frozenset[tuple[Hashable, int]]:
        """The unusual options that it has taken. Two attempts with the same differ by tosses alone, and are rivals."""
        return frozenset(it for it in self.answers.items() if it[0] not in self._tossed)

    def bears_on_failure(self, topic: Hashable, *, is_misfit: bool) -> bool:
        """Whether another answer could mend it. One that was given in another part can do so only through a shape."""
        fault = self.failed_at
        if fault is None or (isinstance(topic, tuple) and topic[0] == "kind"):
            return True
        if is_misfit and self.holes.filled and isinstance(topic, tuple) and topic[0] == "row or column":
            return True
        return any(
            it is None or (it.start <= fault.end and fault.start <= it.end) for it in self.questions[topic].places
        )

    def falls_back(self, topic: Hashable) -> bool:
        """Whether this attempt takes an option that is tried only when nothing else fits."""
        return bool(self.choose(topic, only_if_needed=True))

    def settled_dependences(self) -> tuple[Dependence, ...]:
        """For a reading that is finished, and has no holes left."""
        return tuple(it._replace(term=self.holes.final(it.term)) for it in self.dependences)

    def allow(self, leniency: Leniency) -> None:
        self.leniencies[leniency] = None

    def excuses(self, topic: Hashable, leniency: Leniency, *, only_if_needed: bool = False) -> bool:
        """Whether this attempt takes an option that is sensible, but would also explain away a classic mistake."""
        taken = bool(self.choose(topic, only_if_needed=only_if_needed))
        if taken:
            self.is_excused = True
            self.allow(leniency)
        return taken

    def meaning(self, name: str) -> Meaning | None:
        if self.bound and (local := self.bound.get(plain(name))) is not None:
            if name in self._bound_as:
                return self._bound_as[name]
            if not self._is_another_symbol(name, local):
                return local
        return self.with_holes(self.scope.find(name))

    def _is_another_symbol(self, name: str, local: Term) -> bool:
        """Than the variable with its plain name: if both are declared, or one is an array and the other an index."""
        own = self.scope.find(name) if self.scope.is_spelled(name) else None
        if own is None or isinstance(local, Index):
            return own is not None and shape_of(own) != SCALAR
        return any(self.scope.find(it) not in (own, None) for it, bound in self._bound_as.items() if bound is local)

    def with_holes(self, meaning: M) -> M:
        """A definition with a hole for each size that it leaves open, the same throughout the step."""
        if isinstance(meaning, Definition):
            meaning = cast(M, self._in_one_reading(meaning))
        if not isinstance(meaning, Definition) or not (letters := [it for it in size_letters(meaning) if is_open(it)]):
            return meaning
        if meaning not in self._opened:
            self._opened[meaning] = resized(meaning, {letter: self.holes.new(firm=True) for letter in letters})
        return cast(M, self.holes.final(self._opened[meaning]))

    def _in_one_reading(self, definition: Definition) -> Definition:
        others = [cast(Definition, it.other) for it in self.scope.other_readings if it.usual is definition]
        if not others or not (option := self.choose(("a definition", definition), 1 + len(others))):
            return definition
        self.allow(OTHER_DEFINITION)
        return others[option - 1]

    @contextmanager
    def binding(self, name: str, variable: Term) -> Iterator[None]:
        outer = self.bound, self._bound_as
        self.bound, self._bound_as = {**self.bound, plain(name): variable}, {**self._bound_as, name: variable}
        try:
            yield
        finally:
            self.bound, self._bound_as = outer

    def fitted(self, expr: Expr, shape: Shape) -> Term:
        """The expression, with any open sizes taken from a shape. It may still have another."""
        term = self.term(expr)
        self.holes.fit_shapes(term.shape, shape)
        return self.holes.settled(term)

    def scalar(self, expr: Expr, role: str) -> Term:
        term = self.fitted(expr, SCALAR)
        if not term.is_scalar:
            raise ShapeError(f"{role} must be a scalar, not {term.shape}")
        return term

    def squared_up(self, term: Term) -> Term:
        """The term as a square matrix, if open sizes allow that."""
        self.holes.fit(*term.shape)
        return self.holes.settled(term)

    def guessed_symbol(self, name: str) -> Symbol:
        """A symbol whose shape its use will fix: first of the kind that its letter suggests."""
        if name in self.not_scalars:
            kinds: tuple[str, ...] = ("matrix",) if is_capital(name) else ("vector", "matrix")
        elif base_letter(name) in _USUALLY_SCALAR or name.startswith(r"\mathrm"):
            kinds = ("scalar", "vector", "matrix")
        else:
            kinds = ("matrix", "scalar") if is_capital(name) else ("vector", "scalar", "matrix")
        kind = kinds[self.choose(("kind", name), len(kinds), only_if_needed=True)]
        if kind == "scalar":
            return Symbol(name, SCALAR)
        return Symbol(name, Shape(self.holes.new(), ONE if kind == "vector" else self.holes.new()))

    def unknown_symbol(self, name: str, span: Span) -> Term:
        """A stand-in, so that reading can go on and find the other unknown names."""
        self.unknown.setdefault(name, span)
        if name not in self.stand_ins:
            self.stand_ins[name] = self.guessed_symbol(name)
        return self.holes.settled(self.stand_ins[name])

    def size_named(self, letter: str, span: Span) -> Size:
        if letter in self.scope.sizes:
            return self.scope.sizes[letter]
        self.unknown.setdefault(letter, span)
        return self.unknown_sizes.setdefault(letter, self.holes.new())
