"""Keeping the record of an argument: turning what each relation has come to into facts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from ridgesym.checking.argue.conventions import conventions_of
from ridgesym.checking.argue.facts import Fact, Facts, Sort, link_of
from ridgesym.checking.argue.reading import Context, Fits
from ridgesym.checking.outline.links import Link
from ridgesym.checking.outline.patterns import (
    DERIVATIVES,
    OPTIMA,
    applications,
    definable,
    factors_named,
    is_figure,
    is_layout,
    variables_of,
)
from ridgesym.checking.outline.sites import START, Place, Site
from ridgesym.checking.outline.spelling import Key
from ridgesym.checking.replay.ledgers import Keeper, Ledger, Noted
from ridgesym.checking.resolve.fitting import Fit, Fitter
from ridgesym.checking.resolve.guises import Guise, Kind, Source
from ridgesym.checking.resolve.table import Table
from ridgesym.read import prose
from ridgesym.read.formula import FormulaError, Scope, read_definition
from ridgesym.read.formula.syntax import Chain, Expr, Name, Terms
from ridgesym.read.spans import Span
from ridgesym.terms import MIRRORED, Form


class Record(Keeper):
    given = Noted(Scope())
    """The explicit givens."""
    variables = Noted[frozenset[str]](frozenset())
    """The letters in which the document differentiates or minimises."""

    def __init__(self, table: Table, *, is_fixed: bool) -> None:
        super().__init__()
        self.table, self.is_fixed = table, is_fixed
        self.facts = Facts()
        self.foreseen = Ledger[Expr, bool](lambda _: False)
        """Whether the relation with this left side was taken in ahead of the formula that it explains."""
        self._last_seen = Ledger[Key, Place | None](lambda _: None)
        """The section."""
        self._first_seen = Ledger[Key, Place | None](lambda _: None)
        self._noises = Ledger[Key, bool](lambda _: False)
        self.reach(START, None)

    @property
    def context(self) -> Context:
        return Context(self.table, self.facts, self.given, self._fits)

    def reach(self, place: Place, sentence: Span | None) -> None:
        self._fits: Fits = {}
        self.facts.reach(place, sentence)
        self.facts.customary, self.awaiting = conventions_of(self.table.customs(place))

    def hear_words(self, text: str, line: Span) -> None:
        if prose.generalises(text):
            self.facts.end_special_cases()
        for words, fact in self.awaiting:
            if any(phrase.lower() in text.lower() for phrase in words):
                self.facts.add(replace(fact, place=self.facts.place, line=line, narrows=True))

    def fit(self, link: Link) -> Fit | None:
        with suppress(FormulaError):
            return self.context.fit(link)
        return None

    def is_explicit(self, link: Link) -> bool:
        """Whether explicit givens explain each of its names."""
        return not Fitter(self.table, self.facts.place, self.given, [link]).names

    def is_given(self, link: Link) -> bool:
        """Whether an explicit given explains the name on its left."""
        name = definable(link.left)
        return name is not None and self.is_explicit(link.between(name, name))

    def has_meaning(self, link: Link, *, opened: bool = False) -> bool:
        """Whether the document defines the name on its left. With `opened`, a model for data does not count."""
        name = definable(link.left)
        meanings = self.facts.own_formulas(link.key(name).thing) if name else []
        is_defined = (
            name is not None and name.text in self.given and self.given.get(name.text) in self.given.definitions
        )
        return is_defined or any(not opened or fact.opened_by is None for fact in meanings[:1])

    def is_new(self, link: Link) -> bool:
        """Whether the name on its left has not come up before."""
        name = definable(link.left)
        return name is not None and not self._is_in_use(link.key(name)) and not self.is_given(link)

    def is_unexplained(self, key: Key, since: Place) -> bool:
        """Whether the name has no meaning, and stands in no formula before a place."""
        is_old = (self._first_seen[key.whole] or since) < since or key.whole in self.table.customs(since).guises
        return not (is_old or self.facts.is_explained(key) or key.whole in self.facts.given)

    def _is_in_use(self, key: Key) -> bool:
        return bool(self._first_seen[key.whole]) or key.whole in self.table.customs(self.facts.place).guises

    def could_follow(self, link: Link) -> bool:
        """Whether anything is known of the name on its left, from which the link could follow."""
        assert link.head
        key, facts = link.key(link.head).thing, self.facts
        return facts.is_explained(key) or facts.any_statement(frozenset([key]), _is_equation) or self.is_given(link)

    def is_noise(self, key: Key) -> bool:
        """Whether the notation gives it a law, or the document's model has brought it in."""
        return self._noises[key.whole] or any(
            fact.is_law and key.whole in fact.subjects for fact in self.facts.customary
        )

    def has_given_law(self, key: Key) -> bool:
        """Whether an explicit given states its whole distribution, so that no moment of it is left to suppose."""
        wholes = {key.whole, Key(key.letter, key.accent)} if len(key.label) == 1 else {key.whole}
        return self.facts.any_statement(frozenset(wholes), _is_given_law, frozenset(wholes))

    def brings_in_names(self, link: Link) -> bool:
        return any(self.is_new(link.between(name, name)) for name in link.names)

    def is_scalar(self, link: Link, name: Name) -> bool:
        fit = self.fit(link)
        return fit is not None and fit.guises.get(link.key(name)) == Guise(Kind.SCALAR)

    def may_define(self, link: Link, *, is_told: bool) -> bool:
        """A size cannot be defined. Nor can an explicit given, unless the text says so or brings in new names."""
        assert link.head
        if link.head is not link.left and is_figure(link.right) and any(applications(link.left)):
            return False  # f(a) = 0 speaks of one point.
        if self.is_given(link):
            is_model = not self.is_explicit(link) and not link.operators
            is_whole = link.head.text in self.given and link.head.text not in self.given.sizes
            if is_model and link.head is not link.left and self.brings_in_names(link):
                return is_whole  # An objective may gain a constant.
            return is_whole and not self.is_fixed and (is_told or (is_model and not self.has_meaning(link)))
        fit = self.fit(link)
        return not (fit and fit.guises.get(link.key(link.head)) == Guise(Kind.COUNT))

    def forms_of(self, link: Link, words: str) -> tuple[Form, ...]:
        """The kinds of decomposition that the link may introduce: by its words, or by the notation's letters."""
        factors = factors_named(link.right) if link.op == "=" else ()
        keys = [link.key(name).matrix for name in factors]
        if (
            not factors
            or any(name.text in self.given for name in factors)
            or not link.things_in(link.left).isdisjoint(keys)
        ):
            return ()
        named = prose.forms_named(words)
        usual = [[fact.link.key(name).matrix for name in fact.factors] for fact in self.facts.customary if fact.factors]
        known = self.facts.own_meanings(keys[1])
        if keys[0] == keys[2]:
            is_usual = any(other[0] == other[2] and other[1] == keys[1] for other in usual)
            return ("eigendecomposition",) if (named or is_usual) and not known else ()
        is_usual = any((other[0], other[2]) == (keys[0], keys[2]) for other in usual)
        if not isinstance(link.left, Name) or len(set(keys)) < 3 or not (named or is_usual):
            return ()
        if named not in ((), ("eigendecomposition",), prose.ANY_SVD):
            return named
        return next((fact.forms for fact in known[:1] if fact.needs == link.things_in(link.left)), prose.ANY_SVD)

    def fact_of(self, chain: Chain, line: Span | None, source: Source, link: Link | None = None) -> Fact | None:
        """A given, or what a sentence says beside its formula."""
        kind = chain.signs[0].kind if chain.signs else ""
        link = link or link_of(chain)
        if forms := self.forms_of(link, chain.after):
            return self.decomposition(link, forms, line, source)
        if link.head and (kind == ":=" or (kind == "=" and self.may_define(link, is_told=False))):
            return self.definition(link, chain.sides[1:], line, source, is_told=True)
        if kind == "in" or (chain.signs and kind != "sim" and kind not in MIRRORED):
            return None
        fact = self.statement(link, Sort.HYPOTHESIS, line, source)
        return (
            replace(fact, chain=chain, guises={})
            if kind not in MIRRORED or (chain.after and source is not Source.STATED)
            else fact
        )

    def _guises(self, link: Link) -> Mapping[Key, Guise]:
        fit = self.fit(link)
        return fit.guises if fit else {}

    def decomposition(self, link: Link, forms: tuple[Form, ...], line: Span | None, source: Source) -> Fact:
        factors = factors_named(link.right)
        return Fact(link, Sort.DECOMPOSITION, source, self.facts.place, line, factors=factors, forms=forms)

    def definition(
        self, link: Link, bodies: Sequence[Expr], line: Span | None, source: Source, *, is_told: bool
    ) -> Fact:
        assert link.head
        key, customs = link.key(link.head).thing, self.table.customs(self.facts.place)
        needs = link.things_in(link.right)
        is_solved = key.letter in self.variables and key == Key(key.letter)
        opened_by = None
        if is_solved:
            opened_by = frozenset[Key]()
        elif key.whole in customs.guises and needs and source is not Source.GIVEN:
            brought = frozenset(it for it in needs if not customs.knows(it) or self.is_noise(it))
            is_modelled = any(fact.head == key.whole for fact in self.facts.customary)
            opened_by = brought if brought or is_modelled else None
            if is_modelled and source is Source.STATED and isinstance(link.right, Terms):
                for noise in brought & link.things_in(link.right.items[-1]):
                    self._noises[noise.whole] = True
        elif self._last_seen[key] == self.facts.place.of_section and not is_told and not self.facts.is_defined(key):
            opened_by = frozenset(it for it in needs if not self._is_in_use(it)) or None
        is_of_a_parameter = key.whole in self.facts.parameters and key.places and not is_layout(link.right)
        narrows = source is Source.STATED and bool(is_of_a_parameter or is_figure(link.right))
        guises = self._guises(link)
        return Fact(
            link,
            Sort.DEFINITION,
            source,
            self.facts.place,
            line,
            bodies=tuple(bodies),
            guises=guises,
            narrows=narrows,
            opened_by=opened_by,
        )

    def statement(self, link: Link, sort: Sort, line: Span | None, source: Source = Source.STATED) -> Fact:
        is_about_old_names = all(self._is_in_use(key) and not self.facts.is_defined(key) for key in link.things)
        is_in_a_case = sort is not Sort.HYPOTHESIS and self.facts.any_statement(link.things, _picks_a_case)
        is_special = (is_about_old_names and not link.has_moments) or is_in_a_case
        narrows = source is Source.STATED and sort is not Sort.TACIT and is_special
        return Fact(link, sort, source, self.facts.place, line, guises=self._guises(link), narrows=narrows)

    def learn_definition(self, site: Site, link: Link, *, is_told: bool = False) -> Fact:
        bodies = site.equal_sides if link is site.link else [link.right]
        fact = self.definition(link, bodies, link.sign, Source.STATED, is_told=is_told)
        fact = replace(fact, sentence=site.confining_sentence if fact.narrows else None)
        if not (self.is_given(link) and (self.is_fixed or self._repeats_given(link))):
            if link.head and link.head.text in self.given and self.has_meaning(link):
                self.given = self.given.without(link.head.text)
            fact = self.facts.add(fact)
            self.hear_words("".join(link.right.span.text.split()), link.sign)
        return fact

    def _repeats_given(self, link: Link) -> bool:
        with suppress(FormulaError):
            others = self.given.without(link.head.text if link.head else "")
            return read_definition(link.left, link.right, others) in self.given.definitions
        return False

    def learn_decomposition(self, site: Site) -> None:
        link = site.link
        self.facts.add(self.decomposition(link, self.forms_of(link, site.words), link.sign, Source.STATED))

    def learn_hypothesis(self, site: Site, link: Link) -> Fact:
        fact = replace(self.statement(link, Sort.HYPOTHESIS, link.sign), sentence=site.confining_sentence)
        return self.facts.add(fact)

    def learn_law(self, site: Site, law: Link) -> None:
        chain = Chain(law.sides, (site.sign,), law.right.span)
        # A prior on β, or a law for X, is the business of its own section.
        narrows = not self.facts.parameters.isdisjoint(key.whole for key in law.things_in(law.left))
        self.facts.add(Fact(law, Sort.HYPOTHESIS, Source.STATED, site.place, law.sign, chain, narrows=narrows))

    def note(self, link: Link) -> None:
        """Its names are in use from now on."""
        for key in link.things:
            self._last_seen[key.whole] = self.facts.place.of_section
            if not self._first_seen[key.whole]:
                self._first_seen[key.whole] = self.facts.place
        if varied := variables_of(DERIVATIVES | OPTIMA, *link.sides):
            self.variables |= {link.key(name).letter for name in varied}


def _is_equation(fact: Fact) -> bool:
    return not fact.is_bound and not fact.is_law


def _is_given_law(fact: Fact, wholes: frozenset[Key]) -> bool:
    is_given = fact.source is Source.GIVEN and not wholes.isdisjoint(fact.subjects)
    return is_given and fact.is_law and not fact.link.has_moments


def _picks_a_case(fact: Fact) -> bool:
    return fact.narrows and not fact.is_bound
