"""Each token's part of speech and whether it is in a name: from the fast head, or from spaCy."""

import threading
from typing import NamedTuple, Protocol

import numpy as np

from reviewstream.models.arrays import Ints, Mask, softmax
from reviewstream.models.heads import ENTITY, NAME_LABELS, TAG, tag_of
from reviewstream.models.reading import Reading
from reviewstream.schemas.errors import ReviewstreamError

_SURE, _POSSIBLE = 0.5, 0.2


class Syntax(NamedTuple):
    """For each token, its place in `heads.TAGS` and whether it is part of a name."""

    tags: Ints
    is_name: Mask


class SyntaxSource(Protocol):
    """One way to tag."""

    def __call__(self, reading: Reading) -> Syntax:
        """The syntax of a batch."""


def from_network(reading: Reading) -> Syntax:
    """The LSTM's tag and entity heads, which spaCy taught."""
    tokens, logits = reading.tokens, reading.encoding.logits
    chances = softmax(logits[:, ENTITY].T, axis=0)[1]
    is_name = chances > _SURE
    # The network sees no case, so a capital within a sentence settles the doubtful ones.
    is_doubtful = (chances > _POSSIBLE) & ~is_name
    is_doubtful[tokens.sentence_bounds[:-1]] = False
    doubtful = np.flatnonzero(is_doubtful)
    places = zip(tokens.text_of[doubtful].tolist(), tokens.starts[doubtful].tolist(), strict=True)
    is_name[doubtful] = [tokens.texts[text][start].isupper() for text, start in places]
    return Syntax(logits[:, TAG].argmax(1), is_name)


class FromPipeline:
    """An installed spaCy pipeline, as the paper uses."""

    def __init__(self, name: str) -> None:
        import spacy

        try:
            self._nlp = spacy.load(name, exclude=["parser", "lemmatizer"])
        except OSError:
            raise ReviewstreamError(
                f"There is no spaCy pipeline {name!r}. Install it: python -m spacy download {name}"
            ) from None
        if not self._nlp("Ready.").has_annotation("TAG"):
            raise ReviewstreamError(f"The spaCy pipeline {name!r} has no tagger.")
        self._lock = threading.Lock()

    def __call__(self, reading: Reading) -> Syntax:
        """Each token takes after the spaCy token in which it starts."""
        tokens = reading.tokens
        syntax = Syntax(np.zeros(len(tokens), np.intp), np.zeros(len(tokens), bool))
        # Outside a memory zone, spaCy keeps every word that it has ever seen.
        with self._lock, self._nlp.memory_zone():
            for number, document in enumerate(self._nlp.pipe(tokens.texts, batch_size=64)):
                own = slice(*tokens.bounds[number : number + 2])
                rows = [(t.idx, tag_of(t.tag_), t.ent_type_ in NAME_LABELS) for t in document]
                starts, tags, names = np.array(rows, np.intp).reshape(-1, 3).T
                places = np.searchsorted(starts, tokens.starts[own], side="right") - 1
                syntax.tags[own], syntax.is_name[own] = tags[places], names[places]
        return syntax
