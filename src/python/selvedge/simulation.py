"""A solve whose steps the program takes."""

from __future__ import annotations

from numpy.typing import ArrayLike

from . import _native
from ._inputs import Overrides, SceneLike, built
from .state import Floats, State, columns


class Simulation:
    """A scene at its start, sewn and eased apart. A program may drag its handles between steps."""

    def __init__(self, scene: SceneLike, *, set: Overrides = None, threads: int = 0) -> None:
        self._watch = _native.Watch(threads, None)
        self._stepper = built(scene, set, threads).start(self._watch)

    def step(self) -> bool:
        """Takes the next step, and says whether there was one. After an error the state is the last good one."""
        return self._stepper.step(self._watch)

    def move_handle(self, name: str, displacement: ArrayLike) -> None:
        """Makes the next step take a handle so far from where it took hold (m). It takes hold now if it has none."""
        self._stepper.move_handle(name, displacement)

    def release_handle(self, name: str) -> None:
        """Makes a handle let go before the next step."""
        self._stepper.release_handle(name)

    @property
    def state(self) -> State:
        """The present state. Later steps do not change it."""
        return State(self._stepper.state())

    @property
    def trace(self) -> dict[str, Floats]:
        """Each column of `newton.csv` so far."""
        return columns(self._stepper.trace())

    @property
    def warnings(self) -> list[str]:
        """What a user should know of the solve so far."""
        return self._stepper.warnings()
