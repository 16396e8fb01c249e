"""A sum of atoms that fits no array becomes one atom, which is no constant under an operator."""

from close.stated import Setting

SETTING = Setting(r"c, t \in \mathbb{R}, \quad n \in \mathbb{N}")
SUM = r"\sum_{i=n}^{2n} t \, i!"

FALSE = [
    ([], rf"\frac{{d}}{{dt}} (t + {SUM}) = 1"),
    ([], r"\frac{d}{dt} (t + \sum_{i=1}^{2} \sum_{j=1}^{i} t \, j!) = 1"),
    ([], r"\frac{d}{dt} (t + \sum_{i=0}^{n} \sum_{j=0}^{i} \frac{t^j}{j!}) = 1"),
    ([], rf"\lim_{{t \to 0}} (t + {SUM}) = {SUM}"),
    ([], rf"\arg\min_t (t^2 + {SUM}) = 0"),
    ([r"t \sim \mathcal{N}(0, 1)"], rf"\mathbb{{E}}[t + {SUM}] = {SUM}"),
    ([f"c = {SUM}"], r"\frac{d}{dt} (t + c) = 1"),
]
TRUE = [
    ([], rf"\frac{{d}}{{dc}} (c {SUM}) = {SUM}"),
    ([], r"\frac{d}{dt} \sum_{i=1}^{n} t \, i! = \sum_{i=1}^{n} i!"),
]

test_it_hides_no_variable = SETTING.expecting("not_proved", FALSE)
test_other_sums_of_atoms_are_still_proved = SETTING.expecting("proved", TRUE)
