"""`vader`: the lexicon and rules of Hutto and Gilbert, as their package runs them."""

from importlib.metadata import version

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from reviewstream.models.arrays import Floats, softmax
from reviewstream.models.reading import Reading

_NEUTRAL_BAND = 0.05
_SHARPNESS = 2.0


class VaderClassifier:
    """Maps VADER's compound score to probabilities."""

    def __init__(self) -> None:
        self.version = f"vader@{version('vaderSentiment')}"
        self._scorer = SentimentIntensityAnalyzer()

    def probabilities(self, reading: Reading) -> Floats:
        """A row of three for each text."""
        scores = [self._scorer.polarity_scores(text)["compound"] for text in reading.tokens.texts]
        return score_probabilities(np.array(scores))


def score_probabilities(scores: Floats) -> Floats:
    """Probabilities for scores from -1 to 1, with neutral the likeliest only near zero."""
    logits = np.stack((-scores, np.full_like(scores, _NEUTRAL_BAND), scores), axis=1)
    return softmax(_SHARPNESS * logits, axis=1)
