"""Runs the command once for each kind of output. SELVEDGE names the binary."""

import os
import subprocess
from pathlib import Path

import pytest

SCENE = str(Path(__file__).with_name("scene.toml"))
COMMANDS = {
    "run": ["run", SCENE],
    "mesh": ["study", "mesh", SCENE, "--set", "cloth.refine=0"],
    "time": ["study", "time", SCENE, "--levels", "3", "--set", "cloth.refine=0"],
    "solver": ["study", "solver", SCENE, "--set", "cloth.refine=0"],
    "sweep": ["study", "sweep", SCENE, "--vary", "cloth.refine=0,1"],
    "cusick": ["lab", "cusick", "wool-plain", "--edge", "25mm", "--specimens", "2"],
    "shear": ["lab", "shear", "wool-plain"],
}


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in COMMANDS}
    for kind, arguments in COMMANDS.items():
        subprocess.run([os.environ["SELVEDGE"], *arguments, "--out", folders[kind]], check=True)
    return folders
