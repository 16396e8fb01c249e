"""Opaque atoms: unknown functions, and the pieces of a formula that cannot be read.

An atom is its spelling, with the known names in it as its arguments. So f(xᵢ) and f(xⱼ) are two values of one function,
and putting a value in for x reaches into both. Its shape is declared, or else taken from its place.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from ridgesym.read.formula.errors import Misfit, Unreadable
from ridgesym.read.formula.meaning.attempt import Attempt
from ridgesym.read.formula.meaning.indices import from_one, is_index_letter, place
from ridgesym.read.formula.meaning.scope import UnknownFunction, shape_of
from ridgesym.read.formula.meaning.sizing import is_hole
from ridgesym.read.formula.meaning.symbols import known
from ridgesym.read.formula.meaning.varied import varied_letters
from ridgesym.read.formula.names import capitalised, is_bold, is_capital, plain
from ridgesym.read.formula.queries import factors_of, is_transposition, letter_of, under_scripts
from ridgesym.read.formula.syntax import (
    Applied,
    Call,
    Expr,
    Fenced,
    Indexed,
    Name,
    Operator,
    Raised,
    Related,
    Script,
    remembered,
)
from ridgesym.read.formula.writing import Writer, spelling
from ridgesym.terms import (
    ONE,
    SCALAR,
    Index,
    Named,
    Opaque,
    Shape,
    ShapeError,
    Symbol,
    Term,
    free_symbols,
    free_variables,
    size_letters,
)

_OF_MATRICES = ("tr", "det", "rank", "cond")


def unknown_function(attempt: Attempt, name: Name) -> UnknownFunction | None:
    """What the scope says of a function of this name, or of the family that it belongs to."""
    functions = attempt.scope.functions
    if not functions or plain(name.text) in attempt.bound:
        return None
    return functions.get(plain(name.text)) or functions.get(plain(name.bare))


def unknown_call(attempt: Attempt, call: Call, shape: Shape | None = None) -> Term:
    """An unknown function at its arguments, or with none."""
    if (at := _place_in_a_vector(attempt, call.name)) is not None:
        whole = unknown_call(attempt, replace(call, name=replace(call.name, sub=None)))
        if whole.is_scalar or not attempt.holes.fit(whole.shape.cols, ONE):
            raise ShapeError(f"{call.name.bare} has entries, so it is a column and not {whole.shape}")
        return attempt.holes.settled(whole)[from_one(attempt, at, attempt.holes.size(whole.shape.rows))]
    declared = unknown_function(attempt, call.name) or UnknownFunction(shape, fixed=False)
    template = _Template(attempt, call)
    head = template.head(call.name)
    given = rf" \mid {template.values(call.given)}" if call.given else ""
    bracket = f"({template.values(call.arguments)}{given})" if call.arguments else ""
    shape = declared.shape or _shape_of_call(attempt, call, template.shapes)
    is_turned = call.primes == 1 and shape != SCALAR
    if is_turned and not varied_letters(attempt).isdisjoint(map(letter_of, call.arguments)):
        raise Unreadable("this prime may be a derivative or a transpose", call.span)
    text = head + "'" * (0 if is_turned else call.primes) + bracket
    atom = attempt.holes.settled(Opaque(text, template.all_arguments(), shape, declared.fixed))
    return atom.T if is_turned else atom


def _place_in_a_vector(attempt: Attempt, name: Name) -> Term | None:
    """The j of φⱼ(x), if the step writes φ(x) as a vector. Otherwise each φⱼ is a function of its own."""
    if name.sub is None or name.sub.content is None:
        return None
    is_vector = any(plain(name.bare) in _no_scalars(side) for side in attempt.sides)
    return place(attempt, name.sub.content) if is_vector else None


def unread_piece(attempt: Attempt, expr: Expr, shape: Shape | None = None, *, fixed: bool = False) -> Term:
    template = _Template(attempt, expr)
    text = template.writer.text(expr)
    if shape is None:
        of_scalars = all(argument.is_scalar for argument in template.arguments) and not template.has_bold
        is_gradient = isinstance(expr, Applied) and expr.operator.name == "nabla"
        is_scalar = not is_gradient and (of_scalars or isinstance(expr, Fenced) or _is_a_norm(expr))
        kinds = ("scalar", "any") if is_scalar else ("any", "scalar")
        shape = _shape_from_place(attempt, spelling(expr), kinds)
    return attempt.holes.settled(Opaque(text, template.all_arguments(), shape, fixed))


def slice_of(attempt: Attempt, name: Name) -> Term | None:
    """A run of entries, rows or columns of a known whole, as an atom that moves with it."""
    found = known(attempt, name)
    wholes = (replace(name, stem=stem, sub=None) for stem in (name.stem, capitalised(name.stem)))
    whole = next((it for it in wholes if attempt.meaning(it.text) is not None), None)
    if whole is None or name.sub is None:
        return None
    if not isinstance(found, Symbol | None):
        # Only a matrix has whole rows and columns, so beside a vector x, x_{:k} is no column of X.
        vector = attempt.meaning(name.bare)
        if isinstance(found, Named) or "," in name.sub.text or vector is None or not shape_of(vector).is_vector:
            return found
        found = None
    require_opaque(attempt, "a slice is not known", name)
    return unread_piece(attempt, Indexed(name.span, whole, name.sub), found.shape if found else None)


def _is_a_norm(expr: Expr) -> bool:
    core = under_scripts(expr)
    return isinstance(core, Fenced) and core.opener in ("|", r"\|", r"\langle")


def require_opaque(attempt: Attempt, reason: str, expr: Expr) -> None:
    if not attempt.scope.allows_opaque:
        raise Unreadable(reason, expr.span)


def _shape_of_call(attempt: Attempt, call: Call, shapes: Mapping[Expr, Shape]) -> Shape:
    """A scalar, unless the step writes it as none, it is of square matrices, or only another shape fits."""
    name = call.name
    arrays = [shape for it in call.arguments if (shape := shapes.get(it, SCALAR)) != SCALAR]
    if len(set(arrays)) == 1 and arrays[0].is_square and not attempt.falls_back(("atom", name.text, "f(A)")):
        return arrays[0]
    kinds: tuple[str, ...] = ("any",) if is_capital(name.stem) else ("column", "any")
    marked = any(plain(name.text) in _no_scalars(side) for side in attempt.sides)
    return _shape_from_place(
        attempt, plain(name.bare) + "_" * bool(name.sub), (*kinds, "scalar") if marked else ("scalar", *kinds)
    )


@remembered
def _no_scalars(side: Expr) -> set[str]:
    """The functions that are bold or transposed, or stand first in a norm, an inner product or a trace."""
    heads: list[Expr] = []
    for node in side.walk():
        items = factors_of(node)
        heads += [node] if isinstance(node, Name) and is_bold(node.stem) else []
        for row, head, bracket in zip(items, items[1:], items[2:], strict=False):
            is_row = isinstance(row, Raised) and is_transposition(row.exponent) and isinstance(row.base, Name)
            heads += [head] if is_row and isinstance(bracket, Fenced) else []
        for head, following in pairwise(items):
            if any(isinstance(it, Raised) and is_transposition(it.exponent) for it in (head, following)):
                heads += [head] if isinstance(under_scripts(following), Fenced) else []
            if isinstance(head, Operator) and head.name in _OF_MATRICES and isinstance(following, Fenced):
                heads += factors_of(following.body)
        if isinstance(node, Fenced) and node.opener in (r"\|", r"\langle"):
            heads += [factors_of(it)[0] for it in getattr(node.body, "items", ()) if len(factors_of(it)) == 2]
            heads += factors_of(node.body)[:1] if len(factors_of(node.body)) == 2 else ()
    return {plain(core.text) for head in heads if isinstance(core := under_scripts(head), Name)}


def _shape_from_place(attempt: Attempt, key: str, kinds: Sequence[str]) -> Shape:
    option = attempt.choose(("atom", key), len(kinds), only_if_needed=True)
    if key not in attempt.atom_shapes:
        kind, new = kinds[option], attempt.holes.new
        attempt.atom_shapes[key] = SCALAR if kind == "scalar" else Shape(new(), ONE if kind == "column" else new())
    return attempt.atom_shapes[key]


@contextmanager
def _tentatively(attempt: Attempt) -> Iterator[None]:
    """Inside an atom, a name that nothing declares is mere text."""
    outer = attempt.unknown, attempt.doubts, attempt.stand_ins, attempt.inferring
    attempt.unknown, attempt.doubts, attempt.stand_ins, attempt.inferring = {}, {}, {}, False
    try:
        yield
    finally:
        attempt.unknown, attempt.doubts, attempt.stand_ins, attempt.inferring = outer
        attempt.failed_at = None


class _Template:
    """Writes a piece with #1, #2, … for the terms in it."""

    def __init__(self, attempt: Attempt, piece: Expr) -> None:
        self.attempt = attempt
        self.arguments: list[Term] = []
        self.shapes: dict[Expr, Shape] = {}
        """Of the values that could be read."""
        self.writer = Writer(self._known)
        self.has_bold = False
        self._piece = piece
        self._own_indices = {letter for node in piece.walk() for letter in _indices_bound_by(node)}

    def all_arguments(self) -> tuple[Term, ...]:
        """With any index or bound variable that the piece mentions in a place that is mere text, such as a label."""
        attempt, shown = self.attempt, {it for argument in self.arguments for it in free_variables(argument)}
        in_words = _letters_in_words(self._piece)
        letters = list(dict.fromkeys((*_letters_of(self._piece), *in_words)))
        free = [
            Index(it) for it in letters if it in ("i", "j") and it not in self._own_indices and it not in attempt.bound
        ]
        variables = [*(variable for letter, variable in attempt.bound.items() if letter in letters), *free]
        spoken = (self._meaning(Name(self._piece.span, it)) for it in in_words if it not in attempt.bound)
        return (*self.arguments, *(it for it in (*variables, *filter(None, spoken)) if it not in shown))

    def head(self, name: Name) -> str:
        """The name of a function. Only the indices in its scripts are terms."""
        label = self._known(Name(name.span, name.label[1:-1])) if name.label.startswith("(") else None
        above = f"^{{({label})}}" if label else f"^{{{name.label}}}" if name.label else ""
        return plain(name.stem) + self.writer.subscript(name.sub) + above

    def values(self, arguments: Sequence[Expr]) -> str:
        return ", ".join(self._value(argument) or self.writer.text(argument) for argument in arguments)

    def _value(self, expr: Expr) -> str | None:
        attempt, holes = self.attempt, self.attempt.holes.count
        with _tentatively(attempt):
            try:
                term = attempt.holes.final(attempt.term(expr))
            except Unreadable:
                return None
            except Misfit:
                if attempt.doubts:
                    return None
                raise
            is_open = attempt.holes.count > holes and any(map(is_hole, size_letters(term)))
            if attempt.unknown or is_open:
                return None
            self.shapes[expr] = term.shape
            return self._place_of(term)

    def _known(self, expr: Expr) -> str | None:
        if not isinstance(expr, Name):
            return None
        self.has_bold |= is_bold(expr.stem)
        letter = letter_of(expr)
        if letter in self._own_indices:
            return letter
        if letter and is_index_letter(self.attempt, letter):
            return self._place_of(self.attempt.bound.get(letter, Index(letter)))
        term = self._meaning(expr)
        if term is None:
            whole = self._meaning(replace(expr, sub=None)) if expr.sub else None
            return self.head(expr) if whole is None else f"{{{self._place_of(whole)}}}{self.writer.subscript(expr.sub)}"
        if expr.sub and expr.sub.content and not self._own_indices.isdisjoint(map(letter_of, expr.sub.content.walk())):
            for symbol in free_symbols(term):
                self._place_of(symbol)
            return self.head(expr)
        return self._place_of(term)

    def _meaning(self, name: Name) -> Term | None:
        holes = self.attempt.holes.count
        with _tentatively(self.attempt):
            try:
                term = known(self.attempt, name)
            except (Unreadable, ShapeError):
                return None
            return None if self.attempt.unknown or self.attempt.holes.count > holes else term

    def _place_of(self, term: Term) -> str:
        self.arguments.append(term)
        return f"#{len(self.arguments)}"


