import pytest

from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.bundle import Bundle
from reviewstream.models.reading import Reader
from reviewstream.schemas.errors import ReviewstreamError

OWN = """
[synonyms]
saddle = ["Bike Seats"]
colour = ["color"]

[categories.ride]
terms = ["saddles", "screen"]
cues = ["Wobbly"]
"""


@pytest.fixture(scope="module")
def tokenizer():
    return Reader(Bundle()).tokenizer


@pytest.mark.parametrize(
    ("term", "aspect", "category"),
    [
        ("Batteries", "battery", "battery"),
        ("battery  LIFE", "battery life", "battery"),
        ("Wi-Fi", "wifi", "connectivity"),
        ("customer service", "customer service", "support"),
        ("room service", "room service", "service"),
        ("sound quality", "sound quality", "sound"),
        ("price of the pizza", "price of the pizza", "price"),
        ("glass", "glass", None),
        ("zorbles", "zorble", None),
    ],
)
def test_names_a_term(tokenizer, term, aspect, category):
    assert Taxonomy(tokenizer).name([term]) == [(aspect, category)]


@pytest.mark.parametrize(
    ("plural", "singular"),
    [
        ("chargers", "charger"),
        ("signals", "signal"),
        ("suites", "suite"),
        ("diaries", "diary"),
        ("remixes", "remix"),
        ("series", "series"),
        ("canvas", "canvas"),
        ("lens", "lens"),
    ],
)
def test_a_plural_is_counted_with_its_singular(tokenizer, plural, singular):
    assert [aspect for aspect, _ in Taxonomy(tokenizer).name([plural, singular])] == [singular] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_users_file_extends_and_overrides(tokenizer, tmp_path, encoding):
    path = tmp_path / "own.toml"
    path.write_text(OWN, encoding, newline="\r\n")
    taxonomy = Taxonomy(tokenizer, path)
    assert taxonomy.name(["bike seat", "screen", "pizza", "color", "colours"]) == [
        ("saddle", "ride"),
        ("screen", "ride"),
        ("pizza", "food"),
        ("colour", "design"),
        ("colour", "design"),
    ]
    assert taxonomy.cues["wobbly"] == "ride"


def test_a_users_file_can_replace(tokenizer, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text("replace = true\n" + OWN)
    assert Taxonomy(tokenizer, path).names == ["ride"]


def test_a_misspelt_key_is_named(tokenizer, tmp_path):
    path = tmp_path / "own.toml"
    path.write_text("[categories.ride]\nterm = ['saddle']")
    with pytest.raises(ReviewstreamError, match=r"own\.toml.*unknown field `term`"):
        Taxonomy(tokenizer, path)
