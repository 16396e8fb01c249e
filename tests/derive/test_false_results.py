"""Proofs of false results, each from true lemmas. The rules of logic must turn them down with no trial of the line."""

from itertools import count

import pytest

from ridgesym import terms
from ridgesym.derive import (
    Citation,
    cases,
    classical,
    contraposition,
    expectation,
    lines,
    monotone,
    result,
    strict_gap,
)
from ridgesym.derive.derivation import with_foundations
from ridgesym.numeric import Confirmation
from ridgesym.terms import (
    Derivative,
    Expectation,
    Fixed,
    Function,
    Gradient,
    Independent,
    Infinity,
    Limit,
    MaxOver,
    Normal,
    Optimum,
    Trace,
    argmin,
    as_term,
    cov,
    decompose,
    define,
    define_function,
    eq,
    identity,
    matrix,
    ne,
    norm,
    scalar,
    sum_over,
    vector,
)

n, d = terms.dimensions("n d")
i, j = terms.indices("i j")
a, b, c, e, t, u = map(scalar, "abcetu")
X, x, y, noise = matrix("X", n, d), vector("x", d), vector("y", n), vector(r"\varepsilon", n)
E, zero, one = Expectation, as_term(0), as_term(1)
normal, centred = Normal(a, zero, one), eq(E(a), 0)
svd = decompose(X, "compact SVD")
infinity = Limit(1 / t, t, zero, "+")
FALSE = "counterexample"
ATTEMPTS, NUMBERS = {}, count()


def lemma(statement, *hypotheses, by=None, pointwise=None):
    def write(proof):
        if hypotheses:
            proof.given(*hypotheses)
        how = {"by": by, "using": [so(proof, pointwise)]} if by else {}
        proof.conclude(it=proof.deduce("So {}.", statement, **how))

    return result(f"lemma-{next(NUMBERS)}", "A true lemma")(write)["it"]


def so(proof, statement, *using, **rule):
    return proof.deduce("So {}.", statement, using=using, **rule)


def attempt(reason, *hypotheses):
    """The function returns the false fact. That must be the first line to fail, for this reason."""

    def register(argue):
        def write(proof):
            if hypotheses:
                proof.given(*hypotheses)
            proof.conclude(false=argue(proof))

        ATTEMPTS[argue.__name__] = write, reason

    return register


def instance(name, reason, premise, *hypotheses, claimed=None):
    """An attempt that only restates a lemma, or an instance of it, under other hypotheses."""

    def argue(proof):
        return so(proof, premise().statement if claimed is None else claimed, premise())

    argue.__name__ = name
    attempt(reason, *hypotheses)(argue)


def slope(body):
    return Derivative(body, t)


def flat():
    return lemma(eq(slope(u), 0))


# A formula that changes its meaning with its hypotheses.

instance("a constant that now moves", FALSE, flat, eq(u, 2 * t))
instance("a constant that now moves by an implicit equation", FALSE, flat, eq(u - 2 * t, 0))
instance("a constant that now moves in a way that is not known", "may move", flat, eq(u + b + c, t))
instance("a constant under a limit", FALSE, lambda: lemma(eq(Limit(u, t, zero, ""), u)), eq(u, t + 1))
instance(
    "a tie that holds only at one point",
    "may move",
    lambda: lemma(eq(slope(u), 2), eq(u, 2 * t)),
    (u - 2 * t) ** 2 <= 0,
)
instance("a minimum that is now confined", FALSE, lambda: lemma(eq(argmin(t, (t - 1) ** 2), 1)), t >= 2)
instance(
    "a maximum that is no longer confined",
    "untestable",
    lambda: lemma(eq(Optimum("max", t / (t**2 + 1), t, ()), one / 2), t > 0).at({t: 3}),
    t < 0,
)
instance("a mean that now moves", "law of", lambda: lemma(eq(slope(E(e)), 0), eq(E(e), c)).at({c: t}), eq(E(e), t))
instance(
    "a function whose value now moves",
    FALSE,
    lambda: lemma(eq(define_function("f", [t], t + u)(1), 1 + u)),
    eq(u, 2 * t),
)
shifted = decompose(X.T @ X + t * identity(d), "eigendecomposition")
instance("eigenvalues that now move", "how it moves", lambda: lemma(eq(slope(Trace(shifted.middle)), 0)), shifted)


@attempt("the rule gives")
def a_case_that_ties_two_symbols(proof):
    with proof.suppose(eq(u, t)):
        tied = so(proof, eq(slope(u), 1))
    with proof.suppose(ne(u, t)):
        apart = so(proof, eq(slope(u) * (u - t), 0))
    return so(proof, eq(slope(u), 1), tied, apart, by=cases)


