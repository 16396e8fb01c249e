"""What moves with the variable of a derivative, a limit, an optimum or a function.

| a given such as | has the effect that |
|---|---|
| w = (XᵀX + λI)⁻¹Xᵀy | w moves with λ. |
| (XᵀX + λI) w = Xᵀy | w moves with λ, since nothing else has the equation's shape. Nothing moves with w. |
| y = Xθ + ε, for noise ε | y is data, and stays where it is as θ moves. |
| XᵀX + λI = VΛVᵀ | the factors move with λ in a way that is not known. |
| none, for a symbol named w_λ | it moves with λ in a way that is not known. So does w_μ after μ = nλ. |
| ε ∼ N(0, λI) | the law of ε shifts with λ. |

Every other given that holds one of these symbols must be on the list in `harmless`.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ridgesym.close.data import is_data, looks_like_a_model, may_be_data, undecided_data
from ridgesym.close.equations import (
    Solution,
    as_definition,
    is_tie,
    linked,
    resolved,
    solved_for,
    squeezed,
)
from ridgesym.close.namesakes import namesakes
from ridgesym.close.randomness import Randomness, averaged_symbols
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    Column,
    Decomposition,
    Differential,
    Dimension,
    Entry,
    Fixed,
    Independent,
    Law,
    Node,
    Optimisation,
    Optimiser,
    Part,
    Product,
    Property,
    Relation,
    Statement,
    Symbol,
    Term,
    eq,
    free_symbols,
    gaps_in,
    is_nought,
    law_stated,
    laws,
    ranks_named,
    rational,
    remembered,
    size_letters,
    substitute,
    unfold,
    unquantified,
)
from ridgesym.terms.opaque import atoms_at_rest, atoms_in, may_depend


@dataclass
class Motion:
    """What happens as some variables move."""

    variables: tuple[Symbol, ...]
    values: dict[Symbol, Term] = field(default_factory=dict)
    """The symbols that move in a known way, each in terms of the variables and of the others."""
    divisors: dict[Symbol, tuple[Term, ...]] = field(default_factory=dict)
    """What must be invertible for each of those values to be the only one."""
    loose: set[Symbol] = field(default_factory=set)
    """The symbols that may move in a way that is not known."""
    bound_outside: list[Symbol] = field(default_factory=list)
    """Those that would move, but are the variables of operators further out."""
    ranks: set[Dimension] = field(default_factory=set)
    """The letters that stand for the rank of something that moves."""
    spent: list[Statement] = field(default_factory=list)
    """The givens that say how something moves, and so do not confine the variables."""
    undecided: Unsettled | None = None
    """Set if one of the values may as well be data."""

    @property
    def moving(self) -> set[Symbol]:
        return {*self.variables, *self.values, *self.loose}

    def reaches(self, node: Node) -> bool:
        has_rank = any(rank.name in size_letters(node) for rank in self.ranks)
        return has_rank or not self.moving.isdisjoint(free_symbols(node))

    def is_all_that_stands_in(self, node: Statement | Term) -> bool:
        """Whether it speaks of the variables and their sizes alone, once the known values are put in."""
        meant = substitute(unfold(node), resolved(self.values))
        own = {letter for variable in self.variables for letter in size_letters(variable)}
        is_alone = set(free_symbols(meant)) <= {*self.variables} and own.issuperset(size_letters(meant))
        return is_alone and not atoms_at_rest(meant, self.moving)


class Ties:
    """The givens, as they bear on variables that move."""

    def __init__(self, givens: Sequence[Statement], randomness: Randomness) -> None:
        self.givens, self.randomness = givens, randomness

    @cached_property
    def laws(self) -> dict[Symbol, Law]:
        return laws(self.givens)

    @cached_property
    def models(self) -> dict[Statement, Solution]:
        return dict(self.randomness.models)

    @cached_property
    def _symbols(self) -> set[Symbol]:
        return {symbol for given in self.givens for symbol in free_symbols(given)}

    @cached_property
    def with_implied_equations(self) -> list[Statement]:
        """The givens, and the equation c = t that E[a] = t and E[a] = c make together, or c ≤ t and t ≤ c do."""
        stated = filter(None, map(law_stated, self.givens))
        pairs = (pair for symbol, law in stated for pair in zip(law[:2], self.laws[symbol][:2], strict=True))
        equal = (eq(later, first) for later, first in pairs if later and first and later is not first)
        return [*self.givens, *equal, *squeezed(self.givens)]

    def gaps(self, given: Statement, motion: Motion) -> list[Term | Statement]:
        """The parts of a given that may cease to exist in this motion, of which no condition warns."""
        return list(gaps_in(given, motion.moving, self.is_symmetric))

    def is_symmetric(self, matrix: Term) -> bool:
        for given in map(unfold, self.givens):
            match given:
                case Property(stated, "symmetric") | Decomposition("eigendecomposition", stated) if stated is matrix:
                    return True
                case Relation(stated, ">" | ">=", bound) if stated is matrix and is_nought(bound):
                    return True
        return eq(matrix, matrix.T) in self.givens or eq(matrix.T, matrix) in self.givens

    def motion(
        self,
        variables: tuple[Symbol, ...],
        shown: Collection[Symbol],
        bound: Collection[Symbol],
        *,
        with_data: bool,
        confining: bool,
    ) -> Motion:
        """For a body in which the symbols `shown` stand. `confining` is for an optimum."""
        motion = Motion(variables)
        ties = [tie for tie in self.with_implied_equations if is_tie(tie) and not speaks_of_a_point(tie, variables)]
        if with_data:
            motion.spent += [
                tie for tie in ties if (model := self._definition(tie)) and is_data(model.value, self.laws)
            ]
        pending = [tie for tie in ties if tie not in motion.spent]
        while reached := self._reached(motion, pending, shown):
            definitions = ((tie, self._definition(tie)) for tie in reached)
            new = (pair for pair in definitions if pair[1] and pair[1].symbol not in motion.moving)
            tie, solution = next(new, (reached[0], None))
            pending.remove(tie)
            motion.ranks.update(ranks_named(tie))
            if isinstance(parts := unquantified(tie), Decomposition):
                if motion.moving.isdisjoint(factors := (parts.left, parts.middle, parts.right)):
                    motion.spent.append(tie)
                    motion.loose.update(factors)
            elif solution := solution or _implicit(tie, motion, set(shown), confining=confining):
                motion.spent.append(tie)
                symbol, value, divisors = solution
                if symbol not in bound:
                    motion.divisors[symbol], motion.values[symbol] = divisors, value
                else:
                    motion.bound_outside.append(symbol)
                is_shown = symbol in shown and any(variable in shown for variable in variables)
                if is_shown and (may_be_data(value, self.laws) or looks_like_a_model(value)):
                    motion.undecided = undecided_data(symbol, variables[0])
        resolved(motion.values)  # Refuses a circle.
        return motion

    def _reached(self, motion: Motion, pending: Sequence[Statement], shown: Collection[Symbol]) -> list[Statement]:
        """The pending ties that hold what moves. Once there is none, what is named after that moves too."""
        while not (reached := list(filter(motion.reaches, pending))):
            named = namesakes({*motion.moving, *motion.ranks}, self._symbols.union(shown)) - motion.moving
            if not named:
                break
            motion.loose |= named
        return reached

    def _definition(self, tie: Statement) -> Solution | None:
        """As it is written, unless the noise decides otherwise: if y has the law, y = Xθ + ε defines ε."""
        written, model = _written_definition(tie), self.models.get(unfold(tie))
        return written if model is None or (written and written.symbol is model.symbol) else model

    def require_known(self, motion: Motion, node: Node, apart_from: Collection[Statement] = ()) -> None:
        """Raises Unsettled if the node, with the known values put in, still holds something that may move."""
        for symbol in free_symbols(node):
            if symbol in motion.loose and namesakes(motion.moving, [symbol]):
                raise Unsettled(f"nothing says how ${symbol}$ depends on ${motion.variables[0]}$")
            if symbol in motion.loose:
                raise Unsettled(f"a given ties ${symbol}$ to ${motion.variables[0]}$, but does not say how it moves")
        for rank in (rank for rank in motion.ranks if rank.name in size_letters(node)):
            raise Unsettled(f"a given ties ${rank}$ to ${motion.variables[0]}$, but does not say how it moves")
        # An atom such as P(a > 0) may be a mean in disguise.
        at_rest = (atom for atom in atoms_in(node) if not may_depend(atom, motion.moving))
        hidden = (symbol for atom in at_rest for symbol in free_symbols(atom))
        if averaged := [symbol for symbol in (*averaged_symbols(node), *hidden) if symbol in self.randomness.symbols]:
            free = [given for given in self.givens if given not in apart_from]
            shifted = self.with_shifted_laws(motion, free)
            if changed := [each for each in averaged if each in shifted]:
                raise Unsettled(f"the law of ${changed[0]}$ changes with ${motion.variables[0]}$")

    def with_shifted_laws(self, motion: Motion, givens: Sequence[Statement]) -> set[Symbol]:
        """The random symbols whose law may change: a after E[a] = t, and then b after E[b] = E[a] or b ≥ a."""
        random = set(self.randomness.symbols)
        binding = [given for given in givens if not isinstance(given, Independent) and given not in motion.spent]
        binding = [given for given in binding if unfold(given) not in self.models]
        shifted = {symbol for given in filter(motion.reaches, binding) for symbol in free_symbols(given)}
        return linked(shifted & random, (random.intersection(free_symbols(given)) for given in binding))

    def confining(self, motion: Motion) -> list[Statement]:
        """The givens that restrict where the variables may move."""
        return [
            given
            for given in filter(motion.reaches, self.with_implied_equations)
            if not (law_stated(given) or isinstance(given, Independent | Fixed) or given in motion.spent)
            and not speaks_of_a_point(given, motion.variables)
        ]


def _implicit(tie: Statement, motion: Motion, shown: set[Symbol], *, confining: bool) -> Solution | None:
    """For the one symbol at rest that has the equation's shape, unless the equation may only confine the variable."""
    if not isinstance(tie, Relation) or not motion.loose.isdisjoint(free_symbols(tie)):
        return None
    others = [symbol for symbol in free_symbols(tie) if symbol not in motion.moving]
    alike = [symbol for symbol in others if symbol.shape == tie.lhs.shape]
    # In u₁ = ty, the column may follow t as well as y may.
    parts = (it for it in unfold(tie).walk() if isinstance(it, Part | Column | Entry) and not motion.reaches(it))
    if len(alike) != 1 or any(tie.lhs.shape in (it.shape, it.shape.transposed) for it in parts):
        return None
    if shown.isdisjoint(motion.moving):
        follows = alike[0] in shown or shown.isdisjoint(others)
    else:
        follows = any(variable.is_scalar for variable in motion.variables) and (alike[0] in shown or not confining)
        follows = follows and not _locates_a_point(tie, motion.variables, others)
    return solved_for(alike[0], tie) if follows else None


