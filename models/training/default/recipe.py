"""The two shipped networks: their designs, their schedules, and the bundle that holds them."""

import random
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Final

import torch

from reviewstream.models.bundle import Bundle, Design, Thresholds, pack, write_bundle
from reviewstream.models.training.calibration import calibrate
from reviewstream.models.training.course import Course
from reviewstream.models.training.default.corpus import balanced
from reviewstream.models.training.default.curriculum import curriculum, finishing_curriculum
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
    "lstm": Schedule(passes=4.5, rate=4e-3),
    "dffnn": Schedule(passes=2, batch_tokens=8_000, ngram_rate=4e-3),
}
_FINISH = Schedule(passes=1, rate=1.5e-3, word_rate=5e-4, ngram_rate=5e-4)
_TAUGHT_SENTENCES = 170_000
# Chosen on the dev splits, those of the held-out domains among them.
_THRESHOLDS = Thresholds(term=0.42, confidence=0.38, opinion=0.4)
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
    files = {
        "vocabulary.json": ground.tokenizer.vocabulary.encode(),
        "features.npz": pack(ground.feature_arrays),
    }
    for name in DESIGNS:
        files |= ground.kept(name, partial(trained_files, ground, name))
    return write_bundle(folder, files, DESIGNS, _THRESHOLDS)


def trained_files(ground: Groundwork, name: str) -> dict[str, bytes]:
    """One network, trained and calibrated, as a bundle's files."""
    design = DESIGNS[name]
    lessons = curriculum(ground.corpus, ground.taught(_TAUGHT_SENTENCES), ground.seed)
    if design.lstm_sizes:
        lessons += ground.parsed[0]
    else:
        lessons = [lesson for lesson in lessons if lesson.sentiment]
    course = Course(lessons, ground.tokenizer, ground.features, design)
    network = new_network(ground, design, course)
    train(network, course, replace(_SCHEDULES[name], seed=ground.seed), ground.work / f"{name}.pt")
    if design.lstm_sizes:
        finish(ground, network)
    calibrate(network, Course(_held_out(ground), ground.tokenizer, ground.features, design))
    return network_files(name, network)


def finish(ground: Groundwork, network: Network) -> None:
    """A last, gentle pass that leans towards people's labels and away from the teacher's."""
    lessons = finishing_curriculum(ground.corpus, ground.taught(_TAUGHT_SENTENCES), ground.seed + 1)
    course = Course(lessons + ground.parsed[0], ground.tokenizer, ground.features, network.design)
    train(network, course, replace(_FINISH, seed=ground.seed + 1), ground.work / "finish.pt")


def new_network(ground: Groundwork, design: Design, course: Course) -> Network:
    """Untrained, but for what is already known of each word."""
    torch.manual_seed(ground.seed)
    priors, skip_grams = torch.from_numpy(ground.word_priors), torch.from_numpy(ground.skip_grams)
    return Network(design, ground.features, course.dense.shape[1], priors, skip_grams)


def _held_out(ground: Groundwork) -> list[Lesson]:
    rng = random.Random(ground.seed)
    return [
        lesson
        for name, rows in _CALIBRATION_ROWS.items()
        for lesson in balanced(ground.corpus.lessons(name, "dev"), rows, rng)
    ]
