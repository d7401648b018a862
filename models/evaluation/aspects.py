"""How well found aspects fit annotated ones, span for span."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from reviewstream.models.evaluation.matches import Match, match_of
from reviewstream.schemas.analysis import Aspect
from reviewstream.schemas.files import GoldAspect

# Annotators differ on whether "the" belongs to "the room".
_DETERMINER = re.compile(r"(?:the|an?|this|these|my|its)\s+", re.IGNORECASE)


class AspectScores(Struct):
    """A term is right when its span is exact, a leading determiner aside."""

    rows: int
    terms: Match
    # A term annotated as "conflict" counts neither way here.
    terms_with_polarity: Match
    # The examples mark no neutral term, so the neutral terms found were not held against the model.
    opinions_only: bool


class AspectCounts:
    """Counts with and without neutral terms, as only the last example settles which applies."""

    def __init__(self) -> None:
        self._rows = 0
        self._marks_neutral = False
        self._counts: Counter[tuple[bool, str]] = Counter()

    def add(self, text: str, annotated: list[GoldAspect], found: list[Aspect]) -> None:
        """Counts one text."""
        self._rows += 1
        true, everything = _spans(text, annotated), _spans(text, found)
        self._marks_neutral |= any(polarity == "neutral" for _, polarity in true)
        conflicts = {span for span, polarity in true if polarity == "conflict"}
        true_terms = {span for span, _ in true}
        true_pairs = {pair for pair in true if pair[1] != "conflict"}
        for with_neutral in (False, True):
            kept = {pair for pair in everything if with_neutral or pair[1] != "neutral"}
            terms = {span for span, _ in kept}
            pairs = {pair for pair in kept if pair[0] not in conflicts}
            for name, members in (
                ("right terms", terms & true_terms),
                ("found terms", terms),
                ("true terms", true_terms),
                ("right pairs", pairs & true_pairs),
                ("found pairs", pairs),
                ("true pairs", true_pairs),
            ):
                self._counts[with_neutral, name] += len(members)

    def scores(self) -> AspectScores | None:
        """Null when no example marks a span."""
        terms, pairs = (
            match_of(
                *(
                    self._counts[self._marks_neutral, f"{n} {unit}"]
                    for n in ("right", "found", "true")
                )
            )
            for unit in ("terms", "pairs")
        )
        if not terms.support:
            return None
        return AspectScores(self._rows, terms, pairs, opinions_only=not self._marks_neutral)


def _spans(text: str, aspects: Iterable[GoldAspect | Aspect]) -> set[tuple[tuple[int, int], str]]:
    spans: set[tuple[tuple[int, int], str]] = set()
    for aspect in aspects:
        if aspect.start is not None and aspect.end is not None:
            lead = _DETERMINER.match(text, aspect.start, aspect.end)
            spans.add(((lead.end() if lead else aspect.start, aspect.end), aspect.polarity))
    return spans
