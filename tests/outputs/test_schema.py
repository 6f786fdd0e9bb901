"""The JSON Schema, as another validator reads it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import tomllib
from jsonschema import Draft202012Validator

ROOT = Path(__file__).parents[2]
TEXT = subprocess.run([os.environ["SELVEDGE"], "schema"], capture_output=True, text=True, check=True).stdout
VALIDATOR = Draft202012Validator(json.loads(TEXT))
SCENES = [*ROOT.glob("examples/*.toml"), *ROOT.glob("tests/stored/*/*.toml")]
SOUND = "[[cloth]]\nfabric = 'shirting'\nmesh = { rectangle = [1, '2 cm'] }\n[[cloth.pin]]\nnearest = [0, 0, 0]\n"


def test_every_bundled_and_stored_scene_is_valid():
    Draft202012Validator.check_schema(VALIDATOR.schema)
    scenes = [scene for scene in (tomllib.loads(path.read_text()) for path in SCENES) if "cloth" in scene]
    assert len(scenes) > 20
    for scene in [*scenes, tomllib.loads(SOUND)]:
        VALIDATOR.validate(scene)


@pytest.mark.parametrize(
    "fault",
    [
        "clmap = true",
        "clamp = 1",
        "vertices = [0]",
        "move = [0, 1]",
        "[solve]\nmode = 'statik'",
        "[solve]\ndt = -1",
        "[[obstacle]]\nfriction = 0.5",
        "[[obstacle]]\nsphere = { radius = 1 }",
    ],
)
def test_a_mistake_is_marked(fault):
    assert not VALIDATOR.is_valid(tomllib.loads(SOUND + fault))


def test_the_page_of_keys_is_up_to_date_and_its_links_lead_somewhere():
    made = subprocess.run(
        [sys.executable, ROOT / "docs/keys.py"], input=TEXT, capture_output=True, text=True, check=True
    )
    assert made.stdout == (ROOT / "docs/keys.md").read_text(), "selvedge schema | python docs/keys.py > docs/keys.md"
    headings = re.findall(r"^## (.*)", made.stdout, re.MULTILINE)
    anchors = {re.sub(r"[`.]", "", heading.lower()).replace(" ", "-") for heading in headings}
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    assert {*re.findall(r"keys\.md#([\w-]+)", manual), *re.findall(r"\]\(#([\w-]+)", made.stdout)} <= anchors
