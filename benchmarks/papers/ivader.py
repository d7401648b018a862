"""IVADER (Barik and Misra) on the paper's data: Blitzer's four domains, and sentence polarity."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Final

import numpy as np

from benchmarks.data import examples_of
from benchmarks.tables import percent, print_table
from reviewstream.models.arrays import Floats
from reviewstream.models.bundle import Bundle
from reviewstream.models.choices import Classifier, choose_classifier
from reviewstream.models.evaluation.sentiment import sentiment_scores
from reviewstream.models.ivader.building import DEFAULT_RECIPE, LexiconBuilder, vader_seeds
from reviewstream.models.ivader.classifier import IvaderClassifier
from reviewstream.models.ivader.files import STRONGEST, Lexicon
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.text.tokens import Tokens
from reviewstream.schemas.analysis import POLARITIES
from reviewstream.schemas.files import Example

_DOMAINS: Final = ("books", "dvd", "electronics", "kitchen")
_SETS: Final = tuple(f"blitzer_{domain}" for domain in _DOMAINS)
_MEASURES: Final = ("Accuracy", "Precision", "Recall", "F1", "Specificity")
_CLAIM: Final = ("98.64", "97", "94", "92", "96")
_SIZES: Final = (250, 500, 750, 2500, 5000)


class _WithoutRules(IvaderClassifier):
    def rule_factors(self, tokens: Tokens) -> Floats:
        return np.ones(len(tokens))


class _Lab:
    """Its lexicons start from VADER's alone: the shipped ones have seen these reviews."""

    def __init__(self) -> None:
        self.reader = Reader(Bundle())
        self.builder = LexiconBuilder(self.reader, vader_seeds(self.reader))

    def lexicons(self, rows: list[Example], **changes: float) -> dict[str, Lexicon]:
        recipe = replace(DEFAULT_RECIPE, **changes)
        return {d: self.builder.lexicon(c, recipe) for d, c in self.builder.count(rows).items()}

    def model(self, lexicons: dict[str, Lexicon]) -> Classifier:
        return IvaderClassifier(self.reader.vocabulary, [lexicons])

    def figures(self, model: Classifier, rows: list[Example], domains: bool = True) -> list[str]:
        texts, names = [one.text for one in rows], [one.domain for one in rows]
        chances = model.probabilities(Reading(self.reader, texts, names if domains else None))
        scores = sentiment_scores(np.array([POLARITIES.index(one.label) for one in rows]), chances)
        positive, negative = scores.labels["positive"], scores.labels["negative"]
        shares = (
            scores.accuracy,
            positive.precision,
            positive.recall,
            positive.f1,
            negative.recall,
        )
        return [*map(percent, shares)]


def run(data: Path, work: Path) -> None:
    lab = _Lab()
    learnt, held = _seventy_thirty(data)
    header = ["", *_MEASURES]
    print_table("IVADER: the paper's 70/30 split", header, _claims(lab, data, learnt, held))
    print_table("IVADER: ablations on that split", header, _ablations(lab, learnt, held))
    print_table("IVADER: by sample size", ["Reviews a domain", *_MEASURES], _sizes(lab, data))

    tests, shipped = (
        examples_of(data, _SETS, ["test"]),
        choose_classifier("ivader", lab.reader, None),
    )
    rows = (
        ["With `domain`", *lab.figures(shipped, tests)],
        ["Without", *lab.figures(shipped, tests, domains=False)],
        ["Plain VADER", *lab.figures(choose_classifier("vader", lab.reader, None), tests)],
    )
    print_table("IVADER: the shipped lexicons on Blitzer's test rows", header, rows)


def _seventy_thirty(data: Path) -> tuple[list[Example], list[Example]]:
    """The test rows fall in the 30%. The development rows tuned the recipe, and are left out."""
    learnt, held = [], []
    for name in _SETS:
        train, test = examples_of(data, [name], ["train"]), examples_of(data, [name], ["test"])
        random.Random(0).shuffle(train)
        cut = round(0.7 * (len(train) + len(test)))
        learnt += train[:cut]
        held += train[cut:] + test
    return learnt, held


def _claims(
    lab: _Lab, data: Path, learnt: list[Example], held: list[Example]
) -> Iterator[list[str]]:
    started = time.process_time()
    model = lab.model(lab.lexicons(learnt))
    seconds = (time.process_time() - started) / len(_DOMAINS)
    vader = choose_classifier("vader", lab.reader, None)
    yield ["The paper, built in 44 s", *_CLAIM]
    yield [f"Ours, built in {seconds:.1f} s a domain", *lab.figures(model, held)]
    for domain in _DOMAINS:
        yield [f"Ours, {domain}", *lab.figures(model, [x for x in held if x.domain == domain])]
    yield ["Plain VADER", *lab.figures(vader, held)]

    train, test = (examples_of(data, ["sentence_polarity"], [split]) for split in ("train", "test"))
    yield ["Ours, sentence polarity", *lab.figures(lab.model(lab.lexicons(train)), test)]
    yield ["Plain VADER, sentence polarity", *lab.figures(vader, test)]


def _ablations(lab: _Lab, learnt: list[Example], held: list[Example]) -> Iterator[list[str]]:
    def reweighted(weight: Callable[[float], float]) -> dict[str, Lexicon]:
        certainties = lab.lexicons(learnt, entropy_power=1, seed_part=0)
        return {
            domain: {w: float(np.sign(s) * weight(1 - abs(s) / STRONGEST)) for w, s in own.items()}
            for domain, own in certainties.items()
        }

    unseeded = LexiconBuilder(lab.reader, {})
    variants = {
        "Weight rises with entropy, as Eq. 9 prints": reweighted(lambda entropy: entropy),
        "Polarity alone": reweighted(lambda _: 1),
        "No WordNet selection": lab.lexicons(learnt, least_similarity=0),
        "No TF-IDF cut": lab.lexicons(learnt, most_terms=10**6),
        "No VADER seeds": {d: unseeded.lexicon(c) for d, c in unseeded.count(learnt).items()},
    }
    for name, lexicons in variants.items():
        yield [name, *lab.figures(lab.model(lexicons), held)]
    own = lab.lexicons(learnt)
    yield ["No VADER rules", *lab.figures(_WithoutRules(lab.reader.vocabulary, [own]), held)]
    swapped = dict(zip(_DOMAINS, (own[domain] for domain in reversed(_DOMAINS)), strict=True))
    yield ["Another domain's lexicon", *lab.figures(lab.model(swapped), held)]


def _sizes(lab: _Lab, data: Path) -> Iterator[list[str]]:
    pool, tests = (
        examples_of(data, [*_SETS, "blitzer_large"], ["train"]),
        examples_of(data, _SETS, ["test"]),
    )
    random.Random(0).shuffle(pool)
    domains = [[one for one in pool if one.domain == domain] for domain in _DOMAINS]
    for size in _SIZES:
        rows = [one for own in domains for one in own[:size]]
        yield [f"{len(rows) // len(domains):,}", *lab.figures(lab.model(lab.lexicons(rows)), tests)]
