"""`--aspects tagger`: terms and opinions from the LSTM's scores for each token."""

import numpy as np

from reviewstream.models.arrays import Floats, Ints, Mask, softmax
from reviewstream.models.aspects.mentions import Mentions, Spans
from reviewstream.models.bundle import Thresholds
from reviewstream.models.heads import BEGIN, INSIDE, NEUTRAL, OPINION, OUTSIDE, POLARITY, TERM
from reviewstream.models.reading import Reading
from reviewstream.models.text import traits
from reviewstream.models.text.tokens import Tokens

# A term's opinion is one of the two before it or the two after it.
_NEIGHBOURS = np.arange(-2, 2)
_FARTHEST_OPINION = 14
# An opinion more often follows its term, unless it stands right before it.
_BEFORE_COST = 1.5


class Tagger:
    """Decodes a whole batch with array operations."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds

    def find(self, reading: Reading) -> Mentions:
        """The mentions in a batch."""
        tokens = reading.tokens
        logits = reading.encoding.logits[:, : OPINION.stop].T.copy()
        term, polarity, opinion = (softmax(logits[h], axis=0) for h in (TERM, POLARITY, OPINION))
        is_word = tokens.have(traits.WORD)

        in_term = 1 - term[OUTSIDE] > self._thresholds.term
        firsts, lasts = _runs(tokens, in_term, term[BEGIN] > term[INSIDE])
        firsts, lasts = _trimmed(firsts, lasts, is_word)
        chances = _means(polarity, firsts, lasts)
        confidences = chances.max(0) * (1 - _means(term[:1], firsts, lasts)[0])
        kept = confidences >= self._thresholds.confidence
        terms = Spans(firsts[kept], lasts[kept], chances.argmax(0)[kept])

        # "not very good" is reported as "good", negated.
        is_core = is_word & ~tokens.have(traits.NEGATOR | traits.DEGREE)
        in_opinion = (opinion[1] > self._thresholds.opinion) & ~in_term
        in_opinion &= ~tokens.have(traits.ENDS_NEGATION) | ~is_word & _is_hyphen(tokens)
        firsts, lasts = _trimmed(*_runs(tokens, in_opinion, np.zeros_like(is_word)), is_core)
        opinions = Spans(firsts, lasts, _means(polarity, firsts, lasts).argmax(0))
        return Mentions(terms, confidences[kept], opinions, _links(tokens, terms, opinions))


def _is_hyphen(tokens: Tokens) -> Mask:
    """Which tokens touch both neighbours, as the hyphen of "top-notch" does."""
    touches = tokens.ends[:-1] == tokens.starts[1:]
    between = np.zeros(len(tokens), bool)
    between[1:-1] = touches[:-1] & touches[1:]
    return between


def _runs(tokens: Tokens, inside: Mask, begins: Mask) -> tuple[Ints, Ints]:
    """The first and last token of each run. No run crosses a sentence's end."""
    continues = np.zeros(len(tokens) + 1, bool)
    continues[1:-1] = inside[1:] & inside[:-1] & ~begins[1:]
    continues[tokens.sentence_bounds] = False
    return np.flatnonzero(inside & ~continues[:-1]), np.flatnonzero(inside & ~continues[1:])


def _trimmed(firsts: Ints, lasts: Ints, is_edge: Mask) -> tuple[Ints, Ints]:
    """Shrinks each run to begin and end on a token that may, and drops a run with none."""
    edges = np.flatnonzero(is_edge)
    first_edges = np.searchsorted(edges, firsts)
    last_edges = np.searchsorted(edges, lasts, side="right") - 1
    kept = first_edges <= last_edges
    return edges[first_edges[kept]], edges[last_edges[kept]]


def _means(rows: Floats, firsts: Ints, lasts: Ints) -> Floats:
    """Each row's mean over the two ends of each run, where the tagger's evidence lies."""
    return (rows.take(firsts, axis=1) + rows.take(lasts, axis=1)) / 2


def _links(tokens: Tokens, terms: Spans, opinions: Spans) -> Ints:
    """For each term, the nearest opinion of its own polarity in its sentence, or -1."""
    if not len(opinions.firsts):
        return np.full(len(terms.firsts), -1)
    nearby = np.searchsorted(opinions.firsts, terms.firsts)[:, None] + _NEIGHBOURS
    nearby = nearby.clip(0, len(opinions.firsts) - 1)
    after = opinions.firsts[nearby] - terms.lasts[:, None]
    before = terms.firsts[:, None] - opinions.lasts[nearby]
    costs = np.where(after > 0, after, before * _BEFORE_COST - 1)
    fits = (
        (tokens.sentence_of[opinions.firsts[nearby]] == tokens.sentence_of[terms.firsts, None])
        & (opinions.polarities[nearby] == terms.polarities[:, None])
        & (terms.polarities != NEUTRAL)[:, None]
        & (costs <= _FARTHEST_OPINION)
    )
    best = np.where(fits, costs, np.inf).argmin(1)
    return np.where(fits.any(1), nearby[np.arange(len(best)), best], -1)
