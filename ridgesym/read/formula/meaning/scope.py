"""What the names of a document mean at one place in it, and what is given there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias

from ridgesym.close import Randomness, Unsettled, randomness_of
from ridgesym.read.formula.meaning.sizing import is_open
from ridgesym.read.formula.names import plain
from ridgesym.terms import (
    ONE,
    Covariance,
    Decomposition,
    Definition,
    Dimension,
    Expectation,
    Independent,
    Index,
    Normal,
    Rank,
    Relation,
    Role,
    Shape,
    Size,
    Statement,
    Symbol,
    Term,
    eq,
    free_symbols,
    laws,
    part_letter,
    resized,
    size_term,
)

Meaning: TypeAlias = Term | Definition

_FAMILY = "_•"
"""Marks the key of a definition with indices, since α and αᵢ are different names."""
_ROLES: tuple[Role, ...] = ("left", "middle", "right")


class UnknownFunction(NamedTuple):
    shape: Shape | None
    """Of its value. With None, each step takes that from the place where it stands."""
    fixed: bool
    """It depends on its arguments alone."""


class Dependence(NamedTuple):
    """A term that was read without showing these symbols, though it may depend on them."""

    term: Term
    symbols: frozenset[Symbol]
    may_move: Literal["never", "a little", "freely"] = "never"
    """How far they may move: a series converges near its ratio, and a stated law says how it moves."""
    is_at_every_value: bool = False
    """It is the moment of a law that holds at every value of the symbols, so that they may be random."""
    event: str = ""
    """For a moment, its condition if that is more than a list of names."""
    law: str = ""
    """For a moment, its subscript if that names nothing random."""
    is_worked_out: bool = False
    """It is the value of a moment under the law of the symbols, so a further mean may be taken over them."""


class OtherReading(NamedTuple):
    """Something else that a definition or a given may mean."""

    usual: Statement
    other: Statement
    is_rival: bool = False
    """Nothing speaks for the usual one, so a proof must hold under both."""


@dataclass(frozen=True, eq=False)
class Scope:
    """Immutable: each change gives a new scope."""

    givens: tuple[Statement, ...] = ()
    sizes: Mapping[str, Size] = field(default_factory=dict)
    """Each size letter and what it stands for, which is itself unless a given equates it with another."""
    _meanings: Mapping[str, Meaning] = field(default_factory=dict)
    _spellings: Mapping[str, str] = field(default_factory=dict)
    """For each plain name, the spelling that was declared first."""
    functions: Mapping[str, UnknownFunction] = field(default_factory=dict)
    """By plain name."""
    indices: frozenset[str] = frozenset()
    """The letters that are indices in a subscript, besides the usual ones."""
    counters: frozenset[str] = frozenset()
    """The letters that count iterations, as t does in wᵗ⁺¹."""
    variables: frozenset[str] = frozenset()
    """The plain names that a bare ∇ or argmin is most likely over."""
    stated_sizes: frozenset[Size] = frozenset()
    """Those that a given such as y ∈ ℝⁿ has stated, so that y has exactly n entries."""
    from_zero: frozenset[str] = frozenset()
    """The vectors that are written with an entry 0."""
    allows_opaque: bool = False
    """A piece that cannot be read is an opaque atom, and no error."""
    independent_by_custom: frozenset[str] | None = None
    """The letters whose entries a law such as εᵢ ∼ N(0, 1) makes independent even for a proof. None stands for all."""
    conditional_laws: tuple[tuple[Statement, frozenset[Symbol]], ...] = ()
    """The givens that were written with a condition, as E[ε | X] = 0 is, each with the symbols of that condition."""
    understated: frozenset[Symbol] = frozenset()
    """Said to be alike, or to have independent entries, of which the givens keep the first two moments alone."""
    dependences: tuple[Dependence, ...] = ()
    """Those of the givens and the definitions."""
    counted_from_zero: tuple[tuple[Statement | str, Mapping[Size, Size]], ...] = ()
    """The givens, and the names of the definitions, that count some sizes from 0, as in `sizes_from_zero`."""
    other_readings: tuple[OtherReading, ...] = ()
    entries_as_parameters: Mapping[str, Term] = field(default_factory=dict)
    """The part of an array that each parameter of a definition is named as, like x₁ in f(x₁) := ‖x‖."""

    def find(self, name: str) -> Meaning | None:
        """What a name means without indices."""
        found = self._meanings.get(name)
        return self._meanings.get(self._spellings.get(plain(name), "")) if found is None else found

    def is_spelled(self, name: str) -> bool:
        """Whether the name has a meaning in this very spelling."""
        return name in self._meanings

    def family(self, name: str) -> Definition | None:
        """What a name means with indices."""
        found = self.find(name + _FAMILY)
        return found if isinstance(found, Definition) else None

    def get(self, name: str) -> Meaning | None:
        for found in (self.find(name), self.family(name)):
            if found is not None:
                return found
        size = self.sizes.get(name)
        if self._may_be_zero(name):
            return self.number(name)
        return Dimension(size.letters[0][0]) if size and size.letters else None

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*(key.removesuffix(_FAMILY) for key in self._meanings), *self.sizes]))

    @property
    def definitions(self) -> tuple[Definition, ...]:
        return tuple(meaning for meaning in self._meanings.values() if isinstance(meaning, Definition))

    @cached_property
    def decompositions(self) -> tuple[Decomposition, ...]:
        return tuple(given for given in self.givens if isinstance(given, Decomposition))

    @cached_property
    def parts(self) -> Mapping[str, tuple[Decomposition, Role]]:
        """The plain letters that name the columns and the diagonal entries of decompositions."""
        return {plain(part_letter(getattr(d, role))): (d, role) for d in self.decompositions for role in _ROLES}

    @cached_property
    def equated(self) -> Mapping[str, Size]:
        """The size letters that stand for another."""
        return {
            letter: size
            for letter, size in self.sizes.items()
            if size.letters != ((letter, 1),) and not self._may_be_zero(letter)
        }

    @cached_property
    def randomness(self) -> Randomness:
        """What the givens alone make random. If they contradict each other on that, closing will say so."""
        try:
            return randomness_of(None, self.givens, (it for it in self._meanings.values() if isinstance(it, Symbol)))
        except Unsettled:
            return Randomness(tuple(laws(self.givens)))

    @cached_property
    def random(self) -> frozenset[Symbol]:
        """The symbols that are surely random, and not just through an equation."""
        symbols, derived, entangled, doubtful, _ = self.randomness
        return frozenset(symbols).difference(dict(derived), entangled, doubtful).union(laws(self.givens))

    @cached_property
    def sizes_from_zero(self) -> Mapping[Size, Size]:
        """The sizes whose entries are counted from 0, each with the number of its last entry."""
        shapes = [shape_of(meaning) for name in sorted(self.from_zero) if (meaning := self.find(name)) is not None]
        return {rows: rows.minus(ONE) for rows, cols in shapes if cols == ONE != rows and rows.constant > 0}

    def number(self, letter: str) -> Term:
        """A size letter, or another whole number, as a term."""
        value = size_term(self.sizes[letter])
        return Definition(letter, (), value)() if self._may_be_zero(letter) else value

    def _may_be_zero(self, letter: str) -> bool:
        size = self.sizes.get(letter)
        return size is not None and size in (_whole_number(letter, signed=True), _whole_number(letter, signed=False))

    def with_whole_number(self, letter: str, *, signed: bool = False) -> Scope:
        """A letter that runs from 0, or through all integers. Using it in a shape makes it a size, from 1 up."""
        if letter in self.sizes:
            return self
        scope = replace(self, sizes={**self.sizes, letter: _whole_number(letter, signed=signed)})
        old = self._meanings.get(letter)
        return (
            scope._replaced(old, scope.number(letter)).without(letter)
            if isinstance(old, Symbol) and old.is_scalar
            else scope
        )

    def declare(self, name: str, shape: Shape) -> Scope:
        """If that changes a symbol's shape, whatever was said of the old symbol goes."""
        scope = self.with_sizes(*(letter for size in shape for letter in size.names))
        shape = Shape(*(size.replaced(scope.equated) for size in shape))
        old = scope._meanings.get(name)
        if isinstance(old, Symbol) and old.shape == shape:
            return scope
        return (scope._dropped(old) if isinstance(old, Symbol) else scope)._with(name, Symbol(name, shape))

    def with_function(self, name: str, shape: Shape | None = None, *, fixed: bool = False) -> Scope:
        """The name is an unknown function: with or without arguments it is an opaque atom. A definition still wins."""
        return replace(self, functions={**self.functions, plain(name): UnknownFunction(shape, fixed)})

    def is_function(self, name: str) -> bool:
        return plain(name) in self.functions

    def with_indices(self, letters: Iterable[str]) -> Scope:
        return replace(self, indices=self.indices.union(letters))

    def with_counters(self, letters: Iterable[str]) -> Scope:
        return replace(self, counters=self.counters.union(letters))

    def with_variables(self, names: Iterable[str]) -> Scope:
        return replace(self, variables=self.variables.union(map(plain, names)))

    def with_stated_shape(self, shape: Shape) -> Scope:
        return replace(self, stated_sizes=self.stated_sizes.union(shape))

    def counting_from_zero(self, names: Iterable[str]) -> Scope:
        """If one of these names is a vector of 2 or p + 1 entries, then θ₀ is its first entry and θ₁ its second."""
        return replace(self, from_zero=self.from_zero.union(names))

    def noting_counts(self, said: Statement, from_zero: Mapping[Size, Size]) -> Scope:
        key = said.name if isinstance(said, Definition) else said
        others = tuple(it for it in self.counted_from_zero if it[0] != key)
        counted = (*others, (key, from_zero)) if from_zero else others
        return self if counted == self.counted_from_zero else replace(self, counted_from_zero=counted)

    def knowing_more_of(self, symbols: Iterable[Symbol]) -> Scope:
        return replace(self, understated=self.understated.union(symbols))

    def remembering(self, dependences: Iterable[Dependence]) -> Scope:
        new = [dependence for dependence in dict.fromkeys(dependences) if dependence not in self.dependences]
        return replace(self, dependences=(*self.dependences, *new)) if new else self

    def with_entries_as_parameters(self, entries: Mapping[str, Term]) -> Scope:
        return replace(self, entries_as_parameters={**self.entries_as_parameters, **entries}) if entries else self

    def with_other_readings(self, others: Iterable[OtherReading]) -> Scope:
        pairs = tuple(dict.fromkeys((*self.other_readings, *(it for it in others if it.other is not it.usual))))
        return self if pairs == self.other_readings else replace(self, other_readings=pairs)

    def allowing_opaque(self) -> Scope:
        return replace(self, allows_opaque=True)

    def with_sizes(self, *letters: str) -> Scope:
        """A scalar of the same name becomes the size, so that n > d may come before the shapes."""
        scope = self
        for letter in letters:
            if scope._may_be_zero(letter):
                scope = scope._as_size(letter)
            elif letter not in scope.sizes:
                scope = replace(scope, sizes={**scope.sizes, letter: Size.letter(letter)})
                if isinstance(old := scope._meanings.get(letter), Symbol) and old.is_scalar:
                    scope = scope._replaced(old, Dimension(letter)).without(letter)
        return scope

    def _as_size(self, letter: str) -> Scope:
        number = self.number(letter)

        def changed(node: Any) -> Any:
            return Dimension(letter) if node is number else node.map(changed)

        return replace(self._mapped(changed), sizes={**self.sizes, letter: Size.letter(letter)})

    def alias(self, name: str, meaning: Meaning) -> Scope:
        if isinstance(meaning, Dimension):
            scope = self.with_sizes(meaning.name).without(name)
            return replace(scope, sizes={**scope.sizes, name: scope.sizes[meaning.name]})
        letters = [letter for size in shape_of(meaning) for letter in size.names if not is_open(letter)]
        return (self.with_sizes(*letters) if letters else self)._with(_key(name, meaning), meaning)

    def define(self, definition: Definition) -> Scope:
        """A symbol of that name and shape gives way to the definition, also in what was said before."""
        key = _key(definition.name, definition)
        old = self.find(key)
        if old is None or shape_of(old) != definition.body.shape:
            return self._with(key, definition)
        if not self.is_spelled(key) and (isinstance(old, Definition) or old in free_symbols(definition)):
            return self._with(key, definition)
        scope = self
        if isinstance(old, Symbol) and not definition.parameters and old not in free_symbols(definition):
            scope = self._replaced(old, definition())
        return scope.without(key)._with(key, definition)

    def assume(self, *statements: Statement) -> Scope:
        scope = self
        for statement in statements:
            if isinstance(statement, Definition):
                scope = scope.define(statement)
            elif statement not in scope.givens:
                scope = replace(scope, givens=(*scope.givens, statement))
                if isinstance(statement, Decomposition):
                    scope = scope.with_sizes(*([statement.rank.name] if statement.rank else []))
                scope = scope._with_equal_sizes(statement)
        return scope

    def assume_given(self, condition: frozenset[Symbol], *stated: Statement) -> Scope:
        """With laws that hold whatever values the symbols of the condition have."""
        noted = tuple((law, condition) for law in stated if condition)
        return replace(self.assume(*stated), conditional_laws=(*self.conditional_laws, *noted))

    def retract(self, *statements: Statement) -> Scope:
        return replace(self, givens=tuple(given for given in self.givens if given not in statements))

    def without(self, name: str) -> Scope:
        """Forgets the name alone: the givens and definitions that use its meaning stay."""
        key = name if name in self._meanings else self._spellings.get(plain(name))
        return self._keeping({other: meaning for other, meaning in self._meanings.items() if other != key})

    def rests_on(self, symbol: Term) -> bool:
        """Whether a given would be lost if the symbol were defined: it is a factor there, a variable, or fixed."""
        holding = (it for it in self.givens if symbol in free_symbols(it))
        return any(_variable_in(part, symbol) for given in holding for part in given.walk())

    def without_family(self, name: str) -> Scope:
        return self.without(name + _FAMILY)

    def _with(self, key: str, meaning: Meaning) -> Scope:
        return replace(
            self, _meanings={**self._meanings, key: meaning}, _spellings={plain(key): key, **self._spellings}
        )

    def _keeping(self, meanings: dict[str, Meaning]) -> Scope:
        return replace(self, _meanings=meanings, _spellings={plain(key): key for key in reversed(meanings)})

    def _dropped(self, symbol: Symbol) -> Scope:
        gone = {symbol}
        for decomposition in self.decompositions:
            if not gone.isdisjoint(free_symbols(decomposition.matrix)):
                gone |= {decomposition.left, decomposition.middle, decomposition.right}
        scope = replace(self, givens=tuple(given for given in self.givens if gone.isdisjoint(free_symbols(given))))
        return scope._keeping({key: it for key, it in self._meanings.items() if gone.isdisjoint(free_symbols(it))})

    def _replaced(self, symbol: Symbol, value: Term) -> Scope:
        def changed(node: Any) -> Any:
            if symbol not in free_symbols(node):
                return node
            # Unlike `substitute`, this keeps the names that are defined through the symbol.
            return value if node is symbol else node.map(changed)

        def needs_symbol(node: Meaning | Statement) -> bool:
            return symbol in free_symbols(node) and any(_variable_in(part, symbol) for part in node.walk())

        kept = [given for given in self.givens if not needs_symbol(given)]
        for law in self.givens if self.random.isdisjoint(free_symbols(value)) else ():
            # A normal law needs a symbol. Its moments still show that something in the value is random.
            if isinstance(law, Normal) and law.variable is symbol:
                kept += eq(Expectation(symbol), law.mean), eq(Covariance(symbol, symbol), law.covariance)
        others = tuple(pair for pair in self.other_readings if not any(map(needs_symbol, pair[:2])))
        scope = replace(self, givens=tuple(kept), other_readings=others)
        return scope._keeping({k: it for k, it in self._meanings.items() if not needs_symbol(it)})._mapped(changed)

    def _mapped(self, change: Callable[[Any], Any]) -> Scope:
        meanings = {key: change(meaning) for key, meaning in self._meanings.items()}
        dependences = tuple(
            it._replace(term=change(it.term), symbols=frozenset(chain(*map(free_symbols, map(change, it.symbols)))))
            for it in self.dependences
        )
        givens = tuple(dict.fromkeys(map(change, self.givens)))
        counted = tuple((it if isinstance(it, str) else change(it), sizes) for it, sizes in self.counted_from_zero)
        others = tuple(it._replace(usual=change(it.usual), other=change(it.other)) for it in self.other_readings)
        return replace(
            self,
            givens=givens,
            _meanings=meanings,
            dependences=dependences,
            counted_from_zero=counted,
            other_readings=others,
        )

    def _with_equal_sizes(self, statement: Statement) -> Scope:
        """Shapes are compared letter by letter, so after n = d, or rank X = d, only one of the letters may remain."""
        if not isinstance(statement, Decomposition) and not (isinstance(statement, Relation) and statement.op == "="):
            return self
        ranks: dict[Term, Term] = {Rank(d.matrix): d.rank for d in self.decompositions if d.rank}
        for given in self.givens if ranks else (statement,):
            if isinstance(given, Relation) and given.op == "=":
                old, new = (ranks.get(side, side) for side in (given.lhs, given.rhs))
                if isinstance(old, Dimension) and isinstance(new, Dimension) and old is not new:
                    old, new = (new, old) if new in ranks.values() else (old, new)
                    return self._renamed({old.name: Size.letter(new.name)})
        return self

    def _renamed(self, values: Mapping[str, Size]) -> Scope:
        scope = self._mapped(lambda node: resized(node, values))
        trivial = [it for it in scope.givens if isinstance(it, Relation) and it.op == "=" and it.lhs is it.rhs]
        sizes = {letter: size.replaced(values) for letter, size in self.sizes.items()}
        return replace(scope.retract(*trivial), sizes=sizes)


@lru_cache(maxsize=256)
def _whole_number(letter: str, *, signed: bool) -> Size:
    """Size letters run from 1, so k is one of them less 1, or the difference of two."""
    if signed:
        return Size.letter(f"{letter}^+").minus(Size.letter(f"{letter}^-"))
    return Size.letter(f"({letter}+1)").minus(ONE)


def _key(name: str, meaning: Meaning) -> str:
    indexed = isinstance(meaning, Definition) and any(isinstance(slot, Index) for slot in meaning.parameters)
    return name + _FAMILY if indexed else name


def value_of(meaning: Meaning) -> Term:
    """A definition stands for its name, at its own parameters."""
    return meaning() if isinstance(meaning, Definition) else meaning


def shape_of(meaning: Meaning) -> Shape:
    return meaning.body.shape if isinstance(meaning, Definition) else meaning.shape


def _variable_in(node: object, symbol: Term) -> bool:
    """Whether the node has the symbol in a place that only a symbol can take."""
    if isinstance(node, Decomposition):
        return symbol in (node.left, node.middle, node.right)
    if isinstance(node, Independent | Definition):
        return symbol in (node.variables if isinstance(node, Independent) else node.parameters)
    return getattr(node, "variable", None) is symbol
