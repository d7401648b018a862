"""Remembers how each chunk is spelled, so that only a new one meets the regular expression."""

from array import array

import numpy as np

from reviewstream.models.arrays import Ints, ranges
from reviewstream.models.text.chunks import ChunkCache, Chunks
from reviewstream.models.text.forms import FORM, spell
from reviewstream.models.text.language import foreignness
from reviewstream.models.text.traits import UNKNOWN, traits_of
from reviewstream.models.text.vocabulary import Vocabulary

_MOST_BYTES = 25_000_000
_BYTES_AN_ENTRY = 130


class Spellings:
    """Chunks and their words, numbered as they are first met. Entries are only ever added."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.words: list[str] = []
        self.lemmas: list[str] = []
        self._vocabulary = vocabulary
        self._cache = ChunkCache()
        self._chunk_numbers: dict[str, int] = {}
        self._entries: dict[str, int] = {}
        self._characters = 0
        # Each chunk's pieces, as bounds; each piece's start, end and entry; each entry's facts.
        self._bounds = array("i", [0])
        self._pieces = array("i")
        self._facts = array("i")

    @property
    def is_full(self) -> bool:
        """Whether to start a new table before the next batch."""
        entries = len(self._chunk_numbers) + len(self.words)
        return 4 * self._characters + _BYTES_AN_ENTRY * entries > _MOST_BYTES

    def pieces(self, chunks: Chunks) -> tuple[Ints, Ints]:
        """Each chunk's count of words, and three rows: a word's start and end in it, and entry."""
        numbers = self._cache.numbers(chunks, self._chunk_number)
        bounds = np.frombuffer(self._bounds, np.intc)
        firsts = bounds.take(numbers)
        counts = bounds.take(numbers + 1) - firsts
        return counts, _columns(self._pieces, ranges(firsts, counts))

    def facts(self, entries: Ints) -> Ints:
        """Three rows: each word's row in the vocabulary, traits and foreignness."""
        return _columns(self._facts, entries)

    def _chunk_number(self, chunk: str) -> int:
        number = self._chunk_numbers.get(chunk)
        if number is None:
            if chunk.isalnum() and chunk.isascii():  # What the forms would come to, but sooner.
                self._add(chunk.lower(), 0, len(chunk))
            else:
                self._add_forms(chunk)
            self._bounds.append(len(self._pieces) // 3)
            self._characters += len(chunk)
            number = self._chunk_numbers[chunk] = len(self._chunk_numbers)
        return number

    def _add_forms(self, chunk: str) -> None:
        for form in FORM.finditer(chunk):
            offset = form.start()
            for word, start, end in spell(form[0]):
                if word[0] == "#" and len(word) > 1:
                    self._add_hashtag(word[1:], offset + start + 1, offset + end)
                else:
                    self._add(word, offset + start, offset + end)

    def _add_hashtag(self, run: str, start: int, end: int) -> None:
        # Folding can change a word's length, and then its parts have no place in the text.
        if len(run) != end - start:
            self._add(run, start, end)
            return
        for word in self._vocabulary.segment(run):
            self._add(word, start, start + len(word))
            start += len(word)

    def _add(self, word: str, start: int, end: int) -> None:
        entry = self._entries.get(word)
        if entry is None:
            vocabulary = self._vocabulary
            traits, row = traits_of(word), vocabulary.rows.get(word)
            if row is None:
                traits, row = traits | UNKNOWN, vocabulary.nearest_row(word)
            entry = self._entries[word] = len(self.words)
            self._facts.fromlist([row, traits, foreignness(word, vocabulary.foreignness)])
            self.words.append(word)
            self.lemmas.append(vocabulary.lemmas.get(word, word))
        self._pieces.fromlist([start, end, entry])


def _columns(triples: "array[int]", chosen: Ints) -> Ints:
    return np.frombuffer(triples, np.intc).reshape(-1, 3).take(chosen, axis=0).T.copy()
