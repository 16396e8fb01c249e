"""No explicit given may drop out of a step that it bears on, however its names are spelled and in whatever order."""

from close.stated import Setting

SETTING = Setting(r"a, c, t \in \mathbb{R}, \quad A \in \mathbb{R}^{n \times n}, \quad v \in \mathbb{R}^n")
SVD, NOISE = r"A = U \Sigma V^\top", r"a \sim \mathcal{N}(0, 1)"
LEAST = r"\min_A \|A\|_F^2 = 0"
COUNT = [r"k \in \mathbb{N}", r"\mathbb{E}[a] = 1"]
RANK = [COUNT[0], r"\mathbb{E}[Z] = I", r"Z \in \mathbb{R}^{n \times n}", r"k = \operatorname{rank}(Z)"]

FALSE = [
    (["y_i = t v_i", r"y \in \mathbb{R}^n"], r"\frac{d}{dt} \|y\|^2 = 0"),
    (["y_i = t v_i"], r"\frac{d}{dt} (t + \|y\|^2) = 1"),
    (["x_1 = 1", r"x \in \mathbb{R}^n"], r"\min_x \|x\|^2 = 0"),
    ([r"v_{\min} \ge 1"], r"\min_v \|v\|^2 = 0"),
    ([SVD, r"\sigma_{\max} = t"], r"\frac{d}{dt} \|A\|_2 = 0"),
    ([SVD, r"\sigma_{\min} \ge 1"], LEAST),
    ([r"\sigma_1 = t", SVD], r"\frac{d}{dt} \|A\|_2 = 0"),
    ([r"A = V \Lambda V^\top", r"\Lambda_{nn} = t"], r"\frac{d}{dt} (t A) = A"),
    (["a_1 = t v"], r"\frac{d}{dt} (t A) = A"),
    ([r"s \in \{0, 1\}", "s = t - 5"], r"\min_t t^2 = 0"),
    ([r"a_{11} \in \{1, 2\}"], LEAST),
    ([NOISE, r"y \sim \mathcal{N}(c, 1)", "y = a + t"], r"\frac{d}{dt} (t c) = c"),
    ([r"t \sim N(0, 1)", "a = t^+"], r"\mathbb{E}[a t] = a \mathbb{E}[t]"),
    ([r"\bar v_n \ge 2"], r"\min_v (\|v\|^2 + 1) = 1"),
    (["a = f(s)"], r"\frac{d}{ds} (s a) = a"),
    ([r"g(s) \le 0", "g(s) = 1 - s"], r"\min_s (s^2 + 1) = 1"),
    (["a + f(s) = 1", "h(s) := s + a"], "h(1) = 1 + a"),
    ([r"|a - t| < \epsilon \text{ for all } \epsilon > 0"], r"\frac{d}{dt} (t a) = a"),
    ([r"\lambda > 1 \implies t > \lambda"], "t > 0"),
    (["k = t + 1", r"k \in \mathbb{N}"], r"\arg\min_t (t + 3)^2 = -3"),
    (["a = 2 t", r"a \in \mathbb{Z}"], r"1 + \min_t (t - 1/3)^2 = 1"),
    (["m = 2 t"], r"\frac{d}{dt} (t \sum_{i=1}^m 1) = \sum_{i=1}^m 1"),
    (["m = t + 1", r"x \in \mathbb{R}^m"], r"1 + \min_t (t + 3)^2 = 1"),
    (["t! = a"], r"\frac{d}{dt} (t a) = a"),
    (["v_{(1)} = t"], r"\frac{d}{dt} \max_i v_i = 0"),
    ([*COUNT, r"c \text{ fixed}", "c = a + k"], r"\mathbb{E}[k a] = k"),
    ([*RANK, r"c \sim N(k, 1)"], r"\operatorname{Var}(c) = 1"),
    ([*COUNT, "k = a + 1", r"c \sim \mathcal{N}(k, 1)"], r"\operatorname{Var}(c) = 1"),
    ([*COUNT, r"|k - a - 2| < 1/2"], r"\mathbb{E}[k a] = k"),
    ([r"\mathbb{E}[a] = 0", r"t \ge a", r"c = \mathbb{E}[a] + \min_t t"], r"\mathbb{E}[c a] = 0"),
]
TRUE = [
    (["m = 2 t", r"x \in \mathbb{R}^m"], r"\sum_{i=1}^m 1 = m"),
    (["m = 2 t"], r"\sum_{i=1}^m 1 = m"),
    (["k = t + 1", r"k \in \mathbb{N}"], "k + 5 > 0"),
    (["x_1 = t", r"x \in \mathbb{R}^n"], r"\|x\|^2 \ge t^2"),
    ([NOISE, r"y \sim \mathcal{N}(0, 1)", "y = a + c - t"], "c - t = 0"),
]
APART = [
    (["t^+ := t - c"], r"\frac{d}{dt} (t t^+) = 2 t - c"),
    ([r"s_i := t v_i"], r"\frac{d}{dt} \sum_i s_i = \sum_i v_i"),
    ([r"\lambda_1, \lambda_2 > 0"], r"\nabla_v (\lambda_1 \|v\|^2) = 2 \lambda_1 v"),
]

test_nothing_false_is_proved = SETTING.expecting("not_proved", FALSE)
test_nothing_true_gets_an_alarm = SETTING.expecting("no_alarm", TRUE)
test_a_name_that_is_no_entry_does_no_harm = SETTING.expecting("proved", APART)
