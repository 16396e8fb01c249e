"""Documents as people write them, with no givens."""

import json
from pathlib import Path

import pytest

import ridgesym
from ridgesym.checking import check_file, check_text
from ridgesym.errors import InputError

ROOT = Path(__file__).parents[2]
OLS = r"$$\hat\beta = (X^TX)^{-1}X^Ty$$"


def steps(text):
    return check_text(text, "notes.md").steps


def initials(text):
    """The first letter of each verdict, and ! for an alarm or a suspect."""
    return "".join("!" if step.verdict.is_flag else step.verdict[0] for step in steps(text))


def test_the_example_has_exactly_one_mistake():
    [alarm] = [
        step for step in check_file(ROOT / "examples/notes.tex").steps if step.verdict.is_alarm and not step.echo
    ]
    assert (alarm.sign.line, "D^2" in alarm.hints[0]) == (24, True)


@pytest.mark.parametrize(
    "sentence",
    [
        r"Let $X$ be an $m \times k$ matrix.",
        r"We have an $m \times k$ design matrix $X$.",
        r"Here $X$ is a matrix of size $m \times k$.",
        r"So $X$ is m x k.",
        r"Take an $m$-by-$k$ matrix $X$.",
        r"$y$ is an $m$-vector and $\beta$ is a vector of length $k$.",
    ],
)
def test_shapes_are_read_from_prose(sentence):
    [step] = steps(sentence + r" $$X = 1 \cdot X$$")
    assert str(step.left.shape) == "m×k"


@pytest.mark.parametrize(
    ("design", "response", "unknown"), [("X", "Y", "w"), (r"\Phi", "y", r"\theta"), (r"\bX", r"\by", r"\bbeta")]
)
def test_the_notation_is_read_in_the_letters_of_the_document(design, response, unknown):
    text = rf"$$\hat {unknown} = ({design}^T {design})^{{-1}} {design}^T {response}$$ $$E[\hat {unknown}] = {unknown}$$"
    assert initials(text) == "ap"


def test_the_definition_of_the_document_outranks_that_of_the_notation():
    assert initials(r"$$\hat\beta = (X^TX + \lambda I)^{-1}X^Ty$$ $$E[\hat\beta] = \beta$$") == "a!"


def test_a_slip_in_the_usual_formula_is_no_new_definition():
    assert initials(r"$$\hat\beta_{ridge} = (X^TX - \lambda I)^{-1}X^Ty$$") == "!"
    assert initials(r"$$\hat\beta_{ridge} = (X^TX + n\lambda I)^{-1}X^Ty$$") == "a"


def test_the_usual_formula_must_minimise_the_objective_above_it():
    formula = r"The solution is $$\hat\beta = (X^TX + \lambda I)^{-1}X^Ty$$"
    objective = r"$$L = %s \|y - X\beta\|^2 + \lambda\|\beta\|^2$$ "
    assert [initials(objective % scale + formula) for scale in ("", r"\frac1n", r"\frac12")] == ["ap", "aa", "a!"]


def test_an_error_that_is_carried_forward_is_flagged_once():
    text = r"$$\nabla_w \|y - Xw\|^2 = X^TXw - 2X^Ty = 0 \implies X^TXw = 2X^Ty \implies w = 2(X^TX)^{-1}X^Ty$$"
    assert initials(text) == "!app"


def test_a_special_case_ends_with_its_section():
    text = r"Suppose $X^TX = I$. Then $$(X^TX)^{-1}X^Ty = X^Ty$$" + "\n# Next\n" + r"$$(X^TX)^{-1}X^Ty = X^Ty$$"
    assert initials(text) == "apu"


def test_a_condition_at_the_end_of_a_sentence_holds_for_that_sentence_only():
    claim = r"$$(X^TX + \lambda I)^{-1}X^Ty = (X^TX)^{-1}X^Ty$$"
    found = initials(rf"We get {claim} when $\lambda = 0$. But {claim}")
    assert found[:2] == "pa"
    assert found[2] != "p"


def test_a_special_case_does_not_excuse_a_step_that_ignores_it():
    assert initials(r"Take $\lambda = 0$. $$X^T(XX^T + \lambda I) = (X^TX - \lambda I)X^T$$") == "a!"


