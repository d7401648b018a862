"""The words that reviews use often enough to be aspects, by the elbow method."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress, islice
from typing import Final

import numpy as np

from reviewstream.models.bundle import SHIPPED
from reviewstream.models.text import traits
from reviewstream.models.text.tokenizer import Tokenizer

SHIPPED_FREQUENT: Final = SHIPPED / "frequent.txt"

_TEXTS_A_BATCH = 1024


def frequent_lemmas(texts: Iterable[str], tokenizer: Tokenizer) -> set[str]:
    """The lemmas used at least as often as the one at the elbow."""
    counts: Counter[str] = Counter()
    remaining = iter(texts)
    while batch := list(islice(remaining, _TEXTS_A_BATCH)):
        tokens = tokenizer.tokenize(batch)
        counts.update(compress(tokens.lemmas, tokens.have(traits.WORD).tolist()))
    threshold = elbow(list(counts.values()))
    return {lemma for lemma, count in counts.items() if count >= threshold}


def elbow(counts: list[int]) -> int:
    """The count where the falling curve of log counts lies farthest below its chord."""
    if not counts:
        return 0
    falling = np.sort(counts)[::-1]
    heights = np.log(falling)
    chord = np.linspace(heights[0], heights[-1], len(heights))
    return int(falling[(chord - heights).argmax()])
