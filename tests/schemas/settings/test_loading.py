from pathlib import Path

import pytest

from reviewstream.schemas.errors import ReviewstreamError
from reviewstream.schemas.settings import Settings, load_settings


@pytest.fixture
def toml(tmp_path):
    def write(text):
        (tmp_path / "settings.toml").write_bytes(text.encode())
        return tmp_path / "settings.toml"

    return write


def test_a_flag_beats_a_variable_which_beats_the_file(toml):
    config = toml('port = 1\nprefix = "file"\nmodel = "vader"')
    environ = {"REVIEWSTREAM_PORT": "2", "REVIEWSTREAM_PREFIX": "variable"}
    settings = load_settings({"port": "3"}, config, environ)
    assert (settings.port, settings.prefix, settings.model) == (3, "variable", "vader")


def test_the_three_sources_spell_the_same_settings(toml):
    expected = Settings(
        emit=("features", "sentiment"),
        fields={"text": "a.b", "id": "c"},
        omit_text=True,
        start_from="2026-05-01",
        tls_ca=Path("~/ca.pem").expanduser(),
    )
    flags = {
        "emit": "features, sentiment",
        "field": ("text=a.b", "id=c"),
        "omit_text": True,
        "from": "2026-05-01",
        "tls_ca": "~/ca.pem",
    }
    typed = flags | {"field": "text=a.b,id=c", "omit_text": "yes"}
    environ = {f"REVIEWSTREAM_{key.upper()}": value for key, value in typed.items()}
    config = toml(
        '\ufeffemit = ["features", "sentiment"]\r\nomit-text = true\r\nfrom = 2026-05-01\r\n'
        'tls_ca = "~/ca.pem"\r\n[field]\r\ntext = "a.b"\r\nid = "c"\r\n'
    )
    assert load_settings(flags, environ={}) == expected
    assert load_settings(environ=environ) == expected
    assert load_settings(environ={"REVIEWSTREAM_CONFIG": str(config)}) == expected


def test_an_empty_variable_is_unset():
    assert load_settings(environ={"REVIEWSTREAM_BROKERS": ""}).brokers is None


def test_a_misspelt_setting_is_refused_with_the_nearest_name(toml):
    with pytest.raises(ReviewstreamError, match="Did you mean 'brokers'"):
        load_settings(config=toml('broker = "a:1"'), environ={})
    with pytest.raises(ReviewstreamError, match="Did you mean 'REVIEWSTREAM_SASL_PASSWORD'"):
        load_settings(environ={"REVIEWSTREAM_SASL_PASWORD": "x"})


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("port", "70000", "--port: '70000' is not valid.*65535"),
        ("port", "many", "--port: 'many' is not valid"),
        ("aspects", "taggr", "use none, rules, tagger|use tagger, rules, none"),
        ("emit", "feature", "preprocessed, features, sentiment"),
        ("prefix", "my reviews", "--prefix"),
        ("prefix", "critiques-café", "--prefix"),
        ("field", ("text",), "NAME=VALUE"),
    ],
)
def test_a_wrong_value_is_refused_with_its_source(key, value, message):
    with pytest.raises(ReviewstreamError, match=message):
        load_settings({key: value}, environ={})


def test_settings_under_a_heading_are_refused_for_that(toml):
    with pytest.raises(ReviewstreamError, match=r"top level; remove \[kafka\]"):
        load_settings(config=toml('[kafka]\nbrokers = "a:1"'), environ={})


def test_a_broken_or_missing_file_is_named(toml, tmp_path):
    with pytest.raises(ReviewstreamError, match=r"settings\.toml.*line 2"):
        load_settings(config=toml("port = 1\nprefix = reviews"), environ={})
    with pytest.raises(ReviewstreamError, match=r"none\.toml"):
        load_settings(config=tmp_path / "none.toml", environ={})


def test_a_secret_is_never_printed(toml):
    settings = load_settings({"sasl_password": "hunter2"}, environ={})
    assert settings.sasl_password.reveal() == "hunter2"
    assert "hunter2" not in f"{settings} {settings!r} {settings.sasl_password}"
    with pytest.raises(ReviewstreamError, match="in quotes") as refusal:
        load_settings(config=toml("sasl_password = 123456"), environ={})
    assert "123456" not in str(refusal.value)
