"""`--aspects rules`: matches the patterns, then prunes what they find."""

from itertools import repeat
from pathlib import Path

import numpy as np

from reviewstream.models.arrays import Ints, Mask, ranges, split
from reviewstream.models.aspects.mentions import Mentions, Spans
from reviewstream.models.heads import TAGS
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.rules.frequency import SHIPPED_FREQUENT, frequent_lemmas
from reviewstream.models.rules.matching import Matches, PatternMatcher
from reviewstream.models.rules.notation import parse
from reviewstream.models.rules.opinions import OpinionLexicon
from reviewstream.models.rules.rulebook import Rulebook
from reviewstream.models.rules.syntax import SyntaxSource
from reviewstream.models.rules.units import units_of
from reviewstream.models.text.tokens import Tokens
from reviewstream.schemas.files import read_reviews
from reviewstream.schemas.settings import Settings

_PREPOSITION = TAGS.index("IN")


class RuleFinder:
    """Every pruning rests on fixed lists, so no result depends on what shares its batch."""

    def __init__(self, reader: Reader, book: Rulebook, syntax: SyntaxSource) -> None:
        self._syntax = syntax
        self._hyphen_row = reader.vocabulary.rows["-"]
        self._pruning = book.pruning
        self._names = np.array(list(book.rules), object)
        self._confidences = np.array([rule.confidence for rule in book.rules.values()])
        patterns = [parse(rule.match) for rule in book.rules.values()]
        self._matcher = PatternMatcher(patterns, needs_lexicon=book.pruning.opinion)
        self._opinions = OpinionLexicon(reader, book.words)

        self._frequent = set(SHIPPED_FREQUENT.read_text("utf-8").split())
        if book.pruning.reviews:
            reviews = read_reviews(Path(book.pruning.reviews), Settings(), lambda _: None)
            self._frequent |= frequent_lemmas((one.text for one in reviews), reader.tokenizer)
        # Whether each listed term is an aspect, by its lemmas.
        self._listed: dict[tuple[str, ...], bool] = {}
        for words in book.words:
            for terms, is_aspect in ((words.not_aspects, False), (words.aspects, True)):
                tokens = reader.tokenizer.tokenize(terms)
                keys = map(tuple, split(tokens.lemmas, tokens.bounds))
                self._listed |= dict.fromkeys(keys, is_aspect)

    def find(self, reading: Reading) -> Mentions:
        """The mentions in a batch."""
        tokens = reading.tokens
        syntax = self._syntax(reading)
        polarities, is_opinion = self._opinions.read(tokens)
        units = units_of(tokens, syntax.tags, is_opinion, self._hyphen_row)
        lemmas = map(self._matcher.lemma_numbers.get, tokens.lemmas, repeat(0))
        matches = self._matcher.find(
            units.tags,
            np.fromiter(lemmas, np.intp, len(tokens))[units.heads],
            is_opinion[units.heads],
            tokens.sentence_of[units.heads],
        )
        best = _best(matches, len(units.heads))
        firsts, lasts = units.firsts[best.firsts], units.lasts[best.lasts]
        kept = self._is_kept(tokens, syntax.is_name, firsts, lasts)
        rules, linked = best.rules[kept], best.opinions[kept]

        # A preposition, as in "tastes like soap", is an opinion only where a pattern says so.
        is_free = is_opinion[units.heads] & (units.tags != _PREPOSITION)
        opinions = np.union1d(np.flatnonzero(is_free), linked)
        return Mentions(
            Spans(firsts[kept], lasts[kept], polarities[units.heads[linked]]),
            self._confidences[rules],
            Spans(units.firsts[opinions], units.lasts[opinions], polarities[units.heads[opinions]]),
            np.searchsorted(opinions, linked),
            self._names[rules].tolist(),
        )

    def _is_kept(self, tokens: Tokens, is_name: Mask, firsts: Ints, lasts: Ints) -> Mask:
        """The last word decides: "Nokia" is pruned as a name, and "Nokia battery" is kept."""
        lemmas, pruning = tokens.lemmas, self._pruning
        kept = []
        for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True):
            is_rare = pruning.frequency and lemmas[last] not in self._frequent
            is_pruned = is_rare or (pruning.names and is_name[last])
            kept.append(self._listed.get(tuple(lemmas[first : last + 1]), not is_pruned))
        return np.array(kept, bool)


def _best(matches: Matches, units: int) -> Matches:
    """In text order. Where aspects overlap, the earliest rule wins, then the nearest opinion."""
    distances = np.abs(matches.opinions - matches.lasts)
    sizes = matches.lasts - matches.firsts + 1
    ranks = np.argsort(np.lexsort((distances, -sizes, matches.rules)))
    winners = np.full(units, len(ranks))
    np.minimum.at(winners, ranges(matches.firsts, sizes), np.repeat(ranks, sizes))
    won = np.flatnonzero(np.bincount(winners, minlength=len(ranks) + 1)[ranks] == sizes)
    return Matches(*(column[won[np.argsort(matches.firsts[won])]] for column in matches))
