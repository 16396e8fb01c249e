"""The parts of a side as strings of signs, so that two places in a document can be compared without any meaning."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple, TypeAlias

from ridgesym.checking.outline.patterns import transposed
from ridgesym.checking.outline.spelling import key_of, operator_name
from ridgesym.read.formula.names import plain
from ridgesym.read.formula.queries import factors_of, under_scripts, unsigned
from ridgesym.read.formula.syntax import (
    Expr,
    Factors,
    Fenced,
    Minus,
    Name,
    Operator,
    Primed,
    Raised,
    Ratio,
    Terms,
    Times,
    remembered,
)
from ridgesym.read.formula.writing import spelling
from ridgesym.read.spans import Span

TRANSPOSE, INVERSE, SQUARE = "^T", "^- 1", "^2"
_BRACKETS = ("(", "[", r"\{")
_EDGE, ANY_NAME = "·", "□"

Words: TypeAlias = tuple[str, ...]


class Phrase(NamedTuple):
    words: Words
    names: int
    open_at: range
    """The places at which a slip in it is looked for."""
    marks: Words
    """Those that it may have lost. n x and n x² are both common, and so are a bracket and its transpose."""


_Placed: TypeAlias = tuple[Phrase, Span]


def phrases_in(side: Expr) -> list[_Placed]:
    """Each sum and each product, and each bracket and matrix together with what stands next to it."""
    found: list[_Placed] = []
    for node in side.walk():
        if isinstance(node, Terms | Factors) or node is side:
            words = _signed(node) if isinstance(node, Terms) else _words(unsigned(node))
            names = _names(node)
            marks = (TRANSPOSE, INVERSE, SQUARE) if names > 2 else (TRANSPOSE,)
            found.append((Phrase(words, names, range(isinstance(node, Terms), len(words)), marks), node.span))
        found += (*_brackets_among(node), *_names_among(node), *_patterns_among(node))
    return found


def _names_among(node: Expr) -> Iterator[_Placed]:
    items = [item for item in factors_of(node) if not isinstance(item, Times)]
    for before, item, after in zip(items, items[1:], items[2:], strict=False):
        if isinstance(name := under_scripts(item), Name) and key_of(name).is_capital:
            words = (_EDGE, *_words(before)[-1:], *_words(item), *_words(after)[:1], _EDGE)
            is_bare = item is name and not isinstance(before, Operator)
            yield Phrase(words, 3, range(2, 2 + is_bare), (INVERSE, TRANSPOSE)), item.span


def _patterns_among(node: Expr) -> Iterator[_Placed]:
    """A bracket, and beside it a name that it has twice. That name is blanked: (ZᵀZ)⁻¹Zᵀ is (XᵀX)⁻¹Xᵀ again."""
    for first, second in pairwise(item for item in factors_of(node) if not isinstance(item, Times)):
        for bracket, named in ((first, second), (second, first)):
            if isinstance(under_scripts(bracket), Fenced) and isinstance(under_scripts(named), Name):
                name = _words(named)[0]
                if _words(bracket).count(name) > 1:
                    words = tuple(ANY_NAME if word == name else word for word in (*_words(first), *_words(second)))
                    joint, span = len(_words(first)), first.span._replace(end=second.span.end)
                    at_the_joint = range(joint - 1, joint + (named is second))
                    yield Phrase(words, 3, at_the_joint, (INVERSE, TRANSPOSE)), span


def occurrences(part: Expr, whole: Expr) -> int:
    """How often one expression is written within another."""
    return _spaced(whole).count(_spaced(part))


@remembered
def _spaced(expr: Expr) -> str:
    return f" {'  '.join(_signed(expr)[1:])} "


def _brackets_among(node: Expr) -> Iterator[_Placed]:
    items = [item for item in factors_of(node) if not isinstance(item, Times)] if isinstance(node, Factors) else []
    for at, item in enumerate(items):
        if isinstance(under_scripts(item), Fenced) and not (at and isinstance(items[at - 1], Name)):
            after = _words(items[at + 1])[:1] if at + 1 < len(items) else ()
            before = () if after else _words(items[at - 1])[-1:]
            words = (_EDGE, *before, *_words(item), *after, _EDGE)
            end = len(words) - len(after) - 2
            yield Phrase(words, min(_names(item) + 1, 3), range(end, end + 1), (INVERSE, SQUARE)), item.span


def _names(expr: Expr) -> int:
    return sum(isinstance(node, Name) and node.text not in "Tt" for node in expr.walk())


def _signed(expr: Expr) -> Words:
    terms = expr.items if isinstance(expr, Terms) else (expr,)
    return tuple(word for term in terms for word in ("-" if isinstance(term, Minus) else "+", *_words(unsigned(term))))


@remembered
def _words(expr: Expr) -> Words:
    match expr:
        case Name():
            return (plain(expr.text),)
        case Factors(_, items):
            named = (operator_name(item, after) for item, after in zip_longest(items, items[1:]))
            words = ((f"<{name}>",) if name else _words(item) for item, name in zip(items, named, strict=True))
            return tuple(word for some in words for word in some)
        case Raised(_, base, Name(_, "t")):
            return (*_words(base), "^t")
        case Raised(_, base, _) | Primed(_, base) if transposed(expr) is not None:
            return (*_words(base), TRANSPOSE)
        case Raised(_, base, exponent):
            return (*_words(base), f"^{spelling(exponent)}")
        case Fenced(_, opener, body, condition):
            given = ("|", *_signed(condition)) if condition else ()
            return ("(" if opener in _BRACKETS else opener, *_signed(body), *given, ")")
        case Ratio(_, top, bottom):
            return ("frac", *_signed(top), "/", *_signed(bottom), ")")
        case Terms() | Minus():
            return ("(", *_signed(expr), ")")
        case Operator(_, name):
            return (f"<{name}>",)
        case Times():
            return ()
    return (spelling(expr),)
