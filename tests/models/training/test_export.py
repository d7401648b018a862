"""The ONNX graphs against the torch networks that they are written from."""

import random

import numpy as np
import pytest

from reviewstream.models.arrays import softmax
from reviewstream.models.bundle import Bundle, Design, write_bundle
from reviewstream.models.classifiers.neural import NeuralClassifier
from reviewstream.models.heads import POLARITY, TERM
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.training.lessons import Lesson, certain

pytestmark = pytest.mark.needs("torch")

WORDS = "the soup was cold . but our waiter is not rude ! lovely view , awful wifi :) xqzt"


@pytest.fixture(scope="module")
def reader():
    return Reader(Bundle())


@pytest.fixture(scope="module")
def lessons():
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS.split(), k=rng.randint(1, 50))) for _ in range(80)]
    return [Lesson(t, certain("negative" if "awful" in t else "positive"), terms=[]) for t in texts]


def course_of(lessons, reader, design):
    from reviewstream.models.training.course import Course

    return Course(lessons, reader.tokenizer, reader.features, design)


def in_torch(network, course):
    sentiment, tokens = network(course.batch(np.arange(len(course.sizes))))
    return sentiment.softmax(1).detach().numpy(), tokens


def exported(name, network, reader, folder):
    from reviewstream.models.training.storage import network_files

    base = reader.bundle
    files = {file: base.read(file) for file in ("vocabulary.json", "features.npz")}
    files |= network_files(name, network)
    return write_bundle(folder, files, {name: network.design}, base.manifest.thresholds)


def test_the_lstm_in_int8_follows_torch(reader, lessons, tmp_path):
    from reviewstream.models.training.storage import load_lstm

    network = load_lstm(reader)
    expected, token_logits = in_torch(network, course_of(lessons, reader, network.design))
    for bundle in (reader.bundle, exported("lstm", network, reader, tmp_path)):
        reading = Reading(Reader(bundle), [lesson.text for lesson in lessons])
        errors = np.abs(NeuralClassifier(bundle, "lstm").probabilities(reading) - expected)
        assert errors.mean() < 0.015
        for head in (TERM, POLARITY):
            found = softmax(reading.encoding.logits[:, head], 1)
            assert np.abs(found - token_logits[:, head].softmax(1).detach().numpy()).mean() < 0.015


def test_the_shipped_word_vectors_are_not_stuck_at_their_limits(reader):
    from reviewstream.models.training.graphs import loaded_vectors

    vectors = loaded_vectors(reader.bundle.arrays("lstm/vectors.npz")["vectors"])
    assert (np.abs(vectors) == 1).mean() < 0.05


def feed_forward(reader, lessons):
    import torch

    from reviewstream.models.training.network import Network

    torch.manual_seed(0)
    design = Design(("vectors", "ngrams", "lexicons"), 3, (8, 4))
    course = course_of(lessons, reader, design)
    vectors = torch.randn(len(reader.vocabulary), 10)
    return Network(design, reader.features, course.dense.shape[1], skip_grams=vectors), course


def test_a_feed_forward_network_learns_and_exports(reader, lessons, tmp_path):
    from reviewstream.models.training.trainer import Schedule, train

    network, course = feed_forward(reader, lessons)
    train(network, course, Schedule(passes=20, batch_tokens=200, rate=0.01, ngram_rate=0.05))
    bundle = exported("dffnn", network, reader, tmp_path)
    reading = Reading(reader, [lesson.text for lesson in lessons])
    found = NeuralClassifier(bundle, "dffnn").probabilities(reading)
    np.testing.assert_allclose(found, in_torch(network, course)[0], atol=0.02)
    assert (found.argmax(1) == [np.argmax(x.sentiment) for x in lessons]).mean() > 0.95


def test_an_interrupted_run_resumes_to_the_same_weights(reader, lessons, tmp_path, monkeypatch):
    from reviewstream.models.training import trainer

    schedule = trainer.Schedule(passes=2, batch_tokens=200)
    whole, course = feed_forward(reader, lessons)
    trainer.train(whole, course, schedule)

    monkeypatch.setattr(trainer, "_CHECKPOINT_STEPS", 5)
    with monkeypatch.context() as patch:
        patch.setattr(trainer, "track", lambda steps, *_, **__: steps[:7])
        trainer.train(*feed_forward(reader, lessons), schedule, tmp_path / "run.pt")
    resumed, _ = feed_forward(reader, lessons)
    trainer.train(resumed, course, schedule, tmp_path / "run.pt")
    np.testing.assert_array_equal(in_torch(resumed, course)[0], in_torch(whole, course)[0])
