"""Positive and negative totals from opinion lexicons, and counts of emoticons."""

from collections.abc import Sequence

import numpy as np

from reviewstream.models.arrays import Floats, row_totals
from reviewstream.models.text.tokens import Tokens


class Lexicons:
    """`scores` has a row for each word: a column for each lexicon, then an emoticon's sign."""

    def __init__(self, names: Sequence[str], scores: Floats) -> None:
        self.names = list(names)
        self.scores = scores.astype(np.float32)
        negated = self.scores * np.array([-1] * len(names) + [1], np.float32)
        signed = np.concatenate((self.scores, negated))
        self._table = np.stack((signed, -signed), axis=2).clip(min=0).reshape(len(signed), -1)

    def transform(self, tokens: Tokens) -> Floats:
        """For each text and column of `scores`, the positive and the negative total.

        A negated word counts for the other side.
        """
        rows = tokens.rows + len(self.scores) * tokens.negated
        sums = row_totals(self._table.take(rows, axis=0), tokens.bounds)
        return sums.reshape(-1, len(self.names) + 1, 2)
