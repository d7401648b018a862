import numpy as np
import pytest

from reviewstream.models.evaluation import Scorer, score
from reviewstream.schemas.analysis import POLARITIES, Analysis, Aspect, Probabilities, Sentiment
from reviewstream.schemas.files import Example, GoldAspect


def analysis(*chances, aspects=()):
    label = POLARITIES[np.argmax(chances)]
    return Analysis("ok", Sentiment(label, 0, False, Probabilities(*chances)), list(aspects), [])


def aspect_scores(text, annotated, found):
    def place(term):
        return text.index(term), text.index(term) + len(term)

    gold = [GoldAspect(start=place(t)[0], end=place(t)[1], polarity=p) for t, p in annotated]
    aspects = [Aspect(t, *place(t), t, None, p, 1, None, False) for t, p in found]
    return score([Example(text, aspects=gold)], [analysis(0, 1, 0, aspects=aspects)]).aspects


def random_rows(count):
    rng = np.random.default_rng(0)
    chances = rng.multinomial(20, [1 / 3] * 3, count) / 20 + [3e-4, 0, -3e-4]  # Many ties.
    truth = [rng.choice(3, p=row.clip(0) / row.clip(0).sum()) for row in chances]
    examples = [Example(f"text {n}", POLARITIES[label]) for n, label in enumerate(truth)]
    return truth, chances, examples, [analysis(*row) for row in chances.tolist()]


@pytest.mark.needs("sklearn")
def test_figures_agree_with_scikit_learn():
    from sklearn import metrics

    truth, chances, examples, analyses = random_rows(500)
    found = score(examples, analyses).sentiment

    given = chances.argmax(1)
    expected = metrics.precision_recall_fscore_support(truth, given, average="macro")[:3]
    assert (found.precision, found.recall, found.f1) == pytest.approx(expected)
    assert found.accuracy == pytest.approx(metrics.accuracy_score(truth, given))
    assert found.auc == pytest.approx(metrics.roc_auc_score(truth, chances, multi_class="ovr"))
    confusion = [list(row.values()) for row in found.confusion.values()]
    assert confusion == metrics.confusion_matrix(truth, given).tolist()


def test_batches_give_the_scores_of_the_whole():
    _, _, examples, analyses = random_rows(200)
    scorer = Scorer()
    for first in range(0, 200, 7):
        scorer.add(examples[first : first + 7], analyses[first : first + 7])
    assert scorer.scores() == score(examples, analyses)


def test_calibration_error_weighs_each_bin_by_its_rows():
    labels = ["positive"] * 2 + ["neutral"] * 2 + ["negative"]
    analyses = [analysis(0.05, 0.05, 0.9)] * 4 + [analysis(0.6, 0.2, 0.2)]
    found = score([Example("x", label) for label in labels], analyses).sentiment
    assert found.calibration_error == pytest.approx(0.8 * (0.9 - 0.5) + 0.2 * (1 - 0.6))


def test_a_file_with_no_neutral_is_a_choice_of_two():
    examples = [Example("a", "positive"), Example("b", "negative"), Example("c", "negative")]
    analyses = [analysis(0.1, 0.6, 0.3), analysis(0.7, 0.2, 0.1), analysis(0.02, 0.9, 0.08)]
    scores = score(examples, analyses)

    assert scores.sentiment.confusion == {
        "negative": {"negative": 1, "positive": 1},
        "positive": {"negative": 0, "positive": 1},
    }
    assert scores.sentiment.forced_rows == 2
    (mistake,) = scores.mistakes
    assert (mistake.text, mistake.given) == ("c", "positive")
    assert mistake.confidence == pytest.approx(0.8)


def test_one_label_has_no_auc_and_unscored_rows_are_counted_apart():
    examples = [Example("a", "positive"), Example("", "positive"), Example("no label")]
    analyses = [analysis(0, 0, 1), Analysis("empty", None, [], []), analysis(1, 0, 0)]
    scores = score(examples, analyses)
    assert (scores.sentiment.rows, scores.sentiment.accuracy, scores.sentiment.auc) == (1, 1, None)
    assert (scores.unscored_rows, scores.aspects) == (1, None)


def test_spans_must_be_exact_but_for_a_determiner():
    found = aspect_scores(
        "The room, battery life, staff and menu",
        [("The room", "positive"), ("battery life", "negative"), ("staff", "neutral")],
        [("room", "positive"), ("battery", "negative"), ("staff", "negative"), ("menu", "neutral")],
    )
    assert (found.terms.precision, found.terms.recall) == (2 / 4, 2 / 3)
    assert found.terms_with_polarity.f1 == pytest.approx(2 / 7)


def test_neutral_terms_are_free_where_none_is_marked_and_conflicts_have_no_polarity():
    found = aspect_scores(
        "food, wine, menu",
        [("food", "positive"), ("wine", "conflict")],
        [("food", "positive"), ("wine", "negative"), ("menu", "neutral")],
    )
    assert (found.terms.f1, found.terms_with_polarity.f1, found.opinions_only) == (1, 1, True)
