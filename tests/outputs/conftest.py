"""Runs the command once for each kind of output. SELVEDGE names the binary."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SCENE = str(Path(__file__).with_name("scene.toml"))
COMMANDS = {
    "run": ["run", SCENE],
    "mesh": ["study", "mesh", SCENE, "--set", "cloth.refine=0"],
    "time": ["study", "time", SCENE, "--levels", "3", "--set", "cloth.refine=0"],
    "solver": ["study", "solver", SCENE, "--set", "cloth.refine=0"],
    "sweep": ["study", "sweep", SCENE, "--vary", "cloth.refine=0,1"],
    "energy": ["study", "energy", SCENE, "--set", "cloth.refine=0"],
    "cusick": ["lab", "cusick", "wool-plain", "--edge", "25mm", "--specimens", "2"],
    "shear": ["lab", "shear", "wool-plain"],
}


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in COMMANDS}
    for kind, arguments in COMMANDS.items():
        subprocess.run([os.environ["SELVEDGE"], *arguments, "--out", folders[kind]], check=True)
    return folders


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)
