"""Which words are opinions, of any part of speech, and which way each leans where it stands."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from reviewstream.models.arrays import Ints, Mask
from reviewstream.models.heads import NEUTRAL
from reviewstream.models.reading import Reader
from reviewstream.models.rules.rulebook import Words
from reviewstream.models.text import traits
from reviewstream.models.text.tokens import Tokens

# A word that Hu and Liu lack is an opinion when the graded lexicons give it this much on average.
_STRONG = 0.45
_UNLISTED = 2


class OpinionLexicon:
    """The feature stage's lexicons, corrected by the rules files' words."""

    def __init__(self, reader: Reader, corrections: Sequence[Words]) -> None:
        lexicons = reader.features.lexicons
        afinn, hu_liu, vader = (
            lexicons.scores[:, lexicons.names.index(name)]
            for name in ("afinn", "bing_liu", "vader")
        )
        graded = (afinn + vader) / 2
        self._signs = np.sign(np.where(np.abs(graded) >= _STRONG, graded, hu_liu)).astype(np.intp)
        self._too = reader.vocabulary.rows["too"]
        self._corrected: dict[str, int] = {}
        for words in corrections:
            for listed, sign in (
                (words.not_opinions, 0),
                (words.positive, 1),
                (words.negative, -1),
            ):
                self._corrected |= dict.fromkeys(reader.tokenizer.tokenize(listed).words, sign)

    def read(self, tokens: Tokens) -> tuple[Ints, Mask]:
        """Each token's polarity after negation, and whether it is an opinion word."""
        corrected = map(self._corrected.get, tokens.words, repeat(_UNLISTED))
        signs = np.fromiter(corrected, np.intp, len(tokens))
        # An unknown word has the row of its stem, whose opinion it need not share.
        listed = self._signs[tokens.rows]
        signs = np.where(signs == _UNLISTED, listed, signs)

        # "Too sweet" is a complaint whatever "sweet" is, and "not too good" is "not good".
        follows_too = np.zeros(len(tokens), bool)
        follows_too[1:] = (tokens.rows[:-1] == self._too) & (np.diff(tokens.sentence_of) == 0)
        is_plain_word = tokens.have(traits.WORD) & ~tokens.have(
            traits.ENDS_NEGATION | traits.NEEDS_MORE
        )
        signs[follows_too & is_plain_word & ~(tokens.negated & (signs != 0))] = -1

        signs[tokens.negated] *= -1
        # A pattern may name a negator as its opinion: "no charger".
        is_negator = tokens.have(traits.NEGATOR)
        signs[is_negator] = -1
        return NEUTRAL + signs, (signs != 0) & ~is_negator