def test_a_special_case_reaches_neither_backwards_nor_past_in_general():
    wrong = r"$$(X^TX + \lambda I)^{-1}X^Ty = \frac{1}{1 + \lambda}X^Ty$$"
    found = steps(rf"{wrong} For an orthonormal design, $X^TX = I$, we get {wrong} In general, {wrong}")
    assert [step.verdict for step in found] == ["unread", "assumed", "proved", "unread"]
    assert found[2].judgement.reason == "given line 1"


def test_the_design_matrix_is_not_turned_round_to_save_a_claim():
    assert initials(r"Let $H = X(X^TX)^{-1}X^T$. $$\operatorname{tr}(H) = n$$") == "a!"


def test_the_design_matrix_may_have_a_column_for_the_intercept():
    assert initials(r"$$(X^TX + I_{p+1})^T = X^TX + I_{p+1}$$") == "p"


def test_a_remark_on_one_value_proves_nothing_after_it():
    remark, claim = r"When $\lambda = 0$ we recover least squares. ", r"$$E[\hat\beta_\lambda] = \beta$$"
    assert initials(remark + claim) == "a!"
    assert initials(remark + r"Now let $\lambda > 0$. " + claim) == "aa!"


def test_capitals_are_not_taken_for_scalars_to_make_them_commute():
    assert initials("Matrices commute: $AB = BA$.") == "u"


def test_a_conclusion_in_a_sentence_is_a_claim():
    assert initials(r"Let $H = X(X^TX)^{-1}X^T$. Then $\operatorname{tr}(H) = n$.") == "a!"


def test_the_law_of_one_entry_is_the_law_of_the_noise():
    assert initials(r"Let $\epsilon_i \sim N(0, 1)$. " + OLS + r"$$\text{Var}(\hat\beta) = (X^TX)^{-1}$$") == "aap"


def test_a_starred_name_in_the_model_is_the_truth():
    text = r"$$y = X\beta^* + \epsilon$$" + OLS + r"$$E[\hat\beta] = %s\beta^*$$"
    assert (initials(text % ""), initials(text % "-")) == ("aap", "aa!")


def test_least_squares_in_other_letters_is_checked_too():
    text = r"$$f(x) = \|Ax - b\|^2$$ $$\nabla f(x) = 2A^TAx - %sA^Tb$$"
    assert initials(text % "2" + r" Set it to zero: $$A^TAx = A^Tb$$") == "app"
    assert initials(text % "") == "a!"


def test_a_mistyped_directive_is_a_warning():
    [warning] = check_text("\n<!-- ridgesym given A = B -->", "notes.md").warnings
    assert warning.startswith("notes.md:2: this is none of")


def test_a_name_may_be_defined_by_its_inverse_or_at_the_end_of_a_chain():
    assert initials(r"Let $S^{-1} = X^TX + \lambda I$. $$SX^TX = I - \lambda S$$") == "ap"
    assert initials(r"$$\text{tr}(\lambda X^TX) = \lambda\text{tr}(X^TX) = \text{df}(\lambda)$$") == "pa"


def test_a_pdf_is_refused_with_what_to_give_instead(tmp_path):
    with pytest.raises(InputError, match="give the source files"):
        check_file(tmp_path / "notes.pdf")


def test_a_new_use_of_a_letter_ends_with_its_problem():
    text = "# Problem 1\nLet $\\lambda \\in \\mathbb{R}^d$.\n# Problem 2\n" + r"$$(\lambda X)^T = \lambda X^T$$"
    assert initials(text) == "ap"


def test_the_sizes_of_one_problem_do_not_bind_the_next():
    text = "# Problem 1\n$X$ is $n \\times (p+1)$.\n# Problem 2\n" + r"$$(X^TX + I_p)^T = X^TX + I_p$$"
    assert initials(text) == "p"


def test_a_missing_transpose_is_ill_formed_even_among_unknown_names():
    assert initials(r"$X\beta$, $X^Ty$, $X^Ty$ $$\text{Var}(t) = a^T (X X)^{-1} a$$") == "!"
    assert initials(r"$$X_{(-i)}^T X_{(-i)} X_{(-i)} = X_{(-i)}^T$$") == "!"


def test_a_missing_transpose_between_singular_vectors_is_ill_formed():
    assert initials(r"With the SVD $X = UDV^T$, $$X^TX = \sum_j d_j^2 v_j v_j$$") == "a!"


