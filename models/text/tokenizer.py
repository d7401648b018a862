"""The one tokenizer, for training, files and the stream."""

import threading
from collections.abc import Sequence
from itertools import chain

import numpy as np

from reviewstream.models.arrays import bounds_of, ranges
from reviewstream.models.text.entities import unescape
from reviewstream.models.text.form_table import FormTable
from reviewstream.models.text.forms import FORM
from reviewstream.models.text.tokens import Tokens
from reviewstream.models.text.vocabulary import Vocabulary


class Tokenizer:
    """Runs a regular expression and a dictionary over each text; the rest is array arithmetic."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._table = FormTable(vocabulary)
        self._lock = threading.Lock()

    def tokenize(self, texts: Sequence[str]) -> Tokens:
        """The tokens of a batch, in time linear in its length."""
        unescaped = {i: u for i, text in enumerate(texts) if "&" in text and (u := unescape(text))}
        # White space with no form after it would be scanned again from each of its characters.
        plain = list(map(str.rstrip, texts))
        for index, (text, _) in unescaped.items():
            plain[index] = text.rstrip()
        found = list(map(FORM.findall, plain))
        form_counts = np.fromiter(map(len, found), np.intp, len(found))
        form_bounds = bounds_of(form_counts)

        with self._lock:
            if self._table.is_full:
                self._table = FormTable(self.vocabulary)
            table = self._table
            numbers = map(table.__getitem__, chain.from_iterable(found))
            forms = np.fromiter(numbers, np.intp, form_bounds[-1])
            lengths, ends_line, first_entries, word_counts = table.form_facts(forms)
            entries = ranges(first_entries, word_counts)
            starts, ends, rows, traits, foreignness = table.word_facts(entries)

        offsets = bounds_of(lengths)
        offsets = offsets[:-1] - np.repeat(offsets[form_bounds[:-1]], form_counts)
        form_offsets = np.repeat(offsets, word_counts)
        starts, ends = starts + form_offsets, ends + form_offsets
        bounds = bounds_of(word_counts)[form_bounds]
        for index, (_, origins) in unescaped.items():
            own = slice(bounds[index], bounds[index + 1])
            starts[own], ends[own] = origins[starts[own]], origins[ends[own]]
        lines = np.repeat(ends_line.cumsum(), word_counts)
        return Tokens(texts, bounds, starts, ends, rows, traits, foreignness, lines, entries, table)
