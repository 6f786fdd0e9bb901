"""Runs the command that SELVEDGE names. Times are of the whole process, with its start and its report."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
from sheet import Array, Sheet

ROOT = Path(__file__).parents[2]


@dataclass
class Result:
    sheet: Sheet
    summary: dict[str, Any]
    seconds: float
    gigabytes: float

    @property
    def points(self) -> Array:
        return self.sheet.points


def solve(
    scene: str, *overrides: str, threads: int | None = None, start: Path | None = None, keep: Path | None = None
) -> Result:
    options = [word for override in overrides for word in ("--set", override)]
    options += ["--threads", str(threads)] if threads else []
    options += ["--from", str(start)] if start else []
    return command("run", str(ROOT / scene), *options, keep=keep)


def command(*words: str, keep: Path | None = None) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        out = keep or Path(folder)
        started = time.perf_counter()
        process = subprocess.Popen(
            [os.environ["SELVEDGE"], *words, "--out", out], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status != 0:
            raise ArithmeticError(f"selvedge ended with the status {os.waitstatus_to_exitcode(status)}")
        summary = json.loads((out / "summary.json").read_text())
        meshes = [path for path in out.glob("*.obj") if not path.stem.endswith("_posed")]
        return Result(Sheet.load(min(meshes)), summary, seconds, usage.ru_maxrss * 1024e-9)


def sewn(scene: str) -> tuple[Sheet, Array, list[Sheet]]:
    """A garment as it starts once it is sewn, its flat pattern, and the parts of its body."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        worn = solve(scene, 'output={frames=["pc2"],exports=["glb"]}', keep=out)
        name = worn.summary["cloths"][0]["name"]
        start = np.fromfile(out / f"{name}.pc2", "<f4", worn.points.size, offset=32).reshape(-1, 3).astype(float)
        parts = trimesh.load_scene(out / "scene.glb").geometry
        body = [Sheet(np.array(part.vertices), np.array(part.faces)) for key, part in parts.items() if key != name]
        return Sheet(start, worn.sheet.triangles), Sheet.pattern(out / f"{name}.obj"), body


def mesh_of(scene: str, *overrides: str) -> Sheet:
    """The scene's mesh, from a step in which nothing moves."""
    return solve(scene, "gravity=[0,0,0]", 'solve={mode="dynamic",dt=1,duration=1}', *overrides).sheet
