"""A law stated for a symbol that an equation also derives is a tie: after a = b + v, E[a] = x says E[b] + v = x."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from ridgesym.close.equations import as_definition
from ridgesym.close.randomness import Randomness
from ridgesym.terms import Add, Law, Symbol, Term, free_symbols, is_nought, unfold


def with_second_laws(laws: Mapping[Symbol, Law], randomness: Randomness) -> Iterator[Symbol]:
    """The derived symbols whose laws say more than their equations do."""
    # If a and b both have laws, a = b + v is solved for v, which may as well be a constant.
    written = (it for tie, model in randomness.models if (it := as_definition(tie)) and it.symbol is not model.symbol)
    turned = [(it.symbol, it.value) for it in written if not laws.keys().isdisjoint(free_symbols(it.value))]
    for symbol, value in (*randomness.derived, *turned):
        if symbol in laws and not _repeats_the_model(laws[symbol], value, laws, randomness):
            yield symbol


def _repeats_the_model(law: Law, value: Term, laws: Mapping[Symbol, Law], randomness: Randomness) -> bool:
    """As y ∼ N(Xθ, σ²I) repeats y = Xθ + ε. It may also give that noise a moment."""
    summands = _summands(value)
    noise = [it for it in summands if it in laws] or list(filter(randomness.is_random, summands))
    if len(noise) != 1 or not isinstance(noise[0], Symbol):
        return law.mean is None and law.covariance is None
    own, signal = laws.get(noise[0], Law()), [it for it in summands if it is not noise[0]]
    if law.mean and own.mean and Counter(_summands(law.mean)) != Counter([*signal, *_summands(own.mean)]):
        return False
    return law.covariance is None or own.covariance is None or unfold(law.covariance) is unfold(own.covariance)


def _summands(term: Term) -> list[Term]:
    whole = unfold(term)
    if isinstance(whole, Add):
        return [it for part in whole.terms for it in _summands(part)]
    return [] if is_nought(whole) else [whole]
