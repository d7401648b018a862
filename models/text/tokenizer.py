"""The one tokenizer, for training, files and the stream."""

import threading
from collections.abc import Sequence

import numpy as np

from reviewstream.models.arrays import bounds_of
from reviewstream.models.text.chunks import Chunks
from reviewstream.models.text.markup import blank_tags, unescape
from reviewstream.models.text.spellings import Spellings
from reviewstream.models.text.tokens import Tokens
from reviewstream.models.text.vocabulary import Vocabulary


class Tokenizer:
    """Reads a batch as one text. What it has met before costs only array arithmetic."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._table = Spellings(vocabulary)
        self._lock = threading.Lock()

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """The tokens of a batch, in time linear in its length."""
        unescaped = {i: u for i, text in enumerate(texts) if "&" in text and (u := unescape(text))}
        plain = list(texts)
        for index, (text, _) in unescaped.items():
            plain[index] = text
        chunks = Chunks("\n".join([blank_tags(text) if "<" in text else text for text in plain]))
        with self._lock:
            if self._table.is_full:
                self._table = Spellings(self.vocabulary)
            table = self._table
            counts, (starts, ends, entries) = table.pieces(chunks)
            rows, traits, foreignness = table.facts(entries)

        text_starts = bounds_of(np.fromiter(map(len, plain), np.intp, len(plain)) + 1)
        first_chunks = np.searchsorted(chunks.starts, text_starts)
        offsets = np.repeat(
            chunks.starts - np.repeat(text_starts[:-1], np.diff(first_chunks)), counts
        )
        starts, ends = starts + offsets, ends + offsets
        bounds = bounds_of(counts)[first_chunks]
        for index, (_, origins) in unescaped.items():
            own = slice(bounds[index], bounds[index + 1])
            starts[own], ends[own] = origins[starts[own]], origins[ends[own]]
        lines = np.repeat(chunks.lines, counts)
        return Tokens(texts, bounds, starts, ends, rows, traits, foreignness, lines, entries, table)
