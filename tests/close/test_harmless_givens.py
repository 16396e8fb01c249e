"""Beside an operator, a given that is not on the list leaves the step unread, and one that is on it does not."""

from close.stated import Setting

SETTING = Setting(r"a, b, c, t \in \mathbb{R}", "none")
VECTORS = r"x, y, v \in \mathbb{R}^n"
SLOPE, LIMIT = r"\frac{d}{dt} (t c) = c", r"\lim_{t \to \infty} \frac{c}{t} = 0"

UNREAD = [
    (["a^3 + a = t", "c^3 = a"], SLOPE),
    (["b = t + c", "b = 1"], SLOPE),
    (["f(1) + t = 1"], r"\frac{d}{dt} (t g(1)) = g(1)"),
    ([VECTORS, "v_1 + x_1 = 1"], r"\nabla_x (x^\top y) = y"),
    ([r"m \ge t"], LIMIT),
    ([r"\mathbb{E}[a] = t", r"c = \mathbb{E}[a^2]"], SLOPE),
    ([r"\mathbb{E}[a] = t", r"a \ge 0"], r"\min_t (t + 1)^2 = 0"),
    ([r"a \sim \mathcal{N}(0, c - t)"], LIMIT),
    (["a > t", r"c = \min_a (a - b)^2"], SLOPE),
]
PROVED = [
    (["a^3 + a = t"], r"\frac{d}{dt} t^2 = 2 t"),
    (["a + t = 1"], r"\frac{d}{dt} (t a) = a - t"),
    (["c > t"], SLOPE),
    (["t > 1"], LIMIT),
    ([r"a \sim \mathcal{N}(0, c^2 / t)"], LIMIT),
    ([r"t \ge c", "c > 0"], r"\min_t t^2 = c^2"),
]

test_a_given_that_is_not_on_the_list_settles_nothing = SETTING.expecting("unread", UNREAD)
test_a_given_on_the_list_does_no_harm = SETTING.expecting("proved", PROVED)
test_a_refused_reading_makes_no_part_suspect = Setting(r"A \in \mathbb{R}^{n \times d}").expecting(
    "unread", [([r"A = U \Sigma V^\top", r"f(A) := \sigma_1"], "f(2A) = f(A)")]
)
