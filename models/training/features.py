"""Fits the feature stage: which n-grams to keep, and the weights of aspect categories."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from reviewstream.models.arrays import Floats, Ints, Mask
from reviewstream.models.features.cooccurrence import WEIGHT_STEPS
from reviewstream.models.features.ngrams import ngrams_of
from reviewstream.models.features.phrases import Keys, without_collisions
from reviewstream.models.text.tokenizer import Tokenizer

T = TypeVar("T")

_TEXTS_A_PART = 10_000
_FEWEST_TEXTS = 2
_FEWEST_USES = 5
_SMALLEST_WEIGHT = 0.2


def in_parts(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """Runs of texts or lessons that are small enough to tokenize at once."""
    for first in range(0, len(items), _TEXTS_A_PART):
        yield items[first : first + _TEXTS_A_PART]


def fit_ngrams(
    texts: Sequence[str], tokenizer: Tokenizer, most: Sequence[int]
) -> tuple[Keys, Floats]:
    """The `most[n - 1]` n-grams of each length that are in most texts, and their smoothed IDF."""
    found: list[list[Keys]] = [[] for _ in most]
    for part in in_parts(texts):
        ngrams = ngrams_of(tokenizer.tokenize(part), len(most))
        for own, (keys, owners, is_real) in zip(found, ngrams, strict=True):
            distinct, uses = _uses(keys[is_real], owners[is_real], len(part))
            own.append(np.repeat(distinct, np.diff(uses.indptr)))
    frequencies: dict[int, int] = {}
    for own, count in zip(found, most, strict=True):
        keys, counts = np.unique(np.concatenate(own), return_counts=True)
        best = np.argsort(-counts, kind="stable")[: min(count, (counts >= _FEWEST_TEXTS).sum())]
        frequencies.update(zip(keys[best].tolist(), counts[best].tolist(), strict=True))
    keys = without_collisions(np.array(list(frequencies), np.uint64))
    counts = np.array([frequencies[key] for key in keys.tolist()])
    return keys, (np.log((1 + len(texts)) / (1 + counts)) + 1).astype(np.float32)


def fit_category_weights(
    keys: Keys, texts: Ints, has_category: Mask
) -> tuple[Keys, NDArray[np.uint8]]:
    """Weighs each item by the share of its texts that have each category.

    Item `keys[i]` is in text `texts[i]`; `has_category` has a row for each text. Rare items and
    small weights are noise, and are dropped.
    """
    distinct, uses = _uses(keys, texts, len(has_category))
    counts = np.diff(uses.indptr)
    weights = (uses @ has_category.astype(np.float32)) / counts[:, None]
    weights[weights < _SMALLEST_WEIGHT] = 0
    useful = np.flatnonzero((counts >= _FEWEST_USES) & weights.any(1))
    kept = without_collisions(distinct[useful[np.argsort(-counts[useful], kind="stable")]])
    return kept, np.rint(weights[np.searchsorted(distinct, kept)] * WEIGHT_STEPS).astype(np.uint8)


def _uses(keys: Keys, texts: Ints, count: int) -> tuple[Keys, csr_array]:
    """The distinct keys, and a row for each that is true in the texts that have it."""
    distinct, rows = np.unique(keys, return_inverse=True)
    return distinct, csr_array((np.ones(len(rows), bool), (rows, texts)), (len(distinct), count))
