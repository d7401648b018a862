import random

import pytest
from vaderSentiment import vaderSentiment

from reviewstream.models import Analyzer
from reviewstream.models.classifiers.vader import LinearVader

WORDS = (
    "good GOOD bad love terrible not no never so this very kind of least at without doubt nor "
    "the bomb to die for yeah right it was slightly :) 😀 great! why??"
)


def test_scores_equal_the_packages_own():
    rng, ours, theirs = random.Random(0), LinearVader(), vaderSentiment.SentimentIntensityAnalyzer()
    texts = [" ".join(rng.choices(WORDS.split(), k=rng.randrange(20))) for _ in range(1000)]
    for text in [*texts, "The food was good, but the service was not great at all."]:
        assert ours.polarity_scores(text) == theirs.polarity_scores(text), text


def test_no_rule_is_handed_more_than_a_few_words_of_a_long_text(monkeypatch):
    lengths = []

    def record(valence, words, *_):
        lengths.append(len(words))
        return valence

    monkeypatch.setattr(LinearVader, "_negation_check", staticmethod(record))
    LinearVader().polarity_scores("it is good but it is bad " * 200)
    assert max(lengths) == 6


@pytest.mark.parametrize(
    ("text", "label"),
    [("I love it", "positive"), ("It is not good", "negative"), ("It is a phone", "neutral")],
)
def test_labels(text, label):
    assert Analyzer("vader", "none").analyze(text).sentiment.label == label
