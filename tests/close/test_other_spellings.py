"""What a given ties stays tied under another spelling, and only a range of a finite form cancels."""

from close.stated import Setting

SETTING = Setting(r"t, c, x \in \mathbb{R}", "none")
NOISE = r"e \sim \mathcal{N}(0, 1)"
TIED = [NOISE, "f(1) + e = 1"]
ONES = [r"v \in \mathbb{R}^n", r"c = \mathbf{1}_n^\top \mathbf{1}_n"]
VANISHES = r"\lim_{t \to \infty} \frac{c}{t} = 0"


def cancelled(terms):
    return [([], f"c + ({term}) - ({term}) = c") for term in terms]


UNREAD = [
    ([*ONES, r"n \ge t"], VANISHES),
    ([ONES[0], r"v \sim \mathcal{N}(0, I_n)", r"n \ge t", r"c = \mathbb{E}[\|v\|^2]"], VANISHES),
    (TIED, r"\mathbb{E}[(e + 1) \sum_{i=1}^n f(i)] = \sum_{i=1}^n f(i)"),
    ([*TIED, "c = 1"], r"\operatorname{Var}(e + f(c)) = 1"),
    ([*TIED, "c = f(x)"], r"\mathbb{E}[e c] = 0"),
    ([*TIED, "g(1) + f(x) = 1"], r"\mathbb{E}[(e + 1) g(c)] = g(c)"),
    (TIED, r"\mathbb{E}[e f'(1)] = 0"),
    ([NOISE, "f(c) + e = 1"], r"\mathbb{E}[e f(1)] = 0"),
    ([NOISE, r"f(1) \ge e"], r"\mathbb{E}[e f(c)] = 0"),
    ([NOISE, r"\sum_{i=1}^n f(i) + e = 1"], r"\mathbb{E}[(e + 1) \sum_{i=1}^m f(i)] = \sum_{i=1}^m f(i)"),
    ([NOISE, r"\int_0^1 f + e = 1"], r"\mathbb{E}[e f(0)] = 0"),
    (TIED, r"\operatorname{Var}(f(c)) + c = c"),
    (["P(A) + t = 1"], r"\frac{d}{dt} (t P(A^c)) = P(A^c)"),
    (["P(A) + t = 1", "c = P(A^c)"], r"\frac{d}{dt} (t c) = c"),
    (["P(A) + t = 1"], r"\frac{d}{dt} (t \Pr(B)) = \Pr(B)"),
    ([r"P(A) \le 1/t"], r"\lim_{t \to \infty} (P(A^c) + 1/t) = P(A^c)"),
    (["f(1) + t = 1"], r"\frac{d}{dt} (t f'(1)) = f'(1)"),
    (["f'(0) + t = 1"], r"\frac{d}{dt} (t f(1)) = f(1)"),
    ([r"\int_0^1 f = t"], r"\frac{d}{dt} (t f(0)) = f(0)"),
    *cancelled(
        rf"\sum_{{{below}}} k^2"
        for below in (r"k \le 0", "k < 0", r"k \ne 0", r"k \text{ odd}", "k: k < 0", "0 < 1/k < 1", r"k \in [0, 1]")
    ),
    *cancelled(rf"\int_0^\infty {body} dx" for body in ("x (x + 1)", "c (x + 1)", r"x \cdot (x + 1)", r"\exp(x)")),
    *cancelled([r"\sum_{1 \le j \le n, k > j} k"]),
    *cancelled(rf"\int_0^\infty {body} ds" for body in ("s^2(s + 1)", "e^{s}(s + 1)", r"\ln(s)", r"\cosh(s)")),
    *cancelled([r"\int_0^\infty s(s + 1) ds", r"\int_{x > 0} x dx"]),
]
OVER_A_SET = r"\left( \sum_{(x, y) \in S_{\mathrm{train}}} (f(x) - y)^2 \right)"
PROVED = [
    ([], rf"{OVER_A_SET} + {OVER_A_SET} - {OVER_A_SET} = {OVER_A_SET}"),
    (ONES, VANISHES),
    ([NOISE], r"\mathbb{E}[(e + 1) f(1)] = f(1)"),
    (TIED, r"\mathbb{E}[f(1)] = 1"),
    ([NOISE, "y = f(x) + e"], r"\mathbb{E}[y - f(c)] = f(x) - f(c)"),
    ([NOISE, r"\hat f(x) = f(x) + e"], r"\mathbb{E}[e f(c)] = 0"),
    (["P(A) + c = 1"], r"\frac{d}{dt} (t P(A^c)) = P(A^c)"),
    *cancelled(
        rf"\sum_{{{below}}} f(i, j)"
        for below in ("i < j", r"i \ne j", r"1 \le i < j \le n", r"(i, j) \in E", "i: y_i = 1", "i + j = n")
    ),
    *cancelled(rf"\int_0^\infty {body} dx" for body in ("x p(x)", r"\phi(x)", "f_n(x)", r"p(x \mid c)")),
]

test_another_spelling_hides_nothing = SETTING.expecting("unread", UNREAD)
test_the_like_with_no_tie_and_a_finite_range_is_proved = SETTING.expecting("proved", PROVED)


LEANING = [r"c, t \in \mathbb{R}", r"v \sim \mathcal{N}(0, I_n)", r"n \ge t", r"c = \mathbb{E}[\|v\|^2]"]
test_no_given_on_an_undeclared_name_is_dropped = Setting(r"b \in \mathbb{R}").expecting(
    "unread", [(LEANING, r"\lim_{t \to \infty} \frac{c}{t} = 0"), (LEANING, "2 c = 2 n")]
)
