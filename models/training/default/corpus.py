"""Lessons from the public data sets in a data folder, each read by its own conventions."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Final

from reviewstream.models.training.lessons import (
    RATED_NEUTRAL_WEIGHT,
    Lesson,
    certain,
    opinion_marks,
    term_marks,
)
from reviewstream.schemas.analysis import POLARITIES
from reviewstream.schemas.files import read_examples
from reviewstream.schemas.files.examples import Example
from reviewstream.schemas.settings import Settings

# How often a student sees each row in one pass. The sets left out of both tables, and of the
# teacher's, are the held-out domains.
SENTIMENT_REPEATS: Final = {
    "amazon24": 0.6,
    "amazon_stars": 0.4,
    "blitzer_books": 1.0,
    "blitzer_dvd": 1.0,
    "blitzer_electronics": 1.0,
    "blitzer_kitchen": 1.0,
    "blitzer_large": 1.0,
    "cebab": 1.0,
    "emoticon_tweets": 0.3,
    "finegrained_sentences": 1.0,
    "google_play": 0.5,
    "imdb": 0.2,
    "pros_cons": 0.5,
    "sentence_polarity": 1.0,
    "sentiment140": 0.5,
    "sst": 0.5,
    "sst_phrases": 0.7,
    "tweet_extraction": 0.7,
    "tweeteval": 1.0,
    "uci_sentences": 1.0,
    "vader_amazon": 1.0,
    "vader_nyt": 0.5,
    "vader_tweets": 1.0,
    "zhang_amazon_full": 1.0,
    "zhang_amazon_polarity": 1.0,
    "zomato_restaurants": 0.5,
}
ASPECT_REPEATS: Final = {
    "acos_laptops": 0.5,
    "aste_14lap": 1.0,
    "aste_14res": 1.0,
    "dmaste_beauty": 2.5,
    "dmaste_electronics": 1.5,
    "dmaste_fashion": 2.5,
    "dmaste_home": 2.5,
    "mams_atsa": 4.0,
    "memd_books": 1.0,
    "memd_clothing": 1.0,
    "memd_hotels": 0.5,
    "memd_restaurants": 0.3,
    "oats_food": 0.5,
    "oats_hotels": 0.5,
    "opener_hotels": 1.0,
    "semeval14_laptops": 5.0,
    "semeval14_restaurants": 5.0,
    "semeval16_restaurants": 3.0,
    "tsa_md": 1.0,
}

# People chose among all three labels, so neutral means no opinion.
THREE_CLASS: Final = {
    "dynasent_r2",
    "finegrained_sentences",
    "sst",
    "sst_phrases",
    "tweet_extraction",
    "tweeteval",
    "vader_amazon",
    "vader_nyt",
    "vader_tweets",
}
# Labelled by an emoticon that was then removed, so many of the texts hold no opinion.
_NEUTRAL_UNKNOWN = {"sentiment140"}

_ALL_TERMS = {"mams_atsa", "semeval14_laptops", "semeval14_restaurants"}
# These repeat other sets' sentences or contradict their terms, and add opinion words.
_OPINIONS_ONLY = ("acos_", "aste_")
_WITH_OPINIONS = (*_OPINIONS_ONLY, "dmaste_", "memd_", "oats_", "opener_")
# Every opinion is marked, with a term or without, so the marks give the text's own label.
_EVERY_OPINION = ("acos_", "dmaste_", "memd_", "oats_", "opener_", "semeval16_")
_UNMARKED = (0.1, 0.75, 0.15)


class Corpus:
    """A folder with `{sentiment,aspects}/NAME.SPLIT.jsonl.gz` and `lexicons/NAME.tsv`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[Path, list[Example]] = {}

    def examples(self, name: str, split: str = "train") -> list[Example]:
        """The rows of one set."""
        (path,) = self.folder.glob(f"*/{name}.{split}.jsonl.gz")
        if path not in self._read:
            self._read[path] = list(read_examples(path, Settings(), print))
        return self._read[path]

    def lexicon(self, name: str) -> dict[str, float]:
        """Each term's score, scaled to lie between -1 and 1."""
        lines = (self.folder / "lexicons" / f"{name}.tsv").read_text("utf-8").splitlines()
        scores = {term: float(score) for term, score, *_ in (x.split("\t") for x in lines[1:])}
        largest = max(map(abs, scores.values()))
        return {term: score / largest for term, score in scores.items()}

    def lessons(self, name: str, split: str = "train") -> list[Lesson]:
        """What one set can teach."""
        examples = self.examples(name, split)
        if examples[0].aspects is None:
            return list(_sentiment_lessons(name, examples))
        return [_aspect_lesson(name, example) for example in examples]


def balanced(lessons: list[Lesson], count: int, rng: random.Random) -> list[Lesson]:
    """Up to `count` lessons, shared evenly among the labels, so that none is favoured."""
    groups = [[x for x in lessons if x.sentiment == certain(label)] for label in POLARITIES]
    groups = [group for group in groups if group]
    return [x for g in groups for x in rng.sample(g, min(len(g), count // len(groups)))]


def _sentiment_lessons(name: str, examples: list[Example]) -> Iterator[Lesson]:
    neutral_weight = 0.0 if name in _NEUTRAL_UNKNOWN else RATED_NEUTRAL_WEIGHT
    for example in examples:
        assert example.label is not None
        if name in THREE_CLASS:
            yield Lesson(example.text, certain(example.label))
        elif example.label != "neutral":  # Three stars are mostly mixed, and seldom neutral.
            yield Lesson(example.text, certain(example.label), neutral_weight)


def _aspect_lesson(name: str, example: Example) -> Lesson:
    aspects = example.aspects or []
    lesson = Lesson(example.text, marks_neutral_terms=name in _ALL_TERMS, weight=0.5)
    if not name.startswith(_OPINIONS_ONLY):
        lesson.terms = term_marks(example.text, aspects)
    if name.startswith(_WITH_OPINIONS):
        lesson.opinions = opinion_marks(aspects)
    if name.startswith(_EVERY_OPINION):
        polarities = {aspect.polarity for aspect in aspects}
        if not polarities:
            lesson.sentiment = _UNMARKED
        elif polarities in ({"negative"}, {"positive"}):
            lesson.sentiment = certain(polarities.pop())
    return lesson
