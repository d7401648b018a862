"""Scores a model's analyses against labelled examples."""

from reviewstream.models.evaluation.scorer import Scorer, Scores, score

__all__ = ["Scorer", "Scores", "score"]
