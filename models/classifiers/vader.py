"""`vader`: the lexicon and rules of Hutto and Gilbert, as their package runs them."""

from importlib.metadata import version
from types import SimpleNamespace
from typing import Any, Final

import numpy as np
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from reviewstream.models.arrays import Floats, softmax
from reviewstream.models.reading import Reading

BEFORE_BUT: Final = 0.5
AFTER_BUT: Final = 1.5

_NEUTRAL_BAND = 0.05
_SHARPNESS = 2.0
# The package's rules look this many words back and ahead.
_BEHIND, _AHEAD = 3, 2


class VaderClassifier:
    """Maps VADER's compound score to probabilities."""

    def __init__(self) -> None:
        self.version = f"vader@{version('vaderSentiment')}"
        self._scorer = LinearVader()

    def probabilities(self, reading: Reading) -> Floats:
        """A row of three for each text."""
        scores = [self._scorer.polarity_scores(text)["compound"] for text in reading.tokens.texts]
        return score_probabilities(np.array(scores))


def score_probabilities(scores: Floats) -> Floats:
    """Probabilities for scores from -1 to 1, with neutral the likeliest only near zero."""
    logits = np.stack((-scores, np.full_like(scores, _NEUTRAL_BAND), scores), axis=1)
    return softmax(_SHARPNESS * logits, axis=1)


class LinearVader(SentimentIntensityAnalyzer):  # type: ignore[misc]
    """The package copies the whole text for each word that it scores, in these two methods."""

    def sentiment_valence(
        self, valence: float, text: Any, word: str, place: int, valences: list[float]
    ) -> Any:
        first = max(place - _BEHIND, 0)
        nearby = text.words_and_emoticons[first : place + _AHEAD + 1]
        window = SimpleNamespace(words_and_emoticons=nearby, is_cap_diff=text.is_cap_diff)
        return super().sentiment_valence(valence, window, word, place - first, valences)

    @staticmethod
    def _but_check(words: list[str], valences: list[float]) -> list[float]:
        but = next((place for place, word in enumerate(words) if word.lower() == "but"), None)
        if but is None:
            return valences
        return [one * (BEFORE_BUT if k < but else AFTER_BUT) for k, one in enumerate(valences)]
