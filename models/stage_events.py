"""Builds the events of each stage from one reading of a batch."""

from collections.abc import Sequence
from itertools import repeat, starmap

import numpy as np

from reviewstream.models.arrays import bounds_of, rounded, split
from reviewstream.models.reading import Reading
from reviewstream.schemas.analysis import Analysis
from reviewstream.schemas.events import (
    SCHEMA_VERSION,
    Classified,
    Features,
    NgramWeights,
    Polar,
    Preprocessed,
    Review,
)

_EVENT_NGRAM = 2
# Every weight to three decimals, made once, so that a batch allocates no floats for them.
_THOUSANDTHS = np.array([count / 1000 for count in range(1001)], object)


def preprocessed_events(reviews: Sequence[Review], reading: Reading) -> list[Preprocessed]:
    """Each review's words and lemmas."""
    tokens = reading.tokens
    words, lemmas = split(tokens.words, tokens.bounds), split(tokens.lemmas, tokens.bounds)
    return [
        Preprocessed(SCHEMA_VERSION, review.id, review.entity, " ".join(own), own, own_lemmas)
        for review, own, own_lemmas in zip(reviews, words, lemmas, strict=True)
    ]


def feature_events(reviews: Sequence[Review], reading: Reading, model: str) -> list[Features]:
    """Each review's hybrid vector, without its zeros."""
    features, stage = reading.features, reading.features.stage
    tfidf = features.tfidf(_EVENT_NGRAM)
    terms = split(stage.tfidf.terms.take(tfidf.columns).tolist(), tfidf.bounds)
    weights = _THOUSANDTHS.take(np.rint(tfidf.weights * 1000).astype(np.intp)).tolist()

    lexicons = starmap(Polar, rounded(features.lexicons.reshape(-1, 2), 2))
    is_present = features.categories > 0
    names = np.array(stage.categories.names, object).take(is_present.nonzero()[1]).tolist()
    categories = list(zip(names, rounded(features.categories[is_present], 3), strict=True))
    return list(
        map(
            Features,
            repeat(SCHEMA_VERSION),
            [review.id for review in reviews],
            [review.entity for review in reviews],
            map(NgramWeights, terms, split(weights, tfidf.bounds)),
            [dict(zip(stage.lexicons.names, lexicons, strict=False)) for _ in reviews],
            starmap(Polar, features.emoticons.astype(int).tolist()),
            map(dict, split(categories, bounds_of(is_present.sum(1)))),
            repeat(model),
        )
    )


def classified_events(
    reviews: Sequence[Review], analyses: Sequence[Analysis], model: str
) -> list[Classified]:
    """Each review with its analysis."""
    return [
        Classified(
            SCHEMA_VERSION,
            review.id,
            review.entity,
            review.created_at,
            review.source,
            analysis.status,
            review.text,
            analysis.sentiment,
            analysis.aspects,
            analysis.categories,
            model,
            review.rating,
            review.metadata,
        )
        for review, analysis in zip(reviews, analyses, strict=True)
    ]
