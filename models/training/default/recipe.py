"""The two shipped networks: their designs, their schedules, and the bundle that holds them."""

import random
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Final, cast

import torch
from torch.optim.swa_utils import AveragedModel

from reviewstream.models.bundle import Bundle, Design, Thresholds, pack, write_bundle
from reviewstream.models.training.calibration import calibrate
from reviewstream.models.training.course import Course
from reviewstream.models.training.default.corpus import balanced
from reviewstream.models.training.default.curriculum import (
    curriculum,
    finishing_curriculum,
    more_neutral,
)
from reviewstream.models.training.default.groundwork import Groundwork
from reviewstream.models.training.lessons import Lesson
from reviewstream.models.training.network import Network
from reviewstream.models.training.storage import network_files
from reviewstream.models.training.trainer import Schedule, train

DESIGNS: Final = {
    "lstm": Design(("ngrams", "lexicons", "emoticons", "categories"), 2, (32, 32), (62, 62)),
    "dffnn": Design(("vectors", "ngrams", "lexicons", "emoticons"), 3, (32, 16)),
}
_SCHEDULES = {
    "dffnn": Schedule(passes=2, batch_tokens=8_000, ngram_rate=4e-3),
    "lstm": Schedule(passes=4.5, rate=4e-3),
    "finish": Schedule(passes=1, rate=1.5e-3, word_rate=5e-4, ngram_rate=5e-4, seed=1),
}
_TAUGHT_SENTENCES = 280_000
# Chosen on the dev splits, those of the held-out domains among them.
_THRESHOLDS = Thresholds(term=0.3, confidence=0.45, opinion=0.4)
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
    taught = list(map(more_neutral, ground.taught(_TAUGHT_SENTENCES)))
    syntax, _ = ground.parsed
    lessons = curriculum(ground.corpus, taught, ground.seed) + syntax
    network = _trained(ground, "lstm", DESIGNS["lstm"], lessons)
    # The mean of the weights before and after the finish scores higher than either.
    mean = AveragedModel(network)
    mean.update_parameters(network)
    lessons = finishing_curriculum(ground.corpus, taught, ground.seed + 1) + syntax
    mean.update_parameters(_trained(ground, "finish", network, lessons))
    return _files(ground, "lstm", cast(Network, mean.module))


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
