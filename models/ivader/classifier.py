"""`ivader`: scores a review with its domain's lexicon and VADER's rules."""

import hashlib
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Final

import msgspec
import numpy as np
from vaderSentiment.vaderSentiment import BOOSTER_DICT, N_SCALAR

from reviewstream.models.arrays import Floats, Ints, softmax, totals
from reviewstream.models.classifiers.vader import AFTER_BUT, BEFORE_BUT
from reviewstream.models.ivader.files import GENERAL, Lexicon, domain_key
from reviewstream.models.reading import Reading
from reviewstream.models.text.tokens import Tokens
from reviewstream.models.text.vocabulary import Vocabulary

# VADER adds a booster to valences of about this size. Many learnt scores are far smaller, and a
# fixed step would drown them, so here a booster multiplies.
_USUAL_VALENCE = 2.0
_BOOSTER_FADING = (1.0, 0.95, 0.9)
# Fitted on development data, so that the probabilities are calibrated.
_SHARPNESS: Final = 1.5
_NEUTRAL_LOGIT: Final = 0.8
_NEUTRAL_FALL: Final = 0.8


class IvaderClassifier:
    """Each of `layers` maps domains to lexicons, and overrides those before it word by word.

    Within a layer, a domain's lexicon overrides the general one.
    """

    def __init__(self, vocabulary: Vocabulary, layers: Sequence[Mapping[str, Lexicon]]) -> None:
        content = msgspec.json.encode(layers, order="sorted")
        self.version = f"ivader@{hashlib.sha256(content).hexdigest()[:6]}"
        names = dict.fromkeys([GENERAL, *(name for layer in layers for name in layer)])
        words = dict.fromkeys(w for layer in layers for lexicon in layer.values() for w in lexicon)
        self._domains = {name: row for row, name in enumerate(names)}
        self._columns = {word: column for column, word in enumerate(words, 1)}
        # Column 0 is for unlisted words. A word's rank tells which lexicon its score came from.
        self._scores = np.zeros((len(names), len(words) + 1), np.float32)
        self._ranks = np.zeros(self._scores.shape, np.int8)
        for number, layer in enumerate(layers):
            self._fill(slice(None), layer.get(GENERAL, {}), 2 * number + 1)
            for name in layer.keys() - {GENERAL}:
                self._fill(self._domains[name], layer[name], 2 * number + 2)
        self._boosts = np.array([BOOSTER_DICT.get(word, 0) for word in vocabulary.words])
        self._but = vocabulary.rows["but"]

    def probabilities(self, reading: Reading) -> Floats:
        """A row of three for each text."""
        tokens = reading.tokens
        valences = self._valences(tokens, reading.domains)
        total = totals(valences * self.rule_factors(tokens), tokens.bounds)
        # The paper's mean has the same sign, but does not grow surer with more evidence.
        evidence = _SHARPNESS * total / totals(valences != 0, tokens.bounds).clip(min=1) ** 0.5
        # Strong words that cancel out make a text mixed, not neutral.
        strength = totals(np.square(valences, dtype=float), tokens.bounds)
        neutral = _NEUTRAL_LOGIT - _NEUTRAL_FALL * np.log1p(strength)
        return softmax(np.stack((-evidence, neutral, evidence), axis=1), axis=1)

    def _fill(self, rows: int | slice, lexicon: Lexicon, rank: int) -> None:
        columns = [self._columns[word] for word in lexicon]
        self._scores[rows, columns] = list(lexicon.values())
        self._ranks[rows, columns] = rank

    def _valences(self, tokens: Tokens, domains: Sequence[str | None]) -> Floats:
        """A word's own entry beats its lemma's, unless the lemma's is in a later lexicon."""
        known = {domain: self._domains.get(domain_key(domain), 0) for domain in set(domains)}
        rows = np.array([known[domain] for domain in domains], np.intp)[tokens.text_of]
        word, lemma = (
            rows * self._scores.shape[1] + self._find(w) for w in (tokens.words, tokens.lemmas)
        )
        return self._scores.take(
            np.where(self._ranks.take(word) >= self._ranks.take(lemma), word, lemma)
        )

    def _find(self, words: list[str]) -> Ints:
        return np.fromiter(map(self._columns.get, words, repeat(0)), np.intp, len(words))

    def rule_factors(self, tokens: Tokens) -> Floats:
        """What boosters, negation and the first "but" of its sentence multiply each word by."""
        sentences, boosts = tokens.sentence_of, self._boosts.take(tokens.rows) / _USUAL_VALENCE
        factors = np.ones(len(tokens))
        for gap, fading in enumerate(_BOOSTER_FADING, 1):
            factors[gap:] += fading * boosts[:-gap] * (sentences[gap:] == sentences[:-gap])
        factors[tokens.negated] *= N_SCALAR

        buts = np.append(0, (tokens.rows == self._but).cumsum())
        bounds = tokens.sentence_bounds
        has_but = np.diff(buts[bounds])[sentences] > 0
        is_after = buts[1:] > buts[bounds][sentences]
        factors[has_but] *= np.where(is_after[has_but], AFTER_BUT, BEFORE_BUT)
        return factors
