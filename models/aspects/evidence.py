"""Turns mentions into each text's aspects and categories, with the words that show them."""

from itertools import repeat

import numpy as np

from reviewstream.models.arrays import Ints, Mask, rounded, split
from reviewstream.models.aspects.mentions import Mentions
from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.heads import NEGATIVE, NEUTRAL, POSITIVE
from reviewstream.models.text.tokens import Tokens
from reviewstream.schemas.analysis import POLARITIES, Aspect, CategoryOpinion, Span


def aspects_of(tokens: Tokens, mentions: Mentions, taxonomy: Taxonomy) -> list[list[Aspect]]:
    """Each text's aspects, in the order of their terms."""
    terms, starts, ends = _quote(tokens, mentions.terms.firsts, mentions.terms.lasts)
    names = taxonomy.name(terms)
    linked = np.flatnonzero(mentions.links >= 0)
    firsts = mentions.opinions.firsts[mentions.links[linked]]
    lasts = mentions.opinions.lasts[mentions.links[linked]]
    opinions = dict(zip(linked.tolist(), map(Span, *_quote(tokens, firsts, lasts)), strict=True))
    negated = np.zeros(len(terms), bool)
    negated[linked] = tokens.negated[firsts]

    aspects = map(
        Aspect,
        terms,
        starts,
        ends,
        [aspect for aspect, _ in names],
        [category for _, category in names],
        [POLARITIES[polarity] for polarity in mentions.terms.polarities.tolist()],
        rounded(mentions.confidences, 3),
        map(opinions.get, range(len(terms))),
        negated.tolist(),
        mentions.rules or repeat(None),
    )
    return split(list(aspects), np.searchsorted(mentions.terms.firsts, tokens.bounds))


def categories_of(
    tokens: Tokens, mentions: Mentions, aspects: list[list[Aspect]], taxonomy: Taxonomy
) -> list[list[CategoryOpinion]]:
    """Each text's distinct categories with their polarity: those named, then those implied."""
    found = [[(a.category, a.polarity) for a in own if a.category] for own in aspects]
    # An opinion on a term that has a category says nothing of any other: "slow waiter".
    has_category = [aspect.category is not None for own in aspects for aspect in own]
    opinions = mentions.opinions
    is_free = np.append(opinions.polarities != NEUTRAL, False)
    is_free[mentions.links[np.array(has_category, bool)]] = False
    free = np.flatnonzero(is_free)
    words, cues = tokens.table.words, taxonomy.cues
    for text, first, last, polarity in zip(
        tokens.text_of[opinions.firsts[free]].tolist(),
        tokens.entries[opinions.firsts[free]].tolist(),
        tokens.entries[opinions.lasts[free]].tolist(),
        opinions.polarities[free].tolist(),
        strict=True,
    ):
        if category := cues.get(words[last]) or cues.get(words[first]):
            found[text].append((category, POLARITIES[polarity]))
    return [[CategoryOpinion(*p) for p in dict.fromkeys(pairs)] if pairs else [] for pairs in found]


def has_both_sides(tokens: Tokens, mentions: Mentions) -> Mask:
    """Which texts hold a positive and a negative opinion."""
    sides = np.zeros((len(tokens.texts), len(POLARITIES)), bool)
    for spans in (mentions.terms, mentions.opinions):
        sides[tokens.text_of[spans.firsts], spans.polarities] = True
    return sides[:, NEGATIVE] & sides[:, POSITIVE]


def _quote(tokens: Tokens, firsts: Ints, lasts: Ints) -> tuple[list[str], list[int], list[int]]:
    texts, starts, ends = tokens.texts, tokens.starts[firsts].tolist(), tokens.ends[lasts].tolist()
    places = zip(tokens.text_of[firsts].tolist(), starts, ends, strict=True)
    return [texts[text][start:end] for text, start, end in places], starts, ends
