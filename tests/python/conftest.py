import os
import subprocess
import sys
from pathlib import Path

import pytest

import ibl_render as ibl


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def renderer():
    return ibl.Renderer()


@pytest.fixture
def ball():
    """It fills the view under a white sky, so every pixel has its colour."""
    sphere = {"type": "sphere", "name": "ball", "material": {"type": "diffuse", "color": 0.5}}
    film = {"width": 8, "height": 6}
    return ibl.Scene(
        {
            "camera": {"fov": 5},
            "film": film,
            "render": {"samples": 16},
            "environment": {"color": 1},
            "objects": [sphere],
        }
    )


@pytest.fixture
def python():
    def run(*words, status=0, **environment):
        done = subprocess.run(
            [sys.executable, *map(str, words)],
            capture_output=True,
            text=True,
            env=os.environ | environment,
            timeout=300,
            check=False,
        )
        assert done.returncode == status, done.stderr
        return done

    return run
