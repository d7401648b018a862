"""The two shipped networks: their designs, their schedules, and the bundle that holds them."""

import random
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Final

import torch

from reviewstream.models.bundle import Bundle, Design, Thresholds, pack, write_bundle
from reviewstream.models.training.calibration import calibrate
from reviewstream.models.training.course import Course
from reviewstream.models.training.default.corpus import Corpus, balanced
from reviewstream.models.training.default.curriculum import (
    curriculum,
    finishing_curriculum,
    more_neutral,
)
from reviewstream.models.training.default.groundwork import Groundwork
from reviewstream.models.training.default.labelling import label_by_students
from reviewstream.models.training.lessons import Lesson
from reviewstream.models.training.network import Network
from reviewstream.models.training.storage import network_files
from reviewstream.models.training.trainer import Schedule, train

Curriculum = Callable[[Corpus, list[Lesson], int], list[Lesson]]

DESIGNS: Final = {
    "lstm": Design(("ngrams", "lexicons", "emoticons", "categories"), 2, (32, 32), (62, 62)),
    "dffnn": Design(("vectors", "ngrams", "lexicons", "emoticons"), 3, (32, 16)),
}
_FINISH = Schedule(passes=1, rate=1.5e-3, word_rate=5e-4, ngram_rate=5e-4)
_SCHEDULES = {
    "dffnn": Schedule(passes=2, batch_tokens=8_000, ngram_rate=4e-3),
    "first": Schedule(passes=4.5, rate=4e-3),
    "first-finish": replace(_FINISH, seed=1),
    "second": Schedule(passes=3.5, batch_tokens=6_000, rate=4e-3, seed=2),
    "second-finish": replace(_FINISH, passes=0.7, batch_tokens=6_000, seed=3),
}
_TAUGHT_SENTENCES = 170_000
# Chosen on the dev splits, those of the held-out domains among them.
_THRESHOLDS = Thresholds(term=0.36, confidence=0.4, opinion=0.4)
_CALIBRATION_ROWS = {
    "dynasent_r2": 720,
    "finegrained_sentences": 270,
    "sst": 300,
    "tweet_extraction": 600,
    "tweeteval": 930,
    "vader_amazon": 210,
}


def build_bundle(ground: Groundwork, folder: Path) -> Bundle:
    """Trains whatever the work folder lacks, and writes the bundle."""
    files = ground.kept("lstm", partial(_lstm, ground))
    files |= ground.kept("dffnn", partial(_dffnn, ground))
    return write_bundle(folder, files, DESIGNS, _THRESHOLDS)


def _lstm(ground: Groundwork) -> dict[str, bytes]:
    """The teacher is too slow for the whole pool, so a first student labels it for a second."""

    def lessons(of: Curriculum, taught: list[Lesson], step: str) -> list[Lesson]:
        return of(ground.corpus, taught, ground.seed + _SCHEDULES[step].seed) + ground.parsed[0]

    def student(name: str, network: Network) -> Bundle:
        files = _files(ground, "lstm", network)
        return write_bundle(ground.work / name, files, {"lstm": network.design}, _THRESHOLDS)

    taught = ground.taught(_TAUGHT_SENTENCES)
    network = _trained(ground, "first", DESIGNS["lstm"], lessons(curriculum, taught, "first"))
    finish = lessons(finishing_curriculum, list(map(more_neutral, taught)), "first-finish")
    first = student("first", _trained(ground, "first-finish", network, finish))

    taught = label_by_students([first], ground.pool)
    network = _trained(ground, "second", DESIGNS["lstm"], lessons(curriculum, taught, "second"))
    # Two students make different mistakes, so together they label better than either.
    taught = label_by_students([first, student("second", network)], ground.pool)
    finish = lessons(finishing_curriculum, taught, "second-finish")
    return _files(ground, "lstm", _trained(ground, "second-finish", network, finish))


def _dffnn(ground: Groundwork) -> dict[str, bytes]:
    lessons = curriculum(ground.corpus, ground.taught(_TAUGHT_SENTENCES), ground.seed)
    rated = [lesson for lesson in lessons if lesson.sentiment]
    return _files(ground, "dffnn", _trained(ground, "dffnn", DESIGNS["dffnn"], rated))


def _trained(
    ground: Groundwork, step: str, start: Design | Network, lessons: list[Lesson]
) -> Network:
    """From a design, it starts untrained but for what is already known of each word."""
    design = start if isinstance(start, Design) else start.design
    course = Course(lessons, ground.tokenizer, ground.features, design)
    if isinstance(start, Design):
        torch.manual_seed(ground.seed)
        words = torch.from_numpy(ground.word_priors), torch.from_numpy(ground.skip_grams)
        start = Network(design, ground.features, course.dense.shape[1], *words)
    schedule = replace(_SCHEDULES[step], seed=ground.seed + _SCHEDULES[step].seed)
    train(start, course, schedule, ground.work / f"{step}.pt")
    return start


def _files(ground: Groundwork, name: str, network: Network) -> dict[str, bytes]:
    """A calibrated copy of the network, with all that it needs to be served."""
    network = deepcopy(network)
    calibrate(network, Course(_held_out(ground), ground.tokenizer, ground.features, network.design))
    return network_files(name, network) | {
        "vocabulary.json": ground.tokenizer.vocabulary.encode(),
        "features.npz": pack(ground.feature_arrays),
    }


def _held_out(ground: Groundwork) -> list[Lesson]:
    rng = random.Random(ground.seed)
    return [
        lesson
        for name, rows in _CALIBRATION_ROWS.items()
        for lesson in balanced(ground.corpus.lessons(name, "dev"), rows, rng)
    ]
