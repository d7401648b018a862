"""Rebuilds the shipped IVADER lexicons and frequent words from the public training sets.

Run as `python -m reviewstream.models.word_lists DATA`.
"""

import random
from collections import defaultdict
from pathlib import Path
from typing import Final

import click

from reviewstream.models.bundle import Bundle
from reviewstream.models.ivader.building import Counts, LexiconBuilder, Recipe, vader_seeds
from reviewstream.models.ivader.files import GENERAL, SHIPPED_LEXICONS, write_lexicon
from reviewstream.models.ivader.wordnet import write_word_list
from reviewstream.models.reading import Reader
from reviewstream.models.rules.frequency import SHIPPED_FREQUENT, frequent_lemmas
from reviewstream.schemas.files import Example, read_examples
from reviewstream.schemas.settings import Settings

_SETS: Final = (
    *("amazon24", "blitzer_books", "blitzer_dvd", "blitzer_electronics", "blitzer_kitchen"),
    *("blitzer_large", "cebab", "google_play", "sentence_polarity", "tweeteval"),
    *("zhang_amazon_polarity", "zomato_restaurants"),
)
# Each shipped domain, with the starts of the data sets' own names for it.
_DOMAINS: Final = {
    "apps": ("app",),
    "beauty": ("beauty", "health"),
    "books": ("books", "kindle"),
    "clothing": ("clothing",),
    "dvd": ("dvd", "video", "movies_and_tv", "amazon_instant_video"),
    "electronics": ("electronics", "cell_phones"),
    "games": ("video_games", "toys"),
    "grocery": ("grocery",),
    "kitchen": ("kitchen", "home"),
    "movies": ("movies",),
    "music": ("cds", "digital_music"),
    "restaurants": ("restaurants",),
    "twitter": ("twitter",),
}
_MOST_ROWS_A_SET: Final = 60_000
_GENERAL_RECIPE: Final = Recipe(most_terms=15_000)
_ASPECT_SETS: Final = (
    *("dmaste_fashion", "dmaste_home", "mams_atsa", "memd_hotels", "memd_restaurants"),
    *("oats_food", "oats_hotels", "opener_hotels", "semeval14_laptops", "semeval14_restaurants"),
)


def rebuild_word_lists(data: Path, wordnet: Path = Path("/usr/share/wordnet")) -> None:
    """Needs the default bundle, for its tokenizer, and the files of WordNet 3.0."""
    write_word_list(wordnet)
    reader = Reader(Bundle())
    examples = rated_reviews(data)
    seeds = vader_seeds(reader)
    builder = LexiconBuilder(reader, seeds)
    domains = builder.count(examples)
    general = seeds | builder.lexicon(sum(domains.values(), Counts()), _GENERAL_RECIPE)
    builder = LexiconBuilder(reader, general)
    lexicons = {domain: builder.lexicon(domains[domain]) for domain in _DOMAINS}
    SHIPPED_LEXICONS.mkdir(exist_ok=True)
    for domain, lexicon in (lexicons | {GENERAL: general}).items():
        write_lexicon(SHIPPED_LEXICONS / f"{domain}.tsv", lexicon)

    # The paper counts words one product at a time; so a word need be frequent in one domain only.
    texts = defaultdict(list)
    for example in examples + [x for name in _ASPECT_SETS for x in _train(data / "aspects", name)]:
        texts[example.domain].append(example.text)
    frequent = {word for own in texts.values() for word in frequent_lemmas(own, reader.tokenizer)}
    SHIPPED_FREQUENT.write_text("\n".join([*sorted(frequent), ""]), "utf-8")


def rated_reviews(data: Path) -> list[Example]:
    """The training rows, each under its shipped domain or none."""
    rng = random.Random(0)
    starts = {start: domain for domain, own in _DOMAINS.items() for start in own}
    examples = []
    for name in _SETS:
        rows = _train(data / "sentiment", name)
        for example in rng.sample(rows, min(len(rows), _MOST_ROWS_A_SET)):
            fitting = [start for start in starts if (example.domain or "").startswith(start)]
            example.domain = starts[max(fitting, key=len)] if fitting else None
            examples.append(example)
    return examples


def _train(folder: Path, name: str) -> list[Example]:
    return list(read_examples(folder / f"{name}.train.jsonl.gz", Settings(), print))


@click.command()
@click.argument("data", type=Path)
@click.option("--wordnet", type=Path, default="/usr/share/wordnet", show_default=True)
def main(data: Path, wordnet: Path) -> None:
    """Rebuild the shipped word lists from the data folder DATA."""
    rebuild_word_lists(data, wordnet)


if __name__ == "__main__":
    main()
