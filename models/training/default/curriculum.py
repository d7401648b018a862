"""Everything that the shipped networks learn from: gold labels, the teacher's, and made-up ones."""

import random
from collections import Counter

from msgspec.structs import replace

from reviewstream.models.training.default import augmentation
from reviewstream.models.training.default.constructions import constructions
from reviewstream.models.training.default.corpus import (
    ASPECT_REPEATS,
    SENTIMENT_REPEATS,
    THREE_CLASS,
    Corpus,
)
from reviewstream.models.training.lessons import Lesson

# One label on a long review is a thin signal beside a label on each token of a sentence.
_CHARACTERS_A_WEIGHT = 200
_MOST_WEIGHT = 6.0
_NEUTRAL_ODDS = 3.0


def curriculum(corpus: Corpus, taught: list[Lesson], seed: int) -> list[Lesson]:
    """`taught` is the lessons that the teacher labelled."""
    rng = random.Random(seed)
    lessons = [x for name in SENTIMENT_REPEATS for x in _sentiment_lessons(corpus, name)]
    every_term = []
    for name, repeats in ASPECT_REPEATS.items():
        gold = [replace(lesson, repeats=repeats) for lesson in corpus.lessons(name)]
        marked = [lesson for lesson in gold if lesson.terms]
        terms = [x.text[mark.start : mark.end] for x in marked for mark in x.terms or []]
        every_term += sorted({term.lower() for term in terms if term.count(" ") < 2})
        lessons += gold
        if marked and marked[0].marks_neutral_terms:
            lessons += augmentation.swapped_terms(marked * 3, terms, rng)
    marked = [lesson for lesson in lessons if lesson.terms and lesson.sentiment]
    return [
        *lessons,
        *taught,
        *augmentation.swapped_terms(rng.sample(marked, 6_000), every_term, rng),
        *augmentation.contrasts(marked, 12_000, rng),
        *augmentation.with_faces(taught, 20_000, rng),
        *augmentation.buried_opinions(taught, 3_000, rng),
        *constructions(every_term, 15_000, rng),
    ]


def finishing_curriculum(corpus: Corpus, taught: list[Lesson], seed: int) -> list[Lesson]:
    """The same sources, with marked spans twice as often."""
    lessons = curriculum(corpus, taught, seed)
    for lesson in lessons:
        if lesson.terms is not None:
            lesson.repeats *= 2
    return lessons


def more_neutral(lesson: Lesson) -> Lesson:
    """Most review sentences that the teacher learnt from hold an opinion, so it finds too many."""
    assert lesson.sentiment
    negative, neutral, positive = lesson.sentiment
    total = negative + _NEUTRAL_ODDS * neutral + positive
    chances = negative / total, _NEUTRAL_ODDS * neutral / total, positive / total
    return replace(lesson, sentiment=chances)


def _sentiment_lessons(corpus: Corpus, name: str) -> list[Lesson]:
    lessons = corpus.lessons(name)
    counts = Counter(lesson.sentiment for lesson in lessons)
    for lesson in lessons:
        lesson.weight = min(1 + len(lesson.text) / _CHARACTERS_A_WEIGHT, _MOST_WEIGHT)
        lesson.repeats = SENTIMENT_REPEATS[name]
        if name in THREE_CLASS:  # A set's own mix of labels says nothing of a user's.
            lesson.repeats *= len(lessons) / len(counts) / counts[lesson.sentiment]
    return lessons
