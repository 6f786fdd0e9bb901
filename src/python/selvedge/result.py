"""A scene's solve, and its derivatives."""

from __future__ import annotations

import json
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._inputs import Overrides, PathLike, SceneLike, built, watching
from ._notebook import framed
from .errors import SolveError
from .state import ClothState, Floats, State, columns

if TYPE_CHECKING:
    from scipy.sparse import csc_array


@dataclass(frozen=True)
class Sensitivities:
    """The derivatives of an equilibrium, on its own mesh and in its own folds. All are in SI units."""

    summary: dict[str, Any]
    """With `sensitivities`, `uncertainties`, `buckling_margin` and `warnings`, as the command's study has."""

    @property
    def values(self) -> dict[str, float]:
        """Each number that there is a derivative by, under the key that `set` takes."""
        return {row["key"]: row["value"] for row in self.summary["sensitivities"]}

    def of(self, probe: str) -> dict[str, float]:
        """The derivatives of one reading, such as "tip_y", by their keys."""
        if probe not in self.summary["probes"]:
            raise KeyError(f"there are no derivatives of {probe!r}, but of {list(self.summary['probes'])}")
        return {row["key"]: row["derivative"] for row in self.summary["sensitivities"] if row["probe"] == probe}


class Result:
    """What `run` gives. It pickles with all that its scene read, and a notebook shows its report."""

    def __init__(self, solution: _native.Solution) -> None:
        self._packed: bytes | None = None
        self._solution = solution
        self.summary: dict[str, Any] = json.loads(solution.summary())
        """As in `summary.json`."""

    @cached_property
    def _solution(self) -> _native.Solution:
        """After pickling, the model is built again when it is first needed."""
        return _native.Solution.unpack(self._packed or b"")

    def __getstate__(self) -> dict[str, Any]:
        return {"summary": self.summary, "_packed": self._packed or self._solution.pack()}

    @cached_property
    def state(self) -> State:
        """The last state."""
        return State(self._solution.state())

    def cloth(self, name: str | None = None) -> ClothState:
        """The cloth of that name at the end, or else the first."""
        return self.state.cloth(name)

    def mass_matrix(self) -> csc_array:
        """See `State.mass_matrix`."""
        return self.state.mass_matrix()

    def hessian(self) -> csc_array:
        """See `State.hessian`."""
        return self.state.hessian()

    @property
    def times(self) -> Floats:
        """The time, or the share of the loads, at the start and after each step."""
        return np.array(self._solution.times())

    @property
    def ledger(self) -> dict[str, Floats]:
        """Each column of `energy.csv` at those times: the energies, the work and the losses (J)."""
        return columns(self._solution.energy())

    @property
    def probes(self) -> dict[str, Floats]:
        """Each probe's readings at those times."""
        return columns(self._solution.probes())

    @property
    def forces(self) -> dict[str, Floats]:
        """Each support's and obstacle's force on the cloths at those times (N)."""
        return {name: np.array(self._solution.force(name)) for name in self.state.forces}

    @property
    def trace(self) -> dict[str, Floats]:
        """Each column of `newton.csv`, with a value for each iteration."""
        return columns(self._solution.trace())

    def sensitivities(self) -> Sensitivities:
        """The derivative of each smooth probe of a static solve by each fabric value, load, spring and move."""
        return Sensitivities(json.loads(self._solution.sensitivities(None)))

    def shape_gradient(self, cloth: str, gradient: ArrayLike) -> dict[str, float]:
        """The same for any function of a cloth's positions, given its n × 3 `gradient` by them. It takes one solve."""
        return Sensitivities(json.loads(self._solution.sensitivities((cloth, gradient)))).of("shape")

    def write(self, out: PathLike) -> None:
        """Writes the meshes, tables, plots and report into a folder. Only `run` writes frames."""
        self._solution.write(out)

    def report(self) -> str:
        """The report, as one page of HTML."""
        with tempfile.TemporaryDirectory() as folder:
            self.write(folder)
            return Path(folder, "report.html").read_text(encoding="utf-8")

    def _repr_html_(self) -> str:
        return framed(self.report())

    def __repr__(self) -> str:
        return f"<result: {self.summary['status']} in {self.summary['newton_iterations']} iterations>"


def run(
    scene: SceneLike,
    out: PathLike | None = None,
    *,
    set: Overrides = None,
    resume: bool = False,
    start_from: Result | PathLike | None = None,
    threads: int = 0,
    progress: bool | None = None,
) -> Result:
    """Solves a scene: a file, a dict with the same keys, or a `Scene`.

    `out` is a folder for the command's files, from whose checkpoint it can `resume`. `set` replaces values, as in
    `{"solve.dt": "5 ms"}`. Zero `threads` are one for each core. A solve that fails raises a `SolveError`.
    A static solve may `start_from` the result or the folder of a slightly different scene, whose folds it keeps.
    """
    model = built(scene, set, threads)
    with watching(threads, progress, model.steps()) as watch:
        if isinstance(start_from, Result):
            solution = model.solve(out, resume, start_from._solution, None, watch)
        else:
            solution = model.solve(out, resume, None, start_from, watch)
    try:
        solution.check()
    except SolveError as error:
        error.result = Result(solution)
        raise
    return Result(solution)
