"""The range over which an index runs: what is written of it, and what follows from the sizes that it subscripts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal, TypeVar, cast

from ridgesym.read.formula.errors import Unreadable
from ridgesym.read.formula.leniencies import UNCOUNTED_ZERO
from ridgesym.read.formula.meaning.attempt import Attempt
from ridgesym.read.formula.meaning.extents import extents, natural_end, steps_beside
from ridgesym.read.formula.meaning.indices import from_one, is_index_letter, moved
from ridgesym.read.formula.meaning.sizing import has_hole
from ridgesym.read.formula.queries import is_dots, letter_of, listed, range_letters, subscript_letters
from ridgesym.read.formula.syntax import Chain, Expr, Fenced, Listing, Minus, Related, SignKind, Terms
from ridgesym.read.spans import Span
from ridgesym.terms import (
    MIRRORED,
    ONE,
    Add,
    Dimension,
    ForAll,
    Function,
    Index,
    Neg,
    Node,
    Op,
    Relation,
    Size,
    Statement,
    Term,
    as_term,
    free_variables,
    rational,
    scope,
    size_letters,
    size_of,
    size_term,
    substitute,
    unfold,
    unquantified,
)

N = TypeVar("N", bound=Node)

_NO_INDEX = Index(r"\cdot")
"""A statement that holds at each such index from a to b holds if a ≤ b."""


def limit_of(attempt: Attempt, expr: Expr) -> Term:
    """An end of a range. An unknown letter there is a size."""
    letter = letter_of(expr)
    if letter and letter not in attempt.bound:
        if is_index_letter(attempt, letter) and letter in "ij":
            return Index(letter)
        if letter in attempt.scope.sizes:
            return attempt.scope.number(letter)
        if attempt.meaning(letter) is None:
            return size_term(attempt.size_named(letter, expr.span))
    if isinstance(expr, Terms):
        return Add(tuple(limit_of(attempt, item) for item in expr.items))
    if isinstance(expr, Minus):
        return Neg(limit_of(attempt, expr.operand))
    return attempt.scalar(expr, "a limit of the index")


@dataclass
class Range:
    """What is written of an index's range. The rest follows from what it subscripts."""

    letter: str
    lower: Term | None = None
    upper: Term | None = None
    excluded: list[Term] = field(default_factory=list)

    def start_at(self, end: Term) -> None:
        self.lower = end if self.lower is None else _tighter("max", self.lower, end)

    def stop_at(self, end: Term) -> None:
        self.upper = end if self.upper is None else _tighter("min", self.upper, end)


def indices_in(*ends: Term | None) -> set[str]:
    return {it.name for end in ends if end for it in free_variables(end) if isinstance(it, Index)}


def outermost_first(ranges: Sequence[Range], span: Span) -> list[Range]:
    """An index that bounds another comes before it, as j does under "i, j : i < j"."""
    if len(ranges) < 2:
        return list(ranges)
    for first in ranges:
        others = [it for it in ranges if it is not first]
        if indices_in(first.lower, first.upper, *first.excluded).isdisjoint(it.letter for it in others):
            return [first, *outermost_first(others, span)]
    raise Unreadable("the ranges of these indices depend on one another", span)


def _tighter(name: Literal["max", "min"], one: Term, other: Term) -> Term:
    for low, high in ((one, other), (other, one)):
        if low is high or _surely_at_most(low, high):
            return high if name == "max" else low
    return Function(name, (one, other))


def _surely_at_most(low: Term, high: Term) -> bool:
    """Sizes run from 1, and an index may run from 0."""
    indices = (it for end in (low, high) for it in free_variables(end) if isinstance(it, Index))
    as_sizes: dict[Term, Term] = {it: Dimension(f"{it.name}+1") - 1 for it in indices}
    gap = size_of(_gap(substitute(low, as_sizes), substitute(high, as_sizes)))
    counts = [count for _, count in gap.letters] if gap is not None else []
    return gap is not None and min(counts, default=0) >= 0 and gap.constant + sum(counts) >= 0


