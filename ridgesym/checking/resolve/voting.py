"""Filling the table: every formula is fitted once, and votes for the shapes that it needs or bears out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ridgesym.checking.outline.sites import Entry, Expression, SideStatement, Site
from ridgesym.checking.outline.spelling import Key
from ridgesym.checking.replay.journal import Books, Working
from ridgesym.checking.resolve.fitting import Fitter
from ridgesym.checking.resolve.guises import Guise
from ridgesym.checking.resolve.table import Table
from ridgesym.checking.resolve.usage import usage_in
from ridgesym.read.formula import FormulaError, Scope
from ridgesym.read.notation import Notation
from ridgesym.read.spans import Source
from ridgesym.terms import Size


class _Ballot(NamedTuple):
    guises: Sequence[tuple[Key, Guise, float]] = ()
    sizes: Sequence[tuple[Size, Size]] = ()


def resolve(
    entries: Sequence[Entry],
    notation: Notation,
    given: Scope,
    wanted: Callable[[Source], bool],
    working: Working,
) -> Table:
    linked = (entry for entry in entries if isinstance(entry, Site | Expression | SideStatement))
    none = Books()
    usages = {it.link: working.result_of(partial(usage_in, it.link), "usage", it, it.link, none) for it in linked}
    table = Table(entries, notation, usages)
    formulas = [entry for entry in entries if isinstance(entry, Expression) or _is_equation(entry)]
    if len(formulas) < 2:
        return table
    voters = [it for it in formulas if isinstance(it, Site | Expression) and usages[it.link].names > 1]
    voters = [it for it in voters if wanted(it.formula.span.source)]
    books, ballots = Books(table), []
    for entry in voters:
        inputs = table.overall, given, entry.link, entry.place
        ballots.append(working.result_of(partial(_ballot, table, entry, given), "vote", entry, inputs, books))
    for entry, ballot in zip(voters, ballots, strict=True):
        for key, guise, weight in ballot.guises:
            table.vote(key, entry.place, guise, weight, entry.link.sign)
        for customary, size in ballot.sizes:
            table.name_size(customary, entry.place, size, 1, entry.link.sign)
    table.recount()
    return table


def _is_equation(entry: Entry) -> bool:
    return isinstance(entry, Site) and entry.is_relation


def _ballot(table: Table, entry: Site | Expression, given: Scope) -> _Ballot:
    try:
        fit = Fitter(table, entry.place, given, [entry.link]).best()
    except (FormulaError, RecursionError):
        return _Ballot()
    arrays = [key for key, guise in fit.guises.items() if guise.kind.is_array]
    borne_out = arrays if len({key.letter for key in arrays}) > 1 and not fit.overruled else []
    # The more evidence a formula goes against, the likelier it is a slip, and the less it counts.
    weight = 1 / (1 + fit.strain) if fit.overruled else 0.5
    return _Ballot([(key, fit.guises[key], weight) for key in (*fit.overruled, *borne_out)], list(fit.sizes.items()))
