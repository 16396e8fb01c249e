"""`check` beside Math-Verify and SymPy: one claim, many claims, and a cold start."""

from __future__ import annotations

import logging
import os
import resource
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import math_verify
import sympy
from claims import DESIGN, SAMPLES, Sample
from timing import RIDGESYM, Row, best_of, command, run

import ridgesym
from ridgesym.terms import Dimension, free_symbols, size_letters, to_sympy

WARM_UP = [Sample(DESIGN, r"(\lambda + 1)^{-1} \|w\|^2", side, True) for side in (r"\frac{w^T w}{1 + \lambda}", "n")]
PEER_SCRIPT = """
import sys, math_verify
for line in open(sys.argv[1]):
    math_verify.verify(*(math_verify.parse(f"${side}$") for side in line.strip().split(" = ")))
"""


def ours(sample: Sample) -> None:
    verdict = ridgesym.check(sample.equation, sample.givens).verdict
    if sample not in WARM_UP and verdict != ("proved" if sample.holds else "refuted"):
        raise AssertionError(f"{sample.equation} came back {verdict}")


def peers(sample: Sample) -> bool:
    """Whether Math-Verify read both sides. Where it cannot, it only compares them as strings."""
    sides = [math_verify.parse(f"${side}$") for side in (sample.left, sample.right)]
    math_verify.verify(*sides)
    return all(any(not isinstance(reading, str) for reading in side) for side in sides)


def first_sight(judge: Callable[[Sample], object]) -> dict[Sample, float]:
    """Each claim is timed once, so that no cache has seen it."""
    for sample in WARM_UP:
        judge(sample)
    return {sample: best_of(partial(judge, sample), repeat=1) for sample in SAMPLES}


def warm_rows() -> Iterator[Row]:
    logging.disable(logging.CRITICAL)
    own, peer = first_sight(ours), first_sight(peers)
    answered = [sample for sample in SAMPLES if peers(sample)]
    yield Row(
        "`ridgesym.check`, median claim that the peer reads",
        median(own[sample] for sample in answered),
        "Math-Verify",
        median(peer[sample] for sample in answered),
        f"{len(answered)} of {len(SAMPLES)} claims",
    )
    yield Row("`ridgesym.check`, median of all claims", median(own.values()), note=f"slowest {max(own.values()):.3f} s")
    explicit = {sample: task for sample in SAMPLES if sample.holds and (task := on_explicit_matrices(sample))}
    yield Row(
        "Read and prove a matrix identity for all sizes, median",
        median(own[sample] for sample in explicit),
        "SymPy `simplify` at 3×2",
        median(best_of(task, repeat=1) for task in explicit.values()),
        f"{len(explicit)} identities with an inverse",
    )


def on_explicit_matrices(sample: Sample) -> Callable[[], object] | None:
    statement = ridgesym.check(sample.equation, sample.givens).steps[0].claim.statement
    if sample.givens != DESIGN or "^{-" not in sample.equation or r"\frac{d}" in sample.equation:
        return None
    sizes = {to_sympy(Dimension(letter)): 3 if letter == "n" else 2 for letter in size_letters(statement)}
    matrices = [to_sympy(symbol).subs(sizes) for symbol in free_symbols(statement) if not symbol.is_scalar]
    entries = {each: sympy.Matrix(sympy.symarray(each.name, each.shape)) for each in matrices}
    difference = (to_sympy(statement.lhs) - to_sympy(statement.rhs)).subs(sizes)
    return lambda: sympy.simplify(sympy.Matrix(difference.xreplace(entries).doit().as_explicit()))


def document(sample: Sample) -> str:
    return "".join(f"% ridgesym given: {given}\n" for given in sample.givens) + f"\\[ {sample.equation} \\]\n"


def cpu_seconds(*words: object) -> float:
    """Of the command and its worker. On several cores, the workers of its workers would go uncounted."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run("taskset", "--cpu-list", min(os.sched_getaffinity(0)), *words)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def command_rows(folder: Path) -> Iterator[Row]:
    files = [folder / f"{number}.tex" for number in range(len(SAMPLES))]
    for file, sample in zip(files, SAMPLES, strict=True):
        file.write_text(document(sample))
    (folder / "all.txt").write_text("\n".join(sample.equation for sample in SAMPLES))
    yield Row(
        f"`check` on {len(files)} claims in one command, CPU time",
        cpu_seconds(RIDGESYM, "check", *files),
        "Math-Verify",
        cpu_seconds(sys.executable, "-c", PEER_SCRIPT, folder / "all.txt"),
        "ours names the slips too",
    )
    sympy_import = best_of(partial(run, sys.executable, "-c", "import sympy"), repeat=7)
    one = folder / "one.tex"
    one.write_text(r"\[ (X^T X + \lambda I)^{-1} X^T = X^T (X X^T + \lambda I)^{-1} \]")
    yield Row("`check` on one equation, cold", command("check", one, repeat=7), "`import sympy`", sympy_import)
    yield Row("`--help`", command("--help", repeat=7), "`import sympy`", sympy_import)


def rows() -> Iterator[Row]:
    yield from warm_rows()
    with tempfile.TemporaryDirectory() as folder:
        yield from command_rows(Path(folder))
