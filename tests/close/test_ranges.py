"""A range is used whole or not at all. A line reads `given ;; given |- claim`."""

import pytest

import ridgesym

SHAPES = (r"a, c, t \in \mathbb{R}", r"x, y \in \mathbb{R}^n", r"A \in \mathbb{R}^{n \times n}", r"k \in \mathbb{N}")

NOT_PROVED = r"""
x_k = 0, \quad k \ge 2 |- x_k + 1 = 1
w_0 \in \mathbb{R} ;; w_2 := 0 ;; w_{k+1} := w_k + a |- w_3 = w_0 + 3a
w_0 := 0 ;; w_{k+1} := w_k + 1 ;; w_0 := 5 |- w_2 = 2
w_0 := 0 ;; w_{k+1} := w_k + 1 ;; w_{k+1} := w_k + k |- w_3 = 3 + w_0 + w_2 - 2
w^{(0)} := 0 ;; w^{(2)} := 7 ;; w^{(k+1)} := w^{(k)} + 1 |- w^{(3)} = 3
w_0 := 0 ;; w_{k+1} := w_k + 1 \text{ for } k \ge 2 |- w_2 = 2
w_0 := 0 ;; w_{k+1} := w_k + 1, \quad k = 1, 2, \dots |- w_1 = 1
w_0 := 0 ;; w_{k+1} := w_k + 1, \quad k = 0, \dots, 3 |- w_9 = 9
s_i := x_i, \quad i = 1, \dots, 2 |- \sum_i s_i = \sum_i x_i
|- \sum_{j \le -n} j^2 = 0
m \in \mathbb{N} ;; m = 2 k |- \sum_{k=1}^n m = n m
f(n) := \|x\|^2 |- f(n + 1) = f(n)
|- \sum_{i = 1, 3, \dots, n} x_i = \sum_i x_i
x_i = 0, \quad i = 1, 3, \dots, n |- \|x\| = 0
x_i = 0, \quad i \ge 2, i \ge 1 |- \|x\| = 0
x_i = 0, \quad i \le k, i \le n |- \|x\| = 0
|- \sum_{i \le k, i \le n} x_i = \sum_i x_i
|- \sum_{i \ge 2, i \ge 1} x_i = \sum_i x_i
A_{ij} = 0, \quad |i - j| > 1 |- A = 0 A
A_{ij} = 0, \quad i + j > n |- A = 0 A
B_{ij} := A_{ij}, \quad i < n |- \sum_i \sum_j B_{ij} = \mathbf{1}^\top A \mathbf{1}
s_i := x_i, \quad i = 1, \dots, n - 1 |- \sum_i s_i = \sum_i x_i
s_i := x_i, \quad i = 1, \dots, k |- \sum_i s_i = \sum_i x_i
x_i \sim N(0, 1), \quad i = 0, \dots, k |- E[x] = 0
s_i := x_i, \quad i = 0, \dots, k |- \sum_i s_i = \sum_i x_i
x_i = 0, \quad i \equiv 0 \pmod 2 |- \|x\| = 0
x_i = 0 \quad (y_i > 0) |- \|x\| = 0
x_i = 0 \quad \forall i : y_i > 0 |- \|x\| = 0
w_0 := 1 ;; w_{k+1} := 2 w_k |- w_k \ge 4, \quad k \ge 1
"""
NO_ALARM = r"""
w_0 := 0 ;; w_{k+1} := w_k + 1 |- w_k^2 \ge 2 w_k, \quad k \ge 2
x_i = 0, \quad i = n, \dots, 1 |- \|x\| = 0
|- \sum_{i = n, \dots, 1} x_i = \sum_i x_i
w_0 := 1 ;; w_{k+1} := 2 w_k |- w_k \le 4, \quad k \le 2
w_0 := 1 ;; w_{k+1} := 2 w_k |- w_k = 4, \quad k = 2
"""
PROVED = r"""
w_0 := 0 ;; w_{k+1} := w_k + 1 ;; w_0 := 5 |- w_2 = 7
w_0 := 0 ;; w_{k+1} := w_k + 1 ;; w_0 := 5 |- w_1 - w_0 = 1
|- x_k \le \max_{i \ge 2} x_i \text{ for } k \ge 2
w_0 := 0 ;; w_{k+1} := w_k + 1, \quad k = 0, 1, 2, \dots |- w_k = k, \quad k \ge 2
w_0 := 0 ;; w_{k} := w_{k-1} + 1, \quad k = 1, 2, \dots |- w_k = k, \quad k = 1, \dots, n
s_i := x_i, \quad i = 1, \dots, n |- \sum_i s_i = \sum_i x_i
|- \sum_{i = 1, 2, \dots, n} x_i = \sum_i x_i
|- x_k^2 \le \|x\|^2, \quad k = 1, \dots, n
|- x_k \ge \min_{i \le 2} x_i, \quad k = 1, \dots, 2
|- A_{ij}^2 \le \|A\|_F^2, \quad 1 \le i \le j \le n
A \text{ diagonal} |- A_{ij} = 0, \quad i \ne j, \quad 1 \le i, j \le n
"""


def verdict(line):
    givens, claim = line.split("|- ")
    return ridgesym.check(claim, [*SHAPES, *givens.split(";;")], "none").steps[-1].verdict


@pytest.mark.parametrize("line", NOT_PROVED.strip().splitlines())
def test_nothing_is_proved_outside_a_range(line):
    assert not verdict(line).holds


@pytest.mark.parametrize("line", NO_ALARM.strip().splitlines())
def test_nothing_is_refuted_outside_a_range(line):
    assert not verdict(line).is_alarm


@pytest.mark.parametrize("line", PROVED.strip().splitlines())
def test_the_like_inside_the_range_is_proved(line):
    assert verdict(line) == "proved"
