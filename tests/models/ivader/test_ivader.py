import pytest

from reviewstream.models import Analyzer
from reviewstream.models.bundle import Bundle
from reviewstream.models.ivader.building import LexiconBuilder, Recipe
from reviewstream.models.ivader.classifier import IvaderClassifier
from reviewstream.models.ivader.files import domain_key, read_lexicons, write_lexicon
from reviewstream.models.reading import Reader, Reading
from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.files import Example


@pytest.fixture(scope="module")
def reader():
    return Reader(Bundle())


@pytest.fixture(scope="module")
def builder(reader):
    return LexiconBuilder(reader, {"rare": -2.0})


@pytest.fixture
def scores(reader):
    def scores(texts, *layers, domain=None):
        classifier = IvaderClassifier(reader.vocabulary, layers)
        chances = classifier.probabilities(Reading(reader, texts, [domain] * len(texts)))
        return (chances[:, 2] - chances[:, 0]).tolist()

    return scores


def reviews(domain, positive, negative):
    pairs = ((positive, "positive"), (negative, "negative"))
    return [Example(text, label, domain=domain) for texts, label in pairs for text in texts]


def test_a_word_takes_its_sign_from_its_domain(builder):
    domains = builder.count(
        reviews("Films", ["an unpredictable plot"] * 30, ["a dull plot"] * 30)
        + reviews("cars", ["steady steering"] * 30, ["unpredictable steering"] * 30)
    )
    films, cars = builder.lexicon(domains["films"]), builder.lexicon(domains["cars"])
    assert films["unpredictable"] > 1 > -1 > cars["unpredictable"]
    assert films["plot"] == 0


def test_forms_merge_and_names_stop_words_and_negated_uses_are_left_out(builder):
    rated = reviews(None, ["the Nokia never crashes"] * 20, ["it crashed", "crashes with"] * 10)
    lexicon = builder.lexicon(builder.count(rated)["general"])
    assert lexicon.keys() == {"crash", "never"}
    assert lexicon["crash"] < -1


def test_weight_falls_with_entropy_whichever_rating_is_commoner(builder):
    positive = ["superb decent screen"] * 300
    negative = ["decent awful screen"] * 10 + ["awful cracked screen"] * 20
    lexicon = builder.lexicon(builder.count(reviews(None, positive, negative))["general"])
    assert lexicon["superb"] > lexicon["decent"] > lexicon["screen"] == 0


def test_tfidf_keeps_the_telling_terms_and_a_rare_one_follows_its_seed(builder):
    rated = reviews(None, ["phone superb"] * 30 + ["phone rare"], ["phone awful"] * 30)
    counts = builder.count(rated)["general"]
    assert builder.lexicon(counts, Recipe(most_terms=2)).keys() == {"superb", "awful"}
    assert -2 < builder.lexicon(counts)["rare"] < -1


def test_vaders_rules(scores):
    texts = ["good", "very good", "slightly good", "not good", "good but bad", "bad but good"]
    texts += ["Very. Good", "Good. But it is red", "red"]
    plain, boosted, damped, negated, but_bad, but_good, *apart, unknown = scores(
        texts, {"general": {"good": 1.0, "bad": -1.0}}
    )
    assert boosted > plain > damped > 0 > negated > -plain
    assert but_good > 0 > but_bad
    assert apart == pytest.approx([plain, plain])
    assert unknown == 0


def test_the_domain_picks_the_lexicon_and_later_layers_override_single_words(scores):
    shipped = {"general": {"loud": -1.0, "crash": -1.0}, "hi_fi": {"loud": 1.0}}
    assert [s > 0 for s in scores(["loud", "crashes"], shipped, domain="Hi-Fi")] == [True, False]
    assert scores(["loud"], shipped, domain="tents")[0] < 0

    own = {"general": {"loud": 0.0, "crashes": 1.0}}
    loud, crashes, crashed = scores(["loud", "crashes", "crashed"], shipped, own, domain="hi_fi")
    assert crashes > loud == 0 > crashed


def test_a_users_file_changes_the_result_and_the_version(tmp_path):
    (tmp_path / "Skate parks.txt").write_text("sick 3\n")
    shipped, own = Analyzer("ivader", "none"), Analyzer("ivader", "none", lexicons=tmp_path)
    labels = [
        analyzer.analyze("The ramp is sick", domain).sentiment.label
        for analyzer, domain in ((own, "skate parks"), (own, None), (shipped, "skate parks"))
    ]
    assert labels == ["positive", "negative", "negative"]
    assert own.version != shipped.version


@pytest.mark.parametrize(
    "data",
    [
        "Word;Score;\r\nCafé;1,5;\r\n;;\r\nLAGGY;-2;\r\n".encode("utf-8-sig"),
        "café\t\t+1.5\tsee ticket 12\n\n# mine\nlaggy\t\u22122\n".encode("utf-16"),
        '"café","1.5"\n"laggy","-2.0"'.encode("cp1252"),
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "general.csv").write_bytes(data)
    assert read_lexicons(tmp_path) == {"general": {"café": 1.5, "laggy": -2}}


def test_what_is_written_is_read_back(tmp_path):
    lexicon = {"word": 0.25, "score": -1.0, "2": 0.5, ":)": 2.0, "😀": 2.0, "don't": -0.5}
    write_lexicon(tmp_path / "general.tsv", lexicon)
    assert read_lexicons(tmp_path) == {"general": lexicon}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("laggy", "one word and its score"),
        ("laggy awful", "one word and its score"),
        ("battery life 2", "one word and its score"),
        ("top-notch 2", "not read as one word"),
        ("laggy -25", "from -4 to 4"),
        ("# reviewstream lexicon, format 2", "Upgrade"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    (tmp_path / "apps.tsv").write_text(f"good 1\n{line}\n")
    with pytest.raises(ReviewstreamError, match=f"apps.tsv: line 2: .*{cause}"):
        read_lexicons(tmp_path)


@pytest.mark.parametrize("between", [0, 5 << 20])
def test_a_file_in_two_encodings_is_named(tmp_path, between):
    notes = (b"#" * 1023 + b"\n") * (between >> 10)
    data = "café 1\n".encode() + notes + "naïve -1\n".encode("cp1252")
    (tmp_path / "apps.tsv").write_bytes(data)
    with pytest.raises(ReviewstreamError, match=r"apps\.tsv .*Save it as UTF-8"):
        read_lexicons(tmp_path)


def test_a_missing_folder_is_refused_and_a_domain_is_never_a_path(tmp_path):
    with pytest.raises(ReviewstreamError, match="not a folder of lexicons"):
        read_lexicons(tmp_path / "absent")
    assert domain_key("../Video games") == "video_games"
