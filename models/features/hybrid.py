"""The feature stage: what a bundle has learnt about words, and what it makes of one batch."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reviewstream.models.arrays import Floats, SparseRows
from reviewstream.models.features.cooccurrence import CategoryWeights, items_of
from reviewstream.models.features.lexicons import Lexicons
from reviewstream.models.features.ngrams import Tfidf
from reviewstream.models.text.tokens import Tokens
from reviewstream.models.text.vocabulary import Vocabulary

_DENSE_BLOCKS = ("lexicons", "emoticons", "categories")


class FeatureStage:
    """The fitted parts, from the arrays that a bundle stores."""

    def __init__(self, vocabulary: Vocabulary, arrays: Mapping[str, NDArray[Any]]) -> None:
        self.vocabulary = vocabulary
        self.tfidf = Tfidf(vocabulary, arrays["ngram_keys"], arrays["ngram_idf"])
        self.lexicons = Lexicons(arrays["lexicon_names"].tolist(), arrays["lexicon_scores"])
        self.categories = CategoryWeights(
            arrays["category_names"].tolist(), arrays["category_keys"], arrays["category_weights"]
        )


class HybridVector:
    """One batch's features. Each is worked out once, when a model or an event first needs it."""

    def __init__(self, stage: FeatureStage, tokens: Tokens) -> None:
        self.stage = stage
        self._tokens = tokens
        self._tfidf: dict[int, SparseRows] = {}

    def tfidf(self, longest: int) -> SparseRows:
        """TF-IDF of n-grams up to this length."""
        if longest not in self._tfidf:
            self._tfidf[longest] = self.stage.tfidf.transform(self._tokens, longest)
        return self._tfidf[longest]

    @property
    def lexicons(self) -> Floats:
        """For each text and lexicon, the positive and the negative total."""
        return self._polar_totals[:, :-1]

    @property
    def emoticons(self) -> Floats:
        """For each text, the number of positive and of negative emoji and emoticons."""
        return self._polar_totals[:, -1]

    @cached_property
    def _polar_totals(self) -> Floats:
        return self.stage.lexicons.transform(self._tokens)

    @cached_property
    def categories(self) -> Floats:
        """For each text and aspect category, the largest co-occurrence weight."""
        keys, texts = items_of(self._tokens, self.stage.vocabulary)
        return self.stage.categories.transform(keys, texts, len(self._tokens.texts))

    def dense(self, blocks: tuple[str, ...]) -> Floats:
        """The short blocks among those named, side by side, squashed for a network to read."""
        sizes = np.diff(self._tokens.bounds)
        named = [getattr(self, block) for block in _DENSE_BLOCKS if block in blocks]
        columns = [np.log1p(block).reshape(len(sizes), -1) for block in named]
        return np.concatenate((np.log1p(sizes)[:, None] / 4, *columns), axis=1, dtype=np.float32)