@contextmanager
def running(attempt: Attempt, ranges: Sequence[Range]) -> Iterator[None]:
    """Bind the indices of some ranges."""
    outer = dict(attempt.ends), dict(attempt.limits)
    with ExitStack() as bindings:
        for written in ranges:
            index = Index(written.letter)
            bindings.enter_context(attempt.binding(written.letter, index))
            size = size_of(written.upper) if written.upper else None
            # A sum from 0 to n - 1 runs over n.
            attempt.ends[index] = size.plus(ONE) if size and written.lower is as_term(0) else size
            attempt.limits[index] = written.lower, written.upper
        yield
    attempt.ends, attempt.limits = outer


def ranges_in(attempt: Attempt, items: Sequence[Expr]) -> list[Range]:
    """The ranges under a sum: "i", "i, j = 1", "1 ≤ i ≤ n", "i > r", "j ≠ i" or "i = 1, …, n"."""
    if len(items) > 2 and is_dots(items[-2]) and isinstance(first := items[0], Related):
        items = [
            Related(first.span, (*first.sides[:-1], Listing(first.span, (first.sides[-1], *items[1:]))), first.kinds)
        ]
    ranges: dict[str, Range] = {}
    waiting: list[Range] = []
    for item in items:
        sides = item.sides if isinstance(item, Related) else (item,)
        letter = letter_of(sides[1] if len(sides) == 3 else sides[0])
        if not letter or len(sides) > 3:
            raise Unreadable("this range is not understood", item.span)
        waiting.append(ranges.setdefault(letter, Range(letter)))
        if isinstance(item, Related):
            for (left, right), kind in zip(pairwise(sides), item.kinds, strict=True):
                for target in waiting:
                    _bound(attempt, target, *((kind, right) if letter_of(left) == letter else (_mirrored(kind), left)))
            waiting = []
    if any(it.lower is None and it.upper and _surely_at_most(it.upper, as_term(-1)) for it in ranges.values()):
        raise Unreadable("a range that ends below 0 needs a start", items[0].span)
    return list(ranges.values())


def ranges_beside(attempt: Attempt, chains: Sequence[Chain]) -> list[Range]:
    """The ranges of the indices that follow a step."""
    letters = [letter for chain in chains for letter in range_letters(chain) if is_index_letter(attempt, letter)]
    return ranges_of(attempt, letters, chains)


def ranges_of(attempt: Attempt, letters: Iterable[str], chains: Sequence[Chain]) -> list[Range]:
    """Of two of these letters in one relation, the first bounds the second."""
    ranges = {letter: Range(letter) for letter in letters}
    for chain in chains:
        for (left, right), sign in zip(pairwise(chain.sides), chain.signs, strict=True):
            for side, kind, other in ((right, _mirrored(sign.kind), left), (left, sign.kind, right)):
                targets = [ranges.get(letter_of(item)) for item in listed(side)]
                if all(targets):
                    for target in filter(None, targets):
                        _bound(attempt, target, kind, other)
                        # Here i = 1 is one value, and no start.
                        if kind == "=" and not any(map(is_dots, listed(other))):
                            target.stop_at(limit_of(attempt, other))
                    break
            else:
                if any(letter_of(node) in ranges for side in (left, right) for node in side.walk()):
                    raise Unreadable("this range is not understood", chain.span)
    return list(ranges.values())


def where_in_range(attempt: Attempt, statement: Statement, chains: Sequence[Chain]) -> Statement:
    """The statement only for those values of a declared whole number that a range beside it allows, as k ≥ 2 does."""
    for letter in dict.fromkeys(letter for chain in chains for letter in range_letters(chain)):
        if letter not in attempt.scope.sizes:
            continue
        number = attempt.scope.number(letter)
        own = [it for it in chains if not any(is_index_letter(attempt, each) for each in range_letters(it))]
        (written,) = ranges_of(attempt, [letter], own)
        if set(size_letters(unfold(number))).isdisjoint(size_letters(unfold(statement))):
            continue
        if written.excluded:
            raise Unreadable(f"a value of {letter} cannot be left out", chains[0].span)
        for low, high in ((written.lower, number), (number, written.upper)):
            if low is not None and high is not None and not _surely_at_most(low, high):
                statement = ForAll(statement, _NO_INDEX, low, high)
    return statement


