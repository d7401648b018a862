"""How like a WordNet entry a term is, which tells words and their misspellings from names."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final

import numpy as np
from scipy.sparse import csr_array

from reviewstream.models.arrays import Floats, bounds_of
from reviewstream.models.bundle import SHIPPED

WORD_LIST: Final = SHIPPED / "wordnet.txt"

_NOTICE_LINES = 29
_TERMS_A_PRODUCT = 256


def write_word_list(database: Path) -> None:
    """Keeps the one-word members of every synset, without names, under WordNet's own notice."""
    words: set[str] = set()
    for part in ("noun", "verb", "adj", "adv"):
        lines = (database / f"data.{part}").read_text("utf-8").splitlines()
        for line in lines[_NOTICE_LINES:]:
            _, _, _, count, *rest = line.split()
            words.update(word.partition("(")[0] for word in rest[: 2 * int(count, 16) : 2])
    notice = [f"# {line.strip().partition(' ')[2]}".strip() for line in lines[:_NOTICE_LINES]]
    common = sorted(word for word in words if word.isalpha() and word.islower())
    WORD_LIST.write_text("\n".join([*notice, *common, ""]), "utf-8")


class WordNet:
    """A word's vector is its letter trigrams, so a term needs no place in any vocabulary."""

    def __init__(self) -> None:
        lines = WORD_LIST.read_text("utf-8").splitlines()
        self._words = dict.fromkeys(line for line in lines if not line.startswith("#"))
        self._columns: dict[str, int] = {}
        trigrams = [_trigrams(word) for word in self._words]
        for own in trigrams:
            for trigram in own:
                self._columns.setdefault(trigram, len(self._columns) + 1)
        self._vectors = self._unit_vectors(trigrams).T.tocsr()

    def similarities(self, terms: Sequence[str]) -> Floats:
        """Each term's cosine with the nearest member of any synset."""
        nearest = np.ones(len(terms))
        unlisted = [place for place, term in enumerate(terms) if term not in self._words]
        for first in range(0, len(unlisted), _TERMS_A_PRODUCT):
            places = unlisted[first : first + _TERMS_A_PRODUCT]
            vectors = self._unit_vectors(_trigrams(terms[place]) for place in places)
            nearest[places] = (vectors @ self._vectors).max(axis=1).toarray()
        return nearest

    def _unit_vectors(self, trigrams: Iterable[set[str]]) -> csr_array:
        # Column 0 takes the trigrams that WordNet lacks.
        rows = [[self._columns.get(trigram, 0) for trigram in own] for own in trigrams]
        sizes = np.array([len(row) for row in rows])
        cells = (np.repeat(sizes**-0.5, sizes), [n for row in rows for n in row], bounds_of(sizes))
        return csr_array(cells, (len(rows), len(self._columns) + 1))


def _trigrams(word: str) -> set[str]:
    padded = f" {word} "
    return {padded[first : first + 3] for first in range(len(word))}
