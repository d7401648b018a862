"""Remembers what each form spells, so that a form seen before costs one dictionary look-up."""

from array import array

import numpy as np

from reviewstream.models.arrays import Ints
from reviewstream.models.text.forms import LINE_BREAK, spell
from reviewstream.models.text.language import foreignness
from reviewstream.models.text.traits import UNKNOWN, traits_of
from reviewstream.models.text.vocabulary import Vocabulary

_BYTES_AN_ENTRY = 200
_MOST_BYTES = 32_000_000


class FormTable(dict[str, int]):
    """Numbers each form as it is first looked up. Entries are only ever added."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._form_facts = array("i")
        self._word_facts = array("i")
        self._characters = 0
        self.words: list[str] = []
        self.lemmas: list[str] = []

    @property
    def is_full(self) -> bool:
        """Whether to start a new table before the next batch."""
        return self._characters + _BYTES_AN_ENTRY * (len(self) + len(self.words)) // 2 > _MOST_BYTES

    def form_facts(self, forms: Ints) -> Ints:
        """Four rows: length, whether a line ends here, the first word's entry, count of words."""
        return _columns(self._form_facts, 4, forms)

    def word_facts(self, entries: Ints) -> Ints:
        """Five rows: start and end in the form, vocabulary row, traits and foreignness."""
        return _columns(self._word_facts, 5, entries)

    def __missing__(self, form: str) -> int:
        bare = form.lstrip()
        indent = len(form) - len(bare)
        first = len(self.words)
        for word, start, end in spell(bare):
            if word[0] == "#" and len(word) > 1:
                self._add_hashtag(word[1:], indent + start + 1, indent + end)
            else:
                self._add(word, indent + start, indent + end)
        ends_line = LINE_BREAK.search(form) is not None
        self._form_facts.extend((len(form), ends_line, first, len(self.words) - first))
        self._characters += 2 * len(form)
        number = self[form] = len(self)
        return number

    def _add_hashtag(self, run: str, start: int, end: int) -> None:
        # Folding can change a word's length, and then its parts have no place in the text.
        if len(run) != end - start:
            self._add(run, start, end)
            return
        for word in self._vocabulary.segment(run):
            self._add(word, start, start + len(word))
            start += len(word)

    def _add(self, word: str, start: int, end: int) -> None:
        vocabulary = self._vocabulary
        traits = traits_of(word)
        row = vocabulary.rows.get(word)
        if row is None:
            row, traits = vocabulary.nearest_row(word), traits | UNKNOWN
        self._word_facts.extend(
            (start, end, row, traits, foreignness(word, vocabulary.foreignness))
        )
        self.words.append(word)
        self.lemmas.append(vocabulary.lemmas.get(word, word))


def _columns(facts: "array[int]", width: int, chosen: Ints) -> Ints:
    return np.frombuffer(facts, np.intc).reshape(-1, width).take(chosen, axis=0).T.copy()