def test_an_svd_may_be_introduced_in_words():
    assert initials(r"Let $PSQ'$ be the SVD of $X$. Then $$X'X = QS^2Q'$$") == "p"


def test_simple_regression_is_read_with_numbers():
    right = r"$$\sum_i (x_i - \bar x)(y_i - \bar y) = \sum_i x_i y_i - n \bar x \bar y$$"
    assert (initials(right), initials(right.replace("- n", "- "))) == ("p", "!")


def test_a_limit_may_be_written_with_arrows():
    text = r"As $\lambda \to \infty$, $\lambda (X^TX + \lambda I)^{-1} \to %s$."
    assert (initials(text % "I"), initials(text % "0")) == ("p", "!")


@pytest.mark.parametrize(
    "text",
    [
        r"$$y^T y = y^T \hat y + y^T \hat y'$$ $X^T$ $X^T$",
        r"$$\frac{1}{5}\sum_{i=1}^5 x_i = \frac{6}{5}$$",
        r"$$x_i = x_i^2$$",
        r"Let $a = (XX^T)^{-1}y$. $$a^TXX^Ta = \|X^Ta\|^2 = \beta^T\beta$$",
        r"For $c > 0$, we have $$t = X^Ty - c\beta$$ For $c < 0$, we have $$t = X^Ty + c\beta$$",
        r"$$\sqrt{(1 - \gamma)^2} + 1 = 2 - \gamma$$",
        r"$Xw$, $X^Ty$, $X^Ty$ $$E(w) = \frac12 (y - Xw)^T(y - Xw)$$",
        r"Here $n = 30 < p = 4000$, and $1/3 = 0.33$.",
        r"$$\|a - b\|^2 = (a - b)^T(a - b) = \sum_{i=1}^n (a_i - b_i)^2$$",
        r"$$c^T\beta = \beta_j = 0$$",
        r"$X\beta$, $X^Ty$, $X^Ty$ $$E_X[(X^T\beta)^2] = \beta^T E_X[XX^T]\beta$$",
        r"Let $E = (X^TX)^{-1}X^T$. $$(X^TX)^{-1}X^Ty = Ey$$",
        r"$$e = y - X\beta$$ If $X^TX$ is invertible, the solution is $$\hat\beta = (X^TX)^{-1}X^Ty$$",
        r"$$w = w - \eta X^T(Xw - y)$$",
        r"Given that $|X_j^T y| \le n\lambda$, we stop.",
        OLS + r"$$\|y - \bar y\|^2 = \|\hat y - \bar y\|^2 + \|y - \hat y\|^2$$",
        r"$$\|X\|_2^2 = \operatorname{tr}(X^TX)$$",
        r"For $v \ne 0$, $$v^T(X^TX + \lambda I)v = \|Xv\|^2 + \lambda\|v\|^2 > 0$$",
        r"$$J(\beta) = \|y - X\beta\|^2$$ $$\frac{\partial J(\hat\beta)}{\partial\beta} = 2X^T(X\hat\beta - y)$$",
        r"Let $Q$ be a nice matrix. $$Q^TQy = y$$",
        r"$$dJ = 2(Xw - y)^TX\,dw$$",
        r"$$\text{Var}(X) = E[X^2] - E[X]^2$$",
    ],
)
def test_what_may_well_be_right_raises_no_alarm(text):
    assert not any(step.verdict.is_alarm for step in steps(text))


def test_a_matrix_is_symmetric_by_what_is_said_of_it_and_not_by_its_letter():
    claim = r"$$(X^TV^{-1}X)^T = X^TV^{-1}X$$"
    [step] = steps(claim)
    assert (step.verdict, step.wanted) == ("unread", (r"V \text{ symmetric}",))
    assert initials("Let $V$ be symmetric. " + claim) == "p"


def test_the_unknown_may_be_written_in_new_symbols():
    assert initials(r"Put $\beta = X^T\alpha$. Then $$\alpha^TXX^T\alpha = \beta^T\beta$$") == "ap"


def test_a_function_that_is_never_defined_is_not_taken_for_a_constant():
    assert initials(r"$$\frac{\partial C}{\partial \beta} = X^T y - X^T y$$") == "a"


def test_a_lone_equation_that_is_no_identity_is_a_hypothesis():
    assert initials(r"Note $X^TX = I$. $$X^TX\beta = \beta$$") == "ap"


