"""Runs the command once for each kind of output. SELVEDGE names the binary, and FIREFOX a current Firefox."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

SCENE = str(Path(__file__).with_name("scene.toml"))
FIXED = ["--set", "cloth.refine=0", "--set", "solve.integrator=backward-euler"]
COMMANDS = {
    "run": ["run", SCENE],
    "mesh": ["study", "mesh", SCENE, *FIXED],
    "time": ["study", "time", SCENE, "--levels", "3", "--set", "cloth.refine=0"],
    "solver": ["study", "solver", SCENE, *FIXED],
    "sweep": ["study", "sweep", SCENE, "--vary", "cloth.refine=0,1"],
    "energy": ["study", "energy", SCENE, "--set", "cloth.refine=0"],
    "cusick": ["lab", "cusick", "wool-plain", "--edge", "25mm", "--specimens", "2"],
    "shear": ["lab", "shear", "wool-plain"],
    "fit": ["fit", "shirting", "--vary", "bending.warp,bending.weft", "--bending-length", "19mm,16mm"],
    "sensitivity": ["study", "sensitivity", str(Path(SCENE).parents[2] / "examples/cantilever.toml")],
}


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    folders = {kind: tmp_path_factory.mktemp(kind) for kind in COMMANDS}
    for kind, arguments in COMMANDS.items():
        subprocess.run([os.environ["SELVEDGE"], *arguments, "--out", folders[kind]], check=True)
    return folders


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request):
    path = os.environ.get("FIREFOX") if request.param == "firefox" else shutil.which("chromium")
    if request.param == "firefox" and not path:
        pytest.skip("FIREFOX names no browser")
    with sync_playwright() as playwright:
        if request.param == "firefox":
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=path)
        else:
            yield playwright.chromium.launch(executable_path=path, chromium_sandbox=os.geteuid() != 0)