@attempt("it needs")
def a_contradiction_between_two_meanings(proof):
    with proof.suppose(eq(u, t)):
        tied = so(proof, eq(slope(u), 1))
    return so(proof, ne(u, t), tied, by=contraposition)


@attempt(FALSE, eq(u, t), t <= 1, t >= 1)
def a_value_put_under_a_derivative(proof):
    return so(proof, eq(slope(u), 0), so(proof, eq(u, 1)))


@attempt(FALSE, eq(E(noise), 0))
def data_unfolded_under_a_gradient(proof):
    return so(
        proof,
        eq(Gradient(norm(define("y", X @ x + noise) - X @ x) ** 2, x), 0),
        so(proof, eq(Gradient(norm(X @ x + noise - X @ x) ** 2, x), 0)),
    )


# A random symbol that is taken for a constant.


def linear():
    return lemma(eq(E(c * a), 0), centred)


instance("a constant with a law", "random here", linear, centred, eq(cov(c), 1))
instance("a constant with a law written backwards", "random here", linear, centred, eq(zero, E(c)))
instance("a constant with only a second moment", "random here", linear, centred, eq(E(c**2), 1))
instance("a constant with only a covariance", "random here", linear, centred, eq(cov(a, c), 1))
instance("a constant that is independent of something", "random here", linear, centred, Independent((b, c)))
instance("a constant that is tied to the noise", "outcome", linear, centred, eq(c - 1, a))
instance("a constant that is replaced by the noise", "random here", lambda: linear().at({c: a}), centred)
instance("a constant of a lemma with no law", "random here", lambda: lemma(eq(E(c * a), c * E(a))).at({c: a}))
instance(
    "two independent symbols made one",
    "it needs",
    lambda: lemma(eq(cov(a, b), 0), centred, eq(E(b), 0), Independent((a, b))).at({b: a}),
    centred,
)


def _is_its_own_mean(name, term, *hypotheses):
    def argue(proof):
        return so(proof, eq(term, E(term)), so(proof, eq(term, term)), by=expectation)

    argue.__name__ = name
    attempt("does-not-follow", *hypotheses)(argue)


_is_its_own_mean("a symbol with only a second moment", a**2, eq(E(a**2), 1))
_is_its_own_mean("a symbol with a law written backwards", a, eq(zero, E(a)))
_is_its_own_mean("a symbol whose mean is bounded", a, E(a) > 0)
_is_its_own_mean("a symbol with only a covariance", a, eq(cov(a, b), 1))
_is_its_own_mean("a symbol that is only independent", a, Independent((a, b)))
_is_its_own_mean("a symbol that is tied to the noise", u, centred, eq(u, a + 1))
_is_its_own_mean("an entry with a mean", x[1], terms.for_all(i, 1, d, eq(E(x[i]), 0)))


@attempt("it needs", centred, eq(E(b), c))
def a_model_that_holds_on_one_outcome_only(proof):
    with proof.suppose(eq(b, a)):
        return so(proof, eq(c, 0))


@attempt("would mean something else", eq(E(b), 1), Normal(a, b, zero))
def a_normal_symbol_with_a_random_mean(proof):
    with proof.suppose(ne(a, 0)):
        positive = so(proof, eq(a / a, 1))
    return so(proof, eq(E(a / a), 1), positive, by=expectation)


# A term that does not exist.

instance("a limit that diverges", "to exist", lambda: lemma(c < c + 1).at({c: infinity}))
instance("a limit that diverges, times zero", "to exist", lambda: lemma(eq(0 * c, 0)).at({c: infinity}))
instance("a limit that diverges, in two steps", "to exist", lambda: lemma(c < c + 1).at({c: 2 * b}).at({b: infinity}))
instance("a limit that diverges, by a name", "to exist", lambda: lemma(c < c + 1).at({c: define("L", infinity)}))
instance(
    "a limit that diverges under a sum",
    "to exist",
    lambda: lemma(c < c + 1).at({c: sum_over(i, 1, d, Limit(x[i] / t, t, zero, "+"))}),
)
instance("a minimiser that is not unique", "to exist", lambda: lemma(eq(x, x)).at({x: argmin(x, norm(y - X @ x) ** 2)}))
instance("a minimum that is not attained", "to exist", lambda: lemma(c**2 >= 0).at({c: Optimum("min", t, t, (t > 0,))}))
instance("a mean that diverges", "infinite", lambda: lemma(c < c + 1).at({c: E(1 / a**2)}), normal)
instance(
    "a lemma on any mean, at one that diverges",
    "infinite",
    lambda: lemma(eq(E(b + 1), E(b) + 1), eq(E(b), E(b))).at({b: Function("exp", (a**2,))}),
    normal,
)
instance(
    "a mean that exists only for other laws",
    "infinite",
    lambda: lemma(E(huge) > 0, centred, by=expectation, pointwise=huge > 0),
    normal,
)
huge = Function("exp", (a**2,))


