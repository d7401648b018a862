"""How well probabilities fit labels. Every figure is a share, from 0 to 1."""

from statistics import fmean

import numpy as np
from msgspec import Struct

from reviewstream.models.arrays import Floats, Ints, Mask, rounded
from reviewstream.models.evaluation.matches import Match, match_of
from reviewstream.models.heads import NEGATIVE, NEUTRAL, POSITIVE
from reviewstream.schemas.analysis import POLARITIES, Polarity

_CALIBRATION_BINS = 10
_ROC_POINTS = 101


class LabelScores(Match):
    """One label against the others. It has no AUC or curve when every row has that label."""

    auc: float | None
    # The share of the label's rows found, at even steps in the share of other rows let through.
    roc: list[float]


class Bin(Struct):
    """The rows on which a model is about equally sure."""

    rows: int
    confidence: float
    accuracy: float


class SentimentScores(Struct):
    """Precision, recall, F1 and AUC are means over the labels that the examples use."""

    rows: int
    accuracy: float
    precision: float
    recall: float
    f1: float
    auc: float | None
    calibration_error: float
    labels: dict[Polarity, LabelScores]
    # For each true label, how many rows were given each label.
    confusion: dict[Polarity, dict[Polarity, int]]
    calibration: list[Bin]
    # With no neutral example: the rows called neutral, and scored by their likelier side.
    forced_rows: int


def without_neutral(probabilities: Floats) -> Floats:
    """The chances of each side, given that a text takes one."""
    sides = (probabilities + 1e-9) * np.array([1, 0, 1])
    shares: Floats = sides / sides.sum(1, keepdims=True)
    return shares


def likeliest(probabilities: Floats) -> Ints:
    """Each row's label. An exact tie, as a lexicon gives for no known word, goes to the last."""
    labels: Ints = POSITIVE - probabilities[:, ::-1].argmax(1)
    return labels


def sentiment_scores(truth: Ints, probabilities: Floats) -> SentimentScores:
    """Examples with no neutral among them are scored as a choice between the other two."""
    choices, forced_rows = [NEGATIVE, NEUTRAL, POSITIVE], 0
    if NEUTRAL not in truth:
        choices.remove(NEUTRAL)
        forced_rows = int((likeliest(probabilities) == NEUTRAL).sum())
        probabilities = without_neutral(probabilities)
    given = likeliest(probabilities)
    confusion = np.bincount(3 * truth + given, minlength=9).reshape(3, 3).tolist()
    used = np.unique(truth).tolist()
    labels = [_label_scores(truth == k, given == k, probabilities[:, k]) for k in used]
    aucs = [label.auc for label in labels if label.auc is not None]
    bins = _bins(probabilities.max(1), given == truth)
    return SentimentScores(
        rows=len(truth),
        accuracy=float((given == truth).mean()),
        precision=fmean(label.precision for label in labels),
        recall=fmean(label.recall for label in labels),
        f1=fmean(label.f1 for label in labels),
        auc=fmean(aucs) if aucs else None,
        calibration_error=sum(b.rows * abs(b.accuracy - b.confidence) for b in bins) / len(truth),
        labels={POLARITIES[k]: label for k, label in zip(used, labels, strict=True)},
        confusion={POLARITIES[k]: {POLARITIES[j]: confusion[k][j] for j in choices} for k in used},
        calibration=bins,
        forced_rows=forced_rows,
    )


def _label_scores(is_true: Mask, is_given: Mask, chances: Floats) -> LabelScores:
    match = match_of(int((is_true & is_given).sum()), int(is_given.sum()), int(is_true.sum()))
    figures = (match.precision, match.recall, match.f1, match.support)
    if is_true.all():
        return LabelScores(*figures, None, [])
    # Rows with equal chances pass a threshold together.
    step = np.unique(-chances, return_inverse=True)[1]
    hits, false_alarms = (
        np.append(0, np.bincount(step, side).cumsum()) / side.sum() for side in (is_true, ~is_true)
    )
    curve = np.interp(np.linspace(0, 1, _ROC_POINTS), false_alarms, hits)
    return LabelScores(*figures, float(np.trapezoid(hits, false_alarms)), rounded(curve, 4))


def _bins(confidences: Floats, is_right: Mask) -> list[Bin]:
    places = np.minimum(confidences * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    members = (places == place for place in np.unique(places))
    return [
        Bin(int(own.sum()), float(confidences[own].mean()), float(is_right[own].mean()))
        for own in members
    ]
