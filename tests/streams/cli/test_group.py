import subprocess
import sys
import tomllib

import pytest
from click.testing import CliRunner

from reviewstream.streams.cli import COMMANDS, main
from tests.support.command import reviewstream


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    result = CliRunner().invoke(main, [name, "--help"])
    assert result.exit_code == 0
    assert "--config" in result.output


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "reviewstream.streams", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"aiohttp", "aiokafka", "faust", "numpy", "onnxruntime", "rich", "torch"}


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    monkeypatch.delitem(sys.modules, "reviewstream.schemas.files.formats.parquet", raising=False)
    result = CliRunner().invoke(main, ["analyze", __file__, "--format", "parquet"])
    assert result.exit_code == 1
    assert 'pip install ".[parquet]"' in result.output


def test_the_printed_settings_are_those_in_effect_with_secrets_masked():
    env = {"REVIEWSTREAM_SASL_PASSWORD": "hunter2", "REVIEWSTREAM_PORT": "1"}
    printed = reviewstream("settings", "--field", "text=a.b", env=env).stdout
    assert "hunter2" not in printed
    expected = {"sasl_password": "********", "port": 1, "field": {"text": "a.b"}}
    assert expected.items() <= tomllib.loads(printed).items()


def test_a_misspelt_flag_is_refused_with_the_nearest():
    done = reviewstream("send", "-", "--brokres", "a:1")
    assert done.returncode == 2
    assert "--brokers" in done.stderr


def test_a_misspelt_command_is_refused_with_the_nearest():
    result = CliRunner().invoke(main, ["analyse", "-"])
    assert result.exit_code == 2
    assert "Did you mean 'analyze'?" in result.output


def test_the_list_of_commands_cuts_no_summary_short():
    commands = CliRunner().invoke(main, ["--help"]).output.partition("Commands:")[2]
    assert len(commands.strip().splitlines()) == len(COMMANDS)
    assert "..." not in commands
