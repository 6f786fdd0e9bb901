"""Error bars by refinement, the comparison of solvers, and modes."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from . import _native
from ._inputs import Overrides, PathLike, SceneLike, built, watching
from .errors import ModelError
from .findings import Findings, found


def study(
    kind: Literal["mesh", "time", "solver", "modes"],
    scene: SceneLike,
    out: PathLike | None = None,
    *,
    levels: int | None = None,
    tolerance: float | None = None,
    count: int = 6,
    set: Overrides = None,
    threads: int = 0,
    progress: bool | None = None,
) -> Findings:
    """Refines the mesh or the time step, by so many `levels` or to a relative `tolerance`; compares the solvers;
    or finds the lowest `count` frequencies and buckling loads."""
    if kind not in ("mesh", "time", "solver", "modes"):
        raise ModelError(f'there is no study {kind!r}\n  help: give "mesh", "time", "solver" or "modes"')
    model = built(scene, set, threads)

    def work(folder: Path) -> None:
        with watching(threads, progress) as watch:
            if kind == "solver":
                _native.study_solver(model, folder, watch)
            elif kind == "modes":
                _native.study_modes(model, count, folder, watch)
            else:
                _native.refine(model, kind == "time", levels, tolerance, folder, watch)

    return found(out, work).checked()
