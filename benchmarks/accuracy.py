"""Our models beside the peers, on the same test rows.

Run as `python -m benchmarks.accuracy DATA [SCORER ...]`.
"""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Final

import click
from msgspec.structs import replace

from benchmarks.data import WORK, examples_of
from benchmarks.peers.distilbert import DistilBert, exported
from benchmarks.tables import percent, print_table
from reviewstream.models import Analyzer
from reviewstream.models.evaluation import score
from reviewstream.schemas.analysis import Analysis, Aspect, Probabilities, Sentiment
from reviewstream.schemas.files import Example, GoldAspect

Analyse = Callable[[list[str]], list[Analysis]]

_BLITZER = tuple(f"blitzer_{domain}" for domain in ("books", "dvd", "electronics", "kitchen"))
# Each row's sets and its measure: accuracy between two labels, mean recall of three, or the F1 of
# exact spans alone (terms), with their polarity (aspects), or without neutral ones (opinions).
ROWS: Final = {
    "tweeteval": (("tweeteval",), "recall"),
    "sentiment140": (("sentiment140",), "accuracy"),
    "sts_gold": (("sts_gold",), "accuracy"),
    "amazon": (("zhang_amazon_polarity", "zhang_amazon_full"), "accuracy"),
    "blitzer": (_BLITZER, "accuracy"),
    "apps": (("google_play",), "accuracy"),
    "movie_sentences": (("sentence_polarity",), "accuracy"),
    "hard_sentences": (("dynasent_r2",), "recall"),
    "restaurant_terms": (("semeval14_restaurants",), "terms"),
    "restaurant_aspects": (("semeval14_restaurants",), "aspects"),
    "laptop_terms": (("semeval14_laptops",), "terms"),
    "laptop_aspects": (("semeval14_laptops",), "aspects"),
    "mams_aspects": (("mams_atsa",), "aspects"),
    "semeval16_opinions": (("semeval16_restaurants",), "opinions"),
    "grocery_opinions": (("dmaste_grocery",), "opinions"),
}
_TIMED_ROWS: Final = ("tweeteval", "amazon")


def analysis_of(chances: Sequence[float], aspects: Sequence[Aspect] = ()) -> Analysis:
    """What a scorer gives, from its chances of negative, neutral and positive."""
    return Analysis("ok", Sentiment("neutral", 0, False, Probabilities(*chances)), [*aspects], [])


def _ours(model: str, aspects: str) -> Callable[[Path, Path], Analyse]:
    return lambda *_: Analyzer(model, aspects).analyze_batch


def _distilbert(_: Path, work: Path) -> Analyse:
    model = DistilBert(exported(work))
    return lambda texts: [analysis_of((1 - p, 0, p)) for p in model.positive_chances(texts)]


def _teacher(data: Path, work: Path) -> Analyse:
    from benchmarks.peers.teacher import Roberta

    model = Roberta(data, work)
    return lambda texts: [analysis_of(*found) for found in model.read(texts)]


# Each takes the data and work folders, and gives a function from texts to their analyses.
SCORERS: Final[dict[str, Callable[[Path, Path], Analyse]]] = {
    "lstm": _ours("lstm", "tagger"),
    "dffnn": _ours("dffnn", "none"),
    "ivader": _ours("ivader", "none"),
    "vader": _ours("vader", "none"),
    "rules": _ours("lstm", "rules"),
    "distilbert": _distilbert,
    "teacher": _teacher,
}


def sample(data: Path, row: str, most: int) -> list[Example]:
    """The same seeded rows for every scorer."""
    sets, measure = ROWS[row]
    examples = examples_of(data, sets, ["test"])
    if measure == "accuracy":
        examples = [one for one in examples if one.label != "neutral"]
    if measure == "opinions":
        examples = [replace(one, aspects=_opinions(one)) for one in examples]
    return random.Random(0).sample(examples, min(most, len(examples)))


def figure(row: str, examples: list[Example], analyse: Analyse) -> float:
    """A text that a model declines to score counts as neutral."""
    found = analyse([one.text for one in examples])
    scores = score(examples, [one if one.sentiment else analysis_of((0, 1, 0)) for one in found])
    measure = ROWS[row][1]
    if scores.sentiment:
        return scores.sentiment.recall if measure == "recall" else scores.sentiment.accuracy
    assert scores.aspects
    return (scores.aspects.terms if measure == "terms" else scores.aspects.terms_with_polarity).f1


def _texts_a_second(analyse: Analyse, texts: list[str]) -> float:
    started = time.process_time()
    analyse(texts)
    return len(texts) / (time.process_time() - started)


def _opinions(example: Example) -> list[GoldAspect]:
    return [one for one in example.aspects or () if one.polarity in ("negative", "positive")]


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice(list(SCORERS)))
@click.option("--rows", default=500, show_default=True, help="The most rows from a set.")
@click.option("--work", type=Path, default=WORK, show_default=True)
def main(data: Path, names: tuple[str, ...], rows: int, work: Path) -> None:
    """Score models on samples of the test sets in DATA. With no names, score them all."""
    scorers = {name: SCORERS[name](data, work) for name in names or SCORERS}
    finds_aspects = {name: bool(one(["Great food"])[0].aspects) for name, one in scorers.items()}

    def line(row: str) -> list[object]:
        examples = sample(data, row, rows)
        cells = [
            percent(figure(row, examples, analyse))
            if examples[0].label or finds_aspects[name]
            else ""
            for name, analyse in scorers.items()
        ]
        return [row, len(examples), *cells]

    def speed(row: str) -> list[object]:
        texts = [one.text for one in sample(data, row, rows)]
        return [
            row,
            len(texts),
            *(f"{_texts_a_second(one, texts):,.0f}" for one in scorers.values()),
        ]

    print_table("Accuracy", ["Row", "Texts", *scorers], map(line, ROWS))
    print_table("Texts a CPU second", ["Row", "Texts", *scorers], map(speed, _TIMED_ROWS))


if __name__ == "__main__":
    main()
