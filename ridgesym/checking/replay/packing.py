"""Values that hold parts of a document, in a form that outlasts an edit: to compare, and to take out again."""

from __future__ import annotations

import pickle
from collections.abc import Hashable, Iterable
from dataclasses import fields
from io import BytesIO
from typing import Any, NamedTuple, cast

from ridgesym.checking.argue.facts import Fact
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.sites import Place, RunningChain, Site
from ridgesym.checking.outline.spelling import Key
from ridgesym.checking.replay.addresses import Addresses
from ridgesym.checking.resolve.guises import Belief
from ridgesym.judge.fingerprints import Fingerprints, fields_of
from ridgesym.read.formula.syntax import Chain, Expr, Script
from ridgesym.read.spans import Span
from ridgesym.terms import Node

_WITHOUT_ADDRESS = frozenset([Belief, Key])


class Packed(NamedTuple):
    data: bytes
    terms: tuple[Node, ...]
    """They stay outside the data, so that all steps share one copy of each."""


class Packing(Fingerprints):
    def __init__(self, addresses: Addresses) -> None:
        super().__init__()
        self.addresses = addresses
        self._facts: dict[Fact, str] = {}
        """Those that have been read. They are known by what they say."""

    def parts_of(self, value: object) -> Iterable[object]:
        addresses = self.addresses
        if type(value) in _WITHOUT_ADDRESS:
            return cast(tuple[object, ...], value)
        match value:
            case Span():
                return addresses.of_span(value) or value
            case Expr():
                return addresses.of_part(value), value.span, value.span.text, self._spelled_out(value)
            case Chain():
                return value.span.text, *fields_of(value)
            case Place():
                return addresses.of_place(value)
            case Link():
                return addresses.of_part(value), value.sign.text, *fields_of(value)
            case Fact():
                name = self._facts[value] = self.of(fields_of(value))
                addresses[name] = value
                return [name]
            case Site():
                return addresses.of_part(value), value.run
            case RunningChain(_, sides, sites):
                own = [field.name for field in fields(Site) if field.name != "run"]
                return sides, [(addresses.of_part(site), [getattr(site, name) for name in own]) for site in sites]
        return super().parts_of(value)

    def _spelled_out(self, expr: Expr) -> str:
        """All its nodes in one text, with their places counted from its start. That is much faster than one each."""
        source, start, end = expr.span
        end = end if self.addresses.is_in_one_block(expr.span) else -1
        has_address = self.addresses.of_part
        words: list[object] = []
        pending: list[Any] = list(fields_of(expr)[1:])
        while pending:
            value = pending.pop()
            kind = type(value)
            if value is None or kind is str:
                words.append(value)
            elif kind is tuple or kind is Script:
                words.append(len(value))
                pending += value
            elif (
                isinstance(value, Expr)
                and (span := value.span).source is source
                and start <= span.start < span.end <= end
                and not has_address(value)
            ):
                words.append((kind.__name__, span.start - start, span.end - start))
                pending += fields_of(value)[1:]
            else:
                words.append([self.of(value)])
        return repr(words)

    def packed(self, value: object) -> Packed:
        """The parts of the document, and the facts that have a fingerprint, are only pointed at."""
        file = BytesIO()
        pickler = _Pickler(file, self.addresses, self._facts)
        pickler.dump(value)
        return Packed(file.getvalue(), tuple(pickler.terms))

    def unpacked(self, packed: Packed) -> Any:
        """Raises KeyError if it points at what is gone."""
        self.addresses.update(enumerate(packed.terms))
        unpickler = _Unpickler(BytesIO(packed.data))
        unpickler.persistent_load = self.addresses.__getitem__  # type: ignore[method-assign]
        return unpickler.load()


class _Unpickler(pickle.Unpickler):
    """That of the library takes no `persistent_load` from outside in every version of Python."""


class _Pickler(pickle.Pickler):
    def __init__(self, file: BytesIO, addresses: Addresses, facts: dict[Fact, str]) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._addresses, self._facts = addresses, facts
        self.terms: dict[Node, int] = {}

    def persistent_id(self, value: Any) -> Hashable | None:
        kind = type(value)
        if kind is str or kind is int or kind is tuple:
            return None
        if kind is Span:
            return self._addresses.of_span(value)
        if kind is Place:
            return self._addresses.of_place(value)
        if kind is Fact:
            return self._facts.get(value)
        if isinstance(value, Node):
            return self.terms.setdefault(value, len(self.terms))
        return self._addresses.of_part(value)

    def reducer_override(self, value: Any) -> Any:
        """Without what they have cached."""
        return (type(value), fields_of(value)) if isinstance(value, Expr | Link | Fact) else NotImplemented
