"""TF-IDF over a fixed list of word n-grams."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from reviewstream.models.arrays import Floats, Ints, Mask, SparseRows, totals
from reviewstream.models.features.phrases import Keys, PhraseIndex, keys_of, rows_of
from reviewstream.models.text.tokens import Tokens
from reviewstream.models.text.vocabulary import UNKNOWN_ROWS, Vocabulary


def ngrams_of(tokens: Tokens, longest: int) -> Iterator[tuple[Keys, Ints, Mask]]:
    """For each length: the n-gram at each token, its text, and whether it is a real one.

    It is not when it runs into the next text or holds an unknown word.
    """
    rows, text_of = tokens.rows, tokens.text_of
    is_known = rows >= UNKNOWN_ROWS
    is_real = is_known
    for length in range(1, longest + 1):
        count = max(len(rows) - length + 1, 0)
        last = slice(length - 1, None)
        is_real = is_real[:count] & is_known[last] & (text_of[:count] == text_of[last])
        yield keys_of([rows[k : k + count] for k in range(length)]), text_of[:count], is_real


class Tfidf:
    """Weighs each listed n-gram by `(1 + ln count) * idf`, then scales a text to unit length."""

    def __init__(self, vocabulary: Vocabulary, keys: Keys, idf: Floats) -> None:
        self._vocabulary = vocabulary
        self._keys = keys
        self._index = PhraseIndex(keys)
        self._idf = idf.astype(np.float32)
        lengths = np.count_nonzero(rows_of(keys), axis=1)
        self._widths: list[int] = np.bincount(lengths, minlength=4).cumsum().tolist()

    def width(self, longest: int) -> int:
        """How many columns hold n-grams up to this length. Shorter ones come first."""
        return self._widths[longest]

    @cached_property
    def terms(self) -> NDArray[np.object_]:
        """Each column's words."""
        words = self._vocabulary.words
        rows = rows_of(self._keys).T.tolist()
        terms = [
            f"{words[a]} {words[b]} {words[c]}".lstrip() for a, b, c in zip(*rows, strict=True)
        ]
        return np.array(terms, object)

    def transform(self, tokens: Tokens, longest: int) -> SparseRows:
        """A row for each text."""
        column_bits = len(self._idf).bit_length()
        found = []
        for keys, texts, is_real in ngrams_of(tokens, longest):
            columns, is_listed = self._index.find(keys)
            found.append((texts << column_bits | columns).compress(is_listed & is_real))
        cells = np.sort(np.concatenate(found))
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))
        counts = np.diff(firsts, append=len(cells)).astype(np.float32)
        cells = cells.take(firsts)

        columns = cells & (2**column_bits - 1)
        bounds = np.searchsorted(cells, np.arange(len(tokens.texts) + 1) << column_bits)
        weights = (1 + np.log(counts)) * self._idf.take(columns)
        lengths = np.sqrt(totals(np.square(weights, dtype=np.float64), bounds))
        weights /= np.repeat(lengths.astype(np.float32), np.diff(bounds))
        return SparseRows(weights, columns, bounds)
