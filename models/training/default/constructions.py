"""Sentences built from English constructions that turn, keep or only seem to turn an opinion."""

import random
import re
from collections.abc import Iterator, Sequence

from reviewstream.models.heads import NEGATIVE, POSITIVE
from reviewstream.models.training.lessons import Lesson, Mark, certain
from reviewstream.schemas.analysis import POLARITIES

_OPINION_SLOTS = {
    "good": "good great nice comfortable reliable helpful pleasant impressive useful accurate "
    "sturdy clean friendly fresh tasty clear smooth quick effective convenient stable "
    "durable polite",
    "bad": "bad terrible awful uncomfortable unreliable disappointing useless flimsy dirty "
    "rude noisy confusing slow annoying poor unpleasant difficult horrible overpriced "
    "faulty",
    "like": "like love enjoy recommend trust appreciate",
    "hate": "hate dislike regret",
    "happy": "happy pleased satisfied impressed delighted",
    "unhappy": "unhappy disappointed dissatisfied frustrated annoyed",
    "trouble": "problems issues complaints trouble difficulties regrets",
    "fail": "fails disappoints breaks crashes leaks sticks freezes",
}
_PLAIN_SLOTS = {
    "very": "very really that particularly exactly remotely",
    "isnt": "isn't wasn't is_not was_not was_never hasn't_been isnt",
    "is": "is was has_been seems",
    "dont": "don't didn't do_not wouldn't can't cannot would_never dont",
    "the": "the the this their my our",
}
_PATTERNS = {
    NEGATIVE: (
        "{the} {term} {is} {bad}",
        "{the} {term} {isnt} {good}",
        "{the} {term} {isnt} {very} {good}",
        "{the} {term} {isnt} {good} at all",
        "{the} {term} {is} far from {good}",
        "{the} {term} {is} anything but {good}",
        "{the} {term} {is} hardly {good}",
        "{the} {term} {is} neither {good} nor {good}",
        "{the} {term} {is} not only {bad} but also {bad}",
        "{the} {term} could not be more {bad}",
        "{the} {term} could be more {good}",
        "{the} {term} used to be {good}",
        "{the} {term} {is} no longer {good}",
        "{the} {term} always {fail}",
        "not a {good} {term}",
        "nothing {good} about {the} {term}",
        "nothing but {trouble} with {the} {term}",
        "no end of {trouble} with {the} {term}",
        "I have had {trouble} with {the} {term}",
        "I {dont} {like} {the} {term}",
        "I {hate} {the} {term}",
        "I don't think {the} {term} {is} {good}",
        "I wish {the} {term} were more {good}",
        "I am not {happy} with {the} {term}",
        "I have never been so {unhappy} with a {term}",
    ),
    POSITIVE: (
        "{the} {term} {is} {good}",
        "{the} {term} {isnt} {bad}",
        "{the} {term} {isnt} {bad} at all",
        "{the} {term} {is} far from {bad}",
        "{the} {term} {is} not only {good} but also {good}",
        "{the} {term} could not be more {good}",
        "{the} {term} {is} nothing but {good}",
        "{the} {term} never {fail}",
        "{the} {term} never fails to be {good}",
        "not a {bad} {term} at all",
        "nothing {bad} to say about {the} {term}",
        "no {trouble} with {the} {term}",
        "zero {trouble} with {the} {term} so far",
        "I have never had any {trouble} with {the} {term}",
        "I haven't had {trouble} with {the} {term}",
        "I {like} {the} {term}",
        "I don't {hate} {the} {term} one bit",
        "I can't {like} {the} {term} enough",
        "I was not {unhappy} with {the} {term}",
        "I couldn't be more {happy} with {the} {term}",
        "I have never been so {happy} with a {term}",
    ),
}
_SLOT = re.compile(r"\{(\w+)\}|[^{]+")


def constructions(terms: Sequence[str], count: int, rng: random.Random) -> Iterator[Lesson]:
    """Each has one term, whose polarity is the sentence's."""
    slots = {name: words.split() for name, words in (_OPINION_SLOTS | _PLAIN_SLOTS).items()}
    for _ in range(count):
        polarity = rng.choice(list(_PATTERNS))
        text, term, opinions = "", [], []
        for part in _SLOT.finditer(rng.choice(_PATTERNS[polarity])):
            slot = part[1]
            word = rng.choice(slots.get(slot, terms)).replace("_", " ") if slot else part[0]
            mark = Mark(len(text), len(text) + len(word), polarity)
            if slot == "term":
                term.append(mark)
            elif slot in _OPINION_SLOTS:
                opinions.append(mark)
            text += word
        text += rng.choice((".", ".", "!", ""))
        yield Lesson(text, certain(POLARITIES[polarity]), terms=term, opinions=opinions)
