"""How strongly a text's lemmas and word pairs point to each aspect category."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from reviewstream.models.arrays import Floats, Ints
from reviewstream.models.features.phrases import Keys, PhraseIndex, keys_of
from reviewstream.models.heads import TAGS
from reviewstream.models.text.tokens import Tokens
from reviewstream.models.text.vocabulary import UNKNOWN_ROWS, Vocabulary

WEIGHT_STEPS = 250

_NOUN, _VERB, _ADJECTIVE = map(TAGS.index, ("NN", "VB", "JJ"))
_PAIR_REACH = 4


def items_of(tokens: Tokens, vocabulary: Vocabulary) -> tuple[Keys, Ints]:
    """The lemmas of nouns, verbs and adjectives and the relations among them, with their texts.

    No parser runs here: a relation pairs an adjective or verb with a noun beside it among those
    words, a few tokens away at most.
    """
    tags = vocabulary.tags.take(tokens.rows)
    is_noun = tags == _NOUN
    is_content = (is_noun | (tags == _VERB) | (tags == _ADJECTIVE)) & (tokens.rows >= UNKNOWN_ROWS)
    places = np.flatnonzero(is_content)
    lemmas = vocabulary.lemma_rows.take(tokens.rows.take(places))
    is_noun, texts = is_noun.take(places), tokens.text_of.take(places)

    left = np.flatnonzero(
        (is_noun[:-1] != is_noun[1:]) & (np.diff(places) <= _PAIR_REACH) & (np.diff(texts) == 0)
    )
    noun_is_left = is_noun.take(left)
    pairs = keys_of([lemmas.take(left + ~noun_is_left), lemmas.take(left + noun_is_left)])
    return np.concatenate((keys_of([lemmas]), pairs)), np.concatenate((texts, texts.take(left)))


class CategoryWeights:
    """An item's weight for a category is the share of its uses that fall in that category."""

    def __init__(self, names: Sequence[str], keys: Keys, weights: NDArray[np.uint8]) -> None:
        self.names = list(names)
        self._index = PhraseIndex(keys)
        self._weights = weights

    def transform(self, keys: Keys, texts: Ints, count: int) -> Floats:
        """For each of `count` texts, the largest weight of its items for each category."""
        items, is_listed = self._index.find(keys)
        cells = np.sort((texts << 32 | items).compress(is_listed))
        texts = cells >> 32
        firsts = np.flatnonzero(np.diff(texts, prepend=-1))
        largest = np.zeros((count, len(self.names)), np.float32)
        if len(cells):
            weights = self._weights.take(cells & 0xFFFFFFFF, axis=0)
            largest[texts[firsts]] = np.maximum.reduceat(weights, firsts)
        return largest / np.float32(WEIGHT_STEPS)
