"""The sentiment that the peers add to a review."""

from typing import Any

_NEUTRAL_BAND = 0.05  # VADER's own advice.


def verdict(score: float) -> dict[str, Any]:
    """For a score from -1 to 1."""
    side = "positive" if score > 0 else "negative"
    return {"label": side if abs(score) >= _NEUTRAL_BAND else "neutral", "score": score}
