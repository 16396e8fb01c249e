"""A check that goes by the journal of the last one must find just what a first check does."""

import random
import re
from dataclasses import fields

import pytest

from ridgesym.checking import check_file
from ridgesym.checking.outline.sites import outline
from ridgesym.checking.relations import Relations
from ridgesym.checking.replay.dealings import errand, question
from ridgesym.checking.replay.journal import Books, Journal, Replaying, Working
from ridgesym.checking.replay.ledgers import Keeper, Ledger, Screen
from ridgesym.checking.results import Assumption
from ridgesym.checking.walk import Walk
from ridgesym.judge.session import Cancelled, Session, current_session
from ridgesym.read.document import scan
from ridgesym.read.notation import load_notation
from ridgesym.read.passages import passages
from ridgesym.read.spans import Retyping, Span

NOTES = r"""\section{Ridge}
Let $X$ be an $n \times p$ matrix, and let $M = X^\top X + \lambda I$.
Suppose that $A$ is symmetric, and $A u = c u$.
Then \[ u^\top A u = c u^\top u \]
and \[ M^\top = X^\top X + \lambda I = M. \]
When $\lambda = 0$, we have $M = X^\top X$.
\[ \nabla \|y - X\beta\|^2 = 2 X^\top (X\beta - y) = 0 \implies X^\top X \beta = X^\top y \]
\section{Scalars}
% ridgesym given: a, b \in \mathbb{R}
With $s = a + b$,
\[ s^2 = a^2 + 2 a b + b^2 \]
\[ = (a - b)^2 + 2 a b \]
If $t = 2 a$ then $t^2 = 4 a^2$.
\[ a > 0 \implies a^3 > 0 \]
\[ M \beta = X^\top X \beta + \lambda \beta \]
"""
SLIPS = [
    ("+", "-"),
    ("-", "+"),
    ("2", "3"),
    (r"^\top", ""),
    ("^T", ""),
    ("X", "Z"),
    ("=", ":="),
    ("$", ""),
    (" ", "\n"),
]
NEW_LINES = ["", "In general, no.", "So $z$ is new.", "$$ z = 1 $$", r"\section{More}", "# More", r"Let $X \in R^{n}$."]


def edited(text, chance):
    lines = text.split("\n")
    at, kind = chance.randrange(len(lines)), chance.random()
    if kind < 0.5:
        old, new = chance.choice([slip for slip in SLIPS if slip[0] in text])
        start = chance.choice([found.start() for found in re.finditer(re.escape(old), text)])
        return text[:start] + new + text[start + len(old) :]
    if kind < 0.75:
        lines.insert(at, chance.choice(NEW_LINES))
    else:
        moved = lines.pop(at)
        lines.insert(chance.randrange(len(lines)), moved if kind < 0.9 else "")
    return "\n".join(lines)


def told(value):
    match value:
        case Span(source, start, end):
            return source.path, source.cell, start, end, value.text
        case tuple() if type(value) in (tuple, Assumption, Retyping):
            return [told(each) for each in value]
    return str(value)


def all_told(steps):
    return [{field.name: told(getattr(step, field.name)) for field in fields(step)} for step in steps]


def walked(text, journal=None, name="notes.tex"):
    return all_told(Walk(load_notation("regression")).run(passages(scan(text, name)), journal=journal))


@pytest.fixture
def heard(monkeypatch):
    """The relations that were heard, and not replayed."""
    sites, real = [], Relations.step_for

    def step_for(relations, site):
        sites.append(site.link.text)
        return real(relations, site)

    monkeypatch.setattr(Relations, "step_for", step_for)
    return sites


@pytest.mark.parametrize("seed", range(4))
def test_after_any_edit_the_steps_are_those_of_a_first_check(seed):
    chance, journal, text = random.Random(seed), Journal(), NOTES
    for _ in range(8):
        assert walked(text, journal) == walked(text)
        text = edited(text, chance)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"$M = X^\top X + \lambda I$", r"$M = X^\top X - \lambda I$"),
        ("is symmetric, and $A u = c u$", "is symmetric, and $A u = 2 c u$"),
        (r"an $n \times p$ matrix", r"an $n \times n$ matrix"),
        (r"a, b \in \mathbb{R}", r"a, b \in \mathbb{R}^n"),
        (r"\section{Ridge}", "\n\n\\section{Ridge}"),
        (r"\section{Ridge}", r"\newcommand{\top}{2} \section{Ridge}"),
        ("With $s = a + b$,", "With,"),
    ],
)
def test_an_edit_reaches_the_steps_that_rest_on_it(old, new):
    journal, text = Journal(), NOTES.replace(old, new)
    before = walked(NOTES, journal)
    assert walked(text, journal) == walked(text) != before


@pytest.mark.parametrize(
    "top",
    ["Some words. ", "With $z$ in mind. ", r"\[ q^2 = q q \] \section{Start} "],
    ids=["words", "a name", "a display and a section"],
)
def test_what_is_added_above_leaves_the_steps_below_alone(top, heard):
    journal = Journal()
    walked(r"\section{Preface} " + NOTES, journal)
    heard.clear()
    walked(r"\section{Preface} " + top + NOTES, journal)
    assert not [text for text in heard if "a" in re.findall(r"\\?[a-z]+", text)]


def test_a_file_has_a_journal_where_there_is_a_cache(tmp_path, heard):
    for text in (NOTES, NOTES.replace("a^3", "a^5")):
        heard.clear()
        (tmp_path / "notes.tex").write_text(text)
        with Session(tmp_path / "cache").in_use():
            checked = check_file(tmp_path / "notes.tex")
    assert "a^5 > 0" in heard
    assert r"u^\top A u = c u^\top u" not in heard
    assert all_told(checked.steps) == all_told(check_file(tmp_path / "notes.tex").steps)


