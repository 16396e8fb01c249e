"""Beside an operator, a given that is not on the list leaves the step unread, and one that is on it does not."""

from close.stated import Setting

SETTING = Setting(r"a, b, c, t \in \mathbb{R}", "none")
VECTORS = r"x, y, v \in \mathbb{R}^n"
SLOPE, LIMIT = r"\frac{d}{dt} (t c) = c", r"\lim_{t \to \infty} \frac{c}{t} = 0"
HIERARCHY = [r"\mathbb{E}[a] = t", r"b \sim \mathcal{N}(\mathbb{E}[a], 1)"]
RANKED = [r"k, m \in \mathbb{N}", r"Z \in \mathbb{R}^{n \times n}", r"\mathbb{E}[Z] = I", r"k = \operatorname{rank}(Z)"]
STEPS = [r"w_0 \in \mathbb{R}", r"k \in \mathbb{N}", "w_{k+1} = w_k + a"]
LOPSIDED = r"\begin{pmatrix} 1 & t \\ c & 1 \end{pmatrix}"

UNREAD = [
    (["a^3 + a = t", "c^3 = a"], SLOPE),
    (["b = t + c", "b = 1"], SLOPE),
    (["f(1) + t = 1"], r"\frac{d}{dt} (t g(1)) = g(1)"),
    ([VECTORS, "v_1 + x_1 = 1"], r"\nabla_x (x^\top y) = y"),
    ([r"m \ge t"], LIMIT),
    ([r"\mathbb{E}[a] = t", r"c = \mathbb{E}[a^2]"], SLOPE),
    ([r"\mathbb{E}[a] = t", r"a \ge 0"], r"\min_t (t + 1)^2 = 0"),
    ([r"a \sim \mathcal{N}(0, c - t)"], LIMIT),
    ([*HIERARCHY, r"c = \mathbb{E}[b^2]"], SLOPE),
    ([*HIERARCHY, r"b \sim \mathcal{N}(c, 1)"], SLOPE),
    ([r"a \sim \mathcal{N}(t, 1)"], r"\lim_{t \to \infty} \frac{a}{t} = 0"),
    ([r"\sigma_a \in \mathbb{R}", r"a \sim \mathcal{N}(0, t)"], r"\frac{d}{dt} (t \sigma_a) = \sigma_a"),
    ([r"a \sim \mathcal{N}(0, 1)", r"c = \mathbb{E}[(a + t)^2]", "f(t) := c"], "f(0) = f(1)"),
    ([r"x \in \mathbb{R}^2", r"\begin{pmatrix} a \\ b \end{pmatrix} = \nabla_x \|x\|^2"], r"\nabla_x (a + b) = 0"),
    ([rf"{LOPSIDED} = V \Lambda V^\top \text{{ eigendecomposition}}"], SLOPE),
    ([rf"x \sim \mathcal{{N}}(0, {LOPSIDED})"], SLOPE),
    ([rf"{LOPSIDED} \succ 0"], SLOPE),
    ([VECTORS, "x_1 = a", "c = a"], r"\min_x (\|x\|^2 + c) = c^2 + c"),
    ([VECTORS, "x_1 - v_1 = 0"], r"\min_x (\|x\|^2 + v_1) = v_1^2 + v_1"),
    (["b = a - t", r"b \ge 0", r"c = \min_a a"], SLOPE),
    ([r"\mathbb{E}[b] = 0", r"a \ge b", r"c = \min_a a"], r"\mathbb{E}[c b] = 0"),
    ([r"k \in \mathbb{N}", r"\mathbb{E}[a] = 1", "k = a + 1"], r"\mathbb{E}[k a] = 2"),
    ([*RANKED, "m = 2 k", "c = m"], r"\mathbb{E}[c Z] = c I"),
    ([rf"S = {LOPSIDED}^{{1/2}}", r"\operatorname{tr}(S) > 0"], SLOPE),
    ([r"a \sim \mathcal{N}(0, 1)", r"b, a \text{ independent}", "b - (c - t) a = 0"], SLOPE),
    (["s := t - 5", r"s \in \{0, 1\}"], r"\min_t t^2 = 0"),
    ([r"(c - t)^2 \le 0"], SLOPE),
    ([r"c \le t", r"t \le b", r"b \le c"], SLOPE),
    ([r"a = \sqrt{t - c} + \sqrt{c - t}"], SLOPE),
    ([r"a \sim \mathcal{N}(0, -(t - c)^2)"], SLOPE),
    ([r"c \ge t", r"c \le |t|"], r"\frac{d}{dt} (c \log t) = c / t"),
    ([VECTORS, r"\operatorname{rank}(x - t y) < 1"], r"\frac{d}{dt} (t x) = x"),
    ([r"t \ge 5 + 0 \min_t t^2"], r"\arg\min_t t^2 = 0"),
    ([*STEPS, "c = a", r"c^2 + k^2 \le 2 c k"], "w_k = w_0 + k a"),
    ([*STEPS, r"\sqrt{-(a - k)^2} < 1"], "w_k = w_0 + k a"),
    (["b = t^2", r"a \sim \mathcal{N}(\frac{db}{dt}, 1)"], r"\frac{d}{dt} \mathbb{E}[a] = 0"),
    (["t > 0", r"b \sim N(0, t)", r"a \sim N(t, \operatorname{Var}(b))"], r"\frac{d}{dt} \mathbb{E}[a^2] = 2 t"),
    (["a = 2 t"], r"\min_t \min_a ((a - 1)^2 + t^2) = 0"),
    ([r"A \in \mathbb{R}^{n \times n}", r"A_{ij} \ge t", r"A_{ij} \le t + (i - j)^2"], r"\frac{d}{dt} (t A) = A"),
    ([r"b (c - t)^2 \le 0"], r"\frac{d}{dt} (c t) \log b = c \log b"),
    ([r"a \sim N(t, 1)", r"\mathbb{E}[(a - c)^2] \le 1"], SLOPE),
    ([r"a \sim N(t, 1)", r"b \sim N(0, \mathbb{E}[a] - 1)"], r"\min_t (t^2 + 1) = 1"),
    ([r"\mathbb{E}[a] = t", r"b - \sqrt{a - 1} = 0"], r"\min_t (t^2 + 1) = 1"),
    ([r"\mathbb{E}[a] = 1", r"k \in \mathbb{N}", "k = a", "g(a) := k + a"], "g(2 a) = 3 a"),
    ([r"a \le t", r"2 t \le 2 a", "g(t) := t + a", r"t \sim N(0, 1)"], "g(2 t) = 3 t"),
    ([r"\operatorname{sign}(c - t)^2 \ne 1"], SLOPE),
    ([*STEPS, r"(a - w_k)^2 + b \le b"], "w_k = w_0 + k a"),
    ([r"k, m \in \mathbb{N}", "m < k + 1", "m > k - 1", STEPS[0], "w_{k+1} = w_k + m"], "w_3 - w_2 = w_2 - w_1"),
    ([r"u \in \mathbb{R}^2", r"(c - t)^2 I \preceq u u^\top"], SLOPE),
    ([VECTORS, "v = x - t y", r"\operatorname{rank}(v) < 1"], r"\frac{d}{dt} (x - t y) = -y"),
    ([*STEPS, "b = a", r"b^2 + w_k^2 \le 2 b w_k"], "w_k = w_0 + k a"),
    (["0^{|c - t|} > 0"], SLOPE),
    ([r"f(t) \ge c", r"c \ge 2 t", "f(t) = 2 t"], SLOPE),
    (["a > t", r"c = \min_a (a - b)^2"], SLOPE),
]
PROVED = [
    (["a^3 + a = t"], r"\frac{d}{dt} t^2 = 2 t"),
    (["a + t = 1"], r"\frac{d}{dt} (t a) = a - t"),
    (["c > t"], SLOPE),
    (["t > 0", r"a \sim N(0, t^2)", r"a \text{ random}", r"R(t) := \mathbb{E}[a^2]"], "2 R(2 t) = 8 t^2"),
    ([VECTORS, r"x_i \ge t"], r"\frac{d}{dt} (t x) = x"),
    ([r"t \ge 1", r"a \sim N(0, 1)", r"b \sim N(a + \min_t t^2, 1)"], r"\mathbb{E}[b] = 1"),
    ([r"c \ge t", r"t \ge b"], SLOPE),
    ([VECTORS, r"\|x\|^2 \le t"], r"\nabla_x (t \|x\|^2) = 2 t x"),
    ([r"a \sim \mathcal{N}(0, t c^2)"], SLOPE),
    ([*HIERARCHY, r"c = \mathbb{E}[b^2]"], "c - 1 = t^2"),
    (["t > 1"], LIMIT),
    ([r"a \sim \mathcal{N}(0, c^2 / t)"], LIMIT),
    ([r"t \ge c", "c > 0"], r"\min_t t^2 = c^2"),
]