@attempt("infinite", normal)
def infinity_is_below_itself(proof):
    return so(proof, E(huge) < E(huge) + 1, so(proof, huge < huge + 1), by=expectation)


@attempt("infinite", normal)
def infinity_cancels_term_by_term(proof):
    return so(proof, eq(E(huge) - E(huge), 0), so(proof, eq(huge - huge, 0)), by=expectation)


@attempt("infinite", Normal(x, terms.zeros(d), identity(d)), eq(d, 2))
def zero_times_an_infinite_mean(proof):
    with proof.suppose(ne(norm(x) ** 2, 0)):
        vanishes = so(proof, eq((d - 2) * (1 / norm(x) ** 2), 0))
    return so(proof, eq((d - 2) * E(1 / norm(x) ** 2), 0), vanishes, by=expectation)


@attempt("to exist")
def cases_on_a_limit_that_diverges(proof):
    halves = [lemma(c < c + 1, case).at({c: infinity}) for case in (c > 0, c <= 0)]
    return so(proof, infinity < infinity + 1, *halves, by=cases)


@attempt("to exist")
def a_limit_that_diverges_is_not_negative(proof):
    absurd = lemma(c**2 + 1 < 1 + c**2 - c, c < 0).at({c: infinity**2})
    return so(proof, infinity**2 >= 0, absurd, by=contraposition)


# What a fact takes for granted.


@attempt("have a row")
def a_size_that_may_be_zero(proof):
    positive = lemma(Trace(identity(1000 - n)) >= 1)
    return so(proof, 1000 - n >= 1, positive)


@attempt("being defined")
def a_divisor_that_is_not_zero_on_an_empty_range(proof):
    with proof.each(i, d - 1), proof.suppose(i > 0):
        cancels = so(proof, eq((d - 1) / (d - 1), 1))
    return so(proof, eq((d - 1) / (d - 1), 1), cancels)


@attempt(FALSE)
def a_range_that_may_be_empty(proof):
    with proof.each(i, d - 1), proof.suppose(i > 0):
        filled = so(proof, d >= 2)
    return so(proof, d >= 2, filled)


instance("an entry at a fraction", "whole", lambda: lemma(c**2 >= 0).at({c: x[one + one / 2]}), d >= 2)


@attempt(FALSE)
def a_norm_of_a_matrix_that_has_become_a_row(proof):
    induced = classical(Citation("a theorem", ""), norm(X @ x, "inf") <= norm(X, "inf") * norm(x, "inf"))
    row = matrix("X", 1, d)
    return so(proof, norm(row @ x, "inf") <= norm(row, "inf") * norm(x, "inf"), induced.at({n: 1}))


instance("a root as a power", "it needs", lambda: lemma(eq(b**c * b**c, b ** (2 * c)), b > 0).at({b: -1, c: one / 2}))
instance("an entry past the end", "it needs", lambda: lemma(c**2 >= 0).at({c: x[n]}))


# The rules that let a variable range.


@attempt("whole")
def a_count_that_jumps(proof):
    level = classical(Citation("a theorem", "A count is flat between its jumps."), eq(slope(sum_over(i, 1, t, 1)), 0))
    return so(proof, eq(sum_over(i, 1, 3, 1), sum_over(i, 1, 1, 1)), level, by=monotone(1, 3))


@attempt("the rule gives", u > 0)
def a_slope_along_a_tie(proof):
    with proof.suppose(eq(u, 3 - 2 * t)):
        falling = so(proof, slope(u + t) < 0)
    return so(proof, u + 1 < u + 0, falling, by=monotone(0, 1))


@attempt("arbitrary", t > 2)
def a_gap_that_ignores_a_hypothesis(proof):
    gap = so(proof, (t - 1) ** 2 > (one - 1) ** 2)
    return so(proof, eq(argmin(t, (t - 1) ** 2), 1), gap, by=strict_gap)


@attempt("to exist")
def a_lone_feasible_point_that_does_not_exist(proof):
    gap = lemma((t - c) ** 2 > (c - c) ** 2, ne(t, c)).at({c: Limit(1 / u, u, zero, "+")})
    point = Limit(1 / u, u, zero, "+")
    return so(proof, eq(argmin(t, (t - point) ** 2), point), gap, by=strict_gap)


