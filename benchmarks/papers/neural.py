"""The ablations of HFV + LSTM (Kaur and Sharma) and DNN-WSA (Hajek, Barushka and Munk).

Each variant is a `Design` for the one network and trainer, and learns from gold labels only.
"""

import gzip
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import spacy
import torch
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from benchmarks.tables import percent, print_table
from reviewstream.models.bundle import Design
from reviewstream.models.evaluation.sentiment import sentiment_scores
from reviewstream.models.features.cooccurrence import CategoryWeights, items_of
from reviewstream.models.features.hybrid import FeatureStage
from reviewstream.models.features.phrases import keys_of, rows_of
from reviewstream.models.training.course import Course
from reviewstream.models.training.default.corpus import Corpus
from reviewstream.models.training.default.groundwork import Groundwork
from reviewstream.models.training.features import fit_category_weights, fit_ngrams
from reviewstream.models.training.lessons import Lesson, certain
from reviewstream.models.training.network import Network
from reviewstream.models.training.trainer import Schedule, train

HFV_VARIANTS = {
    "Neither": (),
    "Review features": ("ngrams", "emoticons"),
    "Aspect features": ("categories",),
    "Both": ("ngrams", "emoticons", "categories"),
}
WSA_VARIANTS = {
    "Lexicons": ("lexicons",),
    "N-grams": ("ngrams",),
    "Vectors": ("vectors",),
    "All": ("lexicons", "ngrams", "vectors"),
}
# The restaurant set is so small that one run says little.
SEEDS = 3
WSA_NGRAMS = (600, 330, 70)


def run(data: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    ground = Groundwork(Corpus(data), work, seed=0)
    hfv_ablation(ground)
    relations(ground)
    wsa_ablation(ground)


def hfv_ablation(ground: Groundwork) -> None:
    corpus, rng = ground.corpus, random.Random(0)
    tweets = rng.sample(corpus.lessons("sentiment140"), 30_000)
    tweet_tests = [corpus.lessons(name, "test") for name in ("sentiment140", "sts_gold")]
    sentences = [restaurant_sentences(corpus, split) for split in ("train", "test")]
    rows = []
    for name, blocks in HFV_VARIANTS.items():
        design = Design(blocks, 2, (32, 32), (62,))
        few = Schedule(passes=6, batch_tokens=1_000, rate=5e-3)
        runs = [
            fit(
                ground,
                ground.features,
                design,
                replace(few, seed=seed),
                sentences[0],
                sentences[1:],
            )
            for seed in range(SEEDS)
        ]
        many = Schedule(passes=2, batch_tokens=2_000, rate=5e-3)
        on_tweets = fit(ground, ground.features, design, many, tweets, tweet_tests)
        cells = [[(s.accuracy, s.f1) for (s,) in runs], *([(s.accuracy, s.f1)] for s in on_tweets)]
        rows.append([name, *(" / ".join(map(percent, np.mean(cell, axis=0))) for cell in cells)])
    print_table(
        "HFV + LSTM",
        ["Accuracy / F1", "SemEval-2014 restaurants", "Sentiment140", "STS-Gold"],
        rows,
    )


def relations(ground: Groundwork) -> None:
    """How well the largest weight ranks sentences by SemEval's own five categories."""
    vocabulary = ground.tokenizer.vocabulary
    parser = spacy.load("en_core_web_sm", exclude=["ner"])
    splits = [restaurant_rows(ground.corpus, split) for split in ("train", "test")]
    names = sorted({c["category"] for row in splits[0] for c in row["categories"]})
    items, truths = [], []
    for rows in splits:
        texts = [row["text"] for row in rows]
        keys, owners = items_of(ground.tokenizer.tokenize(texts), vocabulary)
        is_lemma = rows_of(keys)[:, 1] == 0
        arcs = np.array(
            [
                (number, *(vocabulary.nearest_row(t.lemma_.lower()) for t in (word.head, word)))
                for number, document in enumerate(parser.pipe(texts))
                for word in document
                if word.is_alpha and word.dep_ != "ROOT"
            ]
        )
        lemmas = keys[is_lemma], owners[is_lemma]
        parsed = np.append(lemmas[0], keys_of(arcs.T[1:])), np.append(lemmas[1], arcs[:, 0])
        items.append({"None": lemmas, "Tag pairs": (keys, owners), "spaCy's parser": parsed})
        found = [{c["category"] for c in row["categories"]} for row in rows]
        truths.append(np.array([[name in own for name in names] for own in found]))
    table = []
    for kind, learnt in items[0].items():
        weights = CategoryWeights(names, *fit_category_weights(*learnt, truths[0]))
        largest = weights.transform(*items[1][kind], len(truths[1]))
        table.append([kind, f"{100 * average_precision_score(truths[1], largest):.1f}"])
    print_table(
        "Word pairs against a parser", ["Relations beside lemmas", "Mean average precision"], table
    )


def wsa_ablation(ground: Groundwork) -> None:
    names = ("zhang_amazon_polarity", "zhang_amazon_full")
    lessons = [lesson for name in names for lesson in ground.corpus.lessons(name)]
    labels = labels_of(lessons)
    accuracies: dict[str, list[float]] = {}
    for learnt, held in StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels):
        own, others = [lessons[i] for i in learnt], [lessons[i] for i in held]
        keys, idf = fit_ngrams([lesson.text for lesson in own], ground.tokenizer, WSA_NGRAMS)
        arrays = {**ground.feature_arrays, "ngram_keys": keys, "ngram_idf": idf}
        stage = FeatureStage(ground.tokenizer.vocabulary, arrays)
        tokens = ground.tokenizer.tokenize([lesson.text for lesson in lessons])
        weights, columns, bounds = stage.tfidf.transform(tokens, 3)
        tfidf = csr_array((weights, columns.astype(np.int32), bounds.astype(np.int32)))
        for name, peer in (("Naive Bayes", MultinomialNB()), ("Linear SVM", LinearSVC(C=0.3))):
            peer.fit(tfidf[learnt], labels[learnt])
            accuracies.setdefault(name, []).append(peer.score(tfidf[held], labels[held]))
        for name, blocks in WSA_VARIANTS.items():
            schedule = Schedule(passes=5, batch_tokens=8_000, rate=1e-2, ngram_rate=1e-2)
            (scores,) = fit(ground, stage, Design(blocks, 3, (32, 16)), schedule, own, [others])
            accuracies.setdefault(f"DNN: {name}", []).append(scores.accuracy)
    rows = [[n, f"{100 * np.mean(a):.1f} ± {100 * np.std(a):.1f}"] for n, a in accuracies.items()]
    print_table("DNN-WSA", [f"Five folds of {len(lessons):,} Amazon reviews", "Accuracy"], rows)


