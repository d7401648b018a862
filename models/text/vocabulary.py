"""The words that a bundle knows, and the nearest known row for any other."""

import re
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Final, Self

import msgspec
import numpy as np

from reviewstream.models.arrays import Ints

# The first rows stand for unknown words, grouped by their endings.
UNKNOWN_ROWS: Final = 256

_LONGEST_WORD = 40
_SHORTEST_STEM = 5
_STRETCH = re.compile(r"(\D)\1{2,}")
_DIGITS = re.compile(r"\d+")


class _Columns(msgspec.Struct):
    words: list[str]
    lemmas: dict[str, str]
    tags: list[int]
    foreignness: dict[str, int]


class Vocabulary:
    """Words by row, commonest first, with lemmas and the usual part of speech of each."""

    def __init__(
        self,
        words: Sequence[str] = (),
        lemmas: dict[str, str] | None = None,
        tags: Sequence[int] = (),
        foreignness: dict[str, int] | None = None,
    ) -> None:
        self.words = [""] * UNKNOWN_ROWS + list(words)
        self.rows = dict(zip(words, range(UNKNOWN_ROWS, len(self.words)), strict=True))
        self.lemmas = lemmas or {}
        self.tags: Ints = np.array([0] * UNKNOWN_ROWS + list(tags), np.int8)
        self.foreignness = foreignness or {}

    @classmethod
    def decode(cls, data: bytes) -> Self:
        """Reads what `encode` wrote."""
        return cls(*msgspec.structs.astuple(msgspec.json.decode(data, type=_Columns)))

    def encode(self) -> bytes:
        """The vocabulary as JSON."""
        words, tags = self.words[UNKNOWN_ROWS:], self.tags[UNKNOWN_ROWS:].tolist()
        return msgspec.json.encode(_Columns(words, self.lemmas, tags, self.foreignness))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def lemma_rows(self) -> Ints:
        """For each row, the row of its lemma."""
        rows = np.arange(len(self))
        for word, lemma in self.lemmas.items():
            rows[self.rows[word]] = self.rows.get(lemma, self.rows[word])
        return rows

    def nearest_row(self, word: str) -> int:
        """The row of the word itself, else of a plainer spelling, else of its ending."""
        for spelling in _spellings(word):
            if spelling in self.rows:
                return self.rows[spelling]
        return ending_row(word)

    def segment(self, run: str) -> list[str]:
        """Splits a hashtag's letters into the fewest, commonest words, or leaves them whole."""
        if run in self.rows or len(run) > _LONGEST_WORD:
            return [run]
        best: dict[int, tuple[int, list[str]]] = {0: (0, [])}
        for end in range(1, len(run) + 1):
            # By Zipf's law, a word's cost in bits is about the length of its row number.
            splits = [
                (cost + (row - UNKNOWN_ROWS).bit_length() + 6, [*words, run[start:end]])
                for start, (cost, words) in best.items()
                if (row := self.rows.get(run[start:end]))
                and (end - start > 2 or row < UNKNOWN_ROWS + 500)
            ]
            if splits:
                best[end] = min(splits)
        return best[len(run)][1] if len(run) in best else [run]


def ending_row(word: str) -> int:
    """The row that stands for unknown words that end as this one does."""
    return zlib.crc32(word[-2:].encode()) % UNKNOWN_ROWS


def _spellings(word: str) -> Iterator[str]:
    yield word
    if not word.isalpha():
        yield _DIGITS.sub("0", word)
        yield word.replace("'", "")
    if _STRETCH.search(word):
        yield _STRETCH.sub(r"\1\1", word)
        yield _STRETCH.sub(r"\1", word)
    for cut in range(len(word) - 1, max(len(word) - 4, _SHORTEST_STEM - 1), -1):
        yield word[:cut]
