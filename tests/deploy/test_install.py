"""The three ways to install, each into a new environment outside the checkout."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

import pytest

from reviewstream.streams.local_kafka import free_port
from tests.support import wait_for

pytestmark = [pytest.mark.slow, pytest.mark.needs("git"), pytest.mark.timeout(600)]

ROOT = Path(__file__).parents[2]
PACKAGES = ("agents/", "models/", "schemas/", "streams/")
UV = (sys.executable, "-m", "uv")


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    return tmp_path / "clone"


def install(folder, python, *what):
    run(*UV, "venv", "--quiet", "--python", python, folder / "env")
    run(*UV, "pip", "install", "--quiet", "--python", folder / "env", *what)
    assert not list(folder.glob("env/lib/*/site-packages/torch"))
    return folder / "env/bin/reviewstream"


def newest_python():
    """Of the supported releases on this machine."""
    # pyenv's shims hide every release but the selected one.
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")).glob("versions/*/bin")
    env = {**os.environ, "PATH": os.pathsep.join([os.environ["PATH"], *map(str, pyenv)])}
    listing = run(*UV, "python", "list", "--only-installed", "--output-format", "json", env=env)
    found = json.loads(listing)
    releases = [one for one in found if re.fullmatch(r"3\.1[1-4]\.\d+", one["version"])]
    return max(releases, key=lambda one: one["version_parts"]["minor"])["path"]


def counts_reviews(*command, cwd, env=None):
    """Run a worker until its table has an entity, then see it stop cleanly."""
    port = free_port()

    def entities():
        assert process.poll() is None
        try:
            with urlopen(f"http://127.0.0.1:{port}/api/entities") as answer:
                return json.load(answer)["entities"]
        except OSError:
            return None

    with subprocess.Popen([*command, f"--port={port}"], cwd=cwd, env=env) as process:
        try:
            wait_for(entities, timeout=300)
        finally:
            process.send_signal(signal.SIGTERM)
    return process.returncode == 0


def demo_runs(command, folder):
    return counts_reviews(
        command, "demo", f"--kafka-port={free_port()}", "--data-dir=data", cwd=folder
    )


def test_the_wheel_holds_every_file_and_runs_the_demo(clone, tmp_path):
    tracked = {
        name for name in run("git", "ls-files", cwd=clone).split() if name.startswith(PACKAGES)
    }
    run(*UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, clone)
    shutil.rmtree(clone)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert packed == {f"reviewstream/{name}" for name in tracked}
    command = install(
        tmp_path, sys.executable, wheel, "--constraint", ROOT / "requirements/base.txt"
    )
    assert demo_runs(command, tmp_path)
    training = subprocess.run(
        [command, "train", ROOT / "docs/examples/reviews.csv"], capture_output=True
    )
    assert b'".[train]"' in training.stderr


def test_a_git_url_without_pins_on_the_newest_python(clone, tmp_path):
    assert demo_runs(install(tmp_path, newest_python(), f"git+{clone.as_uri()}"), tmp_path)


def test_the_images_steps_give_a_worker_without_java(clone, tmp_path, kafka, prefix):
    recipe = (clone / "deploy/Dockerfile").read_text().replace("\\\n", "")
    kept = re.findall(r"^!(.+)", (clone / "deploy/Dockerfile.dockerignore").read_text(), re.M)
    (context := tmp_path / "context").mkdir()
    for path in clone.iterdir():
        if path.name in kept:
            path.rename(context / path.name)
    (steps,) = re.findall(r"^RUN python (.+)", recipe, re.M)
    image = tmp_path / "image"
    run(
        "sh",
        "-c",
        f"{sys.executable} {steps.replace('/opt/reviewstream', str(image))}",
        cwd=context,
    )
    shutil.rmtree(context)
    assert not [*image.rglob("java"), *image.rglob("libtorch*")]

    entry = [
        word
        for line in re.findall(r"^(?:ENTRYPOINT|CMD) (.+)", recipe, re.M)
        for word in json.loads(line)
    ]
    env = {
        "PATH": f"{image}/bin",
        "HOME": os.devnull,
        "REVIEWSTREAM_BROKERS": kafka.address,
        "REVIEWSTREAM_PREFIX": prefix,
    }
    run(entry[0], "send", "-", input="Works well\n", env=env)
    assert counts_reviews(*entry, cwd=tmp_path, env=env)
