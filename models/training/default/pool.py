"""Unlabelled sentences from every domain, for the teacher to label."""

import random
import re

from reviewstream.models.arrays import totals
from reviewstream.models.text import traits
from reviewstream.models.text.tokenizer import Tokenizer
from reviewstream.models.text.vocabulary import Vocabulary
from reviewstream.models.training.default.corpus import Corpus

# The most sentences taken from each set.
_SENTENCES = {
    "acos_laptops": 3_000,
    "amazon24": 120_000,
    "amazon_stars": 25_000,
    "cebab": 14_000,
    "google_play": 25_000,
    "huliu_9products": 3_000,
    "imdb": 25_000,
    "mams_acsa": 3_000,
    "memd_hotels": 2_000,
    "memd_restaurants": 3_500,
    "oats_hotels": 6_000,
    "pros_cons": 5_000,
    "semeval15_laptops": 1_400,
    "sst": 4_000,
    "vader_nyt": 3_000,
    "zomato_restaurants": 25_000,
}
# Tweets are labelled whole.
_TWEETS = {"emoticon_tweets": 3_000, "sentiment140": 55_000, "tweeteval": 30_000}
# Reviews of computers are rare in the rated sets, and their terms are the hardest to find.
_COMPUTERS = re.compile(r"laptop|notebook|netbook|macbook|chromebook|computer|tablet|\bpc\b", re.I)
_COMPUTER_SETS = ("amazon24", "amazon_stars", "blitzer_electronics", "blitzer_large")
_COMPUTER_SENTENCES = 35_000
_FEWEST_WORDS, _MOST_TOKENS = 3, 45


def unlabelled_pool(corpus: Corpus, seed: int) -> list[str]:
    """Shuffled, so that any first part of it is a fair sample."""
    rng = random.Random(seed)
    pool = []
    for name, count in _SENTENCES.items():
        pool += _sentences([x.text for x in corpus.examples(name)], count, rng)
    for name, count in _TWEETS.items():
        pool += rng.sample([x.text for x in corpus.examples(name)], count)
    electronics = [
        x for n in _COMPUTER_SETS for x in corpus.examples(n) if "electr" in str(x.domain)
    ]
    computers = [x.text for x in electronics if _COMPUTERS.search(x.text)]
    pool += _sentences(computers, _COMPUTER_SENTENCES, rng)
    pool = list(dict.fromkeys(pool))
    rng.shuffle(pool)
    return pool


def _sentences(texts: list[str], count: int, rng: random.Random) -> list[str]:
    texts = rng.sample(texts, min(len(texts), count // 2 + 5_000))
    tokens = Tokenizer(Vocabulary()).tokenize(texts)
    firsts, ends = tokens.sentence_bounds[:-1], tokens.sentence_bounds[1:]
    words = totals(tokens.have(traits.WORD), tokens.sentence_bounds)
    fits = (words >= _FEWEST_WORDS) & (ends - firsts <= _MOST_TOKENS)
    places = zip(
        tokens.text_of[firsts[fits]].tolist(),
        tokens.starts[firsts[fits]].tolist(),
        tokens.ends[ends[fits] - 1].tolist(),
        strict=True,
    )
    sentences = [texts[text][start:end] for text, start, end in places]
    return rng.sample(sentences, min(len(sentences), count))
