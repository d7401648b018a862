import re
import subprocess
import sys

import numpy as np
import pytest

from reviewstream.models import Analyzer
from reviewstream.models.aspects.evidence import aspects_of
from reviewstream.models.aspects.taxonomy import Taxonomy
from reviewstream.models.bundle import Bundle
from reviewstream.models.heads import TAGS
from reviewstream.models.reading import Reader, Reading
from reviewstream.models.rules.finder import RuleFinder
from reviewstream.models.rules.frequency import elbow
from reviewstream.models.rules.notation import parse
from reviewstream.models.rules.rulebook import load_rulebook
from reviewstream.models.rules.syntax import Syntax
from reviewstream.schemas.errors import ReviewstreamError

PLAIN = {
    **{"NN": "screen", "VB": "looks", "JJ": "red", "RB": "then", "IN": "in", "DT": "the"},
    **{"CC": "and", "TO": "to", "PRP": "we", "MD": "will"},
}


@pytest.fixture(scope="module")
def reader():
    return Reader(Bundle())


@pytest.fixture
def finder(reader, tmp_path):
    """Finds aspects in texts tagged by hand, as in "good/JJ Nokia/NNP". NNP marks a name."""

    def build(own_file=""):
        (tmp_path / "rules.toml").write_text(own_file)
        tags = []
        rules = RuleFinder(
            reader,
            load_rulebook(tmp_path / "rules.toml"),
            lambda _: Syntax(np.array([*map(TAGS.index, tags)], int), np.array(tags) == "NNP"),
        )

        def find(tagged):
            tags[:] = re.findall(r"/([A-Z]+)", tagged)
            reading = Reading(reader, [re.sub(r"/[A-Z]+", "", tagged)])
            assert len(reading.tokens) == len(tags)
            return aspects_of(reading.tokens, rules.find(reading), Taxonomy(reader.tokenizer))[0]

        return find

    return build


def terms(aspects):
    return [(aspect.term, aspect.polarity) for aspect in aspects]


def test_every_shipped_pattern_finds_something_that_no_earlier_one_takes(finder):
    find, rules = finder(), load_rulebook().rules
    assert len(rules) >= 41
    for name, rule in rules.items():
        words = []
        for slot in parse(rule.match):
            if slot.tags == {"ANY"}:
                words += ["we/PRP"] * 3
            elif slot.fewest:
                tag = min(slot.tags & PLAIN.keys(), default=None)
                plain = PLAIN[tag] if tag else min(slot.lemmas)
                word = "great" if slot.role == "opinion" and tag else plain
                words.append(f"{word}/{tag or ('VB' if word == 'be' else 'X')}")
        assert name in [aspect.rule for aspect in find(" ".join(words))], words


def test_each_aspect_has_its_own_opinion_negation_and_rule(finder):
    screen, battery = finder()(
        "Lovely/JJ screen/NN,/X but/CC the/DT battery/NN life/NN is/VB not/RB good/JJ"
    )
    assert (screen.term, screen.polarity, screen.rule) == ("screen", "positive", "adjective-noun")
    assert (battery.term, battery.polarity) == ("battery life", "negative")
    assert (battery.opinion.term, battery.negated) == ("good", True)


@pytest.mark.parametrize(
    ("tagged", "expected"),
    [
        ("app/NN crashes/VB", [("app", "negative")]),
        ("battery/NN problem/NN", [("battery", "negative")]),
        ("no/DT charger/NN", [("charger", "negative")]),
        ("sauce/NN was/VB too/RB sweet/JJ", [("sauce", "negative")]),
        ("sauce/NN was/VB not/RB too/RB bad/JJ", [("sauce", "positive")]),
        ("user/NN-/Xfriendly/JJ menu/NN", [("menu", "positive")]),
        ("great/JJ sound/NN and/CC picture/NN", [("sound", "positive"), ("picture", "positive")]),
        ("we/PRP had/VB soup/NN but/CC we/PRP were/VB happy/JJ", []),
        ("we/PRP had/VB soup/NN./X Great/JJ", []),
        ("great/JJ time/NN", []),
        ("", []),
    ],
)
def test_constructions(finder, tagged, expected):
    assert terms(finder()(tagged)) == expected


