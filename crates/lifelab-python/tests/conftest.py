import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def command():
    """Runs the command, which `cargo build` must have made, and returns what it printed."""

    def run(line, stream="stdout"):
        done = subprocess.run(
            [ROOT / "target/debug/lifelab", *line.split()], capture_output=True, text=True, check=False
        )
        assert (done.returncode == 0) == (stream == "stdout"), done.stderr
        return getattr(done, stream)

    return run
