"""Writes into each moment, derivative, limit, optimum and applied function what the givens mean for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeAlias

from ridgesym.close.constraints import as_relations, givens_that_confine
from ridgesym.close.counts import require_fixed_counts
from ridgesym.close.data import Observation, is_signal_plus_noise, undecided_data
from ridgesym.close.equations import counts_in, is_tie, linked
from ridgesym.close.gaussians import transported
from ridgesym.close.harmless import require_harmless_givens
from ridgesym.close.motion import Motion, Ties
from ridgesym.close.namesakes import namesakes
from ridgesym.close.randomness import averaged_symbols, operands
from ridgesym.close.refusal import Unsettled
from ridgesym.terms import (
    At,
    Claim,
    Covariance,
    Differential,
    Expectation,
    Independent,
    Limit,
    Named,
    Node,
    Normal,
    Optimisation,
    Relation,
    Statement,
    Symbol,
    Term,
    free_symbols,
    has_moments,
    invertibility,
    law_stated,
    outside_moments,
    ranks_named,
    remembered,
    size_letters,
    substitute,
    unfold,
)

Bound: TypeAlias = frozenset[Symbol]
"""The variables of the operators around a term. They are not the symbols of that name of which the givens speak."""


@remembered
def has_operators(node: Node) -> bool:
    """Whether anything in it could mean other than it seems to."""
    if isinstance(node, Named) and moved_parameters(node):
        return True
    is_operator = isinstance(node, Expectation | Covariance | Differential | At | Limit | Optimisation)
    return is_operator or any(map(has_operators, node.children))


def moved_parameters(name: Named) -> tuple[Symbol, ...]:
    pairs = zip(name.definition.parameters, name.arguments, strict=True)
    return tuple(slot for slot, argument in pairs if isinstance(slot, Symbol) and slot is not argument)


def varied_by(operator: Node) -> list[tuple[Symbol, Term]]:
    """Each variable that this very node moves, with the term in which it does."""
    if isinstance(operator, Differential | Limit | Optimisation | At):
        return [(operator.variable, operator.body)]
    if isinstance(operator, Named):
        return [(slot, operator.definition.body) for slot in moved_parameters(operator)]
    return []


@remembered
def _shown(node: Node) -> frozenset[Symbol]:
    """The symbols of an unfolded node, but for a variable that stands only below the bar of a derivative."""
    if not has_operators(node):
        return frozenset(free_symbols(node))
    children = (node.body,) if isinstance(node, Differential) else node.children
    return frozenset().union(*map(_shown, children)).intersection(free_symbols(node))


class _Moving(NamedTuple):
    """The body of an operator, with all that moves written in terms of its variables."""

    body: Term
    motion: Motion
    observation: Observation


class Rewriter:
    def __init__(
        self, ties: Ties, statement: Statement, split: Mapping[Term, Term], *, moments_only: bool = False
    ) -> None:
        """`split` has the symbols whose law has a random mean, each as that mean plus noise.

        `moments_only` is for a statement in which all that moves has been written out before.
        """
        self._split = split
        self.provisos: list[Statement] = []
        self.rivals: list[Claim] = []
        self._moments_only = moments_only
        self._ties, self._randomness, self._statement = ties, ties.randomness, statement
        self._done: dict[tuple[Node, Bound], Node] = {}
        self._numbers = count()

    def closed_statement(self, *, is_given: bool) -> Statement:
        """The law of an entangled symbol holds at each value of its parameters, so it proves no step like it."""
        stated = law_stated(self._statement)
        if is_given and stated and stated[0] in self._randomness.entangled and self._statement in self._ties.givens:
            return self._statement
        closed: Statement = self._closed(self._statement, frozenset())
        return closed

    def _closed(self, node: Any, bound: Bound) -> Any:
        """A node whose meaning is plain comes back as it is, with its defined names."""
        if not has_operators(node):
            return node
        if (node, bound) not in self._done:
            meant = self._rewritten(node, bound)
            self._done[node, bound] = node if unfold(meant) is unfold(node) else meant
        return self._done[node, bound]

    def _rewritten(self, node: Node, bound: Bound) -> Any:
        if isinstance(node, Named):
            is_moved = moved_parameters(node) and not self._moments_only
            return self._applied(node, bound) if is_moved else self._closed(node.body, bound)
        if isinstance(node, Differential | At | Limit | Optimisation) and not self._moments_only:
            return self._varied(node, bound)
        inner = node.map(lambda child: self._closed(child, bound))
        return self._averaged(inner, bound) if isinstance(inner, Expectation | Covariance) else inner

    def _averaged(self, moment: Term, bound: Bound) -> Term:
        used = set(free_symbols(moment)) - bound
        derived = {symbol: self._closed(value, bound) for symbol, value in self._randomness.derived if symbol in used}
        moment = substitute(moment, derived)
        moment = self._with_residual(moment, bound) if self._split else moment
        require_fixed_counts(moment, self._statement, self._ties)
        for symbol in averaged_symbols(moment) if self._randomness.entangled else ():
            if symbol in self._randomness.entangled and symbol not in bound:
                raise Unsettled(f"a given ties ${symbol}$ to the noise, so its distribution is not known")
        return moment

    def _with_residual(self, moment: Term, bound: Bound) -> Term:
        """By custom a residual is independent of all other noise, which no given can say."""
        random = set(averaged_symbols(moment)).intersection(self._randomness.symbols) - bound
        for symbol, value in self._split.items():
            if symbol in random:
                if not random <= {symbol, *free_symbols(value)}:
                    raise Unsettled(f"nothing says how ${symbol}$ depends on noise that its law does not show")
                return substitute(moment, {symbol: self._closed(value, bound)})
        return moment

    def _applied(self, name: Named, bound: Bound) -> Term:
        """A function at other arguments than its parameters is its body with those parameters moved."""
        slots = self._slots(name)
        # A random parameter stands for whatever is put in its place, as the estimator does in MSE(θ̂).
        varied = tuple(slot for slot in slots if slot not in self._randomness.symbols)
        for random in (slot for slot in slots if slot not in varied):
            self._require_shown(name, random)
        body, _, observation = self._moving(name.definition.body, varied, bound.union(slots), name)
        arguments = [self._closed(argument, bound) for argument in name.arguments]
        for operand in operands(unfold(body)):
            noise = [each for each in operand.symbols if each in self._randomness.symbols and each not in slots]
            for slot, argument in zip(name.definition.parameters, arguments, strict=True):
                if noise and slot in varied and slot in operand.symbols and self._randomness.is_random(argument):
                    raise Unsettled(f"it is not clear whether the mean in ${name}$ is also taken over ${argument}$")
        values: dict[Term, Term] = dict(zip(name.definition.parameters, arguments, strict=True))
        applied: Term = self._averaged_again(substitute(body, {**values, **observation.originals}), bound)
        return applied

    def _slots(self, name: Named) -> tuple[Symbol, ...]:
        """The moved parameters, and those that would follow them: after s = 2t, f(0, s) keeps s at its argument."""
        moved = moved_parameters(name)
        others = [it for it in name.definition.parameters if isinstance(it, Symbol) and it not in moved]
        if not others:
            return moved
        following = self._ties.motion(moved, (), (), with_data=False, confining=False).moving
        following.update([it for it, value in self._randomness.derived if following & {*free_symbols(value)}])
        return (*moved, *(it for it in others if it in following))

    def _require_shown(self, name: Named, slot: Symbol) -> None:
        """An argument replaces a random parameter only where it is written, so nothing else may rest on that."""
        body, random = name.definition.body, set(self._randomness.symbols)
        holding = (given for given in self._ties.givens if is_tie(given) or law_stated(given))
        tied = linked({slot}, (random.intersection(free_symbols(given)) for given in holding))
        own = {letter for it in name.definition.parameters for letter in size_letters(it)}
        has_others = {*free_symbols(body)} - {*name.definition.parameters} or {*size_letters(body)} - own
        for given in self._ties.givens if has_others else ():
            if _binds_another(given, tied, self._ties, is_lawless=slot not in self._ties.laws):
                raise Unsettled(f"it is not clear whether the given ${given}$ holds at each argument of ${name}$")
        others = [it for it in free_symbols(body) if it in random and it not in name.definition.parameters]
        hidden: list[Node] = [symbol for symbol in others if symbol in tied or namesakes(tied, [symbol])]
        # After μ := E[t], the name is meant for a number, which no argument changes.
        names = (it for it in body.walk() if isinstance(it, Named) and slot not in it.definition.parameters)
        averaged = {part for it in body.walk() if isinstance(it, Expectation | Covariance) for part in it.walk()}
        hidden += [
            it for it in names if slot in (free_symbols if it in averaged else averaged_symbols)(it.definition.body)
        ]
        if hidden:
            raise Unsettled(f"it is not clear whether ${hidden[0]}$ changes with the argument of ${name}$")

    def _averaged_again(self, node: Any, bound: Bound) -> Any:
        """An argument may have brought a derived symbol under a moment."""
        if not has_moments(node):
            return node
        if isinstance(node, Expectation | Covariance):
            return self._averaged(node, bound)
        return node.map(lambda child: self._averaged_again(child, bound))

    def _varied(self, operator: Differential | At | Limit | Optimisation, bound: Bound) -> Term:
        variable = operator.variable
        if variable in self._randomness.symbols and variable in averaged_symbols(operator.body):
            raise Unsettled(f"${variable}$ is random under a moment, so it cannot also be varied")
        inside = bound if isinstance(operator, Differential) else bound | {variable}
        moving = self._moving(operator.body, (variable,), inside, operator)
        match operator:
            case Optimisation(sense):
                moved: Term = type(operator)(sense, moving.body, variable, self._constraint(operator, moving, inside))
            case Limit(_, _, target, side):
                moved = Limit(moving.body, variable, self._closed(target, bound), side)
            case At(_, _, value):
                moved = At(moving.body, variable, self._closed(value, bound))
            case _:
                moved = type(operator)(moving.body, variable)
        # Where the data hold the variable too, substitution renames it, which is what keeps them still.
        return substitute(moved, moving.observation.originals)

    def _constraint(self, optimum: Optimisation, moving: _Moving, bound: Bound) -> tuple[Relation, ...]:
        variable, (_, motion, observation) = optimum.variable, moving
        confining = givens_that_confine(self._ties, motion, optimum, self._statement)
        limits = []
        for limit in (*optimum.subject_to, *as_relations(confining, variable)):
            limits.append(self._with_values(self._closed(observation.frozen(limit), bound), motion, bound))
            self._ties.require_known(motion, limits[-1], apart_from=confining)
        return tuple(dict.fromkeys(limits))

    def _moving(self, written: Term, variables: tuple[Symbol, ...], bound: Bound, operator: Term) -> _Moving:
        """Data stay still, unless nothing else would move: nobody asks how a constant varies."""
        observation = Observation(variables, self._ties.laws, next(self._numbers))
        for with_data in (False,) if isinstance(operator, Limit) else (True, False):
            body = self._closed(observation.frozen(written) if with_data else written, bound)
            confining = isinstance(operator, Optimisation)
            motion = self._ties.motion(variables, _shown(unfold(body)), bound, with_data=with_data, confining=confining)
            moved = self._with_values(body, motion, bound)
            if not _shown(unfold(moved)).isdisjoint(variables):
                break
        for symbol in () if isinstance(operator, Named) else motion.bound_outside:
            raise Unsettled(f"a given ties ${symbol}$ to ${variables[0]}$, and yet each is varied by itself")
        if with_data and not _is_alone(written) and (undecided := observation.undecided or motion.undecided):
            raise undecided
        if not with_data and isinstance(operator, Differential | Optimisation):
            self._require_no_lone_data(written, operator.variable, motion)
        settled = self._ties.confining(motion) if confining else []
        is_idle = _shown(unfold(moved)).isdisjoint(variables)
        # The laws and values would go into the body as they are written.
        is_plain = is_idle and not any(map(has_operators, (*motion.values.values(), *self._normal_laws())))
        if is_plain and not confining and (transport := transported(moved, self._ties, motion, observation.as_it_was)):
            moved, settled = transport.body, [transport.law]
            self.provisos += transport.provisos
        self._ties.require_known(motion, moved, apart_from=settled)
        self.rivals += require_harmless_givens(self._ties, motion, operator, moved)
        return _Moving(moved, motion, observation)

    def _normal_laws(self) -> list[Normal]:
        return [given for given in self._ties.givens if isinstance(given, Normal)]

    def _with_values(self, node: Any, motion: Motion, bound: Bound) -> Any:
        used = [symbol for symbol in free_symbols(node) if symbol in motion.values]
        divisors: Sequence[Term] = [divisor for symbol in used for divisor in motion.divisors[symbol]]
        self.provisos += [proviso for divisor in divisors for proviso in invertibility(self._closed(divisor, bound))]
        values = {symbol: self._closed(motion.values[symbol], bound) for symbol in used}
        return substitute(node, {symbol: self._with_values(value, motion, bound) for symbol, value in values.items()})

    def _require_no_lone_data(self, body: Term, variable: Symbol, motion: Motion) -> None:
        """∂y/∂θ after y = Xθ + ε is X to some, and 0 to those for whom y is data."""
        if not has_moments(body):
            names = {node: node.body for node in body.walk() if isinstance(node, Named)}
            symbols = {symbol: value for symbol, value in motion.values.items() if symbol in free_symbols(body)}
            for name, value in (*names.items(), *symbols.items()):
                if is_signal_plus_noise(value, variable, self._ties.laws) and not _moved_by_argument(name, variable):
                    raise undecided_data(name, variable)


def _binds_another(given: Statement, random: set[Symbol], ties: Ties, *, is_lawless: bool) -> bool:
    """Whether it sets a random parameter against a constant or a count. With no law, it may be a constant itself."""
    if random.isdisjoint(free_symbols(given)) or isinstance(given, Independent) or unfold(given) in ties.models:
        return False
    if (law_stated(given) or random.isdisjoint(outside_moments(given))) and not is_lawless:
        return False
    return bool({*outside_moments(given)} - random or counts_in(given) or ranks_named(given))


def _is_alone(body: Term) -> bool:
    """Whether the body is one name, which the operator must then be meant to look into."""
    return isinstance(body, Named | Symbol)


def _moved_by_argument(name: Term, variable: Symbol) -> bool:
    return isinstance(name, Named) and variable in name.arguments
