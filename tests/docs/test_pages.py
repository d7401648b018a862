"""The manual is run. In any page:

- a `console` block's commands are run beside a live worker, and must print what the block shows,
  with `...` for anything;
- a `python` block is run;
- in any block, each `reviewstream` command's flags and each `make` target must exist.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from reviewstream.schemas.settings import SETTINGS, Settings
from reviewstream.streams.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language=r"\w*"):
    found = re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.M | re.S)
    return [code.replace("\\\n", "") for name, code in found if re.fullmatch(language, name)]


def pages_with(language):
    return pytest.mark.parametrize(
        "page",
        [page for page in PAGES if page.exists() and blocks(page, language)],
        ids=lambda page: page.name,
    )


every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    (tmp_path / ".venv").symlink_to(sys.prefix)
    return tmp_path


@pages_with("console")
def test_console_sessions(page, folder, serve, kafka, prefix):
    serve()
    env = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "REVIEWSTREAM_BROKERS": kafka.address,
        "REVIEWSTREAM_PREFIX": prefix,
    }
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]:
        command, _, expected = step.partition("\n")
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"],
            cwd=folder,
            env=env,
            capture_output=True,
            text=True,
        )
        shown = done.stdout.replace(prefix, "reviews")
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(expected, shown, flags), f"{command}\n{shown}"
        assert bool(done.returncode) == ("Error:" in expected)


@pages_with("python")
def test_python_blocks(page, folder):
    subprocess.run(
        [sys.executable, "-c", "\n".join(blocks(page, "python"))], cwd=folder, check=True
    )


@every_page
def test_commands_and_flags_exist(page):
    code = "\n".join(blocks(page))
    for line in re.findall(r"(?:^|\$ |\| |bin/|=\S+ )reviewstream ([a-z][^|>&\n]*)", code, re.M):
        name, *arguments = shlex.split(line, comments=True)
        command = main.get_command(click.Context(main), name)
        assert command, line
        typed, *_ = command.make_parser(click.Context(command)).parse_args(arguments)
        for setting in SETTINGS.values():
            if setting.attribute in typed:
                setting.parse(typed[setting.attribute], line)
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert set(re.findall(r"^(?:\$ )?make ([a-z-]+)", code, re.M)) <= set(targets)


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_every_setting_has_its_row():
    page = (ROOT / "docs/settings.md").read_text()
    rows = []
    for one in SETTINGS.values():
        default = one.show(Settings(data_dir=Path("~/.local/share/reviewstream")))
        default = ",".join(default) if isinstance(default, tuple | list) else default
        shown = (
            ""
            if default in (None, "", {})
            else f"`{str(default).lower() if one.kind is bool else default}`"
        )
        choices = (
            f" One of {', '.join(f'`{choice}`' for choice in one.choices)}." if one.choices else ""
        )
        rows.append(f"| `{one.flag}` | {shown} | {one.description}{choices} |")
    assert sorted(re.findall(r"^\| `--[a-z-]+` \|.*", page, re.M)) == sorted(rows)


def test_every_metric_has_its_row(serve):
    page = (ROOT / "docs/operations.md").read_text()
    names = re.findall(r"^# TYPE reviewstream_(\w+)", serve().request("/metrics")[1], re.M)
    assert len(names) > 10
    assert [name for name in names if f"`{name}`" not in page] == []
