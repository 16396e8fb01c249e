"""When an equation among the givens only names the point at which a derivative is taken."""

import pytest
from close.stated import Setting

from ridgesym.prove.rewrite.networks import NoRule
from ridgesym.prove.rewrite.optima import _affine_parts
from ridgesym.terms import Index, Sum, as_term, dimensions, matrix, size_term

VECTORS = r"x, y, z, v \in \mathbb{R}^n"
DESIGN = [r"X \in \mathbb{R}^{n \times d}", r"w, u \in \mathbb{R}^d", r"y \in \mathbb{R}^n"]
SQUARE = r"Q \in \mathbb{R}^{n \times n}"
RANDOM = [r"a \text{ random}", r"b \text{ random}"]
FIT = r"w = (X^\top X)^{-1} X^\top y"
BEST = r"t = \frac{a^2}{b^2}"
SLOPE = r"\frac{d}{dt} \frac{t^2 b^2 + a^2}{(1 + t)^2}"

UNREAD = [
    ([VECTORS, "y_i - z_i x_i = 0"], r"\nabla_x (x^\top y) = y"),
    ([*DESIGN, r"\log y_i - x_i^\top w = 0"], r"\nabla_w (\sum_i y_i + w^\top w) = 2 w"),
    ([VECTORS, "v_1 + x_1 = 1"], r"\nabla_x (x^\top v) = v"),
    ([VECTORS, r"\|v\|^2 - \|x\|^2 = 0"], r"\nabla_x (\|v\|^2 + v_1 + \|x\|^2) = 2 x"),
    ([VECTORS, r"v \text{ random}", r"\|v\|^2 - \|x\|^2 = 0"], r"\nabla_x (\|v\|^2 - \|x\|^2) = -2 x"),
    ([VECTORS, "x = y + z"], r"\nabla_x (x^\top y) = y"),
    ([VECTORS, SQUARE, r"Q \text{ orthogonal}", "x = Q v"], r"\nabla_x (x^\top v) = v"),
    ([VECTORS, "c > 0", "x = c v"], r"\nabla_x (x^\top v) = v"),
    (["a b = t", r"(c - a b)^2 \le 0"], r"\frac{d}{dt} (t - c) = 1"),
    ([*RANDOM, "a b = t"], r"\frac{d}{dt} (t - a b) = 1"),
    ([*RANDOM, "a b = t"], r"\frac{d}{dt} (t - \mathbb{E}[a b]) = 1"),
    (["a b = t", r"c \sim \mathcal{N}(a b, 1)"], r"\frac{d}{dt} (t - \mathbb{E}[c]) = 1"),
    (["a b = t", r"\mathbb{E}[c] = a b"], r"\frac{d}{dt} (t - \mathbb{E}[c]) = 1"),
    (["a b = t", r"b \text{ fixed}"], r"\frac{d}{dt} (t a) = a"),
    (["a b = t", r"(b - 1)^2 \le 0"], r"\frac{d}{dt} (t a) = a"),
    (["a b = t", r"w_a \in \mathbb{R}"], r"\frac{d}{dt} (t w_a) = w_a"),
    (["a + b^3 + a^3 - b^3 = t"], r"\frac{d}{dt} (t a + b) = a"),
    ([VECTORS, r"\|v\| = 1", r"a v^\top v = t"], r"\frac{d}{dt} (t a + v_1) = a"),
    ([SQUARE, r"Q \text{ orthogonal}", r"a \operatorname{tr}(Q^\top Q) = t"], r"\frac{d}{dt} (t a Q) = a Q"),
    ([r"n \in \mathbb{N}", "t = n"], r"\frac{d}{dt} (t - n) = 1"),
    ([VECTORS, "t = n"], r"\frac{d}{dt} (t - \mathbf{1}_n^\top \mathbf{1}_n) = 1"),
    ([r"n \in \mathbb{N}", "t = a", "a = n"], r"\frac{d}{dt} (t - n) = 1"),
]

PROVED = [
    ([BEST], SLOPE + " = 0"),
    ([BEST, "a > 0", r"b \ne 0"], SLOPE + " = 0"),
    ([BEST, r"c \sim \mathcal{N}(0, a^2)"], SLOPE + " = 0"),
    ([*DESIGN, FIT], r"\nabla_w \|y - X w\|^2 = 0"),
    ([*DESIGN, FIT, r"\operatorname{rank}(X) = d"], r"\nabla_w \|y - X w\|^2 = 0"),
    ([*DESIGN, FIT, r"y \sim \mathcal{N}(X u, I)"], r"\nabla_w \|y - X w\|^2 = 0"),
    ([*DESIGN, r"X^\top X w = X^\top y"], r"\nabla_w \|y - X w\|^2 = 0"),
    ([VECTORS, SQUARE, r"Q \text{ symmetric}", "x = Q^{-1} v"], r"\nabla_x (x^\top Q x - 2 v^\top x) = 0"),
    ([VECTORS, r"\|x\|^2 = n"], r"\nabla_x (x^\top y) = y"),
    (["a = t / b"], r"\frac{d}{dt} (t a) = 2 a"),
]

REFUTED = [
    ([BEST], SLOPE + " = 1"),
    ([*DESIGN, FIT], r"\nabla_w \|y - X w\|^2 = X^\top y"),
    (["a = t / b"], r"\frac{d}{dt} (t a) = a"),
]

SETTING = Setting(r"a, b, c, t \in \mathbb{R}")
test_an_equation_that_may_move_its_symbols_leaves_the_step_unread = SETTING.expecting("unread", UNREAD)
test_the_right_slope_is_proved = SETTING.expecting("proved", PROVED)
test_a_wrong_slope_is_refuted = SETTING.expecting("refuted", REFUTED)


def test_a_weight_that_holds_the_index_stays_in_its_sum():
    m, d = dimensions("m d")
    B, A, i = matrix("B", m, d), matrix("A", d, d), Index("i")
    with pytest.raises(NoRule):
        _affine_parts(Sum(B @ A**i, i, as_term(1), size_term(B.shape.rows)), B, [])
