import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def in_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.fixture
def program():
    """Runs the `docalc` command: the one that DOCALC names, or else the one on the PATH."""
    path = os.environ.get("DOCALC") or shutil.which("docalc")
    return lambda *words: subprocess.run([path, *map(str, words)], capture_output=True, text=True)


@pytest.fixture
def rows():
    """Confounded data, in which the effect of X on Y is 2."""
    numpy = pytest.importorskip("numpy")
    draw = numpy.random.default_rng(1)
    z = draw.integers(0, 3, 3000)
    x = (draw.random(z.size) < 0.25 + 0.2 * z).astype("int64")
    return {"Z": z, "X": x, "Y": 2 * x + 3 * z + draw.integers(0, 2, z.size)}
