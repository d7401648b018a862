"""Joins tokens into the units that patterns match: "battery life" and "top-notch" are one each."""

from typing import NamedTuple

import numpy as np

from reviewstream.models.arrays import Ints, Mask
from reviewstream.models.heads import TAGS
from reviewstream.models.text import traits
from reviewstream.models.text.tokens import Tokens

_NOUN, _NAME, _OTHER = map(TAGS.index, ("NN", "NNP", "X"))


class Units(NamedTuple):
    """Each unit's first and last token, the token that stands for it, and its tag."""

    firsts: Ints
    lasts: Ints
    heads: Ints
    tags: Ints


def units_of(tokens: Tokens, tags: Ints, is_opinion: Mask, hyphen_row: int) -> Units:
    """A noun that is an opinion word stays apart, as in "battery problem"."""
    is_word = tokens.have(traits.WORD)
    tags = np.where(is_word, np.where(tags == _NAME, _NOUN, tags), _OTHER)
    is_noun = (tags == _NOUN) & ~is_opinion

    touches = tokens.ends[:-1] == tokens.starts[1:]
    is_hyphen = tokens.rows[1:-1] == hyphen_row
    is_hyphen &= touches[:-1] & touches[1:] & is_word[:-2] & is_word[2:]
    continues = np.zeros(len(tokens) + 1, bool)
    continues[1:-1] = is_noun[:-1] & is_noun[1:]
    continues[1:-2] |= is_hyphen
    continues[2:-1] |= is_hyphen
    continues[tokens.sentence_bounds] = False
    firsts, lasts = np.flatnonzero(~continues[:-1]), np.flatnonzero(~continues[1:])

    # A unit is as its last token, unless it holds an opinion word: "user-friendly", "well-made".
    latest_opinion = np.maximum.accumulate(np.where(is_opinion, np.arange(len(tokens)), -1))[lasts]
    heads = np.where(latest_opinion >= firsts, latest_opinion, lasts)
    return Units(firsts, lasts, heads, tags[lasts])