def _locates_a_point(tie: Relation, variables: Sequence[Symbol], others: Sequence[Symbol]) -> bool:
    """Whether it says where a variable stands, as λ c = ‖θ‖² may, and singles out no symbol to follow it."""
    if not (others[1:] and tie.lhs.is_scalar and any(variable.is_scalar for variable in variables)):
        return False
    solutions = (solved_for(symbol, tie) for symbol in others)
    return not any(each and not each.divisors for each in solutions)


def operators_over(given: Statement, variables: Collection[Symbol]) -> list[Differential | Optimisation]:
    """Those by which a given such as ∇J(w) = 0 or J(w) ≤ min J singles out values of w. g = ∇J(w) defines g instead."""
    if (defined := _written_definition(given)) and defined.symbol not in variables:
        return []
    operators = (each for each in _operators_in(given) if is_tie(given) or isinstance(each, Optimisation))
    return [operator for operator in operators if operator.variable in variables]


def speaks_of_a_point(given: Statement, variables: Collection[Symbol]) -> bool:
    """Whether it only singles out values of the variables. A g = ∇J(w) ties the symbols beside its operator to w."""
    operators = operators_over(given, variables)
    own = {*operators, *(each.body for each in operators if isinstance(each, Optimisation))}
    # The least value is no value of the variable, so t = min J ties t to what J holds.
    points = variables if any(isinstance(each, Differential | Optimiser) for each in operators) else ()
    beside = {*free_symbols(given)}.difference(variables, *map(free_symbols, operators))

    def ties_another(node: Node) -> bool:
        if node in own:
            return False
        if isinstance(node, Symbol):
            return node not in points
        # In ∇J(w) = -λw, the number λ cannot take up the motion of a vector.
        arrays = [it for it in node.factors if not it.is_scalar] if isinstance(node, Product) else []
        is_multiple = len(arrays) == 1 and (arrays[0] in own or arrays[0] in points) and len(beside) <= 1
        return not is_multiple and any(map(ties_another, node.children))

    return bool(operators) and not (is_tie(given) and ties_another(unfold(given)))


@remembered
def _written_definition(given: Statement) -> Solution | None:
    """Of the symbol on the left, or of the one that an operator's value is set against, as g is in ∇J(w) = 2g."""
    if (defined := as_definition(given)) or not is_tie(given) or not _operators_in(given):
        return defined
    inside = {symbol for operator in _operators_in(given) for symbol in (operator.variable, *free_symbols(operator))}
    tried = (solved_for(symbol, given) for symbol in free_symbols(given) if symbol not in inside)
    solutions = [each for each in tried if each and all(map(rational, each.divisors))]
    return solutions[0] if len(solutions) == 1 else None


@remembered
def _operators_in(given: Statement) -> tuple[Differential | Optimisation, ...]:
    return tuple(node for node in unfold(given).walk() if isinstance(node, Differential | Optimisation))