def fit(ground, stage, design, schedule, lessons, tests):
    """Trains one variant, with skip-grams as its only knowledge of words, and scores each test."""
    torch.manual_seed(schedule.seed)
    course = Course(lessons, ground.tokenizer, stage, design)
    vectors = torch.from_numpy(ground.skip_grams)
    network = Network(design, stage, course.dense.shape[1], vectors, vectors)
    train(network, course, schedule)
    scores = []
    for test in tests:
        asked = Course(test, ground.tokenizer, stage, design)
        readable = np.flatnonzero(asked.sizes)
        with torch.no_grad():
            chances = network(asked.batch(readable))[0].softmax(1).numpy()
        scores.append(sentiment_scores(labels_of(test)[readable], chances))
    return scores


def labels_of(lessons: Sequence[Lesson]) -> np.ndarray:
    return np.argmax([lesson.sentiment for lesson in lessons], axis=1)


def restaurant_rows(corpus: Corpus, split: str) -> list[dict]:
    """With their sentence-level categories, which the product's reader has no use for."""
    path = corpus.folder / "aspects" / f"semeval14_restaurants.{split}.jsonl.gz"
    return msgspec.json.Decoder().decode_lines(gzip.decompress(path.read_bytes()))


def restaurant_sentences(corpus: Corpus, split: str) -> list[Lesson]:
    """The sentences whose categories agree on one polarity."""
    lessons = []
    for row in restaurant_rows(corpus, split):
        polarities = {category["polarity"] for category in row["categories"]}
        if len(polarities) == 1 and polarities != {"conflict"}:
            lessons.append(Lesson(row["text"], certain(polarities.pop())))
    return lessons
