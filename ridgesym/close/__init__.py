r"""One definition of what a claim means. The prover, the evaluator and the rules of logic all start from `close`.

In goes a `Claim`, as it was typed. Out comes a `Closed` claim, which says what is random, what moves with what, and
where both sides are defined. If the givens leave that open, `close` raises `Unsettled`.

>>> from ridgesym.terms import Claim, eq, scalar
>>> t = scalar("t")
>>> close(Claim(eq(t / t, 1))).conditions
(t \neq 0,)
"""

from ridgesym.close.closing import Closed, close
from ridgesym.close.domains import domain, index_conditions
from ridgesym.close.equations import counts_in, is_tie, linked
from ridgesym.close.harmless import moving_with
from ridgesym.close.hierarchies import residuals, without_priors
from ridgesym.close.namesakes import namesakes
from ridgesym.close.operators import has_operators, varied_by
from ridgesym.close.presumptions import presumed_symbols, without_presumptions
from ridgesym.close.randomness import (
    Randomness,
    averaged_symbols,
    is_about_outcomes,
    only_pairwise,
    randomness_of,
    speaks_of_chance,
    stated_constants,
)
from ridgesym.close.recursions import may_count_steps, recursions_in
from ridgesym.close.refusal import Unsettled

__all__ = [
    "Closed",
    "Randomness",
    "Unsettled",
    "averaged_symbols",
    "close",
    "counts_in",
    "domain",
    "has_operators",
    "index_conditions",
    "is_about_outcomes",
    "is_tie",
    "linked",
    "may_count_steps",
    "moving_with",
    "namesakes",
    "only_pairwise",
    "presumed_symbols",
    "randomness_of",
    "recursions_in",
    "residuals",
    "speaks_of_chance",
    "stated_constants",
    "varied_by",
    "without_presumptions",
    "without_priors",
]
