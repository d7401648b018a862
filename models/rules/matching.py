"""Runs the patterns over a whole batch with spaCy's matcher."""

import sys
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from reviewstream.models.arrays import Ints, Mask
from reviewstream.models.heads import TAGS
from reviewstream.models.rules.notation import ANY, Slot

_CONTRASTS = ("but", "however", "although", "though", "yet")
_END_OF_SENTENCE = "end"
_FLAGS = 63


class Matches(NamedTuple):
    """For each match: its rule, its aspect's first and last unit, and its opinion's unit."""

    rules: Ints
    firsts: Ints
    lasts: Ints
    opinions: Ints


class _Kind(NamedTuple):
    """All that a pattern can tell about a unit. Kinds are few, so spaCy's vocabulary is too."""

    lemma: str
    is_opinion: bool
    tag: str


class PatternMatcher:
    """With `needs_lexicon` off, any word with the starred tag is taken for an opinion."""

    def __init__(self, patterns: Sequence[list[Slot]], *, needs_lexicon: bool) -> None:
        spacy = _import_spacy()
        named = {lemma for slots in patterns for slot in slots for lemma in slot.lemmas}
        lemmas = ["", *sorted(named.union(_CONTRASTS))]
        self.lemma_numbers = {lemma: number for number, lemma in enumerate(lemmas)}
        self._kinds = [_Kind(*facts) for facts in product(lemmas, (False, True), TAGS)]
        self._names = np.array([*map(str, range(len(self._kinds)))], object)
        self._needs_lexicon = needs_lexicon
        starred = {slot for slots in patterns for slot in slots if slot.role == "opinion"}
        self._can_be_opinion = np.array(
            [any(self._fits(kind, slot) for slot in starred) for kind in self._kinds]
        )
        self._vocab, self._document = spacy.vocab.Vocab(), spacy.tokens.Doc
        self._matcher = spacy.matcher.Matcher(self._vocab, validate=False)
        self._tests: dict[tuple[str, ...], dict[Any, Any]] = {}

        # A pattern is added once for each length that its slots can take, so that a match's
        # start tells where its aspect and its opinion lie.
        layouts = []
        for rule, slots in enumerate(patterns):
            tests = [self._test(slot) for slot in slots]
            for sizes in product(*(range(slot.fewest, slot.most + 1) for slot in slots)):
                places = np.repeat(np.arange(len(slots)), sizes).tolist()
                roles = [slots[place].role for place in places]
                first = roles.index("aspect")
                layouts.append(
                    (rule, first, first + roles.count("aspect") - 1, roles.index("opinion"))
                )
                self._matcher.add(len(layouts), [[tests[place] for place in places]])
        self._layouts = np.array(layouts)

    def find(self, tags: Ints, lemmas: Ints, is_opinion: Mask, sentences: Ints) -> Matches:
        """Takes each unit's tag, lemma number and sentence. No match crosses a sentence's end."""
        kinds = (2 * lemmas + is_opinion) * len(TAGS) + tags
        # The matcher tries every layout at every unit, so it sees only sentences that could match.
        units = np.flatnonzero(np.isin(sentences, sentences[self._can_be_opinion[kinds]]))
        places = np.arange(len(units)) + np.cumsum(np.diff(sentences[units], prepend=0) > 0)
        names = np.full(places.max(initial=0) + 1, _END_OF_SENTENCE, object)
        names[places] = self._names[kinds[units]]
        found = self._matcher(self._document(self._vocab, names.tolist()))
        keys, starts, _ = np.array(found, np.intp).reshape(-1, 3).T
        rules, *offsets = self._layouts[keys - 1].T
        starts = units[np.searchsorted(places, starts)]
        return Matches(rules, *(starts + offset for offset in offsets))

    def _test(self, slot: Slot) -> dict[Any, Any]:
        """A lexeme's flag, which spaCy tests without calling Python, for as long as they last."""
        names = tuple(str(n) for n, kind in enumerate(self._kinds) if self._fits(kind, slot))
        if names not in self._tests and len(self._tests) < _FLAGS:
            self._tests[names] = {self._vocab.add_flag(set(names).__contains__): True}
        return self._tests.get(names) or {"ORTH": {"IN": list(names)}}

    def _fits(self, kind: _Kind, slot: Slot) -> bool:
        if kind.lemma in slot.lemmas:
            return True
        if kind.tag not in slot.tags and (ANY not in slot.tags or kind.lemma in _CONTRASTS):
            return False
        if slot.role == "opinion":
            return kind.is_opinion or not self._needs_lexicon
        return not kind.is_opinion or (slot.role == "context" and kind.tag in slot.tags)


def _import_spacy() -> Any:
    """spaCy loads torch wherever it is installed, which costs seconds and serves nothing here."""
    hides_torch = "torch" not in sys.modules
    if hides_torch:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        import spacy.matcher
    finally:
        if hides_torch:
            del sys.modules["torch"]
    return spacy
