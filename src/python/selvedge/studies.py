"""Error bars by refinement, the comparison of solvers, modes, sizes and alterations."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from . import _native
from ._inputs import Overrides, PathLike, SceneLike, built, stated, watching
from .errors import ModelError
from .findings import Findings, found


def study(
    kind: Literal["mesh", "time", "solver", "modes", "sizes"],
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
    finds the lowest `count` frequencies and buckling loads; or tries each size of a graded pattern."""
    if kind not in ("mesh", "time", "solver", "modes", "sizes"):
        raise ModelError(f'there is no study {kind!r}\n  help: give "mesh", "time", "solver", "modes" or "sizes"')
    if kind == "sizes":
        return _sizes(scene, out, set, threads, progress)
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


def _sizes(scene: SceneLike, out: PathLike | None, set: Overrides, threads: int, progress: bool | None) -> Findings:
    if isinstance(scene, _native.Scene):
        raise ModelError("a Scene has its pattern in one size\n  help: give a file or a dict")
    values = stated(scene, set)

    def work(folder: Path) -> None:
        with watching(threads, progress) as watch:
            _native.study_sizes(values, folder, watch)

    return found(out, work).checked()


def alter(
    scene: SceneLike,
    out: PathLike,
    *,
    set: Overrides = None,
    threads: int = 0,
    progress: bool | None = None,
) -> Findings:
    """Changes the cut until the scene's `alter` table is met, and writes `altered.toml` and the patterns into `out`."""
    model = built(scene, set, threads)

    def work(folder: Path) -> None:
        with watching(threads, progress) as watch:
            _native.alter(model, folder, watch)

    return found(out, work).checked()
