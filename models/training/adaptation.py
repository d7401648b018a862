"""Adapts a bundle's LSTM to a user's labels, star ratings or aspect spans."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewstream.models.bundle import MODEL_CARD, Bundle, write_bundle
from reviewstream.models.reading import Reader
from reviewstream.models.training.course import Course
from reviewstream.models.training.lessons import (
    RATED_NEUTRAL_WEIGHT,
    Lesson,
    certain,
    opinion_marks,
    term_marks,
)
from reviewstream.models.training.storage import load_lstm, network_files
from reviewstream.models.training.trainer import Schedule, train
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files import Example
from reviewstream.schemas.files.labels import label_of_stars

FEWEST_ROWS = 50

_HELD_OUT_SHARE = 0.2
_MOST_HELD_OUT = 2_000
# Most of the change goes into the rows of the user's own words and phrases, which other texts
# seldom touch. That is what keeps the general scores.
_SCHEDULE = Schedule(passes=5, batch_tokens=1_000, rate=6e-5, word_rate=5e-3, ngram_rate=2e-2)
# N-grams play no part in finding spans, so for those the LSTM itself has to move.
_SPAN_SCHEDULE = replace(_SCHEDULE, rate=2e-4, word_rate=1e-2)
_ENOUGH_TOKENS = 3_000_000
_FEWEST_STEPS_A_PASS = 30

_CARD = """\
# An adapted reviewstream model

Trained further on {rows:,} rows, from bundle {base}. The card of that bundle follows, and
its scores are from before the adaptation.

"""


def split_examples(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """The rows to learn from and the rows held out. A repeated text is on one side only."""
    usable = [x for x in examples if x.text.strip() and (x.label or x.aspects is not None)]
    texts = list(dict.fromkeys(x.text for x in usable))
    if len(texts) < FEWEST_ROWS:
        raise ReviewstreamError(
            f"Training needs at least {FEWEST_ROWS} different texts with a label, a rating or "
            f"aspects, and the file has {len(texts)}."
        )
    labels = {x.label for x in usable if x.label}
    if not _teaches_neutral(usable) and labels != {"neutral"}:
        labels.discard("neutral")
    if len(labels) == 1:
        raise ReviewstreamError(
            f"Every label is {labels.pop()}, three stars aside. Training needs two classes."
        )
    if not labels and not any(a.term for x in usable for a in x.aspects or []):
        raise ReviewstreamError("No row has a label, a rating or an aspect with a span.")
    count = min(round(len(texts) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
    held = set(random.Random(seed).sample(texts, count))
    return [x for x in usable if x.text not in held], [x for x in usable if x.text in held]


def adapt(base: Bundle, examples: Sequence[Example], folder: Path, seed: int) -> Bundle:
    """Writes to `folder` a bundle with `base`'s vocabulary and features, and its LSTM retrained."""
    reader = Reader(base)
    network = load_lstm(reader)
    lessons = _lessons(examples)
    course = Course(lessons, reader.tokenizer, reader.features, network.design)
    schedule = _SPAN_SCHEDULE if any(lesson.terms for lesson in lessons) else _SCHEDULE
    train(network, course, _sized(replace(schedule, seed=seed), int(course.sizes.sum()) + 1))
    files = {name: base.read(name) for name in base.manifest.files if "/" not in name}
    bundle = write_bundle(
        folder,
        files | network_files("lstm", network),
        {"lstm": network.design},
        base.manifest.thresholds,
    )
    card = _CARD.format(rows=len(examples), base=base.content_hash)
    (folder / MODEL_CARD).write_text(card + base.card(), "utf-8")
    return bundle


def _sized(schedule: Schedule, tokens: int) -> Schedule:
    """A large file gets fewer passes, down to one, and a small file smaller batches."""
    passes = min(max(1, _ENOUGH_TOKENS / tokens), schedule.passes)
    batch_tokens = min(tokens // _FEWEST_STEPS_A_PASS + 1, schedule.batch_tokens)
    return replace(schedule, passes=passes, batch_tokens=batch_tokens)


def _lessons(examples: Sequence[Example]) -> list[Lesson]:
    """A file teaches only what it can show, judged from the file as a whole."""
    teaches_neutral = _teaches_neutral(examples)
    aspects = [aspect for x in examples for aspect in x.aspects or []]
    has_terms = any(aspect.term for aspect in aspects)
    has_opinions = any(aspect.opinion for aspect in aspects)
    marks_neutral_terms = any(aspect.polarity == "neutral" for aspect in aspects)

    lessons = []
    for example in examples:
        lesson = Lesson(example.text, marks_neutral_terms=marks_neutral_terms)
        if example.label and (teaches_neutral or example.label != "neutral"):
            lesson.sentiment = certain(example.label)
            lesson.neutral_weight = 1.0 if teaches_neutral else RATED_NEUTRAL_WEIGHT
        if example.aspects is not None and has_terms:
            lesson.terms = term_marks(example.text, example.aspects)
        if example.aspects is not None and has_opinions:
            lesson.opinions = opinion_marks(example.aspects)
        lessons.append(lesson)
    return lessons


def _teaches_neutral(examples: Sequence[Example]) -> bool:
    """Three stars do not: they mostly mean a mixed opinion, and neutral means none."""
    labelled = [x for x in examples if x.label]
    is_rated = all(x.rating and x.label == label_of_stars(x.rating) for x in labelled)
    return not is_rated and any(x.label == "neutral" for x in labelled)
