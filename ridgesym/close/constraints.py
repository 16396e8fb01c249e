"""The whole constraint of an optimum: what is written under it, and what the givens say of its variable."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from ridgesym.close.equations import as_definition, counts_in
from ridgesym.close.motion import Motion, Ties, operators_over
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    Add,
    Decomposition,
    Determinant,
    Diag,
    Differential,
    Dimension,
    Entry,
    ForAll,
    Identity,
    Index,
    MaxOver,
    MinOver,
    Neg,
    Optimisation,
    Optimiser,
    Power,
    Product,
    Property,
    Quotient,
    Relation,
    Statement,
    Symbol,
    Tabulate,
    Term,
    Transpose,
    as_term,
    conditions,
    eq,
    free_symbols,
    free_variables,
    fresh,
    is_nought,
    law_stated,
    ne,
    norm,
    rational,
    sum_over,
    unfold,
)


def givens_that_confine(ties: Ties, motion: Motion, optimum: Optimisation, statement: Statement) -> list[Statement]:
    """`statement` is the one in which the optimum stands."""
    variable, body, used = optimum.variable, optimum.body, free_symbols(statement)
    found = [*_implied_by_motion(ties, motion, optimum), *_implied_by_laws(ties, motion)]
    for symbol in motion.values:
        if symbol in used and symbol not in free_symbols(body) and symbol.is_scalar and not variable.is_scalar:
            raise Unsettled(f"it is not clear whether ${symbol}$ moves with ${variable}$ or confines it")
    for given in filter(motion.reaches, ties.givens):
        operators = operators_over(given, motion.variables)
        is_named = any(_keeps_the_optimiser(given, each, optimum) for each in operators)
        if operators and not is_named and not _names_the_optimiser(statement, variable):
            raise Unsettled(f"the given ${given}$ confines ${variable}$ in a way that an optimum cannot follow")
    for given in (each for each in ties.confining(motion) if not operators_over(each, motion.variables)):
        if not may_pin(given, variable):
            found.append(given)
        elif not _names_the_optimiser(statement, variable):
            if variable in used or not (variable.is_scalar and set(free_symbols(given)) <= {variable, *used}):
                raise Unsettled(
                    f"the given ${given}$ may fix ${variable}$, and yet an optimum is taken over ${variable}$"
                )
            found.append(given)
    for given in found:
        _require_no_gaps(given, ties, motion)
    return found


def _keeps_the_optimiser(given: Statement, operator: Differential | Optimisation, optimum: Optimisation) -> bool:
    """Whether it says that this very optimum is attained, or sets its slope to 0. Any other may be a constraint."""
    if isinstance(operator, Optimisation):
        beside = operator.variable if isinstance(operator, Optimiser) else operator.body
        is_attained = isinstance(given, Relation) and given.op in ("=", "<=", ">=")
        is_attained = is_attained and {*unfold(given).children} == {operator, beside}
        return is_attained and operator.fields == unfold(optimum).fields
    return operator.body is unfold(optimum.body) and all(
        it is operator or is_nought(it) for it in unfold(given).children
    )


def _implied_by_motion(ties: Ties, motion: Motion, optimum: Optimisation) -> Iterator[Statement]:
    """A given that says how something moves must still hold: b = √a needs a ≥ 0."""
    for given in filter(motion.reaches, motion.spent):
        match given:
            case Decomposition("eigendecomposition", matrix) if not stays_symmetric(unfold(matrix), ties, motion):
                yield eq(matrix, matrix.T)
            case Decomposition("compact SVD", matrix):
                if any(given.rank in counts_in(other) for other in ties.givens if _is_about_sizes(other)):
                    raise Unsettled(f"what the givens say of ${given.rank}$ may confine ${optimum.variable}$")
                yield ne(matrix, 0)
        # The conditions of a value that is put into the objective are the objective's own.
        if not ((defined := as_definition(given)) and defined.symbol in free_symbols(optimum.body)):
            _require_no_gaps(given, ties, motion)
            yield from filter(motion.reaches, conditions(given))


def _require_no_gaps(given: Statement, ties: Ties, motion: Motion) -> None:
    for gap in ties.gaps(given, motion):
        raise Unsettled(f"the given ${given}$ confines ${motion.variables[0]}$ to where ${gap}$ is defined")


def _is_about_sizes(given: Statement) -> bool:
    return isinstance(given, Relation) and not any(isinstance(part, Decomposition) for part in given.walk())


def stays_symmetric(matrix: Term, ties: Ties, motion: Motion) -> bool:
    """Whether each summand that moves is symmetric by its form, as λI and XᵀX/n are."""
    match matrix:
        case Add(parts):
            return all(stays_symmetric(part, ties, motion) for part in parts if motion.reaches(part))
        case Neg(inner) | Quotient(inner):
            return stays_symmetric(inner, ties, motion)
        case Product(parts):
            factors = [part for part in parts if not part.is_scalar and not isinstance(part, Identity)]
            factors = _inside_a_congruence(factors)
            return not factors[1:] and all(not motion.reaches(it) and ties.is_symmetric(it) for it in factors)
    return matrix.is_scalar or isinstance(matrix, Identity)


def _inside_a_congruence(factors: list[Term]) -> list[Term]:
    """The M of BᵀMB."""
    while factors[1:] and (factors[0] is Transpose(factors[-1]) or factors[-1] is Transpose(factors[0])):
        factors = factors[1:-1]
    return factors


def _implied_by_laws(ties: Ties, motion: Motion) -> Iterator[Statement]:
    """A law is defined, and its variance is not negative."""
    for given in filter(law_stated, ties.givens):
        _require_no_gaps(given, ties, motion)
    for law in ties.laws.values():
        for moment in filter(None, (law.mean, law.covariance)):
            yield from filter(motion.reaches, conditions(moment))
        if law.covariance and not keeps_its_sign(unfold(law.covariance), ties, motion):
            yield law.covariance >= 0


def keeps_its_sign(term: Term, ties: Ties, motion: Motion, positive: Collection[Term] = ()) -> bool:
    """Whether it rests, or is not negative wherever it moves. That x²v is not at x = 0 says nothing of v."""
    stated = (given for given in map(unfold, ties.givens) if isinstance(given, Relation) and not motion.reaches(given))
    bounds = ((it.lhs, it.rhs) if it.op[0] == ">" else (it.rhs, it.lhs) for it in stated if it.op[0] in "<>")
    signed = {high for high, low in bounds if is_nought(low) or (high.is_scalar and _is_not_negative(low, ()))}
    return not motion.reaches(term) or _is_not_negative(term, signed.union(positive))


def _is_not_negative(term: Term, signed: Collection[Term]) -> bool:
    """By its form, or as one of those that are `signed`. Of a matrix, that it is semidefinite."""
    if term in signed or isinstance(term, Identity | Dimension):
        return True
    match term:
        case Power(_, exponent) if term.is_scalar and rational(exponent) == 2:
            return True
        case Power(base, exponent) if rational(exponent) is not None:
            return _is_not_negative(base, signed)
        case Quotient(top, bottom):
            return bottom.is_scalar and _is_not_negative(top, signed) and _is_not_negative(bottom, signed)
        case Add(parts):
            return all(_is_not_negative(part, signed) for part in parts)
        case Product(parts):
            arrays = _inside_a_congruence([part for part in parts if not part.is_scalar])
            rest = (*arrays, *(part for part in parts if part.is_scalar))
            return not arrays[1:] and all(_is_not_negative(part, signed) for part in rest)
    return (value := rational(term)) is not None and value >= 0


def may_pin(given: Statement, variable: Symbol) -> bool:
    """Whether it has as many equations as the variable has entries, and is no mere property such as QᵀQ = I."""
    is_property = free_symbols(given) == (variable,) and not variable.is_scalar and not as_definition(given)
    return isinstance(given, Relation) and given.op == "=" and given.lhs.shape == variable.shape and not is_property


def _names_the_optimiser(statement: Statement, variable: Symbol) -> bool:
    """Whether it reads w = argmin over w, so that what fixes w speaks of the left side."""
    sides = unfold(statement).children
    return variable in sides and any(isinstance(side, Optimiser) and side.variable is variable for side in sides)


def as_relations(givens: Sequence[Statement], variable: Symbol) -> Iterator[Relation]:
    for given in givens:
        if (relation := _as_relation(given)) is None:
            raise Unsettled(f"the given ${given}$ confines ${variable}$ in a way that an optimum cannot follow")
        yield relation


def _as_relation(given: Statement) -> Relation | None:
    match given:
        case Relation():
            return given
        case Property(matrix, "symmetric"):
            return eq(matrix, matrix.T)
        case Property(matrix, "orthogonal"):
            return eq(matrix.T @ matrix, Identity(matrix.shape.rows))
        case Property(matrix, "invertible"):
            return ne(Determinant(matrix), 0)
        case Property(matrix, "diagonal"):
            index = fresh(Index("i"), set(free_variables(matrix)))
            return eq(matrix, Diag(Tabulate(Entry(matrix, index, index), index, matrix.shape.rows)))
        case ForAll(body, index, lower, upper) if (inner := _as_relation(body)) is not None:
            gap = inner.lhs - inner.rhs
            if inner.op == "=":
                return eq(sum_over(index, lower, upper, norm(gap, "F") ** 2), 0)
            if gap.is_scalar and inner.op != "!=" and lower is as_term(1):
                return Relation(
                    (MinOver if inner.op[0] == ">" else MaxOver)(gap, index, lower, upper), inner.op, as_term(0)
                )
    return None
