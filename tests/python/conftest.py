"""These tests need the package installed, and its command on the path of the same Python."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("selvedge")


def command(*arguments, status=0):
    done = subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def hammock():
    """It weighs 0.2 kg/m² × 0.25 m²."""
    cloth = {
        "name": "sheet",
        "mesh": {"rectangle": [0.5, 0.5], "cells": [4, 4]},
        "fabric": {"density": 0.2, "thickness": 3e-4, "stretch": 2000, "shear": 100, "bending": 1e-4, "jamming": False},
        "pin": [{"name": "corners", "vertices": [0, 4, 20, 24]}],
    }
    return {"cloth": [cloth], "probe": [{"name": "sag", "vertex": 12, "axes": "y"}, {"reaction": "total", "axes": "y"}]}
