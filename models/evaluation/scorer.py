"""Scores a file a batch at a time, keeping a few numbers of each row and none of its text."""

import heapq
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from reviewstream.models.arrays import Floats, Ints
from reviewstream.models.evaluation.aspects import AspectCounts, AspectScores
from reviewstream.models.evaluation.sentiment import (
    SentimentScores,
    likeliest,
    sentiment_scores,
    without_neutral,
)
from reviewstream.schemas.analysis import POLARITIES, Analysis, Polarity
from reviewstream.schemas.files import Example


class Mistake(Struct):
    """A text that the model got wrong, with how sure it was."""

    confidence: float
    label: Polarity
    given: Polarity
    text: str


class Scores(Struct):
    """Each part is null when no example has that kind of label."""

    sentiment: SentimentScores | None
    aspects: AspectScores | None
    # Labelled rows that are empty or not English. They get no sentiment, and are counted apart.
    unscored_rows: int
    mistakes: list[Mistake]


class Scorer:
    """Gathers one model's results, and its `mistakes` most confident mistakes."""

    def __init__(self, mistakes: int = 10) -> None:
        self._most_mistakes = mistakes
        self._truth: list[Ints] = []
        self._probabilities: list[Floats] = []
        self._aspects = AspectCounts()
        self._unscored_rows = 0
        # Among three labels and between two: only the last example settles which applies.
        self._mistakes: dict[bool, list[Mistake]] = {True: [], False: []}

    def add(self, examples: Sequence[Example], analyses: Sequence[Analysis]) -> None:
        """Takes a batch of examples, with the analysis of each."""
        texts, labels, rows = [], [], []
        for example, analysis in zip(examples, analyses, strict=True):
            if example.aspects is not None:
                self._aspects.add(example.text, example.aspects, analysis.aspects)
            if example.label and analysis.sentiment:
                texts.append(example.text)
                labels.append(POLARITIES.index(example.label))
                rows.append(astuple(analysis.sentiment.probabilities))
            elif example.label:
                self._unscored_rows += 1
        if texts:
            truth, probabilities = np.array(labels), np.array(rows, float)
            self._truth.append(truth)
            self._probabilities.append(probabilities)
            for has_neutral, kept in self._mistakes.items():
                chances = probabilities if has_neutral else without_neutral(probabilities)
                both = [*kept, *_mistakes(texts, truth, chances)]
                kept[:] = heapq.nlargest(self._most_mistakes, both, lambda one: one.confidence)

    def scores(self) -> Scores:
        """The scores of everything added so far."""
        if not self._truth:
            return Scores(None, self._aspects.scores(), self._unscored_rows, [])
        found = sentiment_scores(np.concatenate(self._truth), np.concatenate(self._probabilities))
        mistakes = list(self._mistakes["neutral" in found.labels])
        return Scores(found, self._aspects.scores(), self._unscored_rows, mistakes)


def score(examples: Sequence[Example], analyses: Sequence[Analysis]) -> Scores:
    """The scores of examples that are all in memory."""
    scorer = Scorer()
    scorer.add(examples, analyses)
    return scorer.scores()


def _mistakes(texts: list[str], truth: Ints, chances: Floats) -> list[Mistake]:
    given = likeliest(chances)
    return [
        Mistake(
            float(chances[row].max()), POLARITIES[truth[row]], POLARITIES[given[row]], texts[row]
        )
        for row in np.flatnonzero(given != truth)
    ]