@pytest.mark.parametrize(
    ("pruning", "tagged"),
    [
        ("opinion", "red/JJ screen/NN"),
        ("frequency", "great/JJ astrolabe/NN"),
        ("names", "great/JJ Apple/NNP"),
    ],
)
def test_each_pruning_removes_its_kind_and_can_be_turned_off(finder, pruning, tagged):
    assert finder()(tagged) == []
    assert len(finder(f"[pruning]\n{pruning} = false")(tagged)) == 1


def test_words_that_are_frequent_in_the_users_own_reviews_are_kept(finder, tmp_path):
    rare = (f"word{number}" for number in range(50))
    (tmp_path / "mine.txt").write_text("Astrolabes again\n" * 20 + "astrolabe\n" + " ".join(rare))
    find = finder('[pruning]\nreviews = "mine.txt"')
    assert terms(find("great/JJ astrolabe/NN")) == [("astrolabe", "positive")]


def test_the_elbow_is_where_the_counts_level_off():
    assert elbow([900, 300, 90, 30, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1]) == 4


def test_a_users_patterns_come_first_and_their_words_override(finder):
    find = finder(
        "[patterns]\nwhole-phrase = '[NN \"of\" NN] VB JJ*'\n"
        '[words]\npositive = ["Sick"]\naspects = ["times"]\nnot_aspects = ["screen"]'
    )
    (found,) = find("glass/NN of/IN wine/NN was/VB sick/JJ")
    assert (found.term, found.polarity, found.rule) == ("glass of wine", "positive", "whole-phrase")
    assert terms(find("great/JJ time/NN and/CC screen/NN")) == [("time", "positive")]

    only = finder("replace = true\n[patterns]\nmine = '[NN] JJ*'")
    assert only("great/JJ screen/NN") == []


def test_more_kinds_of_slot_than_spacy_has_flags(finder):
    patterns = "\n".join(f"p{number} = '\"w{number}\" [NN] JJ*'" for number in range(70))
    find = finder(f"replace = true\n[patterns]\n{patterns}")
    found = find("w0/X screen/NN good/JJ w69/X case/NN bad/JJ w70/X box/NN bad/JJ")
    assert [aspect.rule for aspect in found] == ["p0", "p69"]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("JJ* NN", "one aspect"),
        ("JJ* [NN", "one aspect"),
        ("JJ* [NN?]", "one aspect"),
        ("JJ* [NN] CC [NN]", "one aspect"),
        ("JJ [NN]", "one opinion"),
        ("[JJ* NN]", "one opinion"),
        ("JJ* [NNS]", "Did you mean 'NN'"),
        ("JJ* very [NN]", "'very' is not a tag"),
        ("JJ* RB{9} DT{9} CD{9} [NN]", "optional"),
    ],
)
def test_a_bad_pattern_is_named(finder, pattern, cause):
    with pytest.raises(ReviewstreamError, match=f"pattern 'mine': .*{cause}"):
        finder(f"[patterns]\nmine = '{pattern}'")


def test_the_fast_head_tags_by_default_and_batch_neighbours_change_nothing():
    analyzer = Analyzer(aspects="rules")
    texts = ["The food was delicious", "service", "", "The staff were very rude."]
    found = [terms(analysis.aspects) for analysis in analyzer.analyze_batch(texts)]
    assert found == [[("food", "positive")], [], [], [("staff", "negative")]]


def test_matching_loads_no_torch():
    code = (
        "import sys; from reviewstream.models import Analyzer; Analyzer(aspects='rules');"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_installed_pipeline_tags_in_its_place(tmp_path):
    import spacy

    nlp = spacy.blank("en")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"TAG": "DT"})
    ruler.add([[{"LOWER": "good"}]], {"TAG": "JJ"})
    ruler.add([[{"LOWER": {"IN": ["the", "apple"]}}]], {"TAG": "NN"})
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Apple"}])
    nlp.to_disk(tmp_path)

    analyzer = Analyzer(aspects="rules", spacy_pipeline=str(tmp_path))
    found = analyzer.analyze_batch(["", "It isn't  good THE", "good Apple", "good apple"])
    assert [[a.term for a in one.aspects] for one in found] == [[], ["THE"], [], ["apple"]]
    with pytest.raises(ReviewstreamError, match="no spaCy pipeline 'en_absent'"):
        Analyzer(aspects="rules", spacy_pipeline="en_absent")
