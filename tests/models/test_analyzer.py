"""The shipped model, on made-up texts that it was not trained on."""

import html
import math
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from reviewstream.models import Analyzer
from reviewstream.schemas.analysis import CategoryOpinion, Span
from reviewstream.schemas.events import Polar, Review

TEXTS = [
    "Lovely screen, but the battery life is not good.",
    "I can't stand the new menu & the music's too loud 👎",
    "Our train leaves at 7:40 on Tuesday.",
    "The receptionist couldn't have been kinder ❤",
    "It's fine, I suppose 👍",
    "Wouldn't buy this kettle again. The lid broke in a week.",
]
REWRITES = {
    "upper case": str.upper,
    "lower case": str.lower,
    "curly apostrophes": lambda text: text.replace("'", "\u2019"),
    "skin tone": lambda text: text.replace("👍", "👍🏿").replace("👎", "👎🏻"),
    "variation selector": lambda text: text.replace("❤", "❤\ufe0f"),
    "entities": html.escape,
    "entities twice": lambda text: html.escape(html.escape(text)),
    "tags": lambda text: f"<p><b>{text}</b></p>",
    "link": lambda text: f"{text} https://shop.example/terrible-deal",
    "handle": lambda text: f"{text} @best_shop",
}


@pytest.fixture(scope="module")
def analyzer():
    return Analyzer()


def verdict(analysis):
    return analysis.sentiment, [(a.aspect, a.polarity, a.negated) for a in analysis.aspects]


def test_each_aspect_has_its_own_polarity_and_evidence(analyzer):
    analysis = analyzer.analyze(TEXTS[0])
    screen, battery = analysis.aspects
    assert (screen.term, screen.category, screen.polarity) == ("screen", "display", "positive")
    assert (screen.opinion, screen.negated) == (Span("Lovely", 0, 6), False)
    assert (battery.term, battery.start, battery.polarity) == ("battery life", 23, "negative")
    assert (battery.opinion, battery.negated) == (Span("good", 43, 47), True)
    assert analysis.sentiment.mixed


@pytest.mark.parametrize("model", ["lstm", "dffnn"])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Our train leaves at 7:40 on Tuesday.", "neutral"),
        (TEXTS[5], "negative"),
        ("Superb little radio, I use it every day.", "positive"),
        ("😡😡", "negative"),
        ("🥰", "positive"),
    ],
)
def test_plain_texts_get_their_label(model, text, label):
    sentiment = Analyzer(model, "none").analyze(text).sentiment
    assert (sentiment.label, sentiment.mixed) == (label, False)
    assert sum(astuple(sentiment.probabilities)) == pytest.approx(1, abs=1e-3)


def test_an_opinion_with_no_aspect_reaches_its_category(analyzer):
    analysis = analyzer.analyze("Honestly way too expensive.")
    assert (analysis.aspects, analysis.categories) == ([], [CategoryOpinion("price", "negative")])


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (" \n?!… ", "empty"),
        ("@shop https://shop.example <br>", "empty"),
        ("La batería no dura nada, muy mal producto", "unsupported_language"),
        ("Das Zimmer war sauber und ruhig", "unsupported_language"),
        ("Livraison rapide, merci", "unsupported_language"),
        ("aplikasi ini sangat bagus", "unsupported_language"),
        ("Отличный телефон", "unsupported_language"),
        ("这个手机很好用 iPhone", "unsupported_language"),
        ("The crème brûlée and the pico de gallo were très bon", "ok"),
        ("lol ngl dis slaps fr", "ok"),
        ("10/10", "ok"),
        ("👍", "ok"),
    ],
)
def test_only_english_is_scored(analyzer, text, status):
    analysis = analyzer.analyze(text)
    assert analysis.status == status
    assert (analysis.sentiment is None) == (status != "ok")


def test_a_complaint_after_five_thousand_words_is_found(analyzer):
    filler = "We took the ferry on Monday and then drove north to the next town. " * 360
    text = filler + "The mattress was horribly uncomfortable."
    analysis = analyzer.analyze(text)
    last = analysis.aspects[-1]
    assert (text[last.start : last.end], last.polarity) == ("mattress", "negative")
    assert analysis.sentiment.label == "negative"


@pytest.mark.parametrize("rewrite", REWRITES.values(), ids=REWRITES)
def test_spelling_leaves_the_result_alone(analyzer, rewrite):
    rewritten = [rewrite(text) for text in TEXTS]
    assert rewritten != TEXTS
    expected = map(verdict, analyzer.analyze_batch(TEXTS))
    assert list(map(verdict, analyzer.analyze_batch(rewritten))) == list(expected)


def test_batch_neighbours_leave_the_result_alone(analyzer):
    rng = random.Random(0)
    words = " ".join(TEXTS).split()
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 60))) for _ in range(300)]
    for text, together in zip(texts, analyzer.analyze_batch(texts), strict=True):
        alone = analyzer.analyze(text)
        assert verdict(alone)[1] == verdict(together)[1]
        if alone.sentiment:
            expected = pytest.approx(astuple(together.sentiment.probabilities), abs=2e-4)
            assert astuple(alone.sentiment.probabilities) == expected


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text(max_size=4) | st.sampled_from([*TEXTS, "&amp;", "İ", " "]), max_size=8))
def test_every_span_slices_back(analyzer, pieces):
    text = "".join(pieces)
    for aspect in analyzer.analyze_batch(["😀 first", text])[1].aspects:
        for span in filter(None, (aspect, aspect.opinion)):
            assert text[span.start : span.end] == span.term


def test_threads_may_share_an_analyzer():
    batches = [[f"{text} word{n}x{i}" for i, text in enumerate(TEXTS * 20)] for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(Analyzer().analyze_batch, batches))
    assert together == list(map(Analyzer().analyze_batch, batches))


def test_each_stage_has_an_event_for_each_review(analyzer):
    texts = ["The waiters weren't friendly :(", "", "Great price. " * 20_000, "x"]
    reviews = [Review(str(i), "cafe", text, datetime.now(UTC)) for i, text in enumerate(texts)]
    out = analyzer.process(reviews, ("preprocessed", "features", "sentiment"))
    for events in (out.preprocessed, out.features, out.classified):
        assert [event.id for event in events] == ["0", "1", "2", "3"]

    assert out.preprocessed[0].tokens == ["the", "waiters", "weren't", "friendly", ":("]
    assert out.preprocessed[0].lemmas[1] == "waiter"
    features = out.features[0]
    assert {"friendly", "the waiters"} <= set(features.tfidf.terms)
    assert math.hypot(*features.tfidf.weights) == pytest.approx(1, abs=0.01)
    assert features.lexicons["bing_liu"] == Polar(positive=0, negative=1)
    assert features.emoticons == Polar(positive=0, negative=1)
    assert max(features.categories, key=features.categories.get) == "service"
    assert out.features[1].tfidf.terms == []


def test_an_empty_batch_is_no_error(analyzer):
    assert analyzer.analyze_batch([]) == []
    assert analyzer.process([]).classified == []


def test_analysis_leaves_no_telemetry_behind(tmp_path):
    script = "from reviewstream.models import Analyzer; Analyzer()"
    subprocess.run([sys.executable, "-c", script], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