@remembered
def _letters_of(piece: Expr) -> list[str]:
    """Every letter in a piece, however deep in its scripts. Words have none."""
    text = re.sub(r"\\(?:text|mathrm|mathtt|operatorname|begin|end)\{[^{}]*\}", "", plain(spelling(piece)))
    return list(dict.fromkeys(re.findall(r"(?:\\[A-Za-z]+|[A-Za-z])'*", text + text.replace("'", ""))))


@remembered
def _letters_in_words(piece: Expr) -> list[str]:
    """Those that stand alone in its words, as in "coin i" and "the ith coin", or in a formula among them."""
    words = re.findall(r"\\text\{((?:[^{}]|\{[^{}]*\})*)\}", spelling(piece))
    lone = re.findall(r"(\\[A-Za-z]+|(?<![A-Za-z.])[A-Za-z](?=(?:th)?(?![A-Za-z]|\.[a-z])))", " ".join(words))
    formulas = " ".join(piece.span.text.split("$")[1::2] if words else ())
    return list(dict.fromkeys((*lone, *re.findall(r"\\[A-Za-z]+|[A-Za-z]", formulas))))


def _indices_bound_by(node: Expr) -> list[str]:
    match node:
        case Operator(_, "sum" | "prod" | "mean" | "tabulate", Script(_, Expr() as content)):
            return [
                letter
                for it in (content.sides[0] if isinstance(content, Related) else content).walk()
                if (letter := letter_of(it))
            ]
    return []
