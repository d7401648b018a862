"""Lessons as flat arrays, made by the same tokenizer and feature stage that serve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor

from reviewstream.models.arrays import Ints, bounds_of, owners, ranges
from reviewstream.models.bundle import Design
from reviewstream.models.features.hybrid import FeatureStage, HybridVector
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.training.features import in_parts
from reviewstream.models.training.lessons import TARGET_WIDTH, Lesson, token_targets


@dataclass(frozen=True)
class Batch:
    """Some lessons, ready for the network."""

    rows: Tensor
    bounds: Tensor
    sentence_bounds: Ints
    text_of_sentence: Tensor
    tfidf: csr_array
    dense: Tensor
    sentiment: Tensor
    neutral_weights: Tensor
    # The tokens that have a target, and those targets.
    taught_tokens: Tensor
    targets: Tensor


class Course:
    """Every lesson's inputs and targets, worked out once."""

    def __init__(
        self, lessons: Sequence[Lesson], tokenizer: Tokenizer, stage: FeatureStage, design: Design
    ) -> None:
        parts = [_prepare(part, tokenizer, stage, design) for part in in_parts(lessons)]
        rows, sizes, sentence_sizes, sentence_counts, targets, dense, tfidf = zip(
            *parts, strict=True
        )
        self._rows = np.concatenate(rows)
        self.sizes = np.concatenate(sizes)
        self._starts = bounds_of(self.sizes)
        self._sentence_sizes = np.concatenate(sentence_sizes)
        self._sentence_counts = np.concatenate(sentence_counts)
        self._first_sentences = bounds_of(self._sentence_counts)
        self._targets = np.concatenate(targets)
        self._target_counts = self.sizes * [lesson.has_token_targets for lesson in lessons]
        self._first_targets = bounds_of(self._target_counts)
        self.dense = np.concatenate(dense)
        self._tfidf = vstack(tfidf, format="csr")
        self._sentiment = np.array([x.sentiment or (0, 0, 0) for x in lessons], np.float32)
        self._sentiment *= np.array([x.weight for x in lessons], np.float32)[:, None]
        self._neutral_weights = np.array([x.neutral_weight for x in lessons], np.float32)
        self._repeats = np.array([x.repeats for x in lessons]) * (self.sizes > 0)

    def draw(self, passes: float, tokens: int, rng: np.random.Generator) -> Iterator[Ints]:
        """The lessons of each batch, shuffled, about `tokens` to a batch."""
        while passes > 0:
            counts = self._repeats * min(passes, 1) + rng.random(len(self.sizes))
            order = rng.permutation(np.repeat(np.arange(len(counts)), counts.astype(int)))
            cuts = np.flatnonzero(np.diff(self.sizes[order].cumsum() // tokens)) + 1
            yield from (chosen for chosen in np.split(order, cuts) if len(chosen))
            passes -= 1

    def batch(self, chosen: Ints) -> Batch:
        """These lessons together."""
        sizes, target_counts = self.sizes[chosen], self._target_counts[chosen]
        bounds = bounds_of(sizes)
        sentences = ranges(self._first_sentences[chosen], self._sentence_counts[chosen])
        targets = self._targets[ranges(self._first_targets[chosen], target_counts)]
        return Batch(
            rows=torch.from_numpy(self._rows[ranges(self._starts[chosen], sizes)]).long(),
            bounds=torch.from_numpy(bounds),
            sentence_bounds=bounds_of(self._sentence_sizes[sentences]),
            text_of_sentence=torch.from_numpy(owners(bounds_of(self._sentence_counts[chosen]))),
            tfidf=self._tfidf[chosen],
            dense=torch.from_numpy(self.dense[chosen]),
            sentiment=torch.from_numpy(self._sentiment[chosen]),
            neutral_weights=torch.from_numpy(self._neutral_weights[chosen]),
            taught_tokens=torch.from_numpy(ranges(bounds[:-1], target_counts)),
            targets=torch.from_numpy(targets).float(),
        )


def _prepare(
    lessons: Sequence[Lesson], tokenizer: Tokenizer, stage: FeatureStage, design: Design
) -> tuple[Any, ...]:
    tokens = tokenizer.tokenize([lesson.text for lesson in lessons])
    features, longest = HybridVector(stage, tokens), design.longest_ngram
    targets = [np.zeros((0, TARGET_WIDTH), np.float16)]
    for lesson, first, end in zip(lessons, tokens.bounds, tokens.bounds[1:], strict=False):
        if lesson.has_token_targets:
            targets.append(token_targets(lesson, tokens.starts[first:end], tokens.ends[first:end]))
    return (
        tokens.rows.copy(),
        np.diff(tokens.bounds),
        np.diff(tokens.sentence_bounds),
        np.diff(tokens.text_sentences),
        np.concatenate(targets),
        features.dense(design.blocks),
        csr_array(features.tfidf(longest), (len(lessons), stage.tfidf.width(longest))),
    )