def _gap(low: Term, high: Term) -> Term:
    start, end = size_of(unfold(low)), size_of(unfold(high))
    return high - low if start is None or end is None else size_term(end.minus(start))


def _mirrored(kind: SignKind) -> SignKind:
    return MIRRORED.get(cast(Op, kind), "other")


def _bound(attempt: Attempt, target: Range, kind: SignKind, expr: Expr) -> None:
    items = listed(expr.body if kind == "in" and isinstance(expr, Fenced) else expr)
    if kind in ("=", "in") and any(map(is_dots, items[1:][-2:])):
        is_endless = is_dots(items[-1])
        first, *following = (limit_of(attempt, item) for item in items[: -1 if is_endless else -2])
        last = None if is_endless else limit_of(attempt, items[-1])
        counts_down = last is not None and rational(last) is not None and not _surely_at_most(first, last)
        if counts_down or any(_gap(first, it) is not as_term(at) for at, it in enumerate(following, 1)):
            raise Unreadable("only a range that counts up by one is known", expr.span)
        target.start_at(first)
        if last is not None:
            target.stop_at(last)
    elif kind == "in" and isinstance(expr, Fenced) and expr.opener == "[" and len(items) == 1:
        target.stop_at(limit_of(attempt, items[0]))
    elif kind in ("=", ">=", ">", "<=", "<", "!="):
        end = Index(letter_of(expr)) if _is_another_index(attempt, kind, letter_of(expr)) else limit_of(attempt, expr)
        if kind == "!=":
            target.excluded.append(end)
        elif kind in ("<=", "<"):
            target.stop_at(moved(end, Size(-(kind == "<"))))
        else:
            target.start_at(moved(end, Size(int(kind == ">"))))
    else:
        raise Unreadable("this range is not understood", expr.span)


def _is_another_index(attempt: Attempt, kind: SignKind, letter: str) -> bool:
    """The k of i ≠ k is one, and that of i < k if the step has it in a subscript. That of i ≤ k is rather a size."""
    is_used = kind == "!=" or (kind in ("<", ">") and any(letter in subscript_letters(side) for side in attempt.sides))
    return is_used and is_index_letter(attempt, letter)


def counted_from_one(attempt: Attempt, written: Range, body: N, span: Span) -> tuple[Range, N]:
    """The range and the body with the index moved up by one, if it runs along a size that is counted from 0."""
    index = Index(written.letter)
    last = size_of(written.upper) if written.upper else None
    if written.lower is as_term(0):
        for extent, kind in extents(body, index):
            if last is not None:
                attempt.holes.fit(last.plus(ONE), extent)
            size = attempt.holes.size(extent)
            if kind in ("whole", "rank") and not has_hole(size):
                is_uncounted = size == last and size not in attempt.scope.stated_sizes
                attempt.seen_from_zero.setdefault(size, size if is_uncounted else size.minus(ONE))
    following = Add((index, as_term(1)))
    along = (
        [size for size, _ in extents(body, index, following) if size in attempt.from_zero] if attempt.from_zero else []
    )
    if not along:
        return written, body
    size = along[0]
    if attempt.from_zero[size] == size:
        attempt.allow(UNCOUNTED_ZERO)

    # From 1 to n are all n entries, numbered the other way.
    is_from_one = (written.lower, last) == (as_term(1), size) and attempt.from_zero[size] != size

    def lowered(node: Any) -> Any:
        if node is following or node is index:
            return index if node is following or is_from_one else index - 1
        return node.map(lowered) if index in free_variables(node) and index not in scope(node)[0] else node

    def raised(end: Term | None) -> Term | None:
        return None if end is None else from_one(attempt, end, size)

    if is_from_one:
        return written, lowered(body)
    gaps = [from_one(attempt, gap, size) for gap in written.excluded]
    return Range(written.letter, raised(written.lower), raised(written.upper), gaps), lowered(body)


