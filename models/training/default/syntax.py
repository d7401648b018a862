"""What spaCy teaches: lemmas, each word's usual part of speech, and tags and names in context."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import spacy
from rich.progress import track

from reviewstream.models.heads import NAME_LABELS, tag_of
from reviewstream.models.training.lessons import Lesson

Usage = dict[str, Counter[tuple[int, str]]]

_PIPELINE = "en_core_web_sm"
_ENOUGH_USES = 3


def parse(texts: Sequence[str]) -> tuple[list[Lesson], Usage]:
    """A lesson for each text, and how often each word had each tag and lemma."""
    lessons = []
    usage: Usage = defaultdict(Counter)
    documents = spacy.load(_PIPELINE, exclude=["parser"]).pipe(texts, batch_size=128)
    for document in track(documents, "Tagging", len(texts)):
        rows = [(t.idx + len(t), t.ent_type_ in NAME_LABELS, tag_of(t.tag_)) for t in document]
        lessons.append(Lesson(document.text, syntax=np.array(rows, np.int16)))
        for token in document:
            usage[token.lower_][_common_tag(token.tag_), token.lemma_.lower()] += 1
    return lessons, usage


def usual_readings(words: Sequence[str], usage: Usage) -> tuple[dict[str, str], list[int]]:
    """The lemmas that differ from their words, and each word's commonest tag."""
    rare = [w for w in words if w.isalpha() and usage.get(w, Counter()).total() < _ENOUGH_USES]
    alone = spacy.load(_PIPELINE, exclude=["parser", "ner"]).pipe(rare, batch_size=2000)
    readings = {word: uses.most_common(1)[0][0] for word, uses in usage.items() if uses}
    for word, document in zip(rare, alone, strict=True):
        if len(document) == 1:
            readings.setdefault(word, (_common_tag(document[0].tag_), document[0].lemma_.lower()))
    known = set(words)
    found = [readings.get(word, (tag_of(""), word)) for word in words]
    lemmas = {
        word: lemma
        for word, (_, lemma) in zip(words, found, strict=True)
        if lemma != word and lemma in known and word.isalpha()
    }
    return lemmas, [tag for tag, _ in found]


def _common_tag(penn: str) -> int:
    # The vocabulary has no case, so it cannot tell a name from another noun.
    return tag_of("NN" if penn.startswith("NN") else penn)
