"""The one path from text to analysis, for Python, files and the stream."""

import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from reviewstream.models.arrays import Floats, Mask, bounds_of, rounded
from reviewstream.models.aspects.evidence import aspects_of, categories_of, has_both_sides
from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.choices import choose_bundle, choose_classifier, choose_finder
from reviewstream.models.heads import NEGATIVE, NEUTRAL, POSITIVE
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.stage_events import classified_events, feature_events, preprocessed_events
from reviewstream.models.text import traits
from reviewstream.schemas.analysis import (
    POLARITIES,
    Analysis,
    Aspect,
    CategoryOpinion,
    Probabilities,
    Sentiment,
)
from reviewstream.schemas.events import Classified, Features, Preprocessed, Review, Stage

# A larger batch is read in parts of about this size, which bounds memory and suits the cache.
_CHARACTERS_A_PASS = 200_000
_CHARACTERS_A_TEXT = 20
# Without an aspect finder, a text is mixed when the lexicons weigh this much on both sides.
_MIXED_LEXICON_TOTAL = 0.3


@dataclass
class Processed:
    """A batch's events in input order, with what they cost."""

    classified: list[Classified] = field(default_factory=list)
    preprocessed: list[Preprocessed] = field(default_factory=list)
    features: list[Features] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    tokens: int = 0
    unknown_tokens: int = 0

    @contextmanager
    def timing(self, step: str) -> Iterator[None]:
        """Adds the time of a block to `seconds`."""
        started = time.perf_counter()
        yield
        self.seconds[step] += time.perf_counter() - started


class Analyzer:
    """Finds the sentiment and aspects of English texts. Threads may share one.

    `model` is `lstm`, `dffnn`, `ivader`, `vader` or a bundle's folder, and `aspects` is `tagger`,
    `rules` or `none`. The other arguments name a user's own files, as the settings of those
    names do.
    """

    def __init__(
        self,
        model: str | Path = "lstm",
        aspects: str = "tagger",
        *,
        categories: Path | None = None,
        rules: Path | None = None,
        spacy_pipeline: str | None = None,
        lexicons: Path | None = None,
    ) -> None:
        self._reader = Reader(choose_bundle(model))
        self._classifier = choose_classifier(model, self._reader, lexicons)
        self._finder = choose_finder(aspects, self._reader, rules, spacy_pipeline)
        self._taxonomy = Taxonomy(self._reader.tokenizer, categories)
        self.version = self._classifier.version
        # Loads every part in use, so that a damaged one is refused now and not in mid-stream.
        self.analyze("Ready.")

    def analyze(self, text: str, domain: str | None = None) -> Analysis:
        """The result for one text. For many, `analyze_batch` is far faster."""
        return self._analyses(Reading(self._reader, [text], [domain]), Processed())[0]

    def analyze_batch(
        self, texts: Sequence[str], domains: Sequence[str | None] | None = None
    ) -> list[Analysis]:
        """The result for each text, in order. No result depends on the other texts."""
        if isinstance(texts, str):
            raise TypeError("analyze_batch takes a list of texts; use analyze for one.")
        texts = list(texts)
        analyses = []
        for part in _parts(texts):
            reading = Reading(self._reader, texts[part], None if domains is None else domains[part])
            analyses += self._analyses(reading, Processed())
        return analyses

    def process(self, reviews: Sequence[Review], stages: Collection[Stage] = ()) -> Processed:
        """The classified events of a batch, and those of the other stages named."""
        out = Processed()
        texts = [review.text for review in reviews]
        for part in _parts(texts):
            own = reviews[part]
            with out.timing("tokenize"):
                reading = Reading(self._reader, texts[part], [review.domain for review in own])
            out.tokens += len(reading.tokens)
            out.unknown_tokens += int(reading.tokens.have(traits.UNKNOWN).sum())
            if "preprocessed" in stages:
                with out.timing("preprocessed"):
                    out.preprocessed += preprocessed_events(own, reading)
            if "features" in stages:
                with out.timing("features"):
                    out.features += feature_events(own, reading, self.version)
            out.classified += classified_events(own, self._analyses(reading, out), self.version)
        return out

    def _analyses(self, reading: Reading, out: Processed) -> list[Analysis]:
        tokens = reading.tokens
        with out.timing("model"):
            probabilities = self._classifier.probabilities(reading)
        aspects: list[list[Aspect]]
        categories: list[list[CategoryOpinion]]
        with out.timing("aspects"):
            if self._finder is None:
                aspects, categories = [[] for _ in tokens.texts], [[] for _ in tokens.texts]
                is_mixed = reading.features.lexicons.mean(1).min(1) > _MIXED_LEXICON_TOTAL
            else:
                mentions = self._finder.find(reading)
                aspects = aspects_of(tokens, mentions, self._taxonomy)
                categories = categories_of(tokens, mentions, aspects, self._taxonomy)
                is_mixed = has_both_sides(tokens, mentions)
        sentiments = _sentiments(probabilities, is_mixed)
        return [
            found if found.status == "ok" else Analysis(found.status, None, [], [])
            for found in map(Analysis, tokens.statuses, sentiments, aspects, categories)
        ]


def _sentiments(probabilities: Floats, is_mixed: Mask) -> Iterator[Sentiment]:
    labels = probabilities.argmax(1)
    return map(
        Sentiment,
        [POLARITIES[label] for label in labels.tolist()],
        rounded(probabilities[:, POSITIVE] - probabilities[:, NEGATIVE], 4),
        (is_mixed & (labels != NEUTRAL)).tolist(),
        map(Probabilities, *rounded(probabilities.T, 4)),
    )


def _parts(texts: Sequence[str]) -> Iterator[slice]:
    offsets = bounds_of(np.fromiter(map(len, texts), np.intp, len(texts)) + _CHARACTERS_A_TEXT)
    first = 0
    while first < len(texts):
        end = int(np.searchsorted(offsets, offsets[first] + _CHARACTERS_A_PASS))
        yield slice(first, end)
        first = end