def stretches(attempt: Attempt, written: Range, body: Node, span: Span) -> list[tuple[Term, Term]]:
    """The first and last values of an index: twice, if a value between them is left out."""
    index = Index(written.letter)
    lower, upper = written.lower or as_term(1), written.upper
    if upper is None:
        start = size_of(unfold(lower))
        upper = natural_end(attempt, body, index, span, past_the_rank=bool(start and start.letters))
        # Beside xᵢ₊₁ or xᵢ₋₁, the index stops short of an end.
        steps = steps_beside(body, index).values()
        lower = written.lower or as_term(1 - min([0, *steps]))
        upper = moved(upper, Size(-max([0, *steps])))
    elif written.lower is None and (last := rational(upper)) is not None and last < 1:
        raise Unreadable("this index runs down without end", span)
    elif size := size_of(upper):
        for extent, _ in extents(body, index):
            attempt.holes.fit(size, extent)
    match written.excluded:
        case []:
            return [(lower, upper)]
        case [gap]:
            before, after = moved(gap, Size(-1)), moved(gap, ONE)
            if not _lies_within(attempt, gap, written, upper, body):
                before, after = Function("min", (before, upper)), Function("max", (after, lower))
            return [(lower, before), (after, upper)]
    raise Unreadable("only one value of an index can be left out", span)


def _lies_within(attempt: Attempt, gap: Term, written: Range, upper: Term, body: Node) -> bool:
    """Whether the value that is left out is surely among those from 1 to `upper`."""
    size = size_of(upper)
    if size is None or written.lower not in (None, as_term(1)):
        return False
    indices = [it for it in free_variables(gap) if isinstance(it, Index)]
    if len(indices) != 1 or gap not in (indices[0], indices[0] + 1 if attempt.from_zero else None):
        return gap is upper or gap is as_term(1)
    (other,) = indices
    start, stop = attempt.limits.get(other, (None, None))
    first = as_term(1 if gap is other else 0)
    if stop is not None:
        return attempt.ends[other] == size and (start is None or _surely_at_most(first, start))
    if start not in (None, first):
        return False
    if written.upper is not None and any(extent != size for extent, _ in extents(body, Index(written.letter))):
        return False
    # Nothing is written of the other index, so it takes its values from the same range.
    attempt.gaps[other] = size
    return True


def quantified(attempt: Attempt, relation: Relation, written: Sequence[Range], span: Span) -> list[Statement]:
    """The relation for every value of its free indices. One that bounds another comes outside it."""
    known_ranges = {one.letter: one for one in written}
    statements: list[Statement] = [relation]
    done: set[str] = set()
    while free := [variable.name for variable in free_variables(statements[0]) if isinstance(variable, Index)]:
        ranges = [known_ranges.get(letter, Range(letter)) for letter in free]
        ends = [end for one in ranges for end in (one.lower, one.upper, *one.excluded) if end]
        bounding = {variable.name for end in ends for variable in free_variables(end)}
        inner = next((one for one in reversed(ranges) if one.letter not in bounding), None)
        if inner is None or inner.letter in done:
            raise Unreadable("the ranges of these indices depend on one another", span)
        done.add(inner.letter)
        counted = [counted_from_one(attempt, inner, statement, span) for statement in statements]
        inner, statements = counted[0][0], [statement for _, statement in counted]
        pairs = stretches(attempt, inner, unquantified(statements[0]), span)
        statements = [ForAll(statement, Index(inner.letter), *pair) for statement in statements for pair in pairs]
    return statements
