"""Names for the parts of a document, which an edit elsewhere leaves as they are.

Each block has a label, which it hands on to the block that takes its place after an edit. Offsets, formulas and
sections are told by the labels of their blocks, so that they stay the same when text is added above.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any, NamedTuple

from ridgesym.checking.outline.sites import Entry, Expression, Place, SideStatement, Site
from ridgesym.read.document.blocks import Block, Heading
from ridgesym.read.passages import Described
from ridgesym.read.spans import Source, Span

_AT_THE_END = None
_BEFORE_ALL = -1


class Labels(NamedTuple):
    """Of the blocks of one version of a document."""

    texts: Sequence[str] = ()
    labels: Sequence[int] = ()
    unused: int = 0

    def handed_on(self, texts: Sequence[str]) -> Labels:
        """No two labels change their order, and none comes back.

        >>> Labels().handed_on("abc").handed_on("xaBc").labels
        [3, 0, 1, 2]
        """
        heirs = {new: self.labels[old] for old, new in _aligned(self.texts, texts)}
        fresh = count(self.unused)
        return Labels(texts, [heirs[at] if at in heirs else next(fresh) for at in range(len(texts))], next(fresh))


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The ends are matched first, since to search a text that repeats itself takes long."""
    shorter = min(len(old), len(new))
    head = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    tail = next((at for at in range(shorter - head) if old[-1 - at] != new[-1 - at]), shorter - head)
    yield from ((at, at) for at in range(head))
    yield from ((len(old) - at, len(new) - at) for at in range(1, tail + 1))
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        yield from zip(range(head + start, head + end), range(head + new_start, head + new_end), strict=False)


class Addresses(dict[Hashable, Any]):
    """What stands at each address. Raises KeyError for one that the document no longer has."""

    def __init__(self, blocks: Sequence[Block], entries: Sequence[Entry], earlier: Labels) -> None:
        spans = [block.span for block in blocks if not isinstance(block, Described)]
        self.labels = earlier.handed_on([span.text for span in spans])
        self._blocks = dict(zip(self.labels.labels, spans, strict=True))
        self._starts: defaultdict[Source, list[int]] = defaultdict(list)
        self._labels: defaultdict[Source, list[int]] = defaultdict(list)
        for label, span in sorted(self._blocks.items(), key=lambda pair: pair[1].start):
            self._starts[span.source].append(span.start)
            self._labels[span.source].append(label)
        self._of_parts: dict[int, Hashable] = {}
        self._name_parts(entries)
        self._formulas = list(self._formula_labels(entries))
        headings = (self._label_at(it.span.source, it.span.start) for it in entries if isinstance(it, Heading))
        self._sections = [(_BEFORE_ALL, 0), *_numbered(headings)]
        self._formula_numbers: dict[object, int] = {label: at for at, label in enumerate(self._formulas)}
        self._section_numbers: dict[object, int] = {label: at for at, label in enumerate(self._sections)}

    def _name_parts(self, entries: Sequence[Entry]) -> None:
        """Those that are told apart by identity, and not by what they say."""
        named = [entry for entry in entries if isinstance(entry, Site | Expression | SideStatement)]
        labels = (self._label_at(entry.span.source, entry.span.start) for entry in named)
        for entry, (label, number) in zip(named, _numbered(labels), strict=True):
            for role, part in enumerate((entry, entry.link, *entry.link.sides)):
                address = self._of_parts.setdefault(id(part), ("part", label, number, role))
                self[address] = part

    def _formula_labels(self, entries: Sequence[Entry]) -> Iterator[tuple[int, int]]:
        """A number that no entry has is counted on from the one before it. So is the one past the last."""
        spans: dict[int, Span] = {}
        for entry in entries:
            if isinstance(entry, Site | Expression) and entry.place.formula:
                spans.setdefault(entry.place.formula, entry.formula.span)
        last = max((it.place.formula for it in entries if isinstance(it, Site | Expression | SideStatement)), default=0)
        label, since = _BEFORE_ALL, 0
        for number in range(last + 2):
            if span := spans.get(number):
                label, since = self._label_at(span.source, span.start), number
            yield label, number - since

    def _label_at(self, source: Source, offset: int) -> int:
        return self._labels[source][max(bisect_right(self._starts[source], offset) - 1, 0)]

    def of_part(self, part: object) -> Hashable | None:
        return self._of_parts.get(id(part))

    def of_place(self, place: Place) -> tuple[Hashable, ...]:
        return "place", self._formulas[place.formula], self._sections[place.section]

    def of_span(self, span: Span) -> tuple[Hashable, ...] | None:
        """None for one that is not in the document, but in its notation, say."""
        source, start, end = span
        if source not in self._starts:
            return None
        first, last = self._label_at(source, start), self._label_at(source, max(start, end - 1))
        ending = self._blocks[last]
        reach = _AT_THE_END if end == ending.end else end - ending.start
        return "span", source.path, first, start - self._blocks[first].start, last, reach

    def is_in_one_block(self, span: Span) -> bool:
        source, start, end = span
        return source not in self._starts or self._label_at(source, start) == self._label_at(source, end - 1)

    def __missing__(self, address: Hashable) -> Place | Span:
        found = self[address] = self._found_at(address)
        return found

    def _found_at(self, address: Hashable) -> Place | Span:
        match address:
            case ("place", formula, section):
                return Place(self._formula_numbers[formula], self._section_numbers[section])
            case ("span", _, int(first), int(start), int(last), reach):
                opening, ending = self._blocks[first], self._blocks[last]
                end = ending.start + reach if isinstance(reach, int) else ending.end
                return Span(opening.source, opening.start + start, end)
        raise KeyError(address)


def _numbered(labels: Iterator[int]) -> Iterator[tuple[int, int]]:
    """Each with the number of times that it has come before."""
    seen: Counter[int] = Counter()
    for label in labels:
        yield label, seen[label]
        seen[label] += 1
