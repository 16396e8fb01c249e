"""What moves with a function's parameter, and how a law confines a variable."""

from close.stated import Setting

TIED = [r"s \in \mathbb{R}", "s = 2 t", "f(t, s) := t + s"]
DATA = [r"X \in \mathbb{R}^{n \times d}", r"w \in \mathbb{R}^d", r"y \in \mathbb{R}^n"]
EXACT = [*DATA, "y = X w", r"L(w, y) := \|y - X w\|^2"]
COUNTS = r"k, m \in \mathbb{N}"
NORMAL = r"b \sim \mathcal{N}(0, 1)"
SVD = [r"A \in \mathbb{R}^{n \times d}", r"A = U \Sigma V^\top"]
VECTOR = r"x \in \mathbb{R}^n"
SCALED = [r"v \in \mathbb{R}", r"e \sim \mathcal{N}(0, t^2 v)"]

PROVED = [
    (TIED, "f(0, s) = s"),
    (TIED, "f(1, s) = 1 + 2 t"),
    ([COUNTS, "f(k) := m + k"], "f(k+1) = f(k) + 1"),
    ([COUNTS, "m = 2 k", "f(k) := m + k"], "f(k) = 3 k"),
    ([COUNTS, "m = 2 k", "f(k) := t + k"], "f(k+1) = f(k) + 1"),
    (SVD, r"\sigma_1 = \|A\|_2"),
    ([*SCALED, "v > 0"], r"\min_t (t - 1)^2 = 0"),
    ([VECTOR, "f(x_1) := x_1 + x_2"], "f(0) = x_2"),
]
REFUTED = [
    (TIED, "f(0, s) = 0"),
    (TIED, "f(1, s) = 3"),
    ([*SCALED, "v < 0"], r"\min_t (t - 1)^2 = 0"),
]
UNREAD = [
    ([COUNTS, "m = 2 k", "f(k) := m + k"], "f(k+1) = f(k) + 1"),
    ([COUNTS, "f(k) := m + k", "m = 2 k"], "f(k+1) = f(k) + 1"),
    ([COUNTS, "m = k^2", "f(k) := m - k^2"], "f(k+1) = -2 k - 1"),
    ([COUNTS, "m = k^2", r"x \in \mathbb{R}^m", r"f(k) := \|x\|^2 + k"], "f(k+1) = f(k) + 1"),
    ([NORMAL, r"\mathbb{E}[a] = t", "a = b + 1"], r"\min_t (t + 3)^2 = 0"),
    ([*SVD, r"f(A) := \sigma_1"], "f(-A) = f(A)"),
    ([*SVD, r"c = \sigma_1"], r"\nabla_A (c + \|A\|_F^2) = 2 A"),
    ([VECTOR, r"f(x_1) := \|x\|^2 - x_1^2"], r"f(0) = \|x\|^2"),
    ([VECTOR, "f(x_1) := c - x_1^2", r"c = \|x\|^2"], "f(0) = c"),
]
NOT_PROVED = [
    (EXACT, "L(2 w, y) = 0"),
    ([NORMAL, r"\mathbb{E}[a] = 0", "a = b + t"], r"\min_t (t + 3)^2 = 0"),
    ([NORMAL, r"\operatorname{Var}(a) = t", "a = 2 b"], r"\min_t (t - 1)^2 = 0"),
    ([NORMAL, r"v \in \mathbb{R}", r"\mathbb{E}[a] = t", "a = b + v"], r"\frac{d}{dt} (v t) = v"),
    ([*SVD, r"f(A) := \sigma_1"], "f(2 A) = f(A)"),
]

SETTING = Setting(r"t \in \mathbb{R}")
test_proved = SETTING.expecting("proved", PROVED)
test_refuted = SETTING.expecting("refuted", REFUTED)
test_unread = SETTING.expecting("unread", UNREAD)
test_not_proved = SETTING.expecting("not_proved", NOT_PROVED)
