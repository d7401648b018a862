"""Made-up lessons for what the public data seldom shows. Their labels follow from their making."""

import random
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reviewstream.models.heads import NEGATIVE, NEUTRAL, POSITIVE
from reviewstream.models.training.default.faces import NEGATIVE_FACES, PLAIN_FACES, POSITIVE_FACES
from reviewstream.models.training.lessons import Lesson, Mark, certain
from reviewstream.schemas.analysis import POLARITIES

_SURE = 0.85
_REPEATED_SHARE = 0.05
_MOST_SENTENCES = 400
_CONTRASTS = (
    ", but ",
    " but ",
    ", though ",
    ", although ",
    ", yet ",
    "; however, ",
    ", and ",
    ", ",
)
_FACES = {NEGATIVE: NEGATIVE_FACES, NEUTRAL: PLAIN_FACES, POSITIVE: POSITIVE_FACES}


def swapped_terms(
    lessons: Sequence[Lesson], terms: Sequence[str], rng: random.Random
) -> Iterator[Lesson]:
    """Each lesson with other terms in its terms' places, so that context alone must find them."""
    for lesson in lessons:
        text, done, marks = "", 0, []
        for mark in sorted(lesson.terms or [], key=lambda mark: mark.start):
            if mark.start >= done:
                text += lesson.text[done : mark.start]
                term = rng.choice(terms)
                marks.append(Mark(len(text), len(text) + len(term), mark.polarity))
                text, done = text + term, mark.end
        if marks:
            yield replace(
                lesson, text=text + lesson.text[done:], terms=marks, opinions=None, repeats=1
            )


def contrasts(lessons: Sequence[Lesson], count: int, rng: random.Random) -> Iterator[Lesson]:
    """A short positive and a short negative sentence as one, each term keeping its polarity."""
    sides = [
        [x for x in lessons if len(x.text) < 70 and {m.polarity for m in x.terms or []} == {side}]
        for side in (NEGATIVE, POSITIVE)
    ]
    for _ in range(count):
        first, second = (rng.choice(side) for side in rng.sample(sides, 2))
        lead = first.text.rstrip(".!? ") + rng.choice(_CONTRASTS)
        moved = [
            Mark(m.start + len(lead), m.end + len(lead), m.polarity) for m in second.terms or []
        ]
        # Both kinds of opinion are not none, and the later one weighs more.
        leaning = (0.7, 0.0, 0.3) if moved[0].polarity == NEGATIVE else (0.3, 0.0, 0.7)
        yield Lesson(lead + second.text, leaning, terms=[*(first.terms or []), *moved])


def with_faces(taught: Sequence[Lesson], count: int, rng: random.Random) -> Iterator[Lesson]:
    """Texts with no opinion take that of an emoji; the others keep theirs beside a plain one."""
    plain = [x.text for x in _sure_of(taught, NEUTRAL) if len(x.text) < 70]
    polar = _sure_of(taught, NEGATIVE) + _sure_of(taught, POSITIVE)
    for _ in range(count):
        label = rng.choice(list(_FACES))
        faces = " ".join(
            rng.choices(rng.sample(_FACES[label], rng.randint(1, 2)), k=rng.choice((1, 1, 2, 4)))
        )
        words = rng.choice(plain).rstrip(".").split()
        text = " ".join(words[: rng.choice((0, 2, 3, 4, 20, 20, 20, 20))])
        yield Lesson(f"{text} {faces}", certain(POLARITIES[label]))
    for lesson in rng.sample(polar, min(len(polar), count // 8)):
        yield Lesson(f"{lesson.text} {rng.choice(PLAIN_FACES)}", lesson.sentiment)


def buried_opinions(taught: Sequence[Lesson], count: int, rng: random.Random) -> Iterator[Lesson]:
    """Long texts of plain sentences with one opinion among them, or none."""
    sentences = [[x.text for x in _sure_of(taught, label)] for label in range(len(POLARITIES))]
    for _ in range(count):
        label = rng.randrange(len(POLARITIES))
        parts = rng.choices(sentences[NEUTRAL], k=round(2 ** rng.uniform(0, 5)))
        if rng.random() < _REPEATED_SHARE:
            parts = (parts * _MOST_SENTENCES)[: rng.randrange(_MOST_SENTENCES)]
        parts.insert(rng.randint(0, len(parts)), rng.choice(sentences[label]))
        yield Lesson("\n".join(parts), certain(POLARITIES[label]), weight=len(parts) ** 0.5)


def _sure_of(taught: Sequence[Lesson], label: int) -> list[Lesson]:
    return [x for x in taught if x.sentiment and x.sentiment[label] > _SURE]
