"""Builds each domain's lexicon from rated reviews: the paper's two algorithms."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress, islice
from typing import Final

import numpy as np
from scipy.special import entr

from reviewstream.models.arrays import Floats, split
from reviewstream.models.heads import TAGS
from reviewstream.models.ivader.files import STRONGEST, Lexicon, domain_key
from reviewstream.models.ivader.wordnet import WordNet
from reviewstream.models.reading import Reader
from reviewstream.models.text import traits
from reviewstream.schemas.files import Example

_ROWS_A_BATCH = 1024
_STOP_TAGS = [TAGS.index(tag) for tag in ("IN", "DT", "CC", "TO", "PRP", "CD")]


@dataclass(frozen=True)
class Recipe:
    """The choices that the paper leaves open, settled on development data."""

    most_terms: int = 3000
    least_similarity: float = 0.6
    # Imaginary reviews, leaning as the term's seed does, that steady a rare term's shares.
    prior_reviews: float = 20
    # A term's weight is `(1 - entropy)` to this power, so 0 weighs all terms alike.
    entropy_power: float = 0.75
    # The seed's part in the final score. Long reviews of both kinds say "good", so they alone
    # would make it too weak to carry a short text.
    seed_part: float = 0.2


DEFAULT_RECIPE: Final = Recipe()


@dataclass
class Counts:
    """One domain's reviews. Each pair is for the negative side, then the positive."""

    reviews: list[int] = field(default_factory=lambda: [0, 0])
    uses: Counter[str] = field(default_factory=Counter)
    # In how many reviews a term stands with no negator before it.
    holders: tuple[Counter[str], Counter[str]] = field(
        default_factory=lambda: (Counter(), Counter())
    )

    def __add__(self, other: "Counts") -> "Counts":
        reviews = [own + more for own, more in zip(self.reviews, other.reviews, strict=True)]
        holders = (self.holders[0] + other.holders[0], self.holders[1] + other.holders[1])
        return Counts(reviews, self.uses + other.uses, holders)


class LexiconBuilder:
    """Counts terms in one pass, and keeps no review. `seeds` is what is known before any."""

    def __init__(self, reader: Reader, seeds: Lexicon) -> None:
        self._reader = reader
        self._wordnet = WordNet()
        self._seeds = seeds

    def count(self, examples: Iterable[Example]) -> dict[str, Counts]:
        """Each domain's counts. Reviews with no domain count for the general one."""
        domains: dict[str, Counts] = defaultdict(Counts)
        rated = (one for one in examples if one.label in ("negative", "positive"))
        while batch := list(islice(rated, _ROWS_A_BATCH)):
            for example, terms in zip(batch, self._terms(batch), strict=True):
                if terms:
                    counts = domains[domain_key(example.domain)]
                    side = int(example.label == "positive")
                    counts.reviews[side] += 1
                    counts.uses.update(terms)
                    counts.holders[side].update(set(terms))
        return dict(domains)

    def lexicon(self, counts: Counts, recipe: Recipe = DEFAULT_RECIPE) -> Lexicon:
        """The terms with the highest TF-IDF that resemble WordNet's, each with its score."""
        terms = sorted(counts.uses)
        holders = np.array([[side[term] for term in terms] for side in counts.holders], float)
        uses = np.array([counts.uses[term] for term in terms])
        tfidf = uses / uses.sum() * np.log(sum(counts.reviews) / holders.sum(0))
        top = np.argsort(-tfidf, kind="stable")[: recipe.most_terms]
        similarities = self._wordnet.similarities([terms[place] for place in top])
        kept = top[similarities >= recipe.least_similarity]
        terms = [terms[place] for place in kept]
        seeds = np.array([self._seeds.get(term, 0) for term in terms])
        scores = _scores(_positive_shares(holders[:, kept], seeds, recipe), recipe)
        scores += (seeds != 0) * recipe.seed_part * (seeds - scores)
        return dict(zip(terms, scores.round(2).tolist(), strict=True))

    def _terms(self, batch: list[Example]) -> list[list[str]]:
        tokens = self._reader.tokenizer.tokenize([example.text for example in batch])
        is_stop = np.isin(self._reader.vocabulary.tags[tokens.rows], _STOP_TAGS)
        is_term = tokens.have(traits.WORD) & ~is_stop & ~tokens.negated
        is_term &= (np.array(tokens.statuses) == "ok")[tokens.text_of]
        bounds = np.searchsorted(np.flatnonzero(is_term), tokens.bounds)
        return split(list(compress(tokens.lemmas, is_term.tolist())), bounds)


def vader_seeds(reader: Reader) -> Lexicon:
    """VADER's valences, and the signs of emoji and emoticons."""
    lexicons = reader.features.lexicons
    faces = lexicons.scores[:, -1]
    valences = np.where(faces, faces / 2, lexicons.scores[:, lexicons.names.index("vader")])
    words = reader.vocabulary.words
    return {words[row]: STRONGEST * float(valences[row]) for row in np.flatnonzero(valences)}


def _positive_shares(holders: Floats, seeds: Floats, recipe: Recipe) -> Floats:
    """How likely each term's sense is to be positive. With no review, as its seed says."""
    # Each side weighs the same in all, or every common word would lean to the commoner rating.
    totals = holders.sum(1, keepdims=True).clip(min=1)
    negative, positive = holders / totals * totals.min()
    grid = np.linspace(0, 1, 1001)
    prior = recipe.prior_reviews * np.interp(seeds, _scores(grid, DEFAULT_RECIPE), grid)
    shares: Floats = (positive + prior) / (positive + negative + recipe.prior_reviews)
    return shares


def _scores(shares: Floats, recipe: Recipe) -> Floats:
    """Polarity times a weight that falls as the entropy of the term's two senses rises."""
    entropy = (entr(shares) + entr(1 - shares)) / np.log(2)
    weights = (1 - entropy).clip(min=0) ** recipe.entropy_power
    scores: Floats = STRONGEST * np.sign(shares - 0.5) * weights
    return scores
