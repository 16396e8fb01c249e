"""Givens that make a symbol random."""

from __future__ import annotations

from collections.abc import Sequence

from ridgesym.read.formula.errors import UnknownNames, Unreadable
from ridgesym.read.formula.meaning.arithmetic import times_unit
from ridgesym.read.formula.meaning.declarations import new_name
from ridgesym.read.formula.meaning.densities import names_the_normal
from ridgesym.read.formula.meaning.folds import tabulated
from ridgesym.read.formula.meaning.ranges import Range, running
from ridgesym.read.formula.meaning.reader import Reader
from ridgesym.read.formula.meaning.readings import read_term, whole_term
from ridgesym.read.formula.meaning.scope import Dependence, Scope
from ridgesym.read.formula.meaning.search import first_reading
from ridgesym.read.formula.meaning.sizing import has_hole
from ridgesym.read.formula.queries import factors_of, listed, subscript_letters
from ridgesym.read.formula.syntax import Expr, Fenced, Name, Related
from ridgesym.terms import (
    ONE,
    SCALAR,
    Block,
    Covariance,
    Definition,
    Diag,
    Entry,
    Expectation,
    ForAll,
    Index,
    Law,
    Normal,
    Product,
    Relation,
    Shape,
    ShapeError,
    Size,
    Statement,
    Symbol,
    Term,
    Transpose,
    Unvec,
    Vec,
    Zero,
    as_term,
    block,
    conditions,
    eq,
    free_symbols,
    free_variables,
    has_moments,
    law_stated,
    laws,
    rational,
    size_of,
    size_term,
    unquantified,
    zeros,
)


def makes_random(left: Term, right: Term, scope: Scope) -> bool:
    """Whether this is like y = Xθ + ε for a fixed y, which only a definition can say."""
    fixed = isinstance(left, Symbol) and left not in scope.random
    # An equation with a root in it also confines the noise, which an unused definition would not.
    confines = any(isinstance(it, Relation) and it.op != "!=" for it in map(unquantified, conditions(right)))
    return fixed and not scope.random.isdisjoint(free_symbols(right)) and not (has_moments(right) or confines)


def as_law(statement: Statement, scope: Scope) -> Statement:
    """E[εᵢ] = 0 and E[εεᵀ] = σ²I in the form that makes ε random."""
    match statement:
        case ForAll(Relation(Expectation(Entry(Symbol() as z, Index(), _)), "=", mean), _, lower, upper) if rational(
            mean
        ) == 0 and (size_of(lower), size_of(upper), ONE) == (ONE, *z.shape):
            return eq(Expectation(z), 0)
        case Relation(Expectation(Product((Symbol() as z, Transpose(other)))), "=", second) if other is z:
            if centre := laws(scope.givens).get(z, Law()).mean:
                return eq(Covariance(z, z), second if isinstance(centre, Zero) else second - centre @ centre.T)
        case Relation(value, "=", Expectation(Symbol()) | Covariance(Symbol(), _) as moment) if not has_moments(value):
            return eq(moment, value)
    return statement


def distributed(item: Expr, law: Expr, scope: Scope) -> Scope:
    """The scope with a symbol, or each entry of a vector, distributed as N(mean, covariance) or (mean, covariance)."""
    if isinstance(item, Fenced) and item.condition:
        return _given(item, item.condition, law, scope)
    *family, bracket = factors_of(law)
    arguments = listed(bracket.body) if isinstance(bracket, Fenced) else ()
    gaussian = len(family) == 1 and isinstance(family[0], Name) and names_the_normal(family[0])
    openers = ("(", "[") if gaussian else ("(",) if not family else ()
    if len(arguments) != 2 or not (isinstance(bracket, Fenced) and bracket.opener in openers):
        raise Unreadable("of distributions, only N(mean, covariance) and (mean, covariance) are known", law.span)
    if name := new_name(item, scope):
        scope = scope.declare(name.text, Shape(_length(name, arguments, scope), ONE))
    term = read_term(item, scope)
    if parts := _parts(term, scope):
        scope, term = _as_one_symbol(term, parts, scope)
    variable = term.matrix if isinstance(term, Entry) and isinstance(term.row, Index) else term
    if not isinstance(variable, Symbol) or (variable is not term and variable.shape.cols != ONE):
        raise Unreadable("only a declared symbol can be given a distribution", item.span)
    shapes = variable.shape, Shape(variable.shape.rows, variable.shape.rows)
    for argument, shape in zip(arguments, shapes, strict=True):
        if variable is term and (name := new_name(argument, scope)):
            scope = scope.declare(name.text, shape)
    index = term.row if isinstance(term, Entry) else None
    mean = _moment(arguments[0], shapes[0], index, scope)
    covariance = _moment(arguments[1], shapes[1], index, scope)
    if gaussian:
        return scope.assume(Normal(variable, mean, covariance))
    scope = scope.knowing_more_of([] if variable is term else [variable])
    return scope.assume(eq(Expectation(variable), mean), eq(Covariance(variable, variable), covariance))


