"""Error bars by refinement, and the comparison of solvers."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from . import _native
from ._inputs import Overrides, PathLike, SceneLike, built, watching
from .errors import ModelError
from .findings import Findings, found


def study(
    kind: Literal["mesh", "time", "solver"],
    scene: SceneLike,
    out: PathLike | None = None,
    *,
    levels: int | None = None,
    tolerance: float | None = None,
    set: Overrides = None,
    threads: int = 0,
    progress: bool | None = None,
) -> Findings:
    """Refines the mesh or the time step, by so many `levels` or to a relative `tolerance`; or compares the solvers."""
    if kind not in ("mesh", "time", "solver"):
        raise ModelError(f'there is no study {kind!r}\n  help: give "mesh", "time" or "solver"')
    model = built(scene, set, threads)

    def work(folder: Path) -> None:
        with watching(threads, progress) as watch:
            if kind == "solver":
                _native.study_solver(model, folder, watch)
            else:
                _native.refine(model, kind == "time", levels, tolerance, folder, watch)

    return found(out, work).checked()
