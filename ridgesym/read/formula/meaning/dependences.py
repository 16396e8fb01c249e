"""Terms that are read without something on which they depend, and the one check that this changes nothing.

E[y | x] is read as E[y], a series as its sum, and an iterate that no recursion defines as a symbol. Each is right only
while what it leaves out stays where it is, and is not random. The scope remembers them, so a name cannot hide one.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from ridgesym.close import (
    Unsettled,
    averaged_symbols,
    is_tie,
    linked,
    may_count_steps,
    moving_with,
    namesakes,
    recursions_in,
    stated_constants,
    varied_by,
)
from ridgesym.read.formula.meaning.attempt import Attempt, HiddenDependence
from ridgesym.read.formula.meaning.parameters import follows_a_count, require_free_parameters
from ridgesym.read.formula.meaning.scope import Dependence, Scope
from ridgesym.read.formula.queries import Head, letter_of
from ridgesym.read.spans import Span
from ridgesym.terms import (
    SCALAR,
    Claim,
    Column,
    Covariance,
    Decomposition,
    Differential,
    Expectation,
    Fixed,
    Fold,
    Identity,
    Index,
    Named,
    Node,
    Ones,
    Part,
    Statement,
    Symbol,
    Term,
    eq,
    free_symbols,
    has_moments,
    law_stated,
    laws,
    outside_moments,
    size_letters,
    size_of,
    unfold,
)

_PLACE_OR_POWER = re.compile(r"[\d,]+|[a-z+]")


def require_at_rest(attempt: Attempt, statement: Statement, span: Span) -> None:
    """Raises Unreadable if the statement, or a given that bears on it, varies or averages what a term leaves out."""
    scope = attempt.scope
    for fold in (part for part in statement.walk() if isinstance(part, Fold)):
        require_own_index(fold.index, fold.body, scope, span)
    _require_no_defined_script(statement, scope, span)
    require_free_parameters(statement, scope, span)
    if not (dependences := (*scope.dependences, *attempt.settled_dependences())):
        return
    for node in (statement, *Claim(statement, scope.givens).connected().givens):
        for part in node.walk():
            for dependence in dependences:
                if (symbol := _disturbed(dependence, part, scope)) is not None:
                    raise HiddenDependence(f"nothing says how ${dependence.term}$ depends on ${symbol}$ here", span)


def _require_no_defined_script(statement: Statement, scope: Scope, span: Span) -> None:
    """After s := 2t, the name wₛ moves with t, and is random if t is. No claim holds that definition."""
    if not scope.definitions:
        return
    for node in (statement, *Claim(statement, scope.givens).connected().givens):
        for variable, body in (pair for part in node.walk() for pair in varied_by(part)):
            for symbol, source in behind_scripts(free_symbols(body), scope):
                moving = _moving(variable, scope)
                if not moving.isdisjoint(free_symbols(source)) or namesakes(moving, free_symbols(source)):
                    raise HiddenDependence(f"nothing says how ${symbol}$ depends on ${variable}$", span)
        # A factor may have left its mean already, so every symbol beside one counts.
        beside_noise = free_symbols(node) if has_moments(node) or law_stated(node) else ()
        for symbol, source in behind_scripts(beside_noise, scope):
            if _may_be_random_through(symbol, source, node, scope):
                raise HiddenDependence(f"nothing says whether ${symbol}$ is random, as ${source}$ is", span)
        for recursion in recursions_in(unfold(node)):
            near = (recursion, *Claim(eq(recursion, recursion), scope.givens).connected().givens)
            for symbol, source in behind_scripts({it for each in near for it in free_symbols(each)}, scope):
                if may_count_steps(source, recursion):
                    raise HiddenDependence(f"${symbol}$ may make a recursion take another step each time", span)


def _may_be_random_through(symbol: Symbol, source: Term, statement: Statement, scope: Scope) -> bool:
    """Unless the givens call it random themselves, or fixed, or make it a moment of what the source holds."""
    noise, held = scope.randomness.symbols, set(outside_moments(source))
    if symbol in noise or (held.isdisjoint(noise) and not namesakes(noise, held)):
        return False
    held = linked(held, (set(free_symbols(given)) for given in scope.givens if is_tie(given)))
    # E[s] = μₛ is read before it is among the givens.
    stated = scope.givens if symbol in averaged_symbols(statement) else (*scope.givens, statement)
    return symbol not in stated_constants(
        given for given in stated if isinstance(given, Fixed) or not held.isdisjoint(free_symbols(given))
    )


def behind_scripts(symbols: Collection[Symbol], scope: Scope) -> Iterator[tuple[Symbol, Term]]:
    """The bodies of the defined names in the scripts of these symbols, and of all that ties and scripts lead to."""
    if not symbols:
        return
    ties = [set(free_symbols(given)) for given in scope.givens if is_tie(given)]
    names = [(Symbol(it.name, it.body.shape), it.body) for it in scope.definitions]
    seen: set[Symbol] = set()
    reached = set(symbols)
    while new := linked(reached, ties) - seen:
        seen |= new
        reached.update(other for tie in ties for other in tie if namesakes([other], new))
        for name, body in names:
            for symbol in sorted(namesakes([name], new), key=str):
                reached.update(free_symbols(body))
                yield symbol, body


def with_ties_of_a_name(head: Head, before: Scope, after: Scope) -> Scope:
    """X₁ = ty and f(a) = t define a new name, but may as well be equations that tie X or a to the right side."""
    name = head.node
    scripts = [it for it in (name.sub.text if name.sub else "", name.label) if it]
    is_a_part = bool(scripts) and all(_PLACE_OR_POWER.fullmatch(script) for script in scripts)
    written = [*map(letter_of, head.arguments), *[name.stem] * is_a_part]
    inside = {symbol for it in written if isinstance(symbol := before.find(it), Symbol)}
    new = (it for it in after.definitions if it not in before.definitions)
    outside = frozenset(symbol for definition in new for symbol in free_symbols(definition.body))
    hidden = frozenset(inside - outside)
    if not (hidden and outside):
        return after
    ties = [(symbol, outside) for symbol in hidden] + [(symbol, hidden) for symbol in outside]
    return after.remembering(Dependence(*tie) for tie in sorted(ties, key=lambda tie: str(tie[0])))


def may_move_unseen(attempt: Attempt, body: Term, variable: Symbol) -> bool:
    """For a reading that puts other values in for the variable itself, as that of an integral does."""
    dependences = (*attempt.scope.dependences, *attempt.dependences)
    return bool(namesakes([variable], free_symbols(body))) or any(
        variable in it.symbols and it.may_move != "freely" and _reaches(body, it, attempt.scope) for it in dependences
    )


def has_followers(body: Term, variable: Symbol, scope: Scope) -> bool:
    """Whether the givens move another symbol of the body with the variable, or the law of one that it averages."""
    moving = _moving(variable, scope) - {variable}
    stated = {symbol for symbol in laws(scope.givens) if symbol not in averaged_symbols(body)}
    return not (moving - stated).isdisjoint(free_symbols(body))


def require_no_tie(outer: Term | None, body: Term, scope: Scope, span: Span, *, confining: bool = False) -> None:
    """A variable that stands in for a defined name, a part or a size is a new symbol, of which no given speaks.

    So no given on the old meaning may reach the body, nor be there at all if it could confine an optimum or a limit.
    """
    if outer is None or isinstance(outer, Symbol):
        return
    sources = set(free_symbols(outer))
    givens = [it for it in scope.givens if not isinstance(it, Decomposition)]
    if isinstance(outer, Part | Column):
        about = [it for it in givens if not sources.isdisjoint(free_symbols(it))]
    else:
        about = [it for it in givens if outer in it.walk() or (sources and unfold(outer) in unfold(it).walk())]
    if sources and all(source.is_scalar for source in sources):
        about += [it for it in givens if is_tie(it) and sources <= set(free_symbols(it))]
    tied = {symbol for it in about if is_tie(it) or law_stated(it) for symbol in free_symbols(it)} - sources
    followers = linked(tied, (set(free_symbols(it)) - sources for it in givens if is_tie(it)))
    is_left_out = sources and any(sources <= it.symbols and _reaches(body, it, scope) for it in scope.dependences)
    if (confining and about) or is_left_out or not followers.isdisjoint(free_symbols(body)):
        raise HiddenDependence(f"a given speaks of ${outer}$, and may hold as it varies", span)


def require_no_size(letter: str, body: Term, span: Span) -> None:
    """The size of Iₖ stays what it is, while an index or a parameter k runs."""
    if any(isinstance(it, Identity | Ones) and letter in size_letters(it) for it in unfold(body).walk()):
        raise HiddenDependence(f"a matrix whose size runs with {letter} is not known", span)


def require_own_index(index: Index, body: Term, scope: Scope, span: Span) -> None:
    """An index hides the number of its name. After a := k², it is open whether a runs with k in Σₖ a."""
    require_no_size(index.name, body, span)
    outer = scope.get(index.name)
    if not isinstance(outer, Term) or not (outer.is_scalar if isinstance(outer, Symbol) else size_of(unfold(outer))):
        return
    averaged = set(averaged_symbols(body))
    ties = [it for it in scope.givens if is_tie(it) or ((law := law_stated(it)) and law[0] in averaged)]
    held = linked(set(free_symbols(body)), (set(free_symbols(tie)) for tie in ties))
    holders: list[Node] = [name for name in body.walk() if isinstance(name, Named)]
    holders += [tie for tie in ties if not held.isdisjoint(free_symbols(tie))]
    counter = Symbol(index.name, SCALAR)
    is_held = any(outer in holder.walk() or namesakes([counter], free_symbols(holder)) for holder in holders)
    if is_held or (not isinstance(outer, Symbol) and follows_a_count(body, outer, scope)):
        raise HiddenDependence(f"it is not clear whether what is made of ${outer}$ runs with this index", span)


def _disturbed(dependence: Dependence, operator: Node, scope: Scope) -> Symbol | None:
    is_allowed = dependence.may_move == "freely" or (
        dependence.may_move != "never" and isinstance(operator, Differential)
    )
    for variable, body in () if is_allowed else varied_by(operator):
        if not dependence.symbols.isdisjoint(_moving(variable, scope)) and _reaches(body, dependence, scope):
            return variable
    if dependence.is_worked_out:
        return None
    if isinstance(operator, Expectation | Covariance) and not _is_a_plain_law(dependence, scope):
        noisy = dependence.symbols.intersection(scope.randomness.symbols).difference(scope.randomness.doubtful)
        return min(noisy, key=str) if noisy and _reaches(operator, dependence, scope) else None
    return None


def _is_a_plain_law(dependence: Dependence, scope: Scope) -> bool:
    """A mean that is the same at every X is the plain mean. A covariance is so only beside such a mean."""
    stated = [law for law, on in scope.conditional_laws if on >= dependence.symbols]
    means = [symbol for symbol, law in laws(stated).items() if law.mean]
    return dependence.is_at_every_value and set(free_symbols(dependence.term)).issubset(means)


def _reaches(term: Term, dependence: Dependence, scope: Scope) -> bool:
    """Whether the term holds the dependence, itself or through a chain of givens."""
    holders = [unfold(term), *(unfold(given) for given in Claim(eq(term, term), scope.givens).connected().givens)]
    return any(unfold(dependence.term) in holder.walk() for holder in holders)


def _moving(variable: Symbol, scope: Scope) -> set[Symbol]:
    with suppress(Unsettled):
        return moving_with(variable, scope.givens)
    return {variable, *(symbol for dependence in scope.dependences for symbol in dependence.symbols)}