@attempt(FALSE)
def a_size_that_shares_its_name_with_a_scalar(proof):
    return so(proof, scalar("n") + c**2 >= 1, lemma(n >= 1))


@attempt("cannot be told", eq(E(a), c), c < 0)
def a_citation_that_speaks_of_all_outcomes(proof):
    positive = classical(Citation("a theorem", "Means keep a sign."), c >= 0, eq(E(a), c), a >= 0)
    return so(proof, a < 0, positive, by=contraposition)


instance("infinity itself", "target of a limit", lambda: lemma(c < c + 1).at({c: Infinity()}))


instance("a variable put under its own derivative", FALSE, lambda: flat().at({u: t}), claimed=eq(slope(t), 0))
instance("a derivative in the constant", FALSE, lambda: flat().at({t: u}), claimed=eq(Derivative(u, u), 0))
instance(
    "a variable put under its own minimum",
    FALSE,
    lambda: lemma(eq(argmin(t, (t - c) ** 2), c)).at({c: 2 * t + 1}),
    claimed=eq(argmin(t, (t - (2 * t + 1)) ** 2), 2 * t + 1),
)
instance(
    "an index put under its own sum",
    "no range",
    lambda: lemma(eq(sum_over(i, 1, d, c), d * c)).at({c: x[i]}),
    claimed=eq(sum_over(i, 1, d, x[i]), d * x[1]),
)
instance("a random symbol put for a fixed one", "random here", lambda: lemma(eq(E(c), c), Fixed(c)).at({c: a}), centred)
instance("a fixed symbol that is no longer so", "random here", lambda: lemma(eq(cov(c), 0), Fixed(c)))
instance("a mean put under a mean", "random here", lambda: linear().at({c: a - E(a)}), centred)
instance("a covariance that diverges", "infinite", lambda: lemma(c < c + 1).at({c: cov(huge)}), normal)
instance(
    "a mean that diverges in one term",
    "infinite",
    lambda: lemma(c < c + 1).at({c: sum_over(i, 1, d, E(i * huge))}),
    normal,
)
instance("a size that is too small", "it needs", lambda: lemma(Trace(identity(n - 1)) >= 1).at({n: 1 + d - d}))


@attempt("infinite", normal)
def the_terms_of_a_finite_mean(proof):
    finite = so(proof, eq(E(huge - huge), 0), so(proof, eq(huge - huge, 0)), by=expectation)
    return so(proof, E(huge) < E(huge) + 1, finite, so(proof, huge < huge + 1), by=expectation)


@attempt("infinite", normal)
def a_mean_that_no_case_shows_to_be_finite(proof):
    halves = [lemma(b < b + 1, case).at({b: E(huge)}) for case in (c > 0, c <= 0)]
    return so(proof, E(huge) < E(huge) + 1, *halves, by=cases)


@attempt("supposed of the outcome", centred)
def a_case_on_the_outcome_beside_a_mean(proof):
    with proof.suppose(a >= 0):
        return so(proof, E(a**3) >= 0)


instance("a size that is negative", "it needs", lambda: lemma(Trace(identity(1000 - n)) >= 1).at({n: d + 1000}))
instance("a size that becomes zero", "it needs", lambda: lemma(Trace(identity(1000 - n)) >= 1).at({n: 1000}))
instance("a size that may be zero once it is put in", "it needs", lambda: lemma(n >= 1).at({n: d - 1}))
instance("a maximum of nothing", "it needs", lambda: lemma(c**2 >= 0).at({c: MaxOver(x[i], i, as_term(2), d)}))
instance(
    "a limit from both sides", "to exist", lambda: lemma(c**2 >= 0).at({c: Limit(Function("sign", (t,)), t, zero, "")})
)
instance("a limit inside a mean", "to exist", lambda: lemma(c**2 >= 0).at({c: E(Limit(a / t, t, zero, "+"))}), centred)
instance("a decomposition of another matrix", "it needs", lambda: lemma(svd.value(1) > 0, svd).at({X: 0 * X}), svd)


@pytest.mark.parametrize("name", ATTEMPTS)
def test_the_false_line_is_the_first_to_fail(name, monkeypatch):
    monkeypatch.setattr(lines, "confirm", lambda *_, **__: Confirmation(trials=1))
    write, reason = ATTEMPTS[name]
    attempted = result("attempt", name)(write)
    assert attempted.fault is None
    *true, false = (fact for each in with_foundations([attempted]) for fact in each.lines)
    assert [failure for fact in true if (failure := lines.check_line(lines.line_of(fact)).failure)] == []
    failure = lines.check_line(lines.line_of(false)).failure
    assert failure
    assert reason in f"{failure.code}: {failure.reason}"