test_a_given_that_is_not_on_the_list_settles_nothing = SETTING.expecting("unread", UNREAD)
test_a_given_on_the_list_does_no_harm = SETTING.expecting("proved", PROVED)
test_a_refused_reading_makes_no_part_suspect = Setting(r"A \in \mathbb{R}^{n \times d}").expecting(
    "unread", [([r"f(n) := \|A\|_F^2"], "f(2 n) = f(n)")]
)

FACTORED = Setting(r"A, B \in \mathbb{R}^{n \times n}, \quad t \in \mathbb{R}")
EIGEN, SCALED = r"A = V \Lambda V^\top", r"\Lambda = t I"
NOISE = r"t \sim \mathcal{N}(0, 1)"
test_a_given_on_a_factor_moves_its_matrix = FACTORED.expecting(
    "not_proved",
    [
        ([EIGEN, SCALED], r"\frac{d}{dt} (t A) = A"),
        ([EIGEN, SCALED, "B = 2 A"], r"\lim_{t \to 0} B = B"),
        ([r"A = U \Sigma V^\top", r"\sigma_1 = t"], r"\frac{d}{dt} \|A\|_2 = 0"),
        ([r"\sigma_1 > 0", r"A = U \Sigma V^\top \text{ thin SVD}"], r"\nabla_A (\sigma_1 + \|A\|_F^2) = 2 A"),
        ([r"A = U \Sigma V^\top", r"\sigma_1 = 1"], r"\min_A \|A\|_F^2 = 0"),
        ([r"A = U \Sigma V^\top", r"\Sigma_{11} = t"], r"\frac{d}{dt} \|A\|_2 = 0"),
        ([r"A = L L^\top", "L_{11} = t"], r"\frac{d}{dt} (t A) = A"),
        ([EIGEN, r"s := \operatorname{tr}(\Lambda)", "s = t"], r"\frac{d}{dt} \operatorname{tr}(A) = 0"),
        ([EIGEN, SCALED, NOISE], r"\mathbb{E}[t A] = \mathbb{E}[t] A"),
        ([EIGEN + r" \text{ eigendecomposition}", NOISE, SCALED], r"\mathbb{E}[t A] = \mathbb{E}[t] A"),
    ],
)
test_a_given_on_a_factor_holds_of_its_matrix = FACTORED.expecting(
    "proved",
    [
        ([EIGEN, r"\operatorname{tr}(\Lambda) = 1", "B = 2 A"], r"\operatorname{tr}(B) - 2 = 0"),
        ([r"A = U \Sigma V^\top", r"\sigma_1 \ge 1"], r"\|A\|_2 \ge 1"),
        ([EIGEN, SCALED], r"A - t V V^\top = 0"),
    ],
)
