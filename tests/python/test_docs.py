"""The manual's Python runs, and the stubs describe it."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT


def code_of(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL))


def mypy(*arguments):
    command = [sys.executable, "-m", "mypy", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_a_pages_examples_run(page):
    shutil.copytree(ROOT / "examples", "examples")
    Path("page.py").write_text(code_of(page))
    assert "selvedge." in code_of(page)
    subprocess.run([sys.executable, "page.py"], check=True)


def test_the_example_recovers_its_fabric():
    example = runpy.run_path(str(ROOT / "examples/fit_shape.py"))
    assert example["rigidities"] == pytest.approx(example["TRUTH"], rel=1e-3)


def test_the_package_and_its_examples_are_well_typed():
    Path("page.py").write_text(code_of("docs/python.md"))
    for arguments in (["-p", "selvedge"], ["page.py", ROOT / "examples/fit_shape.py"]):
        checked = mypy("--strict", *arguments)
        assert checked.returncode == 0, checked.stdout
    Path("wrong.py").write_text("import selvedge\nselvedge.Pin(3)\n")
    assert "Selection" in mypy("wrong.py").stdout