def test_a_check_that_is_cancelled_half_way_leaves_a_journal_that_is_right(heard, monkeypatch):
    journal, text = Journal(), NOTES.replace("s = a + b", "s = a - b")
    walked(NOTES, journal)
    heard.clear()
    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(type(current_session()), "is_cancelled", property(lambda _: "s = a - b" in heard), raising=False)
        walked("\\[ k = 1 \\]\n" + text, journal)
    assert walked(text, journal) == walked(text)


def test_a_step_that_was_cut_short_is_heard_again(stop_at):
    journal, stopped = Journal(), stop_at(0)
    cut = walked("$(p + q)^2 = p^2 + 2 p q + q^2$", journal)
    assert stopped
    assert walked("$(p + q)^2 = p^2 + 2 p q + q^2$", journal) != cut


def test_no_state_is_kept_beside_the_ledgers():
    """Whoever adds some to a keeper must make it `Noted`, or show here that no relation reads it of another."""
    walk = Walk(load_notation("regression"))
    walk.run(passages(scan(NOTES, "notes.tex")))
    others = {
        name
        for keeper in walk.keepers
        for name, value in vars(keeper).items()
        if not isinstance(value, Ledger | Screen) and not (isinstance(value, Keeper) and value in walk.keepers)
    }
    inputs = {"place", "sentence", "customary", "awaiting", "overall"}
    overall = {"_counters", "_from_zero", "variables", "defined", "_has_own_e"}
    behind_the_tables_ledgers = {"_notation", "_polls", "_stated", "_uses", "_files"}
    constant = {"is_fixed", "_is_question", "_scales", "_hidden"}
    only_saves_time = {"_fits", "_scopes", "_shared_rankings"}
    assert others == inputs | overall | behind_the_tables_ledgers | constant | only_saves_time


def test_a_step_that_names_a_line_is_not_heard_again_when_the_line_moves(heard):
    journal, text = Journal(), "Suppose that $A u = c u$.\nThen $$u^T A u = c u^T u$$"
    assert "given line 1" in str(walked(text, journal))
    heard.clear()
    moved = walked("\n\n" + text, journal)
    assert not heard
    assert "given line 3" in str(moved)
    assert moved == walked("\n\n" + text)


def test_a_hypothesis_reaches_only_the_steps_that_it_bears_on(heard):
    text = (
        "Suppose that $A u = 2 u$.\n\nSuppose $p q = 1$, $r s = 1$, $k m = 1$ and $f g = 1$.\n\n"
        "Suppose that $A w = 5 w$.\n\nThen $$w^T A w = 5 w^T w$$ and $$u^T A u = 2 u^T u$$ and $$A A w = 25 w$$"
    )
    journal, changed = Journal(), text.replace("$A u = 2 u", "$A u = 3 u")
    before = walked(text, journal)
    heard.clear()
    after = walked(changed, journal)
    assert "u^T A u = 2 u^T u" in heard
    assert not {"A w = 5 w", "w^T A w = 5 w^T w"} & set(heard)
    assert after == walked(changed) != before


@pytest.mark.parametrize(
    ("old", "new"), [(r"\newcommand{\f}{a + b}", r"\newcommand{\f}{a - b}"), ("{a + b}", "{b + a}"), ("b}", "b'}")]
)
def test_a_formula_that_is_typed_the_same_is_heard_again_if_it_is_parsed_otherwise(old, new):
    journal, text = Journal(), r"\newcommand{\f}{a + b} So $(\f)^2 = a^2 + 2 a b + b^2$ and $(\f) c = a c + b c$."
    before = walked(text, journal)
    assert walked(text.replace(old, new), journal) == walked(text.replace(old, new)) != before


class Tally(Keeper):
    def __init__(self):
        super().__init__()
        self.counts = Ledger(lambda _: 0)
        self.screen_ledgers()

    @errand
    def count(self, key):
        self.counts[key] += 1

    @question
    def is_odd(self, key):
        return self.counts[key] % 2 == 1


@pytest.mark.parametrize(
    ("work", "is_replayed"),
    [
        (lambda tally: (tally.is_odd("a"), tally.count("a")), True),
        (lambda tally: (tally.count("a"), tally.count("a"), tally.count("b")), True),
        (lambda tally: (tally.counts["a"], tally.count("a")), False),
        (lambda tally: (tally.count("a"), tally.counts["a"]), False),
        (lambda tally: (tally.count("a"), tally.is_odd("a")), False),
        (lambda tally: (tally.counts.__setitem__("a", 7), tally.count("a")), True),
        (lambda tally: (tally.counts.__setitem__("a", 7), tally.count("a"), tally.count("b")), False),
    ],
)
def test_work_is_replayed_on_other_values_only_if_it_saw_no_more_than_answers(work, is_replayed):
    blocks, journal, done = passages(scan("$a = b$", "notes.md")), Journal(), []
    [entry] = entries = outline(blocks)

    def outcome(start, working):
        tally = Tally()
        tally.counts["a"] = tally.counts["b"] = start
        result = working.result_of(lambda: done.append(start) or work(tally), "work", entry, (), Books(tally))
        return result, tally.counts["a"], tally.counts["b"]

    outcome(1, Replaying(journal, blocks, entries))
    replayed = outcome(3, Replaying(journal, blocks, entries))
    assert (done == [1]) == is_replayed
    assert replayed == outcome(3, Working())
