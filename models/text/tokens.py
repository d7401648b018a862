"""A batch of texts as flat arrays, with one element for each token."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from reviewstream.models.arrays import Ints, Mask, bounds_of, owners, ranges, totals
from reviewstream.models.text import traits
from reviewstream.models.text.language import FOREIGN
from reviewstream.models.text.spellings import Spellings
from reviewstream.schemas.analysis import Status

LONGEST_SENTENCE: Final = 96

_NEGATION_REACH = 4
_STATUSES: tuple[Status, ...] = ("ok", "empty", "unsupported_language")


@dataclass(frozen=True)
class Tokens:
    """Text `i` has the tokens from `bounds[i]` to `bounds[i + 1]`."""

    texts: Sequence[str]
    bounds: Ints
    starts: Ints  # In code points of the token's own text.
    ends: Ints
    rows: Ints  # In the vocabulary.
    traits: Ints
    foreignness: Ints
    lines: Ints  # Rises at each line break.
    entries: Ints  # In the table.
    table: Spellings

    def __len__(self) -> int:
        return len(self.rows)

    def have(self, trait: int) -> Mask:
        """Which tokens have any of these traits."""
        return (self.traits & trait).astype(bool)

    @cached_property
    def words(self) -> list[str]:
        """Each token as the models spell it."""
        return list(map(self.table.words.__getitem__, self._entry_list))

    @cached_property
    def lemmas(self) -> list[str]:
        """Each token's dictionary form."""
        return list(map(self.table.lemmas.__getitem__, self._entry_list))

    @cached_property
    def _entry_list(self) -> list[int]:
        entries: list[int] = self.entries.tolist()
        return entries

    @cached_property
    def text_of(self) -> Ints:
        """The text of each token."""
        return owners(self.bounds)

    @cached_property
    def statuses(self) -> list[Status]:
        """Whether each text can be scored."""
        is_empty = totals(self.have(traits.WORD | traits.FACE), self.bounds) == 0
        is_foreign = totals(self.foreignness, self.bounds) >= FOREIGN
        return [_STATUSES[code] for code in (is_empty + 2 * is_foreign).tolist()]

    @cached_property
    def sentence_bounds(self) -> Ints:
        """The tokens of each sentence. One past `LONGEST_SENTENCE` is cut into equal pieces."""
        begins = np.zeros(len(self) + 1, bool)
        begins[1:-1] = (np.diff(self.lines) > 0) & ~self.have(traits.NEEDS_MORE)[:-1]
        stops = self.have(traits.FULL_STOP)
        stops[1:] &= ~self.have(traits.ABBREVIATION)[:-1]
        # A sentence keeps the quotation marks and emoji that follow its full stop.
        words = np.flatnonzero(self.have(traits.WORD))
        follows_stop = (np.diff(stops.cumsum()[words]) > 0) & (np.diff(self.text_of[words]) == 0)
        begins[words[1:][follows_stop]] = True
        begins[self.bounds] = True

        whole = np.flatnonzero(begins)
        sizes = np.diff(whole)
        pieces = -(-sizes // LONGEST_SENTENCE)
        sentence = owners(bounds_of(pieces))
        piece = ranges(np.zeros_like(pieces), pieces)
        return np.append(whole[sentence] + piece * sizes[sentence] // pieces[sentence], len(self))

    @cached_property
    def sentence_of(self) -> Ints:
        """The sentence of each token."""
        return owners(self.sentence_bounds)

    @cached_property
    def text_sentences(self) -> Ints:
        """The sentences of each text, as bounds."""
        return np.searchsorted(self.sentence_bounds, self.bounds)

    @cached_property
    def negated(self) -> Mask:
        """Which tokens closely follow a negator in their own clause."""
        in_clause = ~self.have(traits.ENDS_NEGATION)
        in_clause[self.bounds[:-1][np.diff(self.bounds) > 0]] = False
        in_clause[1:] &= self.lines[1:] == self.lines[:-1]
        negated = np.zeros(len(self), bool)
        reach = self.have(traits.NEGATOR)
        for _ in range(_NEGATION_REACH):
            negated[1:] = (reach | negated)[:-1] & in_clause[1:]
        return negated
