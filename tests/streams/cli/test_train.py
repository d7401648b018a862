import json
import random

import pytest
from click.testing import CliRunner

from reviewstream.models import Analyzer
from reviewstream.streams.cli import main

pytestmark = pytest.mark.needs("torch")

THINGS = ["rope", "harness", "chalk", "helmet", "route", "crag", "gym", "shoe", "hold", "mat"]
WHENS = ["today", "this week", "lately", "for me", "overall", "so far", "again", "as ever"]
# Slang that the default model has never seen, with a meaning of the test's choosing.
SLANG = {"granite": 5, "plywood": 1}


def train(*arguments):
    return CliRunner().invoke(main, ["train", *map(str, arguments)])


def rated_file(path, slang=SLANG, rows=160):
    lines = [
        f"The {thing} is pure {word} {when};{stars}"
        for thing in THINGS
        for when in WHENS
        for word, stars in slang.items()
    ]
    path.write_text("\n".join(["Review;Stars", *random.Random(0).sample(lines, rows)]))
    return path


def test_learns_a_domains_words_from_stars_and_keeps_the_rest(tmp_path):
    result = train(rated_file(tmp_path / "rated.csv"), "--output", tmp_path / "model")
    assert result.exit_code == 0, result.output
    assert "128 rows, with 32 held out" in result.output
    assert all(word in result.stdout for word in ("before", "after"))

    def positive(model, text):
        return Analyzer(model).analyze(text).sentiment.probabilities.positive

    adapted = tmp_path / "model"
    good, bad = "My belay device is pure granite", "My belay device is pure plywood"
    gaps = [positive(model, good) - positive(model, bad) for model in ("lstm", adapted)]
    assert gaps[1] > gaps[0] + 0.2
    for other in ("Wonderful hotel", "Dreadful hotel"):
        assert positive(adapted, other) == pytest.approx(positive("lstm", other), abs=0.1)
    assert Analyzer(adapted).version in result.stdout
    assert "adapted" in (adapted / "MODEL_CARD.md").read_text()


def test_learns_aspect_spans(tmp_path):
    rows = [
        {
            "text": f"The grip on this {thing} is sticky {when}",
            "aspects": [{"term": "grip", "polarity": "positive"}],
        }
        for thing in THINGS
        for when in WHENS
    ]
    (tmp_path / "spans.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert train(tmp_path / "spans.jsonl", "-o", tmp_path / "model").exit_code == 0

    def terms(model):
        aspects = Analyzer(model).analyze("The grip on this rope is sticky now").aspects
        return [aspect.term for aspect in aspects if aspect.polarity == "positive"]

    assert terms(tmp_path / "model") == ["grip"] != terms("lstm")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 20}, "at least 50 different texts"),
        ({"slang": {"granite": 5, "marble": 4}}, "Every label is positive"),
        ({"slang": {"granite": 5, "marble": 3}}, "Every label is positive"),
    ],
)
def test_a_file_that_cannot_teach_says_why(tmp_path, options, message):
    result = train(rated_file(tmp_path / "rated.csv", **options), "-o", tmp_path / "model")
    assert result.exit_code == 1
    assert message in result.output
    assert not (tmp_path / "model").exists()


def test_writes_over_nothing(tmp_path):
    result = train(rated_file(tmp_path / "rated.csv"), "-o", tmp_path)
    assert result.exit_code == 1
    assert "already exists" in result.output


def test_a_folder_that_cannot_be_made_is_one_line(tmp_path):
    file = rated_file(tmp_path / "rated.csv")
    result = train(file, "-o", file / "model")
    assert result.exit_code == 1
    assert "Cannot write" in result.output
