"""The `needs` marker: a test that lacks a module or program is skipped, but never under CI."""

import os
import shutil
from importlib.util import find_spec

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*names): Python modules, or programs on PATH")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    names = [name for marker in item.iter_markers("needs") for name in marker.args]
    if missing := [name for name in names if not (shutil.which(name) or find_spec(name))]:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"needs {', '.join(missing)}")