def _given(item: Fenced, condition: Expr, law: Expr, scope: Scope) -> Scope:
    """A law under a condition. If that is random, the law is the same at every value of it, or shows it in its mean."""
    events = (it for it in listed(condition) if isinstance(it, Related))
    if any(it.kinds != ("=",) or not all(isinstance(side, Name) for side in it.sides) for it in events):
        raise Unreadable("a distribution that holds only in one event is not known", item.span)
    after = distributed(item.body, law, scope)
    stated, named = [given for given in after.givens if given not in scope.givens], symbols_listed(condition, scope)
    known = [scope.find(node.text) for node in condition.walk() if isinstance(node, Name)]
    random = {symbol for meaning in filter(None, known) for symbol in free_symbols(meaning)} & scope.random
    # Should a symbol of an event be called random later, this was not the plain law.
    if partial := frozenset(symbol for meaning in filter(None, known) for symbol in free_symbols(meaning)) - named:
        after = after.remembering(Dependence(it, partial, may_move="freely") for it in laws(stated))
    if random <= named and are_constant_laws(stated, named, scope):
        return after.assume_given(named, *stated)
    match stated:
        case _ if not random:
            return after
        case [Normal(symbol, mean, _)] if symbol not in scope.random and random <= named:
            if scope.random.intersection(free_symbols(mean)) == random:
                return after
    raise Unreadable("a distribution that is conditional on something random is not known", item.span)


def symbols_listed(condition: Expr, scope: Scope) -> frozenset[Symbol]:
    meanings = (scope.find(item.text) for item in listed(condition) if isinstance(item, Name))
    return frozenset(meaning for meaning in meanings if isinstance(meaning, Symbol))


def are_constant_laws(statements: Sequence[Statement], condition: frozenset[Symbol], scope: Scope) -> bool:
    """Whether each is a law that holds nothing random but its own symbol, and nothing of the condition."""
    return bool(statements) and all(
        (stated := law_stated(each))
        and condition.isdisjoint(free_symbols(each))
        and scope.random.intersection(free_symbols(each)) <= {stated[0]}
        for each in statements
    )


def _parts(term: Term, scope: Scope) -> list[Symbol]:
    """The symbols that are stacked in a column of blocks or in a vec, if they differ and none has a law yet."""
    is_stack = isinstance(term, Block | Vec) and term.shape.cols == ONE
    parts = [part for part in term.children if isinstance(part, Symbol) and part not in scope.random]
    return parts if is_stack and len(set(parts)) == len(term.children) else []


def _as_one_symbol(stack: Term, parts: Sequence[Symbol], scope: Scope) -> tuple[Scope, Symbol]:
    """A symbol for the whole stack, with each of its parts defined as a piece of that."""
    whole = Symbol(str(stack), stack.shape)
    for part in parts:
        rows = part.shape.rows
        if isinstance(stack, Vec):
            piece: Term = Unvec(whole, part.shape)
        else:
            cells = [
                times_unit(as_term(1), Shape(rows, rows)) if it is part else zeros(rows, it.shape.rows) for it in parts
            ]
            piece = block(cells) @ whole
        scope = scope.define(Definition(part.name, (), piece))
    return scope, whole


def _length(name: Name, moments: Sequence[Expr], scope: Scope) -> Size:
    """Of a new symbol, by its moments."""
    rows = first_reading(lambda reader: [reader.term(it).shape.rows for it in moments], scope, name.span)
    longer = [size for size in rows if size != ONE and not has_hole(size)]
    if (not longer and has_hole(rows[1])) or "i" in subscript_letters(name):
        raise UnknownNames((name.text,), name.span)
    return longer[0] if longer else ONE


def _moment(expr: Expr, shape: Shape, index: Term | None, scope: Scope) -> Term:
    """The mean or the covariance of a whole vector, from that of its entry at an index if there is one."""

    def read(reader: Reader) -> Term:
        reader.sides = (expr,)
        if not isinstance(index, Index):
            return whole_term(reader, reader.fitted(expr, shape), expr.span)
        with running(reader, [Range(index.name, upper=size_term(shape.rows))]):
            term = reader.fitted(expr, SCALAR)
        if index in free_variables(term) and not term.is_scalar:
            raise ShapeError(f"an entry cannot have a {term.shape} mean or variance")
        return whole_term(reader, term, expr.span)

    term = first_reading(read, scope, expr.span)
    indices = [variable for variable in free_variables(term) if isinstance(variable, Index)]
    if not indices:
        return times_unit(term, shape) if term.is_scalar else term
    if indices != [index]:
        raise Unreadable("this distribution has an index that its variable lacks", expr.span)
    column = tabulated(term, indices[0], shape.rows)
    return column if shape.cols == ONE else Diag(column)