def test_the_given_that_settles_most_steps_comes_first_and_is_never_the_claim():
    text = r"$$y^TQ^TQa + a^Ta = y^Ta + a^Ta$$ $$2 b^TQ^TQb + c^Tc + 1 = 2 b^Tb + c^Tc + 1$$"
    checked = check_text(text, "notes.md", "none")
    (given, count), *_ = checked.unlocks
    assert (count, [step.verdict for step in checked.steps]) == (2, ["unread", "unread"])
    assert initials(f"<!-- ridgesym given: {given} -->" + text) == "pp"


def test_the_summary_says_what_was_assumed_and_guessed():
    checked = check_text("$X$ is $m \\times k$.\n$$(\\bX^\\T y)^\\T A = y^\\T \\bX A$$", "notes.md")
    assumed = {each.name: (each.meaning, each.why) for each in checked.assumptions}
    assert assumed[r"\mathbf{X}"] == (r"a matrix of size $m \times k$", "line 1 says so")
    assert assumed["y"] == ("a vector of length $m$", "the notation says so")
    assert assumed["A"][1] == "guessed from its use"
    assert {each.name for each in checked.guessed_macros} == {r"\bX", r"\T"}


def test_a_missing_dollar_is_one_unread_step():
    assert initials("We see $X = X and $y = y$.\n\n$$X^Ty = X^Ty$$") == "up"


def test_a_step_in_a_notebook_has_its_cell_and_line():
    cells = [
        {"cell_type": "markdown", "source": [OLS]},
        {"cell_type": "markdown", "source": ["So\n", r"$$X^TX\hat\beta = -X^Ty$$"]},
    ]
    step = check_text(json.dumps({"cells": cells}), "a.ipynb").steps[-1]
    assert (step.verdict, step.sign.source.cell, step.sign.line) == ("refuted", 2, 2)


def test_macros_come_from_an_input_and_a_missing_one_is_a_warning(tmp_path):
    (tmp_path / "macros.tex").write_text(r"\newcommand{\gram}{X^\top X}")
    (tmp_path / "main.tex").write_text("\\input{macros}\n\\input{gone}\\[ (\\gram)^\\top = \\gram \\]")
    checked = check_file(tmp_path / "main.tex")
    assert [step.verdict for step in checked.steps] == ["proved"]
    assert checked.warnings == (f"{tmp_path}/main.tex:2: not followed: gone was not found",)


def test_definitions_that_go_in_a_circle_end():
    assert initials(r"Let $A = B + I$ and $B = A - I$. $$AB = BA$$")[:2] == "aa"


def test_a_prime_on_a_scalar_function_is_a_derivative_where_transposes_are_written_otherwise():
    text = r"$X^T$ $X^T$ Let $g_1(\lambda) = \lambda^3$. Then $$g_1'(\lambda) = 2\lambda^2$$"
    assert steps(text)[-1].verdict.is_alarm


def test_the_marks_of_a_block_quote_are_no_relations():
    text = "> Expanding,\n> $$\n> \\|y - X\\beta\\|^2\n> = y^T y - 2 y^T X \\beta\n> + \\beta^T X^T X \\beta\n> $$\n"
    assert [(step.sign.line, step.verdict) for step in check_text(text, "notes.md").steps] == [(4, "proved")]


def test_a_transformed_response_with_noise_added_is_a_model():
    assert initials(r"$$\sqrt{y_i} = \beta_1 x_i + \varepsilon_i$$") == "a"


def test_the_usual_model_lapses_where_its_noise_is_defined_as_a_residual():
    text = r"$$\epsilon = y - \hat y = y - Xw$$ $$C(w) = \|\epsilon\|^2$$ $$\nabla C(w) = -2X^T\epsilon$$"
    assert "!" not in initials(text)


def test_a_new_section_may_state_a_new_objective(tmp_path):
    section = r"""
\section{Penalty @}
Minimise \[ J(\beta) = \|y - X\beta\|^2 + @\lambda \|\beta\|^2. \]
This gives \[ \hat\beta = (X^\top X + @\lambda I)^{-1} X^\top y. \]
"""
    (tmp_path / "notes.tex").write_text(section.replace("@", "2") + section.replace("@", "3"))
    steps = ridgesym.check_file(tmp_path / "notes.tex").steps
    assert [step.verdict for step in steps] == ["assumed", "proved"] * 2
