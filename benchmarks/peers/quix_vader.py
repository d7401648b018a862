"""Quix Streams with VADER."""

import sys
from typing import Any

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.peers.quix import pipeline
from benchmarks.peers.verdicts import verdict


def main(brokers: str, prefix: str) -> None:
    vader = SentimentIntensityAnalyzer()

    def classify(review: dict[str, Any]) -> None:
        review["sentiment"] = verdict(vader.polarity_scores(review["text"])["compound"])

    app, reviews, output = pipeline(brokers, prefix)
    reviews.update(classify).to_topic(output)
    app.run()


if __name__ == "__main__":
    main(*sys.argv[1:])
