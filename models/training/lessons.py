"""A text with whatever is known about it, and the targets that this sets for its tokens."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from reviewstream.models.arrays import Ints, Mask
from reviewstream.models.heads import (
    BEGIN,
    INSIDE,
    NEUTRAL,
    OPINION,
    OUTSIDE,
    POLARITY,
    TERM,
)
from reviewstream.schemas.analysis import POLARITIES
from reviewstream.schemas.files.examples import GoldAspect

# The column after the heads': 1 where a token is either outside every term or in a neutral one.
NO_TARGET: Final = OPINION.stop
# Class numbers counted from one, so that zero means unknown.
ENTITY_CLASS: Final = NO_TARGET + 1
TAG_CLASS: Final = NO_TARGET + 2
TARGET_WIDTH: Final = NO_TARGET + 3

# A rating is no proof that the text gives an opinion.
RATED_NEUTRAL_WEIGHT: Final = 0.3

_DETERMINER = re.compile(r"(?:the|an?|this|these|that|those|my|our|its|their)\s+", re.IGNORECASE)
_PRONOUN = re.compile(
    r"it|its|they|them|this|these|that|those|there|here|he|she|her|him|we|i|you|one|everything",
    re.IGNORECASE,
)
# Longer opinion spans are whole clauses, which say nothing of where the opinion word is.
_MOST_OPINION_WORDS = 3


class Mark(Struct, frozen=True, gc=False):
    """A labelled span. Its polarity is null when the labels conflict."""

    start: int
    end: int
    polarity: int | None


class Lesson(Struct, gc=False):
    """A training text. A field that is null teaches nothing."""

    text: str
    sentiment: tuple[float, float, float] | None = None
    # How far to believe the neutral share: stars and two-class labels say little about it.
    neutral_weight: float = 1.0
    weight: float = 1.0
    # How often it is seen in one pass, on average.
    repeats: float = 1.0
    terms: list[Mark] | None = None
    # Most data sets mark a term only when it carries an opinion.
    marks_neutral_terms: bool = False
    opinions: list[Mark] | None = None
    # A teacher's targets, a row for each of its own tokens, and where those tokens end.
    taught: NDArray[np.float16] | None = None
    taught_ends: NDArray[np.int16] | None = None
    # A row for each of spaCy's tokens: where it ends, whether it is in a name, and its tag.
    syntax: NDArray[np.int16] | None = None

    @property
    def has_token_targets(self) -> bool:
        """Whether anything is known beyond the whole text's sentiment."""
        return any(x is not None for x in (self.terms, self.opinions, self.taught, self.syntax))


def certain(label: str) -> tuple[float, float, float]:
    """The distribution that puts everything on one label."""
    return float(label == "negative"), float(label == "neutral"), float(label == "positive")


def term_marks(text: str, aspects: Sequence[GoldAspect]) -> list[Mark]:
    """Gold terms under one convention: no pronouns, no leading determiner, each span once."""
    marks = []
    for aspect in aspects:
        if aspect.start is None or aspect.end is None:
            continue
        if not _PRONOUN.fullmatch(text, aspect.start, aspect.end):
            determiner = _DETERMINER.match(text, aspect.start, aspect.end)
            start = determiner.end() if determiner else aspect.start
            marks.append((start, aspect.end, aspect.polarity))
    return _merged(marks)


def opinion_marks(aspects: Sequence[GoldAspect]) -> list[Mark]:
    """Gold opinion spans, each with the polarity of its aspect."""
    return _merged([(a.opinion.start, a.opinion.end, a.polarity) for a in aspects if a.opinion])


def _merged(marks: Sequence[tuple[int, int, str]]) -> list[Mark]:
    polarities: dict[tuple[int, int], set[str]] = {}
    for start, end, polarity in marks:
        polarities.setdefault((start, end), set()).add(polarity)
    return [
        Mark(*span, next((i for i, name in enumerate(POLARITIES) if found == {name}), None))
        for span, found in polarities.items()
    ]


def token_targets(lesson: Lesson, starts: Ints, ends: Ints) -> NDArray[np.float16]:
    """A row of target probabilities for each token. A head's columns are zero where unknown."""
    targets = np.zeros((len(starts), TARGET_WIDTH), np.float16)
    if lesson.taught is not None and lesson.taught_ends is not None:
        targets[:, :NO_TARGET] = lesson.taught[_covering(lesson.taught_ends, starts)]
    if lesson.syntax is not None:
        targets[:, ENTITY_CLASS:] = lesson.syntax[_covering(lesson.syntax[:, 0], starts), 1:] + 1
    if lesson.opinions is not None:
        targets[:, OPINION] = (1, 0)
        for mark in lesson.opinions:
            covered = (ends > mark.start) & (starts < mark.end)
            is_short = len(lesson.text[mark.start : mark.end].split()) <= _MOST_OPINION_WORDS
            targets[covered, OPINION] = (0, is_short)
            if is_short:
                _set_polarity(targets, covered, mark)
    if lesson.terms is not None:
        targets[:, TERM.start + OUTSIDE if lesson.marks_neutral_terms else NO_TARGET] = 1
        for mark in lesson.terms:
            covered = (ends > mark.start) & (starts < mark.end)
            if lesson.marks_neutral_terms or mark.polarity != NEUTRAL:
                targets[covered, NO_TARGET] = 0
                targets[covered, TERM] = np.eye(3)[INSIDE]
                targets[np.flatnonzero(covered)[:1], TERM] = np.eye(3)[BEGIN]
                _set_polarity(targets, covered, mark)
    return targets


def _covering(other_ends: Ints, starts: Ints) -> Ints:
    """For each of our tokens, the other tokenizer's token that it starts in."""
    return np.searchsorted(other_ends[:-1], starts, side="right")


def _set_polarity(targets: NDArray[np.float16], covered: Mask, mark: Mark) -> None:
    targets[covered, POLARITY] = 0 if mark.polarity is None else np.eye(3)[mark.polarity]
